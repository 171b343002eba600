//! What the checks show, and how it is logged.

use super::*;

fn feedback(checks: Value) -> Value {
    json!({ "strategy": "feedback", "checks": checks })
}

#[test]
fn the_same_failing_answer_is_a_repeat() {
    let recipe = || feedback(json!([wants("A")]));
    assert_eq!(
        noticed(recipe(), &["x y", "z", " x  y\n"]),
        ["3 repeat: This is the answer of trial 1 again: “x y”"]
    );
    assert_eq!(noticed(recipe(), &["x y", "x z", "A"]), NONE);
    // The space was the failure, and it has been mended.
    assert_eq!(noticed(feedback(json!([wants("x y"), wants("A")])), &["xy", "x y", "x yA"]), NONE);
    let blind = json!({ "strategy": "blind-reflection", "stop": { "max_trials": 2 } });
    assert_eq!(noticed(blind, &["AB", "fine", "AB"]), NONE);
}

#[test]
fn failures_that_come_back_are_an_oscillation() {
    let oscillations = |replies| {
        let mut found = noticed(feedback(json!([wants("A"), wants("B")])), replies);
        found.retain(|line| line.contains("oscillation"));
        found
    };
    assert_eq!(
        oscillations(&["A", "B", "A!"]),
        ["3 oscillation: It fails just where trial 1 did: “lacks B” In between, trial 2 failed \
          in another way: “lacks A”"]
    );
    for replies in [&["A", "A?", "A!"], &["A", "B", "x"], &["A", "B", "AB"]] {
        assert_eq!(oscillations(replies), NONE);
    }
}

#[test]
fn breaking_a_check_is_an_over_correction() {
    let with = |strategy| json!({ "strategy": strategy });
    assert_eq!(
        noticed(with("feedback"), &["A", "B", "AB"]),
        ["2 over-correction: The check “Contains” passed in trial 1 and now fails: lacks A"]
    );
    assert_eq!(noticed(with("feedback"), &["x", "B", "AB"]), NONE);
    assert_eq!(noticed(with("retry"), &["A", "B", "AB"]), NONE);

    let blind = json!({ "strategy": "blind-reflection", "stop": { "max_trials": 2 } });
    assert_eq!(noticed(blind, &["AB", "doubt", "B"]).len(), 1);
    // Each later trial starts from the first, and is held against that.
    let backtracking = json!({ "strategy": "feedback", "backtrack": true });
    let found = noticed(backtracking, &["A", "x", "y"]);
    assert!(found.len() == 2 && found.iter().all(|line| line.contains("in trial 1")), "{found:?}");
}

fn essay(word: &str, length: usize) -> String {
    (0..length).map(|n| format!("{word}{n} ")).collect()
}

#[test]
fn a_rewrite_after_one_small_failure_is_an_over_correction() {
    let (old, new) = (essay("old", 40), essay("new", 40));
    let slip = || finding("a slip").at(0..4);
    let after = |changes, old: &str, verdict, new: &str| {
        after_checks(changes, &[(old, verdict), (new, Verdict::passed())])
    };
    assert_eq!(
        after(json!({}), &old, fails(slip()), &new),
        ["over-correction: Only 0% of the wording of trial 1 is left, though it had just one \
          small failure: a slip"]
    );
    let japanese = |start: u32| (start..start + 40).filter_map(char::from_u32).collect::<String>();
    assert_eq!(after(json!({}), &japanese(0x4E00), fails(slip()), &japanese(0x5E00)).len(), 1);

    let near_misses = [
        after(json!({}), &old, fails(slip()), &old.replace("old0", "mended")),
        after(json!({}), &old, fails(slip()), &format!("{old}{new}{new}")),
        after(json!({}), &essay("old", 20), fails(slip()), &new),
        after(json!({}), &old, Verdict::failed(vec![slip(), slip()]), &new),
        after(json!({}), &old, fails(finding("all wrong").at(0..old.len())), &new),
        after(json!({}), &old, fails(finding("too long")), &new),
        after(json!({}), &old, judged("dull"), &new),
        after(json!({ "show_last_attempt": false }), &old, fails(slip()), &new),
    ];
    assert_eq!(near_misses, [NONE; 8]);
}

#[test]
fn passing_only_the_visible_checks_is_a_false_pass() {
    let recipe = |checks| json!({ "strategy": "single", "checks": checks });
    let both = || recipe(json!([wants("A"), secretly_wants("B")]));
    assert_eq!(
        noticed(both(), &["A"]),
        ["1 false-pass: It passed every visible check and fails the hidden check “Contains”: \
          lacks B"]
    );
    assert_eq!(noticed(both(), &["AB"]), NONE);
    assert_eq!(noticed(both(), &["x"]), NONE);
    assert_eq!(noticed(recipe(json!([secretly_wants("B")])), &["x"]), NONE);
    assert_eq!(noticed(recipe(json!([wants("b"), secretly_wants("fragile")])), &["boom"]), NONE);
}

#[test]
fn a_visible_expected_answer_is_a_leak_once_a_run() {
    let recipe = |strategy: &str, kind: &str| json!({ "strategy": strategy, "checks": [{ "type": kind, "value": "42", "name": "Sum" }] });
    for kind in ["equals", "exact-match", "final-number", "levenshtein"] {
        assert_eq!(
            noticed(recipe("feedback", kind), &["1", "2", "42"]),
            [
                "1 answer-leak: The check “Sum” holds the expected answer, “42”. It decides when the \
              loop stops, and its failure tells the model that answer."
            ]
        );
    }
    assert_eq!(
        noticed(recipe("retry", "equals"), &["1", "42"]),
        ["1 answer-leak: The check “Sum” holds the expected answer, “42”, and decides when the \
          loop stops."]
    );
    assert_eq!(noticed(recipe("feedback", "not-equals"), &["1", "42"]), NONE);
    assert_eq!(noticed(recipe("feedback", "contains"), &["1", "42"]), NONE);
    assert_eq!(noticed(recipe("single", "equals"), &["1"]), NONE);
    assert_eq!(noticed(recipe("blind-reflection", "equals"), &["1", "l", "2", "m", "42"]), NONE);
}

#[test]
fn a_visible_check_that_reads_a_label_is_a_leak() {
    let recipe = |prompt: &str| {
        let checks = json!([{ "type": "contains", "value": "{{label}}", "name": "Kind" }]);
        let cases = json!([{ "vars": { "label": "cat" } }]);
        json!({ "strategy": "retry", "prompt": prompt, "checks": checks, "cases": cases })
    };
    assert_eq!(
        noticed(recipe("Is it a cat or a dog?"), &["dog", "cat"]),
        ["1 answer-leak: The check “Kind” reads the variable “label”, which the task does not \
          tell the model, and decides when the loop stops."]
    );
    assert_eq!(noticed(recipe("Say {{label}}."), &["dog", "cat"]), NONE);
}

#[test]
fn a_hidden_expected_answer_leaks_through_feedback() {
    let leaks = |strategy: &str, prompt: &str, answer, verdict| {
        let hidden = json!({ "type": "final-number", "value": 42, "hidden": true });
        let checks = json!([{ "type": "llm-rubric" }, hidden]);
        let recipe = json!({ "strategy": strategy, "prompt": prompt, "checks": checks });
        after_checks(recipe, &[(answer, verdict)])
    };
    assert_eq!(
        leaks("refine", "Add.", "41", judged("It is 42.")),
        ["answer-leak: The hidden check “Final number” expects “42”, and the feedback gives that \
          away: It is 42."]
    );
    let near_misses = [
        leaks("refine", "Add.", "41", judged("Neither 420, 1.42 nor 42.5 fits.")),
        leaks("refine", "Add.", "42", judged("Say why it is 42.")),
        leaks("refine", "Is it 41 or 42?", "41", judged("Think about 42.")),
        leaks("refine", "Add.", "41", fails(finding("It must have at most 42 words."))),
        leaks("last-attempt", "Add.", "41", judged("It is 42.")),
    ];
    assert_eq!(near_misses, [NONE; 5]);
}

fn troubled() -> Record {
    let checks = json!([wants("good"), secretly_wants("B")]);
    let replies = ["x", "Be polite.", "x", "Say good.", "good"];
    play(json!({ "checks": checks }), &replies.map(Say)).0
}

#[test]
fn pitfalls_come_just_before_the_end_of_their_step() {
    let events = troubled().events;
    let notices = events.windows(2).filter(|e| matches!(e[0].what, Happening::Noticed { .. }));
    assert_eq!(
        notices.map(|pair| format!("{} {}", pair[0].path, pair[1].path)).collect::<Vec<_>>(),
        [
            "trial/1/pitfalls/lesson trial/1/lesson",
            "trial/2/pitfalls/checks trial/2/score",
            "trial/3/pitfalls/hidden end"
        ]
    );
}

#[test]
fn a_record_from_before_pitfalls_opens() {
    let mut record = troubled();
    record.events.retain(|event| !matches!(event.what, Happening::Noticed { .. }));
    record.events.iter_mut().enumerate().for_each(|(seq, event)| event.seq = seq);
    assert_eq!(Record::read(&reflexion_core::recipe::json::write(&record)), Ok(record));
}

#[test]
fn the_longest_answers_are_looked_at_whole() {
    let (old, new) = (essay("old", 210_000), essay("new", 210_000));
    let slip = || fails(finding("a slip").at(0..4));
    let trials = [(&*new, slip()), (&*old, slip()), (&*format!("{new}\n"), slip())];
    let found = look(json!({}), &trials, |scene| {
        [scene.after_checks(), scene.after_lesson(&essay("other", 180_000))].concat()
    });
    let kinds: Vec<_> = found.iter().map(|pitfall| pitfall.kind.name()).collect();
    assert_eq!(kinds, ["repeat", "over-correction", "drift"]);
    assert!(found.iter().all(|pitfall| worded(pitfall).len() < 300));
}

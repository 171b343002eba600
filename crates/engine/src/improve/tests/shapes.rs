//! Tasks of other shapes than a short input and one expected text.

use super::*;
use crate::improve::outlook;

fn task(system: &str, check: Value, case: impl Fn(usize) -> Value) -> Value {
    let cases = Vec::from_iter((0..40).map(|n| json!({ "vars": case(n) })));
    json!({ "system": system, "prompt": "{{text}}", "checks": [check], "cases": cases })
}

fn matching() -> Value {
    json!({ "type": "exact-match", "value": "{{label}}" })
}

/// The first step that a rule was written for.
fn first_rule(done: &Improvement) -> Step {
    done.state().steps.into_iter().find(|step| step.purpose == Purpose::Rule).unwrap()
}

/// As OpenAI's evals have them.
fn conversations() -> Value {
    let mut document = with(orders(40), json!({ "system": "" }));
    for case in document["cases"].as_array_mut().unwrap() {
        let asked = json!({ "role": "user", "content": case["vars"]["text"] });
        case["vars"]["text"] = json!([{ "role": "system", "content": "Book it." }, asked]);
    }
    document
}

#[test]
fn examples_follow_the_system_turn_that_all_conversations_open_with() {
    let world = studio(clerk(true), waffler());
    assert_eq!(result(&world.improve(&conversations(), 82)), [16, 0, 16]);
    let sent = world.requests.borrow().last().unwrap().messages.clone();
    assert_eq!((sent[0].role, sent[0].content.as_str()), (Speaker::System, "Book it."));
    assert!(sent.len() > 2 && sent[1..].iter().all(|turn| turn.role != Speaker::System));
}

#[test]
fn rules_join_the_system_turn_of_a_cases_conversation() {
    let world = studio(clerk(false), expert);
    assert_eq!(result(&world.improve(&conversations(), 82)), [16, 0, 16]);
    let sent = world.requests.borrow().last().unwrap().messages.clone();
    assert_eq!(sent.len(), 2);
    assert!(sent[0].content.starts_with("Book it.\n\nRules:\n- "), "{}", sent[0].content);
    assert_holds(&world.proposals()[0], &["instructions:\nBook it.\n"], &["system:"]);
}

#[test]
fn a_quoted_case_of_several_variables_is_not_sealed() {
    let case = |n: usize| {
        let (text, claim) = (format!("Train {n} left at noon"), format!("Train {n} is on time"));
        json!({ "text": text, "claim": claim, "topic": "railway timetables", "label": "yes" })
    };
    let plain = task("It is about railway timetables.", matching(), case);
    let plain = with(plain, json!({ "prompt": "{{topic}}: {{text}} / {{claim}}" }));
    let split = |document: &Value| outlook(document, Options::default()).unwrap().split;
    let Split { sealed, unused, .. } = split(&plain);
    assert_eq!((sealed.len(), unused.len()), (16, 0));
    let n = sealed[0];
    let system = format!("Premise: Train {n} left at noon\nClaim: Train {n} is on time\nyes");
    assert_eq!(split(&with(plain, json!({ "system": system }))).unused, [n]);
}

#[test]
fn an_example_keeps_a_field_that_only_the_middle_of_a_long_prompt_names() {
    let filler = "Take your time. ".repeat(100);
    let only_name = json!([{ "type": "json-fields", "value": { "name": "{{name}}" } }]);
    let system = format!("{filler}Give name, amount and day as JSON. {filler}");
    let world = studio(clerk(true), waffler());
    let done =
        world.improve(&with(orders(40), json!({ "system": system, "checks": only_name })), 82);
    assert_holds(&kept(&done).examples[0].answer, &["\"amount\":", "\"day\":"], &[]);
    assert_holds(&world.proposals()[0], &[], &["amount and day"]);
}

#[test]
fn of_several_accepted_answers_the_first_is_shown() {
    let case =
        |n: usize| json!({ "text": format!("#{n}"), "label": [format!("Town {n}"), "elsewhere"] });
    let copyist = |request: &Request| {
        Ok(if has_examples(request) { format!("Town {}", number(request)) } else { "?".into() })
    };
    let world = studio(copyist, waffler());
    let example = kept(&world.improve(&task("Where?", matching(), case), 82)).examples.remove(0);
    assert_eq!(example.answer, format!("Town {}", example.case));
    assert_holds(&world.proposals()[0], &["Expected: Town"], &["elsewhere"]);
}

#[test]
fn a_label_is_known_as_its_check_would_know_it() {
    let case = |n: usize| json!({ "text": format!("#{n}"), "label": (["yes", "no"][n % 2]) });
    let document = task("Is it even?", matching(), case);
    let done = studio(|_| Ok("**No.**".into()), waffler()).improve(&document, 82);
    assert_eq!(done.state().steps[0].purpose, Purpose::Rule, "no examples come first");
    assert_eq!(first_rule(&done).group.unwrap().cause.label.as_deref(), Some("yes"));

    let done = studio(|_| Ok("I cannot tell".into()), waffler()).improve(&document, 82);
    assert!(done.state().marks.values().all(|mark| mark.score == 0.0));
}

#[test]
fn a_label_that_differs_in_its_signs_is_another_label() {
    let best_miss = |labels: [&'static str; 2]| {
        let case = |n: usize| json!({ "text": format!("#{n}"), "label": labels[n % 2] });
        let document = task("Which?", matching(), case);
        let done = studio(move |_| Ok(labels[0].into()), waffler()).improve(&document, 82);
        let state = done.state();
        state.marks.values().filter(|it| !it.solved).map(|it| it.score).fold(0.0, f64::max)
    };
    assert_eq!(best_miss(["C#", "C++"]), best_miss(["Java", "Rust"]));
    assert!(best_miss(["C#", "C++"]) > 0.0);
}

#[test]
fn the_right_label_with_another_separator_beats_a_wrong_one() {
    let case = |n: usize| json!({ "text": format!("#{n}"), "label": (["new_card", "fee"][n % 2]) });
    let document = task("Which?", json!({ "type": "equals", "value": "{{label}}" }), case);
    let best_miss = |answer: &'static str| {
        let state = studio(move |_| Ok(answer.into()), waffler()).improve(&document, 82).state();
        state.marks.values().filter(|it| !it.solved).map(|it| it.score).fold(0.0, f64::max)
    };
    assert!(best_miss("New card") > best_miss("fee"));
}

#[test]
fn labels_that_the_prompt_lists_are_labels_however_many() {
    let teams = Vec::from_iter(('a'..='t').map(|letter| format!("desk-{letter}")));
    let case = |n: usize| json!({ "text": format!("#{n}"), "label": teams[n % 20] });
    let document = task(&format!("Answer {}.", teams.join(", ")), matching(), case);
    let learn = planned(&document, Options::default()).plan.outlook.split.learn.clone();
    let usual = teams[learn[0] % 20].clone();
    let done = studio(move |_| Ok(usual.clone()), waffler()).improve(&document, 82);
    assert!(first_rule(&done).group.unwrap().cause.label.is_some());
}

#[test]
fn a_rule_is_refused_for_a_cases_answer_and_not_for_a_common_phrase() {
    let word = |n: usize| ["ka", "lo", "mi", "nu", "pe", "ra", "so"][n % 7].repeat(2 + n / 7);
    let (land, town) = (move |n| format!("{}nia", word(n)), move |n| format!("{}burg", word(n)));
    let filler = "and so on ".repeat(60);
    let case = |n: usize| {
        let rare = if n.is_multiple_of(4) {
            ["パスワードのリセット", "at the end of the"]
        } else {
            [""; 2]
        };
        let text = format!("{} {} {filler} {} {filler}", land(n), rare[0], rare[1]);
        json!({ "text": text, "label": town(n) })
    };
    let document = task("Name the capital.", matching(), case);
    let learn = planned(&document, Options::default()).plan.outlook.split.learn.clone();
    assert!(learn.iter().any(|n| n.is_multiple_of(4)));
    for (rule, is_refused) in [
        (format!("For {}, answer {}.", land(learn[0]), town(learn[0])), true),
        ("パスワードのリセットには首都で答える。".to_owned(), false),
        ("Put nothing at the end of the answer.".to_owned(), false),
    ] {
        let written = rule.clone();
        let done = studio(|_| Ok("?".into()), move |_| written.clone()).improve(&document, 82);
        assert_eq!(first_rule(&done).refusal.is_some(), is_refused, "{rule}");
    }
}

#[test]
fn with_no_expected_answer_the_proposer_is_asked_about_the_problems() {
    let check = json!({ "type": "regex", "value": "^[A-Z]" });
    let document = task("Greet.", check, |n| json!({ "text": format!("#{n}") }));
    for answer in ["hello", CUT_OFF] {
        let world = studio(move |_| Ok(answer.into()), waffler());
        world.improve(&document, 82);
        let question = &world.proposals()[0];
        assert_holds(question, &["Problem:", "what the problems have"], &["expected answers"]);
    }
}

#[test]
fn a_part_of_a_rule_that_is_there_is_a_duplicate() {
    let proposer = |question: &str| match question.contains(" always.") {
        true => CAPITALS.to_owned(),
        false => CAPITALS.replace('.', " always."),
    };
    let done = studio(clerk(false), proposer).improve(&orders(40), 82);
    let steps = done.state().steps;
    let part = steps.iter().find(|step| step.rule.as_deref() == Some(CAPITALS)).unwrap();
    assert_eq!(part.refusal, Some(Message::new("improve.refused.duplicate")));
}

#[test]
fn the_proposer_is_not_shown_the_cases_of_a_label_that_are_solved() {
    let case = |n: usize| json!({ "text": format!("#{n} ok"), "label": (["yes", "no"][n % 2]) });
    let document = task("Is it even?", matching(), case);
    let learn = planned(&document, Options::default()).plan.outlook.split.learn.clone();
    let easy = learn.into_iter().find(|n| n.is_multiple_of(2)).unwrap();
    let actor = move |it: &Request| Ok(if number(it) == easy { "yes" } else { "no" }.into());
    let world = studio(actor, waffler());
    world.improve(&document, 82);
    assert_holds(&world.proposals()[0], &["More cases"], &[&format!("#{easy} ok")]);
}

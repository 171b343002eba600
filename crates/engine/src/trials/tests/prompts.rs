//! What each role is sent.

use super::*;
use crate::trials::actor::split_at_marker;
use reflexion_core::recipe::prompts;
use reflexion_core::text::Locale;

const CHAIN_OF_THOUGHT: &str = prompts::CHAIN_OF_THOUGHT.said_in(Locale::English);
const CUT_OFF: &str = prompts::CUT_OFF.said_in(Locale::English);
const FAILED: &str = prompts::FAILED.said_in(Locale::English);

const SHOWN: &str = "Your previous answer:\nfirst A";
const LESSONS: &str = "Lessons from your earlier attempts. Apply them:";

#[test]
fn each_strategy_shows_the_second_attempt_its_own_history() {
    let failures = "The checks found these failures:\n- lacks B";
    let lesson = format!("{LESSONS}\n- add B");
    for (recipe, reflects, expected) in [
        (json!({ "strategy": "retry" }), false, vec!["TASK"]),
        (json!({ "strategy": "last-attempt" }), false, vec![SHOWN, FAILED, "TASK"]),
        (json!({ "strategy": "feedback" }), false, vec![SHOWN, failures, "TASK"]),
        (json!({}), true, vec![SHOWN, FAILED, "TASK", &lesson]),
        (json!({ "show_last_attempt": false }), true, vec!["TASK", &lesson]),
        (
            json!({ "strategy": "blind-reflection", "stop": { "max_trials": 2 } }),
            true,
            vec![SHOWN, "TASK", &lesson],
        ),
    ] {
        let mut turns = vec![Say("first A"), Say("AB")];
        turns.splice(1..1, reflects.then_some(Say(" add B\n")));
        let (_, world) = play(recipe.clone(), &turns);
        assert_eq!(world.prompt(0), "TASK", "{recipe}");
        let expected = expected.join("\n\n");
        assert_eq!(world.prompt(turns.len() - 1), expected, "{recipe}");
    }
}

#[test]
fn the_reflector_gets_the_task_the_attempt_and_the_exact_failures() {
    let (_, world) = play(json!({ "system": "RULES" }), &[Say("none"), Say("lesson"), Say("AB")]);
    let prompt = world.prompt(1);
    assert!(
        prompt.contains("Task:\nRULES\n\nTASK\n\nAnswer:\nnone\n\nFailures:\n- lacks A\n- lacks B")
    );
    assert_eq!(world.requests.borrow()[2].messages[0], ChatMessage::new(Speaker::System, "RULES"));
}

#[test]
fn a_blind_reflector_learns_nothing_of_the_checks_even_if_its_prompt_asks() {
    let recipe = json!({
        "strategy": "blind-reflection",
        "stop": { "max_trials": 2 },
        "roles": { "reflector": { "prompt": "{{task}} / {{attempt}} / {{failures}}." } },
    });
    let (_, world) = play(recipe, &[Say("none"), Say("lesson"), Say("AB")]);
    assert_eq!(world.prompt(1), "TASK / none / .");
}

#[test]
fn hidden_checks_reach_no_request() {
    let schema = json!({ "type": "is-json", "value": { "const": "SECRET" }, "hidden": true });
    let checks = json!([schema, wants("B"), secretly_wants("SECRET")]);
    let recipe = json!({ "checks": checks, "structured_output": true });
    let (_, world) = play(recipe, &[Say("x"), Say("lesson"), Say("B")]);
    assert!(!format!("{:?}", world.requests.borrow()).contains("SECRET"));
}

#[test]
fn a_schema_goes_to_the_server_only_when_asked() {
    let checks = json!([{ "type": "is-json", "value": { "type": "object" } }]);
    for (asked, sent) in [(false, None), (true, Some(json!({ "type": "object" })))] {
        let (_, world) =
            play(json!({ "checks": checks, "structured_output": asked }), &[Say("{}")]);
        assert_eq!(world.requests.borrow()[0].json_schema, sent);
    }
}

#[test]
fn each_role_has_its_own_model_temperature_and_prompt() {
    let recipe = json!({
        "cases": [{ "vars": { "tone": "blunt" } }],
        "memory": { "kind": "summary", "prompt": "Merge." },
        "roles": {
            "actor": { "temperature": 0.9, "prompt": "Be brief." },
            "reflector": { "model": "critic", "temperature": 0, "max_tokens": 50, "prompt": "Be {{tone}}." },
        },
    });
    let (_, world) = play(recipe, &[Say("A"), Say("add B"), Say("* B"), Say("AB")]);
    let requests = world.requests.borrow();
    let settings: Vec<_> =
        requests.iter().map(|r| (&*r.model, r.temperature, r.max_tokens)).collect();
    let (actor, reflector) = (("base", Some(0.9), None), ("critic", Some(0.0), Some(50)));
    assert_eq!(settings, [actor, reflector, reflector, actor]);
    assert_eq!(world.prompt(0), "TASK\n\nBe brief.");
    assert_eq!(world.prompt(1), "Task:\nTASK\n\nAnswer:\nA\n\nFailures:\n- lacks B\n\nBe blunt.");
    assert_eq!(world.prompt(2), "New lesson:\nadd B\n\nMerge.");
}

#[test]
fn the_task_is_sent_even_when_it_shares_a_paragraph_with_an_absent_part() {
    let recipe = json!({ "roles": { "actor": { "prompt": "{{lessons}}\r\n{{task}}" } } });
    assert_eq!(play(recipe, &[Say("AB")]).1.prompt(0), "\nTASK");
}

#[test]
fn what_a_model_wrote_is_never_read_as_a_template() {
    let (_, world) = play(json!({}), &[Say("{{lessons}}\n\n\\{{"), Say("{{task}}"), Say("AB")]);
    assert!(world.prompt(2).starts_with("Your previous answer:\n{{lessons}}\n\n\\{{\n\n"));
    assert!(world.prompt(2).ends_with(&format!("TASK\n\n{LESSONS}\n- {{{{task}}}}")));
}

#[test]
fn the_lessons_are_marked_in_the_request() {
    let (_, world) = play(json!({}), &[Say("한글"), Say("교훈"), Say("AB")]);
    let message = &world.requests.borrow()[2].messages[0];
    let lessons = message.parts.iter().find(|part| part.name == "lessons").unwrap();
    assert_eq!(&message.content[lessons.span.range()], "- 교훈");
}

#[test]
fn a_window_keeps_only_the_latest_lessons() {
    let recipe =
        json!({ "memory": { "size": 2 }, "stop": { "max_trials": 4 }, "show_last_attempt": false });
    let turns = ["x", "one", "x", "two", "x", "three", "AB"].map(Say);
    assert_eq!(play(recipe, &turns).1.prompt(6), format!("TASK\n\n{LESSONS}\n- two\n- three"));
}

#[test]
fn a_summary_is_rewritten_after_each_failure() {
    let recipe = json!({ "memory": { "kind": "summary" }, "show_last_attempt": false });
    let turns = ["x", "one", "* 1", "x", "two", "* 1 and 2", "AB"].map(Say);
    let (_, world) = play(recipe, &turns);
    assert!(world.prompt(5).starts_with("Lessons so far:\n* 1\n\nNew lesson:\ntwo\n\n"));
    assert_eq!(world.prompt(6), format!("TASK\n\n{LESSONS}\n* 1 and 2"));
}

#[test]
fn backtracking_starts_from_the_best_attempt() {
    for (backtrack, parent, shown) in [(true, 1, "A\n"), (false, 2, "worse\n")] {
        let recipe = json!({ "strategy": "feedback", "backtrack": backtrack });
        let (record, world) = play(recipe, &["A", "worse", "AB"].map(Say));
        assert_eq!(record.state().trials[2].parent, Some(parent));
        assert!(world.prompt(2).starts_with(&format!("Your previous answer:\n{shown}")));
        assert_eq!(world.prompt(2).contains("lacks A"), !backtrack);
    }
}

#[test]
fn a_cut_off_reply_is_not_checked_or_reflected_on_and_the_next_trial_is_told() {
    let (record, world) = play(json!({}), &[CutOff("AB and"), Say("AB")]);
    assert_eq!(record.state().trials[0].verdicts, []);
    assert_eq!(world.prompt(1), format!("{CUT_OFF}\n\nTASK"));
}

#[test]
fn only_the_final_answer_of_a_chain_of_thought_is_checked() {
    let turns = ["A or B?\nFinal answer: A", "lesson", "Final answer: AB"].map(Say);
    let (record, world) = play(json!({ "actor": "chain-of-thought" }), &turns);
    assert_eq!(world.prompt(0), format!("TASK\n\n{CHAIN_OF_THOUGHT}"));
    assert!(world.prompt(1).contains("Answer:\nA or B?\n\nA\n\nFailures:\n- lacks B"));
    assert_eq!(record.summary().answer.unwrap(), "AB");
}

#[test]
fn a_chain_of_thought_without_its_marker_is_checked_whole_and_says_so() {
    let (record, _) = play(json!({ "actor": "chain-of-thought" }), &[Say("AB")]);
    let attempt = record.state().trials[0].attempt.clone().unwrap();
    assert_eq!(attempt.note, Some(Message::new("attempt.no-marker")));
}

#[test]
fn a_final_answer_loses_its_dress_unless_the_task_asks_for_it() {
    for (prompt, reply, answer) in [
        ("TASK", "Final answer: **42**", "42"),
        ("TASK", r"Final answer: $\boxed{42}$", "42"),
        (r"Use \boxed{}.", r"Final answer: \boxed{42}", r"\boxed{42}"),
    ] {
        let recipe = json!({ "actor": "chain-of-thought", "strategy": "single", "prompt": prompt });
        let (record, _) = play(recipe, &[Say(reply)]);
        assert_eq!(record.state().trials[0].attempt.as_ref().unwrap().answer, answer);
    }
}

#[test]
fn the_marker_is_found_as_models_write_it() {
    for (text, expected) in [
        ("hm\nFinal answer: 4\n", Some(("hm", "4"))),
        ("hm\n**Final Answer:** 4", Some(("hm", "4"))),
        ("hm\n**Final answer**: **4**", Some(("hm", "4"))),
        ("hm\n**Final answer: 4**", Some(("hm", "4"))),
        ("hm\n### FINAL ANSWER\r\n\r\n    return 4", Some(("hm", "    return 4"))),
        ("So my final answer: 4", Some(("So my", "4"))),
        ("Final answer: 3\nNo.\nFinal answer: 4", Some(("Final answer: 3\nNo.", "4"))),
        ("Final answer: {\"final answer: x\": 1}", Some(("", "{\"final answer: x\": 1}"))),
        ("Final answer: **42**", Some(("", "42"))),
        ("**Final answer:** **New York**.", Some(("", "New York"))),
        ("## Final answer\n\n**`x = 1`**", Some(("", "x = 1"))),
        ("Final answer: *a* or *b*", Some(("", "*a* or *b*"))),
        ("Final answer: 2*3*4", Some(("", "2*3*4"))),
        ("Final answer:\n```\nx\n```", Some(("", "```\nx\n```"))),
        ("I have no final answer yet", None),
    ] {
        assert_eq!(split_at_marker(text), expected, "{text:?}");
    }
}

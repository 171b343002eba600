//! Judges in the loop, and the strategies that work from their reviews.

use super::*;

const REVIEW: Turn = Say(
    r#"{"criteria": [{"name": "facts", "score": 0.9, "reason": "Sound."}, {"name": "tone", "score": 0.3, "reason": "Cold."}],
        "feedback": "Be warmer.", "weaknesses": ["No greeting"]}"#,
);

#[test]
fn the_judge_gets_the_answer_as_text_on_its_own_model() {
    let recipe = json!({
        "checks": [rubric(json!(["facts: all true", "tone"]))],
        "roles": { "judge": { "model": "strict", "temperature": 0 } },
        "strategy": "single",
    });
    let (record, world) = play(recipe, &[Say(r#"{"n":1}"#), REVIEW]);
    let request = world.requests.borrow()[1].clone();
    assert_eq!((request.model.as_str(), request.temperature), ("strict", Some(0.0)));
    for expected in ["TASK", ">\n{\"n\":1}\n</answer-", "- facts: all true\n- tone"] {
        assert!(world.prompt(1).contains(expected), "{expected}");
    }
    assert_eq!(record.state().trials[0].score, Some(Score { passed: false, value: 0.6 }));
    assert_eq!((record.summary().calls, record.summary().tokens), (2, Some(20)));
}

#[test]
fn refine_shows_the_review_and_orders_to_keep_what_is_good() {
    let checks = json!([rubric(json!(["facts", "tone"])), wants("A")]);
    let recipe = json!({ "strategy": "refine", "checks": checks, "stop": { "max_trials": 2 } });
    let (_, world) = play(recipe, &[Say("draft"), REVIEW, Say("A"), REVIEW]);
    let expected = "Your previous answer:\ndraft\n\n\
        Revise that answer. Keep what is good in it, and change what the review asks for.\n\n\
        The checks found these failures:\n- lacks A\n\n\
        The reviewer's feedback:\nBe warmer.\n\nWeaknesses to mend:\n- No greeting\n\nTASK";
    assert_eq!(world.prompt(2), expected);
}

#[test]
fn weakest_aspect_judges_each_apart_and_works_on_the_first_of_the_weakest() {
    let checks = json!([rubric(json!(["facts", "tone", "form"]))]);
    let recipe = json!({ "strategy": "weakest-aspect", "checks": checks });
    let form = Say(r#"{"score": 0.2, "reason": "Shapeless."}"#);
    let (record, world) = play(recipe, &[Say("x"), HIGH, LOW, form, Say("y"), HIGH, HIGH, HIGH]);
    assert!(world.prompt(2).contains("- tone") && !world.prompt(2).contains("facts"));
    assert!(world.prompt(4).contains("one aspect only:\ntone: Too vague."));
    assert!(!world.prompt(4).contains("Shapeless") && !world.prompt(4).contains("facts"));
    assert_eq!(record.summary().stop, Some(StopReason::Passed));
}

#[test]
fn an_unusable_verdict_is_asked_for_once_more_and_is_then_an_error() {
    let recipe = json!({ "checks": [rubric(json!("good"))] });
    let (record, world) = play(recipe.clone(), &[Say("x"), Say("Looks fine to me."), HIGH]);
    assert!(world.prompt(2).contains("no JSON with a score"));
    assert_eq!(record.summary().outcome, Outcome::Passed);

    let (record, _) =
        play(recipe, &[Say("x"), CutOff(r#"{"score": 1}"#), Say(r#"{"reason":"poor"}"#)]);
    let summary = record.summary();
    assert_eq!((summary.outcome, summary.answer.as_deref()), (Outcome::Error, Some("x")));

    let again = record.branch("b".into(), String::new(), record.before_setback().unwrap());
    let world = Scripted::new(&[HIGH]);
    assert_eq!(world.run(again).summary().outcome, Outcome::Passed);
}

#[test]
fn a_judge_that_leaves_out_a_criterion_is_asked_for_it() {
    let recipe = json!({ "checks": [rubric(json!(["tone", "facts"]))], "strategy": "single" });
    let (record, world) = play(recipe, &[Say("x"), Say(r#"{"name":"tone","score":1}"#), REVIEW]);
    assert_holds(&world.prompt(2), &["no score for “facts”"], &[]);
    assert_eq!(record.summary().outcome, Outcome::Failed);
}

#[test]
fn a_hidden_rubric_reaches_only_its_own_judge_and_is_outside_the_budget() {
    let hidden = json!({ "type": "llm-rubric", "value": "SECRET", "hidden": true });
    let recipe = json!({ "checks": [wants("A"), hidden], "stop": { "tokens": 30 } });
    let (record, world) = play(recipe.clone(), &[Say("x"), Say("l"), Say("A"), LOW]);
    let told: Vec<_> = (0..4).map(|call| world.prompt(call).contains("SECRET")).collect();
    assert_eq!(told, [false, false, false, true]);
    assert_eq!(
        (record.summary().outcome, record.summary().hidden_passed),
        (Outcome::Passed, Some(false))
    );

    let (stopped, _) = play(recipe, &[Say("x"), Interrupted("l")]);
    assert_eq!(stopped.summary().hidden_passed, None);
}

#[test]
fn rising_scores_are_no_repeat() {
    let recipe = json!({ "strategy": "refine", "checks": [rubric(json!("good"))], "stop": { "repeats": 2 } });
    let middling = Say(r#"{"score": 0.5}"#);
    let (record, _) =
        play(recipe, &[Say("x"), LOW, Say("y"), middling.clone(), Say("z"), middling]);
    assert_eq!((record.summary().stop, record.summary().trials), (Some(StopReason::Repeated), 3));
}

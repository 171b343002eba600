//! What a lesson shows.

use super::*;

#[test]
fn the_same_lesson_is_a_repeat() {
    let recipe = || json!({ "checks": [wants("good")] });
    assert_eq!(
        noticed(recipe(), &["x", "Say good.", "y", "Say\ngood.", "good"]),
        ["2 repeat: This is the lesson of trial 1 again: “Say good.”"]
    );
    assert_eq!(noticed(recipe(), &["x", "Say good.", "y", "Say good first.", "good"]), NONE);
}

#[test]
fn a_lesson_about_something_else_is_drift() {
    let recipe = |strategy| json!({ "strategy": strategy, "checks": [wants("refund")], "stop": { "max_trials": 2 } });
    assert_eq!(
        noticed(recipe("reflexion"), &["x", "Be more polite.", "refund"]),
        ["1 drift: The lesson, “Be more polite.”, shares no telling word with the failures, such \
          as: lacks refund"]
    );
    assert_eq!(noticed(recipe("reflexion"), &["x", "Offer refunds.", "refund"]), NONE);
    assert_eq!(noticed(recipe("blind-reflection"), &["x", "Be more polite.", "refund"]), NONE);
}

#[test]
fn drift_is_judged_by_subject_and_across_languages() {
    let missing = |needle: &str| {
        let needle = format!("\"{needle}\"");
        let found = Finding::new(Message::new("check.contains").with("needle", &needle));
        (wants("A"), fails(found.about(needle)))
    };
    let of = |kind: &str, value: Value, verdict| (json!({ "type": kind, "value": value }), verdict);
    let too_long = || of("word-count", json!(5), fails(finding("The answer has 9 words.")));
    let pattern = || of("regex", json!("^[A-Z]"), fails(finding("It must match ^[A-Z]")));
    let judge = |feedback| of("llm-rubric", Value::Null, judged(feedback));
    let test = || {
        let found = finding("won(10000) gave '1만 0원', not '1만원'").about("won(10000)");
        of("python-tests", json!("assert won(1)"), fails(found))
    };
    let cases = [
        (missing("refund"), "The answer failed its checks; next time be warmer.", true),
        (missing("환불"), "다음 답변은 더 친절하게 작성해야 합니다.", true),
        (missing("환불"), "환불을 꼭 안내해야 합니다.", false),
        (missing("返金"), "次回はもっと丁寧に書いてください。", true),
        (missing("返金"), "返金について書いてください。", false),
        (missing("refund"), "refund를 꼭 쓰세요.", false),
        (missing("!"), "End on an exclamation mark.", false),
        (too_long(), "Use a warmer tone.", true),
        (too_long(), "Keep it shorter.", false),
        (too_long(), "군더더기를 빼세요.", false),
        (pattern(), "Open with a capital letter.", false),
        (judge("The claims have no sources."), "Use a warmer tone.", true),
        (judge("The claims have no sources."), "Give a source each time.", false),
        (judge("근거가 부족합니다."), "문장을 짧게 써야 합니다.", true),
        (judge("근거가 부족합니다."), "근거를 더 제시하세요.", false),
        (test(), "Add docstrings and type hints.", true),
        (test(), "Leave out a remainder of zero.", false),
        (test(), "나머지가 없는 경우에는 생략하세요.", false),
    ];
    for ((check, verdict), lesson, drifts) in cases {
        let recipe = json!({ "checks": [check] });
        let found = look(recipe, &[("x", verdict)], |scene| scene.after_lesson(lesson));
        assert_eq!(found.len(), usize::from(drifts), "{lesson}");
    }
}

#[test]
fn no_lesson_in_a_bundled_recording_is_drift() {
    let recordings = [
        include_str!("../../../../../../public/examples/order-json/recording.json"),
        include_str!("../../../../../../public/examples/shop-sign/recording.json"),
    ];
    for recording in recordings {
        let record = Record::read(recording).unwrap();
        let (recipe, trial) = (&record.header.recipe, &record.state().trials[0]);
        let scene = Scene { recipe, task: &recipe.task(0), earlier: &[], trial };
        assert_eq!(scene.after_lesson(trial.lesson.as_ref().unwrap()), []);
        assert_eq!(scene.after_lesson("Be warmer in tone.").len(), 1);
    }
}

//! Experiments whose task has turns and tags.

use super::*;

#[test]
fn a_case_that_cannot_fill_its_task_is_named_before_anything_runs() {
    let text = "Q:{{q}}\n{% if q == 'hard' %}{{ gone }}{% endif %}";
    let refusal = |changes, design| plan("easy hard", changes, design).unwrap_err().to_string();
    let own = refusal(json!({ "prompt": text }), json!({}));
    assert!(own.contains("prompt: Case 2: Line 2: gone has no value."), "{own}");
    let other = refusal(json!({}), json!({ "prompts": [text] }));
    assert!(other.starts_with("Prompt 2: Case 2: Line 2:"), "{other}");
}

#[test]
fn a_case_is_known_by_the_variables_that_its_tags_read() {
    let plan = plan("easy", json!({ "prompt": "Q:{{ q | trim }}" }), json!({})).unwrap();
    assert_eq!(plan.case_label(0), "easy");
}

#[test]
fn an_experiment_from_before_tags_goes_on_with_them_as_text() {
    let new =
        plan("easy", json!({ "prompt": "{# {{q}} {# #}{{ q | upper }}" }), json!({})).unwrap();
    let mut stored = json!(new);
    stored.as_object_mut().unwrap().remove("tags");
    let sent = |plan: &crate::compare::Plan| {
        crate::templates::task(&plan.record(0, Vec::new()).header.recipe, 0).unwrap().prompt
    };
    assert_eq!(sent(&new), "EASY");
    assert_eq!(sent(&crate::compare::Plan::read(stored).unwrap()), "{# easy {# #}{{ q | upper }}");
}

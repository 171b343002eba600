use super::*;

#[test]
fn no_check_grades_the_reasoning() {
    let n_is = |n| json!({"required": ["n"], "properties": {"n": {"const": n}}});
    for form in [
        "<think>%</think>@",
        "<thinking>%</thinking>@",
        "<thought>%</thought>@",
        "%</think>\n@",
        "<|channel>thought\n%<channel|>@",
        "<|channel|>analysis<|message|>%<|end|><|start|>assistant<|channel|>final<|message|>@<|return|>",
        "<think>I end with `</think>`. %</think>@",
        "[THINK]%[/THINK]@",
        "@\n<think>%</think>",
    ] {
        for (name, value, draft, answer, outcome) in [
            ("contains-json", n_is(42), r#"maybe {"n":42}"#, r#"{"n":7}"#, Outcome::Failed),
            ("is-json", n_is(7), r#"maybe {"n":42}"#, r#"{"n":7}"#, Outcome::Passed),
            ("equals", json!("42"), "maybe 41", "42", Outcome::Passed),
            ("final-number", json!(41), "maybe 41", "42", Outcome::Failed),
            ("contains", json!("Lyon"), "Lyon?", "Paris", Outcome::Failed),
            ("not-icontains", json!("sorry"), "Say sorry?", "No.", Outcome::Passed),
            ("starts-with", json!("No"), "Yes?", "No.", Outcome::Passed),
            ("word-count", json!({"max": 1}), "One or two?", "One", Outcome::Passed),
        ] {
            let reply = form.replace('%', draft).replace('@', answer);
            assert_eq!(run(&reply, &check(name, value)).outcome, outcome, "{name} on {reply}");
        }
    }
}

#[test]
fn a_check_that_names_a_marker_reads_the_whole_reply() {
    let reply = "<thinking>hm</thinking>42";
    assert!(run(reply, &check("regex", json!("^<thinking>.+</thinking>42$"))).is_pass());
    assert!(!run(reply, &check("not-contains", json!("<thinking>"))).is_pass());
}

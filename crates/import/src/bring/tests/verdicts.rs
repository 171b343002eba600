//! What becomes of assertions. Those that become scripts are run by `tests/browser/bring.spec.js`.

use reflexion_core::record::Outcome;

use super::*;

fn of_test(test: &str) -> Brought {
    let brought = bring(&format!("prompts: [Hi]\ntests:\n- {test}"));
    Recipe::read(&brought.recipe).unwrap_or_else(|problems| panic!("{test}: {problems:?}"));
    brought
}

fn outcomes(brought: &Brought, answer: &str) -> Vec<Outcome> {
    let checks = task(brought, 0).visible;
    checks.iter().map(|check| reflexion_checks::run(answer, check).outcome).collect()
}

#[test]
fn what_cannot_run_is_named_and_cannot_pass() {
    let passing = "{ type: contains, value: a }";
    let beside = |key: &str| format!("{{ assert: [{passing}, {passing}], {key} }}");
    let among = |assertion: &str| format!("{{ assert: [{passing}, {assertion}] }}");
    for (test, name) in [
        (among("{ type: similar, value: '{{a}}' }"), "similar"),
        (among("{ type: not-is-refusal }"), "not-is-refusal"),
        (among("{ type: newer-than-us }"), "newer-than-us"),
        (among("{ type: assert-set, assert: [{ type: cost, threshold: 1 }] }"), "cost"),
        (among("{ type: python, value: 'file://gone.py:f' }"), "python (gone.py)"),
        (among("{ type: equals, value: 'file://make.js' }"), "equals (make.js)"),
        (
            among("{ type: javascript, value: '!context.providerResponse' }"),
            "javascript (providerResponse)",
        ),
        (among("{ type: llm-rubric, value: Kind, transform: output.a }"), "llm-rubric (transform)"),
        (
            among("{ type: llm-rubric, value: Kind, rubricPrompt: Mine }"),
            "llm-rubric (rubricPrompt)",
        ),
        (
            among("{ type: not-contains, value: z, transform: 'file://t.js' }"),
            "not-contains (transform)",
        ),
        (among("{ type: not-regex, value: '{{none}}' }"), "not-regex (value)"),
        (among("'file://gone.yaml'"), "gone.yaml"),
        (beside("threshold: 0.5"), "threshold 0.5"),
        (beside("providerOutput: b"), "providerOutput"),
        (beside("assertScoringFunction: 'file://s.js'"), "assertScoringFunction"),
        (beside("options: { transformVars: vars }"), "transformVars"),
        (beside("asserts: [{ type: is-json }]"), "asserts"),
        (beside("vars: { q: 'file://gone.txt' }"), "gone.txt"),
        (beside("vars: { q: '{{ env.Q }}' }"), "vars.q"),
    ] {
        let brought = of_test(&test);
        assert_notes(&brought, &[&format!("Cannot run here: {name}.")]);
        let outcomes = outcomes(&brought, "a");
        assert_eq!(
            (outcomes[0], outcomes.last()),
            (Outcome::Passed, Some(&Outcome::Error)),
            "{test}"
        );
    }
}

#[test]
fn an_assertion_means_what_it_does_in_promptfoo() {
    for (assertion, passes, fails) in [
        ("{ type: levenshtein, value: Paris }", "Rome", "Amsterdam"),
        ("{ type: regex, value: '^{{pattern}}$' }", "42", r"\d+"),
        ("{ type: equals, value: { a: '{{word}}' } }", r#"{"a": "{{word}}"}"#, r#"{"a": "Cat"}"#),
        ("{ type: equals, value: '{{ word | lower }}' }", "cat", "Cat"),
        ("{ type: equals, value: '{% raw %}{{word}}{% endraw %}' }", "{{word}}", "Cat"),
        ("{ type: contains-any, value: ['{{word}}', dog] }", "A Cat", "A cat"),
        ("{ type: is-json, value: 'required: [a]' }", r#"{"a": 1}"#, "{}"),
        ("{ type: contains-json, transform: JSON.parse(output) }", "{}", "So: {}"),
    ] {
        let brought = of_test(&format!(
            r"{{ vars: {{ word: Cat, pattern: '\d+' }}, assert: [{assertion}] }}"
        ));
        let verdicts = [passes, fails].map(|answer| outcomes(&brought, answer));
        assert_eq!(verdicts, [[Outcome::Passed], [Outcome::Failed]], "{assertion}");
    }
}

#[test]
fn thresholds_weights_and_judges_are_carried_over_where_they_mean_the_same() {
    let (a, judge) = ("{ type: contains, value: a }", "{ type: llm-rubric, value: Kind }");
    let contains = json!({ "type": "contains", "value": "a" });
    let weighing = json!({ "type": "contains", "value": "a", "weight": 1.5 });
    for (test, checks) in [
        (format!("assert: [{a}, {a}], threshold: 0.6"), json!([contains, contains])),
        (format!("assert: [{a}, {{ type: latency, weight: 0 }}]"), json!([contains])),
        (
            format!("assert: [{{ type: assert-set, weight: 3, assert: [{a}, {a}] }}]"),
            json!([weighing, weighing]),
        ),
        (
            format!("assert: [{judge}]"),
            json!([{ "type": "llm-rubric", "value": "Kind", "scale": "binary" }]),
        ),
        (
            format!("assert: [{judge}], threshold: 0.4"),
            json!([{ "type": "llm-rubric", "value": "Kind", "threshold": 0.4 }]),
        ),
        (
            "assert: [{ type: g-eval, value: [A, B] }]".into(),
            json!([{ "type": "llm-rubric", "value": "A\nB", "threshold": 0.7 }]),
        ),
    ] {
        assert_eq!(json!(checks_of(&of_test(&format!("{{ {test} }}")), 0)), checks, "{test}");
    }
}

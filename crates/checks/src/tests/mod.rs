mod dialects;
mod field_cases;
mod finding_json;
mod labels;
mod large;
mod numbers;
mod patterns;
mod properties;
mod prose;
mod reasoning;
mod schema_fields;
mod schemas;
mod texts;

use proptest::test_runner::Config;
use serde_json::{Value, json};

use super::{lint, run};
use reflexion_core::recipe::{Check, CheckKind, Named};
use reflexion_core::record::{Outcome, Span, Verdict};

pub fn thorough() -> Config {
    Config::with_cases(2000)
}

fn check(name: &str, value: Value) -> Check {
    let plain = name.strip_prefix("not-");
    let kind = CheckKind::ALL.iter().find(|kind| kind.name() == plain.unwrap_or(name)).unwrap();
    Check { negated: plain.is_some(), ..Check::new(*kind, value) }
}

fn needs_n() -> Value {
    json!({"type": "object", "required": ["n"], "properties": {"n": {"const": 1}}})
}

/// The cells of a table, in which ⏎ is a line break and ␣ a narrow no-break space.
fn rows<const N: usize>(table: &str) -> impl Iterator<Item = [String; N]> {
    table.trim().lines().map(|row| {
        let cells = row.split(" | ").map(|cell| cell.replace('⏎', "\n").replace('␣', "\u{202F}"));
        cells.collect::<Vec<_>>().try_into().expect("a cell for each column")
    })
}

/// Shows every wrong row of a table at once.
#[track_caller]
fn expect_none(wrong: impl Iterator<Item = String>) {
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn slice(answer: &str, span: Option<Span>) -> &str {
    span.map_or("", |span| &answer[span.range()])
}

/// The JSON that a passing verdict rests on.
fn picked<'a>(answer: &'a str, verdict: &Verdict) -> Option<&'a str> {
    verdict.is_pass().then(|| verdict.used.map_or(answer.trim(), |span| &answer[span.range()]))
}

/// Asserts each finding's sentence and marked text. None means a pass.
#[track_caller]
fn expect(name: &str, value: Value, answer: &str, expected: &[(&str, &str)]) {
    let verdict = run(answer, &check(name, value));
    let found: Vec<_> =
        verdict.findings.iter().map(|it| (it.text.as_str(), slice(answer, it.span))).collect();
    assert_eq!(found, expected, "{name} on {answer}");
    let outcome = if expected.is_empty() { Outcome::Passed } else { Outcome::Failed };
    assert_eq!(verdict.outcome, outcome, "{name} on {answer}");
}

/// Asserts that the check is an error whatever the answer, negated or not, and that `lint` agrees.
#[track_caller]
fn expect_unusable(name: &str, value: Value, cause: &str) {
    for name in [name.to_owned(), format!("not-{name}")] {
        let check = check(&name, value.clone());
        assert_eq!(lint(&check).map(|it| it.to_string()).as_deref(), Some(cause));
        for answer in ["", "prose", "{}"] {
            assert_eq!(run(answer, &check).error_cause(), lint(&check).as_ref());
        }
    }
}

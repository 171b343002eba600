use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::json::scan;

const PIECES: &[&str] = &[
    "{",
    "}",
    "[",
    "]",
    "\"",
    "'",
    ",",
    ":",
    " ",
    "\n",
    "\\",
    "\"n\":",
    "\"a\"",
    "1",
    "0",
    "-",
    ".",
    "e",
    "1e999",
    "true",
    "None",
    "é",
    "İ",
    "ß",
    "語",
    "。",
    "🙂",
    "\u{a0}",
    "```",
    "`",
    "//",
    "/*",
    "<think>",
    "</think>",
    "\\ud83d",
    "\\ude00",
    "{\"n\":1}",
    "[1]",
];

fn jumble(most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..most).prop_map(|pieces| pieces.concat())
}

fn value_for(kind: CheckKind) -> Value {
    match kind {
        _ if kind.is_json() => needs_n(),
        _ if kind.takes_bounds() => json!({"min": 1, "max": 3}),
        _ if kind.takes_list() => json!(["s", "i"]),
        CheckKind::JsonFields => json!({"n": "1", "[0]": ""}),
        CheckKind::NoRepeats => Value::Null,
        CheckKind::FinalNumber => json!(1),
        _ => json!("é1"),
    }
}

proptest! {
    #![proptest_config(thorough())]

    #[test]
    fn every_verdict_is_worded_and_points_into_the_answer(answer in jumble(16)) {
        for kind in CheckKind::ALL.iter() {
            let plain = Check::new(*kind, value_for(*kind));
            let verdicts = [run(&answer, &plain), run(&answer, &Check { negated: true, ..plain })];
            prop_assert!(!verdicts.iter().all(Verdict::is_pass));
            for verdict in verdicts {
                prop_assert_eq!(verdict.is_pass(), verdict.findings.is_empty());
                for span in verdict.findings.iter().filter_map(|it| it.span).chain(verdict.used) {
                    prop_assert!(answer.get(span.range()).is_some_and(|it| !it.is_empty()));
                }
                for finding in verdict.findings {
                    prop_assert!(reflexion_core::text::has_code(&finding.message.code));
                }
            }
        }
    }

    #[test]
    fn the_scanner_agrees_with_serde_json(inside in jumble(5)) {
        for text in [format!("[{inside}]"), format!("{{\"k\":{inside}}}"), format!("\"{inside}\"")] {
            let is_whole = |end: usize| text[end..].trim_matches([' ', '\n']).is_empty();
            let sound = scan::value_end(&text, 0).is_ok_and(is_whole);
            prop_assert_eq!(sound, serde_json::from_str::<Value>(&text).is_ok(), "{}", text);
        }
    }

    #[test]
    fn no_part_of_cut_off_json_is_taken(texts in prop::collection::vec(jumble(4), 3)) {
        let json = json!({"a": [{"n": 1}, texts[0]], &texts[1]: {"n": 1}, "c": [[1], texts[2]]});
        let text = format!("{json:#}");
        for (end, _) in text.char_indices().step_by(7) {
            let verdict = run(&text[..end], &check("contains-json", Value::Null));
            prop_assert_eq!(verdict.outcome, Outcome::Failed, "{}", &text[..end]);
        }
    }
}

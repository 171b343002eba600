//! The JSON and the code that are found in a reply lie within it, and its colours cover it.

use reflexion_checks as checks;
use reflexion_checks::code;
use reflexion_core::recipe::{Language, Named, Vars, read_checks};
use reflexion_core::record::{Outcome, Span};
use reflexion_workbench::playback::{coloured, highlight_reply, marked};
use serde_json::json;

use super::{assert_worded, bundled};

pub fn seeds() -> Vec<Vec<u8>> {
    bundled::replies().into_iter().map(String::into_bytes).collect()
}

pub fn check(bytes: &[u8]) {
    let reply = &*String::from_utf8_lossy(bytes);
    let assert_within = |span: Span| assert!(reply.get(span.range()).is_some(), "{span:?}");
    let schema = json!({
        "type": "object",
        "required": ["id"],
        "properties": { "id": { "type": "integer", "multipleOf": 3 } },
        "additionalProperties": { "anyOf": [{ "maxLength": 2 }, { "items": { "enum": [1] } }] },
    });
    let wanted = json!([
        { "type": "is-json" },
        { "type": "contains-json" },
        { "type": "contains-json", "value": schema },
        { "type": "not-contains-json" },
        { "type": "final-number", "value": 1 },
        { "type": "exact-match", "value": "a" },
        { "type": "no-repeats" },
        { "type": "citations", "value": ["a"] },
        { "type": "python-tests", "value": [{ "call": "f(1)", "expected": 1 }] },
        { "type": "python-tests", "value": "def check(candidate): pass", "entry_point": "f", "setup": "def f(x):\n" },
        { "type": "javascript-tests", "value": "assert(f(1))" },
    ]);
    for check in read_checks(&wanted).unwrap() {
        let verdict = match check.kind.language() {
            None => checks::run(reply, &check),
            Some(_) => match code::begin(reply.into(), check, &Vars::new()) {
                code::Step::Verdict(verdict) => verdict,
                _ => continue,
            },
        };
        assert_ne!(verdict.outcome, Outcome::Error, "{verdict:?}");
        verdict.findings.iter().for_each(|finding| assert_worded(&finding.message));
        let spans = verdict.findings.iter().filter_map(|finding| finding.span);
        spans.chain(verdict.used).for_each(assert_within);
    }
    for &language in Language::ALL {
        code::find(reply, language).map(assert_within);
        code::usable_tests(language, reply);
        let segments = coloured(marked(reply, &[], None), &highlight_reply(reply, Some(language)));
        assert_eq!(segments.into_iter().map(|it| it.text).collect::<String>(), reply);
    }
}

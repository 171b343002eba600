//! `is-json` against the official JSON Schema Test Suite, draft 2020-12.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use reflexion_checks as checks;
use reflexion_core::recipe::{Check, CheckKind};
use reflexion_core::record::Outcome;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
struct Group {
    description: String,
    schema: Value,
    tests: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    description: String,
    data: Value,
    valid: bool,
}

/// The groups that need a document from the suite's own server, and the one that each error names.
const REMOTE: [(&str, &str); 5] = [
    ("strict-tree schema, guards against misspelled properties", "tree.json"),
    ("tests for implementation dynamic anchor and reference link", "extendible-dynamic-ref.json"),
    (
        "$ref and $dynamicAnchor are independent of order - $defs first",
        "extendible-dynamic-ref.json",
    ),
    (
        "$ref and $dynamicAnchor are independent of order - $ref first",
        "extendible-dynamic-ref.json",
    ),
    ("$ref to $dynamicRef finds detached $dynamicAnchor", "detached-dynamicref.json"),
];

#[test]
#[ignore = "needs REFLEXION_SHARED, the folder of public test data"]
fn is_json_agrees_with_the_suite() {
    let shared = env::var("REFLEXION_SHARED").expect("REFLEXION_SHARED is set");
    let files = fs::read_dir(Path::new(&shared).join("data/json-schema-suite")).unwrap();
    let paths = files.map(|file| file.unwrap().path());
    let (mut agreed, mut refused) = (0, 0);
    let mut remote_groups = BTreeSet::new();
    let mut wrong = Vec::new();

    for path in paths.filter(|path| path.extension().is_some_and(|it| it == "json")) {
        let groups: Vec<Group> = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        for group in groups {
            let remote = REMOTE.iter().find(|(name, _)| *name == group.description);
            let check =
                Check { assert_formats: false, ..Check::new(CheckKind::IsJson, group.schema) };
            for case in group.tests {
                let verdict = checks::run(&case.data.to_string(), &check);
                let reason = verdict.reason();
                // A sentence with no catalogue entry shows its code, and one with a gap its braces.
                let is_worded =
                    !["check.schema.", "{place}", "{found}"].iter().any(|it| reason.contains(it));
                match (remote, verdict.outcome, case.valid) {
                    (Some((name, file)), Outcome::Error, _)
                        if reason
                            .contains(&format!("http://localhost:1234/draft2020-12/{file}")) =>
                    {
                        remote_groups.insert(*name);
                        refused += 1;
                    }
                    (None, Outcome::Passed, true) | (None, Outcome::Failed, false) if is_worded => {
                        agreed += 1;
                    }
                    _ => wrong
                        .push(format!("{} / {}: {reason}", group.description, case.description)),
                }
            }
        }
    }

    println!("{agreed} cases agree; {refused} need a remote document");
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert_eq!(remote_groups, REMOTE.iter().map(|(name, _)| *name).collect());
    assert!(agreed > 1200, "only {agreed} cases ran");
}

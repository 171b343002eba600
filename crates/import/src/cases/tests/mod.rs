mod answers;
mod checks;
mod conversations;
mod encodings;
mod field_cases;
mod fixtures;
mod json;
mod labels;
mod layouts;
mod limits;
mod mapping;
mod properties;
mod tables;
mod workbooks;

use serde_json::{Value, json};

use super::read;
use reflexion_core::cases::{Choices, Reading};
use reflexion_core::recipe::{Recipe, Task};

/// What `window.reflexion.readCases` gives.
fn try_cases(bytes: impl AsRef<[u8]>, name: &str) -> Result<Vec<Value>, String> {
    let reading = read(bytes.as_ref(), name, &Choices::default());
    reading.and_then(|reading| reading.cases).map_err(|refusal| refusal.to_string())
}

#[track_caller]
fn cases(bytes: impl AsRef<[u8]>, name: &str) -> Value {
    let opening = reflexion_core::text::excerpt(&String::from_utf8_lossy(bytes.as_ref()), 200);
    try_cases(bytes, name).unwrap_or_else(|refusal| panic!("{opening:?}: {refusal}")).into()
}

#[track_caller]
fn vars(bytes: impl AsRef<[u8]>, name: &str) -> Value {
    cases(bytes, name).as_array().unwrap().iter().map(|case| case["vars"].clone()).collect()
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, name: &str, words: &str) {
    let opening = reflexion_core::text::excerpt(&String::from_utf8_lossy(bytes.as_ref()), 200);
    match try_cases(bytes, name) {
        Ok(cases) => panic!("{opening:?} gave {} cases, from {}", cases.len(), cases[0]),
        Err(refusal) => assert!(refusal.contains(words), "{opening:?}: {refusal}"),
    }
}

#[track_caller]
fn reading(bytes: impl AsRef<[u8]>, choices: &Choices) -> Reading {
    read(bytes.as_ref(), "", choices).unwrap()
}

fn notes(bytes: impl AsRef<[u8]>) -> String {
    let notes = reading(bytes, &Choices::default()).notes;
    notes.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}

/// The first of `cases` as the loop would run it.
#[track_caller]
fn task(prompt: &str, cases: impl Into<Value>) -> Task {
    let checks = json!([{ "type": "no-repeats", "hidden": true }]);
    let recipe =
        json!({ "prompt": prompt, "strategy": "single", "checks": checks, "cases": cases.into() });
    Recipe::read(&recipe).unwrap().task(0)
}

//! What the forms of Compare hold: a recipe's document with its settings under `compare`. Its cases
//! are kept apart, all but the first, so that typing is as quick with 20,000 of them as with one.

use serde_json::{Value, json};

use super::{Design, Settings};
use crate::recipe::{CheckKind, Named, Place, Problem, Recipe};

pub fn settings(document: &Value) -> (Settings, Vec<Problem>) {
    Settings::read(&document["compare"], Place::at("/compare"))
}

/// The recipe under the most demanding of the strategies, and the mistakes of all the forms.
pub fn read_leniently(document: &Value) -> (Recipe, Vec<Problem>) {
    let (settings, mut mistakes) = settings(document);
    let mut recipe = without_settings(document);
    recipe["strategy"] = settings.design.most_demanding().name().into();
    let (recipe, mut problems) = Recipe::read_leniently(&recipe);
    problems.append(&mut mistakes);
    (recipe, problems)
}

pub fn without_settings(document: &Value) -> Value {
    let mut keys = document.as_object().cloned().unwrap_or_default();
    keys.shift_remove("compare");
    keys.into()
}

/// Takes the cases out of `incoming`, and gives it what it lacks of the settings in `current`.
pub fn split(incoming: Value, current: &Value) -> (Value, Vec<Value>) {
    let own = incoming["compare"].as_object().cloned().unwrap_or_default();
    let mut settings = current["compare"].as_object().cloned().unwrap_or_default();
    // Other wordings belong to their task.
    settings.shift_remove("prompts");
    settings.extend(own);
    let mut document = without_settings(&incoming);
    let cases = match document["cases"].take() {
        Value::Array(cases) => cases,
        _ => Vec::new(),
    };
    document["cases"] = cases.iter().take(1).cloned().collect();
    document["compare"] = settings.into();
    (document, cases)
}

/// The whole recipe, under a strategy that it is valid for.
pub fn join(document: &Value, cases: &[Value]) -> Value {
    let mut recipe = without_settings(document);
    recipe["strategy"] = settings(document).0.design.most_demanding().name().into();
    recipe["cases"] = cases.into();
    recipe
}

/// [`Design::most_calls`] for all of `cases`. `recipe` has the first.
pub fn most_calls(design: &Design, recipe: &Recipe, cases: &[Value]) -> [u64; 2] {
    let plain = design.most_calls(&recipe.with_case(Default::default()));
    let of_case = |case: &Value| {
        let is_judge = |check: &Value| {
            check["type"].as_str().is_some_and(|name| name.contains(CheckKind::LlmRubric.name()))
        };
        if !case["checks"].as_array().is_some_and(|checks| checks.iter().any(is_judge)) {
            return plain;
        }
        let own = Recipe::read_leniently(&json!({ "cases": [case] })).0.cases.remove(0);
        design.most_calls(&recipe.with_case(own))
    };
    cases.iter().map(of_case).reduce(|a, b| [a[0] + b[0], a[1] + b[1]]).unwrap_or(plain)
}

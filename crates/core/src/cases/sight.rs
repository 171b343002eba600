//! What the loop may see of a task's expected answers, as edits of its checks.

use serde_json::{Value, json};

use crate::recipe::{Check, CheckKind, Named, Place, Recipe};

/// The visible checks that know an answer, in any case of `recipe`.
pub fn steering_checks(recipe: &Recipe) -> Vec<Place> {
    let mut places = Vec::new();
    let (shared, mut seen) = (Place::at("/checks"), Vec::new());
    for (place, check) in (0..recipe.cases.len()).flat_map(|index| recipe.knowing_checks(index)) {
        if !check.hidden && !seen.contains(&place) {
            seen.extend(shared.contains(&place).then(|| place.clone()));
            places.push(place);
        }
    }
    places
}

/// The shared checks of `document` that would hand the loop a label of `case`, and the labels' names.
/// One that says only right or wrong was set that way on purpose.
pub fn label_readers(document: &Value, case: &Value) -> (Vec<Place>, Vec<String>) {
    let mut document = document.clone();
    document["cases"] = json!([{ "vars": case["vars"] }]);
    let recipe = Recipe::read_leniently(&document).0;
    let (mut places, mut names) = (Vec::new(), Vec::new());
    for (place, check) in recipe.placed_checks(0) {
        let read = recipe.untold_reads(0, check);
        if !check.hidden && check.reveal && !read.is_empty() {
            places.push(place);
            names.extend(read.into_iter().map(String::from));
        }
    }
    names.sort();
    names.dedup();
    (places, names)
}

/// Has each hidden check of a recipe or a case tell the loop right or wrong, and no more.
pub fn right_or_wrong(holder: &mut Value) {
    let checks = holder.get_mut("checks").and_then(Value::as_array_mut).into_iter().flatten();
    for check in checks.filter(|check| Check::is_hidden(check)) {
        let kind = check["type"].as_str().and_then(|name| CheckKind::parse(name).ok());
        if kind.is_none_or(CheckKind::can_withhold) {
            set_hidden(check, false);
            check["reveal"] = false.into();
        }
    }
}

/// Hides or shows a check as a document has it. A shown one says so only if its type needs that.
pub fn set_hidden(check: &mut Value, hidden: bool) {
    let key = Place::at("/hidden");
    key.remove(check);
    if hidden || Check::is_hidden(check) {
        key.set(check, hidden.into());
    }
}

/// A check for the shape that an answer needs to pass `hidden`. It knows nothing of that one's value.
pub fn format_check(hidden: Option<&Check>) -> Value {
    let own = hidden.and_then(|check| check.kind.format_check());
    own.unwrap_or_else(|| json!({ "type": "word-count", "value": { "max": 100 } }))
}

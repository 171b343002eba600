//! Edits that keep a document tidy.

use serde_json::{Value, json};

use crate::recipe::{Actor, CheckKind, Key, Named, Place, Recipe, VERSION, venue};

pub fn blank() -> Value {
    json!({ "version": VERSION, "prompt": "", "checks": [] })
}

/// A document for a recipe that came out of a record, without the noise of its defaults.
pub fn from_recipe(recipe: &Recipe) -> Value {
    let mut document = json!(recipe.clone().with_implicit_prompts());
    let defaults = json!(Recipe::read_leniently(&json!({})).0);
    let keep = |key: &String, value: &mut Value| key == "version" || defaults[key] != *value;
    document.as_object_mut().into_iter().for_each(|keys| keys.retain(keep));
    for role in ["actor", "reflector"].map(|role| Place::at("/roles").key(role)) {
        if role.get(&document) == Some(&json!({})) {
            set(&mut document, &role, None);
        }
    }
    // A record leaves out the settings that its run did not use, locked ones too.
    recipe.handout().inspect(|exercise| exercise.restore(&mut document));
    document
}

/// Writes or removes one value. Settings that are left empty go too.
pub fn set(document: &mut Value, place: &Place, value: Option<Value>) {
    let Some(value) = value else {
        place.remove(document);
        let is_item = |place: &Place| {
            place.parent().is_some_and(|p| p.get(document).is_some_and(Value::is_array))
        };
        let emptied = |parent: &Place| {
            parent.get(document).is_some_and(|v| *v == json!({}) || *v == json!([]))
        };
        if let Some(parent) =
            place.parent().filter(|p| *p != Place::root() && emptied(p) && !is_item(p))
        {
            set(document, &parent, None);
        }
        return;
    };
    // The one case of a recipe that lists none exists as soon as something is put in it.
    if Place::at("/cases").contains(place) && !document["cases"].is_array() {
        Place::at("/cases").set(document, json!([]));
    }
    place.set(document, value);
}

/// Adds to the list at `list`, and gives the new item's place.
pub fn append(document: &mut Value, list: &Place, item: Value) -> Place {
    let mut items = list.get(document).and_then(Value::as_array).cloned().unwrap_or_default();
    items.push(item);
    let place = list.index(items.len() - 1);
    set(document, list, Some(items.into()));
    place
}

/// Adds a case with the variables and checks of case `like`, and gives its index.
pub fn add_case(document: &mut Value, like: usize) -> usize {
    let cases = Place::at("/cases");
    if cases.index(0).get(document).is_none() {
        append(document, &cases, json!({}));
    }
    let mut case = cases.index(like).get(document).cloned().unwrap_or(json!({}));
    let vars = case.get_mut("vars").and_then(Value::as_object_mut);
    vars.into_iter().flat_map(|vars| vars.values_mut()).for_each(|value| *value = json!(""));
    append(document, &cases, case);
    document["cases"].as_array().map_or(0, |cases| cases.len() - 1)
}

/// Changes a check's type, keeping its value where the new type can use it.
pub fn retype(document: &mut Value, check: &Place, from: CheckKind, to: CheckKind, negated: bool) {
    let name = format!("{}{}", if negated { "not-" } else { "" }, to.name());
    set(document, &check.key("type"), Some(name.into()));
    let keeps_value = from.takes().suits(to.takes());
    if !keeps_value {
        // The new type's form would not show these, and a threshold changes its meaning.
        for key in ["threshold", "scale", "setup", "entry_point", "timeout", "reveal"] {
            set(document, &check.key(key), None);
        }
    }
    if from.has(Key::Threshold) && !to.has(Key::Threshold) {
        set(document, &check.key("threshold"), None);
    }
    if !to.has(Key::Grounded) {
        set(document, &check.key("grounded"), None);
    }
    if venue::prompt_of(to).is_some() {
        set(document, &Place::at("/actor"), Some(Actor::React.name().into()));
    }
    let value = check.key("value").get(document).filter(|_| keeps_value).cloned();
    let value = match value {
        Some(Value::Array(items)) if from.takes_list() && !to.takes_list() => {
            items.into_iter().next()
        }
        Some(text) if to.takes_list() && !from.takes_list() => Some(json!([text])),
        other => other,
    };
    set(document, &check.key("value"), value);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_distance_does_not_outlive_its_type() {
        let mut check = json!({ "type": "levenshtein", "value": "a", "threshold": 2 });
        retype(&mut check, &Place::root(), CheckKind::Levenshtein, CheckKind::Equals, false);
        assert_eq!(check, json!({ "type": "equals", "value": "a" }));
    }

    #[test]
    fn clearing_a_setting_leaves_no_empty_shell_but_keeps_its_case() {
        let mut document = json!({ "prompt": "p" });
        let (model, note) = (Place::at("/roles/actor/model"), Place::at("/cases/0/vars/note"));
        set(&mut document, &model, Some(json!("m")));
        set(&mut document, &note, Some(json!("n")));
        assert_eq!(document["cases"], json!([{ "vars": { "note": "n" } }]));
        set(&mut document, &model, None);
        set(&mut document, &note, None);
        assert_eq!(document, json!({ "prompt": "p", "cases": [{}] }));
    }

    #[test]
    fn a_new_case_has_the_same_variables_empty() {
        let mut document = json!({ "cases": [{ "vars": { "a": "1" } }] });
        assert_eq!(add_case(&mut document, 0), 1);
        assert_eq!(document["cases"][1], json!({ "vars": { "a": "" } }));
        assert_eq!(add_case(&mut json!({}), 0), 1);
    }

    #[test]
    fn a_value_follows_its_check_to_a_type_that_can_use_it() {
        use CheckKind::*;
        for (from, value, to, expected) in [
            (IsJson, json!({ "type": "object" }), ContainsJson, json!({ "type": "object" })),
            (Contains, json!("a, b"), ContainsAll, json!(["a, b"])),
            (ContainsAny, json!(["a", "b"]), Regex, json!("a")),
            (WordCount, json!(3), Equals, Value::Null),
        ] {
            let mut check = json!({ "type": from.name(), "value": value });
            retype(&mut check, &Place::root(), from, to, true);
            assert_eq!(
                (&check["type"], &check["value"]),
                (&json!(format!("not-{}", to.name())), &expected)
            );
        }
    }

    #[test]
    fn a_recorded_recipe_opens_as_it_was_written() {
        let document = json!({
            "version": 1, "prompt": "p", "checks": [{ "type": "no-repeats" }],
            "roles": { "reflector": { "temperature": 0.2 } },
        });
        assert_eq!(from_recipe(&Recipe::read(&document).unwrap().resolved(0)), document);
    }
}

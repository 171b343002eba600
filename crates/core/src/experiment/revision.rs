//! A request or a prompt that is brought as the next version of the task in the forms.

use serde_json::{Value, json};

use crate::recipe::{Place, edits};

/// What a request decides by leaving it out, too.
const OF_A_REQUEST: &str = "/system /messages /prompt /structured_output /compare/prompts \
    /roles/actor/temperature /roles/actor/max_tokens /roles/actor/params";

pub struct Revision {
    /// Without cases.
    pub document: Value,
    /// A schema of the task's has made way for the one that was brought.
    pub lost_schema: bool,
}

/// The `task`'s document with what was `brought` in it. Its judge, its models and its loop stay.
pub fn revised(task: &Value, brought: &Value) -> Revision {
    let mut document = task.clone();
    for pointer in OF_A_REQUEST.split_whitespace().chain(["/cases"]) {
        edits::set(&mut document, &Place::at(pointer), None);
    }
    for (key, value) in entries(brought) {
        let place = Place::root().key(key);
        match key.as_str() {
            "roles" => entries(value).for_each(|(role, settings)| {
                merge(&mut document, &place.key(role), settings);
            }),
            "compare" => merge(&mut document, &place, value),
            _ => place.set(&mut document, value.clone()),
        }
    }

    let [old, mut new] =
        [task, brought].map(|it| it["checks"].as_array().cloned().unwrap_or_default());
    // JSON mode's check says no more than any schema that is there already.
    let is_json_mode =
        |it: &Value| *it == json!({ "type": "is-json", "value": { "type": "object" } });
    if old.iter().any(is_schema) {
        new.retain(|check| !is_json_mode(check));
    }
    let (has_schema, mut lost_schema) = (new.iter().any(is_schema), false);
    for check in old {
        match () {
            _ if new.contains(&check) => {}
            _ if has_schema && is_schema(&check) => lost_schema |= !is_json_mode(&check),
            _ => new.push(check),
        }
    }
    document["checks"] = new.into();
    Revision { document, lost_schema }
}

fn is_schema(check: &Value) -> bool {
    check["type"] == "is-json" && !check["value"].is_null() && check["hidden"] != true
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// What is no mapping goes in as it is, for the forms to point out.
fn merge(document: &mut Value, place: &Place, settings: &Value) {
    if !settings.is_object() {
        return place.set(document, settings.clone());
    }
    entries(settings).for_each(|(key, value)| place.key(key).set(document, value.clone()));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::experiment::setup::{as_brought, as_single_try};

    fn schema(value: Value) -> Value {
        json!({ "type": "is-json", "value": value })
    }

    #[test]
    fn the_request_is_the_new_one_and_the_rest_of_the_task_stays() {
        let rubric = json!({ "type": "llm-rubric", "value": "Kind" });
        let judge = json!({ "model": "big", "connection": "far" });
        let task = json!({
            "title": "Routing", "system": "Old", "prompt": "{{q}}", "language": "nl",
            "messages": [{ "role": "user", "content": "Hi" }], "checks": [rubric],
            "roles": { "judge": judge, "actor": { "model": "small", "params": { "top_p": 0.5 } } },
            "compare": { "repeats": 2, "prompts": ["Or {{q}}"] }, "cases": [{ "vars": { "q": 1 } }],
        });
        let brought = json!({ "prompt": "New {{q}}", "checks": [], "roles": { "actor": { "temperature": 0 } } });
        let expected = json!({
            "title": "Routing", "prompt": "New {{q}}", "language": "nl", "checks": [rubric],
            "roles": { "judge": judge, "actor": { "model": "small", "temperature": 0 } },
            "compare": { "repeats": 2 },
        });
        assert_eq!(revised(&task, &brought).document, expected);
    }

    #[test]
    fn a_name_and_a_single_try_that_the_page_made_up_yield_to_the_tasks() {
        let task = json!({ "title": "Routing", "compare": { "strategies": ["reflexion"] } });
        let after = |brought| revised(&task, &as_brought(as_single_try(brought))).document;
        let unnamed = after(json!({ "prompt": "Route {{q}}" }));
        assert_eq!((&unnamed["title"], &unnamed["compare"]), (&task["title"], &task["compare"]));
        assert_eq!(after(json!({ "title": "Mine", "prompt": "Route {{q}}" }))["title"], "Mine");
    }

    #[test]
    fn only_a_schema_replaces_a_schema() {
        let [any, ours, theirs] = [
            json!({ "type": "object" }),
            json!({ "required": ["team"] }),
            json!({ "required": ["team", "urgent"] }),
        ]
        .map(schema);
        for (old, new, left, is_lost) in [
            (&ours, &any, &ours, false),
            (&ours, &ours, &ours, false),
            (&ours, &theirs, &theirs, true),
            (&any, &theirs, &theirs, false),
            (&any, &any, &any, false),
        ] {
            let it = revised(&json!({ "checks": [old] }), &json!({ "checks": [new] }));
            assert_eq!((&it.document["checks"], it.lost_schema), (&json!([left]), is_lost));
        }
    }
}

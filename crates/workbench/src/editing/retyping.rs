//! Changing one check's type again and again, as the arrow keys do, without losing what it held.

use serde_json::Value;

use reflexion_core::recipe::edits::{retype, set};
use reflexion_core::recipe::{CheckKind, Place};

/// The keys that mean the same under every type.
const COMMON: [&str; 3] = ["name", "weight", "hidden"];

/// What one check has been under each type that it was given.
#[derive(Default)]
pub struct Retyping {
    /// The check as the person had written it under each type, the latest last.
    written: Vec<(CheckKind, Value)>,
    /// The check as the last change left it.
    left: Option<Value>,
    /// The recipe's way of answering, from before a type set its own.
    actor: Option<Option<Value>>,
}

impl Retyping {
    /// As [`retype`], from the latest thing written that the new type can use.
    pub fn apply(
        &mut self,
        document: &mut Value,
        check: &Place,
        [from, to]: [CheckKind; 2],
        negated: bool,
    ) {
        let (now, actor) = (check.get(document).cloned().unwrap_or_default(), Place::at("/actor"));
        if self.left.as_ref().is_none_or(|left| own_part(left) != own_part(&now)) {
            self.written.retain(|(kind, _)| *kind != from);
            self.written.push((from, now.clone()));
        }
        if let Some(own) = self.actor.take() {
            set(document, &actor, own);
        }

        let survives = |(kind, written): &&(CheckKind, Value)| {
            let mut tried = written.clone();
            retype(&mut tried, &Place::root(), *kind, to, negated);
            *kind == to || !tried["value"].is_null()
        };
        let found = self.written.iter().rev().find(survives);
        let (kind, mut source) = found.cloned().unwrap_or((from, now.clone()));
        for key in COMMON.map(|key| Place::root().key(key)) {
            set(&mut source, &key, key.get(&now).cloned());
        }
        check.set(document, source);

        let own = actor.get(document).cloned();
        retype(document, check, kind, to, negated);
        self.actor = (actor.get(document) != own.as_ref()).then_some(own);
        self.left = check.get(document).cloned();
    }
}

fn own_part(check: &Value) -> Value {
    let mut own = check.clone();
    COMMON.iter().for_each(|key| _ = Place::root().key(key).remove(&mut own));
    own
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use reflexion_core::recipe::Named;

    fn choose(retyping: &mut Retyping, document: &mut Value, to: CheckKind) {
        let from = CheckKind::parse(document["checks"][0]["type"].as_str().unwrap()).unwrap();
        retyping.apply(document, &Place::at("/checks/0"), [from, to], false);
    }

    #[test]
    fn passing_through_every_type_and_back_changes_nothing() {
        for check in [
            json!({ "type": "is-json", "value": { "type": "object" }, "assert_formats": false }),
            json!({ "type": "contains-all", "value": ["a", "b"], "weight": 2 }),
            json!({ "type": "llm-rubric", "value": ["tone"], "threshold": 0.5, "grounded": true }),
            json!({ "type": "python-tests", "value": "assert f()", "setup": "x = 1" }),
            json!({ "type": "llm-rubric", "threshold": 0.5 }),
        ] {
            let own = CheckKind::parse(check["type"].as_str().unwrap()).unwrap();
            let before = json!({ "actor": "chain-of-thought", "checks": [check] });
            let (mut retyping, mut document) = (Retyping::default(), before.clone());
            for &kind in CheckKind::ALL.iter().chain([&own]) {
                choose(&mut retyping, &mut document, kind);
            }
            assert_eq!(document, before);
        }
    }

    #[test]
    fn what_was_written_under_each_type_comes_back_with_it() {
        let schema = json!({ "type": "object" });
        let mut document = json!({ "checks": [{ "type": "is-json", "value": schema }] });
        let mut retyping = Retyping::default();
        choose(&mut retyping, &mut document, CheckKind::Contains);
        document["checks"][0]["value"] = "word".into();
        document["checks"][0]["name"] = "Mine".into();
        choose(&mut retyping, &mut document, CheckKind::ContainsJson);
        let expected = json!({ "type": "contains-json", "value": schema, "name": "Mine" });
        assert_eq!(document["checks"][0], expected);
        choose(&mut retyping, &mut document, CheckKind::ContainsAll);
        assert_eq!(document["checks"][0]["value"], json!(["word"]));
    }
}

//! Reading a recipe of thousands of cases a part at a time, as it is edited.

use std::ops::Range;

use serde_json::{Map, Value};

use super::*;
use crate::text::Message;

/// `document` with no case but its first, which some defaults depend on.
fn head(document: &Value) -> Value {
    let Some(keys) = document.as_object() else { return document.clone() };
    let copy = |(key, value): (&String, &Value)| match value {
        Value::Array(cases) if key == "cases" => (key.clone(), cases[..cases.len().min(1)].into()),
        _ => (key.clone(), value.clone()),
    };
    keys.iter().map(copy).collect::<Map<_, _>>().into()
}

fn case(document: &Value, index: usize, problems: &mut Vec<Problem>) -> Option<Case> {
    let place = Place::at("/cases").index(index);
    Some(read::case(document["cases"].get(index)?, place, problems))
}

impl Recipe {
    /// The recipe alone of [`Recipe::read_leniently`], without the search for its mistakes.
    pub fn read_unchecked(document: &Value) -> Self {
        read::shape(document).0
    }

    /// Refuses only what is not shaped like a recipe, so that work which an earlier release let run
    /// still opens.
    pub fn read_stored(document: &Value) -> Result<Self, Message> {
        match read::shape(document) {
            (recipe, problems) if problems.is_empty() => Ok(recipe),
            (_, problems) => Err(Problem::listed(&problems)),
        }
    }

    /// Catches up with an edit of `document` that left its cases alone, but for `edited`.
    pub fn reread(&mut self, document: &Value, edited: Option<usize>) {
        let mut cases = std::mem::take(&mut self.cases);
        if let Some((index, old)) = edited.and_then(|index| Some((index, cases.get_mut(index)?))) {
            *old = case(document, index, &mut Vec::new()).unwrap_or_default();
        }
        *self = Recipe { cases, ..read::shape(&head(document)).0 };
    }

    /// The mistakes in `document`, which this was read from, as far as they show in `cases`.
    pub fn problems_in(&self, document: &Value, cases: Range<usize>) -> Vec<Problem> {
        let (mut problems, first) = (read::shape(&head(document)).1, Place::at("/cases/0"));
        if problems.iter().any(|problem| problem.place == Place::root()) {
            return problems;
        }
        problems.retain(|problem| !first.contains(&problem.place));
        cases.clone().for_each(|index| _ = case(document, index, &mut problems));
        if self.cases.len() > MAX_CASES {
            let message = Message::new("recipe.too-many-cases").with("limit", MAX_CASES);
            let message = message.with("count", self.cases.len());
            problems.push(Problem { place: Place::at("/cases"), message });
        }
        let mut found = self.validate(cases);
        found.retain(|new| !problems.iter().any(|old| old.explains(new)));
        problems.append(&mut found);
        problems
    }

    /// What `document` asks of each of its cases. While this and a case stay the same, so do the
    /// mistakes of that case: rewording the task changes it only by way of its variables.
    pub fn demands_on_cases(document: &Value) -> Value {
        let mut demands = head(document);
        for (key, value) in demands.as_object_mut().into_iter().flatten() {
            match (key.as_str(), value.as_str()) {
                ("cases", _) => *value = Value::Null,
                ("title" | "description" | "system" | "prompt", Some(text)) if !text.is_empty() => {
                    let uses = template::uses(text, &Vars::new()).into_iter();
                    let required: Value =
                        uses.filter(|it| it.is_required).map(|it| it.name).collect();
                    *value = vec![required, template::sole_variable(text).is_some().into()].into();
                }
                _ => {}
            }
        }
        demands
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn document() -> Value {
        json!({
            "prompt": "Say {{word}}.",
            "checks": [{ "type": "contains", "value": "{{word}}" }],
            "cases": [{ "vars": { "word": "a" } }, { "vars": { "word": "b" } }, { "vars": { "word": "c" } }],
        })
    }

    #[test]
    fn reading_a_part_gives_what_reading_the_whole_would() {
        for (pointer, value, edited) in [
            ("/prompt", json!("Say {{other}}."), None),
            ("/stop/max_trials", json!("many"), None),
            ("/version", json!(9), None),
            ("/cases/0/varz", json!({}), Some(0)),
            ("/cases/1/vars", json!({ "ward": "b" }), Some(1)),
            ("/cases/2/checks", json!([{ "type": "nonsense" }]), Some(2)),
        ] {
            let mut document = document();
            let mut recipe = Recipe::read_unchecked(&document);
            Place::at(pointer).set(&mut document, value);
            recipe.reread(&document, edited);
            let (whole, problems) = Recipe::read_leniently(&document);
            assert_eq!(recipe, whole, "{pointer}");
            assert_eq!(recipe.problems_in(&document, 0..3), problems, "{pointer}");
            assert!(!problems.is_empty(), "{pointer}");
            if let Some(edited) = edited {
                assert_eq!(recipe.problems_in(&document, edited..edited + 1), problems);
                assert_eq!(recipe.problems_in(&document, 0..edited), []);
            }
        }
    }

    #[test]
    fn only_what_can_break_a_case_changes_the_demands() {
        for (pointer, value, changes) in [
            ("/prompt", "Please say {{word}} {{", false),
            ("/cases/0/vars/word", "z", false),
            ("/prompt", "Say {{ward}}.", true),
            ("/prompt", "", true),
            ("/checks/0/type", "regex", true),
        ] {
            let mut edited = document();
            Place::at(pointer).set(&mut edited, value.into());
            let [before, after] = [&document(), &edited].map(Recipe::demands_on_cases);
            assert_eq!(before != after, changes, "{pointer}: {value}");
        }
    }
}

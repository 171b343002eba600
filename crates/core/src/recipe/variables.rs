//! The variables that a recipe takes from a case, and what is wrong when the case lacks one.

use serde_json::Value;

use super::prompts::Prompt;
use super::{Place, Problem, Recipe, Vars, Voice, template, turns};
use crate::text::{self, Message};

/// One place that reads a name.
struct Reading {
    place: Place,
    /// A variable, or a path into one.
    name: String,
    is_required: bool,
    /// Where the text has several.
    line: Option<usize>,
}

impl Recipe {
    /// Every variable that case `index` is read for, with the place that uses it. A path that the
    /// case has no variable for stands whole, as it could be the name of one.
    pub fn variables(&self, index: usize) -> Vec<(Place, String)> {
        let (none, case) = (Vars::new(), self.cases.get(index));
        let vars = case.map_or(&none, |case| &case.vars);
        let named = |Reading { place, name, .. }| {
            (place, template::supplier(vars, &name).unwrap_or(&name).to_owned())
        };
        self.readings(index, vars).into_iter().map(named).collect()
    }

    /// The same with each path whole, since one field of a variable may be told and another not.
    pub(super) fn paths(&self, index: usize) -> Vec<(Place, String)> {
        let (none, case) = (Vars::new(), self.cases.get(index));
        let readings = self.readings(index, case.map_or(&none, |case| &case.vars));
        readings.into_iter().map(|it| (it.place, it.name)).collect()
    }

    /// The names that a case may lack, as they are only read under a condition or with a default.
    pub fn optional_variables(&self) -> Vec<String> {
        let readings = self.readings(usize::MAX, &Vars::new());
        let (required, rest): (Vec<_>, Vec<_>) =
            readings.into_iter().partition(|it| it.is_required);
        let names = rest.into_iter().map(|it| it.name);
        names.filter(|name| required.iter().all(|it| it.name != *name)).collect()
    }

    fn readings(&self, index: usize, vars: &Vars) -> Vec<Reading> {
        let mut found = Vec::new();
        for (place, text) in self.wordings() {
            let has_lines = text.trim_end().contains('\n');
            found.extend(template::uses(text, vars).into_iter().map(|used| Reading {
                place: place.clone(),
                name: used.name.to_owned(),
                is_required: used.is_required,
                line: (has_lines || used.is_in_tag).then_some(used.line),
            }));
        }
        let plain = |place, name| Reading { place, name, is_required: true, line: None };
        for (place, text, parts) in self.other_templates() {
            let names = template::placed(text).filter(|name| !parts.contains(name));
            found.extend(names.map(|name| plain(place.clone(), name.to_owned())));
        }
        for (place, check) in self.placed_checks(index) {
            found.extend(check.variables().into_iter().map(|name| plain(place.key("value"), name)));
        }
        found
    }

    /// The templates that take variables alone, but for the checks', each with the loop's parts.
    fn other_templates(&self) -> Vec<(Place, &str, &[&str])> {
        let mut found = Vec::new();
        if let Some(given) = self.sources.given.as_ref().filter(|_| self.uses(Prompt::Passages)) {
            found.push((Place::at("/sources/given"), given.as_str(), &[] as &[&str]));
        }
        for prompt in Prompt::ALL {
            if let Some(own) = self.own_template(prompt).filter(|_| self.uses(prompt)) {
                found.push((Place::at(prompt.pointer()), own, prompt.parts()));
            }
        }
        found
    }

    /// What keeps the variables of case `index` from going where they are wanted.
    pub(super) fn unfilled(&self, index: usize) -> Vec<Problem> {
        let vars = &self.cases[index].vars;
        let mut problems = Vec::new();
        for Reading { place, name, is_required, line } in self.readings(index, vars) {
            if is_required && template::lookup(vars, &name).is_none() {
                let mut message = absent(&place, &name, vars);
                if let Some(line) = line {
                    message = template::at_line(line, message);
                }
                problems.push(Problem { place, message });
            }
        }

        let is_users = self.messages.iter().map(|turn| turn.role == Voice::User).chain([true]);
        for ((place, text), is_users) in self.wordings().into_iter().skip(1).zip(is_users) {
            if let Some(Err(message)) = turns::conversation(text, vars).filter(|_| is_users) {
                problems.push(Problem { place, message });
            }
        }

        let mut misplaced = Vec::new();
        for (place, text, parts) in self.other_templates() {
            misplaced.extend(has_tag(text, vars, parts).then_some(place));
        }
        // Code has braces of its own, and reads the case through its context.
        for (place, check) in self.placed_checks(index) {
            let has_one = check.kind.language().is_none() && holds_tag(&check.value, vars);
            misplaced.extend(has_one.then(|| place.key("value")));
        }
        let refused = |place| Problem { place, message: Message::new("template.not-here") };
        problems.extend(misplaced.into_iter().map(refused));
        problems
    }
}

fn absent(place: &Place, name: &str, vars: &Vars) -> Message {
    let prompts = Prompt::ALL.into_iter().filter(|prompt| prompt.pointer() == place.pointer());
    let known = vars.keys().map(String::as_str);
    let known = known.chain(prompts.flat_map(|prompt| prompt.parts().iter().copied()));
    let message = match (template::supplier(vars, name), text::nearest(name, known)) {
        (Some(own), _) => Message::new("template.no-field").with("variable", own),
        (_, Some(nearest)) => Message::new("recipe.unknown-variable").with("nearest", nearest),
        _ => Message::new("recipe.no-variables"),
    };
    message.with("name", name)
}

/// Whether a tag in `text` reads one of `vars` or `parts`, and so cannot be meant as text.
fn has_tag(text: &str, vars: &Vars, parts: &[&str]) -> bool {
    let is_known = |name: &str| parts.contains(&name) || template::supplier(vars, name).is_some();
    template::uses(text, vars).iter().any(|used| used.is_in_tag && is_known(used.name))
}

fn holds_tag(value: &Value, vars: &Vars) -> bool {
    match value {
        Value::String(text) => has_tag(text, vars, &[]),
        Value::Array(items) => items.iter().any(|item| holds_tag(item, vars)),
        Value::Object(fields) => fields.values().any(|field| holds_tag(field, vars)),
        _ => false,
    }
}

/// Whether to read `outer` is to read all of `path`, which is so if that leads into it.
pub(super) fn covers(vars: &Vars, outer: &str, path: &str) -> bool {
    let leads_in = path.strip_prefix(outer).is_some_and(|rest| rest.starts_with('.'));
    outer == path || leads_in && template::supplier(vars, outer) == template::supplier(vars, path)
}

//! What the task in the page asks of a row. A row that falls short would only fail later, in a run.

use serde_json::Value;

use super::checks;
use super::notes::short;
use reflexion_core::cases::{Choices, Use, names};
use reflexion_core::recipe::{Check, CheckKind, Named, Vars, read_checks, template};
use reflexion_core::text::{Locale, Message};

#[derive(Default)]
pub struct Demands {
    /// Every row must give these variables.
    needed: Vec<String>,
    /// The task's checks that differ from row to row, each with the variables that it reads.
    varying: Vec<(Check, Vec<String>)>,
    /// A row cannot do without a check of its own.
    pub own_check: bool,
    pub language: Locale,
}

impl Demands {
    /// The task's, if the columns suit it. If not, those of a new task whose prompt is `prompt`.
    pub fn of(shared: &[Value], choices: &Choices, uses: &[Use], prompt: &str) -> Self {
        let given = uses.iter().filter_map(|used_as| match used_as {
            Use::Variable(name) => Some((name.clone(), Value::Null)),
            _ => None,
        });
        let given: Vars = given.collect();
        if !choices.is_met_by(uses) {
            let needed = template::variables(prompt).map(String::from).collect();
            return Self { needed, own_check: true, ..Self::default() };
        }
        let reading = |check: Check| {
            let read: Vec<_> = check.reads(&given).into_iter().map(String::from).collect();
            (!read.is_empty()).then_some((check, read))
        };
        let checks = read_checks(&shared.into()).unwrap_or_default();
        Self {
            needed: choices.needed().cloned().collect(),
            varying: checks.into_iter().filter_map(reading).collect(),
            own_check: shared.is_empty(),
            language: Locale::parse(&choices.language).unwrap_or_default(),
        }
    }

    pub(crate) fn hold_to(&self, vars: &Vars) -> Result<(), Message> {
        let is_blank = |name: &String| {
            template::lookup(vars, name).is_none_or(|it| template::as_text(&it).trim().is_empty())
        };
        let lacks = |name: &String| Err(Message::new("cases.row.lacks").with("name", short(name)));
        let missing = self.needed.iter().find(|name| template::lookup(vars, name).is_none());
        // One blank variable may be meant, but with all of them blank there is no task.
        let blank = self.needed.first().filter(|_| self.needed.iter().all(is_blank));
        missing.or(blank).map_or(Ok(()), lacks)?;
        for (check, read) in &self.varying {
            let is_answer =
                |name: &&String| names::is_answer(name) || check.expected_answer().is_some();
            // An empty label of a field stands for null.
            let needed = read.iter().filter(|_| check.kind != CheckKind::JsonFields);
            needed.filter(is_answer).find(|name| is_blank(name)).map_or(Ok(()), lacks)?;
            checks::lint(check, vars, self.language)?;
        }
        Ok(())
    }
}

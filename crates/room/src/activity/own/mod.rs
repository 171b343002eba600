//! A teacher's exercise. An entry is written into the open places of an attendee's copy, which is
//! then held to its locks like any other.

mod facts;
mod slots;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::templates::{self, Scope};
use super::{Entry, Field, FieldKind, Judged, Step, fields};
use reflexion_core::recipe::exercise::Exercise;
use reflexion_core::recipe::{self, MemoryKind, Problem, Recipe, Vars, template};
use reflexion_core::record::{Outcome, Record, RunState};
use reflexion_core::text::Message;
use reflexion_workbench::share::{Standing, fingerprint};
use slots::Slot;

/// In bytes of JSON. A sheet travels as one message.
const MAX_SHEET: usize = 60_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Own {
    /// An attendee's copy, with the teacher's text in its open fields.
    recipe: Recipe,
}

impl Own {
    pub fn new(document: &Value, case: usize) -> Result<Self, Message> {
        let read = |document| Recipe::read(document).map_err(|all| Problem::listed(&all));
        let authors = read(document)?;
        if authors.exercise.is_none() {
            return Err(Message::new("activity.no-exercise"));
        } else if case >= authors.cases.len() {
            return Err(Message::new("activity.no-case").with("case", case + 1));
        }
        let handed = Exercise::hand_out(document, case);
        let own = Self { recipe: read(&handed)? };
        own.obstacle().map_or(Ok(own), Err)
    }

    /// Why a room cannot work on it.
    fn obstacle(&self) -> Option<Message> {
        // The attendee can be the reflector, whose lesson comes with the entry.
        let mut unattended = self.recipe.clone();
        unattended.roles.reflector.human = false;
        let size = json!([json!(self.instructions()), json!(self.facts()), json!(self.fields())]);
        Some(match () {
            () if unattended.needs_person(0) => Message::new("activity.needs-person"),
            () if self.recipe.memory.kind == MemoryKind::Notebook => {
                Message::new("activity.notebook")
            }
            () if self.fields().is_empty() => {
                Message::new("activity.nothing-open").with("limit", slots::LONGEST_START)
            }
            () if size.to_string().len() > MAX_SHEET => {
                Message::new("activity.too-large").with("limit", MAX_SHEET / 1000)
            }
            () => return None,
        })
    }

    /// As [`reflexion_workbench::share::Line::exercise`], so that hand-ins join the room's table.
    pub fn id(&self) -> String {
        fingerprint(&json!(self.recipe.exercise))
    }

    /// With any strategy that an entry can choose.
    pub fn models(&self) -> Vec<reflexion_core::connection::Served> {
        let models = |strategy| Recipe { strategy, ..self.recipe.clone() }.models();
        slots::strategies(&self.recipe).into_iter().flat_map(models).collect()
    }

    pub fn title(&self) -> String {
        recipe::title(&self.recipe.title, &self.instructions())
    }

    pub fn instructions(&self) -> String {
        self.recipe.exercise.as_ref().map(|it| it.instructions.clone()).unwrap_or_default()
    }

    pub fn fields(&self) -> Vec<Field> {
        slots::of(&self.recipe).into_iter().map(|slot| slot.field).collect()
    }

    /// What the teacher's own wording always prints of the case, by the path that it uses. The
    /// rest may be an answer, even where no hidden check reads it.
    fn told(&self) -> Vars {
        let case = &self.recipe.cases[0].vars;
        let wordings = self.recipe.wordings().into_iter();
        let names = wordings.flat_map(|(_, text)| templates::printed(text, case));
        let value = |name: &str| Some((name.into(), template::lookup(case, name)?.into_owned()));
        names.filter_map(value).collect()
    }

    /// Only the strategy can raise the teacher's own number: trials can only be taken away.
    pub fn most_calls(&self) -> u32 {
        let calls = |strategy| most_calls(&Recipe { strategy, ..self.recipe.clone() });
        slots::strategies(&self.recipe).into_iter().map(calls).max().unwrap_or_default()
    }

    /// The recipe that `entry` asks for. A field that it leaves out keeps the teacher's value.
    pub fn recipe(&self, entry: &Entry) -> Result<Recipe, Message> {
        let slots = slots::of(&self.recipe);
        fields::hold_to(&Vec::from_iter(slots.iter().map(|it| it.field.clone())), entry)?;
        let (mut document, told) = (json!(self.recipe), &self.told());
        for Slot { field, target } in &slots {
            let start = field.start.to_string();
            let typed = entry.get(&field.key).unwrap_or(&start);
            let scope = target.parts().map(|parts| Scope { told, parts, start: &start });
            if let Some(problem) = scope.and_then(|scope| scope.objection(typed)) {
                return Err(field.refuse(problem));
            }
            target.write(&mut document, typed, &start).map_err(|problem| field.refuse(problem))?;
        }
        Recipe::read(&document).map_err(|problems| {
            // A recipe's own words for a mistake may name a concealed variable or a hidden check.
            let is_at = |slot: &&Slot| problems.iter().any(|it| slot.target.holds(&it.place));
            let mut texts = slots.iter().filter(|slot| slot.field.kind == FieldKind::Text);
            let refusal = Message::new("entry.cannot-run");
            texts.find(is_at).map_or(refusal.clone(), |slot| slot.field.refuse(refusal))
        })
    }

    pub fn next(
        &self,
        entry: &Entry,
        runs: &[Record],
        (id, created): (String, String),
    ) -> Result<Step, Message> {
        let Some(run) = runs.first() else {
            return Ok(Step::Run(Box::new(Record::new(id, created, &self.recipe(entry)?, 0))));
        };
        let standing = Standing::of_own(run);
        let remark = match standing {
            Standing::Met => Message::new("judged.met"),
            Standing::OverBudget => Message::new("judged.over-budget"),
            Standing::HiddenFailed => Message::new("judged.hidden-failed"),
            Standing::Failed => Message::new("judged.failed"),
            _ if run.state().outcome() == Outcome::Incomplete => Message::new("judged.cut-off"),
            Standing::Undecided | Standing::LockBroken => Message::new("judged.undecided"),
        };
        Ok(Step::Done(Judged::new((standing, remark), runs, &RunState::default(), 0)))
    }
}

pub fn most_calls(recipe: &Recipe) -> u32 {
    recipe.call_limit(0) + recipe.repeat_limit(0)
}

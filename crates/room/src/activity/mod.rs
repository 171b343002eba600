//! What a room works on: a ready-made exercise, a level of the lesson game, or a teacher's own.
//!
//! An attendee is shown its [`Sheet`] and sends an [`Entry`]. That is a turn, of one run or of one
//! for each case. The host [admits](Activity::admit) the entry, and then asks [`Activity::next`] for
//! each run until it is given the [`Judged`] result. Both depend on their arguments alone, so a turn
//! goes on after a reload from its saved runs.

mod bundled;
mod fields;
mod judged;
mod own;
mod sheet;
mod shelf;
mod templates;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use bundled::Bundled;
pub use judged::Judged;
use own::Own;
use reflexion_core::record::{Advice, Next, Record};
use reflexion_core::text::{Arg, Message};
pub use sheet::{Choice, Entry, Fact, Field, FieldKind, LESSON, Sheet};
pub use shelf::{Listed, list, load};

/// It holds the hidden checks, so it stays with the host, which saves it. Phones get its [`Sheet`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Activity(Source);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Source {
    Bundled(Box<Bundled>),
    Own(Box<Own>),
}

/// What a turn needs next.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// An unfinished run. Any events that it starts with are recorded ones, and cost nothing.
    Run(Box<Record>),
    Done(Judged),
}

impl Activity {
    /// A teacher's exercise with its case `case`, or an attendee's copy of one.
    pub fn of_exercise(document: &Value, case: usize) -> Result<Self, Message> {
        Ok(Self(Source::Own(Box::new(Own::new(document, case)?))))
    }

    /// A [`Listed::id`], or for a teacher's exercise the name of its class table.
    pub fn id(&self) -> String {
        match &self.0 {
            Source::Bundled(bundled) => bundled.id(),
            Source::Own(own) => own.id(),
        }
    }

    /// The models that its runs call.
    pub fn models(&self) -> Vec<reflexion_core::connection::Served> {
        match &self.0 {
            Source::Bundled(bundled) => bundled.recipe.models(),
            Source::Own(own) => own.models(),
        }
    }

    /// Whether it is a teacher's exercise.
    pub fn is_own(&self) -> bool {
        matches!(self.0, Source::Own(_))
    }

    pub fn title(&self) -> Arg {
        match &self.0 {
            Source::Bundled(bundled) => Arg::Message(bundled.kind.words("title")),
            Source::Own(own) => Arg::Text(own.title()),
        }
    }

    /// All that an attendee may see before a run.
    pub fn sheet(&self) -> Sheet {
        let (instructions, facts, fields) = match &self.0 {
            Source::Bundled(it) => {
                (Arg::Message(it.kind.words("do")), it.facts(), vec![it.field()])
            }
            Source::Own(it) => (Arg::Text(it.instructions()), it.facts(), it.fields()),
        };
        Sheet { id: self.id(), title: self.title(), instructions, facts, fields }
    }

    /// The most calls that a turn with any entry can take, repeated questions too.
    pub fn most_calls(&self) -> u32 {
        match &self.0 {
            Source::Bundled(bundled) => bundled.most_calls(),
            Source::Own(own) => own.most_calls(),
        }
    }

    /// The most calls that a turn with `entry` can take, or why it is refused.
    pub fn admit(&self, entry: &Entry) -> Result<u32, Message> {
        match &self.0 {
            Source::Bundled(bundled) => bundled.text(entry).map(|_| bundled.most_calls()),
            Source::Own(own) => own.recipe(entry).map(|recipe| own::most_calls(&recipe)),
        }
    }

    /// What follows the finished `runs` of a turn with `entry`. `identity` is a new run's id and
    /// time. It fails only if [`Self::admit`] does.
    pub fn next(
        &self,
        entry: &Entry,
        runs: &[Record],
        identity: (String, String),
    ) -> Result<Step, Message> {
        match &self.0 {
            Source::Bundled(bundled) => Ok(bundled.next(&bundled.text(entry)?, runs, identity)),
            Source::Own(own) => own.next(entry, runs, identity),
        }
    }

    /// What to answer whenever a run of `entry` waits for a person: its lesson, or else to stop.
    pub fn advice(&self, entry: &Entry) -> Advice {
        match entry.get(LESSON).map(|typed| fields::lesson(typed)) {
            Some(Ok(text)) => Advice { text, next: Next::GoOn },
            _ => Advice { text: String::new(), next: Next::Stop },
        }
    }

    /// Lessons to vote on before anyone has written one. Empty unless the entry is a lesson.
    pub fn candidates(&self) -> &[String] {
        match &self.0 {
            Source::Bundled(bundled) => &bundled.candidates,
            Source::Own(_) => &[],
        }
    }

    /// The entry that puts `lesson` to the test.
    pub fn lesson_entry(lesson: &str) -> Entry {
        Entry::from([(LESSON.to_owned(), lesson.to_owned())])
    }
}

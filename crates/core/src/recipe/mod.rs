//! What to run: the recipe format, its templates and its validation.

mod agents;
mod check;
mod chore;
mod code;
mod demands;
pub mod describe;
pub mod document;
pub mod edits;
pub mod exercise;
mod expected;
mod fields;
mod fill;
mod former;
pub mod json;
mod kinds;
pub mod lexer;
mod list;
mod models;
mod named;
pub mod params;
mod place;
pub mod prompts;
mod read;
mod reread;
mod resolve;
mod rubric;
pub mod schema_fields;
mod sources;
pub mod strategy;
mod task;
pub mod template;
#[cfg(test)]
mod tests;
mod turns;
mod variables;
mod venue;
mod wrappers;

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use crate::named;
use crate::text::Locale;

pub use agents::{Dial, Dials};
pub use check::{Check, read_checks};
pub use chore::{Chore, ChoreKind};
pub use code::{Expected, Language, TestCall, Tests};
pub use demands::RESEARCH_TRIES;
pub use document::Document;
pub(crate) use fields::Fields;
pub use kinds::{CheckKind, Key, Rule, Takes};
pub use list::split_list;
pub(crate) use models::connection_in;
pub use named::Named;
pub use place::{Place, Problem};
pub use rubric::{Criterion, Rubric, Scale};
pub use sources::{Article, SourceKind, Sources};
pub use strategy::Strategy;
pub use task::Task;
pub use turns::{ChatTurn, Voice, is_conversation};
pub use venue::Venue;
pub use wrappers::unwrapped;

/// The newest recipe format that this build reads.
pub const VERSION: u32 = 1;
pub(crate) const MAX_TRIALS: u32 = 50;
/// More trials than this earn a warning about cost.
pub const COSTLY_TRIALS: u32 = 5;
pub const MAX_CASES: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Recipe {
    pub version: u32,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub system: String,
    /// Turns between `system` and `prompt`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<ChatTurn>,
    pub prompt: String,
    pub checks: Vec<Check>,
    /// Of the default prompts, and of the failures that a model is told.
    #[serde(skip_serializing_if = "Locale::is_english")]
    pub language: Locale,
    pub strategy: Strategy,
    pub actor: Actor,
    pub show_last_attempt: bool,
    pub backtrack: bool,
    /// Also send the first visible schema as the request's `response_format`.
    pub structured_output: bool,
    /// The model first writes tests in this language, and they join the visible checks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub self_tests: Option<Language>,
    /// The run waits after each failed trial, for the person to add a hint.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ask_for_hints: bool,
    #[serde(flatten)]
    pub dials: Dials,
    #[serde(skip_serializing_if = "Sources::is_unset")]
    pub sources: Sources,
    pub memory: Memory,
    pub stop: StopRules,
    pub roles: Roles,
    /// Those that are no role's one prompt, by [`prompts::Prompt::key`].
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub prompts: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exercise: Option<exercise::Exercise>,
    /// Never empty: a recipe without cases has one empty case.
    pub cases: Vec<Case>,
}

/// A stored recipe is only read for its shape, so that stricter validation never locks a record.
impl<'de> Deserialize<'de> for Recipe {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (recipe, problems) = read::shape(&Value::deserialize(deserializer)?);
        match problems.first() {
            Some(problem) => Err(serde::de::Error::custom(problem)),
            None => Ok(recipe),
        }
    }
}

named! {
    /// How an attempt is made.
    #[derive(Default)]
    pub enum Actor {
        #[default]
        Direct = "direct",
        ChainOfThought = "chain-of-thought",
        React = "react",
        Researcher = "researcher",
        Planner = "planner",
    }
}

named! {
    #[derive(Default)]
    pub enum MemoryKind {
        #[default]
        Window = "window",
        Summary = "summary",
        Notebook = "notebook",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Memory {
    pub kind: MemoryKind,
    /// Lessons in the window, or points that a summary is asked to keep to.
    pub size: u32,
    /// The prompt that rewrites a summary.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
}

impl Memory {
    pub const DEFAULT_SIZE: u32 = 3;
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StopRules {
    pub max_trials: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plateau: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeats: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
}

impl StopRules {
    pub const DEFAULT_TRIALS: u32 = 3;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Roles {
    pub actor: RoleSettings,
    pub reflector: RoleSettings,
    #[serde(skip_serializing_if = "RoleSettings::is_unset")]
    pub judge: RoleSettings,
    /// Writes the `self_tests`, on the actor's model unless it names its own.
    #[serde(skip_serializing_if = "RoleSettings::is_unset")]
    pub tester: RoleSettings,
}

/// What one role does differently. Anything unset is left to the connection or the server.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct RoleSettings {
    /// The person plays this role, and no model is called for it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub human: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The name of the connection that serves `model`, if that is not the default one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub connection: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub temperature: Option<f64>,
    /// A cap on all that the model writes, reasoning included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_tokens: Option<u32>,
    /// A cap on the answer alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_answer_tokens: Option<u32>,
    /// Further fields of its requests.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub params: params::Params,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
}

pub type Vars = Map<String, Value>;

impl Roles {
    /// Each role beside the same one of `other`.
    pub fn beside<'a>(
        &'a mut self,
        other: &'a Self,
    ) -> [(&'a mut RoleSettings, &'a RoleSettings); 4] {
        [
            (&mut self.actor, &other.actor),
            (&mut self.reflector, &other.reflector),
            (&mut self.judge, &other.judge),
            (&mut self.tester, &other.tester),
        ]
    }
}

impl RoleSettings {
    fn is_unset(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Case {
    pub vars: Vars,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<Check>,
}

impl Recipe {
    /// Reads and validates a parsed recipe, reporting every mistake with its place.
    pub fn read(document: &Value) -> Result<Self, Vec<Problem>> {
        match Self::read_leniently(document) {
            (recipe, problems) if problems.is_empty() => Ok(recipe),
            (_, problems) => Err(problems),
        }
    }

    /// As [`Recipe::read`], with defaults standing in for the mistakes: for a form in mid-edit.
    pub fn read_leniently(document: &Value) -> (Self, Vec<Problem>) {
        let (recipe, mut problems) = read::shape(document);
        if document.is_object() {
            let mut found = recipe.validate(0..recipe.cases.len());
            found.retain(|new| !problems.iter().any(|old| old.explains(new)));
            problems.append(&mut found);
        }
        (recipe, problems)
    }
}

/// A recipe's title, or else the start of its prompt.
pub fn title(title: &str, prompt: &str) -> String {
    let first_line = [title, prompt].into_iter().find_map(|text| text.trim().lines().next());
    first_line.map_or_else(
        || crate::text::Message::new("library.untitled").to_string(),
        |line| crate::text::excerpt(line, 70),
    )
}

//! What the actors that take many steps do on the way to an attempt.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Path, RunState, Verdict};
use crate::named;
use crate::recipe::Named;

/// All that one trial's events say of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Work {
    /// The room as the trial found it.
    pub entrance: Option<Arc<Room>>,
    pub moves: Vec<Arc<Move>>,
    /// The actor's and the judges'.
    pub searches: Vec<(Path, Arc<Search>)>,
    pub drafts: Vec<Arc<Draft>>,
    pub plan: Vec<PlanStep>,
}

impl Work {
    /// The room as it now stands.
    pub fn room(&self) -> Option<&Arc<Room>> {
        self.moves.iter().rev().find_map(|one| one.room.as_ref()).or(self.entrance.as_ref())
    }

    /// The searches under a step of this name.
    pub fn searches_in(&self, step: &str) -> impl Iterator<Item = &Search> {
        self.searches.iter().filter(move |(path, _)| path.has_step(step)).map(|(_, one)| &**one)
    }
}

/// One turn of ReAct, in the exact words that the model wrote and was sent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub thought: String,
    /// Empty if the reply held none.
    pub action: String,
    pub observation: String,
    /// The action was malformed or could not be done.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub refused: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<Arc<Room>>,
}

/// What the agent knows of the household, and no more: a record is drawn without the simulator,
/// and gives nothing away to a person who plays.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Room {
    pub goal: String,
    pub places: Vec<Spot>,
    /// The position in `places`; `None` in the middle of the room.
    pub at: Option<usize>,
    pub holding: Option<Thing>,
    /// The commands that would work now.
    pub choices: Vec<String>,
    pub done: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    pub name: String,
    /// `None` if it has no door.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub open: Option<bool>,
    /// `None` until it has been searched.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub things: Option<Vec<Thing>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Thing {
    pub name: String,
    /// `clean`, `hot` or `cold`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub states: Vec<String>,
}

named! {
    /// Why a household trial failed, in the paper's two classes.
    pub enum FailureClass {
        Hallucination = "hallucination",
        InefficientPlanning = "inefficient-planning",
    }
}

impl FailureClass {
    /// The code of the finding that says so.
    pub fn code(self) -> String {
        format!("household.{}", self.name())
    }

    pub fn of(verdict: &Verdict) -> Option<Self> {
        let code = &verdict.findings.first()?.message.code;
        Self::ALL.iter().copied().find(|class| class.code() == *code)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Search {
    pub query: String,
    /// The best first.
    pub passages: Vec<Passage>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    pub title: String,
    pub text: String,
}

/// One structured reply of the researcher.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub answer: String,
    pub missing: String,
    pub superfluous: String,
    pub queries: Vec<String>,
    /// The answer cites the first as [1].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<String>,
}

/// A step of a plan, and its own small run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlanStep {
    pub text: String,
    pub run: RunState,
}

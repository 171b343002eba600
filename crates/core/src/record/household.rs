//! The household as a run records it.

use serde::{Deserialize, Serialize};

use super::Verdict;
use crate::named;
use crate::recipe::Named;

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

//! What the page and the worker say to each other about an experiment.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::versions::Lineage;
use super::{Pace, Prices, Spent, Terms};
use crate::named;
use crate::text::Message;

/// The id of the bundled recording.
pub const RECORDED: &str = "recorded";

/// Enough to list an experiment without loading it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub id: String,
    pub created: String,
    pub title: String,
    pub models: String,
    pub cases: usize,
    pub arms: usize,
    pub runs: usize,
    pub finished: usize,
    pub spent: Spent,
    pub pace: Option<Pace>,
    #[serde(default)]
    pub prices: Prices,
    pub baseline: Option<usize>,
    /// Counts its saves, so that a tab can tell that another has gone on with it.
    #[serde(default)]
    pub revision: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lineage: Option<Lineage>,
}

impl Listing {
    pub fn lineage(&self) -> Lineage {
        self.lineage.clone().unwrap_or_else(|| Lineage::first(&self.id, &self.created))
    }

    pub fn terms(&self) -> Terms {
        let (pace, prices) = (self.pace.unwrap_or_default(), self.prices.clone());
        Terms { pace, prices, baseline: self.baseline }
    }
}

/// How an experiment stands with the browser's storage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Saving {
    pub revision: u64,
    /// Storage has refused some of it.
    pub is_behind: bool,
    /// How often its labels have been corrected.
    pub corrections: u32,
}

/// What never changes about an experiment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub id: String,
    pub title: String,
    /// Its models, its date and its size, in a line.
    pub source: String,
    pub arms: Vec<String>,
    pub repeats: usize,
    /// A label for each case.
    pub cases: Vec<String>,
    /// The models of all roles.
    pub models: Vec<String>,
    /// Those that its runs may call.
    pub served: Vec<crate::connection::Served>,
    /// Whether any check runs Python.
    pub python: bool,
    /// It scores saved replies again, so it may get far with no connection.
    pub rescored: bool,
}

impl Outline {
    pub fn runs(&self) -> usize {
        self.cases.len() * self.repeats * self.arms.len()
    }
}

/// An experiment at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub finished: usize,
    pub errors: usize,
    /// What has been spent and, while it runs, the time left.
    pub progress: String,
    /// Why it is paused or waiting; what cannot be saved; the first error.
    pub notes: Vec<Message>,
    /// The most that going on may take. It is empty while it runs.
    pub outlook: Vec<Message>,
    pub terms: Terms,
    pub saving: Saving,
    pub baseline: usize,
    /// Markup, as `[tag, attributes, ...children]`, in which a string is only ever text.
    pub results: Value,
    /// The same for what stands below the failures.
    pub details: Value,
    /// Two letters a run: its [`Mark`], and its number of trials counted from `0`.
    pub marks: String,
    /// A letter a case: a bit for each [`Filter`] that holds, counted from `0`.
    pub flags: String,
}

named! {
    /// How a run stands. Each name has a first letter of its own.
    pub enum Mark {
        Waiting = "waiting",
        Begun = "begun",
        Solved = "solved",
        Unsolved = "unsolved",
        FalsePass = "false-pass",
        Error = "error",
    }
}

named! {
    /// What can be true of a case.
    pub enum Filter {
        Different = "different",
        Recovered = "recovered",
        FalsePass = "false-pass",
        Error = "error",
        Steered = "steered",
    }
}

named! {
    pub enum Export {
        Report = "report",
        Table = "table",
        Archive = "archive",
        ByTrial = "by-trial",
        ByTokens = "by-tokens",
    }
}

impl Snapshot {
    /// The mark of `run`, and its number of trials.
    pub fn mark(&self, run: usize) -> (Mark, u8) {
        use crate::recipe::Named;
        let Some(&[letter, trials]) = self.marks.as_bytes().get(2 * run..2 * run + 2) else {
            return (Mark::Waiting, 0);
        };
        let mark = Mark::ALL.iter().find(|mark| mark.name().as_bytes()[0] == letter);
        (mark.copied().unwrap_or(Mark::Waiting), trials - b'0')
    }

    pub fn holds(&self, case: usize, filter: Filter) -> bool {
        self.flags.as_bytes().get(case).is_some_and(|flags| (flags - b'0') >> filter as u8 & 1 == 1)
    }
}

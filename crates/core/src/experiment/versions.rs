//! The versions of a task, as the page and the worker speak of them. A version is an experiment.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::view::Outline;
use crate::connection::Connections;

/// The most cases in each list of a side-by-side.
pub const CHANGES: usize = 25;
/// The most cases that a forecast looks at.
pub const SAMPLE: usize = 500;

/// An experiment's place among the versions of its task.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lineage {
    /// The id of the task's first experiment, which need not exist any more.
    pub task: String,
    /// Experiments that differ only in their cases and checks have the same one.
    pub number: u32,
    /// A fingerprint of the servers that it began on, but for the judge's. Empty if they are not known.
    pub servers: String,
    /// The same for the judge's.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub judge: String,
    /// It takes no reply of another version.
    pub afresh: bool,
    /// It was made to score the replies of its version again, and takes those whatever is connected.
    pub rescored: bool,
    /// When its cases or checks last changed, in ISO 8601.
    pub marked: String,
    /// How often its labels have been corrected.
    pub corrections: u32,
}

impl Lineage {
    /// Of an experiment that is the first of its task, as all were that say nothing else.
    pub fn first(id: &str, created: &str) -> Self {
        Self { task: id.to_owned(), number: 1, marked: created.to_owned(), ..Self::default() }
    }
}

/// What a new experiment comes after.
#[derive(Serialize, Deserialize)]
pub struct Succession {
    /// The experiment whose task it may go on with.
    pub after: Option<String>,
    pub afresh: bool,
    /// Without any, it can only be that version under other checks or cases.
    pub connections: Option<Connections>,
    /// The experiments that are in the bin.
    pub binned: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Made {
    pub outline: Outline,
    pub next: Next,
}

/// What is left to do once an experiment has been asked for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Next {
    Run,
    /// To score saved replies, with no call.
    Rescore,
    /// It was there already.
    Nothing,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Query {
    /// The [`Row::name`]s of two to set side by side. Without them, it is the one on show and the one before.
    pub pair: Option<[String; 2]>,
    /// The first of the fixed and of the broken cases to give, from 0.
    pub from: usize,
    pub binned: Vec<String>,
}

/// All versions, scored on the cases and checks of the one on show.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    /// The oldest first.
    pub rows: Vec<Row>,
    pub sides: Option<Sides>,
    /// How many saved ones could not be read.
    pub unreadable: usize,
}

/// One wording on one model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Its number, with a letter if its experiment has several.
    pub name: String,
    pub id: String,
    /// Every experiment with its number.
    pub ids: Vec<String>,
    pub is_shown: bool,
    /// Its cases and checks are later than those on show.
    pub is_later: bool,
    /// What sets it apart from the one before.
    pub gist: String,
    pub rate: String,
    pub solved: String,
    /// The tokens and the time of a run.
    pub cost: String,
    /// What its score leaves out.
    pub remark: String,
    /// Its experiment as the forms hold it, and its own recipe. Both have today's checks and no cases.
    pub setup: Value,
    pub recipe: Value,
    /// That of its roles that name none.
    pub model: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sides {
    /// The one that is compared with, and the one that is compared.
    pub pair: [String; 2],
    pub sentence: String,
    pub caveats: String,
    /// Markup, as in a snapshot: the diff, and a window on the fixed and the broken cases.
    pub details: Value,
    pub from: usize,
    /// The length of the longer of those lists.
    pub longest: usize,
}

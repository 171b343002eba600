//! What the page asks about an experiment's failures, and the window on them that it is given.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The most rows in a [`Window`].
pub const ROWS: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Query {
    pub arm: Option<usize>,
    /// To find in a case's variables, in what was expected or in what came, in any case.
    pub text: String,
    /// A [`Heading::key`]. Without one, the rows of all groups follow each other.
    pub group: Option<String>,
    /// The first row, from 0.
    pub from: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Window {
    /// The runs that failed, whatever the query.
    pub failed: usize,
    /// The cases whose labels were corrected since it was opened. Their rows stay where they were.
    pub corrected: usize,
    /// The largest groups under the query's arm and text.
    pub groups: Vec<Heading>,
    /// How many smaller ones there are.
    pub unlisted: usize,
    /// The query's group, if that has any rows.
    pub group: Option<String>,
    /// Of the rows that the query asks for, how many there are and where these start.
    pub total: usize,
    pub from: usize,
    pub rows: Vec<Row>,
}

/// A cause, and how many runs failed by it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    /// It stays the same while the experiment runs, and in every language.
    pub key: String,
    /// The field and the kind of failure.
    pub title: String,
    /// Empty if no check saw the answer.
    pub check: String,
    pub count: usize,
}

/// One failure of one run. Its texts are shortened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The title of its group, on the first of that group's rows in the window.
    pub opens: Option<String>,
    pub run: usize,
    /// The [`Heading::key`] of its group.
    pub cause: String,
    /// Its case, and its arm and repeat if there are several.
    pub name: String,
    pub input: String,
    /// The label, if the check holds one.
    pub expected: Option<String>,
    /// What the check said, unless the label and `got` say it all.
    pub why: Option<String>,
    pub got: String,
    /// If what was expected is this case's own, and so can be corrected.
    pub label: Option<Label>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    /// All of it, as it would be typed.
    pub text: String,
    /// What it was before it was corrected, if it has been.
    pub was: Option<String>,
    /// Whether what came could take its place.
    pub can_take: bool,
    /// The run no longer fails by it.
    pub is_mended: bool,
}

/// A new label for the [`Row`] of `run` and `cause`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Correction {
    pub run: usize,
    pub cause: String,
    pub to: NewLabel,
    /// ISO 8601.
    pub time: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum NewLabel {
    /// What came.
    Got,
    Typed(String),
    /// What it was before any correction.
    Former,
}

/// The case that a [`Correction`] changed.
#[derive(Serialize, Deserialize)]
pub struct Corrected {
    pub case: usize,
    pub before: Value,
    pub after: Value,
}

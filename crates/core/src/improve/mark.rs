//! How one prompt did on one case, and how two prompts compare.

use serde::{Deserialize, Serialize};

use crate::text::{Message, excerpt};

/// The result of a first try. One that ended in an error has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub solved: bool,
    /// 1 if it is solved, and otherwise less, by the fields and checks that are wrong.
    pub score: f64,
    pub answer: String,
    /// At least one, unless it is solved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<Fault>,
    /// The size of the actor's first request, if the server gave it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prompt_tokens: Option<u32>,
}

impl Mark {
    pub fn fault(&self, cause: &Cause) -> Option<&Fault> {
        self.faults.iter().find(|fault| fault.cause == *cause)
    }
}

/// One thing that is wrong with an answer. Its texts are shortened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub cause: Cause,
    pub expected: Option<String>,
    /// The field's value, or else the answer.
    pub got: String,
    /// What the check said, unless `expected` and `got` say it all.
    pub why: Option<Message>,
}

/// What failures have in common when one rule might mend them all.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cause {
    /// The check's type, with its `not-`. Empty if no check saw an answer.
    pub check: String,
    /// The check's position among the recipe's, unless it is a case's own.
    pub shared: Option<usize>,
    pub field: Option<String>,
    /// As in the codes `failure-kind.…`.
    pub kind: String,
    /// The label that was expected, where another of a small set came in its place.
    pub label: Option<String>,
}

impl Cause {
    /// Such as "team: Should be “billing”" or "No readable JSON".
    pub fn title(&self) -> Message {
        let kind = match &self.label {
            Some(label) => Message::new("improve.should-be").with("label", excerpt(label, 60)),
            None => Message::new(&format!("failure-kind.{}", self.kind)),
        };
        match &self.field {
            Some(field) => Message::new("failures.in-field")
                .with("field", excerpt(field, 60))
                .with_message("kind", kind),
            None => kind,
        }
    }
}

/// The failures that a rule is asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub cause: Cause,
    /// How many learning cases are known to fail so.
    pub count: usize,
    /// Those that the proposer is shown, each with its fault.
    pub shown: Vec<(usize, Fault)>,
}

/// One prompt against another, on the cases that both have answered. The lists hold cases' numbers,
/// and no case is in two of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub cases: usize,
    /// How many the one solved, and how many the other that is set against it.
    pub before: usize,
    pub after: usize,
    pub fixed: Vec<usize>,
    pub broken: Vec<usize>,
    /// Solved by neither, but with more or with less of it right.
    pub better: Vec<usize>,
    pub worse: Vec<usize>,
    /// The sum of the differences in score, and that of their squares.
    pub gain: f64,
    pub spread: f64,
}

impl Tally {
    pub fn add(&mut self, case: usize, before: &Mark, after: &Mark) {
        let difference = after.score - before.score;
        self.cases += 1;
        self.before += usize::from(before.solved);
        self.after += usize::from(after.solved);
        self.gain += difference;
        self.spread += difference * difference;
        match (before.solved, after.solved) {
            (false, true) => self.fixed.push(case),
            (true, false) => self.broken.push(case),
            _ if difference > 0.0 => self.better.push(case),
            _ if difference < 0.0 => self.worse.push(case),
            _ => {}
        }
    }
}

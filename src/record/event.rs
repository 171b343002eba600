//! The entries of a run's append-only log.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Outcome, Reply, Request, Role, Verdict};
use crate::recipe::named;
use crate::text::Message;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// Its position in the log, from 0.
    pub seq: usize,
    pub path: Path,
    /// Milliseconds of running time. Time between a reload and going on is not counted.
    pub at: u32,
    #[serde(flatten)]
    pub what: Happening,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Happening {
    /// `parent` is the trial whose attempt this one starts from.
    TrialStarted {
        parent: Option<u32>,
    },
    CallStarted {
        role: Role,
        request: Arc<Request>,
    },
    CallFinished {
        reply: Arc<Reply>,
    },
    /// `partial` is the text that had come by then.
    CallFailed {
        halt: Halt,
        partial: String,
    },
    Attempted {
        attempt: Arc<Attempt>,
    },
    /// The checks of a trial come in order, the hidden ones after the loop has stopped.
    Checked {
        hidden: bool,
        verdict: Verdict,
    },
    Scored {
        score: Score,
    },
    Reflected {
        lesson: String,
    },
    /// All that memory now holds.
    Remembered {
        lessons: Vec<Lesson>,
    },
    /// `chosen` is the trial whose attempt is the run's answer.
    Stopped {
        halt: Halt,
        chosen: Option<u32>,
    },
    Finished,
}

/// Where in the loop an event belongs, such as `trial/2/reflector/call/1`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Path(String);

impl Path {
    pub fn new(path: &str) -> Self {
        Self(path.to_owned())
    }

    pub fn of_trial(number: u32) -> Self {
        Self(format!("trial/{number}"))
    }

    pub fn join(&self, step: impl fmt::Display) -> Self {
        Self(format!("{}/{step}", self.0))
    }

    pub fn trial(&self) -> Option<u32> {
        self.0.strip_prefix("trial/")?.split('/').next()?.parse().ok()
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    /// What the checks see.
    pub answer: String,
    /// What a `chain-of-thought` actor wrote before its answer.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub thoughts: String,
    /// An incomplete attempt is never checked.
    pub complete: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<Message>,
}

/// An attempt's result on all its visible checks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub passed: bool,
    pub value: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    /// The trial after which it was written.
    pub trial: u32,
    pub text: String,
}

named! {
    pub enum StopReason {
        Error = "error",
        Stopped = "stopped",
        Passed = "passed",
        Repeated = "repeated",
        Plateau = "plateau",
        MaxTrials = "max-trials",
        TokenBudget = "token-budget",
        TimeBudget = "time-budget",
    }
}

/// Why the loop cannot or need not go on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Halt {
    pub reason: StopReason,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Message>,
}

impl Halt {
    pub fn error(cause: Message) -> Self {
        Self { reason: StopReason::Error, error: Some(cause) }
    }
}

impl From<StopReason> for Halt {
    fn from(reason: StopReason) -> Self {
        Self { reason, error: None }
    }
}

impl Happening {
    /// Whether this records work that went wrong or was cut short, which a retry does again.
    pub fn is_setback(&self) -> bool {
        match self {
            Happening::CallFailed { .. } => true,
            Happening::Checked { verdict, .. } => verdict.outcome == Outcome::Error,
            Happening::Stopped { halt, .. } => {
                matches!(halt.reason, StopReason::Error | StopReason::Stopped)
            }
            _ => false,
        }
    }
}

//! The entries of a run's append-only log.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::{Map, Value, from_value, json};

use super::{Draft, Move, Outcome, Path, Pitfall, Reply, Request, Role, Room, Search, Verdict};
use crate::named;
use crate::text::Message;

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// Its position in the log, from 0.
    pub seq: usize,
    pub path: Path,
    /// Milliseconds of running time. Time between a reload and going on is not counted.
    pub at: u32,
    pub what: Happening,
}

/// An event is stored flat: `{seq, path, at, type, ...}`. Serde's `flatten` and `tag` would do the
/// same, for 15 KB more in the first load.
impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut stored = json!({ "seq": self.seq, "path": self.path, "at": self.at });
        let (name, fields) = match json!(self.what) {
            Value::Object(tagged) => {
                tagged.into_iter().next().map(|(name, fields)| (name.into(), fields))
            }
            name => Some((name, Value::Null)),
        }
        .unwrap_or_default();
        stored["type"] = name;
        if let (Value::Object(stored), Value::Object(fields)) = (&mut stored, fields) {
            stored.extend(fields);
        }
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Event {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let read = |mut fields: Map<String, Value>| {
            let mut take =
                |key| fields.shift_remove(key).ok_or_else(|| de::Error::missing_field(key));
            let (seq, path, at) =
                (from_value(take("seq")?)?, from_value(take("path")?)?, from_value(take("at")?)?);
            let name: String = from_value(take("type")?)?;
            let tagged =
                if fields.is_empty() { name.into() } else { Value::from_iter([(name, fields)]) };
            Ok(Event { seq, path, at, what: from_value(tagged)? })
        };
        read(Map::deserialize(deserializer)?)
            .map_err(|error: serde_json::Error| de::Error::custom(error))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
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
    /// `partial` and `reasoning` are what had come by then.
    CallFailed {
        halt: Halt,
        partial: String,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        reasoning: String,
    },
    /// What memory starts the trial with: from the notebook, or from a tree's path.
    Recalled {
        lessons: Vec<Lesson>,
    },
    /// The self-written tests that were kept.
    TestsWritten {
        tests: Vec<String>,
    },
    /// The household, before the first move.
    Entered {
        room: Arc<Room>,
    },
    Moved {
        turn: Arc<Move>,
    },
    Searched {
        search: Arc<Search>,
    },
    Drafted {
        draft: Arc<Draft>,
    },
    /// Each step then has a loop of its own, under `trial/N/step/K`.
    Planned {
        steps: Vec<String>,
    },
    /// `chosen` is the trial of that step's loop whose attempt stands.
    StepEnded {
        step: u32,
        chosen: Option<u32>,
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
        /// A person rewrote it, in a fork.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        edited: bool,
    },
    /// The loop waits for the person. `stuck`: because the same failures keep coming.
    Consulted {
        stuck: bool,
    },
    Advised {
        advice: Advice,
    },
    /// Comes just before the event that ends the step in which they were seen.
    Noticed {
        pitfalls: Vec<Pitfall>,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    /// What the checks see.
    pub answer: String,
    /// What a `chain-of-thought` actor wrote before its answer, or the moves of `react`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub thoughts: String,
    /// An incomplete attempt is never checked.
    pub complete: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<Message>,
    /// The actor came to no answer, for this reason, and so fails every check.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gave_none: Option<Message>,
    /// A person rewrote it, in a fork.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub edited: bool,
}

impl Attempt {
    pub fn new(answer: String) -> Self {
        Self {
            answer,
            thoughts: String::new(),
            complete: true,
            note: None,
            gave_none: None,
            edited: false,
        }
    }
}

/// What the person says: a hint between trials, or their reply in a role.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    pub text: String,
    pub next: Next,
}

named! {
    #[derive(Default)]
    pub enum Next {
        #[default]
        GoOn = "go-on",
        /// The person makes the next attempt.
        TakeOver = "take-over",
        Stop = "stop",
    }
}

/// An attempt's result on all its visible checks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub passed: bool,
    pub value: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    /// The trial after which it was written; 0 if it came from the notebook.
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
    pub(super) fn is_setback(&self) -> bool {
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

//! A run as it is stored and exported.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::fork::Fork;
use super::{Event, Happening, RunState};
use crate::recipe::{MAX_TRIALS, Recipe, json};
use crate::text::Message;

pub const FORMAT: &str = "reflexion-run";
/// The newest run format that this build reads.
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Record {
    #[serde(flatten)]
    pub header: Header,
    pub events: Vec<Event>,
}

/// All that is known of a run before it starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    format: String,
    version: u32,
    pub id: String,
    /// ISO 8601, in UTC.
    pub created: String,
    /// Which case of the original recipe this is, from 0.
    pub case: usize,
    /// Resolved: that case alone, with every default written out.
    pub recipe: Recipe,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fork: Option<Arc<Fork>>,
    /// The id of the run from whose first attempt this one is plain retry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry_of: Option<String>,
}

impl Record {
    pub fn new(id: String, created: String, recipe: &Recipe, case: usize) -> Self {
        Self::of_resolved(id, created, recipe.resolved(case), case)
    }

    pub fn of_resolved(id: String, created: String, recipe: Recipe, case: usize) -> Self {
        let format = FORMAT.to_owned();
        let header = Header {
            format,
            version: VERSION,
            id,
            created,
            case,
            recipe,
            fork: None,
            retry_of: None,
        };
        Self { header, events: Vec::new() }
    }

    /// A new run that shares this one's first `events` events.
    pub fn branch(&self, id: String, created: String, events: usize) -> Self {
        let header = Header { id, created, ..self.header.clone() };
        let mut events: Vec<Event> = self.events.iter().take(events).cloned().collect();
        // Pitfalls come before the event that they are about, which the branch may replace.
        events.pop_if(|last| matches!(last.what, Happening::Noticed { .. }));
        Self { header, events }
    }

    /// How many events came before the run failed or was stopped, if it did or was.
    pub fn before_setback(&self) -> Option<usize> {
        let setback = self.events.iter().position(|event| event.what.is_setback())?;
        let (before, cause) = (&self.events[..setback], &self.events[setback].what);
        // An error straight after a reply means that the replies to that question were unusable.
        let gave_up = match cause {
            // Unless it is the search that the reply asked for which failed.
            Happening::Stopped { halt, .. } => {
                halt.error.as_ref().is_some_and(|error| !error.code.starts_with("wikipedia."))
            }
            other => matches!(other, Happening::Checked { .. }),
        };
        let question = before.last().map(|last| last.path.parent());
        // Kept, they would only lead to the same error again.
        let unusable = |event: &&Event| match &event.what {
            Happening::CallFinished { reply } => {
                reply.ending != super::Ending::Complete
                    || gave_up && Some(event.path.parent()) == question
            }
            other => matches!(other, Happening::CallStarted { .. }),
        };
        Some(setback - before.iter().rev().take_while(unusable).count())
    }

    pub fn is_finished(&self) -> bool {
        self.events.last().is_some_and(|event| event.what == Happening::Finished)
    }

    pub fn state(&self) -> RunState {
        RunState::of(&self.events)
    }

    /// Whether a parsed file says that it is a run.
    pub fn is_claimed_by(document: &Value) -> bool {
        document["format"] == FORMAT
    }

    /// Reads a run of any format version up to this build's, or says what is wrong with it.
    pub fn read(text: &str) -> Result<Self, Message> {
        let damaged = |cause| Message::new("record.damaged").with_message("cause", cause);
        let document: Value = json::parse_stored(text).map_err(damaged)?;
        if !Self::is_claimed_by(&document) {
            return Err(Message::new("record.not-one"));
        }
        match document["version"].as_u64() {
            Some(version) if version > VERSION.into() => {
                Err(Message::new("record.newer").with("version", version).with("known", VERSION))
            }
            None | Some(0) => Err(damaged(Message::new("record.no-version"))),
            Some(_) => Self::from_document(document).and_then(Self::verified).map_err(damaged),
        }
    }

    fn from_document(mut document: Value) -> Result<Self, Message> {
        let events = take_events(&mut document)?;
        Ok(Self { header: json::convert(document)?, events })
    }

    /// Refuses a log with events missing or out of place, which would fold to a false story.
    pub fn verified(self) -> Result<Self, Message> {
        self.verify(&self.events)?;
        self.original().map_or(Ok(()), |events| self.verify(&events))?;
        Ok(self)
    }

    fn verify(&self, events: &[Event]) -> Result<(), Message> {
        let task = self.header.recipe.task(0);
        let mut state = RunState::default();
        for (position, event) in events.iter().enumerate() {
            let fits = match (event.path.trial(), event.path.nested()) {
                (Some(trial), Some((step, inner))) => {
                    state.step_run(trial, step).is_some_and(|run| {
                        !run.finished && !ends_run(event) && fits(event, run, Some(inner), [1, 0])
                    })
                }
                (trial, _) => {
                    let own = usize::from(!state.self_tests.is_empty());
                    fits(event, &state, trial, [task.visible.len() + own, task.hidden.len()])
                }
            };
            if !fits || event.seq != position || state.finished {
                return Err(Message::new("record.out-of-place").with("position", position));
            }
            state.apply(event);
        }
        Ok(())
    }
}

fn ends_run(event: &Event) -> bool {
    matches!(event.what, Happening::Stopped { .. } | Happening::Finished)
}

/// Whether `event`, of trial `number`, can follow `state` in a loop with so many checks.
fn fits(
    event: &Event,
    state: &RunState,
    number: Option<u32>,
    [visible, hidden]: [usize; 2],
) -> bool {
    let trial = number.and_then(|number| state.trial(number));
    let next = state.trials.len() as u32 + 1;
    let knows =
        |run: &RunState, number: &Option<u32>| number.is_none_or(|n| run.trial(n).is_some());
    match &event.what {
        Happening::TrialStarted { parent } => {
            number == Some(next) && next <= MAX_TRIALS && knows(state, parent)
        }
        Happening::CallFinished { .. } | Happening::CallFailed { .. } => {
            trial.is_some_and(|trial| trial.calls.iter().any(|call| call.path == event.path))
        }
        Happening::Checked { hidden: true, .. } => trial.is_some_and(|t| t.hidden.len() < hidden),
        Happening::Checked { .. } => trial.is_some_and(|trial| trial.verdicts.len() < visible),
        Happening::Planned { .. } => {
            event.path.nested().is_none() && trial.is_some_and(|trial| trial.work.plan.is_empty())
        }
        Happening::StepEnded { step, chosen } => {
            number.and_then(|n| state.step_run(n, *step)).is_some_and(|run| knows(run, chosen))
        }
        Happening::Stopped { chosen, .. } => knows(state, chosen),
        Happening::Finished => state.halt.is_some(),
        _ => trial.is_some(),
    }
}

/// Takes the log out of a file's `document`.
pub(crate) fn take_events<E: serde::de::DeserializeOwned>(
    document: &mut Value,
) -> Result<Vec<E>, Message> {
    let Value::Array(stored) = document["events"].take() else {
        return Err(Message::new("record.no-events"));
    };
    let events = stored.into_iter().enumerate().map(|(position, event)| {
        let placed = Message::new("record.bad-event").with("position", position);
        json::convert(event).map_err(|cause| placed.with_message("cause", cause))
    });
    events.collect()
}

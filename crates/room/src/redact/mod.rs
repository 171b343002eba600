//! What an attendee may see of a run: what the actor is told and says, and the checks' outcomes.
//!
//! It is an allow-list. The recipe, events, calls and verdicts are built anew, field by field, so a
//! field that is added to one does not compile here until someone has decided on it. What the actor
//! writes or is told, such as an attempt or a finding, is passed on whole.
//!
//! | Of | An attendee gets |
//! |---|---|
//! | The recipe | The filled task, the shape of the loop and the names of the visible checks |
//! | A call | Its messages and its reply, with nothing of the connection, the server or the price |
//! | A judge's call | That it was made, and its tokens |
//! | A visible check | Its failures as the actor is told them; its tests or review if it `reveal`s |
//! | A hidden check | Its outcome |
//! | An error | That there was one |

mod calls;
mod checks;
mod dictation;
mod fit;
mod recipe;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use reflexion_core::record::{Event, Halt, Happening, Header, Path, Record, Role, Search};
use reflexion_core::text::Message;

use calls::Sight;
use checks::Checks;
pub use dictation::Dictation;

/// Redacts one run. Each event gives one event in the same place, whatever came before it.
pub struct Veil {
    header: Header,
    checks: Checks,
    /// The roles whose prompt holds a variable that the actor is not told.
    tipped_off: Vec<Role>,
}

/// All of `run` that an attendee may see.
pub fn record(run: &Record) -> Record {
    let veil = Veil::new(&run.header);
    let events = run.events.iter().map(|event| veil.event(event)).collect();
    Record { header: veil.header, events }
}

impl Veil {
    pub fn new(header: &Header) -> Self {
        let Header { id, created, case, recipe, .. } = header;
        let task = recipe.task(0);
        let shown = recipe::shown(recipe, &task);
        Self {
            header: Record::of_resolved(id.clone(), created.clone(), shown, *case).header,
            checks: Checks::new(&task),
            tipped_off: recipe::tipped_off(recipe),
        }
    }

    pub fn header(&self) -> Header {
        self.header.clone()
    }

    /// It fits a message: the texts of a very large event are cut short.
    pub fn event(&self, Event { seq, path, at, what }: &Event) -> Event {
        Event { seq: *seq, path: path.clone(), at: *at, what: fit::fit(self.happening(path, what)) }
    }

    fn happening(&self, path: &Path, what: &Happening) -> Happening {
        use Happening::*;
        match what {
            CallStarted { role, request } => CallStarted {
                role: *role,
                request: calls::request(request, self.sight(path)).into(),
            },
            CallFinished { reply } => {
                CallFinished { reply: calls::reply(reply, self.sight(path)).into() }
            }
            // A reply that broke off may end in half a key, which nothing has taken out.
            CallFailed { halt: why, partial: _, reasoning: _ } => {
                CallFailed { halt: halt(why), partial: String::new(), reasoning: String::new() }
            }
            // A judge's evidence.
            Searched { .. } if self.checks.withholds(path) => {
                Searched { search: Arc::new(Search::default()) }
            }
            Checked { hidden, verdict } => {
                Checked { hidden: *hidden, verdict: self.checks.verdict(path, *hidden, verdict) }
            }
            Noticed { pitfalls } => Noticed {
                pitfalls: pitfalls.iter().filter_map(|it| self.checks.pitfall(it)).collect(),
            },
            Stopped { halt: why, chosen } => Stopped { halt: halt(why), chosen: *chosen },
            // The loop's own counting, and what the actor writes or is told.
            TrialStarted { parent: _ }
            | Recalled { lessons: _ }
            | TestsWritten { tests: _ }
            | Entered { room: _ }
            | Moved { turn: _ }
            | Searched { search: _ }
            | Drafted { draft: _ }
            | Planned { steps: _ }
            | StepEnded { step: _, chosen: _ }
            | Attempted { attempt: _ }
            | Scored { score: _ }
            | Reflected { lesson: _, edited: _ }
            | Consulted { stuck: _ }
            | Advised { advice: _ }
            | Remembered { lessons: _ }
            | Finished => what.clone(),
        }
    }

    /// Of the call at `path`. Only its first event names its role, so the path has to tell.
    fn sight(&self, path: &Path) -> Sight {
        let steps =
            [("reflector", Role::Reflector), ("summary", Role::Memory), ("tests", Role::Tester)];
        let is_tipped_off = |(step, role)| path.has_step(step) && self.tipped_off.contains(&role);
        if ["judge", "check", "hidden"].into_iter().any(|step| path.has_step(step)) {
            Sight::Nothing
        } else if steps.into_iter().any(is_tipped_off) {
            Sight::Answer
        } else {
            Sight::All
        }
    }
}

fn halt(Halt { reason, error }: &Halt) -> Halt {
    Halt { reason: *reason, error: error.as_ref().map(cause) }
}

/// An error may quote an address, a server's words, a check or a variable.
fn cause(error: &Message) -> Message {
    // The fold tells this one from the rest by its code.
    let stopped = Message::new("run.hidden-stopped");
    if *error == stopped { stopped } else { Message::new("veil.error") }
}

//! The log as the beats that a person steps through.

use reflexion_core::improve::{Event, Happening, Purpose, State};
use reflexion_core::text::Message;

use super::{headline, verdict};
use crate::playback::{Playhead, Step, StepKind};

/// What a beat shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doing {
    /// Cases are answered, to find failures.
    Survey,
    Pick,
    Write,
    Try,
    Judge,
    /// The person has changed the prompt.
    Edit,
    /// The sealed cases are answered.
    Test,
    End,
}

impl Doing {
    /// The step of the loop that has the same colour, and how long it takes to play.
    fn as_in_loop(self) -> (StepKind, u32) {
        match self {
            Doing::Survey | Doing::Try => (StepKind::Attempt, 3000),
            Doing::Pick => (StepKind::Check, 2600),
            Doing::Write => (StepKind::Reflect, 3400),
            Doing::Judge => (StepKind::Remember, 2400),
            Doing::Edit => (StepKind::Advise, 0),
            Doing::Test => (StepKind::Attempt, 5000),
            Doing::End => (StepKind::Finish, 0),
        }
    }

    /// What is happening, in a sentence. `state` is the one on show.
    pub fn caption(self, state: &State) -> Option<Message> {
        let step = state.steps.last();
        Some(match self {
            Doing::Survey => Message::new("improving.story.survey"),
            Doing::Pick if step?.near_miss.is_some() => Message::new("improving.story.again"),
            Doing::Pick => Message::new("improving.story.pick"),
            Doing::Write => Message::new("improving.story.write"),
            Doing::Try => match step?.purpose {
                Purpose::Rule => Message::new("improving.story.try"),
                Purpose::Confirm => Message::new("improving.story.confirm"),
                Purpose::Examples | Purpose::ExamplesAlone => {
                    Message::new("improving.story.examples")
                }
                Purpose::Prune => Message::new("improving.story.prune"),
                Purpose::Edit => Message::new("improving.story.score"),
            },
            Doing::Judge => verdict(step?)?.2,
            Doing::Edit => Message::new("improving.story.edit"),
            Doing::Test => Message::new("improving.story.test"),
            Doing::End => headline(state.ending()?),
        })
    }
}

/// It grows with the log, an event at a time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Beats {
    /// For the playhead. A step's `trial` is the number of what is being tried, from 1.
    pub steps: Vec<Step>,
    doings: Vec<Doing>,
    events: usize,
    tried: u32,
    is_trying: bool,
}

impl Beats {
    pub fn apply(&mut self, event: &Event) {
        let before = self.events;
        self.events += 1;
        let with = self.events;
        match event.what {
            Happening::Picked { .. } => {
                (self.tried, self.is_trying) = (self.tried + 1, true);
                self.moment(Doing::Pick);
                self.begin(Doing::Write, with);
            }
            Happening::Written { .. } => self.close(with),
            Happening::Began { .. } => {
                self.close(before);
                (self.tried, self.is_trying) = (self.tried + u32::from(!self.is_trying), true);
                self.begin(Doing::Try, with);
            }
            Happening::Edited { .. } => {
                (self.tried, self.is_trying) = (self.tried + 1, true);
                self.moment(Doing::Edit);
                self.begin(Doing::Try, with);
            }
            Happening::Refused { .. } | Happening::Judged { .. } => {
                self.moment(Doing::Judge);
                self.is_trying = false;
            }
            Happening::Concluded { .. } | Happening::Reopened { .. } => {
                self.close(before);
                self.begin(Doing::Test, with);
            }
            Happening::Ended { .. } => self.moment(Doing::End),
            Happening::Paused { .. } => {}
            _ if self.steps.last().is_some_and(|step| step.after.is_none()) => {}
            _ => self.begin(Doing::Survey, before),
        }
    }

    /// A beat of the latest event alone, which is on show for the whole of it.
    fn moment(&mut self, doing: Doing) {
        self.close(self.events - 1);
        self.begin(doing, self.events);
        self.close(self.events);
    }

    fn begin(&mut self, doing: Doing, during: usize) {
        let (kind, milliseconds) = doing.as_in_loop();
        let trial = if self.is_trying { self.tried } else { 0 };
        self.steps.push(Step { kind, trial, nested: None, during, after: None, milliseconds });
        self.doings.push(doing);
    }

    fn close(&mut self, after: usize) {
        if let Some(step) = self.steps.last_mut() {
            step.after.get_or_insert(after);
        }
    }

    pub fn doing(&self, head: &Playhead) -> Option<Doing> {
        self.doings.get(head.begun.checked_sub(1)?).copied()
    }

    /// How many events are on show. Those of a beat come one by one as it plays.
    pub fn shown(&self, head: &Playhead) -> usize {
        match head.step(&self.steps) {
            None => 0,
            Some(Step { after: None, .. }) => self.events,
            Some(Step { during, after: Some(after), .. }) => {
                during + (after.saturating_sub(during) as f64 * head.played()) as usize
            }
        }
    }
}

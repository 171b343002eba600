//! Making a fork of a run, and counting what it and the branches that it left have taken.

use std::sync::Arc;

use super::fork::{Edit, Effort, Fork};
use super::{Advice, Attempt, Event, Happening, Next, Path, Record};

impl Record {
    /// How many events come before the place of `edit` in `trial`, if the run has that place.
    fn fork_point(&self, edit: Edit, trial: u32) -> Option<usize> {
        let here = Path::of_trial(trial);
        let at = |path: Path| self.events.iter().position(|event| event.path == path);
        match edit {
            Edit::Attempt => at(here.join("attempt")),
            Edit::Lesson => at(here.join("lesson")),
            Edit::Hint => at(here.join("advice")).or_else(|| at(Path::of_trial(trial + 1))),
        }
    }

    /// A new, unfinished run in which `edit` of `trial` is `text`.
    pub fn fork(
        &self,
        (id, created): (String, String),
        edit: Edit,
        trial: u32,
        text: String,
    ) -> Option<Self> {
        let shared = self.fork_point(edit, trial)?;
        let (step, happenings) = match edit {
            Edit::Attempt => {
                let attempt = Arc::new(Attempt { edited: true, ..Attempt::new(text) });
                ("attempt", vec![Happening::Attempted { attempt }])
            }
            Edit::Lesson => ("lesson", vec![Happening::Reflected { lesson: text, edited: true }]),
            Edit::Hint => {
                let stuck = self.events[shared].what == Happening::Consulted { stuck: true };
                let advice = Advice { text, next: Next::GoOn };
                ("advice", vec![Happening::Consulted { stuck }, Happening::Advised { advice }])
            }
        };
        let mut record = self.branch(id, created, shared);
        let shared = record.events.len();
        let rest = self.events[shared..].to_vec();
        let earlier = self.left_behind();
        record.header.fork = Some(Arc::new(Fork { edit, trial, shared, rest, earlier }));
        record.header.retry_of = None;
        for what in happenings {
            let (seq, path) = (record.events.len(), Path::of_trial(trial).join(step));
            record.events.push(Event { seq, path, at: self.events[shared].at, what });
        }
        Some(record)
    }

    /// What it took to get here: this branch, and every branch that a rewrite has left.
    pub fn effort(&self) -> Effort {
        let begun = self.state().trials.len() as u64;
        let own = Effort { trials: begun, ..Effort::of(&self.events) };
        own.combine(self.left_behind(), u64::saturating_add)
    }

    fn left_behind(&self) -> Effort {
        let (Some(fork), Some(original)) = (&self.header.fork, self.original()) else {
            return Effort::default();
        };
        let shared = Effort::of(&original[..original.len() - fork.rest.len()]);
        let left = Effort::of(&original).combine(shared, u64::saturating_sub);
        left.combine(fork.earlier, u64::saturating_add)
    }

    /// All events of the run that this one was forked from.
    pub fn original(&self) -> Option<Vec<Event>> {
        let fork = self.header.fork.as_ref()?;
        Some(self.events.iter().take(fork.shared).chain(&fork.rest).cloned().collect())
    }
}

//! An experiment as far as it has come. Its records are on a shelf; only their tallies are here.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use super::{Plan, Pool, Tally};
use reflexion_core::experiment::{Spent, Terms};
use reflexion_core::record::{Event, Happening, Record};

pub struct Experiment {
    pub plan: Plan,
    pub spent: Rc<Cell<Spent>>,
    pub terms: RefCell<Terms>,
    statuses: RefCell<Vec<Status>>,
    finished: Cell<usize>,
    pool: Pool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Status {
    #[default]
    Waiting,
    /// Some of its steps are saved, with so many replies among them.
    Begun(u32),
    Finished(Box<Tally>),
}

impl Status {
    pub(super) fn begun(events: &[Event]) -> Self {
        let is_reply = |event: &&Event| matches!(event.what, Happening::CallFinished { .. });
        Self::Begun(events.iter().filter(is_reply).count() as u32)
    }

    /// Whether nothing can change it any more. A run that ended in an error can be run again.
    pub fn is_settled(&self) -> bool {
        self.tally().is_some_and(|tally| tally.error.is_none())
    }

    pub fn tally(&self) -> Option<&Tally> {
        match self {
            Status::Finished(tally) => Some(tally),
            _ => None,
        }
    }
}

impl Experiment {
    pub fn new(plan: Plan, spent: Spent) -> Self {
        let statuses = RefCell::new(vec![Status::Waiting; plan.runs()]);
        Self {
            plan,
            spent: Rc::new(Cell::new(spent)),
            terms: RefCell::default(),
            statuses,
            finished: Cell::new(0),
            pool: Pool::default(),
        }
    }

    /// By run.
    pub fn statuses(&self) -> Ref<'_, [Status]> {
        Ref::map(self.statuses.borrow(), Vec::as_slice)
    }

    pub fn finished(&self) -> usize {
        self.finished.get()
    }

    /// Takes note of how far `record`, which is run number `run`, has come.
    pub fn note(&self, run: usize, record: &Record) {
        let finished =
            record.is_finished().then(|| Status::Finished(Tally::of(record, &self.pool).into()));
        self.set(run, finished.unwrap_or_else(|| Status::begun(&record.events)));
    }

    pub(super) fn set(&self, run: usize, status: Status) {
        let (old, count) = (&mut self.statuses.borrow_mut()[run], self.finished());
        let [was, is] = [&*old, &status].map(|status| usize::from(status.tally().is_some()));
        self.finished.set(count + is - was);
        *old = status;
    }

    pub fn errors(&self) -> Vec<usize> {
        let broke = |status: &Status| status.tally().is_some_and(|tally| tally.error.is_some());
        self.statuses().iter().enumerate().filter(|(_, s)| broke(s)).map(|(run, _)| run).collect()
    }

    /// Takes a run that ended in an error back to just before it, and gives the events that stay.
    pub fn reopen(&self, run: usize, events: Vec<Event>) -> Vec<Event> {
        let record = self.plan.record(run, events);
        let kept = record.before_setback().unwrap_or(0);
        let events = record.branch(String::new(), String::new(), kept).events;
        self.set(run, Status::begun(&events));
        events
    }
}

//! An experiment as far as it has come. Its records are on a shelf; only their tallies and their
//! replies are here.

use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use super::inputs::Inputs;
use super::versions::{Former, Had, Markings};
use super::{Plan, Pool, Tally};
use crate::replies::Draw;
use reflexion_core::experiment::{Spent, Terms};
use reflexion_core::record::{Event, Happening, Record};

pub struct Experiment {
    pub plan: Plan,
    pub spent: Rc<Cell<Spent>>,
    pub terms: RefCell<Terms>,
    statuses: RefCell<Vec<Status>>,
    finished: Cell<usize>,
    pub(super) pool: Rc<Pool>,
    /// By run.
    pub(super) had: RefCell<Vec<Had>>,
    inputs: OnceCell<Rc<Inputs>>,
    markings: OnceCell<Rc<Markings>>,
    /// By case, those whose labels were corrected since it was opened.
    pub(super) former: BTreeMap<usize, Former>,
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
        let had = RefCell::new(vec![Had::default(); plan.runs()]);
        Self {
            plan,
            spent: Rc::new(Cell::new(spent)),
            terms: RefCell::default(),
            statuses,
            finished: Cell::new(0),
            pool: Rc::default(),
            had,
            inputs: OnceCell::new(),
            markings: OnceCell::new(),
            former: BTreeMap::new(),
        }
    }

    /// The same under `plan`, which differs in the labels of `case`. Its runs are yet to be noted.
    pub(super) fn relabelled(&self, plan: Plan, case: usize) -> Self {
        Self {
            spent: self.spent.clone(),
            terms: self.terms.clone(),
            statuses: self.statuses.clone(),
            finished: self.finished.clone(),
            pool: self.pool.clone(),
            had: self.had.clone(),
            inputs: self.inputs.clone(),
            markings: Rc::new(self.markings().revised(&plan, case)).into(),
            former: self.former.clone(),
            plan,
        }
    }

    pub(super) fn inputs(&self) -> &Rc<Inputs> {
        self.inputs.get_or_init(|| Inputs::of(&self.plan).into())
    }

    pub(super) fn markings(&self) -> &Rc<Markings> {
        self.markings.get_or_init(|| Markings::of(&self.plan).into())
    }

    pub(super) fn draw(&self, run: usize) -> Draw {
        self.plan.draw(run, self.inputs())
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
        if !record.is_finished() {
            return self.note_begun(run, &record.events);
        }
        let tally = Tally::of(record, &self.pool);
        // What led to an error is never used again.
        let sound = record.before_setback().filter(|_| tally.error.is_some());
        let events = &record.events[..sound.unwrap_or(record.events.len())];
        self.set(run, Status::Finished(tally.into()), events);
    }

    pub(super) fn note_begun(&self, run: usize, events: &[Event]) {
        self.set(run, Status::begun(events), events);
    }

    fn set(&self, run: usize, status: Status, events: &[Event]) {
        self.had.borrow_mut()[run].take_in(&self.plan, &self.draw(run), events);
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
        self.note_begun(run, &events);
        events
    }
}

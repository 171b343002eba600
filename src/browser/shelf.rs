//! Where an experiment's runs are kept: in IndexedDB, or in memory if that will not take them.
//! It is used in the worker, so that no record passes through the page.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::database::{self, Change, ENTRIES, EXPERIMENTS, PLANS};
use crate::compare::archive::Entry;
use crate::compare::view::Listing;
use crate::compare::{Experiment, Plan, report};
use crate::recipe::json;
use crate::record::Event;
use crate::text::Message;

/// Entries read at a time, so that a big experiment is never all in memory.
const BATCH: usize = 500;

pub struct Shelf {
    pub experiment: Experiment,
    /// By run. They stand in for whatever storage has of the same runs.
    unsaved: RefCell<BTreeMap<usize, String>>,
    /// Whether storage has the plan.
    stored: Cell<bool>,
    /// Why some of it is not saved.
    pub trouble: RefCell<Option<Message>>,
}

impl Shelf {
    pub fn in_memory(experiment: Experiment, entries: BTreeMap<usize, String>) -> Self {
        Self { experiment, unsaved: entries.into(), stored: false.into(), trouble: None.into() }
    }

    pub async fn listing(id: &str) -> Result<Option<Listing>, Message> {
        let found = database::read(EXPERIMENTS, Some(database::key(id))).await?;
        found.first().map(|text| json::parse_stored(text)).transpose()
    }

    pub async fn open(id: &str) -> Result<Self, Message> {
        let plans = database::read(PLANS, Some(database::key(id))).await?;
        let found = plans.first().zip(Self::listing(id).await?);
        let (plan, listing) = found.ok_or_else(|| Message::new("compare.gone"))?;
        let experiment = Experiment::new(Plan::read(json::parse_stored(plan)?)?, listing.spent);
        experiment.pace.set(listing.pace);
        let shelf = Self { stored: true.into(), ..Self::in_memory(experiment, BTreeMap::new()) };
        for first in (0..shelf.experiment.plan.runs()).step_by(BATCH) {
            for text in
                database::read(ENTRIES, Some(database::parts(id, first..first + BATCH))).await?
            {
                Entry::read(&text)?.take_in(&shelf.experiment)?;
            }
        }
        Ok(shelf)
    }

    /// Whether another tab has run it on, or it has been deleted, since this one last saved.
    pub async fn is_stale(&self) -> bool {
        let is_whole = self.stored.get() && self.trouble.borrow().is_none();
        let ours = Some(report::listing(&self.experiment));
        is_whole && Self::listing(self.id()).await.is_ok_and(|theirs| theirs != ours)
    }

    /// Whether it is just this plan with just these entries.
    pub async fn holds(&self, plan: &Plan, entries: &BTreeMap<usize, String>) -> bool {
        let (mut theirs, mut same) = (entries.values(), self.experiment.plan == *plan);
        let compare = |ours: &str| {
            same &= theirs.next().is_some_and(|text| text == ours);
            Ok(())
        };
        self.each(compare).await.is_ok() && same && theirs.next().is_none()
    }

    pub fn id(&self) -> &str {
        &self.experiment.plan.id
    }

    /// Saves all that is not saved yet, or none of it.
    pub async fn store(&self) {
        let plan = || Change::Put(PLANS, self.id().into(), json::write(&self.experiment.plan));
        let mut changes = Vec::from_iter((!self.stored.get()).then(plan));
        changes
            .extend(self.unsaved.borrow().iter().map(|(run, text)| self.put(*run, text.clone())));
        let trouble = self.write(changes).await.err();
        if trouble.is_none() {
            self.stored.set(true);
            self.unsaved.take();
        }
        self.trouble.replace(trouble);
    }

    pub async fn save(&self, run: usize, events: Vec<Event>) {
        let text = json::write(&Entry { run, events });
        self.unsaved.borrow_mut().insert(run, text.clone());
        if self.stored.get() {
            match self.write(vec![self.put(run, text)]).await {
                Ok(()) => drop(self.unsaved.borrow_mut().remove(&run)),
                Err(cause) => drop(self.trouble.replace(Some(cause))),
            }
        }
    }

    pub async fn save_listing(&self) {
        if self.stored.get() {
            // Saving a run fails in the same way, and gives the warning.
            _ = self.write(Vec::new()).await;
        }
    }

    fn put(&self, run: usize, text: String) -> Change {
        Change::Put(ENTRIES, database::part_key(self.id(), run), text)
    }

    async fn write(&self, mut changes: Vec<Change>) -> Result<(), Message> {
        let listing = json::write(&report::listing(&self.experiment));
        changes.push(Change::Put(EXPERIMENTS, self.id().into(), listing));
        database::write(changes).await
    }

    pub async fn load(&self, run: usize) -> Result<Vec<Event>, Message> {
        let entry = self.entries(run, 1).await?.into_values().next();
        entry.map_or(Ok(Vec::new()), |text| Ok(Entry::read(&text)?.events))
    }

    /// Gives `visit` the text of every entry, in order.
    pub async fn each(
        &self,
        mut visit: impl FnMut(&str) -> Result<(), Message>,
    ) -> Result<(), Message> {
        for first in (0..self.experiment.plan.runs()).step_by(BATCH) {
            self.entries(first, BATCH).await?.values().try_for_each(|text| visit(text))?;
        }
        Ok(())
    }

    async fn entries(
        &self,
        first: usize,
        count: usize,
    ) -> Result<BTreeMap<usize, String>, Message> {
        let (runs, mut entries) = (first..first + count, BTreeMap::new());
        if self.stored.get() {
            for text in
                database::read(ENTRIES, Some(database::parts(self.id(), runs.clone()))).await?
            {
                entries.insert(Entry::run_of(&text)?, text);
            }
        }
        entries.extend(self.unsaved.borrow().range(runs).map(|(run, text)| (*run, text.clone())));
        Ok(entries)
    }
}

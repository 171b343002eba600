//! Where an experiment's runs are kept: in IndexedDB, or in memory if that will not take them.
//! It is used in the worker, so that no record passes through the page.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use futures::lock::Mutex;
use reflexion_browser::database::{self, Change, ENTRIES, EXPERIMENTS, PLANS};
use reflexion_core::experiment::view::{Listing, Saving};
use reflexion_core::recipe::json;
use reflexion_core::record::Event;
use reflexion_core::text::Message;
use reflexion_engine::compare::archive::Entry;
use reflexion_engine::compare::{Experiment, Plan, Status, report};

/// Entries read at a time, so that a big experiment is never all in memory.
const BATCH: usize = 500;
/// Entries written at a time when catching up, so that a little room is not wasted.
const LATE_BATCH: usize = 20;
const GONE: &str = "compare.gone";

pub struct Shelf {
    pub experiment: Experiment,
    /// By run. They stand in for whatever storage has of the same runs.
    unsaved: RefCell<BTreeMap<usize, String>>,
    /// Whether storage has the plan.
    stored: Cell<bool>,
    /// That of the listing that this tab last read or wrote.
    revision: Cell<u64>,
    /// Held while it takes in another tab's work, or writes late.
    catching_up: Mutex<()>,
    /// Why some of it is not saved. It stays until all is.
    pub trouble: RefCell<Option<Message>>,
}

impl Shelf {
    pub fn in_memory(experiment: Experiment, entries: BTreeMap<usize, String>) -> Self {
        Self {
            experiment,
            unsaved: entries.into(),
            stored: false.into(),
            revision: 0.into(),
            catching_up: Mutex::new(()),
            trouble: None.into(),
        }
    }

    pub async fn listing(id: &str) -> Result<Option<Listing>, Message> {
        let found = database::read(EXPERIMENTS, Some(database::key(id))).await?;
        found.first().map(|text| json::parse_stored(text)).transpose()
    }

    pub async fn open(id: &str) -> Result<Self, Message> {
        let plans = database::read(PLANS, Some(database::key(id))).await?;
        let found = plans.first().zip(Self::listing(id).await?);
        let (plan, listing) = found.ok_or_else(|| Message::new(GONE))?;
        let experiment = Experiment::new(Plan::read(json::parse_stored(plan)?)?, listing.spent);
        let shelf = Self { stored: true.into(), ..Self::in_memory(experiment, BTreeMap::new()) };
        shelf.take_in(listing).await?;
        Ok(shelf)
    }

    /// Takes in whatever another tab has saved since, unless its labels have been corrected: then it
    /// gives `false`, and must be opened anew. It fails if the experiment has been deleted.
    pub async fn follow(&self) -> Result<bool, Message> {
        if !self.stored.get() || self.saving().is_behind {
            return Ok(true);
        }
        let _alone = self.catching_up.lock().await;
        match Self::listing(self.id()).await {
            Ok(None) => Err(Message::new(GONE)),
            Ok(Some(theirs)) if theirs.lineage().corrections > self.saving().corrections => {
                Ok(false)
            }
            Ok(Some(theirs)) if theirs.revision > self.revision.get() => {
                self.take_in(theirs).await.map(|()| true)
            }
            _ => Ok(true),
        }
    }

    /// The entries are read after `listing` was, and so are no older.
    async fn take_in(&self, listing: Listing) -> Result<(), Message> {
        let (experiment, count) = (&self.experiment, self.experiment.plan.runs());
        for first in (0..count).step_by(BATCH) {
            let runs = first..count.min(first + BATCH);
            if experiment.statuses()[runs.clone()].iter().all(Status::is_settled) {
                continue;
            }
            for text in database::read(ENTRIES, Some(database::parts(self.id(), runs))).await? {
                if !experiment.statuses().get(Entry::run_of(&text)?).is_some_and(Status::is_settled)
                {
                    Entry::read(&text)?.update(experiment)?;
                }
            }
        }
        experiment.spent.set(listing.spent);
        experiment.terms.replace(listing.terms());
        self.revision.set(listing.revision);
        Ok(())
    }

    pub fn saving(&self) -> Saving {
        Saving {
            revision: self.revision.get(),
            is_behind: self.trouble.borrow().is_some(),
            corrections: self.experiment.plan.lineage.as_ref().map_or(0, |it| it.corrections),
        }
    }

    pub fn is_stored(&self) -> bool {
        self.stored.get()
    }

    /// With `experiment`, which has other labels, and the `entries` that those changed. They are
    /// saved together or not at all.
    pub async fn replaced(
        &self,
        experiment: Experiment,
        entries: &[Entry],
    ) -> Result<Self, Message> {
        let _alone = self.catching_up.lock().await;
        let entries: Vec<_> = entries.iter().map(|entry| (entry.run, json::write(entry))).collect();
        let mut unsaved = self.unsaved.borrow().clone();
        unsaved.extend(entries.clone());
        let shelf = Self {
            stored: self.stored.clone(),
            revision: self.revision.clone(),
            trouble: self.trouble.clone(),
            ..Self::in_memory(experiment, unsaved)
        };
        if shelf.stored.get() {
            let plan = Change::Put(PLANS, self.id().into(), json::write(&shelf.experiment.plan));
            shelf.write(&entries, Some(plan)).await?;
        }
        Ok(shelf)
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

    /// Saves all that is not saved yet. A new experiment is saved whole or not at all.
    pub async fn store(&self) -> Result<(), Message> {
        let _alone = self.catching_up.lock().await;
        // What has been deleted must not come back in part.
        let is_gone = self.stored.get() && Self::listing(self.id()).await == Ok(None);
        let result = if is_gone { Ok(()) } else { self.write_unsaved().await };
        self.trouble.replace(result.clone().err());
        result
    }

    async fn write_unsaved(&self) -> Result<(), Message> {
        loop {
            let is_new = !self.stored.get();
            let count = if is_new { usize::MAX } else { LATE_BATCH };
            let owned = |(run, text): (&usize, &String)| (*run, text.clone());
            let entries: Vec<_> = self.unsaved.borrow().iter().take(count).map(owned).collect();
            let plan = || Change::Put(PLANS, self.id().into(), json::write(&self.experiment.plan));
            self.write(&entries, is_new.then(plan)).await?;
            self.stored.set(true);
            if self.unsaved.borrow().is_empty() {
                return Ok(());
            }
        }
    }

    pub async fn save(&self, run: usize, events: Vec<Event>) {
        let text = json::write(&Entry { run, events });
        self.unsaved.borrow_mut().insert(run, text.clone());
        self.save_entries(&[(run, text)]).await;
    }

    /// What it has spent, and its terms.
    pub async fn save_listing(&self) {
        self.save_entries(&[]).await;
    }

    async fn save_entries(&self, entries: &[(usize, String)]) {
        if self.stored.get()
            && let Err(cause) = self.write(entries, None).await
        {
            self.trouble.replace(Some(cause));
        }
    }

    async fn write(
        &self,
        entries: &[(usize, String)],
        plan: Option<Change>,
    ) -> Result<(), Message> {
        self.revision.update(|revision| revision + 1);
        let listing =
            Listing { revision: self.revision.get(), ..report::listing(&self.experiment) };
        let listing = Change::Put(EXPERIMENTS, self.id().into(), json::write(&listing));
        let put = |(run, text): &(usize, String)| {
            Change::Put(ENTRIES, database::part_key(self.id(), *run), text.clone())
        };
        database::write(entries.iter().map(put).chain(plan).chain([listing]).collect()).await?;
        let mut unsaved = self.unsaved.borrow_mut();
        for (run, text) in entries {
            // The run may have gone on meanwhile.
            if unsaved.get(run) == Some(text) {
                unsaved.remove(run);
            }
        }
        Ok(())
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
        // Taken first: a late write may move them to storage behind the read.
        let unsaved = Vec::from_iter(
            self.unsaved.borrow().range(runs.clone()).map(|(run, text)| (*run, text.clone())),
        );
        if self.stored.get() {
            for text in database::read(ENTRIES, Some(database::parts(self.id(), runs))).await? {
                entries.insert(Entry::run_of(&text)?, text);
            }
        }
        entries.extend(unsaved);
        Ok(entries)
    }
}

//! The worker's side of Compare: the experiment that is open, and the page's commands about it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use futures::future::{AbortHandle, Abortable};
use serde_json::{Value, json};
use web_sys::Blob;

use crate::in_worker::{Remote, remotely};
use crate::shelf::Shelf;
use reflexion_browser::channel::{Inbox, Outbox};
use reflexion_browser::page::PageClock;
use reflexion_browser::{blobs, examples};
use reflexion_core::connection::Connection;
use reflexion_core::experiment::view::{Export, RECORDED, Snapshot};
use reflexion_core::experiment::{Pace, Spent};
use reflexion_core::protocol::{Command, Done, Proposal, Report, Setting};
use reflexion_core::record::Event;
use reflexion_core::text::{Locale, Message};
use reflexion_core::{Clock, experiment};
use reflexion_engine::compare::archive::{self, Entry};
use reflexion_engine::compare::report::{self, spreadsheet};
use reflexion_engine::compare::{self, Experiment, Gate, Lab, Pause, Plan};
use reflexion_engine::trials::{Checker, Model};

const RECORDED_SET: &str = "json-extraction";

struct Open {
    shelf: Shelf,
    sitting: RefCell<Option<Rc<Sitting>>>,
    /// Why its last sitting ended early.
    pause: RefCell<Option<Pause>>,
}

/// From a start or a resume to the next pause.
struct Sitting {
    gate: Gate,
    abort: AbortHandle,
    began: f64,
    finished_before: usize,
}

thread_local! {
    static OPEN: RefCell<Option<Rc<Open>>> = RefCell::default();
    /// By id: those that were open, and hold work that storage has not taken yet.
    static BEHIND: RefCell<BTreeMap<String, Rc<Open>>> = RefCell::default();
    /// A halt has come since the last order to run, whose sitting may not have begun yet.
    static HALTED: Cell<bool> = const { Cell::new(false) };
}

pub(super) async fn obey(command: Command, outbox: &Outbox, inbox: &mut Inbox) {
    let mut file = None;
    let result = perform(command, outbox, inbox, &mut file).await;
    outbox.send(&Report::Done(result.map_or_else(Done::Refused, Done::Gave)));
    file.inspect(|file| outbox.attach(file));
}

async fn perform(
    command: Command,
    outbox: &Outbox,
    inbox: &mut Inbox,
    file: &mut Option<Blob>,
) -> Result<Value, Message> {
    let outline = |open: Rc<Open>| json!(report::outline(&open.shelf.experiment.plan));
    Ok(match command {
        Command::Create(proposal, mut terms) => {
            let experiment = proposed(*proposal)?;
            let models = report::models(&experiment.plan);
            terms.prices.retain(|model, _| models.contains(model));
            experiment.terms.replace(terms);
            outline(keep(experiment, BTreeMap::new()).await)
        }
        Command::Once(proposal, pace, connection) => {
            let experiment = proposed(*proposal)?;
            let gate = Gate::new(pace, experiment.spent.clone(), false);
            sit(&experiment, None, &gate, connection, outbox, inbox).await?;
            report::totals(&experiment)
        }
        Command::Import(spare_id) => outline(import(inbox.attachment().await, spare_id).await?),
        Command::Outline(id) => outline(fresh(&id).await?),
        // Its task set is the same task, kept fit for today's models.
        Command::Setup(id) if id == RECORDED => examples::set(RECORDED_SET).await?,
        Command::Setup(id) => report::setup(&open(&id).await?.shelf.experiment),
        Command::Look(id) => json!(open(&id).await?.snapshot()),
        Command::Follow(id) if is_displaced(&id) => Value::Null,
        Command::Follow(id) => json!(open(&id).await?.shelf.saving()),
        Command::Adjust(id, terms) => {
            let shelf = &open(&id).await?.shelf;
            shelf.experiment.terms.replace(terms);
            shelf.save_listing().await;
            Value::Null
        }
        Command::Store(id) => {
            if let Some(open) = held(&id).or_else(|| behind(&id)) {
                open.shelf.store().await?;
                BEHIND.with_borrow_mut(|all| all.remove(&id));
            }
            Value::Null
        }
        Command::Run(id, pace, connection) => {
            HALTED.set(false);
            fresh(&id).await?.run(pace, connection, outbox, inbox).await.map(Value::from)?
        }
        Command::Pause(ref id) | Command::Stop(ref id) => {
            HALTED.set(true);
            held(id).inspect(|open| open.halt(matches!(command, Command::Stop(_))));
            Value::Null
        }
        Command::Reopen(id) => {
            let shelf = &fresh(&id).await?.shelf;
            for run in shelf.experiment.errors() {
                shelf.save(run, shelf.experiment.reopen(run, shelf.load(run).await?)).await;
            }
            Value::Null
        }
        Command::Record(id, run) => {
            let shelf = &open(&id).await?.shelf;
            json!(shelf.experiment.plan.record(run, shelf.load(run).await?))
        }
        Command::Export(id, kind) => {
            *file = Some(blobs::blob(&export(&open(&id).await?.shelf, kind).await?));
            Value::Null
        }
    })
}

fn proposed(proposal: Proposal) -> Result<Experiment, Message> {
    let Proposal { identity, document, design, model, notebook } = proposal;
    Ok(Experiment::new(Plan::new(identity, &document, design, model, notebook)?, Spent::default()))
}

fn hold(shelf: Shelf) -> Rc<Open> {
    make_open(Rc::new(Open { shelf, sitting: None.into(), pause: None.into() }))
}

fn make_open(open: Rc<Open>) -> Rc<Open> {
    if let Some(before) = OPEN.replace(Some(open.clone())) {
        before.halt(true);
        before.set_aside_if_behind();
    }
    open
}

async fn keep(experiment: Experiment, entries: BTreeMap<usize, String>) -> Rc<Open> {
    let shelf = Shelf::in_memory(experiment, entries);
    // The shelf remembers a refusal, and the page has it try again.
    _ = shelf.store().await;
    hold(shelf)
}

fn held(id: &str) -> Option<Rc<Open>> {
    OPEN.with_borrow(Clone::clone).filter(|open| open.shelf.id() == id)
}

fn is_displaced(id: &str) -> bool {
    held(id).is_none() && OPEN.with_borrow(Option::is_some)
}

fn behind(id: &str) -> Option<Rc<Open>> {
    BEHIND.with_borrow(|all| all.get(id).cloned())
}

/// Only [`fresh`] loads one, so that a late question about the last cannot displace the next.
async fn open(id: &str) -> Result<Rc<Open>, Message> {
    if is_displaced(id) {
        return Err(Message::new("compare.gone"));
    }
    fresh(id).await
}

/// As far as any tab has taken it.
async fn fresh(id: &str) -> Result<Rc<Open>, Message> {
    let open = match held(id).or_else(|| behind(id).map(make_open)) {
        Some(open) => open,
        None if id == RECORDED => {
            let (mut experiment, entries) =
                archive::read(&examples::get("sets/recording.json").await?)?;
            experiment.plan.id = RECORDED.to_owned();
            hold(Shelf::in_memory(experiment, entries))
        }
        None => hold(Shelf::open(id).await?),
    };
    if open.sitting.borrow().is_none() {
        open.shelf.follow().await?;
    }
    Ok(open)
}

/// A file never replaces a saved experiment: one that differs comes in beside it.
async fn import(file: Option<Blob>, spare_id: String) -> Result<Rc<Open>, Message> {
    let file = file.ok_or_else(|| Message::new("import.unreadable"))?;
    if file.size() > experiment::MAX_BYTES as f64 {
        return Err(Message::new("compare.too-large").with("limit", experiment::MAX_BYTES >> 20));
    }
    let (mut experiment, entries) = archive::read(&blobs::text(&file).await?)?;
    let id = experiment.plan.id.clone();
    if id == RECORDED || Shelf::listing(&id).await != Ok(None) {
        match Shelf::open(&id).await {
            Ok(saved) if saved.holds(&experiment.plan, &entries).await => return fresh(&id).await,
            _ => experiment.plan.id = spare_id,
        }
    }
    Ok(keep(experiment, entries).await)
}

async fn export(shelf: &Shelf, kind: Export) -> Result<String, Message> {
    let lens = &shelf.experiment.terms.borrow().lens();
    match kind {
        Export::Archive => {
            let mut writer = archive::Writer::new(&shelf.experiment);
            let add = |entry: &str| {
                writer.add(entry);
                Ok(())
            };
            shelf.each(add).await.map(|()| writer.finish())
        }
        Export::Table => {
            let mut writer = spreadsheet::Writer::new(&shelf.experiment, &lens.prices);
            let add = |entry: &str| Entry::read(entry).map(|one| writer.add(one.run, one.events));
            shelf.each(add).await.map(|()| writer.finish())
        }
        _ => Ok(report::file(&shelf.experiment, lens, kind)),
    }
}

impl Open {
    async fn run(
        self: Rc<Self>,
        pace: Pace,
        connection: Connection,
        outbox: &Outbox,
        inbox: &mut Inbox,
    ) -> Result<(), Message> {
        let (experiment, (abort, registration)) = (&self.shelf.experiment, AbortHandle::new_pair());
        let gate = Gate::new(pace, experiment.spent.clone(), true);
        let (began, finished_before) = (PageClock.now(), experiment.finished());
        let sitting = Rc::new(Sitting { gate, abort, began, finished_before });
        self.pause.take();
        experiment.terms.borrow_mut().pace = pace;
        HALTED.get().then(|| sitting.gate.close(Pause::Asked));
        self.sitting.replace(Some(sitting.clone()));
        self.shelf.save_listing().await;
        let work = sit(experiment, Some(&self.shelf), &sitting.gate, connection, outbox, inbox);
        let ended = Abortable::new(work, registration).await;
        if self.shelf.store().await.is_err() && held(self.shelf.id()).is_none() {
            self.clone().set_aside_if_behind();
        }
        self.pause.replace(sitting.gate.pause());
        self.sitting.take();
        ended.unwrap_or(Ok(()))
    }

    fn set_aside_if_behind(self: Rc<Self>) {
        if self.shelf.saving().is_behind {
            BEHIND.with_borrow_mut(|all| all.insert(self.shelf.id().to_owned(), self.clone()));
        }
    }

    fn halt(&self, abort: bool) {
        if let Some(sitting) = &*self.sitting.borrow() {
            sitting.gate.close(Pause::Asked);
            abort.then(|| sitting.abort.abort());
        }
    }

    fn snapshot(&self) -> Snapshot {
        let (experiment, sitting, now) =
            (&self.shelf.experiment, self.sitting.borrow(), PageClock.now());
        let left = experiment.plan.runs() - experiment.finished();
        let seconds_left = sitting.as_ref().and_then(|sitting| {
            let done = experiment.finished().saturating_sub(sitting.finished_before);
            // One group says little: its runs finish together, or not at all.
            let is_telling = done >= 2 * experiment.plan.arms.len();
            is_telling.then(|| (now - sitting.began) / 1000.0 / done as f64 * left as f64)
        });
        let terms = experiment.terms.borrow().clone();
        let mut snapshot = report::snapshot(experiment, &terms.lens(), seconds_left);
        let held = sitting.as_ref().and_then(|sitting| sitting.gate.held_for(now));
        let held =
            held.map(|wait| Message::new("pause.held").with("seconds", (wait / 1000.0).ceil()));
        // Whether it stands at a cap is a matter of the caps as they are now, in any tab.
        let at_cap =
            Pause::at_cap(terms.pace, experiment.spent.get()).filter(|_| sitting.is_none());
        let refusal = self.pause.borrow().clone();
        let refusal = refusal.filter(|pause| matches!(pause, Pause::Quota(_) | Pause::Failing(_)));
        let pause = refusal.or(at_cap).filter(|_| left > 0).map(|pause| pause.message());
        let unsaved = |cause| Message::new("results.unsaved").with_message("cause", cause);
        let notes = [self.shelf.trouble.borrow().clone().map(unsaved), pause, held];
        snapshot.saving = self.shelf.saving();
        if sitting.is_none() {
            snapshot.outlook = Locale::readers().during(|| report::outlook(experiment));
        }
        snapshot.notes.splice(..0, notes.into_iter().flatten());
        snapshot
    }
}

async fn sit(
    experiment: &Experiment,
    shelf: Option<&Shelf>,
    gate: &Gate,
    connection: Connection,
    outbox: &Outbox,
    inbox: &mut Inbox,
) -> Result<(), Message> {
    let setting = Setting { connection: Some(connection), ..Setting::default() };
    let work =
        async |remote: &Remote| compare::run(experiment, &Bench { remote, shelf }, gate).await;
    let ended = remotely(setting, outbox, inbox, work).await;
    ended.unwrap_or_else(|| Err(Message::new("worker.crashed")))
}

struct Bench<'a> {
    remote: &'a Remote,
    /// `None` to keep nothing.
    shelf: Option<&'a Shelf>,
}

impl Lab for Bench<'_> {
    fn model(&self) -> &impl Model {
        self.remote
    }

    fn checker(&self) -> &impl Checker {
        self.remote
    }

    fn clock(&self) -> &impl Clock {
        &PageClock
    }

    async fn wikipedia(&self, url: &str) -> Result<String, Message> {
        super::wikipedia::get(url).await
    }

    async fn load(&self, run: usize) -> Result<Vec<Event>, Message> {
        match self.shelf {
            Some(shelf) => shelf.load(run).await,
            None => Ok(Vec::new()),
        }
    }

    async fn save(&self, run: usize, events: &[Event]) {
        if let Some(shelf) = self.shelf {
            shelf.save(run, events.to_vec()).await;
        }
    }

    async fn save_spent(&self) {
        if let Some(shelf) = self.shelf {
            shelf.save_listing().await;
        }
    }
}

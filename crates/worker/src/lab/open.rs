//! The one experiment that is open, and its sittings.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use futures::future::{AbortHandle, Abortable};
use reflexion_browser::channel::{Inbox, Outbox};
use reflexion_browser::{PageClock, site};
use reflexion_core::Clock;
use reflexion_core::connection::Connections;
use reflexion_core::experiment::Pace;
use reflexion_core::experiment::view::{RECORDED, Snapshot};
use reflexion_core::text::{Locale, Message};
use reflexion_engine::compare::{Experiment, Gate, Pause, archive, report, versions};

use super::bench::sit;
use super::shelf::Shelf;

pub struct Open {
    pub shelf: Shelf,
    sitting: RefCell<Option<Rc<Sitting>>>,
    /// Why its last sitting ended early.
    pause: RefCell<Option<Pause>>,
    /// Why saved replies alone did not finish it.
    shortfall: RefCell<Vec<Message>>,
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

fn hold(shelf: Shelf) -> Rc<Open> {
    make_open(Open::new(shelf, Vec::new()))
}

/// `shelf` takes the place of the one with its id, wherever that is held.
pub fn replace(shelf: Shelf, shortfall: Vec<Message>) -> Rc<Open> {
    let new = Open::new(shelf, shortfall);
    let id = new.shelf.id();
    BEHIND.with_borrow_mut(|all| all.remove(id));
    match held(id) {
        Some(_) => OPEN.set(Some(new.clone())),
        None => new.clone().set_aside_if_behind(),
    }
    new
}

fn make_open(open: Rc<Open>) -> Rc<Open> {
    if let Some(before) = OPEN.replace(Some(open.clone())) {
        before.halt(true);
        before.set_aside_if_behind();
    }
    open
}

pub async fn keep(experiment: Experiment, entries: BTreeMap<usize, String>) -> Rc<Open> {
    let shelf = Shelf::in_memory(experiment, entries);
    // The shelf remembers a refusal, and the page has it try again.
    _ = shelf.store().await;
    hold(shelf)
}

pub fn held(id: &str) -> Option<Rc<Open>> {
    OPEN.with_borrow(Clone::clone).filter(|open| open.shelf.id() == id)
}

pub fn is_displaced(id: &str) -> bool {
    held(id).is_none() && OPEN.with_borrow(Option::is_some)
}

pub fn behind(id: &str) -> Option<Rc<Open>> {
    BEHIND.with_borrow(|all| all.get(id).cloned())
}

/// Only [`fresh`] loads one, so that a late question about the last cannot displace the next.
pub async fn open(id: &str) -> Result<Rc<Open>, Message> {
    if is_displaced(id) {
        return Err(Message::new("compare.gone"));
    }
    fresh(id).await
}

/// As far as any tab has taken it.
pub async fn fresh(id: &str) -> Result<Rc<Open>, Message> {
    let open = match held(id).or_else(|| behind(id).map(make_open)) {
        Some(open) => open,
        None if id == RECORDED => {
            let (mut experiment, entries) =
                archive::read(&site::text("sets/recording.json").await?)?;
            experiment.plan.id = RECORDED.to_owned();
            hold(Shelf::in_memory(experiment, entries))
        }
        None => hold(Shelf::open(id).await?),
    };
    let is_idle = open.sitting.borrow().is_none();
    if !is_idle || open.shelf.follow().await? {
        return Ok(open);
    }
    // This tab may have corrected it, or opened it anew, meanwhile.
    let newer = || held(id).filter(|now| !Rc::ptr_eq(now, &open));
    if let Some(now) = newer() {
        return Ok(now);
    }
    let shelf = Shelf::open(id).await?;
    Ok(newer().unwrap_or_else(|| replace(shelf, Vec::new())))
}

/// Writes what storage has refused of the experiment `id`, which need not be the open one.
pub async fn store(id: &str) -> Result<(), Message> {
    if let Some(open) = held(id).or_else(|| behind(id)) {
        open.shelf.store().await?;
        BEHIND.with_borrow_mut(|all| all.remove(id));
    }
    Ok(())
}

/// Goes on with the experiment `id` until it finishes or is halted. Without `connections`, it goes
/// as far as saved replies do.
pub async fn run(
    id: &str,
    pace: Pace,
    connections: Option<Connections>,
    outbox: &Outbox,
    inbox: &mut Inbox,
) -> Result<(), Message> {
    HALTED.set(false);
    fresh(id).await?.run(pace, connections, outbox, inbox).await
}

/// Lets no further request begin. With `abort`, those under way end too.
pub fn halt(id: &str, abort: bool) {
    HALTED.set(true);
    held(id).inspect(|open| open.halt(abort));
}

impl Open {
    fn new(shelf: Shelf, shortfall: Vec<Message>) -> Rc<Self> {
        Rc::new(Self {
            shelf,
            sitting: None.into(),
            pause: None.into(),
            shortfall: shortfall.into(),
        })
    }

    async fn run(
        self: Rc<Self>,
        pace: Pace,
        connections: Option<Connections>,
        outbox: &Outbox,
        inbox: &mut Inbox,
    ) -> Result<(), Message> {
        let (experiment, (abort, registration)) = (&self.shelf.experiment, AbortHandle::new_pair());
        let gate = Gate::new(pace, experiment.spent.clone(), true);
        let (began, finished_before) = (PageClock.now(), experiment.finished());
        let sitting = Rc::new(Sitting { gate, abort, began, finished_before });
        self.pause.take();
        self.shortfall.take();
        let is_rescoring = connections.is_none();
        experiment.terms.borrow_mut().pace = pace;
        HALTED.get().then(|| sitting.gate.close(Pause::Asked));
        self.sitting.replace(Some(sitting.clone()));
        self.shelf.save_listing().await;
        let work = sit(experiment, Some(&self.shelf), &sitting.gate, connections, outbox, inbox);
        let ended = Abortable::new(work, registration).await;
        if self.shelf.store().await.is_err() && held(self.shelf.id()).is_none() {
            self.clone().set_aside_if_behind();
        }
        if is_rescoring && sitting.gate.pause().is_none() {
            self.shortfall.replace(versions::shortfall(experiment, 0..experiment.plan.runs()));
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

    pub fn snapshot(&self) -> Snapshot {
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
        snapshot
            .notes
            .splice(..0, notes.into_iter().flatten().chain(self.shortfall.borrow().clone()));
        snapshot
    }
}

//! Work that storage has not taken yet. It is offered again until it is.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use reflexion_browser::{PageClock, database};
use reflexion_core::Clock;
use reflexion_core::text::Message;
use wasm_bindgen_futures::spawn_local;

/// Room can also come from another tab, or from outside the browser.
const AGAIN_MS: u32 = 3000;
/// The most of the time that trying again may take.
const SHARE: f64 = 0.05;

type Write = Rc<dyn Fn() -> LocalBoxFuture<'static, Result<(), Message>>>;

struct Debt {
    write: Write,
    /// Why the last try failed. `None` during the first.
    cause: Option<Message>,
    under_way: bool,
}

#[derive(Default)]
struct Backlog {
    debts: BTreeMap<String, Debt>,
    is_waiting: bool,
    /// How long the last round of tries took.
    round_ms: f64,
    listener: Option<Rc<dyn Fn()>>,
}

thread_local! {
    static BACKLOG: RefCell<Backlog> = RefCell::default();
}

/// Has `listener` told whenever [`trouble`] may have changed, or late work has been saved.
pub fn watch(listener: impl Fn() + 'static) {
    BACKLOG.with_borrow_mut(|backlog| backlog.listener = Some(Rc::new(listener)));
}

/// Why some work is not saved, if some is not.
pub fn trouble() -> Option<Message> {
    BACKLOG.with_borrow(|backlog| backlog.debts.values().find_map(|debt| debt.cause.clone()))
}

/// Calls `write` now, and again until it works. Gives how the first call went.
/// It replaces any earlier write of that `name`, so it must save all that the earlier one would have.
pub async fn keep<F: Future<Output = Result<(), Message>> + 'static>(
    name: String,
    write: impl Fn() -> F + 'static,
) -> Result<(), Message> {
    enter(name, Rc::new(move || write().boxed_local())).await
}

async fn enter(name: String, write: Write) -> Result<(), Message> {
    BACKLOG.with_borrow_mut(|backlog| {
        let cause = backlog.debts.remove(&name).and_then(|debt| debt.cause);
        backlog.debts.insert(name.clone(), Debt { write: write.clone(), cause, under_way: true });
    });
    let result = write().await;
    let is_news = BACKLOG.with_borrow_mut(|backlog| {
        let debt = backlog.debts.get_mut(&name).filter(|debt| Rc::ptr_eq(&debt.write, &write))?;
        debt.under_way = false;
        let before = std::mem::replace(&mut debt.cause, result.clone().err());
        let is_news = before != debt.cause;
        if result.is_ok() {
            backlog.debts.remove(&name);
        } else if !std::mem::replace(&mut backlog.is_waiting, true) {
            spawn_local(wait().boxed_local());
        }
        Some(is_news)
    });
    if is_news == Some(true) {
        tell();
    }
    result
}

/// Gives up on the write of that `name`, because its work has been deleted.
pub fn forget(name: &str) {
    if BACKLOG.with_borrow_mut(|backlog| backlog.debts.remove(name)).is_some() {
        tell();
    }
}

/// Tries every write that has failed, for when room has just been made.
pub async fn retry() {
    database::recount().await;
    let names: Vec<_> = BACKLOG.with_borrow(|backlog| backlog.debts.keys().cloned().collect());
    for name in names {
        let write = BACKLOG.with_borrow(|backlog| {
            backlog.debts.get(&name).filter(|debt| !debt.under_way).map(|debt| debt.write.clone())
        });
        if let Some(write) = write {
            _ = enter(name, write).await;
        }
    }
}

async fn wait() {
    let rest = BACKLOG.with_borrow(|backlog| backlog.round_ms / SHARE) as u32;
    PageClock.sleep(rest.clamp(AGAIN_MS, 10 * AGAIN_MS)).await;
    BACKLOG.with_borrow_mut(|backlog| backlog.is_waiting = false);
    let began = PageClock.now();
    retry().await;
    BACKLOG.with_borrow_mut(|backlog| backlog.round_ms = PageClock.now() - began);
}

fn tell() {
    BACKLOG.with_borrow(|backlog| backlog.listener.clone()).inspect(|listener| listener());
}

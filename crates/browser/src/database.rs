//! IndexedDB, as stores of JSON text. `docs/formats.md` has the layout.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::pin::pin;
use std::rc::Rc;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{Either, LocalBoxFuture, Shared, select};
use idb::{Database, DatabaseEvent, Factory, KeyRange, ObjectStoreParams, TransactionMode};
use js_sys::{Array, Promise};
use reflexion_core::Clock;
use reflexion_core::text::Message;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::DomException;

use crate::clock::PageClock;
use crate::embed::is_embedded;

/// Which keys of a store are meant.
pub type Query = idb::Query;

const NAME: &str = "reflexion-playground";
const VERSION: u32 = 3;
/// Some browsers never answer when storage is blocked.
const OPEN_MS: u32 = 5000;

// The stores.
pub const DRAFTS: &str = "drafts";
pub const RUNS: &str = "runs";
pub const LISTINGS: &str = "listings";
pub const EVENTS: &str = "events";
pub const NOTES: &str = "notes";
pub const EXPERIMENTS: &str = "experiments";
pub const PLANS: &str = "plans";
pub const ENTRIES: &str = "entries";
pub const SETUP: &str = "setup";
const STORES: [&str; 9] =
    [DRAFTS, RUNS, LISTINGS, EVENTS, NOTES, EXPERIMENTS, PLANS, ENTRIES, SETUP];

/// One step of a [`write`], in the store that it names.
pub enum Change {
    Put(&'static str, JsValue, String),
    /// Fails where `Put` would overwrite.
    Add(&'static str, JsValue, String),
    Delete(&'static str, Query),
}

type Opening = Shared<LocalBoxFuture<'static, Result<Rc<Database>, Message>>>;

thread_local! {
    static OPENING: RefCell<Option<Opening>> = RefCell::default();
}

/// Opens the database ahead of need: a first save that had to create it could lose a race with a reload.
pub async fn prepare() {
    _ = database().await;
}

async fn database() -> Result<Rc<Database>, Message> {
    if is_embedded() {
        return Err(Message::new("storage.unavailable"));
    }
    let start = || open().map(|opened| opened.map(Rc::new).map_err(explain)).boxed_local().shared();
    let opening = OPENING.with_borrow_mut(|opening| opening.get_or_insert_with(start).clone());
    thread_local! {
        static PATIENCE: Shared<LocalBoxFuture<'static, ()>> = PageClock.sleep(OPEN_MS).boxed_local().shared();
    }
    // The wait is shared too: once it is spent, no save holds up a run again.
    match select(opening, pin!(PATIENCE.with(Shared::clone))).await {
        Either::Left((opened, _)) => opened,
        Either::Right(_) => Err(Message::new("storage.unavailable")),
    }
}

async fn open() -> Result<Database, idb::Error> {
    let mut request = Factory::new()?.open(NAME, Some(VERSION))?;
    request.on_upgrade_needed(|event| {
        if let Ok(database) = event.database() {
            // A store that an earlier version made is refused, and stays as it is.
            for store in STORES {
                _ = database.create_object_store(store, ObjectStoreParams::new());
            }
        }
    });
    let mut database = request.await?;
    // A newer page in another tab cannot upgrade the database while this one holds it open.
    database.on_version_change(|event| event.database().iter().for_each(Database::close));
    Ok(database)
}

fn explain(error: idb::Error) -> Message {
    let name = match &error {
        idb::Error::DomException(exception) => exception.name(),
        idb::Error::AddFailed(thrown) | idb::Error::UpdateFailed(thrown) => {
            thrown.dyn_ref().map(DomException::name).unwrap_or_default()
        }
        _ => String::new(),
    };
    if name == "QuotaExceededError" {
        Message::new("storage.full")
    } else if name == "VersionError" {
        Message::new("storage.newer")
    } else {
        Message::new("storage.unavailable")
    }
}

#[wasm_bindgen]
extern "C" {
    /// Missing in a worker, and on plain http.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "storage"])]
    fn persist() -> Result<Promise, JsValue>;
}

/// Asks the browser not to clear this site's data when it runs short of room. Firefox asks the
/// person in turn, so this waits until there is work to keep.
pub fn ask_to_persist() {
    thread_local! {
        static ASKED: Cell<bool> = const { Cell::new(false) };
    }
    if !is_embedded()
        && !ASKED.replace(true)
        && let Ok(asking) = persist()
    {
        spawn_local(JsFuture::from(asking).map(drop));
    }
}

/// All of `changes`, or none. An embed saves nothing, and that is no failure.
pub async fn write(changes: Vec<Change>) -> Result<(), Message> {
    if is_embedded() {
        return Ok(());
    }
    let database = database().await?;
    let touches = |store: &&str| {
        use Change::*;
        changes.iter().any(|(Put(name, ..) | Add(name, ..) | Delete(name, _))| name == store)
    };
    let stores: Vec<&str> = STORES.into_iter().filter(touches).collect();
    // The forms of Compare are saved even by a visit that changes nothing.
    if stores != [SETUP] {
        ask_to_persist();
    }
    let transaction = database.transaction(&stores, TransactionMode::ReadWrite).map_err(explain)?;
    let store = |name| transaction.object_store(name);
    let queued = changes.into_iter().try_for_each(|change| match change {
        Change::Put(name, key, text) => store(name)?.put(&text.into(), Some(&key)).map(drop),
        Change::Add(name, key, text) => store(name)?.add(&text.into(), Some(&key)).map(drop),
        Change::Delete(name, keys) => store(name)?.delete(keys).map(drop),
    });
    if let Err(error) = queued {
        _ = transaction.abort();
        return Err(explain(error));
    }
    // Committing at once, not when the event loop next idles, is what survives a quick reload.
    let mut transaction = transaction.commit().map_err(explain)?;
    // The library's own future ends at a request's error, before the abort that gives the cause.
    let [(complete, completed), (abort, aborted)] = [(); 2].map(|()| oneshot::channel());
    transaction.on_complete(move |_| _ = complete.send(()));
    transaction.on_abort(move |_| _ = abort.send(()));
    match (select(completed, aborted).await, transaction.error()) {
        (Either::Left(_), _) => Ok(()),
        (_, Some(error)) if error.name() == "ConstraintError" => {
            Err(Message::new("storage.conflict"))
        }
        // Not every browser calls the want of room by its name.
        _ => Err(Message::new("storage.full")),
    }
}

/// Chromium can go on counting what was deleted against the quota until a further write succeeds.
/// This one changes nothing, and so needs no room.
pub async fn recount() {
    _ = write(vec![Change::Delete(SETUP, key("nothing"))]).await;
}

/// The values under `keys`, or all of them, in key order.
pub async fn read(store: &str, keys: Option<Query>) -> Result<Vec<String>, Message> {
    let database = database().await?;
    let values = async {
        let transaction = database.transaction(&[store], TransactionMode::ReadOnly)?;
        transaction.object_store(store)?.get_all(keys, None)?.await
    };
    Ok(values.await.map_err(explain)?.iter().filter_map(JsValue::as_string).collect())
}

/// Just the key `id`.
pub fn key(id: &str) -> Query {
    Query::Key(id.into())
}

/// The text keys that start with `prefix`.
pub fn starting_with(prefix: &str) -> Query {
    let (first, last) = (prefix.into(), format!("{prefix}\u{FFFF}").into());
    Query::KeyRange(KeyRange::bound(&first, &last, None, None).expect("the range is in order"))
}

/// The key of a run's event, or of an experiment's entry.
pub fn part_key(id: &str, position: usize) -> JsValue {
    Array::of2(&id.into(), &(position as f64).into()).into()
}

/// The [`part_key`]s of `id` at `positions`, which is not empty.
pub fn parts(id: &str, positions: Range<usize>) -> Query {
    let [first, last] = [positions.start, positions.end - 1].map(|at| part_key(id, at));
    Query::KeyRange(KeyRange::bound(&first, &last, None, None).expect("the range is in order"))
}

/// Every [`part_key`] of `id`.
pub fn all_parts(id: &str) -> Query {
    parts(id, 0..usize::MAX)
}

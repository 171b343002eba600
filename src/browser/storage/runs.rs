//! Saving a run as it grows.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use futures::lock::Mutex;
use reflexion_browser::database::{self, Change, EVENTS, LISTINGS, RUNS};
use reflexion_core::recipe::json;
use reflexion_core::record::{Event, Record};
use reflexion_core::text::Message;
use reflexion_workbench::files::stored::Listing;

use super::{backlog, bin};
use crate::browser::page;

/// Another tab has continued or deleted the run.
const CONFLICT: &str = "storage.conflict";

thread_local! {
    /// Runs whose latest events storage has refused, by their id in the library.
    static REFUSED: RefCell<BTreeMap<String, Record>> = RefCell::default();
}

fn name(id: &str) -> String {
    format!("run:{id}")
}

/// The whole of a run that is waiting for room.
pub(super) fn waiting(id: &str) -> Option<Record> {
    REFUSED.with_borrow(|refused| refused.get(id).cloned())
}

/// The line of the whole run, where `stored` is that of the part that had room.
pub(super) fn latest(stored: Listing) -> Listing {
    REFUSED.with_borrow(|refused| refused.get(&stored.id).map_or(stored, Listing::of))
}

pub(super) async fn delete(id: &str) -> Result<(), Message> {
    backlog::forget(&name(id));
    REFUSED.with_borrow_mut(|refused| refused.remove(id));
    database::write(vec![
        Change::Delete(RUNS, database::key(id)),
        Change::Delete(LISTINGS, database::key(id)),
        Change::Delete(EVENTS, database::all_parts(id)),
    ])
    .await
}

struct Saved {
    events: usize,
    /// The id that it goes on under, once another tab has continued or deleted the original.
    copy: Option<String>,
}

/// Locked during a write, so that a late one and a new one do not both add the same events.
pub struct Saver(Rc<Mutex<Saved>>);

impl Saver {
    /// For a run whose first `events` are in the library.
    pub fn new(events: usize) -> Self {
        Self(Rc::new(Mutex::new(Saved { events, copy: None })))
    }

    /// Saves what is new in `record`, now or once there is room. Gives its id in the library.
    pub async fn save(&self, record: &Record) -> (String, Result<(), Message>) {
        let (saved, id) = (self.0.clone(), record.header.id.clone());
        bin::take_out(bin::Kind::Run, saved.lock().await.copy.as_ref().unwrap_or(&id));
        let record = record.clone();
        let result = backlog::keep(name(&id), move || write(saved.clone(), record.clone())).await;
        (self.0.lock().await.copy.clone().unwrap_or(id), result)
    }
}

async fn write(saved: Rc<Mutex<Saved>>, mut record: Record) -> Result<(), Message> {
    let mut saved = saved.lock().await;
    record.header.id = saved.copy.clone().unwrap_or(record.header.id);
    let mut result = append(&record, saved.events).await;
    if result.as_ref().is_err_and(|cause| cause.code == CONFLICT) {
        REFUSED.with_borrow_mut(|refused| refused.remove(&record.header.id));
        record.header.id = page::new_id();
        *saved = Saved { events: 0, copy: Some(record.header.id.clone()) };
        result = append(&record, 0).await;
    }
    let (id, events) = (record.header.id.clone(), record.events.len());
    REFUSED.with_borrow_mut(|refused| match result {
        Ok(()) => refused.remove(&id),
        Err(_) => refused.insert(id, record),
    });
    result.map(|()| saved.events = events)
}

/// Saves the events from position `from` on. Those before it must be saved already.
async fn append(record: &Record, from: usize) -> Result<(), Message> {
    let id = &record.header.id;
    // The last saved event must be there, and none after it: another tab may have deleted the run or
    // gone on with it. A read that fails is left to the write, which in an embed is no failure.
    if from > 0 {
        let ends = database::read(EVENTS, Some(database::parts(id, from - 1..from + 1))).await;
        if ends.is_ok_and(|found| found.len() != 1) {
            return Err(Message::new(CONFLICT));
        }
    }
    let events = record.events.iter().skip(from);
    // Two tabs that both go on with a run must not interleave their events.
    let add =
        |event: &Event| Change::Add(EVENTS, database::part_key(id, event.seq), json::write(event));
    let mut changes: Vec<_> = events.map(add).collect();
    changes.push(Change::Put(LISTINGS, id.into(), json::write(&Listing::of(record))));
    if from == 0 {
        changes.push(Change::Put(RUNS, id.into(), json::write(&record.header)));
    }
    database::write(changes).await
}

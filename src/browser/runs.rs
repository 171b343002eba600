//! Saving a run as it grows.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use futures::lock::Mutex;

use super::{backlog, bin, library};
use reflexion_browser::page;
use reflexion_core::record::Record;
use reflexion_core::text::Message;
use reflexion_workbench::files::stored::Listing;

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

/// Gives up on saving a run, because it has been deleted.
pub(super) fn forget(id: &str) {
    backlog::forget(&name(id));
    REFUSED.with_borrow_mut(|refused| refused.remove(id));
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
    let mut result = library::save_run(&record, saved.events).await;
    if result.as_ref().is_err_and(library::is_conflict) {
        REFUSED.with_borrow_mut(|refused| refused.remove(&record.header.id));
        record.header.id = page::new_id();
        *saved = Saved { events: 0, copy: Some(record.header.id.clone()) };
        result = library::save_run(&record, 0).await;
    }
    let (id, events) = (record.header.id.clone(), record.events.len());
    REFUSED.with_borrow_mut(|refused| match result {
        Ok(()) => refused.remove(&id),
        Err(_) => refused.insert(id, record),
    });
    result.map(|()| saved.events = events)
}

//! Saving a run as it grows.

use std::rc::Rc;

use futures::lock::Mutex;

use super::{backlog, bin, library, page};
use crate::record::Record;
use crate::text::Message;

pub(super) fn name(id: &str) -> String {
    format!("run:{id}")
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
        record.header.id = page::new_id();
        *saved = Saved { events: 0, copy: Some(record.header.id.clone()) };
        result = library::save_run(&record, 0).await;
    }
    result.map(|()| saved.events = record.events.len())
}

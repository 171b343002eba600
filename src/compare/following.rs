//! What keeps the view, other tabs and storage in step with an experiment.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use futures::future::join;
use leptos::prelude::*;
use reflexion_browser::PageClock;
use reflexion_core::Clock;
use reflexion_core::protocol::Command;
use reflexion_core::text::Message;

use crate::browser::storage::backlog;
use crate::browser::workers::experiments::{self, Lock};

const LONGEST_MS: f64 = 4000.0;
/// The most of the time that looking may take.
const LOOKING_SHARE: f64 = 0.03;

/// Never ends.
pub(super) async fn keep_looking<T>(shortest_ms: f64, look: impl AsyncFn()) -> T {
    let mut wait = shortest_ms;
    loop {
        PageClock.sleep(wait as u32).await;
        let began = PageClock.now();
        look().await;
        wait = ((PageClock.now() - began) / LOOKING_SHARE).clamp(shortest_ms, LONGEST_MS);
    }
}

type LockSlot = RefCell<Option<Lock>>;

/// By id, the experiments that storage has not taken all of. The backlog holds each one's lock.
#[derive(Clone, Copy)]
pub(super) struct Behind(StoredValue<BTreeMap<String, Weak<LockSlot>>, LocalStorage>);

impl Default for Behind {
    fn default() -> Self {
        Self(StoredValue::new_local(BTreeMap::new()))
    }
}

impl Behind {
    fn holds(self, id: &str) -> bool {
        self.0.read_value().get(id).is_some_and(|lock| lock.strong_count() > 0)
    }

    /// Why it is another tab's for now, if it is.
    pub(super) async fn claim_elsewhere(self, id: &str) -> Option<Message> {
        let (is_running, unsaved) = join(Lock::is_running(id), self.unsaved_elsewhere(id)).await;
        is_running.then(|| Message::new("results.elsewhere")).or(unsaved)
    }

    pub(super) async fn unsaved_elsewhere(self, id: &str) -> Option<Message> {
        let is_theirs = !self.holds(id) && Lock::is_unsaved(id).await;
        (is_theirs && !self.holds(id)).then(|| Message::new("results.unsaved-elsewhere"))
    }

    /// Has the worker write what is unsaved, now and until that works. Until then, no other tab may
    /// resume it, as that would pay for those replies again.
    pub(super) async fn store(self, id: String) {
        if self.holds(&id) {
            return;
        }
        let (name, lock) = (format!("experiment:{id}"), Rc::new(RefCell::new(None)));
        self.0.write_value().insert(id.clone(), Rc::downgrade(&lock));
        let write = move || {
            let (id, lock) = (id.clone(), lock.clone());
            async move {
                let stored = experiments::tell(Command::Store(id.clone())).await;
                if stored.is_err() && lock.borrow().is_none() {
                    lock.replace(Lock::for_unsaved(&id).await);
                }
                stored.map(drop)
            }
        };
        _ = backlog::keep(name, write).await;
    }
}

//! Keeping the view, other tabs and storage in step with an experiment.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use futures::future::{abortable, join};
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::PageClock;
use reflexion_core::Clock;
use reflexion_core::experiment::view::{RECORDED, Saving};
use reflexion_core::protocol::Command;
use reflexion_core::text::Message;

use super::Comparison;
use crate::browser::storage::backlog;
use crate::browser::workers::experiments::{self, Lock};

/// Between two looks at an experiment that another tab may be running, at the least.
const FOLLOW_MS: f64 = 1000.0;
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

impl Comparison {
    /// For as long as the calling view is on show.
    pub fn follow_other_tabs(self) {
        let look = async move || {
            if !document().hidden() {
                self.follow().await;
            }
        };
        let (looking, handle) = abortable(keep_looking::<()>(FOLLOW_MS, look));
        spawn_local(async move { _ = looking.await });
        on_cleanup(move || handle.abort());
    }

    pub(super) async fn follow(self) {
        let is_idle = || !self.running.get_untracked();
        let Some(id) = self.id().filter(|id| id != RECORDED && is_idle()) else { return };
        // Asked first: whatever a tab saved before it let go is then seen too.
        let elsewhere = self.claim_elsewhere(&id).await;
        let saving = experiments::ask::<Option<Saving>>(Command::Follow(id.clone())).await;
        let is_current = || self.id().as_ref() == Some(&id) && is_idle();
        match saving {
            _ if !is_current() => return,
            Ok(Some(saving)) if saving != self.snapshot.read_untracked().saving => {
                self.look().await
            }
            Err(cause) if cause.code == "compare.gone" => {
                self.forget(&id);
                return self.setup.notices.error(cause);
            }
            _ => {}
        }
        if is_current() && *self.elsewhere.read_untracked() != elsewhere {
            self.elsewhere.set(elsewhere);
        }
    }

    async fn claim_elsewhere(self, id: &str) -> Option<Message> {
        let (is_running, unsaved) = join(Lock::is_running(id), self.unsaved_elsewhere(id)).await;
        is_running.then(|| Message::new("results.elsewhere")).or(unsaved)
    }

    pub(super) async fn unsaved_elsewhere(self, id: &str) -> Option<Message> {
        let is_theirs = !self.behind.holds(id) && Lock::is_unsaved(id).await;
        (is_theirs && !self.behind.holds(id)).then(|| Message::new("results.unsaved-elsewhere"))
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

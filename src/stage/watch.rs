//! Values for the parts of the stage that come by the dozen.
//!
//! A change to a memo's source wakes every view that hangs on the memo, if only to learn that it
//! has nothing to do. With a card for each trial, a step would cost more the longer the run. A
//! watched value is worked out by one effect, and wakes its views only if it differs.

use std::collections::BTreeMap;

use leptos::prelude::*;

use super::player::Player;

type Refresh = Box<dyn Fn() + Send + Sync>;

#[derive(Clone, Copy)]
pub(super) struct Watcher {
    /// Oldest first, so that a value can be worked out from one that was watched before it.
    values: StoredValue<BTreeMap<u32, Refresh>>,
    count: StoredValue<u32>,
}

impl Watcher {
    pub fn new(player: Player) -> Self {
        let values = StoredValue::new(BTreeMap::<u32, Refresh>::new());
        Effect::new(move || {
            player.state.with(|_| ());
            _ = (player.step.get(), player.settled.get(), player.session.running.get());
            untrack(|| values.read_value().values().for_each(|refresh| refresh()));
        });
        Self { values, count: StoredValue::new(0) }
    }

    /// `read` is called again whenever playback shows another state or step.
    pub fn watch<T: PartialEq + Send + Sync + 'static>(
        self,
        read: impl Fn() -> T + Send + Sync + 'static,
    ) -> ReadSignal<T> {
        let (value, set) = signal(untrack(&read));
        self.keep(Box::new(move || {
            let now = read();
            if now != *value.read_untracked() {
                set.set(now);
            }
        }));
        value
    }

    /// Until the view that is being made is gone.
    fn keep(self, refresh: Refresh) {
        self.count.update_value(|count| *count += 1);
        let key = self.count.get_value();
        self.values.write_value().insert(key, refresh);
        on_cleanup(move || _ = self.values.try_update_value(|values| values.remove(&key)));
    }
}

//! Which tab hosts the room. There is never more than one.

use js_sys::Math;
use reflexion_browser::PageClock;
use reflexion_core::Clock;

use crate::browser::page;
use crate::browser::storage::settings::Scope;
use crate::browser::workers::experiments::Lock;

/// The setting that names the latest host, for as long as a room is open.
const HOST: &str = "room.host";
const LOOK_MS: f64 = 800.0;
/// How often in a row another tab finds the seat empty before it takes it. The host may be reloading.
const LOOKS: u32 = 5;

/// Whether a room has been opened in this browser, and not closed.
pub fn was_open() -> bool {
    Scope::Device.get(HOST).is_some()
}

/// It is free again when this is dropped, or the tab goes.
pub struct Seat {
    token: String,
    _lock: Lock,
}

impl Seat {
    pub async fn take() -> Option<Self> {
        Some(Self { _lock: Lock::for_room().await?, token: page::new_id() })
    }

    /// Takes it once it is free and this tab `is_fit`. `None` if the room is closed first.
    pub async fn wait(is_fit: impl Fn() -> bool) -> Option<Self> {
        let mut empty = 0;
        loop {
            // Two tabs that ask at the same moment may both be refused.
            PageClock.sleep((LOOK_MS * (1.0 + Math::random() / 2.0)) as u32).await;
            let was_host = Scope::Device.get(HOST)? == Scope::Tab.get(HOST).unwrap_or_default();
            empty = if Lock::is_room_held().await { 0 } else { empty + 1 };
            if (was_host || empty >= LOOKS && is_fit())
                && let Some(seat) = Self::take().await
            {
                return was_open().then_some(seat);
            }
        }
    }

    /// Says that a room is open, and that this tab hosts it.
    pub fn claim(&self) {
        [Scope::Device, Scope::Tab].iter().for_each(|scope| scope.set(HOST, Some(&self.token)));
    }

    /// Over plain http a lock is only a promise to answer, which a frozen tab breaks. When that tab
    /// wakes, it learns here that another has taken over, or has even closed the room.
    pub fn is_lost(&self) -> bool {
        Scope::Device.get(HOST).as_ref() != Some(&self.token)
    }

    /// Says that no room is open.
    pub fn give_up(self) {
        [Scope::Device, Scope::Tab].iter().for_each(|scope| scope.set(HOST, None));
    }
}

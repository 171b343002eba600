//! A live room. The teacher's page is its host, and an attendee's page is a phone.

pub mod desk;
pub mod host;
pub mod phone;
mod relay;

use std::cell::OnceCell;

use leptos::prelude::*;
use leptos::task::spawn_local;

use self::host::Hosting;
use crate::later::later;
use crate::notices::Notices;

thread_local! {
    /// The owner of all that outlives a view, and whether a room is open.
    static PAGE: OnceCell<(Owner, RwSignal<bool>)> = const { OnceCell::new() };
    static HOSTING: OnceCell<Hosting> = const { OnceCell::new() };
}

/// Carries on with the room that was open before a reload, if any. Gives whether a room is open.
pub fn prepare(notices: Notices) -> Signal<bool> {
    let is_open = RwSignal::new(false);
    _ = PAGE.with(|page| page.set((Owner::current().unwrap_or_default(), is_open)));
    if host::was_open() {
        resume(notices);
    }
    is_open.into()
}

fn resume(notices: Notices) {
    let resuming = later!(in room: async carry_on() -> ());
    spawn_local(async move {
        if let Err(cause) = resuming.await {
            notices.failed(cause, move || resume(notices));
        }
    });
}

async fn carry_on() {
    hosting().resume().await;
}

/// The page's one host, which is made at the first call. Keep that call behind `later!`.
pub fn hosting() -> Hosting {
    let make = || {
        let (owner, is_open) = PAGE.with(|page| page.get().cloned()).unwrap_or_default();
        owner.with(|| untrack(|| Hosting::new(is_open)))
    };
    HOSTING.with(|hosting| *hosting.get_or_init(make))
}

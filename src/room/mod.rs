//! A live room. The teacher's page is its host, and an attendee's page is a phone.

pub mod desk;
pub mod host;
pub mod phone;
mod relay;

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::connect::Connector;
use crate::later::later;
use crate::notices::Notices;

thread_local! {
    static IS_OPEN: ArcRwSignal<bool> = ArcRwSignal::new(false);
}

/// Whether this tab hosts a room. Asking fetches none of the room's code.
pub fn is_open() -> bool {
    IS_OPEN.with(|signal| signal.get())
}

fn set_open(is_open: bool) {
    IS_OPEN.with(|signal| signal.maybe_update(|was| std::mem::replace(was, is_open) != is_open));
}

/// Carries on with the room that was open before a reload, if any.
pub fn resume(connector: Connector, notices: Notices) {
    if !host::was_open() {
        return;
    }
    let resuming =
        later!(in room: async host::resume(connector: Connector, notices: Notices) -> ());
    spawn_local(async move {
        if let Err(cause) = resuming.await {
            notices.failed(cause, move || resume(connector, notices));
        }
    });
}

/// Sets `signal`, and tells nobody if it held `value` already.
fn change<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if *signal.read_untracked() != value {
        signal.set(value);
    }
}

/// For keys and salts. Unlike the rest of Web Crypto, this is there over plain http too.
fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    let filled = window().crypto().and_then(|it| it.get_random_values_with_u8_array(&mut bytes));
    filled.expect("a browser has random numbers");
    bytes
}

//! Why the host is out of reach, and what can be done meanwhile.

use leptos::prelude::*;
use reflexion_core::text::Message;

use super::hand_in;
use super::seat::Seat;
use crate::t;
use crate::widgets::{button, note};

pub(super) fn banner(seat: Seat) -> AnyView {
    let is_handing_in = RwSignal::new(false);
    let is_troubled = Memo::new(move |_| seat.trouble.read().is_some());
    let why = move || seat.trouble.read().as_ref().map(Message::to_string);
    let banner = move || {
        view! {
            <div class="trouble warn">
                {move || why().map(|why| note("warn", why))}
                <div class="actions">
                    {button("", None, t("action.try-again"), move || seat.retry())}
                    {button("", None, t("phone.other-way"), move || is_handing_in.set(true))}
                </div>
            </div>
        }
    };
    let dialog = move || untrack(|| hand_in::dialog(seat, move || is_handing_in.set(false)));
    view! {
        <div role="alert">{move || is_troubled.get().then(banner)}</div>
        {move || is_handing_in.get().then(dialog)}
    }
    .into_any()
}

//! An attendee's page. It sends what they write to the room's host, and shows what comes back.

mod hand_in;
mod join;
mod kept;
mod run;
mod screen;
mod seat;
mod task;
mod top;
mod trouble;
mod vote;

use leptos::prelude::*;
use reflexion_core::text::{Locale, Message};
use reflexion_room::wire::{Invitation, Standing};
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

use self::seat::Seat;
use crate::browser::page;
use crate::notices::toasts;
use crate::offline::{Offline, overlay};
use crate::t;
use crate::widgets::{Icon, hint};

pub fn view() -> AnyView {
    let seat = Invitation::read(&page::hash()).map(Seat::new);
    let language = RwSignal::new(Locale::spoken());
    top::settle_language(language);
    let page = move || {
        language.track();
        document().set_title(&format!("{} · {}", t("phone.title"), t("app.name")));
        untrack(|| match &seat {
            Ok(seat) => room(*seat, language),
            Err(cause) => damaged(cause, language),
        })
    };
    window().performance().inspect(|performance| _ = performance.mark("ready"));
    (page, toasts()).into_any()
}

fn damaged(cause: &Message, language: RwSignal<Locale>) -> AnyView {
    // An offline copy of the page outlasts a reload. Otherwise a phone makes and renews none.
    let update = cause.says("invitation.newer").then(|| overlay(Offline::new(), false.into()));
    view! {
        {update}
        <main class="phone" data-state="damaged">
            {top::bar(Signal::stored(None), language)}
            <div class="phone-body">{notice(Icon::Warning, t("phone.damaged"), cause.to_string())}</div>
        </main>
    }
    .into_any()
}

fn room(seat: Seat, language: RwSignal<Locale>) -> AnyView {
    let standing = Memo::new(move |_| {
        let standing = seat.status.read().standing;
        seat.name.read().is_some().then_some(standing)
    });
    let state = move || match standing.get() {
        None => "new",
        Some(Standing::Unknown) => "joining",
        Some(Standing::In) => "in",
        Some(Standing::Locked) => "locked",
        Some(Standing::Full) => "full",
        Some(Standing::Removed) => "removed",
        Some(Standing::Closed) => "closed",
    };
    let body = move || {
        let standing = standing.get();
        untrack(|| match standing {
            None => join::form(seat),
            Some(Standing::In) => (vote::card(seat), task::sheet(seat), run::run(seat)).into_any(),
            Some(Standing::Unknown) => {
                notice(Icon::Dots, t("phone.joining"), t("phone.joining-hint"))
            }
            Some(Standing::Locked) => notice(Icon::Lock, t("phone.locked"), t("phone.locked-hint")),
            Some(Standing::Full) => notice(Icon::Lock, t("phone.full"), t("phone.full-hint")),
            Some(Standing::Removed) => {
                notice(Icon::Cross, t("phone.removed"), t("phone.removed-hint"))
            }
            Some(Standing::Closed) => {
                let notice = notice(Icon::Tick, t("phone.closed"), t("phone.closed-hint"));
                (notice, task::keepsake(seat)).into_any()
            }
        })
    };
    let name = Signal::derive(move || {
        (standing.get() == Some(Standing::In)).then(|| seat.status.read().name.clone())
    });
    let look_away = move || seat.screen.is_followed.set(false);

    view! {
        <main class="phone" data-state=state data-ended=move || seat.is_over().then(state)>
            {top::bar(name, language)}
            {trouble::banner(seat)}
            <div class="phone-body" on:wheel=move |_| look_away() on:touchmove=move |_| look_away()>{body}</div>
        </main>
    }
    .into_any()
}

/// All that there is to say, when there is nothing to do.
fn notice(icon: Icon, title: String, more: String) -> AnyView {
    view! { <div class="phone-notice" role="status">{icon.view()}<h2>{title}</h2>{hint(more)}</div> }
        .into_any()
}

/// Once it has been drawn.
fn scroll_to(selector: &'static str) {
    request_animation_frame(move || {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Start);
        if let Ok(Some(element)) = document().query_selector(selector) {
            element.scroll_into_view_with_scroll_into_view_options(&options);
        }
    });
}

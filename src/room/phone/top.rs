//! The bar at the top of a phone, with its choice of language.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::catalogue;
use reflexion_core::text::{Locale, Message};

use crate::browser::language;
use crate::notices::{Notices, notices};
use crate::t;
use crate::widgets::{Icon, labelled, select};

/// `name` stands for the product's once the attendee is in. The page is drawn again when `shown` is set.
pub(super) fn bar(name: Signal<Option<String>>, shown: RwSignal<Locale>) -> AnyView {
    let notices = notices();
    let option = |locale: Locale| (locale.tag().to_owned(), locale.own_name().to_owned());
    let chosen = Signal::derive(move || shown.get().tag().to_owned());
    let choose = move |tag: String| {
        let locale = Locale::of(&tag).unwrap_or_default();
        language::remember(locale);
        change_language(locale, shown, notices);
    };
    let languages = labelled("bare", t("language-menu.title"), |id| {
        select(id, Locale::ALL.map(option).into(), chosen, choose)
    });
    view! {
        <header class="phone-top">
            <img src="icon.svg" alt="" width="24" height="24" />
            <h1 dir="auto">{move || name.get().unwrap_or_else(|| t("app.name"))}</h1>
            {Icon::Globe.view()}
            {languages}
        </header>
    }
    .into_any()
}

/// Changes to the wanted language if the page had to open without some or all of it.
pub(super) fn settle_language(shown: RwSignal<Locale>) {
    let wanted = language::wanted();
    if wanted != Locale::spoken() || !catalogue::is_whole(wanted) {
        change_language(wanted, shown, notices());
    }
}

fn change_language(locale: Locale, shown: RwSignal<Locale>, notices: Notices) {
    spawn_local(async move {
        let came = catalogue::load(locale).await;
        if language::wanted() != locale {
            return;
        }
        let locale_now = if came { locale } else { Locale::English };
        language::speak(locale_now);
        shown.set(locale_now);
        notices.toast.set(None);
        if !came {
            let notice = Message::new("language-menu.unreachable");
            notices.error(notice.with("language", locale.own_name()));
        }
    });
}

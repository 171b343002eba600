//! The bar at the top.

use leptos::html;
use leptos::prelude::*;

use crate::browser::storage::settings::Scope;
use crate::connect::connector;
use crate::language::Languages;
use crate::router::{Route, router};
use crate::widgets::{Icon, button};
use crate::{focus, room, t};

/// `offline` is whether that dialog is open.
pub fn header(languages: Languages, offline: RwSignal<bool>) -> AnyView {
    let in_language = move || {
        languages.shown.track();
        bar(languages, offline)
    };
    in_language.into_any()
}

fn bar(languages: Languages, offline: RwSignal<bool>) -> AnyView {
    let (router, connector) = (router(), connector());
    let current = move |route| (router.route.get() == route).then_some("page");
    let link = move |route: Route, label: String| {
        view! { <a href=route.hash() aria-current=move || current(route)>{label}</a> }
    };
    let to_room = view! {
        <a href=Route::Room.hash() class="to-room" class:live=room::is_open aria-current=move || current(Route::Room)>
            {t("nav.room")}
            {|| room::is_open().then(|| view! { <span class="unseen">" "{t("nav.room-open")}</span> })}
        </a>
    };
    let model =
        move || connector.connection.read().as_ref().map(|connection| connection.model.clone());

    view! {
        <header class="top">
            {button("skip primary", None, t("nav.skip"), focus::skip_header)}
            <h1><img src="icon.svg" alt="" width="24" height="24" /><span>{t("app.name")}</span></h1>
            <nav>{link(Route::Playground, t("nav.playground"))} {link(Route::Compare, t("nav.compare"))} {link(Route::Learn, t("nav.learn"))} {link(Route::Library, t("nav.library"))} {to_room}</nav>
            {settings(languages, offline)}
            <button
                type="button"
                class="connection"
                class:primary=move || model().is_none()
                title=move || model().map(|_| t("connect.change"))
                on:click=move |_| connector.open()
            >
                {Icon::Plug.view()}
                <span>{move || model().unwrap_or_else(|| t("connect.title"))}</span>
            </button>
        </header>
    }
    .into_any()
}

/// Choosing anything in the menu closes it.
fn settings(languages: Languages, offline: RwSignal<bool>) -> AnyView {
    let list = NodeRef::<html::Div>::new();
    let close = move |_| _ = list.get_untracked().map(|list| list.hide_popover());
    let busy = move || languages.coming.read().is_some();
    view! {
        <button type="button" class="icon-only" class:fetching=busy popovertarget="page-menu" title=t("language-menu.open")>
            {Icon::Globe.view()}
            <span>{t("language-menu.open")}</span>
        </button>
        <span class="unseen" aria-live="polite">{move || busy().then(|| t("action.loading"))}</span>
        <div class="menu" id="page-menu" popover="auto" node_ref=list on:click=close>
            {languages.choices()}
            {button("", Some(Icon::Theme), t("theme.switch"), switch_theme)}
            {button("entry", None, t("offline.title"), move || offline.set(true))}
        </div>
    }
    .into_any()
}

/// The system decides, unless the person has chosen the other one.
pub fn apply_theme() {
    let theme = Scope::Device.get("theme").unwrap_or_default();
    document().document_element().map(|root| root.set_attribute("data-theme", &theme));
}

fn switch_theme() {
    let system = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
    let other = if system.is_some_and(|dark| dark.matches()) { "light" } else { "dark" };
    let chosen = Scope::Device.get("theme");
    Scope::Device.set("theme", Some(other).filter(|_| chosen.as_deref() != Some(other)));
    apply_theme();
}

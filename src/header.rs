//! The bar at the top.

use leptos::html;
use leptos::prelude::*;

use super::language::Languages;
use super::state::{Intent, Route, app};
use super::t;
use super::widgets::{Icon, button};
use crate::browser::storage::settings::Scope;

pub fn header() -> AnyView {
    let languages = Languages::start();
    let in_language = move || {
        languages.shown.track();
        bar(languages)
    };
    in_language.into_any()
}

fn bar(languages: Languages) -> AnyView {
    let app = app();
    let link = move |route: Route, label: String| {
        let current = move || (app.route.get() == route).then_some("page");
        view! { <a href=route.hash() aria-current=current>{label}</a> }
    };
    let model = move || app.connection.read().as_ref().map(|connection| connection.model.clone());

    view! {
        <header class="top">
            {super::focus::skip_link()}
            <h1><img src="icon.svg" alt="" width="24" height="24" /><span>{t("app.name")}</span></h1>
            <nav>{link(Route::Playground, t("nav.playground"))} {link(Route::Compare, t("nav.compare"))} {link(Route::Learn, t("nav.learn"))} {link(Route::Library, t("nav.library"))}</nav>
            {settings(languages)}
            <button
                type="button"
                class="connection"
                class:primary=move || model().is_none()
                title=move || model().map(|_| t("connect.change"))
                on:click=move |_| app.connecting.set(Some(Intent::Connect))
            >
                {Icon::Plug.view()}
                <span>{move || model().unwrap_or_else(|| t("connect.title"))}</span>
            </button>
        </header>
    }
    .into_any()
}

/// Choosing anything in the menu closes it.
fn settings(languages: Languages) -> AnyView {
    let list = NodeRef::<html::Div>::new();
    let close = move |_| _ = list.get_untracked().map(|list| list.hide_popover());
    let busy = move || languages.coming.read().is_some();
    view! {
        <button type="button" class="icon-only" class:fetching=busy popovertarget="page-menu" title=t("language-menu.open")>
            {Icon::Globe.view()}
            <span>{t("language-menu.open")}</span>
        </button>
        <span class="unseen" aria-live="polite">{move || busy().then(|| t("language-menu.loading"))}</span>
        <div class="menu" id="page-menu" popover="auto" node_ref=list on:click=close>
            {languages.choices()}
            {button("", Some(Icon::Theme), t("theme.switch"), switch_theme)}
            {super::offline::entry()}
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

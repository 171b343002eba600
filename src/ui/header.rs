//! The bar at the top.

use leptos::prelude::*;
use reflexion::browser::settings::Scope;

use super::state::{Intent, Route, app};
use super::t;
use super::widgets::{Icon, icon_button};

pub fn header() -> AnyView {
    let app = app();
    let link = move |route: Route, label: String| {
        let current = move || (app.route.get() == route).then_some("page");
        view! { <a href=route.hash() aria-current=current>{label}</a> }
    };
    let model = move || app.connection.read().as_ref().map(|connection| connection.model.clone());

    view! {
        <header class="top">
            <h1><img src="icon.svg" alt="" width="24" height="24" /><span>{t("app.name")}</span></h1>
            <nav>{link(Route::Playground, t("nav.playground"))} {link(Route::Compare, t("nav.compare"))} {link(Route::Learn, t("nav.learn"))} {link(Route::Library, t("nav.library"))}</nav>
            {super::offline::entry()}
            {icon_button(Icon::Theme, t("theme.switch"), switch_theme)}
            <button
                type="button"
                class="connection"
                data-short=t("connect.short")
                class:primary=move || model().is_none()
                title=move || model().map(|_| t("connect.change"))
                on:click=move |_| app.connecting.set(Some(Intent::Connect))
            >
                <span>{move || model().unwrap_or_else(|| t("connect.title"))}</span>
            </button>
        </header>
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

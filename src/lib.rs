//! The page: its views, and their state.
#![cfg(target_arch = "wasm32")]

mod browser;
mod clicks;
mod compare;
mod connect;
mod focus;
mod header;
mod keys;
mod language;
mod learn;
mod library;
mod notebook;
mod notices;
mod offline;
mod present;
mod recipe;
mod share;
mod stage;
mod state;
mod widgets;

use leptos::prelude::*;
use reflexion_browser::is_embedded;
use reflexion_core::text::Message;

use state::{App, Pane, Route, app};

pub fn start() {
    reflexion_core::text::date::follow(reflexion_browser::local_day);
    browser::api::install();
    wasm_bindgen_futures::spawn_local(async {
        crate::browser::language::prepare().await;
        mount_to_body(page);
    });
}

/// The catalogue's text for `code`.
fn t(code: &str) -> String {
    Message::new(code).to_string()
}

/// The same, for an entry that depends on a count.
fn t_count(code: &str, count: usize) -> String {
    Message::new(code).with("count", count).to_string()
}

fn page() -> impl IntoView {
    let app = App::start();
    header::apply_theme();
    keys::listen();
    clicks::listen();
    focus::follow_routes(app);
    if !is_embedded() {
        library::accept_drops();
    }

    view! {
        <Show when=move || app.ready.get()>
            {(!is_embedded()).then(header::header)}
            {notices::storage_warning()}
            {move || if app.presenting.get() { untrack(present::view) } else { routed(app) }}
            {connect::dialog()}
            {share::overlay()}
            {(!is_embedded()).then(offline::overlay)}
            {notices::toasts()}
        </Show>
    }
}

fn routed(app: App) -> AnyView {
    match app.route.get() {
        _ if is_embedded() => share::embedded(),
        Route::Playground => playground(),
        Route::Compare => compare::compare(),
        Route::Learn => learn::learn(),
        Route::Library => library::library(),
        Route::Class => share::class_table(),
    }
}

/// The two halves of a view, on a narrow screen.
fn pane_tabs(shown: RwSignal<Pane>, [forms, result]: [String; 2]) -> AnyView {
    let tab =
        |pane, label| widgets::toggle(label, move || shown.get() == pane, move || shown.set(pane));
    view! { <div class="pane-tabs segmented">{tab(Pane::Recipe, forms)} {tab(Pane::Run, result)}</div> }.into_any()
}

fn playground() -> AnyView {
    let app = app();

    view! {
        <main
            class="playground"
            aria-busy=move || app.loading.get().then_some("true")
            inert=app.loading
            class:with-yaml=move || app.editor.yaml_open.get()
            class:on-recipe=move || app.pane.get() == Pane::Recipe
        >
            {pane_tabs(app.pane, [t("pane.recipe"), t("pane.run")])}
            {recipe::panel()}
            {move || app.editor.yaml_open.get().then(recipe::yaml_panel)}
            {stage::stage()}
            {stage::transport()}
        </main>
    }
    .into_any()
}

//! The views. They draw what `state` holds and ask it for changes.

mod connect;
mod header;
mod keys;
mod library;
mod notebook;
mod notices;
mod recipe;
mod stage;
mod state;
mod widgets;

use leptos::prelude::*;
use reflexion::text::Message;

use state::{App, Pane, Route, app};

pub fn mount() {
    mount_to_body(page);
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
    library::accept_drops();

    view! {
        <Show when=move || app.ready.get()>
            {header::header()}
            {notices::storage_warning()}
            {move || match app.route.get() {
                Route::Playground => playground(),
                Route::Library => library::library(),
            }}
            {connect::dialog()}
            {notices::toasts()}
        </Show>
    }
}

fn playground() -> AnyView {
    let app = app();
    let tab = move |pane, label: String| {
        widgets::toggle(label, move || app.pane.get() == pane, move || app.pane.set(pane))
    };

    view! {
        <main
            class="playground"
            aria-busy=move || app.loading.get().then_some("true")
            inert=app.loading
            class:with-yaml=move || app.editor.yaml_open.get()
            class:on-recipe=move || app.pane.get() == Pane::Recipe
        >
            <div class="pane-tabs segmented">
                {tab(Pane::Recipe, t("pane.recipe"))} {tab(Pane::Run, t("pane.run"))}
            </div>
            {recipe::panel()}
            {move || app.editor.yaml_open.get().then(recipe::yaml_panel)}
            {stage::stage()}
            {stage::transport()}
        </main>
    }
    .into_any()
}

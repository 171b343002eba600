//! Links, embeds, exercises and the class table. The first screen needs only this file.

mod brief;
mod class;
mod dialog;
mod embed;
mod outlet;

use leptos::prelude::*;

use super::state::{App, Origin, Sending, app};
use super::t;
use super::widgets::{Icon, button};
pub use class::{class_table, way_in};
pub use embed::embedded;

pub fn opener(app: App, sending: Sending) -> AnyView {
    button("", Some(Icon::Link), t("action.share"), move || app.sharing.sending.set(Some(sending)))
}

pub fn overlay() -> AnyView {
    let app = app();
    let is_open = Memo::new(move |_| app.sharing.sending.read().is_some());
    (move || is_open.get().then(|| untrack(|| dialog::dialog(app)))).into_any()
}

/// What stands above the stage in an exercise.
pub fn exercise(app: App) -> AnyView {
    let is_one = Memo::new(move |_| app.editor.recipe.read().exercise.is_some());
    (move || is_one.get().then(|| brief::brief(app))).into_any()
}

/// Whether the run on the stage is an attendee's own, whose hidden checks show only their outcome.
pub fn conceals(app: App) -> bool {
    app.session.origin.get() != Origin::HandIn
        && app.session.header.read().as_ref().is_some_and(|it| it.recipe.handout().is_some())
}

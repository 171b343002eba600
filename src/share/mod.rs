//! Links, embeds, exercises and the class table. The first screen needs only this file.

mod brief;
mod class;
mod dialog;
mod embed;
mod ending;
mod fields;
mod outlet;

use leptos::prelude::*;
use reflexion_core::record::Header;

use super::state::{App, Origin, Sending, app};
use super::t;
use super::widgets::{Icon, button};
pub use class::{class_table, way_in};
pub use embed::embedded;
pub use ending::ending;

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
    let is_handed = Memo::new(move |_| app.session.origin.get() == Origin::HandIn);
    let content = move || match is_handed.get() {
        true => Some(brief::handed(app)),
        false => is_one.get().then(|| untrack(|| brief::brief(app))),
    };
    content.into_any()
}

/// Whether the run on the stage is an attendee's own, which can be handed in.
pub fn is_solution(app: App) -> bool {
    let is_handout = |header: &Header| header.recipe.handout().is_some();
    app.session.origin.get() == Origin::Library
        && app.sharing.embed.get() != Some(Ok(true))
        && app.session.header.read().as_ref().is_some_and(is_handout)
}

/// Whether hidden checks show only their outcome: in an attendee's own run, and in an exercise
/// that its author presents.
pub fn conceals(app: App) -> bool {
    let header = app.session.header.read();
    let Some(recipe) = header.as_ref().map(|it| &it.recipe) else { return false };
    let is_demonstration = recipe.exercise.is_some() && app.presenting.get();
    app.session.origin.get() != Origin::HandIn && (recipe.handout().is_some() || is_demonstration)
}

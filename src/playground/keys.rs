//! The Playground's keys: the stage's, and the one that runs the recipe.

use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent};

use super::handle::Playground;
use crate::stage;

/// Gives whether the key was for the Playground.
pub fn handle_key(playground: Playground, event: &KeyboardEvent) -> bool {
    let target: Element = event_target(event);
    let within = |selector| matches!(target.closest(selector), Ok(Some(_)));
    let sends = event.key() == "Enter" && (event.ctrl_key() || event.meta_key());
    // A presentation has keys of its own, but for the one that sends the person's turn.
    if playground.presenting.get_untracked() && !(sends && within(".turn")) {
        return false;
    }
    if !sends || event.alt_key() || within("dialog, .turn") {
        return stage::handle_key(playground.player.reel, event);
    }
    // While another recipe is on its way, the forms are not the ones that would run.
    if !playground.loading.get_untracked() {
        let runner = playground.runner();
        if untrack(|| runner.runs_by_hand()) { runner.run_by_hand() } else { runner.run() }
    }
    true
}

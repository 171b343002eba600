//! The stage's keys. They yield to whatever the focused control does with the same key.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};

use super::reel::Reel;

/// Steers playback or sends the person's turn, and gives whether the key was for that.
pub fn handle_key(reel: Reel, event: &KeyboardEvent) -> bool {
    let target: Element = event_target(event);
    let within = |selector| matches!(target.closest(selector), Ok(Some(_)));
    let command = event.ctrl_key() || event.meta_key();
    match event.key().as_str() {
        _ if within("dialog") || event.alt_key() => return false,
        "Enter" if command && within(".turn") => press_primary(&target),
        _ if command
            || event.shift_key()
            || within(".turn")
            || within("input:not([type=range]), textarea, select") =>
        {
            return false;
        }
        " " if !within("button, summary, a") => reel.toggle(),
        "ArrowRight" | "PageDown" => reel.forward(),
        "ArrowLeft" | "PageUp" => reel.back(),
        "Home" => reel.seek(0.0),
        "End" => reel.seek(f64::INFINITY),
        _ => return false,
    }
    true
}

/// Sends the form of the person's turn.
fn press_primary(field: &Element) {
    let button = field
        .closest(".turn")
        .ok()
        .flatten()
        .and_then(|form| form.query_selector(".primary").ok()?);
    button.inspect(|button| button.unchecked_ref::<HtmlElement>().click());
}

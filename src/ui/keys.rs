//! Keyboard shortcuts. They yield to whatever the focused control does with the same key.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};

use super::state::{App, Route, app};

pub fn listen() {
    let app = app();
    window_event_listener(ev::keydown, move |event| {
        if app.route.get_untracked() == Route::Playground
            && !is_for_input_method(&event)
            && handle(app, &event)
        {
            event.prevent_default();
        }
    });
}

/// Safari ends a composition before the key that ends it, which only its code then gives away.
pub fn is_for_input_method(event: &KeyboardEvent) -> bool {
    event.is_composing() || event.key_code() == 229
}

pub fn handle(app: App, event: &KeyboardEvent) -> bool {
    let target: Element = event_target(event);
    let within = |selector| matches!(target.closest(selector), Ok(Some(_)));
    let command = event.ctrl_key() || event.meta_key();
    match event.key().as_str() {
        _ if within("dialog") || event.alt_key() => return false,
        "Enter" if command && within(".turn") => press_primary(&target),
        _ if app.presenting.get_untracked() => return false,
        "Enter" if command => app.run(),
        _ if command
            || event.shift_key()
            || within(".turn")
            || within("input:not([type=range]), textarea, select") =>
        {
            return false;
        }
        " " if !within("button, summary, a") => app.player.toggle(),
        "ArrowRight" | "PageDown" => app.player.forward(),
        "ArrowLeft" | "PageUp" => app.player.back(),
        "Home" => app.player.seek(0.0),
        "End" => app.player.seek(f64::INFINITY),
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

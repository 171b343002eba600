//! A clicker, a keyboard or a finger.

use leptos::ev;
use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent, MouseEvent};

use super::talk::Talk;

pub fn listen(talk: Talk) {
    let listeners = [
        window_event_listener(ev::keydown, move |event| {
            if !event.is_composing() && pressed(talk, &event) {
                event.prevent_default();
            }
        }),
        // In full screen, the browser keeps Escape for itself.
        window_event_listener_untyped("fullscreenchange", move |_| {
            if document().fullscreen_element().is_none() {
                talk.leave();
            }
        }),
        window_event_listener(ev::hashchange, move |_| talk.leave()),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
}

fn pressed(talk: Talk, event: &KeyboardEvent) -> bool {
    let target: Element = event_target(event);
    let within = |selector| matches!(target.closest(selector), Ok(Some(_)));
    let by_page = !event.shift_key();
    let act: fn(Talk, bool) = match event.key().as_str() {
        _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return false,
        "Escape" => |talk, _| talk.leave(),
        // A clicker's "start the show" would reload the page.
        "F5" => |_, _| {},
        "PageDown" => Talk::forward,
        "PageUp" => Talk::back,
        _ if within("input, textarea, select") => return false,
        " " | "Enter" if within("button, summary, a") => return false,
        " " | "Enter" | "ArrowRight" | "ArrowDown" => Talk::forward,
        "ArrowLeft" | "ArrowUp" => Talk::back,
        "Home" => |talk, _| talk.seek(0.0),
        "End" => |talk, _| talk.seek(f64::INFINITY),
        "p" | "P" => |talk, _| talk.switch_predicting(),
        "b" | "B" | "." => |talk, _| talk.blank.update(|blank| *blank = !*blank),
        _ => return false,
    };
    // A button that is held a moment too long must not give the verdict away.
    if !event.repeat() {
        act(talk, by_page);
    }
    true
}

/// The left quarter of the screen goes back, and the rest goes on.
pub fn tapped(talk: Talk, event: &MouseEvent) {
    let target: Element = event_target(event);
    let is_taken = target.closest("button, summary, a, .turn, footer").ok().flatten().is_some();
    if is_taken || !target.is_connected() {
        return;
    }
    let width = document().document_element().map_or(0, |page| page.client_width());
    match event.client_x() < width / 4 {
        true => talk.back(true),
        false => talk.forward(true),
    }
}

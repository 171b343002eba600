//! Keyboard shortcuts. They yield to whatever the focused control does with the same key.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlTextAreaElement, KeyboardEvent};

use crate::focus;
use crate::notices::notices;
use crate::playground::{self, Playground};
use crate::recipe::Editor;
use crate::router::{Route, router};

/// `setup` is the editor of Compare's forms.
pub fn listen(playground: Playground, setup: Editor) {
    let (router, notices) = (router(), notices());
    // Undoes or redoes in the forms in view. A field that is no part of the recipe has its own history.
    let step = move |target: &Element, again: bool| {
        let within = |selector| matches!(target.closest(selector), Ok(Some(_)));
        let is_text = within("textarea, input:not([type=checkbox], [type=range])");
        let editor = match router.route.get_untracked() {
            _ if playground.presenting.get_untracked() || within("dialog, .scratch") => {
                return false;
            }
            _ if is_text && !within(".recipe, .yaml") => return false,
            Route::Playground => playground.editor,
            Route::Compare => setup,
            _ => return !again && notices.undo(),
        };
        focus::commit_field();
        target.dyn_ref().cloned().into_iter().for_each(keep_caret_at_change);
        editor.step(again);
        true
    };
    window_event_listener(ev::keydown, move |event| {
        if is_for_input_method(&event) {
            return;
        }
        let is_handled = match history_key(&event) {
            _ if is_held_on_run(&event) => true,
            Some(again) => step(&event_target(&event), again),
            None => router.is_at(Route::Playground) && playground::handle_key(playground, &event),
        };
        if is_handled {
            event.prevent_default();
        }
    });
    // The Undo of a menu, or of a phone that is shaken.
    window_event_listener(ev::beforeinput, move |event| {
        let kind = event.input_type();
        if kind.starts_with("history") && step(&event_target(&event), kind == "historyRedo") {
            event.prevent_default();
        }
    });
    window_event_listener(ev::beforeunload, |_| focus::commit_field());
}

/// Run turns into Stop and back, so an Enter that is held would start one run after another.
fn is_held_on_run(event: &KeyboardEvent) -> bool {
    const RUN: &str = ".toolbar > .actions > button, .recipe-foot button";
    let on_run = || event_target::<Element>(event).matches(RUN) == Ok(true);
    event.repeat() && event.key() == "Enter" && on_run()
}

/// Whether it is Redo, if it is Undo or Redo. A layout without Latin letters goes by the key's place.
fn history_key(event: &KeyboardEvent) -> Option<bool> {
    let (key, code) = (event.key(), event.code());
    let letter = if key.is_ascii() { &key } else { code.trim_start_matches("Key") };
    match letter {
        _ if event.alt_key() => None,
        "z" | "Z" if event.ctrl_key() || event.meta_key() => Some(event.shift_key()),
        "y" | "Y" if event.ctrl_key() && !event.shift_key() => Some(true),
        _ => None,
    }
}

/// A field that is given another text puts its caret at the end.
fn keep_caret_at_change(area: HtmlTextAreaElement) {
    let units = |text: String| text.encode_utf16().collect::<Vec<_>>();
    let old = units(area.value());
    request_animation_frame(move || {
        let new = units(area.value());
        let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
        let caret = (new.len() - ends.take_while(|(a, b)| a == b).count()) as u32;
        if old != new {
            _ = area.set_selection_range(caret, caret);
        }
    });
}

/// Safari ends a composition before the key that ends it, which only its code then gives away.
fn is_for_input_method(event: &KeyboardEvent) -> bool {
    event.is_composing() || event.key_code() == 229
}

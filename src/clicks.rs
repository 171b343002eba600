//! A double click is one press. Its second click must not land on what the first has put there,
//! such as Stop in the place of Run.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, MouseEvent};

/// Not every browser counts taps, so two this close in time and in place are a double one.
const DOUBLE_TAP_MS: f64 = 300.0;
const DOUBLE_TAP_PIXELS: i32 = 16;

/// A button, with all that it says of itself.
#[derive(PartialEq)]
struct Face(Element, Option<String>, Option<String>);

pub fn listen() {
    let (mut first, mut tapped) = (None::<Face>, None::<MouseEvent>);
    let on_click = Closure::<dyn FnMut(MouseEvent)>::new(move |event: MouseEvent| {
        // A key, a script or a label has made this click.
        if event.detail() == 0 {
            return;
        }
        let is_repeat = event.detail() > 1 || tapped.as_ref().is_some_and(|it| follows(&event, it));
        tapped = is_tap(&event).then(|| event.clone());
        let face = face(&event);
        if !is_repeat {
            first = face;
        } else if first.is_some() && first != face {
            event.prevent_default();
            event.stop_immediate_propagation();
        }
    });
    let listener = on_click.into_js_value();
    _ = window().add_event_listener_with_callback_and_bool("click", listener.unchecked_ref(), true);
}

fn face(event: &MouseEvent) -> Option<Face> {
    let button = event.target()?.dyn_into::<Element>().ok()?.closest("button").ok()??;
    let (label, pressed) = (button.text_content(), button.get_attribute("aria-pressed"));
    Some(Face(button, label, pressed))
}

fn is_tap(event: &MouseEvent) -> bool {
    js_sys::Reflect::get(event, &"pointerType".into()).is_ok_and(|kind| kind == "touch")
}

fn follows(event: &MouseEvent, earlier: &MouseEvent) -> bool {
    let (across, down) =
        (event.client_x() - earlier.client_x(), event.client_y() - earlier.client_y());
    event.time_stamp() - earlier.time_stamp() < DOUBLE_TAP_MS
        && across.abs().max(down.abs()) < DOUBLE_TAP_PIXELS
}

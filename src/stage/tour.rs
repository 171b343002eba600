//! A recording that plays for someone who only watches. It rests after each step so that the result
//! can be read, and plain retry comes beside it at the end. Any use of the transport ends it.

use leptos::prelude::*;
use reflexion_workbench::playback::{Mode, Playhead, Step};
use web_sys::{Element, Event, KeyboardEvent};

/// The rests fill a short run up to this. A longer run has none.
const LENGTH_MS: f64 = 30_000.0;
const LONGEST_REST_MS: f64 = 2_000.0;

#[derive(Clone, Copy)]
pub struct Tour {
    pub is_on: RwSignal<bool>,
    /// The person has scrolled, so the stage stays where they have put it.
    has_strayed: StoredValue<bool>,
    rest_ms: StoredValue<f64>,
    /// What is left of the rest under way.
    left_ms: StoredValue<f64>,
}

impl Tour {
    pub(super) fn new() -> Self {
        Self {
            is_on: RwSignal::new(false),
            has_strayed: StoredValue::new(false),
            rest_ms: StoredValue::new(0.0),
            left_ms: StoredValue::new(0.0),
        }
    }

    pub(super) fn begin(self, steps: &[Step], after_ms: f64) {
        self.rest_ms.set_value((spare_ms(steps) / steps.len() as f64).min(LONGEST_REST_MS));
        self.left_ms.set_value(after_ms);
        self.has_strayed.set_value(false);
        self.is_on.set(true);
    }

    pub(super) fn end(self) {
        self.left_ms.set_value(0.0);
        if self.is_on.get_untracked() {
            self.is_on.set(false);
        }
    }

    /// A step's result has just come on show.
    pub(super) fn rest(self) {
        if self.is_on.get_untracked() {
            self.left_ms.set_value(self.rest_ms.get_value());
        }
    }

    /// What remains of `elapsed_ms` for playback.
    pub(super) fn after_rest(self, elapsed_ms: f64) -> f64 {
        let rested = self.left_ms.get_value().min(elapsed_ms);
        self.left_ms.update_value(|left| *left -= rested);
        elapsed_ms - rested
    }

    /// Whether the stage may scroll to what happens.
    pub(super) fn may_scroll(self) -> bool {
        !(self.is_on.get_untracked() && self.has_strayed.get_value())
    }

    /// Notes an event on the stage by which a person scrolls. The `scroll` event would not tell
    /// their scrolling from the stage's own.
    pub(super) fn notice(self, event: &Event) {
        let scrolls = match event.type_().as_str() {
            "keydown" => {
                let key = wasm_bindgen::JsCast::unchecked_ref::<KeyboardEvent>(event).key();
                key == "ArrowUp" || key == "ArrowDown"
            }
            // On a scrollbar.
            "mousedown" => event_target::<Element>(event).matches(".stage, .trials") == Ok(true),
            _ => true,
        };
        self.has_strayed.update_value(|has| *has |= scrolls);
    }
}

/// How much of `LENGTH_MS` is left once `steps` have played.
fn spare_ms(steps: &[Step]) -> f64 {
    const TICK_MS: f64 = 50.0;
    let (mut head, mut spare) = (Playhead::default(), LENGTH_MS);
    head.toggle(steps, false);
    while head.mode == Mode::Playing && spare > 0.0 {
        head.advance(TICK_MS, steps, false);
        spare -= TICK_MS;
    }
    spare
}

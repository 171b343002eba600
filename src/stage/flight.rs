//! A lesson on its way: from the reflection into memory, and from there into the next prompt.
//! Its place follows from the playhead, so it pauses and scrubs with the rest.

use leptos::html;
use leptos::prelude::*;
use reflexion_core::text::{self, Message};
use reflexion_workbench::playback::{self, Briefing, PieceKind, StepKind};
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement};

use super::handle::Stage;

/// The ends of the way that are on a card or a slide.
const WRITTEN: &str =
    "[data-doing] > .reflector:not(:has(~ .reflector)) > .lesson, .subject .lessons li";
const READ: &str = ":is([data-doing], .subject) > .briefing .added[data-piece=lessons]";

#[wasm_bindgen]
extern "C" {
    type Placed;
    #[wasm_bindgen(method, js_name = getBoundingClientRect)]
    fn place(this: &Placed) -> Place;

    type Place;
    #[wasm_bindgen(method, getter)]
    fn x(this: &Place) -> f64;
    #[wasm_bindgen(method, getter)]
    fn y(this: &Place) -> f64;
    #[wasm_bindgen(method, getter)]
    fn width(this: &Place) -> f64;
    #[wasm_bindgen(method, getter)]
    fn height(this: &Place) -> f64;
}

#[derive(Clone, PartialEq)]
struct Load {
    /// Into a prompt, and not into memory.
    is_onward: bool,
    /// The trial after which it was written. A summary and a notebook's lessons have none.
    lesson: Option<u32>,
    text: String,
}

pub(super) fn flight(stage: Stage) -> AnyView {
    let Stage { player, is_presented, .. } = stage;
    let share = Memo::new(move |_| {
        let (step, head) = (player.step.get()?, player.head.get());
        // On the stage it must be in the prompt before the answer is typed out. A step that is still
        // under way holds the playhead, and must not leave it in mid-air.
        let has_time = step.after.is_some() && (step.kind == StepKind::Remember || is_presented);
        Some(if has_time { head.played() } else { head.travelled() }).filter(|share| *share < 1.0)
    });
    let is_moving = Memo::new(move |_| share.get().is_some());
    let load = Memo::new(move |_| is_moving.get().then(|| load(stage)).flatten());
    let draw = move |Load { is_onward, lesson, text }| {
        let element = NodeRef::<html::Div>::new();
        Effect::new(move || {
            if let (Some(share), Some(element)) = (share.get(), element.get()) {
                // By then the card that it flies to has been drawn.
                request_animation_frame(move || _ = steer(&element, is_onward, share));
            }
        });
        let name = |trial| Message::new("diagram.numbered-lesson").with("trial", trial).to_string();
        view! {
            <div class="flight" class:onward=is_onward aria-hidden="true" node_ref=element>
                <p><b>{lesson.map(name)}</b><span dir="auto">{text}</span></p>
            </div>
        }
        .into_any()
    };
    (move || load.get().map(draw)).into_any()
}

/// The lesson that the step on show moves, if it moves one.
fn load(Stage { player, loop_state, .. }: Stage) -> Option<Load> {
    let (step, state) = (player.step.get()?, loop_state.read());
    let trial = state.trial(step.nested.map_or(step.trial, |(_, inner)| inner))?;
    let (is_onward, lesson, text) = match step.kind {
        StepKind::Remember => (false, Some(trial.number), trial.lesson.clone()?),
        _ if playback::is_opening(step, trial) => {
            let mut pieces = Briefing::of(&state.trials, trial.number)?.pieces.into_iter();
            let piece = pieces.find(|it| it.is_added && it.kind == PieceKind::Lessons)?;
            (true, piece.lesson, piece.text)
        }
        _ => return None,
    };
    Some(Load { is_onward, lesson, text: text::excerpt(&text, 300) })
}

/// Puts it `share` of the way along. Both ends are measured each time, since the cards scroll meanwhile.
fn steer(flight: &HtmlElement, is_onward: bool, share: f64) -> Option<()> {
    let scope = flight.closest(".stage, .present").ok()??;
    let place = |element: &Element| element.unchecked_ref::<Placed>().place();
    let find = |selector| Some(place(&scope.query_selector(selector).ok()??));
    // Where the overview has no box of its own, memory's notes are far below the diagram.
    let node = find(".node.memory")?;
    let note = find(".notes li:last-child")
        .filter(|_| find(".overview").is_some_and(|it| it.width() > 0.0));
    let memory = note.unwrap_or(node);
    let (from, to) = if is_onward { (memory, find(READ)?) } else { (find(WRITTEN)?, memory) };

    let eased = share * share * (3.0 - 2.0 * share);
    let between = |of: fn(&Place) -> f64| of(&from) + (of(&to) - of(&from)) * eased;
    let (origin, style) = (place(flight), HtmlElement::style(flight));
    let set = |name, pixels: f64| _ = style.set_property(name, &format!("{}px", pixels as i32));
    set("--x", between(|it| it.x() + it.width() / 2.0) - origin.x());
    set("--y", between(|it| it.y() + it.height() / 2.0) - origin.y());
    set("--width", between(Place::width));
    style.set_property("visibility", "visible").ok()
}

//! What a person has done to the page that only its elements hold: open folds, scrolling, the
//! focus, and text that has not been sent.

use js_sys::Reflect;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Event, HtmlElement};

/// The properties that are kept, each with the elements that it is kept for.
const KEPT: [(&str, &str); 6] = [
    ("open", "details"),
    ("value", FIELDS),
    ("selectionStart", FOCUSED_TEXT),
    ("selectionEnd", FOCUSED_TEXT),
    ("scrollTop", "*"),
    ("scrollLeft", "*"),
];
const FIELDS: &str = ":is(textarea, input:not([type=checkbox], [type=file])):enabled";
const FOCUSED_TEXT: &str = ":is(textarea, input[type=text]):focus";

/// Each is of the element that its path of children leads to from the body.
#[derive(Default)]
pub struct Traces {
    properties: Vec<(Vec<usize>, usize, JsValue)>,
    focus: Option<Vec<usize>>,
}

impl Traces {
    pub fn of_page() -> Self {
        let mut traces = Self::default();
        document().body().inspect(|body| traces.note(body, &mut Vec::new()));
        traces
    }

    fn note(&mut self, element: &Element, path: &mut Vec<usize>) {
        for (kept, (name, selector)) in KEPT.iter().enumerate() {
            let value = Reflect::get(element, &(*name).into()).unwrap_or_default();
            if value.is_truthy() && element.matches(selector) == Ok(true) {
                self.properties.push((path.clone(), kept, value));
            }
        }
        if document().active_element().as_ref() == Some(element) {
            self.focus = Some(path.clone());
        }
        for (at, child) in children(element).enumerate() {
            path.push(at);
            self.note(&child, path);
            path.pop();
        }
    }

    /// Puts them on a page that has been drawn again with the same elements.
    pub fn restore(mut self) {
        // Folds first and scrolling last, as each makes room for the next.
        for (kept, (name, selector)) in KEPT.iter().enumerate() {
            let focused = self.focus.take_if(|_| *selector == FOCUSED_TEXT);
            if let Some(element) = focused.and_then(|path| find(&path)) {
                _ = element.unchecked_into::<HtmlElement>().focus();
            }
            for (path, _, value) in self.properties.iter().filter(|(_, own, _)| *own == kept) {
                let Some(element) = find(path).filter(|it| it.matches(selector) == Ok(true)) else {
                    continue;
                };
                if Reflect::get(&element, &(*name).into()).as_ref() != Ok(value) {
                    _ = Reflect::set(&element, &(*name).into(), value);
                    if let (FIELDS, Ok(typed)) = (*selector, Event::new("input")) {
                        _ = element.dispatch_event(&typed);
                    }
                }
            }
        }
    }
}

fn children(element: &Element) -> impl Iterator<Item = Element> + use<> {
    std::iter::successors(element.first_element_child(), Element::next_element_sibling)
}

fn find(path: &[usize]) -> Option<Element> {
    path.iter().try_fold(document().body()?.into(), |parent, at| children(&parent).nth(*at))
}

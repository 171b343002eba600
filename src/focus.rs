//! Where the keyboard is after a view or a dialog has come or gone.

use std::time::Duration;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

/// Moves the keyboard into a view that has just come, unless that has put it somewhere better.
pub fn follow_view() {
    afterwards(|| _ = (!is_within("main, dialog")).then(enter_view));
}

/// In the Playground it leads past the forms, to the run.
pub fn skip_header() {
    put(find(".stage"));
    if !is_within(".stage") {
        enter_view();
    }
}

/// Applies the field that is being typed, if it is one that waits to be left.
pub fn commit_field() {
    if let Some(field) = find("[data-on-leaving]:focus") {
        let field: HtmlElement = field.unchecked_into();
        _ = field.blur();
        _ = field.focus();
    }
}

pub fn soon(selector: &'static str) {
    afterwards(move || put(find(selector)));
}

/// Gives the keyboard back to where it is now, if it has nowhere to be once the caller's view is gone.
pub fn return_afterwards() {
    let opener = document().active_element().map(|at| {
        // A menu will have closed.
        let menu = at.closest("[popover]").ok().flatten();
        menu.and_then(|menu| find(&format!("[popovertarget='{}']", menu.id()))).unwrap_or(at)
    });
    let opener = StoredValue::new_local(opener);
    on_cleanup(move || {
        let opener = opener.try_get_value().flatten();
        afterwards(move || {
            if !is_within("body *") {
                put(opener.filter(|opener| opener.tag_name() != "BODY"));
            }
            keep_in_view();
        });
    });
}

/// Moves the keyboard into the view, if what had it is gone.
pub fn keep_in_view() {
    if !is_within("body *") {
        enter_view();
    }
}

fn enter_view() {
    put(find("main"));
}

fn afterwards(work: impl FnOnce() + 'static) {
    set_timeout(work, Duration::ZERO);
}

fn find(selector: &str) -> Option<Element> {
    document().query_selector(selector).ok()?
}

fn is_within(selector: &str) -> bool {
    document().active_element().is_some_and(|at| matches!(at.closest(selector), Ok(Some(_))))
}

fn put(element: Option<Element>) {
    let Some(element) = element.and_then(|it| it.dyn_into::<HtmlElement>().ok()) else { return };
    if element.tab_index() < 0 {
        element.set_tab_index(-1);
    }
    _ = element.focus();
}

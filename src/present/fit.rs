//! Text as large as its place allows, and in pages where even the smallest is too large.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

/// The stylesheet turns `--fit`, from 1 down to 0, into sizes.
const SIZES: u8 = 8;
/// The share of a page that the next one replaces. The rest keeps the reader's place.
const PAGE: f64 = 0.8;
/// Less than this many pixels out of sight is padding, and not worth a press.
const SLACK: i32 = 12;

fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(&format!(".present {selector}")).ok()??.dyn_into().ok()
}

pub fn fit() {
    // There is no mouse to unfold them with.
    while let Some(fold) = find("details:not([open]):has(> * > .weaknesses)") {
        _ = fold.set_attribute("open", "");
    }
    for place in [".headline", ".context", ".subject"].into_iter().filter_map(find) {
        _ = place.remove_attribute("data-crowded");
        let fits = (0..=SIZES).rev().any(|size| {
            let size = f64::from(size) / f64::from(SIZES);
            _ = HtmlElement::style(&place).set_property("--fit", &size.to_string());
            place.scroll_height() <= place.client_height() + 1
                && place.scroll_width() <= place.client_width() + 1
        });
        _ = place.toggle_attribute_with_force("data-crowded", !fits);
    }
    // An answer that has made room for its verdict shows its first fault.
    if let (Some(answer), Some(fault)) = (find(".answer:has(.failure)"), find(".answer .failure")) {
        answer.set_scroll_top(fault.offset_top() - answer.client_height() / 3);
    }
}

pub fn has_more() -> bool {
    find(".subject")
        .is_some_and(|it| it.scroll_height() - it.client_height() - it.scroll_top() > SLACK)
}

/// Down for 1 and up for -1. Says whether there was anything to turn to.
pub fn turn_page(direction: f64) -> bool {
    let Some(leaf) = find(".subject") else { return false };
    let can = if direction > 0.0 { has_more() } else { leaf.scroll_top() > SLACK };
    if can {
        leaf.scroll_by_with_x_and_y(0.0, direction * PAGE * f64::from(leaf.client_height()));
    }
    can
}

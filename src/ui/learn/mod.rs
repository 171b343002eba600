//! The course.

use leptos::prelude::*;

pub fn learn() -> AnyView {
    ().into_any()
}

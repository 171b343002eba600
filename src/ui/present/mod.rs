//! Presenting a run to a room.

use leptos::prelude::*;

/// Mounted once, above every view.
pub fn overlay() -> AnyView {
    ().into_any()
}

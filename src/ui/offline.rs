//! Preparing for offline, and news of a new version.

use leptos::prelude::*;

/// An item of the header's menu.
pub fn entry() -> AnyView {
    ().into_any()
}

/// Mounted once, above every view.
pub fn overlay() -> AnyView {
    ().into_any()
}

//! What is on its way, and what did not come.

use leptos::prelude::*;
use reflexion_core::text::{self, Message};

use super::{button, note};
use crate::t;

/// Says why something did not come, and offers to try again.
pub fn failure(cause: &Message, retry: impl Fn() + 'static) -> AnyView {
    fn draw(cause: &Message, again: AnyView) -> AnyView {
        view! { <div class="unloaded" role="alert">{note("bad", cause.to_string())}{again}</div> }
            .into_any()
    }
    draw(cause, button("", None, t("action.try-again"), retry))
}

/// Draws what `resource` gave last, or its [`failure`]. Until the first of those it draws `waiting`.
pub fn loaded<T: Clone + Send + Sync + 'static>(
    resource: LocalResource<Result<T, Message>>,
    waiting: fn() -> AnyView,
    draw: impl Fn(T) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    // Like `latest`, it follows nothing but the resource.
    let content = move || {
        let outcome = resource.get();
        untrack(|| match outcome {
            None => waiting(),
            Some(Ok(value)) => draw(value),
            Some(Err(cause)) => failure(&cause, move || resource.refetch()),
        })
    };
    content.into_any()
}

/// What `resource` gave last, for whatever reads other signals too. If that read the resource
/// itself, asking it for news would take away its reason to fetch again.
pub fn latest<T: Clone + Send + Sync + 'static>(resource: LocalResource<T>) -> Memo<Option<T>> {
    Memo::new_owning(move |_| (resource.get(), true))
}

pub fn megabytes(bytes: f64) -> String {
    text::grouped((bytes / 1e6).round() as u64)
}

/// A bar under `label`, which is given the megabytes that are `done` and their `total`.
pub fn progress(label: Message, bytes: Signal<(f64, f64)>) -> AnyView {
    let label = move || {
        let (done, total) = bytes.get();
        label.clone().with("done", megabytes(done)).with("total", megabytes(total)).to_string()
    };
    view! {
        <label class="transfer">
            {label}
            <progress value=move || bytes.get().0 max=move || bytes.get().1.max(1.0) />
        </label>
    }
    .into_any()
}

//! The page inside a slide or a course page.

use leptos::prelude::*;
use reflexion_core::text::Message;
use web_sys::File;

use crate::browser::share;
use crate::browser::workers::jobs;
use crate::playground::{self, Playground};
use crate::t;
use crate::widgets::{failure, hint, note};

pub fn embedded(
    opened: RwSignal<Option<Result<(), Message>>>,
    playground: Playground,
    import: Callback<Vec<File>>,
) -> AnyView {
    let content = move || {
        let whole = share::link_to(&share::arrived().unwrap_or_default());
        let inner = match opened.get() {
            Some(Ok(())) => untrack(|| playground::view(playground, import)),
            Some(Err(cause)) if jobs::is_unavailable(&cause) => {
                let again = failure(&cause, || _ = window().location().reload());
                view! { <main class="embed-wait">{again}</main> }.into_any()
            }
            Some(Err(cause)) => view! { <main class="embed-wait" role="alert">{note("bad", cause.to_string())}</main> }.into_any(),
            None => view! { <main class="embed-wait" aria-busy="true">{hint(t("link.opening"))}</main> }.into_any(),
        };
        view! {
            {inner}
            <footer><a href=whole target="_blank" rel="noopener">{t("share.open-whole")}</a></footer>
        }
    };
    let is_run = move || playground.embeds_run.get();
    view! { <div class="embed" class:of-run=is_run>{content}</div> }.into_any()
}

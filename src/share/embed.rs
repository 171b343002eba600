//! The page inside a slide or a course page.

use crate::browser::share;
use leptos::prelude::*;

use crate::state::app;
use crate::widgets::{hint, note};
use crate::{playground, t};

#[inline(never)]
pub fn embedded() -> AnyView {
    let app = app();
    let content = move || {
        let whole = share::link_to(&share::arrived().unwrap_or_default());
        let inner = match app.sharing.embed.get() {
            Some(Ok(_)) => untrack(playground),
            Some(Err(cause)) => view! { <main class="embed-wait" role="alert">{note("bad", cause.to_string())}</main> }.into_any(),
            None => view! { <main class="embed-wait" aria-busy="true">{hint(t("link.opening"))}</main> }.into_any(),
        };
        view! {
            {inner}
            <footer><a href=whole target="_blank" rel="noopener">{t("share.open-whole")}</a></footer>
        }
    };
    let is_run = move || app.sharing.embed.get() == Some(Ok(true));
    view! { <div class="embed" class:of-run=is_run>{content}</div> }.into_any()
}

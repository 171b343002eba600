//! Where logs come from, and whose they are.

use leptos::prelude::*;
use reflexion_core::text::Message;
use web_sys::File;

use super::published::{self, HOST, MEGABYTES, REPOSITORY};
use super::state::Paper;
use crate::t;
use crate::widgets::{button, file_button, hint, note};

/// Fetching the two logs, or choosing one's own copy of any.
pub fn ways_in(paper: Paper, import: Callback<Vec<File>>) -> AnyView {
    let fetch = Message::new("paper.fetch").with("host", HOST).with("size", MEGABYTES);
    let failure = move || paper.failure.get().map(|cause| note("bad", cause.to_string()));
    view! {
        <div class="paper-ways">
            {button("primary", None, fetch.to_string(), move || paper.fetch())}
            {file_button("", t("paper.choose"), ".txt", move |files| import.run(files))}
        </div>
        <div role="status">{move || paper.fetching.get().then(|| hint(t("action.loading")))}</div>
        <div role="alert">{failure}</div>
        {hint(t("paper.not-kept"))}
    }
    .into_any()
}

pub fn credit() -> AnyView {
    view! {
        <p class="hint paper-credit">
            {t("paper.credit")}
            " "
            <a href=published::folder() target="_blank" rel="noreferrer">{REPOSITORY}</a>
        </p>
    }
    .into_any()
}

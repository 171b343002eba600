//! A menu of the recipes that come with the page.

use leptos::prelude::*;

use crate::browser::examples::{self, Entry};
use crate::notices::notices;
use crate::widgets::menu;

/// The recipes in `folder`, which are fetched each time that it opens, after whatever is `first`.
/// `open` is given the id of the one that is chosen.
pub fn bundled_menu(
    label: String,
    folder: &'static str,
    first: AnyView,
    open: Callback<String>,
) -> AnyView {
    let (notices, was_opened) = (notices(), RwSignal::new(false));
    let index = LocalResource::new(move || {
        let is_wanted = was_opened.get();
        async move { notices.found(is_wanted.then(|| examples::index(folder))?.await) }
    });
    // A fetch that fails takes nothing off the menu.
    let entries = Memo::new(move |old: Option<&Vec<Entry>>| {
        index.get().flatten().or_else(|| old.cloned()).unwrap_or_default()
    });
    let entry = move |Entry { id, title, blurb, .. }| {
        entry(title, blurb, Box::new(move || open.run(id.clone())))
    };
    let items = (first, move || entries.get().into_iter().map(entry).collect_view());
    menu(label, move || was_opened.set(true), items.into_any())
}

pub fn entry(title: String, blurb: String, press: Box<dyn Fn()>) -> AnyView {
    view! {
        <button type="button" class="entry" on:click=move |_| press()>
            <strong>{title}</strong>
            <span class="hint">{blurb}</span>
        </button>
    }
    .into_any()
}

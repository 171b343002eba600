//! What opens over the page. The browser keeps the focus inside, and handles Escape.

use leptos::html;
use leptos::prelude::*;

use super::{Icon, icon_button, unique_id};
use crate::t;

/// Open for as long as it is in the page. `closed` should take it out.
pub fn modal(
    class: &'static str,
    title: String,
    closed: impl Fn() + 'static,
    body: AnyView,
) -> AnyView {
    fn draw(class: &'static str, title: String, closed: Box<dyn Fn()>, body: AnyView) -> AnyView {
        crate::focus::return_afterwards();
        let dialog = NodeRef::<html::Dialog>::new();
        Effect::new(move || _ = dialog.get().map(|dialog| dialog.show_modal()));
        let close = move || _ = dialog.get_untracked().inspect(|dialog| dialog.close());
        view! {
            <dialog class=class node_ref=dialog aria-label=title.clone() on:close=move |_| closed()>
                <div class="dialog-head">
                    <h2>{title.clone()}</h2>
                    {icon_button(Icon::Cross, t("action.close"), close)}
                </div>
                {body}
            </dialog>
        }
        .into_any()
    }
    draw(class, title, Box::new(closed), body)
}

/// A button with a list that drops from it. Choosing anything in the list closes it.
pub fn menu(label: String, opened: impl Fn() + 'static, items: AnyView) -> AnyView {
    let (id, list) = (unique_id(), NodeRef::<html::Div>::new());
    let close = move |_| _ = list.get_untracked().map(|list| list.hide_popover());
    view! {
        <button type="button" class="quiet" popovertarget=id.clone() on:click=move |_| opened()>
            <span>{label}</span>
            {Icon::Down.view()}
        </button>
        <div class="menu" id=id.clone() popover="auto" node_ref=list on:click=close>{items}</div>
    }
    .into_any()
}

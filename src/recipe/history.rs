//! Undo and Redo.

use leptos::prelude::*;

use super::editor::Editor;
use crate::widgets::Icon;
use crate::{focus, t};

pub fn history_buttons(editor: Editor) -> AnyView {
    let button = move |again: bool, icon: Icon, label: String| {
        // Not `disabled`, which would take the keyboard away at the last step.
        let is_idle = move || (!editor.can_step(again)).to_string();
        let press = move |_| {
            focus::commit_field();
            editor.step(again);
        };
        view! {
            <button type="button" class="icon-only" title=label.clone() aria-disabled=is_idle on:click=press>
                {icon.view()}
                <span>{label.clone()}</span>
            </button>
        }
    };
    view! {
        <div class="history">
            {button(false, Icon::Undo, t("action.undo"))}
            {button(true, Icon::Redo, t("action.redo"))}
            <span class="unseen" aria-live="polite">{move || editor.told.get().map(|told| told.to_string())}</span>
        </div>
    }
    .into_any()
}

//! Correcting a label in the row of a failure.

use std::sync::Arc;

use futures::lock::{Mutex, OwnedMutexGuard};
use leptos::ev::KeyboardEvent;
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::experiment::failures::{Corrected, Correction, Label, NewLabel};
use reflexion_core::protocol::Command;
use reflexion_core::text::{self, Message};

use super::comparison::Comparison;
use crate::browser::page;
use crate::browser::workers::experiments;
use crate::t;
use crate::widgets::*;

/// Corrections are made one after another, however quickly they are asked for.
#[derive(Clone, Copy, Default)]
pub struct Turns(StoredValue<Arc<Mutex<()>>>);

impl Turns {
    pub async fn wait(self) -> OwnedMutexGuard<()> {
        self.0.get_value().lock_owned().await
    }
}

impl Comparison {
    /// In the experiment `id`, and in the forms.
    async fn correct(self, id: String, correction: Correction) -> Result<(), Message> {
        let _turn = self.corrections.wait().await;
        let lock = self.lock(&id).await?;
        let Corrected { case, before, after } =
            experiments::ask(Command::Correct(id.clone(), correction)).await?;
        drop(lock);
        if before != after && !self.setup.relabel(case, &before, &after) {
            self.notices.say(Message::new("label.not-in-form"));
        }
        if self.id() == Some(id) {
            let mut basis = self.basis.write();
            if let Some(old) = basis.as_mut().and_then(|(_, cases)| cases.get_mut(case)) {
                *old = after;
            }
        }
        self.look().await;
        Ok(())
    }
}

/// What can be done with the `label` in the row of `run` and `cause`. `rest` gives the keyboard to a
/// part of the row that stays.
pub fn controls(
    comparison: Comparison,
    (run, cause): (usize, String),
    label: Memo<Option<Label>>,
    rest: Callback<()>,
) -> AnyView {
    let (cause, is_typing, refusal) =
        (StoredValue::new(cause), RwSignal::new(false), RwSignal::new(None::<Message>));
    let send = Callback::new(move |to: NewLabel| {
        let Some(id) = comparison.id() else { return };
        let correction = Correction { run, cause: cause.get_value(), to, time: page::timestamp() };
        refusal.set(None);
        rest.run(());
        spawn_local(async move {
            match comparison.correct(id, correction).await {
                Ok(()) => _ = is_typing.try_set(false),
                // The row may be gone by now.
                Err(cause) => {
                    let unshown = refusal.try_set(Some(cause)).flatten();
                    unshown.into_iter().for_each(|cause| comparison.notices.error(cause));
                }
            }
        });
    });
    let close = Callback::new(move |()| {
        rest.run(());
        is_typing.set(false);
        refusal.set(None);
    });
    let buttons = move || {
        let Label { text, was, can_take, .. } = label.get()?;
        if is_typing.get() {
            return Some(typing(text, send, close));
        }
        let take = move || send.run(NewLabel::Got);
        let undo = move || send.run(NewLabel::Former);
        let all = (
            can_take.then(|| keyed("r", t("label.take"), take)),
            keyed("e", t("label.edit"), move || is_typing.set(true)),
            was.map(|_| keyed("u", t("label.undo"), undo)),
        );
        Some(all.into_any())
    };
    let state = move || {
        let Label { was, is_mended, .. } = label.get()?;
        let was = Some(text::excerpt(&was?, 60)).filter(|was| !was.is_empty());
        let said =
            Message::new("label.corrected").with("was", was.unwrap_or_else(|| t("failures.empty")));
        Some(note(if is_mended { "good" } else { "quiet" }, said.to_string()))
    };
    let is_busy = move || comparison.running.get() || comparison.elsewhere.read().is_some();
    view! {
        <fieldset class="correcting" disabled=is_busy>
            <div aria-live="polite">{state}{move || refusal.get().map(|cause| note("bad", cause.to_string()))}</div>
            {buttons}
        </fieldset>
    }
    .into_any()
}

/// A button that `key` presses while the keyboard is in its row.
fn keyed(key: &'static str, label: String, press: impl Fn() + 'static) -> AnyView {
    let press: Box<dyn Fn()> = Box::new(press);
    view! { <button type="button" class="link" aria-keyshortcuts=key on:click=move |_| press()>{label}</button> }
        .into_any()
}

fn typing(text: String, send: Callback<NewLabel>, close: Callback<()>) -> AnyView {
    let area = NodeRef::<html::Textarea>::new();
    let rows = text.lines().count().clamp(1, 6);
    Effect::new(move || {
        area.get().inspect(|area| {
            // As a property of the view it would be set later, and undo the selection.
            area.set_value(&text);
            _ = area.focus();
            area.select();
        });
    });
    let save = move || _ = area.get_untracked().map(|area| send.run(NewLabel::Typed(area.value())));
    let key = move |event: KeyboardEvent| {
        match event.key().as_str() {
            _ if event.is_composing() || event.key_code() == 229 => return,
            "Enter" if !event.shift_key() => save(),
            "Escape" => close.run(()),
            _ => return,
        }
        event.prevent_default();
    };
    view! {
        <div class="typing">
            <textarea node_ref=area rows=rows aria-label=t("label.right-one") autocapitalize="none" on:keydown=key />
            {button("", None, t("label.save"), save)}
            {icon_button(Icon::Cross, t("label.cancel"), move || close.run(()))}
        </div>
    }
    .into_any()
}

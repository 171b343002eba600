//! The recipe as YAML, beside the forms.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::PageClock;
use reflexion_core::Clock;
use reflexion_core::brought::{key_note, keys_in, without_keys};
use reflexion_workbench::share::locks;

use super::editor::Editor;
use crate::browser::files;
use crate::browser::workers::jobs;
use crate::notices::notices;
use crate::t;
use crate::widgets::{Icon, button, icon_button, note};

/// With more cases than this, the text waits for a pause in typing.
const MANY_CASES: usize = 500;
const PAUSE_MS: u32 = 600;
/// Fewer bytes than any key has.
const KEY_START: usize = 12;

pub fn yaml_panel(editor: Editor) -> AnyView {
    let notices = notices();
    // What goes into the text area from outside, and what it holds, so that typing is not echoed.
    let (given, held) = (RwSignal::new(None::<String>), StoredValue::new(None::<String>));
    let show = move |text: String| {
        if held.try_get_value().is_some_and(|held| held.as_ref() != Some(&text)) {
            held.set_value(Some(text.clone()));
            given.set(Some(text));
        }
    };
    // The text is behind the forms, and typing in it would take their edits back.
    let (is_behind, edits) = (RwSignal::new(false), StoredValue::new(0u32));
    Effect::new(move || {
        *edits.write_value() += 1;
        let (edit, text) = (edits.get_value(), editor.yaml.get());
        is_behind.set(text.is_none());
        if let Some(text) = text {
            return show(text);
        }
        let is_long = editor.document.read()["cases"][MANY_CASES].is_object();
        let is_latest = move || edits.try_get_value() == Some(edit);
        spawn_local(async move {
            if is_long && given.try_with_untracked(Option::is_some) == Some(true) {
                PageClock.sleep(PAUSE_MS).await;
            }
            if !is_latest() {
                return;
            }
            let document = locks::open_part(&editor.document.read_untracked());
            match jobs::write_yaml(document, editor.source.get_value().as_deref()).await {
                Ok(text) if is_latest() => {
                    show(text);
                    is_behind.set(false);
                }
                Ok(_) => {}
                Err(cause) => notices.error(cause),
            }
        });
    });
    let typed = move |event| {
        let (mut text, old) = (event_target_value(&event), held.get_value().unwrap_or_default());
        // One that is typed a letter at a time is meant, and its start was there before.
        if keys_in(&text).any(|key| !old.contains(&text[key][..KEY_START])) {
            text = without_keys(&text);
            event_target::<web_sys::HtmlTextAreaElement>(&event).set_value(&text);
            notices.say(key_note());
        }
        held.set_value(Some(text.clone()));
        editor.type_yaml(&old, text);
    };
    let mistakes = move || match editor.yaml_read.get() {
        Some(Err(cause)) => {
            let discard = button("", None, t("yaml.discard"), move || editor.forget_yaml());
            vec![note("bad", cause.to_string()), discard]
        }
        read => {
            let source = read.and_then(Result::ok);
            let line =
                |problem| note("bad", files::on_its_line(problem, source.as_ref()).to_string());
            editor.problems.read().iter().take(8).map(line).collect()
        }
    };

    view! {
        <section class="yaml" aria-label=t("yaml.title")>
            <div class="recipe-head">
                <label for="yaml">{move || if editor.recipe.read().handout().is_some() { t("exercise.yaml") } else { t("yaml.label") }}</label>
                {icon_button(Icon::Cross, t("yaml.close"), move || editor.yaml_open.set(false))}
            </div>
            <textarea
                id="yaml"
                spellcheck="false"
                autocapitalize="none"
                aria-describedby="yaml-problems"
                placeholder=move || given.read().is_none().then(|| t("action.loading"))
                disabled=move || given.read().is_none()
                readonly=is_behind
                prop:value=move || given.get().unwrap_or_default()
                on:input=typed
            />
            <div id="yaml-problems" class="problems" role="status">{mistakes}</div>
        </section>
    }
    .into_any()
}

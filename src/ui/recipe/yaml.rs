//! The recipe as YAML, beside the forms.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion::browser::{files, jobs};
use reflexion::share::locks;

use crate::ui::state::app;
use crate::ui::t;
use crate::ui::widgets::{Icon, button, icon_button, note};

pub fn yaml_panel() -> AnyView {
    let app = app();
    let editor = app.editor;
    // What goes into the text area from outside, and what it holds, so that typing is not echoed.
    let (given, held) = (RwSignal::new(None::<String>), StoredValue::new(None::<String>));
    let show = move |text: String| {
        if held.try_get_value().is_some_and(|held| held.as_ref() != Some(&text)) {
            held.set_value(Some(text.clone()));
            given.set(Some(text));
        }
    };
    Effect::new(move || match editor.yaml.get() {
        Some(text) => show(text),
        None => {
            let document = locks::open_part(&editor.document.read());
            spawn_local(async move {
                match jobs::write_yaml(document).await {
                    Ok(text) if editor.yaml.read_untracked().is_none() => show(text),
                    Ok(_) => {}
                    Err(cause) => app.notices.error(cause),
                }
            });
        }
    });
    let typed = move |event| {
        let text = event_target_value(&event);
        held.set_value(Some(text.clone()));
        editor.type_yaml(text);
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
                placeholder=move || given.read().is_none().then(|| t("yaml.loading"))
                disabled=move || given.read().is_none()
                prop:value=move || given.get().unwrap_or_default()
                on:input=typed
            />
            <div id="yaml-problems" class="problems" role="status">{mistakes}</div>
        </section>
    }
    .into_any()
}

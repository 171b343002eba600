//! A request, a config or a prompt on its way into the forms.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::brought::Brought;
use reflexion_core::experiment::revision::{Revision, revised};
use reflexion_core::experiment::setup::as_single_try;
use reflexion_core::recipe::{Recipe, edits, template};
use reflexion_core::text::{Message, grouped};
use serde_json::Value;
use web_sys::File;

use super::comparison::Comparison;
use super::setup::Setup;
use crate::browser::files::Report;
use crate::browser::workers::importer;
use crate::t;
use crate::widgets::*;

impl Comparison {
    pub async fn take_brought(self, recipe: Value, report: Report) {
        // So that there is something to undo to, before the view has been opened.
        self.setup.restore().await;
        take(self.setup, recipe, report);
        self.pane.set(Pane::Recipe);
    }

    pub async fn task_title(self) -> String {
        self.setup.restore().await;
        self.setup.editor.recipe.read_untracked().title.clone()
    }
}

/// The cases in the forms stay for a prompt that has none, if they give all that it asks for.
fn take(setup: Setup, mut recipe: Value, mut report: Report) {
    let cases = setup.cases.get_untracked();
    let fits = |case: &Value| {
        let wanted = Recipe::read_leniently(&recipe).0.variables(0);
        let vars = case["vars"].as_object().cloned().unwrap_or_default();
        !wanted.is_empty()
            && wanted.iter().all(|(_, name)| template::supplier(&vars, name).is_some())
    };
    let keeps =
        recipe["cases"].is_null() && report.missing.is_empty() && cases.first().is_some_and(fits);
    if keeps {
        let Revision { document, lost_schema } =
            revised(&setup.editor.document.read_untracked(), &recipe);
        let kept = Message::new("bring.cases-kept").with("count", grouped(cases.len() as u64));
        let replaced = lost_schema.then(|| Message::new("bring.schema-replaced"));
        report.drop_notes_on_cases();
        report.notes.splice(..0, [kept].into_iter().chain(replaced));
        recipe = as_single_try(document);
        recipe["cases"] = cases.into();
    }
    let recipe = as_single_try(recipe);
    // The first recipe in the forms is no step of their history.
    if !setup.is_chosen() {
        setup.adopt(edits::blank(), true);
    }
    setup.adopt(recipe, !keeps);
    setup.editor.report.set(Some(report));
}

/// In the dialog, in place of the rows: why `file` cannot be opened, or the way to open it.
pub(super) fn offer(
    setup: Setup,
    file: Signal<File>,
    taken: impl Fn() + Copy + Send + Sync + 'static,
) -> AnyView {
    let answer = latest(LocalResource::new(move || {
        let file = file.get();
        async move {
            let brought = importer::recipe(std::slice::from_ref(&file)).await;
            (brought, file)
        }
    }));
    let content = move || {
        let (brought, read) = answer.get().filter(|(_, read)| *read == *file.read())?;
        Some(match brought {
            Ok(brought) => {
                let open = move || open(setup, brought.clone(), read.clone(), taken);
                view! {
                    <div class="dialog-foot">
                        <div class="actions">{button("primary", None, t("bring.open"), open)}</div>
                    </div>
                }
                .into_any()
            }
            Err(cause) => note("bad", cause.to_string()),
        })
    };
    view! { <div role="status">{content}</div> }.into_any()
}

/// For prose, which may as well be a column of cases.
pub(super) fn as_prompt(
    setup: Setup,
    file: Signal<File>,
    taken: impl Fn() + Copy + 'static,
) -> AnyView {
    let refusal = RwSignal::new(None::<Message>);
    let press = move || {
        let file = file.get_untracked();
        spawn_local(async move {
            match importer::recipe(std::slice::from_ref(&file)).await {
                // The dialog may have been closed meanwhile.
                _ if refusal.is_disposed() => {}
                Ok(brought) => open(setup, brought, file, taken),
                Err(cause) => refusal.set(Some(cause)),
            }
        });
    };
    view! {
        <div class="as-prompt">{hint(t("bring.not-rows"))} {button("", None, t("bring.as-prompt"), press)}</div>
        {move || refusal.get().map(|cause| note("bad", cause.to_string()))}
    }
    .into_any()
}

fn open(setup: Setup, brought: Brought, file: File, taken: impl Fn()) {
    let Brought { recipe, notes, missing, .. } = brought;
    take(setup, recipe, Report { files: vec![file], notes, missing });
    taken();
}

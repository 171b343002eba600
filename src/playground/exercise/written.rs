//! What an attendee wrote, as a teacher reads it.

use leptos::prelude::*;
use reflexion_core::text;
use reflexion_workbench::share::Written;

use crate::t;

/// In characters. The run and the CSV have the rest.
const EXCERPT: usize = 2_000;

/// With its line breaks. A long one scrolls.
pub fn passage(text: &str) -> AnyView {
    view! { <div class="as-written" dir="auto" tabindex="0">{text::excerpt(text, EXCERPT)}</div> }
        .into_any()
}

pub fn written(fields: &[Written]) -> AnyView {
    let field = |Written { place, text }: &Written| {
        let label = match &**place {
            "prompt" => t("form.prompt"),
            "system" => t("form.system"),
            "messages" => t("turns.title"),
            "checks" | "check" => t("form.checks"),
            "lesson" => t("notebook.lesson"),
            "strategy" => t("form.strategy"),
            "stop.max_trials" => t("form.trials"),
            "roles.actor.prompt" => t("form.actor-prompt"),
            "roles.reflector.prompt" => t("form.reflector-prompt"),
            _ => place.clone(),
        };
        view! { <div><dt>{label}</dt><dd>{passage(text)}</dd></div> }
    };
    let list = view! { <dl class="written">{fields.iter().map(field).collect_view()}</dl> };
    (!fields.is_empty()).then_some(list).into_any()
}

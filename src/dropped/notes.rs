//! What stands above the forms once a prompt has been brought: its notes, and the checks that cannot run.

use std::collections::BTreeSet;

use leptos::prelude::*;
use reflexion_core::recipe::{CheckKind, Named};
use reflexion_core::text::{self, Message};
use serde_json::Value;
use web_sys::File;

use super::pasting::accept_in_task;
use crate::compare::Setup;
use crate::recipe::Editor;
use crate::t;
use crate::widgets::*;

/// Of the checks that cannot run, so that the button stays in view.
const MAX_NAMES: usize = 8;

/// `setup` holds the cases, if these are the forms of Compare.
pub fn notes(editor: Editor, setup: Option<Setup>, import: Callback<Vec<File>>) -> AnyView {
    accept_in_task(import);
    view! {
        <div class="brought" aria-live="polite">{unsupported(editor, setup)} {move || report(editor, import)}</div>
    }
    .into_any()
}

fn report(editor: Editor, import: Callback<Vec<File>>) -> Option<AnyView> {
    let mut report = editor.report.get().filter(|report| !report.notes.is_empty())?;
    // What stands right above has said that already.
    report.notes.sort_by_key(is_about_unsupported);
    // The files stay, so that a missing one still completes them.
    let dismiss = move || editor.report.update(|it| it.iter_mut().for_each(|it| it.notes.clear()));
    let title = match report.files[0].name().as_str() {
        "" => t("bring.notes-pasted"),
        name => Message::new("bring.notes").with("name", name).to_string(),
    };
    let choose = (!report.missing.is_empty())
        .then(|| file_button("", t("bring.choose"), "", move |files| import.run(files)));
    let line = |said: &Message| view! { <li>{said.to_string()}</li> };
    let lines = report.notes.iter().map(line).collect_view();
    let view = view! {
        <section aria-label=title.clone()>
            <div class="brought-head">
                <strong>{title.clone()}</strong>
                {icon_button(Icon::Cross, t("bring.dismiss"), dismiss)}
            </div>
            <ul tabindex="0">{lines}</ul>
            {choose}
        </section>
    };
    Some(view.into_any())
}

fn is_about_unsupported(note: &Message) -> bool {
    note.code == "bring.unsupported"
}

fn is_unsupported(check: &Value) -> bool {
    check["type"] == CheckKind::Unsupported.name()
}

/// The names of those in a recipe's document or in cases, with repeats.
fn names_in(holders: &[Value]) -> Vec<String> {
    let checks = holders.iter().filter_map(|holder| holder["checks"].as_array()).flatten();
    let name = |check: &Value| text::excerpt(check["name"].as_str().unwrap_or("?"), 60);
    checks.filter(|check| is_unsupported(check)).map(name).collect()
}

fn remove_from(holder: &mut Value) {
    if let Some(checks) = holder.get_mut("checks").and_then(Value::as_array_mut) {
        checks.retain(|check| !is_unsupported(check));
    }
}

/// It goes by the recipe and not by the notes, so it is there for as long as such a check is.
fn unsupported(editor: Editor, setup: Option<Setup>) -> AnyView {
    let shared = Memo::new(move |_| editor.document.with(|it| names_in(std::slice::from_ref(it))));
    let own = Memo::new(move |_| match setup {
        Some(setup) => names_in(&setup.cases.read()),
        // A recipe may have thousands of cases, and this is asked at each key.
        None => editor.document.with(|it| {
            it["cases"]
                .get(editor.case.get())
                .map(std::slice::from_ref)
                .map(names_in)
                .unwrap_or_default()
        }),
    });
    let remove = move || {
        let has_own = !own.read_untracked().is_empty();
        editor.open_check.set(None);
        editor.edit(|document| {
            remove_from(document);
            let cases = document.get_mut("cases").and_then(Value::as_array_mut);
            cases.filter(|_| setup.is_none()).into_iter().flatten().for_each(remove_from);
        });
        if let Some(setup) = setup.filter(|_| has_own) {
            setup.change_cases(|cases| cases.iter_mut().for_each(remove_from));
        }
        if let Some(report) = &mut *editor.report.write() {
            report.notes.retain(|note| !is_about_unsupported(note));
        }
    };
    let content = move || {
        let (shared, own) = (shared.read(), own.read());
        let distinct = BTreeSet::from_iter(shared.iter().chain(own.iter()).map(String::as_str));
        let more = (distinct.len() > MAX_NAMES).then_some("…");
        let names: Vec<_> = distinct.into_iter().take(MAX_NAMES).chain(more).collect();
        let said = Message::new("bring.cannot-run").with_arg("names", text::all_of(&names));
        (!names.is_empty()).then(|| {
            view! { <div class="cannot-run">{note("warn", said.to_string())} {button("", None, t("bring.remove"), remove)}</div> }
        })
    };
    content.into_any()
}

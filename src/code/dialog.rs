//! The dialog that shows the code.

use std::sync::Arc;

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::code::{Code, Format};
use reflexion_core::recipe::{Language, Named};
use reflexion_core::text::{self, Message};

use super::{Open, Subject};
use crate::browser::storage::settings::Scope;
use crate::browser::workers::{importer, jobs};
use crate::browser::{files, share};
use crate::t;
use crate::widgets::{button, failure, hint, modal, note, source, toggle};

const FORMAT: &str = "code.format";
/// Of the code on show. Thousands of cases may follow.
const SHOWN_CHARACTERS: usize = 40_000;

pub fn view(subject: Arc<Subject>, open: Open) -> AnyView {
    let kept = Scope::Device.get(FORMAT).and_then(|name| Format::parse(&name).ok());
    let format = RwSignal::new(kept.unwrap_or_default());
    let written = LocalResource::new(move || {
        let (it, format) = (subject.clone(), format.get());
        async move { (format, importer::code(&it.document, it.model.clone(), format).await) }
    });
    let tab = |own: &Format| {
        let own = *own;
        let choose = move || {
            Scope::Device.set(FORMAT, Some(own.name()));
            format.set(own);
        };
        toggle(label(own).into(), move || format.get() == own, choose)
    };
    // Until the next has come, another tab's code must not be there to copy.
    let latest = crate::widgets::latest(written);
    let content = move || match latest.get().filter(|(of, _)| *of == format.get()) {
        Some((of, Ok(code))) => untrack(|| shown(code, of)),
        Some((_, Err(cause))) if jobs::is_unavailable(&cause) => {
            failure(&cause, move || written.refetch())
        }
        Some((_, Err(cause))) => {
            view! { <div role="alert">{note("bad", cause.to_string())}</div> }.into_any()
        }
        None => hint(t("get-code.writing")),
    };
    let body = view! {
        <div class="dialog-body">
            <div class="segmented">{Format::ALL.iter().map(tab).collect_view()}</div>
            {content}
        </div>
    };
    modal("get-code", t("action.get-code"), move || open.set(None), body.into_any())
}

fn label(format: Format) -> &'static str {
    match format {
        Format::Python => "Python",
        Format::TypeScript => "TypeScript",
        Format::Curl | Format::Promptfoo => format.name(),
    }
}

/// A difference that only an odd answer meets is no warning.
fn tone(note: &Message) -> &'static str {
    let slight = ["check-json", "check-schema", "check-wording", "longest-json", "filled-in"];
    if slight.iter().any(|code| note.code.ends_with(code)) { "quiet" } else { "warn" }
}

fn shown(Code { text, file_name, command, environment, notes }: Code, format: Format) -> AnyView {
    let start = text::excerpt(&text, SHOWN_CHARACTERS);
    let rest = (start != text).then(|| hint(t("get-code.more")));
    let listing = match format {
        Format::Python => source(&start, Language::Python),
        Format::TypeScript => source(&start, Language::JavaScript),
        Format::Curl | Format::Promptfoo => start.into_any(),
    };
    let notes = (!notes.is_empty()).then(|| {
        let lines = notes.iter().map(|it| note(tone(it), it.to_string())).collect_view();
        view! { <section class="left-out" tabindex="0" aria-label=t("get-code.notes")>{lines}</section> }
    });
    let run = Message::new("get-code.run").with_arg("names", text::all_of(&environment));

    let (text, copied) = (Arc::new(text), RwSignal::new(None));
    let (spare, saved, name) = (NodeRef::<html::Textarea>::new(), text.clone(), file_name.clone());
    let copy = move || {
        // On plain http a browser copies only what is selected.
        if let Some(spare) = spare.get_untracked().filter(|_| !window().is_secure_context()) {
            spare.set_value(&text);
            spare.select();
        }
        let text = text.clone();
        spawn_local(async move { _ = copied.try_set(Some(share::copy(&text).await)) });
    };
    let said = move || {
        copied.get().map(|done| if done { t("share.copied") } else { t("get-code.not-copied") })
    };
    view! {
        {notes}
        <pre class="code-file" tabindex="0" role="region" aria-label=file_name><code>{listing}</code></pre>
        {rest}
        <div class="run-line">{hint(run.to_string())}<code>{command}</code></div>
        <div class="actions">
            <span class="hint" role="status">{said}</span>
            {button("", None, t("get-code.download"), move || files::download(&name, &saved))}
            {button("primary", None, t("get-code.copy"), copy)}
            <textarea class="unseen" readonly tabindex="-1" aria-hidden="true" node_ref=spare />
        </div>
    }
    .into_any()
}

//! The dialog in which a file or pasted text becomes cases.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion::browser::{files, importer};
use reflexion::editing;
use reflexion::files::cases::{Choices, Reading};
use reflexion::text::{self, Message};
use serde_json::Value;

use super::preview::{Preview, dialect, table};
use crate::ui::state::{App, Incoming, Pane, app};
use crate::ui::t;
use crate::ui::widgets::*;

/// Rows pasted anywhere but in a field open the dialog.
pub fn accept_pastes(app: App) {
    let listener = window_event_listener(ev::paste, move |event| {
        let target: web_sys::Element = event_target(&event);
        let text = event.clipboard_data().and_then(|data| data.get_data("text/plain").ok());
        if let (Ok(None), Some(pasted)) =
            (target.closest("input, textarea, dialog"), text.filter(|text| !text.is_empty()))
        {
            event.prevent_default();
            app.setup.incoming.set(Some(Incoming {
                file: files::blob(&pasted),
                name: String::new(),
                pasted,
            }));
        }
    });
    on_cleanup(move || listener.remove());
}

pub fn dialogs() -> AnyView {
    let app = app();
    (move || app.setup.incoming.get().map(|incoming| dialog(app, incoming))).into_any()
}

fn dialog(app: App, Incoming { file, name, pasted }: Incoming) -> AnyView {
    let wanted = Memo::new(move |_| {
        let mut names = Vec::new();
        for (_, name) in app.setup.editor.recipe.read().variables(usize::MAX) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    });
    let preview = Preview { choices: RwSignal::default(), reading: RwSignal::new(None), wanted };
    let (file, asked, busy) =
        (RwSignal::new_local(file), StoredValue::new(0u32), RwSignal::new(false));
    let (is_pasted, name) = (name.is_empty(), StoredValue::new(name));
    Effect::new(move || {
        let (file, choices) =
            (file.get(), Choices { wanted: wanted.get(), ..preview.choices.get() });
        *asked.write_value() += 1;
        let (this, name) = (asked.get_value(), name.get_value());
        busy.set(true);
        spawn_local(async move {
            let is_blank = is_pasted && file.size() == 0.0;
            let reading =
                if is_blank { None } else { Some(importer::read(&file, &name, &choices).await) };
            if asked.try_get_value() == Some(this) {
                preview.reading.set(reading);
                busy.set(false);
            }
        });
    });
    let typed = move |text: String| {
        preview.choices.write().columns = None;
        file.set(files::blob(&text));
    };
    let body = move || match &*preview.reading.read() {
        Some(Ok(reading)) => (
            dialect(preview, reading),
            table(preview, reading),
            outcome(app, preview, reading, name.get_value()),
        )
            .into_any(),
        Some(Err(cause)) => (note("bad", cause.to_string()), start_over(preview)).into_any(),
        None if is_pasted => ().into_any(),
        None => hint(t("cases-in.reading")),
    };
    let title = if is_pasted {
        t("cases-in.paste")
    } else {
        Message::new("cases-in.title").with("name", name.get_value()).to_string()
    };
    let body = view! {
        <div class="dialog-body" aria-busy=move || busy.get().then_some("true")>
            {is_pasted.then(|| typing_area("pasted", t("cases-in.pasted"), Look::Code, pasted, typed))}
            {body}
        </div>
    };
    modal("cases-dialog", title, move || app.setup.incoming.set(None), body.into_any())
}

/// After a choice has made the file unreadable, so that the choices themselves cannot be shown.
fn start_over(preview: Preview) -> Option<AnyView> {
    let reset = move || {
        button("", None, t("cases-in.start-over"), move || preview.choices.set(Choices::default()))
    };
    (*preview.choices.read() != Choices::default()).then(reset)
}

/// The notes, and then the error or the way to accept the cases.
fn outcome(app: App, preview: Preview, reading: &Reading, file_name: String) -> AnyView {
    let notes = reading.notes.iter().map(|said| note("quiet", said.to_string())).collect_view();
    let cases = match &reading.cases {
        Ok(cases) => cases,
        Err(cause) => return (notes, note("bad", cause.to_string())).into_any(),
    };
    let given: Vec<&String> = cases
        .iter()
        .take(1)
        .flat_map(|case| case["vars"].as_object())
        .flat_map(|vars| vars.keys())
        .collect();
    let mut lacking = preview.wanted.get_untracked();
    let fits = !lacking.is_empty() && lacking.iter().all(|name| given.contains(&name));
    lacking.retain(|name| !given.contains(&name));
    let lack = Message::new("cases-in.lacking").with_arg("names", text::all_of(&lacking));
    // The column with the most text is the likeliest to be the question.
    let length = |name: &&&String| -> usize {
        cases.iter().take(20).filter_map(|case| case["vars"][**name].as_str()).map(str::len).sum()
    };
    let longest = || Some(format!("{{{{{}}}}}", given.iter().rev().max_by_key(length)?));
    let prompt = reading.prompt.clone().or_else(longest);
    let fresh = StoredValue::new((file_name, prompt.unwrap_or_default()));

    let accept = move |is_new: bool| {
        let Some(Ok(Reading { cases: Ok(cases), .. })) = preview.reading.get_untracked() else {
            return;
        };
        let mut recipe = app.setup.editor.document.get_untracked();
        if is_new {
            let (title, prompt) = fresh.get_value();
            recipe = editing::blank();
            recipe["title"] = title.split('.').next().unwrap_or_default().into();
            recipe["prompt"] = prompt.into();
        }
        recipe["cases"] = Value::from(cases);
        app.setup.adopt(recipe, false);
        app.comparison.pane.set(Pane::Recipe);
        app.setup.incoming.set(None);
    };
    let count = Message::new("library.cases").with("count", text::grouped(cases.len() as u64));
    let [keep, start] = if fits { ["primary", ""] } else { ["", "primary"] };
    view! {
        {notes}
        {(!lacking.is_empty()).then(|| note("warn", lack.to_string()))}
        <div class="dialog-foot">
            <div class="actions">
                <strong>{count.to_string()}</strong>
                {button(start, None, t("cases-in.new-task"), move || accept(true))}
                {button(keep, None, t("cases-in.same-task"), move || accept(false))}
            </div>
        </div>
    }
    .into_any()
}

//! The dialog in which a file or pasted text becomes cases.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::blobs;
use reflexion_core::cases::{Choices, Reading, names, sight};
use reflexion_core::recipe::{MAX_CASES, edits};
use reflexion_core::text::{self, Message};

use super::preview::{Preview, dialect, doubts, table};
use crate::browser::storage::settings::Scope;
use crate::browser::workers::importer;
use crate::state::{App, Incoming, Pane, app};
use crate::t;
use crate::widgets::*;

/// Where the tab keeps the rows that were typed and have not become cases.
const UNSENT: &str = "unsent:cases";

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
                file: blobs::blob(&pasted),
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
    let unsent = Scope::Tab.get(UNSENT).filter(|_| name.is_empty() && pasted.is_empty());
    let (file, pasted) = unsent.map_or((file, pasted), |text| (blobs::blob(&text), text));
    let wanted = Memo::new(move |_| {
        let mut names = Vec::new();
        for (_, name) in app.setup.editor.recipe.read().variables(usize::MAX) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    });
    let shared = Memo::new(move |_| {
        app.setup.editor.document.read()["checks"].as_array().cloned().unwrap_or_default()
    });
    let language = Memo::new(move |_| app.setup.editor.recipe.read().language.tag().to_owned());
    let preview = Preview { choices: RwSignal::default(), reading: RwSignal::new(None), wanted };
    let (file, asked, busy) =
        (RwSignal::new_local(file), StoredValue::new(0u32), RwSignal::new(false));
    let (is_pasted, name) = (name.is_empty(), StoredValue::new(name));
    Effect::new(move || {
        let (file, task) = (file.get(), Some(shared.get()));
        let choices = Choices {
            wanted: wanted.get(),
            task,
            language: language.get(),
            ..preview.choices.get()
        };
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
        file.set(blobs::blob(&text));
        Scope::Tab.set(UNSENT, Some(&text));
    };
    let body = move || match &*preview.reading.read() {
        Some(Ok(reading)) => (
            dialect(preview, reading),
            // Above the table, or on a phone the buttons would cover them.
            reading.notes.iter().map(|said| note("quiet", said.to_string())).collect_view(),
            table(preview, reading),
            outcome(app, preview, reading, name.get_value(), busy),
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
    let waiting = app.waiting_cases();
    let next = Message::new("cases-in.next").with_arg("names", text::all_of(&waiting));
    let body = view! {
        <div class="dialog-body" aria-busy=move || busy.get().then_some("true")>
            {is_pasted.then(|| typing_area("pasted", t("cases-in.pasted"), Look::Code, pasted, typed))}
            {(!waiting.is_empty()).then(|| hint(next.to_string()))}
            {body}
        </div>
    };
    modal("cases-dialog", title, move || app.next_cases(), body.into_any())
}

/// After a choice has made the file unreadable, so that the choices themselves cannot be shown.
fn start_over(preview: Preview) -> Option<AnyView> {
    let reset = move || {
        button("", None, t("cases-in.start-over"), move || preview.choices.set(Choices::default()))
    };
    (*preview.choices.read() != Choices::default()).then(reset)
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    NewTask,
    Replace,
    Add,
}

/// The error, or the ways to accept the cases.
fn outcome(
    app: App,
    preview: Preview,
    reading: &Reading,
    file_name: String,
    busy: RwSignal<bool>,
) -> AnyView {
    let cases = match &reading.cases {
        Ok(cases) => cases,
        Err(cause) => {
            return (note("bad", cause.to_string()), doubts(preview, reading)).into_any();
        }
    };
    let first = cases.first().cloned().unwrap_or_default();
    let mut lacking = preview.wanted.get_untracked();
    let is_wanted = !lacking.is_empty();
    lacking.retain(|name| first["vars"].get(name).is_none());
    let fits = is_wanted && lacking.is_empty();
    let lack = Message::new("cases-in.lacking").with_arg("names", text::all_of(&lacking));
    let fresh = (names::title(&file_name).to_owned(), reading.prompt.clone().unwrap_or_default());
    let (readers, labels) =
        sight::label_readers(&app.setup.editor.document.read_untracked(), &first);
    let (kept, hides) = (StoredValue::new((fresh, readers)), RwSignal::new(true));

    let is_pasted = file_name.is_empty();
    let accept = move |way: Way| {
        let reading = preview.reading.get_untracked().filter(|_| !busy.get_untracked());
        let Some(Ok(Reading { cases: Ok(cases), .. })) = reading else { return };
        let ((title, prompt), readers) = kept.get_value();
        let mut recipe = app.setup.editor.document.get_untracked();
        if way == Way::NewTask {
            recipe = edits::blank();
            (recipe["title"], recipe["prompt"]) = (title.into(), prompt.into());
        } else if hides.get_untracked() {
            readers.iter().for_each(|check| check.key("hidden").set(&mut recipe, true.into()));
        }
        let had = if way == Way::Add { app.setup.cases.get_untracked() } else { Vec::new() };
        recipe["cases"] = had.into_iter().chain(cases).collect();
        app.setup.adopt(recipe, false);
        if is_pasted {
            Scope::Tab.set(UNSENT, None);
        }
        app.comparison.pane.set(Pane::Recipe);
        app.next_cases();
    };
    let count = Message::new("library.cases").with("count", text::grouped(cases.len() as u64));
    let had = app.setup.cases.read_untracked().len();
    let can_add = fits && had > 0 && had + cases.len() <= MAX_CASES;
    let hide = Message::new("cases-in.hide-readers").with_arg("names", text::all_of(&labels));
    let [keep, start] = if fits { ["primary", ""] } else { ["", "primary"] };
    view! {
        {doubts(preview, reading)}
        {(!labels.is_empty()).then(|| checkbox(hide.to_string(), hides.into(), move |on| hides.set(on)))}
        {(!lacking.is_empty()).then(|| note("warn", lack.to_string()))}
        <div class="dialog-foot">
            <div class="actions">
                <strong>{count.to_string()}</strong>
                {button(start, None, t("cases-in.new-task"), move || accept(Way::NewTask))}
                {can_add.then(|| button("", None, t("cases-in.add"), move || accept(Way::Add)))}
                {button(keep, None, t("cases-in.same-task"), move || accept(Way::Replace))}
            </div>
        </div>
    }
    .into_any()
}

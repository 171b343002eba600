//! The dialog in which a file or pasted text becomes cases. Text that is no rows goes on to `brought`.

use std::sync::Arc;

use leptos::prelude::*;
use reflexion_core::brought::{Shape, keys_in};
use reflexion_core::cases::{Choices, Reading, names, placing, sight};
use reflexion_core::recipe::template;
use reflexion_core::recipe::{MAX_CASES, edits};
use reflexion_core::text::{self, Message};
use web_sys::File;

use super::arrivals::{Arrivals, Incoming};
use super::brought::{as_prompt, offer};
use super::preview::{Preview, dialect, doubts, table};
use super::setup::Setup;
use crate::browser::files;
use crate::browser::storage::settings::Scope;
use crate::browser::workers::importer;
use crate::t;
use crate::widgets::*;

/// Where the tab keeps the rows that were typed and have not become cases.
const UNSENT: &str = "unsent:cases";
/// Characters of a prompt that is about to get a variable.
const SHOWN_PROMPT: usize = 300;

/// `pane` turns to the forms when they have taken the cases.
pub fn dialogs(setup: Setup, arrivals: Arrivals, pane: RwSignal<Pane>) -> AnyView {
    (move || arrivals.shown.get().map(|incoming| dialog(setup, arrivals, pane, incoming)))
        .into_any()
}

fn dialog(setup: Setup, arrivals: Arrivals, pane: RwSignal<Pane>, incoming: Incoming) -> AnyView {
    let Incoming { file, name, pasted } = incoming;
    let unsent = Scope::Tab.get(UNSENT).filter(|_| name.is_empty() && pasted.is_empty());
    let (file, pasted) = unsent.map_or((file, pasted), |text| (files::pasted(&text), text));
    let shape = RwSignal::new(Shape::of("", &pasted));
    let is_rows = Memo::new(move |_| shape.get().is_none());
    let file = RwSignal::new(file);
    let preview = read(setup, file, name.clone());
    let (is_pasted, name) = (name.is_empty(), StoredValue::new(name));
    let taken = move || {
        pane.set(Pane::Recipe);
        arrivals.next();
    };
    let typed = move |text: String| {
        preview.choices.write().columns = None;
        file.set(files::pasted(&text));
        shape.set(Shape::of("", &text));
        // A request may hold a key, which must not reach storage.
        let is_harmless = shape.get_untracked().is_none() && keys_in(&text).next().is_none();
        Scope::Tab.set(UNSENT, is_harmless.then_some(text.as_str()));
    };
    let opened = move || {
        if is_pasted {
            Scope::Tab.set(UNSENT, None);
        }
        taken();
    };
    let is_text = is_pasted || [".txt", ".md"].iter().any(|end| name.read_value().ends_with(end));
    let may_be_prose = Memo::new(move |_| match preview.reading.get().as_deref() {
        Some(Ok(reading)) => is_text && (reading.columns.len() < 2 || reading.cases.is_err()),
        reading => is_text && reading.is_some(),
    });
    let rows = move || match preview.reading.get().as_deref() {
        Some(Ok(reading)) => (
            dialect(preview, reading),
            // Above the table, or on a phone the buttons would cover them.
            reading.notes.iter().map(|said| note("quiet", said.to_string())).collect_view(),
            table(preview, reading),
            outcome(setup, preview, reading, name.get_value(), taken),
        )
            .into_any(),
        Some(Err(cause)) => (note("bad", cause.to_string()), start_over(preview)).into_any(),
        None if is_pasted => ().into_any(),
        None => hint(t("cases-in.reading")),
    };
    let body = move || match is_rows.get() {
        true => {
            let other = move || may_be_prose.get().then(|| as_prompt(setup, file.into(), opened));
            (other, rows).into_any()
        }
        false => offer(setup, file.into(), opened),
    };
    let title = if is_pasted {
        t("cases-in.paste")
    } else {
        Message::new("cases-in.title").with("name", name.get_value()).to_string()
    };
    let waiting = arrivals.waiting_names();
    let next = Message::new("cases-in.next").with_arg("names", text::all_of(&waiting));
    let body = view! {
        <div class="dialog-body" aria-busy=move || preview.busy.get().then_some("true")>
            {is_pasted.then(|| typing_area("pasted", t("cases-in.pasted"), Look::Code, pasted, typed))}
            {(!waiting.is_empty()).then(|| hint(next.to_string()))}
            {body}
        </div>
    };
    modal("cases-dialog", title, move || arrivals.next(), body.into_any())
}

/// Reads `file` for the task in the forms, and again whenever it or a choice changes.
fn read(setup: Setup, file: RwSignal<File>, name: String) -> Preview {
    let wanted = Memo::new(move |_| {
        let mut names = Vec::new();
        for (_, name) in setup.editor.recipe.read().variables(usize::MAX) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    });
    let optional = Memo::new(move |_| setup.editor.recipe.read().optional_variables());
    let shared = Memo::new(move |_| {
        setup.editor.document.read()["checks"].as_array().cloned().unwrap_or_default()
    });
    let language = Memo::new(move |_| setup.editor.recipe.read().language.tag().to_owned());
    let wording = Memo::new(move |_| names::wording(&setup.editor.recipe.read()));
    let choices = RwSignal::new(Choices::default());
    let question = Memo::new(move |_| {
        let (wanted, task, language) = (wanted.get(), Some(shared.get()), language.get());
        let optional = optional.get();
        (
            file.get(),
            Choices { wanted, optional, task, language, wording: wording.get(), ..choices.get() },
        )
    });
    let answer = latest(LocalResource::new(move || {
        let ((file, choices), name) = (question.get(), name.clone());
        async move {
            let reading = match name.is_empty() && file.size() == 0.0 {
                true => None,
                false => Some(Arc::new(importer::read(&file, &name, &choices).await)),
            };
            ((file, choices), reading)
        }
    }));
    let busy = Memo::new(move |_| answer.read().as_ref().is_none_or(|it| it.0 != *question.read()));
    let reading = Memo::new_owning(move |old| match answer.get().filter(|_| !busy.get()) {
        Some((_, reading)) => (reading, true),
        None => (old.flatten(), false),
    });
    Preview { choices, reading, busy, wanted }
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
    setup: Setup,
    preview: Preview,
    reading: &Reading,
    file_name: String,
    taken: impl Fn() + Copy + 'static,
) -> AnyView {
    let cases = match &reading.cases {
        Ok(cases) => cases,
        Err(cause) => {
            return (note("bad", cause.to_string()), doubts(preview, reading)).into_any();
        }
    };
    let first = cases.first().cloned().unwrap_or_default();
    let mut lacking = preview.wanted.get_untracked();
    let (vars, count) = (first["vars"].as_object().cloned().unwrap_or_default(), lacking.len());
    lacking.retain(|name| template::supplier(&vars, name).is_none());
    let is_wanted = count > 0;
    // A file that gives none of them is for another task, even if each could be done without.
    if lacking.len() < count {
        let optional = setup.editor.recipe.read_untracked().optional_variables();
        lacking.retain(|name| !optional.contains(name));
    }
    let fits = is_wanted && lacking.is_empty();
    let lack = Message::new("cases-in.lacking").with_arg("names", text::all_of(&lacking));
    let fresh = (names::title(&file_name).to_owned(), reading.prompt.clone().unwrap_or_default());
    let (readers, labels) = sight::label_readers(&setup.editor.document.read_untracked(), &first);
    let recipe = setup.editor.recipe.read_untracked();
    // With no variable, every case would be asked the same.
    let placed = reading.prompt.as_ref().filter(|_| !is_wanted && !recipe.prompt.is_empty());
    let placed = placed.map(|column| placing::prompt_with(&recipe, column, cases));
    let placing = placed.as_ref().map(|prompt| {
        Message::new("cases-in.placed").with("prompt", text::both_ends(prompt, SHOWN_PROMPT))
    });
    let is_waiting = placed.is_some() && setup.cases.read_untracked().len() < 2;
    let (kept, hides) = (StoredValue::new((fresh, readers, placed)), RwSignal::new(true));

    let is_pasted = file_name.is_empty();
    let accept = move |way: Way| {
        let reading = preview.reading.get_untracked().filter(|_| !preview.busy.get_untracked());
        let Some(Ok(Reading { cases: Ok(cases), .. })) = reading.as_deref() else { return };
        let ((title, prompt), readers, placed) = kept.get_value();
        let mut recipe = setup.editor.document.get_untracked();
        let mut report = setup.editor.report.get_untracked().filter(|_| way != Way::NewTask);
        if way == Way::NewTask {
            recipe = edits::blank();
            (recipe["title"], recipe["prompt"]) = (title.into(), prompt.into());
        } else {
            placed.into_iter().for_each(|prompt| recipe["prompt"] = prompt.into());
            for check in readers.iter().filter(|_| hides.get_untracked()) {
                check.key("hidden").set(&mut recipe, true.into());
            }
        }
        let had = if way == Way::Add { setup.cases.get_untracked() } else { Vec::new() };
        recipe["cases"] = had.into_iter().chain(cases.iter().cloned()).collect();
        setup.adopt(recipe, false);
        // This dialog may have hidden the notes on the request that the cases came with.
        report.iter_mut().for_each(files::Report::drop_notes_on_cases);
        setup.editor.report.set(report);
        if is_pasted {
            Scope::Tab.set(UNSENT, None);
        }
        taken();
    };
    let count = Message::new("library.cases").with("count", text::grouped(cases.len() as u64));
    let had = setup.cases.read_untracked().len();
    let can_add = fits && had > 0 && had + cases.len() <= MAX_CASES;
    let hide = Message::new("cases-in.hide-readers").with_arg("names", text::all_of(&labels));
    let [keep, start] = if fits || is_waiting { ["primary", ""] } else { ["", "primary"] };
    view! {
        {doubts(preview, reading)}
        {(!labels.is_empty()).then(|| checkbox(hide.to_string(), hides.into(), move |on| hides.set(on)))}
        {(!lacking.is_empty()).then(|| note("warn", lack.to_string()))}
        {placing.map(|said| note("warn", said.to_string()))}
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

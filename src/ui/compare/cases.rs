//! The dialog in which a file or pasted text becomes cases: a preview, and what each column is for.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion::browser::{files, importer};
use reflexion::editing;
use reflexion::files::cases::{Choices, DELIMITERS, ENCODINGS, Reading, Use, variable_name};
use reflexion::recipe::{CheckKind, Named};
use reflexion::text::{self, Message};
use serde_json::Value;

use crate::ui::recipe::options;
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

#[derive(Clone, Copy)]
struct Preview {
    choices: RwSignal<Choices>,
    reading: RwSignal<Option<Result<Reading, Message>>>,
    /// The variables that the task uses.
    wanted: Memo<Vec<String>>,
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

/// How the file was read, each part of which can be overruled.
fn dialect(preview: Preview, reading: &Reading) -> AnyView {
    let choice = |label,
                  options: Vec<(String, String)>,
                  chosen: Option<String>,
                  set: fn(&mut Choices, String)| {
        let change = move |value| {
            let mut choices = preview.choices.write();
            choices.columns = None;
            set(&mut choices, value);
        };
        chosen.map(|chosen| labelled("", label, |id| select(id, options, chosen.into(), change)))
    };
    let plain = |name: &str| (name.to_owned(), name.to_owned());
    let delimiters =
        DELIMITERS.iter().map(|c| (c.to_string(), t(&format!("delimiter.{}", *c as u32))));
    let line = |line: usize| match line {
        0 => ("0".to_owned(), t("form.none")),
        _ => (line.to_string(), Message::new("cases-in.line").with("line", line).to_string()),
    };
    let lines = (0..=reading.header_line.unwrap_or(0).max(10)).map(line).collect();
    let sheet = reading.sheet.clone().filter(|_| reading.sheets.len() > 1);
    let choices = [
        choice(
            t("cases-in.sheet"),
            reading.sheets.iter().map(|name| plain(name)).collect(),
            sheet,
            |to, name| (to.sheet, to.header_line) = (Some(name), None),
        ),
        choice(
            t("cases-in.encoding"),
            ENCODINGS.iter().copied().map(plain).collect(),
            reading.encoding.clone(),
            |to, name| to.encoding = Some(name),
        ),
        choice(
            t("cases-in.delimiter"),
            delimiters.collect(),
            reading.delimiter.map(String::from),
            |to, c| to.delimiter = c.chars().next(),
        ),
        choice(
            t("cases-in.header"),
            lines,
            reading.header_line.map(|line| line.to_string()),
            |to, line| to.header_line = line.parse().ok(),
        ),
    ];
    view! { <div class="dialect">{badge("quiet", None, reading.format.to_string())} {Vec::from(choices)}</div> }.into_any()
}

fn table(preview: Preview, reading: &Reading) -> AnyView {
    let uses = StoredValue::new(
        reading.columns.iter().map(|column| column.used_as.clone()).collect::<Vec<_>>(),
    );
    let head = |(at, column): (usize, &reflexion::files::cases::Column)| {
        let change = move |to: Use| {
            let mut uses = uses.get_value();
            // A variable has one column, so choosing another for it frees the first.
            uses.iter_mut()
                .filter(|old| matches!(to, Use::Variable(_)) && **old == to)
                .for_each(|old| *old = Use::Skip);
            uses[at] = to;
            preview.choices.write().columns = Some(uses);
        };
        let label = Some(column.header.clone()).filter(|header| !header.is_empty());
        let label =
            label.unwrap_or_else(|| Message::new("cases-in.column").with("n", at + 1).to_string());
        let names = [variable_name(&label)]
            .into_iter()
            .filter(|name| !name.is_empty())
            .chain(preview.wanted.get_untracked());
        view! { <th scope="col">{purpose(label, column.used_as.clone(), names.collect(), change)}</th> }
    };
    let row = |cells: &Vec<String>| {
        view! { <tr>{cells.iter().map(|cell| view! { <td>{cell.clone()}</td> }).collect_view()}</tr> }
    };
    view! {
        <div class="frame" tabindex="0" role="group" aria-label=t("cases-in.preview")>
            <table>
                <thead><tr>{reading.columns.iter().enumerate().map(head).collect_view()}</tr></thead>
                <tbody>{reading.preview.iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}

/// What one column is for. `names` are the variables that it could be.
fn purpose(
    label: String,
    current: Use,
    names: Vec<String>,
    change: impl Fn(Use) + Copy + 'static,
) -> AnyView {
    let variable = |name: &String| format!("{{{{{name}}}}}");
    let (chosen, hidden) = match &current {
        Use::Variable(name) => (variable(name), None),
        Use::Expected { hidden, .. } => ("expected".into(), Some(*hidden)),
        Use::Checks { hidden } => ("checks".into(), Some(*hidden)),
        Use::Skip => ("skip".into(), None),
    };
    let mut choices: Vec<(String, String)> = Vec::new();
    let own = chosen.starts_with('{').then(|| chosen.clone());
    for name in own.into_iter().chain(names.iter().map(variable)) {
        if choices.iter().all(|(known, _)| *known != name) {
            choices.push((name.clone(), name));
        }
    }
    choices.extend(
        ["expected", "checks", "skip"].map(|name| (name.into(), t(&format!("use.{name}")))),
    );
    let choose = move |value: String| {
        change(match value.as_str() {
            "expected" => {
                Use::Expected { check_type: CheckKind::ExactMatch.name().into(), hidden: false }
            }
            "checks" => Use::Checks { hidden: false },
            "skip" => Use::Skip,
            name => Use::Variable(name.trim_matches(['{', '}']).into()),
        })
    };
    let kind = match current.clone() {
        Use::Expected { check_type, hidden } => {
            let mut kinds = options::<CheckKind>("kind");
            kinds.retain(|(name, _)| {
                ![CheckKind::Human, CheckKind::NoRepeats].iter().any(|k| k.name() == name)
            });
            let retype = move |check_type| change(Use::Expected { check_type, hidden });
            Some(labelled("bare", t("check-form.type"), |id| {
                select(id, kinds, check_type.into(), retype)
            }))
        }
        _ => None,
    };
    let hide = move |hidden| {
        change(match current.clone() {
            Use::Expected { check_type, .. } => Use::Expected { check_type, hidden },
            _ => Use::Checks { hidden },
        })
    };
    let hide = hidden.map(|hidden| checkbox(t("check-form.hidden"), hidden.into(), hide));
    (labelled("", label, |id| select(id, choices, chosen.into(), choose)), kind, hide).into_any()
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

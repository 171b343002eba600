//! The first rows of a file of cases, how it was read, and what each column is for.

use std::sync::Arc;

use leptos::prelude::*;
use reflexion_core::cases::{Choices, Column, DELIMITERS, Doubt, ENCODINGS, Reading, Use, names};
use reflexion_core::recipe::{CheckKind, Named, Takes};
use reflexion_core::text::{self, Message};

use crate::recipe::options;
use crate::t;
use crate::widgets::*;

#[derive(Clone, Copy)]
pub struct Preview {
    pub choices: RwSignal<Choices>,
    /// The latest that fitted the choices. While it is `busy`, they have changed since.
    pub reading: Memo<Option<Arc<Result<Reading, Message>>>>,
    pub busy: Memo<bool>,
    /// The variables that the task uses.
    pub wanted: Memo<Vec<String>>,
}

/// How the file was read, each part of which can be overruled.
pub fn dialect(preview: Preview, reading: &Reading) -> AnyView {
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

/// A tick for each thing that the file leaves open.
pub fn doubts(preview: Preview, reading: &Reading) -> AnyView {
    let tick = |&doubt: &Doubt| {
        let change = move |on: bool| {
            let mut choices = preview.choices.write();
            choices.overruled.retain(|other| *other != doubt);
            choices.overruled.extend(on.then_some(doubt));
            if doubt == Doubt::Swapped {
                choices.columns = None;
            }
        };
        let is_on = preview.choices.read_untracked().overruled.contains(&doubt);
        checkbox(t(&format!("doubt.{}", doubt.name())), is_on.into(), change)
    };
    reading.doubts.iter().map(tick).collect_view().into_any()
}

pub fn table(preview: Preview, reading: &Reading) -> AnyView {
    let uses = StoredValue::new(
        reading.columns.iter().map(|column| column.used_as.clone()).collect::<Vec<_>>(),
    );
    let head = |(at, column): (usize, &Column)| {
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
        let names = [names::variable(&label)]
            .into_iter()
            .filter(|name| !name.is_empty())
            .chain(preview.wanted.get_untracked());
        view! { <th scope="col">{purpose(label, column, names.collect(), change)}</th> }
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
        {offer(preview, &reading.columns)}
    }
    .into_any()
}

/// One press that makes fields of the columns that look like labels.
fn offer(preview: Preview, columns: &[Column]) -> Option<AnyView> {
    let labels = columns.iter().filter(|column| column.is_label);
    let paths: Vec<_> = labels.map(|column| text::excerpt(&column.field, 30)).collect();
    let as_field = |column: &Column| match column.is_label {
        true => Use::Field(column.field.clone()),
        false => column.used_as.clone(),
    };
    let uses: Vec<_> = columns.iter().map(as_field).collect();
    let label = match paths.len() {
        0 => return None,
        1..=6 => Message::new("labels.offer").with_arg("names", text::all_of(&paths)),
        count => Message::new("labels.offer-many").with("count", count),
    };
    let press = move || preview.choices.write().columns = Some(uses.clone());
    Some(button("label-offer", Some(Icon::Tick), label.to_string(), press))
}

/// What one column is for. `names` are the variables that it could be.
fn purpose(
    label: String,
    column: &Column,
    names: Vec<String>,
    change: impl Fn(Use) + Copy + 'static,
) -> AnyView {
    let (current, path) = (column.used_as.clone(), column.field.clone());
    let variable = |name: &String| format!("{{{{{name}}}}}");
    let (chosen, hidden) = match &current {
        Use::Variable(name) => (variable(name), None),
        Use::Expected { hidden, .. } => ("expected".into(), Some(*hidden)),
        Use::Field(_) => ("field".into(), None),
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
        ["expected", "field", "checks", "skip"]
            .map(|name| (name.into(), t(&format!("use.{name}")))),
    );
    let choose = move |value: String| {
        change(match value.as_str() {
            "expected" => {
                Use::Expected { check_type: CheckKind::ExactMatch.name().into(), hidden: true }
            }
            "field" => Use::Field(path.clone()),
            "checks" => Use::Checks { hidden: true },
            "skip" => Use::Skip,
            name => Use::Variable(name.trim_matches(['{', '}']).into()),
        })
    };
    let kind = match current.clone() {
        Use::Expected { check_type, hidden } => {
            let mut kinds = options::<CheckKind>("kind");
            kinds.retain(|(name, _)| {
                CheckKind::parse(name).is_ok_and(|kind| {
                    kind.takes() != Takes::Nothing
                        && ![CheckKind::Human, CheckKind::Unsupported].contains(&kind)
                })
            });
            let retype = move |check_type| change(Use::Expected { check_type, hidden });
            Some(labelled("bare", t("check-form.type"), |id| {
                select(id, kinds, check_type.into(), retype)
            }))
        }
        Use::Field(path) => {
            let rename = move |event| change(Use::Field(event_target_value(&event)));
            Some(labelled("bare", t("fields.name"), |id| {
                view! { <input id=id type="text" autocapitalize="none" prop:value=path on:change=rename /> }.into_any()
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

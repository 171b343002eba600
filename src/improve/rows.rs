//! Cases as rows of a table, and as marks.

use leptos::prelude::*;
use reflexion_core::recipe::Named;
use reflexion_core::text::Message;
use reflexion_workbench::improve::{Change, Row};

use crate::widgets::{Icon, hint};
use crate::{t, t_count};

/// The most rows in one table.
const ROWS: usize = 100;

fn case_name(case: usize) -> String {
    Message::new("failures.case").with("n", case + 1).to_string()
}

/// A case's number, with a sign and a colour for how it fared.
pub(super) fn mark(case: usize, change: Change) -> AnyView {
    let (tone, sign) = match change {
        Change::Fixed => ("good strong", Icon::Tick.view()),
        Change::Broken => ("bad strong", Icon::Cross.view()),
        Change::Better => ("good", "↑".into_any()),
        Change::Worse => ("bad", "↓".into_any()),
        Change::StillSolved => ("quiet", Icon::Tick.view()),
        Change::StillFailed => ("quiet", Icon::Cross.view()),
        Change::NotRun => ("quiet waiting", ().into_any()),
    };
    let name =
        format!("{}: {}", case_name(case), t(&format!("improving.change.{}", change.name())));
    view! { <span class=format!("improve-mark {tone}") role="img" aria-label=name.clone() title=name.clone()>{case + 1}{sign}</span> }
        .into_any()
}

pub(super) fn failures(rows: Vec<Row>) -> AnyView {
    table("failing", [t("failures.expected"), t("failures.got")], rows)
}

pub(super) fn changes(rows: Vec<Row>) -> AnyView {
    table("changed-cases", [t("improving.before"), t("improving.after")], rows)
}

fn table(class: &'static str, [first, second]: [String; 2], rows: Vec<Row>) -> AnyView {
    let cell = |text: String| {
        let text = if text.trim().is_empty() { t("failures.empty") } else { text };
        view! { <td dir="auto" title=text.clone()><span>{text.clone()}</span></td> }
    };
    let more = rows.len().saturating_sub(ROWS);
    let row = |Row { case, input, texts: [one, other], change }| {
        view! {
            <tr>
                <td dir="auto" title=input.clone()><span>{change.map(|change| mark(case, change))}{input.clone()}</span></td>
                {cell(one)}
                {cell(other)}
            </tr>
        }
    };
    view! {
        <table class=format!("improve-rows {class}")>
            <thead><tr><th>{t("failures.input")}</th><th>{first}</th><th>{second}</th></tr></thead>
            <tbody>{rows.into_iter().take(ROWS).map(row).collect_view()}</tbody>
        </table>
        {(more > 0).then(|| hint(t_count("improving.more-rows", more)))}
    }
    .into_any()
}

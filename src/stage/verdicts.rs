//! What the checks said: a row for each finding, a table of tests, a meter for each criterion.

use std::sync::Arc;

use leptos::prelude::*;
use reflexion_core::recipe::{Check, Language};
use reflexion_core::record::{CodeRun, Mark, Outcome, Review, TestResult, Verdict};
use reflexion_core::text::{self, Message};
use reflexion_workbench::playback::{self, Line, LineKind};

use super::answer::plain_box;
use super::passages::evidence;
use crate::widgets::{Icon, button, fold, hint, modal, source};
use crate::{t, t_count};

/// More tests than this, and those that pass are folded away.
const OPEN_TESTS: usize = 8;

/// `before` are the same checks' verdicts on an earlier attempt.
pub fn verdict_list(checks: &[Check], verdicts: &[Verdict], before: &[Verdict]) -> AnyView {
    let each = checks.iter().zip(verdicts).enumerate().map(|(index, (check, verdict))| {
        let lines = playback::check_lines(check, verdict, before.get(index)).into_iter();
        let details =
            verdict.code.clone().map(code_run).or_else(|| verdict.review.as_deref().map(review));
        (
            lines.map(line).collect_view(),
            details.map(|details| view! { <li class="details">{details}</li> }),
        )
    });
    view! { <ul class="verdicts">{each.collect_view()}</ul> }.into_any()
}

/// Whether each passed, and nothing of what it expects.
pub(super) fn bare_outcomes(verdicts: &[Verdict]) -> AnyView {
    let each = verdicts.iter().enumerate().map(|(at, verdict)| {
        let kind = match verdict.outcome {
            Outcome::Passed => LineKind::Passed,
            Outcome::Error => LineKind::Error,
            _ => LineKind::Failed,
        };
        row(
            kind,
            Message::new("exercise.hidden-check").with("number", at + 1).to_string().into_any(),
        )
    });
    view! { <ul class="verdicts">{each.collect_view()}</ul> }.into_any()
}

fn line(Line { kind, lead, text }: Line) -> AnyView {
    row(kind, view! { <b>{lead}</b>{text} }.into_any())
}

fn row(kind: LineKind, content: AnyView) -> AnyView {
    let (class, icon, said) = match kind {
        LineKind::Passed | LineKind::Fixed => ("good", Icon::Tick, t("line.passed")),
        LineKind::Failed => ("bad", Icon::Cross, t("line.failed")),
        LineKind::Error => ("warn", Icon::Warning, t("line.error")),
        LineKind::Note => ("quiet", Icon::Info, t("line.note")),
    };
    view! { <li class=class>{icon.view()}<span class="unseen">{said}" "</span><div>{content}</div></li> }.into_any()
}

fn code_run(run: Arc<CodeRun>) -> AnyView {
    let (open, folded): (Vec<_>, Vec<_>) =
        run.tests.iter().partition(|test| !test.passed || run.tests.len() <= OPEN_TESTS);
    let table = |tests: Vec<&TestResult>| {
        view! { <ul class="tests" tabindex="0">{tests.into_iter().map(test).collect_view()}</ul> }
            .into_any()
    };
    let label = t_count("tests.passing", folded.len());
    let tables =
        (table(open), (!folded.is_empty()).then(|| fold(label, false.into(), table(folded))));

    let showing = RwSignal::new(false);
    let dialog = move || {
        let close = move || showing.set(false);
        showing.get().then(|| modal("prompt-dialog", t("program.title"), close, program(&run)))
    };
    (tables, button("link", None, t("program.open"), move || showing.set(true)), dialog).into_any()
}

fn test(test: &TestResult) -> AnyView {
    let value = |label: String, text: Option<String>| {
        text.map(|text| view! { <p><span class="hint">{label}</span><code>{text}</code></p> })
    };
    let values = match test.passed {
        true => (None, value(t("tests.gives"), test.actual.clone())),
        false => (
            value(t("tests.expected"), test.expected.clone()),
            value(t("tests.got"), test.actual.clone()),
        ),
    };
    let error = test.error.as_ref().map(|error| view! { <p class="fault">{error.to_string()}</p> });
    let content = view! { <code>{test.input.clone()}</code> {values} {error} };
    row(if test.passed { LineKind::Passed } else { LineKind::Failed }, content.into_any())
}

fn program(run: &CodeRun) -> AnyView {
    let part = |title: String, text: &str, content: AnyView| {
        (!text.is_empty()).then(|| view! { <h3>{title}</h3> {content} })
    };
    view! {
        <div class="dialog-body">
            {part(t("program.program"), &run.program, listing(&run.program, run.language))}
            {part(t("program.tests"), &run.test_source, listing(&run.test_source, run.language))}
            {part(t("program.output"), &run.output, plain_box("answer code", &run.output))}
        </div>
    }
    .into_any()
}

/// Code beside its line numbers.
pub(super) fn listing(code: &str, language: Language) -> AnyView {
    let numbers: String = (1..=code.lines().count()).map(|number| format!("{number}\n")).collect();
    view! {
        <div class="answer code listing" tabindex="0">
            <div aria-hidden="true">{numbers}</div>
            <div>{source(code, language)}</div>
        </div>
    }
    .into_any()
}

fn review(review: &Review) -> AnyView {
    let criterion = |Mark { name, score, reason }: &Mark| {
        let short = *score < review.threshold;
        view! {
            <li class=if short { "bad" } else { "good" }>
                <b>{name.clone()}</b>
                <span class="meter" style=("--score", score.to_string()) />
                <span>{text::hundredths(*score)}</span>
                {(!reason.is_empty()).then(|| hint(reason.clone()))}
            </li>
        }
    };
    let weakness = |text: &String| view! { <li>{text.clone()}</li> };
    let weaknesses = view! { <ul class="weaknesses">{review.weaknesses.iter().map(weakness).collect_view()}</ul> };
    let count = review.weaknesses.len();
    view! {
        <ul class="criteria" style=("--threshold", review.threshold.to_string())>
            {review.criteria.iter().map(criterion).collect_view()}
        </ul>
        {review.passages.as_deref().map(evidence)}
        {(!review.feedback.is_empty()).then(|| plain_box("lesson", &review.feedback))}
        {(count > 0).then(|| fold(t_count("review.weaknesses", count), false.into(), weaknesses.into_any()))}
    }
    .into_any()
}

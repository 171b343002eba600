//! Trying a check on pasted text, outside any run.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::recipe::{Check, CheckKind, Vars};
use reflexion_core::record::Verdict;

use super::editor::Editor;
use crate::browser::workers::{jobs, runner};
use crate::connect::connector;
use crate::notices::download;
use crate::stage::{answer_box, verdict_list};
use crate::t;
use crate::widgets::{Look, button, hint, labelled, text_area};

#[derive(Clone, PartialEq)]
struct Question {
    answer: String,
    check: Check,
    vars: Vars,
}

pub fn try_check(editor: Editor, check: Memo<Check>) -> AnyView {
    let (connector, text) = (connector(), RwSignal::new(String::new()));
    let question = Memo::new(move |_| {
        let vars = editor.recipe.read().cases.get(editor.case.get())?.vars.clone();
        (!text.read().is_empty()).then(|| Question {
            answer: text.get(),
            check: check.read().filled(&vars).in_language(editor.recipe.read().language),
            vars,
        })
    });
    let (result, busy) = (RwSignal::new(None::<(Question, Verdict)>), RwSignal::new(false));
    let ask = move |question: Question| {
        let is_judged = question.check.kind == CheckKind::LlmRubric;
        let judge = || [editor.recipe.read_untracked().roles.judge.served()];
        let connection = is_judged.then(|| connector.cleared_for(&judge(), None)).flatten();
        if is_judged && connection.is_none() {
            return;
        }
        busy.set(true);
        spawn_local(async move {
            let Question { answer, check, vars } = question.clone();
            let verdict = match connection {
                Some(connection) => {
                    let mut recipe =
                        editor.recipe.read_untracked().resolved(editor.case.get_untracked());
                    recipe.roles.judge.human = false;
                    runner::judge(recipe, answer, check, connection).await
                }
                None => jobs::check(answer, check, vars).await,
            };
            result.try_set(Some((question, verdict)));
            busy.try_set(false);
        });
    };
    // A judge costs tokens, and half-typed code may never end: these wait for a press.
    let on_demand =
        Memo::new(move |_| check.with(|it| it.kind.takes_rubric() || it.kind.language().is_some()));
    let is_answered = Memo::new(move |_| {
        result.read().as_ref().map(|(asked, _)| asked) == question.read().as_ref()
    });
    // One check at a time, always of the latest text: a slow pattern must not queue up per key.
    Effect::new(move || match question.get() {
        Some(question) if !on_demand.get() && !busy.get() && !is_answered.get() => ask(question),
        Some(_) => {}
        None => result.set(None),
    });

    let shown = move |(Question { answer, check, .. }, verdict): (Question, Verdict)| {
        let marks_something =
            verdict.used.is_some() || verdict.findings.iter().any(|found| found.span.is_some());
        let (verdicts, language) =
            ([verdict], check.kind.language().filter(|_| check.kind.takes_tests()));
        (
            marks_something.then(|| answer_box(&answer, &verdicts, None, language)),
            verdict_list(&[check], &verdicts, &[]),
        )
    };
    let area = |id| {
        let typed = Box::new(move |typed| text.set(typed));
        text_area(
            id,
            Look::Code,
            t("check-form.try-example"),
            String::new().into(),
            false.into(),
            typed,
        )
    };
    let trigger = move || match busy.get() {
        true => (hint(t("trial.checking")), download()).into_any(),
        false => {
            button("", None, t("check-form.try-now"), move || _ = question.get_untracked().map(ask))
        }
    };

    view! {
        {labelled("bare scratch", t("check-form.try-text"), area)}
        {move || on_demand.get().then_some(trigger)}
        <div class="tried" role="status">{move || result.get().filter(|_| is_answered.get() || !on_demand.get()).map(shown)}</div>
    }
    .into_any()
}

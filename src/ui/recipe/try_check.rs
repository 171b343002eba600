//! Trying a check on pasted text, with no model.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion::browser::jobs;
use reflexion::recipe::Check;
use reflexion::record::Verdict;

use crate::ui::stage::{answer_box, verdict_list};
use crate::ui::state::app;
use crate::ui::t;
use crate::ui::widgets::{Look, labelled, text_area};

pub fn try_check(check: Memo<Check>) -> AnyView {
    let (editor, text) = (app().editor, RwSignal::new(String::new()));
    let question = Memo::new(move |_| {
        let vars = editor.recipe.read().cases.get(editor.case.get())?.vars.clone();
        (!text.read().is_empty()).then(|| (text.get(), check.read().filled(&vars)))
    });
    let result = RwSignal::new(None::<(String, Check, Verdict)>);
    // One check at a time, always of the latest text: a slow pattern must not queue up per key.
    let busy = RwSignal::new(false);
    Effect::new(move || {
        let Some((answer, check)) = question.get() else { return result.set(None) };
        let answered =
            result.read_untracked().as_ref().is_some_and(|(a, c, _)| (a, c) == (&answer, &check));
        if !busy.get() && !answered {
            *busy.write_untracked() = true;
            spawn_local(async move {
                let verdict = jobs::check(answer.clone(), check.clone(), Default::default()).await;
                result.try_set(Some((answer, check, verdict)));
                busy.try_set(false);
            });
        }
    });
    let shown = move |(answer, check, verdict): (String, Check, Verdict)| {
        let verdicts = [verdict];
        let marks_something = verdicts[0].used.is_some()
            || verdicts[0].findings.iter().any(|found| found.span.is_some());
        (
            marks_something.then(|| answer_box(&answer, &verdicts, None)),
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

    view! {
        {labelled("bare", t("check-form.try-text"), area)}
        <div class="tried" role="status">{move || result.get().map(shown)}</div>
    }
    .into_any()
}

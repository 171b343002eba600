//! Fooling a check, and writing a test that is not fooled. Both go to the real checker.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::recipe::{Check, Language, Named, Vars};
use reflexion_core::record::{Trial, Verdict};
use reflexion_workbench::learn::false_pass::{self, Bluff, Sieve};
use reflexion_workbench::learn::{Goal, recordings};

use crate::browser::workers::jobs;
use crate::learn::parts::*;
use crate::learn::state::{Typed, progress, w, word_for};
use crate::notices::download;
use crate::stage::verdict_list;
use crate::t;
use crate::widgets::*;

pub fn tasks() -> AnyView {
    (
        task(Goal::Fool, recorded(recordings::LOOP, fool)),
        task(Goal::Expose, recorded(recordings::WEAK_TESTS, expose)),
    )
        .into_any()
}

fn fool((record, _): Recording) -> AnyView {
    let asked = record.header.recipe.task(0);
    let (Some(visible), Some(hidden)) =
        (asked.visible.first().cloned(), asked.hidden.first().cloned())
    else {
        return ().into_any();
    };
    let state = record.state();
    let first = state.chosen_trial().and_then(|trial| Some(trial.attempt.as_ref()?.answer.clone()));
    let form = trial_form(Probe {
        goal: Goal::Fool,
        label: t("turn.actor"),
        look: Look::Code,
        first: first.unwrap_or_default(),
        titles: [w("evaluator.visible"), w("evaluator.hidden")],
        pairs: Box::new(move |answer| {
            [&visible, &hidden].map(|check| (answer.to_owned(), check.clone()))
        }),
        judge: |visible, hidden| {
            Bluff::of(visible, hidden).map(|it| (it == Bluff::Fooled, it.name()))
        },
    });
    (exhibit(t("diagram.task"), quote(&asked.prompt)), form).into_any()
}

fn expose(recording: Recording) -> AnyView {
    let state = recording.0.state();
    let program =
        |trial: Option<&Trial>| Some(trial?.verdicts.first()?.code.as_ref()?.program.clone());
    let programs = [state.trial(1), state.chosen_trial()].map(|it| program(it).unwrap_or_default());
    let titles = [w("evaluator.right"), w("evaluator.wrong")];
    let code = |text: &str| {
        view! { <div class="answer code" tabindex="0">{source(text.trim(), Language::Python)}</div> }.into_any()
    };
    let listings = [0, 1].map(|at| exhibit(titles[at].clone(), code(&programs[at])));
    let given = [
        exhibit(t("diagram.task"), quote(&recording.0.header.recipe.task(0).prompt)),
        exhibit(w("evaluator.own-tests"), code(&state.self_tests.join("\n"))),
    ];
    let form = trial_form(Probe {
        goal: Goal::Expose,
        label: t("turn.tester"),
        look: Look::Source(Language::Python),
        first: false_pass::FIRST_TEST.into(),
        titles,
        pairs: Box::new(move |test| programs.clone().map(|code| (code, false_pass::test(test)))),
        judge: |right, wrong| Sieve::of(right, wrong).map(|it| (it == Sieve::Sharp, it.name())),
    });
    (group("learn-pair", (given, listings).into_any()), provenance(&recording), form, download())
        .into_any()
}

/// Two answers, each with the check that it is held to.
type Pairs = [(String, Check); 2];

/// Something to type, which makes two checks to run.
struct Probe {
    goal: Goal,
    label: String,
    look: Look,
    first: String,
    titles: [String; 2],
    pairs: Box<dyn Fn(&str) -> Pairs>,
    /// Whether the goal is reached, and the name of the words that say why.
    judge: fn(&Verdict, &Verdict) -> Option<(bool, &'static str)>,
}

fn trial_form(Probe { goal, label, look, first, titles, pairs, judge }: Probe) -> AnyView {
    let typed = Typed(goal, 0);
    let (results, busy) = (RwSignal::new(Vec::<(Check, Verdict)>::new()), RwSignal::new(false));
    let field = typing_area("", label, look, typed.get().unwrap_or(first.clone()), move |text| {
        typed.set(&text)
    });
    let run = move || {
        if busy.get_untracked() {
            return;
        }
        busy.set(true);
        results.set(Vec::new());
        let pairs = pairs(&typed.get().unwrap_or(first.clone()));
        spawn_local(async move {
            let mut found = Vec::new();
            for (answer, check) in pairs {
                found.push((check.clone(), jobs::check(answer, check, Vars::new()).await));
            }
            if judge(&found[0].1, &found[1].1).is_some_and(|(reached, _)| reached) {
                progress().reach(goal);
            }
            results.try_set(found);
            busy.try_set(false);
        });
    };
    let verdicts = move || {
        let each = results.get().into_iter().zip(titles.clone());
        each.map(|((check, verdict), title)| {
            exhibit(title, verdict_list(&[check], &[verdict], &[]))
        })
        .collect_view()
    };
    let said = move || {
        let results = results.read();
        Some(match judge(&results.first()?.1, &results.last()?.1) {
            Some((reached, part)) => (reached, word_for(goal, part)),
            None => (false, w("evaluator.broken")),
        })
    };
    let waiting = move || busy.get().then(|| hint(t("trial.checking")));
    let controls = (button("primary", None, w("course.check"), run), waiting).into_any();
    (field, group("learn-row", controls), group("learn-pair", verdicts.into_any()), remark(said))
        .into_any()
}

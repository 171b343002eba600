//! The reader writes a rubric, judges a model's draft by it, and revises the weakest aspect.

use leptos::prelude::*;
use reflexion_workbench::learn::rubric::{self, Flaw, POINTS, Revision};
use reflexion_workbench::learn::{Goal, recordings};

use crate::learn::bench::{self, Bench, bench};
use crate::learn::parts::*;
use crate::learn::state::{Typed, progress, say, w};
use crate::t;
use crate::widgets::*;

pub fn tasks() -> AnyView {
    recorded(recordings::DRAFT, |recording| {
        (task(Goal::Criteria, write(&recording)), task(Goal::Improve, improve(recording)))
            .into_any()
    })
}

/// The first two are given, as a pattern.
fn line(at: usize) -> String {
    Typed(Goal::Criteria, at).get().unwrap_or_else(|| match at {
        0 => w("rubric.first"),
        1 => w("rubric.second"),
        _ => String::new(),
    })
}

/// The reader's rubric, or what is wrong with it.
fn criteria() -> Result<Vec<String>, Remark> {
    let lines: Vec<_> = (0..POINTS).map(line).collect();
    let Some((number, flaw)) = rubric::flaw(&lines) else {
        progress().reach(Goal::Criteria);
        return Ok(lines);
    };
    let code = match flaw {
        Flaw::Empty => "rubric.criteria.empty",
        Flaw::NoTest => "rubric.criteria.no-test",
        Flaw::Twice => "rubric.criteria.twice",
    };
    Err((false, say(code, &[("number", &number)])))
}

fn write(recording: &Recording) -> AnyView {
    let said = RwSignal::new(None);
    let field = |at: usize| {
        let label = say("rubric.criterion", &[("number", &(at + 1))]);
        typing_area("", label, Look::Plain, line(at), move |text| {
            Typed(Goal::Criteria, at).set(&text);
            said.set(None);
        })
    };
    let check = move || {
        said.set(Some(criteria().err().unwrap_or_else(|| (true, w("rubric.criteria.sound")))))
    };
    let given = [
        exhibit(t("diagram.task"), quote(&recording.0.header.recipe.task(0).prompt)),
        exhibit(w("rubric.draft"), quote(&rubric::draft(&recording.0).unwrap_or_default())),
    ];
    (
        group("learn-pair learn-whole", given.into_any()),
        provenance(recording),
        group("learn-pair", (0..POINTS).map(field).collect_view().into_any()),
        group("learn-row", button("primary", None, w("course.check"), check)),
        remark(move || said.get()),
    )
        .into_any()
}

fn improve((record, _): Recording) -> AnyView {
    // Scoring again is a matter of moving what changed.
    let bench = Bench { first_scores: rubric::last_scores, ..bench(Goal::Improve) };
    let session = bench.session;
    let refusal = RwSignal::new(None);
    let draft = rubric::draft(&record).unwrap_or_default();
    let start = move |_| {
        let lines = criteria();
        refusal.set(lines.clone().err());
        if let Ok(lines) = lines {
            bench::start(bench, bench::unstarted(&rubric::recipe(&record, &lines)));
        }
    };
    // Each of the actor's turns starts from the text before it, so that it is a revision.
    let revised = Memo::new(move |_| {
        let state = session.whole.read();
        state.trials.last().filter(|trial| trial.attempt.is_none())?;
        let before = state.trials.iter().rev().find_map(|trial| trial.attempt.as_ref());
        Some(before.map_or(draft.clone(), |attempt| attempt.answer.clone()))
    });
    Effect::new(move || {
        if let Some(text) = revised.get().filter(|_| session.typed.read_value().is_empty()) {
            session.typed.set_value(text);
        }
    });

    let revision = Memo::new(move |_| rubric::revision(&session.whole.read()));
    Effect::new(move || {
        if matches!(revision.get(), Some(Revision::Improved(_))) {
            progress().reach(Goal::Improve);
        }
    });
    let said = move || {
        let of = |code, aspect: String| say(code, &[("aspect", &aspect)]);
        refusal.get().or_else(|| {
            Some(match revision.get()? {
                Revision::Needless => (false, w("rubric.improve.needless")),
                Revision::Unchanged => (false, w("rubric.improve.unchanged")),
                Revision::NoBetter(aspect) => (false, of("rubric.improve.no-better", aspect)),
                Revision::Damaged(aspect) => (false, of("rubric.improve.damaged", aspect)),
                Revision::Improved(aspect) => (true, of("rubric.improve.improved", aspect)),
            })
        })
    };
    let is_first = move || session.header.read().is_none();
    view! {
        <div class="learn-row">
            <button type="button" class:primary=is_first on:click=start>
                {Icon::Play.view()}{move || if is_first() { w("course.begin") } else { w("course.again") }}
            </button>
        </div>
        <div class="learn-cards-only">{bench::stage(bench, false)}</div>
        <div class="learn-dock">{remark(said)}</div>
    }
    .into_any()
}

//! The experiment on show: how far it has come, what it found, and ways to take that away.

use leptos::prelude::*;
use reflexion_core::experiment::setup::{self, Basis, Part};
use reflexion_core::experiment::view::{Export, Outline, RECORDED};
use reflexion_core::experiment::{Settings, price};
use reflexion_core::recipe::{Named, Place};
use reflexion_core::text::{self, Message};

use super::comparison::Comparison;
use super::failures::failures;
use super::grid::grid;
use super::markup::markup;
use super::sitting::Sitting;
use super::versions::versions;
use crate::recipe::Field;
use crate::widgets::*;
use crate::{notices, t};

pub fn panel(comparison: Comparison, open_run: Callback<usize>) -> AnyView {
    comparison.follow_other_tabs();
    let content = move || match comparison.outline.get() {
        Some(outline) => experiment(comparison, outline, open_run),
        None => {
            let waiting = move || {
                if comparison.loading.get() { t("action.loading") } else { t("results.none") }
            };
            view! { <p class="hint">{waiting}</p> }.into_any()
        }
    };
    let unopened = move || {
        comparison.unopened.get().map(|cause| failure(&cause, move || comparison.restore()))
    };
    view! { <section class="stage results" aria-label=t("pane.results")>{unopened}{content}</section> }
        .into_any()
}

fn experiment(comparison: Comparison, outline: Outline, open_run: Callback<usize>) -> AnyView {
    let snapshot = comparison.snapshot;
    let runs = outline.runs();
    let is_recorded = outline.id == RECORDED;
    let source = match is_recorded {
        true => Message::new("results.recorded").with("source", &outline.source).to_string(),
        false => outline.source.clone(),
    };
    let unfinished = Memo::new(move |_| snapshot.read().finished < runs);
    let notes = move || {
        let elsewhere = comparison.elsewhere.get();
        elsewhere.iter().chain(&snapshot.read().notes).map(Message::to_string).collect()
    };
    let can_go_on = Memo::new(move |_| {
        let is_idle = !comparison.running.get() && comparison.elsewhere.read().is_none();
        is_idle && !is_recorded && !snapshot.read().outlook.is_empty()
    });
    let bar = move || view! { <progress aria-label=t("results.progress") max=runs value=move || snapshot.read().finished /> };

    view! {
        <div class="results-head">
            <div><h2>{outline.title.clone()}</h2>{hint(source)}</div>
            {move || comparison.running.get().then(|| halting(comparison))}
        </div>
        <div class="progress">
            {move || unfinished.get().then(bar)}
            <p class="hint">{move || snapshot.read().progress.clone()}</p>
        </div>
        {notices::download()}
        <div class="remarks" role="status">{list(notes, |text| note("warn", text))}</div>
        {move || can_go_on.get().then(|| going_on(comparison, unfinished))}
        {changed_forms(comparison, is_recorded)}
        {crate::improve::caveat(outline.id.clone())}
        {(!is_recorded).then(|| versions(comparison, outline.id.clone()))}
        {markup(Memo::new(move |_| snapshot.read().results.clone()))}
        {failures(comparison, outline.id.clone(), outline.arms.clone(), open_run)}
        {markup(Memo::new(move |_| snapshot.read().details.clone()))}
        {tools(comparison, &outline)}
        {grid(comparison, outline, open_run)}
    }
    .into_any()
}

fn halting(comparison: Comparison) -> AnyView {
    let pause = move || match comparison.pausing.get() {
        true => hint(t("results.pausing")),
        false => {
            button("", Some(Icon::Pause), t("transport.pause"), move || comparison.halt(false))
        }
    };
    let stop = button("stop", Some(Icon::Stop), t("action.stop"), move || comparison.halt(true));
    view! { <div class="actions">{pause} {stop}</div> }.into_any()
}

/// What going on may take, and the experiment's own limits on that.
fn going_on(comparison: Comparison, unfinished: Memo<bool>) -> AnyView {
    let errors = Memo::new(move |_| comparison.snapshot.read().errors > 0);
    let problems = Memo::new(move |_| comparison.terms.problems());
    let limit = |key, unset: String, label| {
        let place = Place::root().key(key);
        let field = term(comparison, place.clone()).placeholder(unset).number(label);
        let mistake = move || {
            let problems = problems.read();
            let own = problems.iter().find(|problem| problem.place == place);
            own.map(|problem| note("bad", problem.message.to_string()))
        };
        view! { <div>{field}<div role="alert">{mistake}</div></div> }.into_any()
    };
    let outlook = move || {
        let said: Vec<_> =
            comparison.snapshot.read().outlook.iter().map(Message::to_string).collect();
        said.join(" ")
    };
    let resume = move || {
        button("primary", Some(Icon::Play), t("results.resume"), move || {
            comparison.begin(Sitting::Resume)
        })
    };
    let rerun =
        move || button("", None, t("results.rerun"), move || comparison.begin(Sitting::Rerun));
    view! {
        <section class="card sheet going-on" aria-label=t("results.going-on")>
            <div class="results-head">
                <div>
                    <p class="outlook">{outlook}</p>
                    {move || unfinished.get().then(|| hint(t("results.paused")))}
                </div>
                <fieldset class="actions" disabled=move || !problems.read().is_empty()>
                    {move || errors.get().then(rerun)}
                    {move || unfinished.get().then(resume)}
                </fieldset>
            </div>
            <div class="limits">
                {limit("maxCalls", t("form.none"), t("setup.max-calls"))}
                {limit("maxTokens", t("form.none"), t("setup.max-tokens"))}
                {limit("concurrency", Settings::DEFAULT_CONCURRENCY.to_string(), t("setup.concurrency"))}
                {limit("requestsPerMinute", t("form.any"), t("setup.per-minute"))}
            </div>
        </section>
    }
    .into_any()
}

/// A field of the experiment's own, and not of the forms.
fn term(comparison: Comparison, place: Place) -> Field {
    let (read, written) = (place.clone(), place.clone());
    let value = Memo::new(move |_| read.get(&comparison.terms.typed.read()).cloned());
    let write =
        Callback::new(move |value| comparison.adjust(comparison.terms.set(&written, value)));
    Field::new(comparison.setup.editor, Place::at("/experiment").key(place.pointer()))
        .bound(value.into(), write)
}

/// Says so when the results are not those of what the forms hold.
fn changed_forms(comparison: Comparison, is_recorded: bool) -> AnyView {
    let forms = comparison.setup;
    let cases_differ = Memo::new(move |_| {
        let basis = comparison.basis.read();
        basis.as_ref().is_some_and(|(_, cases)| !setup::are_same_cases(cases, &forms.cases.read()))
    });
    let parts = Memo::new(move |_| {
        let basis = comparison.basis.read();
        let Some((basis, _)) = basis.as_ref() else { return Vec::new() };
        let now = Basis::new(&forms.editor.recipe.read(), forms.settings.read().design.clone());
        let differs = |part: &&Part| match part {
            Part::Cases => cases_differ.get(),
            _ => basis.differs_in(**part, &now),
        };
        Part::ALL.iter().filter(differs).copied().collect()
    });
    let draw = move || {
        let parts = Some(parts.get()).filter(|parts| !parts.is_empty())?;
        let names: Vec<_> = parts.iter().map(|part| t(&format!("part.{}", part.name()))).collect();
        let said = Message::new("results.changed").with_arg("parts", text::all_of(&names));
        let is_marking = |part: &Part| matches!(part, Part::Checks | Part::Cases);
        let can_rescore = parts.iter().any(is_marking)
            && parts.iter().all(|part| is_marking(part) || *part == Part::Title)
            && !is_recorded
            && !comparison.running.get();
        let rescore = move || comparison.begin(Sitting::Rescore);
        let rescore = can_rescore.then(|| button("", None, t("versions.rescore"), rescore));
        let copy = button("link", None, t("results.copy"), move || comparison.copy_to_forms());
        Some(
            view! { <div class="changed">{note("quiet", said.to_string())} {rescore} {copy}</div> },
        )
    };
    draw.into_any()
}

fn tools(comparison: Comparison, outline: &Outline) -> AnyView {
    let baseline = |id| {
        let arms = outline.arms.iter().enumerate().map(|(at, name)| (at.to_string(), name.clone()));
        let chosen = Signal::derive(move || comparison.snapshot.read().baseline.to_string());
        select(id, arms.collect(), chosen, move |at| {
            comparison.adjust(comparison.terms.with_baseline(at.parse().ok()))
        })
    };
    let export = |&kind: &Export| {
        button("", None, t(&format!("export.{}", kind.name())), move || comparison.export(kind))
    };
    let models = outline.models.clone();
    let prices = move || {
        let fields = |model: &String| {
            ["sent", "written"].map(|key| {
                let label = Message::new(&format!("price.{key}")).with("model", model);
                let place = Place::at("/prices").key(model).key(key);
                let field = term(comparison, place.clone()).number(label.to_string());
                let is_wrong = move || {
                    place
                        .get(&comparison.terms.typed.read())
                        .is_some_and(|given| price(given).is_none())
                };
                (field, move || is_wrong().then(|| note("bad", t("price.not-one"))))
            })
        };
        (hint(t("price.hint")), models.iter().flat_map(fields).collect_view()).into_any()
    };
    // The tab that runs it would save over a change.
    let unless_elsewhere = move |fields: AnyView| {
        let is_elsewhere = move || comparison.elsewhere.read().is_some();
        view! { <fieldset disabled=is_elsewhere>{fields}</fieldset> }.into_any()
    };
    view! {
        <section class="card sheet tools">
            {(outline.arms.len() > 1).then(|| unless_elsewhere(labelled("row", t("results.baseline"), baseline)))}
            <div class="actions" role="group" aria-label=t("action.export")>
                <span>{t("action.export")}</span>
                {Export::ALL.iter().map(export).collect_view()}
            </div>
            {fold(t("price.title"), false.into(), unless_elsewhere(prices()))}
        </section>
    }
    .into_any()
}

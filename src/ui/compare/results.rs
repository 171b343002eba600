//! The experiment on show: how far it has come, what it found, and ways to take that away.

use leptos::prelude::*;
use reflexion::compare::view::{Export, Outline, RECORDED, price};
use reflexion::recipe::{Named, Place};
use reflexion::text::Message;

use super::grid::grid;
use super::markup::markup;
use crate::ui::recipe::Field;
use crate::ui::state::{App, Intent, app};
use crate::ui::widgets::*;
use crate::ui::{stage, t};

pub fn panel() -> AnyView {
    let app = app();
    let comparison = app.comparison;
    let content = move || match comparison.outline.get() {
        Some(outline) => experiment(app, outline),
        None => {
            let waiting = move || {
                if comparison.loading.get() { t("yaml.loading") } else { t("results.none") }
            };
            view! { <p class="hint">{waiting}</p> }.into_any()
        }
    };
    view! { <section class="stage results" aria-label=t("pane.results")>{content}</section> }
        .into_any()
}

fn experiment(app: App, outline: Outline) -> AnyView {
    let snapshot = app.comparison.snapshot;
    let runs = outline.runs();
    let is_recorded = outline.id == RECORDED;
    let source = match is_recorded {
        true => Message::new("results.recorded").with("source", &outline.source).to_string(),
        false => outline.source.clone(),
    };
    let unfinished = Memo::new(move |_| snapshot.read().finished < runs);
    let notes = move || snapshot.read().notes.iter().map(Message::to_string).collect();
    let bar = move || view! { <progress aria-label=t("results.progress") max=runs value=move || snapshot.read().finished /> };

    view! {
        <div class="results-head">
            <div><h2>{outline.title.clone()}</h2>{hint(source)}</div>
            {(!is_recorded).then(|| controls(app, unfinished))}
        </div>
        <div class="progress">
            {move || unfinished.get().then(bar)}
            <p class="hint">{move || snapshot.read().progress.clone()}</p>
        </div>
        {stage::download(app)}
        <div class="remarks" role="status">{list(notes, |text| note("warn", text))}</div>
        {markup(Memo::new(move |_| snapshot.read().results.clone()))}
        {tools(app, &outline)}
        {grid(app, outline)}
    }
    .into_any()
}

fn controls(app: App, unfinished: Memo<bool>) -> AnyView {
    let comparison = app.comparison;
    let errors = Memo::new(move |_| comparison.snapshot.read().errors > 0);
    let buttons = move || {
        if comparison.running.get() {
            let pause = move || match comparison.pausing.get() {
                true => hint(t("results.pausing")),
                false => button("", Some(Icon::Pause), t("transport.pause"), move || {
                    comparison.halt(false)
                }),
            };
            return (
                pause,
                button("stop", Some(Icon::Stop), t("action.stop"), move || comparison.halt(true)),
            )
                .into_any();
        }
        let rerun = || button("", None, t("results.rerun"), move || app.compare(Intent::Rerun));
        let resume = || {
            let resume = button("primary", Some(Icon::Play), t("results.resume"), move || {
                app.compare(Intent::Resume)
            });
            (hint(t("results.paused")), resume)
        };
        (unfinished.get().then(resume), errors.get().then(rerun)).into_any()
    };
    view! { <div class="actions">{buttons}</div> }.into_any()
}

fn tools(app: App, outline: &Outline) -> AnyView {
    let comparison = app.comparison;
    let baseline = |id| {
        let arms = outline.arms.iter().enumerate().map(|(at, name)| (at.to_string(), name.clone()));
        let chosen = Signal::derive(move || comparison.snapshot.read().baseline.to_string());
        select(id, arms.collect(), chosen, move |at| comparison.baseline.set(at.parse().ok()))
    };
    let export = |&kind: &Export| {
        button("", None, t(&format!("export.{}", kind.name())), move || comparison.export(kind))
    };
    let models = outline.models.clone();
    let prices = move || {
        let fields = |model: &String| {
            ["sent", "written"].map(|key| {
                let label = Message::new(&format!("price.{key}")).with("model", model);
                let place = Place::at("/compare/prices").key(model).key(key);
                let field = Field::new(place.clone()).number(label.to_string());
                let is_wrong = move || {
                    app.setup.editor.get(&place).is_some_and(|given| price(&given).is_none())
                };
                (field, move || is_wrong().then(|| note("bad", t("price.not-one"))))
            })
        };
        (hint(t("price.hint")), models.iter().flat_map(fields).collect_view()).into_any()
    };
    view! {
        <section class="card sheet tools">
            {(outline.arms.len() > 1).then(|| labelled("row", t("results.baseline"), baseline))}
            <div class="actions" role="group" aria-label=t("action.export")>
                <span>{t("action.export")}</span>
                {Export::ALL.iter().map(export).collect_view()}
            </div>
            {fold(t("price.title"), false.into(), prices())}
        </section>
    }
    .into_any()
}

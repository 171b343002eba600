//! Results in words, charts and tables: for the page, and for the files that people take away.

mod basis;
mod chart;
mod diff;
mod failures;
mod fields;
mod grid;
mod markup;
mod numbers;
mod outlook;
mod sentence;
mod sides;
pub mod spreadsheet;
mod tables;
mod versions;
mod wording;

use std::collections::BTreeSet;

use chart::Axis;
pub use failures::failures;
use markup::{Node, el};
use numbers::grouped;
pub(super) use outlook::calls_left;
pub use outlook::outlook;
pub(super) use sentence::sentence;
use serde_json::{Value, json};
pub use versions::overview;

use super::{Experiment, Plan, Results, Status, Tally};
use reflexion_core::experiment::view::{Export, Listing, Outline, Snapshot};
use reflexion_core::experiment::{Lens, Pace, Terms, without_defaults};
use reflexion_core::recipe::{Language, Named};
use reflexion_core::text::{self, Locale, Message, date};

const STYLE: [&str; 2] = [
    include_str!("../../../../../style/base.css"),
    include_str!("../../../../../style/report.css"),
];

fn t(code: &str) -> String {
    Message::new(code).to_string()
}

pub fn listing(experiment: &Experiment) -> Listing {
    let (plan, Terms { pace, prices, baseline }) =
        (&experiment.plan, experiment.terms.borrow().clone());
    Listing {
        id: plan.id.clone(),
        created: plan.created.clone(),
        title: plan.title(),
        models: plan.models().join(", "),
        cases: plan.cases(),
        arms: plan.arms.len(),
        runs: plan.runs(),
        finished: experiment.finished(),
        spent: experiment.spent.get(),
        pace: Some(pace),
        prices,
        baseline,
        revision: 0,
        lineage: plan.lineage.clone(),
    }
}

/// Of all roles.
pub fn models(plan: &Plan) -> BTreeSet<String> {
    let roles = plan.arms.iter().map(|arm| &arm.recipe.roles);
    let roles = roles.flat_map(|all| [&all.actor, &all.reflector, &all.judge]);
    // With several connections, the model of a role that is never called may be on none of them.
    let roles = roles.filter(|_| plan.roster.is_empty()).map(|role| plan.serving(role));
    roles.chain(plan.served()).map(|model| model.to_string()).collect()
}

pub fn outline(plan: &Plan) -> Outline {
    Locale::readers().during(|| Outline {
        id: plan.id.clone(),
        title: plan.title(),
        source: source(plan),
        arms: (0..plan.arms.len()).map(|arm| plan.label(arm, "strategy")).collect(),
        repeats: plan.repeats(),
        cases: (0..plan.cases()).map(|case| plan.case_label(case)).collect(),
        models: models(plan).into_iter().collect(),
        served: plan.served(),
        rescored: plan.lineage().rescored,
        python: plan
            .recipe
            .checks_of(0)
            .any(|check| check.kind.language() == Some(Language::Python)),
    })
}

fn source(plan: &Plan) -> String {
    let counted = |code, count: usize| Message::new(code).with("count", grouped(count as u64));
    let trials = plan.arms.iter().map(|arm| arm.recipe.trial_limit()).max();
    let mut facts = vec![
        plan.models().join(", "),
        date::day(&plan.created),
        counted("library.cases", plan.cases()).to_string(),
        counted("report.trials", trials.unwrap_or(1) as usize).to_string(),
    ];
    facts.extend(
        (plan.repeats() > 1).then(|| counted("report.repeats", plan.repeats()).to_string()),
    );
    facts.join(" · ")
}

/// `seconds_left` is known only while it runs.
pub fn snapshot(experiment: &Experiment, lens: &Lens, seconds_left: Option<f64>) -> Snapshot {
    let (results, errors) = (Results::of(experiment, lens), experiment.errors());
    let statuses = experiment.statuses();
    let first_error = errors.first().and_then(|run| statuses[*run].tally()?.error.clone());
    let errors_note = |cause| {
        Message::new("report.errors").with("count", errors.len()).with_message("cause", cause)
    };
    let left = || seconds_left.map(|seconds| format!(" · {}", numbers::time_left(seconds)));
    let [findings, details] =
        Locale::readers().during(|| findings(experiment, lens, &results).map(Node::json));
    Locale::readers().during(|| Snapshot {
        finished: experiment.finished(),
        errors: errors.len(),
        progress: progress(experiment) + &left().unwrap_or_default(),
        notes: Vec::from_iter(first_error.map(errors_note)),
        terms: experiment.terms.borrow().clone(),
        baseline: results.baseline,
        results: findings,
        details,
        marks: grid::marks(&statuses),
        flags: grid::flags(&experiment.plan, &statuses),
        ..Snapshot::default()
    })
}

fn progress(experiment: &Experiment) -> String {
    let spent = experiment.spent.get();
    let reused: u64 =
        experiment.statuses().iter().filter_map(Status::tally).map(|it| u64::from(it.reused)).sum();
    let saved =
        (reused > 0).then(|| Message::new("versions.reused").with("count", grouped(reused)));
    Message::new("report.progress")
        .with("finished", grouped(experiment.finished() as u64))
        .with("runs", grouped(experiment.plan.runs() as u64))
        .with("count", grouped(spent.calls.into()))
        .with("tokens", numbers::roughly(grouped(spent.tokens), spent.estimated))
        .to_string()
        + &saved.map(|saved| format!(" · {saved}")).unwrap_or_default()
}

fn headline(experiment: &Experiment, results: &Results) -> Message {
    sentence(&experiment.plan, results, experiment.finished() == experiment.plan.runs())
}

/// First the sentence, what qualifies it, the charts and each field's accuracy. Then the other
/// tables, and what they all came from. In the page, the failures stand between the two.
fn findings(experiment: &Experiment, lens: &Lens, results: &Results) -> [Node; 2] {
    let plan = &experiment.plan;
    let is_whole = experiment.finished() == plan.runs();
    let steered = results.arms.iter().any(|arm| arm.steered);
    let verdict = el("section").class("card verdict").children([
        el("p").class("sentence").text(headline(experiment, results)),
        el("p").class("caveat warn").text(t("report.steered")).only_if(steered),
        el("p").class("hint").text(sentence::caveats(plan, results, is_whole).join(" ")),
    ]);
    let figure = |axis: Axis| {
        let caption =
            el("figcaption").class("hint").text(t(&format!("chart-hint.{}", axis.name())));
        el("figure").class("card").children([chart::draw(plan, results, axis), caption])
    };
    let is_drawn = |axis: &Axis| {
        let mut counts = results.arms.iter().flat_map(|arm| arm.classes.iter().flatten());
        *axis != Axis::Class || counts.any(|count| *count > 0)
    };
    let has_runs = results.arms.iter().any(|arm| !arm.curve.is_empty());
    // One attempt would be a chart with no line, and a table about loops that it has not.
    let is_plain = plan.arms.iter().all(|arm| arm.recipe.trial_limit() == 1);
    let axes = Axis::ALL.iter().copied().filter(is_drawn);
    let charts =
        (has_runs && !is_plain).then(|| el("div").class("charts").children(axes.map(figure)));
    let labelled = super::fields::of(experiment);
    // Whoever tests a prompt as it is wants its failures first.
    let accuracy = |is_here: bool| fields::accuracy(plan, &labelled).only_if(is_here);
    let first = [verdict].into_iter().chain(charts).chain([accuracy(!is_plain)]);
    let details = [
        accuracy(is_plain),
        fields::confusions(plan, results, &labelled),
        tables::pairings(plan, results),
        tables::metrics(plan, results).only_if(!is_plain),
    ];
    let details = details.into_iter().chain(tables::ablations(plan, results));
    let details = details.filter(|_| has_runs).chain([basis::card(experiment, lens, results)]);
    [el("div").class("findings").children(first), el("div").class("findings").children(details)]
}

/// A chart or the report, as a file that needs nothing else.
pub fn file(experiment: &Experiment, lens: &Lens, kind: Export) -> String {
    let (plan, results) = (&experiment.plan, Results::of(experiment, lens));
    let drawn = |axis| {
        let source = format!("{} · {}", source(plan), progress(experiment));
        let about = [headline(experiment, &results).to_string(), source];
        format!("{}\n", chart::standing_alone(plan, &results, axis, about))
    };
    Locale::readers().during(|| match kind {
        Export::ByTrial => drawn(Axis::Trial),
        Export::ByTokens => drawn(Axis::Tokens),
        _ => format!("<!doctype html>\n{}\n", document(experiment, lens, &results)),
    })
}

fn document(experiment: &Experiment, lens: &Lens, results: &Results) -> Node {
    let plan = &experiment.plan;
    let meta = |key, name: &str, content: &str| el("meta").set(key, name).set("content", content);
    let head = el("head").children([
        el("meta").set("charset", "utf-8"),
        meta(
            "http-equiv",
            "Content-Security-Policy",
            "default-src 'none'; style-src 'unsafe-inline'",
        ),
        meta("name", "viewport", "width=device-width, initial-scale=1"),
        el("title").text(plan.title()),
        Node::Style(&STYLE),
    ]);
    let [findings, details] = findings(experiment, lens, results);
    let body = el("body").class("report").children([
        el("h1").text(plan.title()),
        el("p").class("hint").text(format!("{} · {}", source(plan), progress(experiment))),
        findings,
        details,
        grid::table(plan, &experiment.statuses()),
        el("p").class("hint").text(t("report.made-with")),
    ]);
    el("html").set("lang", Locale::spoken().tag()).children([head, body])
}

/// What `window.reflexion.compare` resolves to. Unlike the results, it counts every run's calls.
pub fn totals(experiment: &Experiment) -> Value {
    let (plan, statuses) = (&experiment.plan, experiment.statuses());
    let results = Results::of(experiment, &Lens::default());
    let of_arm = |arm: usize| {
        let pairing = results.pairings[arm];
        let runs = statuses.iter().skip(arm).step_by(plan.arms.len()).filter_map(Status::tally);
        let count = |holds: fn(&Tally) -> bool| runs.clone().filter(|run| holds(run)).count();
        let tokens = |run: &Tally| (!run.is_estimated()).then(|| run.tokens());
        let mut totals = json!({
            "name": plan.arms[arm].recipe.strategy.name(),
            "runs": count(|_| true),
            "solved": count(|run| run.solved),
            "visiblePassed": count(|run| run.visible_passed),
            "errors": count(|run| run.error.is_some()),
            "calls": runs.clone().map(|run| run.calls).sum::<u32>(),
            "tokens": runs.clone().map(tokens).sum::<Option<u64>>(),
            "steered": count(|run| run.steered) > 0,
            "p": (arm != results.baseline && pairing.cases > 0).then_some(pairing.p),
        });
        if !plan.design.models.is_empty() || !plan.design.prompts.is_empty() {
            let actor = plan.actor_of(arm);
            totals["model"] = actor.model.into();
            actor.connection.into_iter().for_each(|name| totals["connection"] = name.into());
            totals["prompt"] = (plan.arms[arm].prompt + 1).into();
        }
        totals
    };
    let strategies: Vec<_> = (0..plan.arms.len()).map(of_arm).collect();
    let sentence = Locale::English.during(|| headline(experiment, &results).to_string());
    json!({ "calls": experiment.spent.get().calls, "sentence": sentence, "strategies": strategies })
}

/// The recipe with its settings under `compare`, as the page's forms hold them.
pub fn setup(experiment: &Experiment) -> Value {
    document_of(&experiment.plan, experiment.terms.borrow().pace)
}

fn document_of(plan: &Plan, pace: Pace) -> Value {
    let mut document = reflexion_core::recipe::edits::from_recipe(&plan.recipe);
    let parts = [json!(plan.design), json!(pace)];
    let settings = parts.iter().flat_map(Value::as_object).flatten();
    let settings = settings.map(|(key, value)| (key.clone(), value.clone()));
    document["compare"] = without_defaults(settings.collect());
    document
}

fn arm_label(plan: &Plan, arm: usize) -> String {
    text::excerpt(&plan.label(arm, "strategy"), 130)
}

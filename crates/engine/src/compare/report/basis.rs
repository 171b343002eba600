//! What an experiment asked and checked, and on what terms, to stand with its results.

use super::markup::{Node, el};
use super::numbers::{exactly, grouped};
use super::{models, t};
use crate::compare::{Experiment, Results};
use reflexion_core::experiment::Lens;
use reflexion_core::recipe::{Named, describe};
use reflexion_core::text::Message;

pub(super) fn card(experiment: &Experiment, lens: &Lens, results: &Results) -> Node {
    let (plan, pace) = (&experiment.plan, experiment.terms.borrow().pace);
    let (recipe, design) = (&plan.recipe, &plan.design);
    let quoted = |label: String, text: &str| {
        let quote = el("pre").set("tabindex", 0).text(text);
        [el("dt").class("wide").text(label), el("dd").class("wide").children([quote])]
    };
    let fact = |label: String, value: String| [el("dt").text(label), el("dd").text(value)];

    let system = (!recipe.system.is_empty()).then(|| quoted(t("form.system"), &recipe.system));
    let turns = recipe.messages.iter();
    let turns =
        turns.map(|turn| quoted(t(&format!("speaker.{}", turn.role.name())), &turn.content));
    let params =
        recipe.roles.actor.params.iter().map(|(name, it)| fact(name.clone(), it.to_string()));
    let wordings = [&recipe.prompt].into_iter().chain(&design.prompts).zip(1..);
    let wordings = wordings.map(|(text, n)| match design.prompts.is_empty() {
        true => quoted(t("basis.prompt"), text),
        false => quoted(Message::new("setup.prompt").with("n", n).to_string(), text),
    });
    let checks = recipe.checks_of(0).map(|check| {
        let title = match check.hidden {
            true => format!("{} ({})", describe::title(check), t("check-form.hidden-badge")),
            false => describe::title(check),
        };
        el("div").text(title).children([el("small").text(describe::summary(check).join(" · "))])
    });
    let strategies = design.strategies.iter().map(|one| t(&format!("strategy.{}", one.name())));
    let number = |code, number: Option<u32>, unset| {
        fact(t(code), number.map_or_else(|| t(unset), |number| grouped(number.into())))
    };
    let baseline = plan.label(results.baseline, "strategy");
    let prices = models(plan).into_iter().filter_map(|model| {
        let [sent, written] = lens.prices.get(&model)?.map(exactly);
        let price = Message::new("basis.price").with("sent", sent).with("written", written);
        Some(fact(model, price.to_string()))
    });
    let facts = [
        Some([el("dt").text(t("report.checks")), el("dd").children(checks)]),
        Some(fact(t("setup.strategies"), strategies.collect::<Vec<_>>().join(", "))),
        (plan.arms.len() > 1).then(|| fact(t("basis.baseline"), baseline)),
        Some(fact(t("basis.models"), plan.models().join(", "))),
        Some(fact(t("setup.repeats"), design.repeats.to_string())),
        Some(number("setup.max-calls", pace.calls, "form.none")),
        Some(number("setup.max-tokens", pace.tokens, "form.none")),
        Some(fact(t("setup.concurrency"), pace.concurrency.to_string())),
        Some(number("setup.per-minute", pace.per_minute, "form.any")),
    ];
    let rows = system.into_iter().chain(turns).chain(wordings);
    let rows = rows.chain(facts.into_iter().flatten()).chain(params).chain(prices);
    el("section")
        .class("card sheet basis")
        .children([el("h3").text(t("basis.title")), el("dl").children(rows.flatten())])
}

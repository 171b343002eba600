//! The tables of figures.

use super::markup::{Node, el};
use super::numbers::{self, fraction, grouped, not_applicable, percent, rate, roughly};
use super::{arm_label, chart, t};
use crate::compare::results::{Ratio, Standing};
use crate::compare::{Plan, Results};
use reflexion_core::experiment::Ablation;
use reflexion_core::recipe::{Named, Strategy};
use reflexion_core::text::Message;

/// A card with a heading, a table that scrolls if it must, and a remark under it.
pub(super) fn card(title: String, heads: Vec<Node>, rows: Vec<Node>, remark: String) -> Node {
    let table = el("table").children([
        el("thead")
            .children([el("tr").children(heads.into_iter().map(|th| th.set("scope", "col")))]),
        el("tbody").children(rows),
    ]);
    let frame = el("div").class("frame").set("tabindex", 0).set("role", "group");
    el("section").class("card sheet").children([
        el("h3").text(&title),
        frame.set("aria-label", title).children([table]),
        el("p").class("hint").text(remark),
    ])
}

fn heads(codes: &[&str]) -> Vec<Node> {
    codes.iter().map(|code| el("th").text(t(&format!("column.{code}")))).collect()
}

fn cell(figure: impl ToString) -> Node {
    el("td").text(figure)
}

/// A figure over the counts that it comes from.
fn detailed(figure: String, detail: String) -> Node {
    cell(figure).children([el("small").text(detail)])
}

pub(super) fn share(ratio: Ratio) -> Node {
    if ratio.1 == 0 { cell(rate(ratio)) } else { detailed(rate(ratio), fraction(ratio)) }
}

fn row(plan: &Plan, results: &Results, arm: usize, cells: impl IntoIterator<Item = Node>) -> Node {
    let steered = el("small").class("warn").text(t("report.steered-label"));
    let name = [chart::key(plan, arm), Node::Text(arm_label(plan, arm))];
    let head = el("th").set("scope", "row").children(name);
    el("tr").children([head.children([steered.only_if(results.arms[arm].steered)])]).children(cells)
}

pub(super) fn pairings(plan: &Plan, results: &Results) -> Node {
    let is_priced = results.arms.iter().any(|arm| arm.solved.1 > 0 && arm.cost.is_some());
    let cells = |arm: usize| {
        let (standing, pairing) = (&results.arms[arm], results.pairings[arm]);
        let interval = standing.curve.last().map_or_else(not_applicable, |point| {
            format!("{}–{}", percent(point.solved.low), percent(point.solved.high))
        });
        let against =
            |cell| if arm == results.baseline { el("td").class("hint").text("–") } else { cell };
        let p = if pairing.cases > 0 { numbers::p_value(pairing.p) } else { not_applicable() };
        let tokens = roughly(grouped(standing.tokens), standing.estimated);
        let ratio = pairing.token_ratio.filter(|_| arm != results.baseline).map(numbers::times);
        let cost = standing.cost.map(|cost| roughly(numbers::money(cost), standing.estimated));
        [
            share(standing.solved),
            cell(interval),
            against(cell(pairing.wins)),
            against(cell(pairing.losses)),
            against(cell(p.trim_start_matches("p ").trim_start_matches("= "))),
            cell(grouped(standing.calls)),
            detailed(tokens, ratio.unwrap_or_default()),
            cell(cost.unwrap_or_else(|| t("report.unknown"))).only_if(is_priced),
            cell(standing.errors),
        ]
    };
    let mut columns =
        vec!["strategy", "solved", "interval", "wins", "losses", "p", "calls", "tokens"];
    columns.extend(is_priced.then_some("cost").into_iter().chain(["errors"]));
    let title = Message::new("report.against");
    let title = title.with("baseline", plan.label(results.baseline, "strategy-inline"));
    let method = if plan.repeats() > 1 { t("report.method-repeats") } else { t("report.method") };
    let estimated = results.arms.iter().any(|arm| arm.estimated).then(|| t("report.estimated"));
    let corrected = Message::new("report.corrected").with("count", results.comparisons);
    let corrected = (results.comparisons > 1).then(|| corrected.to_string());
    let remark =
        [method].into_iter().chain(corrected).chain(estimated).collect::<Vec<_>>().join(" ");
    let rows = (0..plan.arms.len()).map(|arm| row(plan, results, arm, cells(arm)));
    card(title.to_string(), heads(&columns), rows.collect(), remark)
}

pub(super) fn metrics(plan: &Plan, results: &Results) -> Node {
    const COLUMNS: [&str; 6] =
        ["first-trial", "recovery", "exhaustion", "multiplier", "false-pass", "flips"];
    let cells = |arm: &Standing| {
        let multiplier = arm.multiplier.map(|ratio| roughly(numbers::times(ratio), arm.estimated));
        [
            share(arm.first_trial),
            share(arm.recovery),
            share(arm.exhaustion),
            cell(multiplier.unwrap_or_else(not_applicable)),
            share(arm.false_pass),
            cell(if arm.ungraded { not_applicable() } else { arm.flips.to_string() }),
        ]
    };
    let explained = COLUMNS
        .iter()
        .zip(heads(&COLUMNS))
        .map(|(code, head)| head.children([el("small").text(t(&format!("column-hint.{code}")))]));
    let heads = heads(&["strategy"]).into_iter().chain(explained).collect();
    let rows = results.arms.iter().enumerate().map(|(at, arm)| row(plan, results, at, cells(arm)));
    card(t("report.metrics"), heads, rows.collect(), String::new())
}

/// The paper's figures beside ours, for each of its ablations that the experiment has all arms of.
pub(super) fn ablations(plan: &Plan, results: &Results) -> Vec<Node> {
    let base = &plan.arms[results.baseline];
    let find = |strategy: Strategy| {
        plan.arms.iter().position(|arm| {
            (arm.recipe.strategy, arm.model, arm.prompt) == (strategy, base.model, base.prompt)
        })
    };
    let table = |ablation: &Ablation| {
        let about = |prefix| t(&format!("{prefix}.{}", ablation.name()));
        let line = |&(strategy, published): &(Strategy, u32)| {
            let (arm, name) = (find(strategy)?, strategy.name());
            let condition = t(&format!("condition.{}.{name}", ablation.name()));
            let theirs = detailed(format!("{published}%"), condition).class("theirs");
            Some(row(plan, results, arm, [share(results.arms[arm].solved), theirs]))
        };
        let rows = ablation.published().iter().map(line).collect::<Option<_>>()?;
        let mut heads = heads(&["strategy", "ours"]);
        heads.push(el("th").class("theirs").text(about("ablation-column")));
        Some(card(about("ablation-title"), heads, rows, about("ablation-source")))
    };
    Ablation::ALL.iter().filter_map(table).collect()
}

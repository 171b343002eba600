//! The tables of labelled fields.

use super::markup::{Node, el};
use super::numbers::grouped;
use super::{arm_label, t, tables};
use crate::compare::fields::{Confusion, Field};
use crate::compare::results::Ratio;
use crate::compare::{Plan, Results};
use reflexion_core::text::{Message, excerpt};

/// Each case may label fields of its own, so there can be thousands.
const MAX_FIELDS: usize = 100;
const MAX_CONFUSIONS: usize = 12;

pub(super) fn accuracy(plan: &Plan, fields: &[Field]) -> Node {
    let arms = (0..plan.arms.len()).map(|arm| arm_label(plan, arm));
    let heads = [t("column.field")].into_iter().chain(arms).map(|name| el("th").text(name));
    let cell = |&ratio: &Ratio| {
        let bar = el("meter").set("value", ratio.0).set("max", ratio.1).set("aria-hidden", true);
        tables::share(ratio).children([bar.only_if(ratio.1 > 0)])
    };
    let row = |field: &Field| {
        let head = el("th").set("scope", "row").text(excerpt(&field.path, 80));
        el("tr").children([head]).children(field.right.iter().map(cell))
    };
    let unlisted = fields.len().saturating_sub(MAX_FIELDS);
    let more = Message::new("accuracy.unlisted").with("count", grouped(unlisted as u64));
    let remark = [t("accuracy.hint")].into_iter().chain((unlisted > 0).then(|| more.to_string()));
    let rows = fields.iter().take(MAX_FIELDS).map(row).collect();
    tables::card(t("accuracy.title"), heads.collect(), rows, Vec::from_iter(remark).join(" "))
        .only_if(!fields.is_empty())
}

/// For the arms that the headline is about.
pub(super) fn confusions(plan: &Plan, results: &Results, fields: &[Field]) -> Node {
    let arms = || [results.baseline].into_iter().chain(results.focus);
    let cards = fields.iter().flat_map(|field| {
        arms().filter_map(move |arm| {
            let title = match plan.arms.len() {
                1 => Message::new("confusion.title"),
                _ => Message::new("confusion.title-of").with("arm", arm_label(plan, arm)),
            };
            let title = title.with("field", excerpt(&field.path, 80)).to_string();
            Some(confusion(title, field.confusion(arm, plan.repeats())?))
        })
    });
    let cards: Vec<_> = cards.take(MAX_CONFUSIONS).collect();
    let has_any = !cards.is_empty();
    el("div").class("confusions").children(cards).only_if(has_any)
}

fn confusion(title: String, Confusion { labels, counts }: Confusion) -> Node {
    let name = |label: &String| match label.is_empty() {
        true => t("failures.empty"),
        false => excerpt(label, 24),
    };
    let mut names: Vec<_> = labels.iter().map(name).collect();
    names.extend([t("confusion.other"), t("confusion.none")]);
    let is_used = |at: &usize| *at < labels.len() || counts.iter().any(|row| row[*at] > 0);
    let columns: Vec<_> = (0..names.len()).filter(is_used).collect();
    let row = |(expected, row): (usize, &Vec<usize>)| {
        let cell = |&got: &usize| {
            let class = match row[got] {
                _ if got == expected => "agreed",
                0 => "never",
                _ => "confused",
            };
            el("td").class(class).text(grouped(row[got] as u64))
        };
        let head = el("th").set("scope", "row").text(&names[expected]);
        el("tr").children([head]).children(columns.iter().map(cell))
    };
    let heads =
        [t("confusion.corner")].into_iter().chain(columns.iter().map(|at| names[*at].clone()));
    let heads = heads.map(|name| el("th").text(name)).collect();
    tables::card(title, heads, counts.iter().enumerate().map(row).collect(), String::new())
}

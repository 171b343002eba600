//! The versions of a task in words: a row for each, and two of them side by side.

use serde_json::Value;

use super::numbers::{self, grouped};
use super::{document_of, sides, t, wording};
use crate::compare::Experiment;
use crate::compare::results::Ratio;
use crate::compare::versions::{Card, Mark};
use reflexion_core::experiment::versions::{Overview, Query, Row};
use reflexion_core::recipe::{Named, Strategy, edits};
use reflexion_core::text::{Locale, Message};

/// `cards` are on the cases and checks of `shown`. The rows are yet to be given their `ids`.
pub fn overview(shown: &Experiment, cards: &[Card], query: &Query) -> Overview {
    let named = |name: &String| cards.iter().position(|card| card.name == *name);
    let asked = query.pair.as_ref().and_then(|[before, after]| named(before).zip(named(after)));
    let own = cards.iter().position(|card| card.digest.id == shown.plan.id).unwrap_or(0);
    // Several wordings of one experiment were run to be set against each other.
    let has_sister = cards.get(own + 1).is_some_and(|card| card.digest.id == shown.plan.id);
    let usual = if own == 0 || has_sister { (own, own + 1) } else { (own - 1, own) };
    let pair = Some(asked.unwrap_or(usual)).filter(|(_, after)| *after < cards.len());
    Locale::readers().during(|| Overview {
        rows: (0..cards.len()).map(|at| row(shown, cards, at)).collect(),
        sides: pair.map(|(a, b)| sides::of(shown, [&cards[a], &cards[b]], cards.len(), query.from)),
        unreadable: 0,
    })
}

fn row(shown: &Experiment, cards: &[Card], at: usize) -> Row {
    let card = &cards[at];
    let (digest, recipe) = (&card.digest, &card.plan.arms[card.arm].recipe);
    let scores: Vec<_> = card.marks.iter().filter_map(Mark::score).collect();
    let solved = Ratio(scores.iter().filter(|score| score.solved).count(), scores.len());
    let mut times: Vec<_> = scores.iter().map(|score| score.milliseconds).collect();
    times.sort_unstable();
    let cost = times.get(times.len() / 2).map(|median| {
        let total: u64 = scores.iter().map(|score| score.tokens).sum();
        let mean = grouped((total as f64 / scores.len() as f64).round() as u64);
        let tokens = numbers::roughly(mean, scores.iter().any(|score| score.is_estimated));
        let seconds = format!("{:.*}", if *median < 995 { 2 } else { 1 }, *median as f64 / 1000.0);
        Message::new("versions.cost").with("tokens", tokens).with("seconds", seconds).to_string()
    });

    let lacking = card.marks.iter().filter(|mark| **mark == Mark::NeedsCalls).count();
    let absent = card.marks.len() - scores.len() - lacking;
    let counted = |message: Message, count: usize| {
        (count > 0).then(|| message.with("count", grouped(count as u64)).to_string())
    };
    let remarks = [
        (recipe.strategy != Strategy::Single)
            .then(|| t(&format!("strategy.{}", recipe.strategy.name()))),
        counted(Message::new("versions.needs-calls"), lacking),
        counted(Message::new("versions.absent"), absent),
    ];
    Row {
        name: card.name.clone(),
        id: digest.id.clone(),
        ids: Vec::new(),
        is_later: digest.lineage.marked > shown.plan.lineage().marked,
        is_shown: digest.id == shown.plan.id,
        gist: wording::gist(at.checked_sub(1).map(|before| &cards[before]), card),
        rate: numbers::rate(solved),
        solved: numbers::fraction(solved),
        cost: cost.unwrap_or_default(),
        remark: Vec::from_iter(remarks.into_iter().flatten()).join(" · "),
        setup: without_cases(document_of(&card.plan, shown.terms.borrow().pace)),
        recipe: without_cases(edits::from_recipe(recipe)),
        model: card.plan.model.clone(),
    }
}

fn without_cases(mut document: Value) -> Value {
    document.as_object_mut().into_iter().for_each(|keys| _ = keys.shift_remove("cases"));
    document
}

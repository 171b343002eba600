//! The result in one sentence, and what a careful reader would add to it.

use super::numbers::{self, grouped};
use crate::compare::{Plan, Results};
use reflexion_core::text::Message;

pub(super) const SIGNIFICANT: f64 = 0.05;

/// Whoever quotes it alone must still learn that the answer steered the arms that it is about.
pub fn sentence(plan: &Plan, results: &Results, is_whole: bool) -> Message {
    let finding = finding(plan, results, is_whole);
    let mut about = [results.baseline].into_iter().chain(results.focus);
    match about.any(|arm| results.arms[arm].steered) {
        true => Message::new("sentence.steered").with_message("finding", finding),
        false => finding,
    }
}

fn finding(plan: &Plan, results: &Results, is_whole: bool) -> Message {
    let base = &results.arms[results.baseline];
    let Some(focus) = results.focus else {
        return match base.solved.1 {
            0 => nothing(is_whole),
            _ => Message::new("sentence.alone")
                .with("arm", plan.label(0, "strategy"))
                .with("solved", numbers::fraction(base.solved)),
        };
    };
    let pairing = results.pairings[focus];
    if pairing.cases == 0 {
        return nothing(is_whole);
    }
    let gain = numbers::cases(pairing.gain.abs());
    let (code, agrees) = match gain.as_str() {
        "0" => ("sentence.same", false),
        _ if pairing.gain > 0.0 => ("sentence.more", pairing.wins > pairing.losses),
        _ => ("sentence.fewer", pairing.wins < pairing.losses),
    };
    let mut claim = Message::new(code)
        .with("arm", plan.label(focus, "strategy"))
        .with("baseline", plan.label(results.baseline, "strategy-inline"))
        .with("gain", &gain)
        .with("solved", numbers::cases(pairing.solved))
        .with("cases", grouped(pairing.cases as u64));
    let extended = |code, claim| Message::new(code).with_message("claim", claim);
    if plan.repeats() > 1 {
        claim = extended("sentence.on-average", claim).with("count", plan.repeats());
    }
    if let Some(ratio) = pairing.token_ratio {
        let estimated = base.estimated || results.arms[focus].estimated;
        let code = if estimated { "sentence.estimated-tokens" } else { "sentence.tokens" };
        claim = extended(code, claim).with("times", numbers::times(ratio));
    }
    let code = match pairing.p < SIGNIFICANT && agrees {
        true => "sentence.real",
        false if gain == "0" => "sentence.level",
        false => "sentence.noise",
    };
    let p = numbers::p_value(pairing.p);
    match results.comparisons {
        1 => extended(code, claim).with("p", p),
        count => {
            let corrected = Message::new("sentence.corrected").with("p", p).with("count", count);
            extended(code, claim).with_message("p", corrected)
        }
    }
}

fn nothing(is_whole: bool) -> Message {
    if is_whole {
        Message::new("sentence.only-errors")
    } else {
        Message::new("sentence.nothing-yet")
    }
}

pub(super) fn caveats(plan: &Plan, results: &Results, is_whole: bool) -> Vec<String> {
    let pairing = results.focus.map(|focus| results.pairings[focus]).unwrap_or_default();
    let tally =
        Message::new("caveat.pairs").with("wins", pairing.wins).with("losses", pairing.losses);
    let tally = tally.with("ties", pairing.cases - pairing.wins - pairing.losses);
    let unchecked = |case| plan.recipe.checks_of(case).all(|check| !check.hidden);
    let has_runs = results.arms.iter().any(|arm| arm.solved.1 > 0);
    [
        (!is_whole && has_runs, Message::new("caveat.unfinished")),
        (pairing.cases > 0, tally),
        (pairing.dropped > 0, Message::new("caveat.dropped").with("count", pairing.dropped)),
        (has_runs && (0..plan.cases()).all(unchecked), Message::new("caveat.no-hidden")),
        (results.arms.iter().any(|arm| arm.ungraded), Message::new("caveat.ungraded")),
    ]
    .into_iter()
    .filter_map(|(holds, caveat)| holds.then(|| caveat.to_string()))
    .collect()
}

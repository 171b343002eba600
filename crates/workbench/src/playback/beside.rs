//! Plain retry beside a run: how far it has come when the run has, and how the two came out.

use std::ops::Range;

use reflexion_core::recipe::{Named, Recipe};
use reflexion_core::record::RunState;
use reflexion_core::text::Message;

use super::{Step, StepKind};

/// The position in `other` that goes with `position` in `steps`. The two make and check each trial
/// together, and trials that only `other` has are played during the finish of `steps`.
pub fn in_step(position: f64, steps: &[Step], other: &[Step]) -> f64 {
    let Some(at) = (position.ceil() as usize).checked_sub(1) else { return 0.0 };
    let end = other.len() as f64;
    let Some(step) = steps.get(at) else { return end };
    let spans = match step.kind {
        StepKind::Finish => {
            let last = steps[..at].last().map_or(0, |step| step.trial);
            let done = span(other, last).map_or(other.len(), |span| span.end);
            Some((at..at + 1, done..other.len()))
        }
        _ => span(steps, step.trial).zip(span(other, step.trial)),
    };
    let Some((own, theirs)) = spans else { return end };
    if at >= own.end {
        return if span(other, step.trial + 1).is_some() { theirs.end as f64 } else { end };
    }
    // Whole steps go with whole steps, so that a pause never leaves half an answer beside it.
    let after = |count: usize| (theirs.start + count * theirs.len() / own.len()) as f64;
    let (from, to) = (after(at - own.start), after(at - own.start + 1));
    from + (to - from) * (position - at as f64)
}

/// The steps in which `trial` is made and checked.
fn span(steps: &[Step], trial: u32) -> Option<Range<usize>> {
    let is_in = |step: &Step| {
        let follows =
            matches!(step.kind, StepKind::Reflect | StepKind::Remember | StepKind::Advise);
        step.trial == trial && (!follows || step.nested.is_some())
    };
    Some(steps.iter().position(is_in)?..steps.iter().rposition(is_in)? + 1)
}

/// What happened in a `run` of `recipe` and in its `retry`. "Solved" means what it does in Compare.
pub fn versus(recipe: &Recipe, run: &RunState, retry: &RunState) -> Message {
    let hidden = recipe.task(0).hidden.len();
    let solved_at = |state: &RunState| {
        let is_right = state.chosen_trial()?.is_right(hidden, recipe.self_tests.is_some());
        state.chosen.filter(|_| is_right == Some(true))
    };
    if !retry.finished || retry.is_cut_short() {
        return Message::new("retry.undecided");
    }
    let (own, theirs) = (solved_at(run), solved_at(retry));
    let sentence = match (own, theirs) {
        (None, None) => Message::new("retry.neither"),
        (Some(_), None) => Message::new("retry.loses"),
        (None, Some(_)) => Message::new("retry.wins"),
        _ if own < theirs => Message::new("retry.later"),
        _ if own > theirs => Message::new("retry.sooner"),
        _ => Message::new("retry.ties"),
    };
    let strategy = Message::new(&format!("strategy-inline.{}", recipe.strategy.name()));
    let [own, theirs] = [own, theirs].map(Option::unwrap_or_default);
    sentence.with_message("strategy", strategy).with("run", own).with("retry", theirs)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::steps;
    use super::*;
    use reflexion_core::record::Record;
    use reflexion_engine::trials::scripted::Turn::{self, *};
    use reflexion_engine::trials::scripted::{Scripted, play, secretly_wants, wants};

    /// Both start from "x". "A" is a false pass, and "AB" solves it.
    fn pair(later: &[&'static str], retried: &[Turn]) -> (Record, Record) {
        let later = later.iter().flat_map(|answer| [Say("lesson"), Say(answer)]);
        let turns: Vec<_> = [Say("x")].into_iter().chain(later).collect();
        let run = play(json!({ "checks": [wants("A"), secretly_wants("B")] }), &turns).0;
        let retry = Scripted::new(retried).run(run.retry(Default::default()).unwrap());
        (run, retry)
    }

    #[test]
    fn the_sentence_says_what_happened_whoever_wins() {
        for (later, retried, code) in [
            (&["AB"][..], &[Say("y"), Say("z")][..], "loses"),
            (&["AB"], &[Say("A")], "loses"),
            (&["AB"], &[Say("y"), Say("AB")], "later"),
            (&["AB"], &[Say("AB")], "ties"),
            (&["y", "AB"], &[Say("AB")], "sooner"),
            (&["y", "z"], &[Say("AB")], "wins"),
            (&["A"], &[Say("y"), Say("AB")], "wins"),
            (&["y", "z"], &[Say("y"), Say("z")], "neither"),
            (&["AB"], &[Fail], "undecided"),
            (&["AB"], &[Say("y"), Interrupted("")], "undecided"),
        ] {
            let (run, retry) = pair(later, retried);
            let said = versus(&run.header.recipe, &run.state(), &retry.state());
            assert_eq!(said.code, format!("retry.{code}"), "{later:?}");
        }
    }

    #[test]
    fn each_verdict_comes_at_the_same_step_in_both() {
        for (later, retried, expected) in [
            // Attempt, check, reflect, remember, attempt, check, finish.
            (&["AB"][..], &["AB"][..], &[0, 1, 2, 2, 2, 3, 4, 5][..]),
            (&["AB"], &["y", "z"], &[0, 1, 2, 2, 2, 3, 4, 7]),
            (&["y", "z"], &["AB"], &[0, 1, 2, 2, 2, 3, 4, 5, 5, 5, 5, 5]),
        ] {
            let (run, retry) = pair(later, &retried.iter().copied().map(Say).collect::<Vec<_>>());
            let (own, other) = (steps(&run.events), steps(&retry.events));
            let beside = |position| in_step(position, &own, &other);
            let found: Vec<_> = (0..=own.len()).map(|at| beside(at as f64)).collect();
            assert_eq!(found, expected.iter().copied().map(f64::from).collect::<Vec<_>>());
            assert_eq!(beside(4.5), 2.5);
        }
    }
}

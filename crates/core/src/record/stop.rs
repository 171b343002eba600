//! When the loop stops, and which attempt is then its answer. The engine checks the budgets.

use crate::recipe::{Recipe, Strategy};
use crate::record::{StopReason, Trial};

/// A score must beat the best by more than this to count as progress.
const MIN_GAIN: f64 = 0.01;
/// In floating point, 0.73 - 0.72 is a little more than 0.01.
const ROUNDING: f64 = 1e-9;

/// The first rule that holds after the latest trial.
pub fn rule(recipe: &Recipe, trials: &[Trial]) -> Option<StopReason> {
    let steered = !recipe.strategy.is_blind();
    let looping = steered && recipe.strategy.tries_again();
    let reached =
        |limit: Option<u32>, streak| looping && limit.is_some_and(|n| streak >= n as usize);
    [
        (StopReason::Passed, steered && trials.last()?.score.is_some_and(|score| score.passed)),
        (StopReason::Repeated, reached(recipe.stop.repeats, same_failures(trials))),
        (StopReason::Plateau, reached(recipe.stop.plateau, without_progress(trials))),
        (StopReason::MaxTrials, trials.len() >= recipe.trial_limit() as usize),
    ]
    .into_iter()
    .find_map(|(reason, holds)| holds.then_some(reason))
}

/// How many trials running have failed the same checks, about the same things, in the same way.
/// The count starts again after a hand-over.
fn same_failures(trials: &[Trial]) -> usize {
    let signature = |trial: &Trial| {
        let each = trial.failures();
        let each =
            each.map(|(check, found)| (check, found.subject.clone(), found.message.code.clone()));
        (each.collect::<Vec<_>>(), trial.score)
    };
    let Some(latest) = trials.last().map(signature).filter(|(each, _)| !each.is_empty()) else {
        return 0;
    };
    let handed_over = |trial: &Trial| trial.consultation.as_ref().is_some_and(|asked| asked.stuck);
    trials
        .iter()
        .rev()
        .take_while(|trial| signature(trial) == latest && !handed_over(trial))
        .count()
}

/// How many trials running have failed to beat the best score before them.
fn without_progress(trials: &[Trial]) -> usize {
    let (mut best, mut streak) = (f64::NEG_INFINITY, 0);
    for score in trials.iter().map(|trial| trial.score.map_or(0.0, |score| score.value)) {
        streak = if score - best > MIN_GAIN + ROUNDING { 0 } else { streak + 1 };
        best = best.max(score);
    }
    streak
}

/// The trial whose attempt is the answer of a run that ends with `trials`.
pub fn choose(strategy: Strategy, trials: &[Trial]) -> Option<u32> {
    let mut attempted = trials.iter().filter(|trial| trial.attempt.is_some());
    let chosen = if strategy.is_blind() { attempted.next_back() } else { best(attempted) };
    chosen.map(|trial| trial.number)
}

/// Passing before failing, then by score, then the latest. Incomplete replies rank last.
pub fn best<'a>(trials: impl Iterator<Item = &'a Trial>) -> Option<&'a Trial> {
    trials.max_by_key(|trial| {
        let score =
            trial.score.map(|score| (score.passed, (score.value / ROUNDING).round() as u64));
        (score, !trial.is_cut_off())
    })
}

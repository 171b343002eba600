//! What each strategy lets the next attempt see.

use super::compose::{bullets, present};
use super::{memory, stop};
use crate::recipe::{Recipe, Strategy, prompts};
use crate::record::{RunState, Trial};

/// The earlier trial whose attempt the next one starts from.
pub(super) fn parent(recipe: &Recipe, trials: &[Trial]) -> Option<u32> {
    let checked = || trials.iter().filter(|trial| trial.score.is_some());
    let parent = match recipe.strategy {
        Strategy::Single | Strategy::Retry => None,
        strategy if recipe.backtrack && !strategy.is_blind() => stop::best(checked()),
        _ => checked().next_back(),
    };
    parent.map(|trial| trial.number)
}

/// The parts of the actor's prompt that come from earlier trials.
pub(super) fn history(recipe: &Recipe, state: &RunState) -> Vec<(&'static str, String)> {
    let Some((current, earlier)) = state.trials.split_last() else { return Vec::new() };
    let parent = current.parent.and_then(|number| state.trial(number));
    let attempt = parent.and_then(|trial| Some(trial.attempt.as_ref()?.answer.clone()));

    let (attempt, told_it_failed, failures) = match recipe.strategy {
        Strategy::Single | Strategy::Retry => return Vec::new(),
        Strategy::LastAttempt => (attempt, true, None),
        Strategy::Feedback | Strategy::Refine | Strategy::WeakestAspect => {
            (attempt, false, parent.and_then(failures))
        }
        Strategy::Reflexion => (attempt.filter(|_| recipe.show_last_attempt), true, None),
        Strategy::BlindReflection => (attempt.filter(|_| recipe.show_last_attempt), false, None),
    };
    let notices = [
        (told_it_failed && attempt.is_some()).then_some(prompts::FAILED),
        earlier.last().is_some_and(Trial::is_cut_off).then_some(prompts::CUT_OFF),
    ];
    let notice = notices.into_iter().flatten().map(String::from).reduce(|a, b| a + " " + &b);
    let lessons = memory::as_text(recipe, &state.memory);
    present([
        ("attempt", attempt),
        ("notice", notice),
        ("failures", failures),
        ("lessons", lessons),
    ])
}

/// The exact failure messages of a trial.
pub(super) fn failures(trial: &Trial) -> Option<String> {
    bullets(trial.failures().map(|(_, finding)| finding.text.as_str()))
}

//! What each strategy lets the next attempt see.

use super::compose::{bullets, present};
use super::{memory, tree};
use reflexion_core::recipe::{Dial, Recipe, Strategy, prompts};
use reflexion_core::record::{Mark, Review, RunState, Trial, Verdict, stop};

/// The earlier trial whose attempt the next one starts from.
pub(super) fn parent(recipe: &Recipe, trials: &[Trial]) -> Option<u32> {
    let checked = || trials.iter().filter(|trial| trial.score.is_some());
    let parent = match recipe.strategy {
        Strategy::TreeSearch => return tree::select(trials, recipe.dial(Dial::Children) as usize),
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
    let last = parent.and_then(|trial| trial.attempt.as_ref());
    // An actor that came to no answer has none to be shown.
    let attempt = last.filter(|it| it.gave_none.is_none()).map(|it| it.answer.clone());
    let moves = || last.map(|it| it.thoughts.clone()).filter(|moves| !moves.is_empty());

    let (attempt, told_it_failed, failures) = match recipe.strategy {
        Strategy::Single | Strategy::Retry => return Vec::new(),
        // With nothing at all to show, it would be plain retry.
        Strategy::LastAttempt => (attempt.or_else(moves), true, None),
        Strategy::Feedback => (attempt, false, parent.and_then(failures)),
        Strategy::Refine | Strategy::WeakestAspect => {
            (attempt, false, parent.and_then(unreviewed_failures))
        }
        Strategy::Reflexion | Strategy::TreeSearch => {
            (attempt.filter(|_| recipe.show_last_attempt), true, None)
        }
        Strategy::BlindReflection => (attempt.filter(|_| recipe.show_last_attempt), false, None),
    };
    let notices = [
        (told_it_failed && attempt.is_some()).then_some(prompts::FAILED),
        (recipe.strategy.refines() && attempt.is_some()).then_some(prompts::REVISE),
        earlier.last().is_some_and(Trial::is_cut_off).then_some(prompts::CUT_OFF),
    ];
    let notices = notices.into_iter().flatten().map(|file| file.said_in(recipe.language));
    let notice = notices.map(String::from).reduce(|a, b| a + " " + &b);
    let lessons = memory::as_text(recipe, &state.memory);
    let mut parts = present([
        ("attempt", attempt),
        ("notice", notice),
        ("failures", failures),
        ("lessons", lessons),
    ]);
    if let Some(parent) = parent.filter(|_| recipe.strategy.refines()) {
        parts.extend(review(parent, recipe.strategy == Strategy::WeakestAspect));
    }
    parts
}

/// What the judges who failed `trial` said of it.
fn review(trial: &Trial, weakest_only: bool) -> Vec<(&'static str, String)> {
    let mut reviews: Vec<&Review> = trial.verdicts.iter().filter_map(shortfall).collect();
    let line =
        |mark: &Mark| [&*mark.name, &*mark.reason].join(": ").trim_end_matches(": ").to_owned();
    let lowest = |review: &Review| review.weakest().map_or(review.score, |mark| mark.score);
    if weakest_only {
        reviews.sort_by(|a, b| lowest(a).total_cmp(&lowest(b)));
        reviews.truncate(1);
    }
    let aspect = reviews.first().and_then(|review| review.weakest()).filter(|_| weakest_only);

    let feedback = reviews.iter().map(|review| review.feedback.clone()).filter(|t| !t.is_empty());
    let mut weaknesses: Vec<String> = reviews.iter().flat_map(|r| r.weaknesses.clone()).collect();
    if weaknesses.is_empty() && aspect.is_none() {
        // A judge that lists none has still said which criteria fall short.
        for Review { criteria, threshold, .. } in &reviews {
            weaknesses.extend(criteria.iter().filter(|mark| mark.score < *threshold).map(line));
        }
    }
    present([
        ("feedback", feedback.reduce(|a, b| a + "\n" + &b)),
        ("weaknesses", bullets(weaknesses.iter().map(String::as_str))),
        ("aspect", aspect.map(line)),
    ])
}

/// The review of an answer that fell short of a rubric. Under `not-`, its advice would mislead.
fn shortfall(verdict: &Verdict) -> Option<&Review> {
    verdict.review.as_deref().filter(|review| !verdict.is_pass() && review.score < review.threshold)
}

fn unreviewed_failures(trial: &Trial) -> Option<String> {
    let plain = trial.failures().filter(|(check, _)| shortfall(&trial.verdicts[*check]).is_none());
    bullets(plain.map(|(_, finding)| finding.text.as_str()))
}

/// Every hint so far. The person's word reaches the actor whatever the strategy.
pub(super) fn hints(state: &RunState) -> Option<String> {
    let hints = state.trials.iter().filter_map(|trial| Some(trial.advice()?.text.trim()));
    bullets(hints.filter(|hint| !hint.is_empty()))
}

/// The exact failure messages of a trial.
pub(super) fn failures(trial: &Trial) -> Option<String> {
    bullets(trial.failures().map(|(_, finding)| finding.text.as_str()))
}

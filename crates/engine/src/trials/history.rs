//! What an attempt is told of the trials before it. The strategy chooses, and this words it.

use reflexion_core::recipe::strategy::{Notice, Past, Reviewed, Shown, Tried};
use reflexion_core::recipe::{Dial, Recipe, prompts};
use reflexion_core::record::{Mark, Review, RunState, Trial, Verdict, stop, tree};

use super::compose::{bullets, present};
use super::memory;

/// `trials`, as a strategy may know them.
pub(super) fn past<'a>(recipe: &Recipe, trials: &'a [Trial]) -> Past<'a> {
    let tried = |(trial, node): (&'a Trial, tree::Node)| {
        let attempt = trial.attempt.as_deref();
        let plain = trial.failures().filter(|(at, _)| shortfall(&trial.verdicts[*at]).is_none());
        Tried {
            number: trial.number,
            parent: trial.parent,
            score: node.score,
            answer: attempt.filter(|it| it.gave_none.is_none()).map(|it| it.answer.as_str()),
            moves: attempt.map(|it| it.thoughts.as_str()).filter(|moves| !moves.is_empty()),
            failures: trial.failures().map(|(_, finding)| finding.text.as_str()).collect(),
            unreviewed_failures: plain.map(|(_, finding)| finding.text.as_str()).collect(),
            visits: node.visits,
            value: node.value(),
        }
    };
    Past {
        trials: trials.iter().zip(tree::nodes(trials)).map(tried).collect(),
        best: stop::best(trials.iter().filter(|it| it.score.is_some())).map(|it| it.number),
        show_last_attempt: recipe.show_last_attempt,
        backtrack: recipe.backtrack,
        children: recipe.dial(Dial::Children) as usize,
    }
}

/// The parts of the actor's prompt that come from earlier trials.
pub(super) fn parts(recipe: &Recipe, state: &RunState) -> Vec<(&'static str, String)> {
    let trials = state.trials.split_last().filter(|_| !recipe.strategy.starts_afresh());
    let Some((current, earlier)) = trials else { return Vec::new() };
    let past = past(recipe, earlier);
    let parent = earlier.iter().position(|trial| Some(trial.number) == current.parent);
    let Shown { attempt, notice, failures, review: reviewed } =
        parent.map(|at| recipe.strategy.shows(&past, &past.trials[at])).unwrap_or_default();

    let notices = [
        notice.filter(|_| attempt.is_some()).map(|notice| match notice {
            Notice::Failed => prompts::FAILED,
            Notice::Revise => prompts::REVISE,
        }),
        earlier.last().is_some_and(Trial::is_cut_off).then_some(prompts::CUT_OFF),
    ];
    let notices = notices.into_iter().flatten().map(|file| file.said_in(recipe.language));
    let mut parts = present([
        ("attempt", attempt),
        ("notice", notices.map(String::from).reduce(|a, b| a + " " + &b)),
        ("failures", bullets(failures.into_iter())),
        ("lessons", memory::as_text(recipe, &state.memory)),
    ]);
    if let Some((at, reviewed)) = parent.zip(reviewed) {
        parts.extend(review(&earlier[at], reviewed == Reviewed::WeakestAspect));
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

/// Every hint so far. The person's word reaches the actor whatever the strategy.
pub(super) fn hints(state: &RunState) -> Option<String> {
    let hints = state.trials.iter().filter_map(|trial| Some(trial.advice()?.text.trim()));
    bullets(hints.filter(|hint| !hint.is_empty()))
}

/// The exact failure messages of a trial.
pub(super) fn failures(trial: &Trial) -> Option<String> {
    bullets(trial.failures().map(|(_, finding)| finding.text.as_str()))
}

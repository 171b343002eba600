//! A six-point rubric, and whether a revision improved its weakest aspect.

use serde_json::json;

use reflexion_core::recipe::{Recipe, Strategy};
use reflexion_core::record::{Record, Review, RunState, Trial};

use super::person::by_hand;

/// How many criteria the rubric has.
pub const POINTS: usize = 6;
/// Fewer letters than this cannot say what to look for, in any of the languages.
const SHORTEST_TEST: usize = 4;

/// What is wrong with a line of the rubric.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    Empty,
    NoTest,
    Twice,
}

/// A line's name and test, either side of a colon of either width.
fn parts(line: &str) -> (&str, &str) {
    let (name, test) = line.split_once([':', '：']).unwrap_or((line, ""));
    (name.trim(), test.trim())
}

/// The first line, counted from 1, that is not a criterion of its own.
pub fn flaw(lines: &[String]) -> Option<(usize, Flaw)> {
    let same = |a: &str, b: &str| a.to_lowercase() == b.to_lowercase();
    (0..POINTS).find_map(|at| {
        let (name, test) = parts(lines.get(at).map_or("", String::as_str));
        let mut earlier = lines.iter().take(at).map(|line| parts(line));
        let letters = test.chars().filter(|c| c.is_alphanumeric()).count();
        let flaw = match () {
            _ if name.is_empty() && test.is_empty() => Flaw::Empty,
            _ if name.is_empty() || letters < SHORTEST_TEST => Flaw::NoTest,
            _ if earlier.any(|other| same(other.0, name) || same(other.1, test)) => Flaw::Twice,
            _ => return None,
        };
        Some((at + 1, flaw))
    })
}

/// The attempt in `recording` that the person is to judge: the last one that failed.
pub fn draft(recording: &Record) -> Option<String> {
    let state = recording.state();
    let failed = state.trials.iter().rfind(|trial| trial.score.is_some_and(|score| !score.passed));
    Some(failed?.attempt.as_ref()?.answer.clone())
}

/// The recording's task, with the person as its actor and as the judge of `lines`.
pub fn recipe(recording: &Record, lines: &[String]) -> Recipe {
    let criteria = lines.iter().map(|line| parts(line));
    let criteria = criteria.map(|(name, test)| json!({ "name": name, "description": test }));
    let recorded = &recording.header.recipe;
    by_hand(json!({
        "title": recorded.title,
        "prompt": "{{task}}",
        "strategy": Strategy::WeakestAspect,
        "checks": [{ "type": "human", "value": Vec::from_iter(criteria) }],
        "cases": [{ "vars": { "task": recorded.task(0).prompt } }],
    }))
}

/// Those of the latest attempt that has any.
pub fn last_scores(state: &RunState) -> Vec<f64> {
    let review = state.trials.iter().rev().find_map(|it| it.verdicts.first()?.review.as_deref());
    review.iter().flat_map(|review| &review.criteria).map(|mark| mark.score).collect()
}

/// The latest revision that was scored, against the attempt before it. It holds an aspect's name.
#[derive(Clone, Debug, PartialEq)]
pub enum Revision {
    /// The draft passed as it was.
    Needless,
    Unchanged,
    NoBetter(String),
    Damaged(String),
    Improved(String),
}

/// What came of the latest revision, once there is something to say.
pub fn revision(state: &RunState) -> Option<Revision> {
    fn review(trial: &Trial) -> Option<(&Review, &str)> {
        Some((trial.verdicts.first()?.review.as_deref()?, trial.attempt.as_ref()?.answer.trim()))
    }
    let mut scored = state.trials.iter().rev().filter_map(review);
    let (after, new) = scored.next()?;
    let Some((before, old)) = scored.next() else {
        return (after.score >= after.threshold).then_some(Revision::Needless);
    };
    let weakest = &before.weakest()?.name;
    let mut pairs = before.criteria.iter().zip(&after.criteria);
    let rose = pairs.clone().any(|(was, is)| was.name == *weakest && is.score > was.score);
    Some(match pairs.find(|(was, is)| is.score < was.score) {
        _ if new == old => Revision::Unchanged,
        _ if !rose => Revision::NoBetter(weakest.clone()),
        Some((fallen, _)) => Revision::Damaged(fallen.name.clone()),
        None => Revision::Improved(weakest.clone()),
    })
}

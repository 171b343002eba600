//! A fix that breaks, or throws away, what was right.

use std::collections::{BTreeSet, HashSet};

use super::{Scene, answer, brief, code, title};
use reflexion_core::record::{Finding, Outcome, Pitfall, PitfallKind, Span, Trial, Verdict};
use reflexion_core::text::{Message, terms};

/// A shorter answer cannot be mended without changing most of it.
const MIN_WORDS: usize = 30;
/// An answer that keeps less of its parent's wording than this has been rewritten.
const MIN_KEPT_PERCENT: usize = 33;
/// A failure is small if the answer is at least this many times as long as the part at fault.
const SMALL: usize = 5;
/// One failed test is small among at least this many.
const MIN_TESTS: usize = 3;

/// A trial with no parent, as under `retry`, was correcting nothing.
pub(super) fn detect(scene: &Scene) -> Option<Pitfall> {
    let parent = scene.earlier.iter().find(|other| Some(other.number) == scene.trial.parent)?;
    let (evidence, span) =
        regression(scene, parent).or_else(|| Some((rewrite(scene, parent)?, None)))?;
    Some(Pitfall::new(PitfallKind::OverCorrection, evidence.with("trial", parent.number)).at(span))
}

fn regression(scene: &Scene, parent: &Trial) -> Option<(Message, Option<Span>)> {
    let pairs = parent.verdicts.iter().zip(&scene.trial.verdicts).enumerate();
    pairs.filter(|(_, (_, now))| now.outcome == Outcome::Failed).find_map(|(index, (was, now))| {
        let check = scene.task.visible.get(index);
        // Under `not-`, a test that fails is what is wanted.
        let broken = broken_tests(was, now);
        if let Some(test) = broken.first().filter(|_| !check.is_some_and(|check| check.negated)) {
            let found = now.findings.iter().find(|found| found.subject.as_deref() == Some(test));
            let evidence = Message::new("pitfall-evidence.broken-test")
                .with("count", broken.len())
                .with("test", brief(test));
            return Some((evidence, found.and_then(|found| found.span)));
        }
        let found = now.findings.first().filter(|_| was.is_pass())?;
        let evidence = Message::new("pitfall-evidence.broken-check")
            .with_arg("check", title(check?))
            .with_message("failure", found.message.clone());
        Some((evidence, found.span))
    })
}

fn broken_tests<'a>(was: &'a Verdict, now: &'a Verdict) -> Vec<&'a str> {
    let inputs = |verdict: &'a Verdict, passed: bool| {
        let tests = verdict.code.iter().flat_map(|run| &run.tests);
        tests.filter(move |test| test.passed == passed).map(|test| test.input.as_str())
    };
    // Two tests may have one input, and then it is not known which of them fails now.
    let failed_before: BTreeSet<_> = inputs(was, false).collect();
    let sound: BTreeSet<_> = inputs(was, true).filter(|i| !failed_before.contains(i)).collect();
    inputs(now, false).filter(|input| sound.contains(input)).collect()
}

fn rewrite(scene: &Scene, parent: &Trial) -> Option<Message> {
    let strategy = scene.recipe.strategy;
    // One wrong move can make every later one wrong.
    let saw_attempt = (scene.recipe.show_last_attempt || !strategy.reflects())
        && scene.task.own_venue().is_none();
    let failure = small_failure(scene, parent).filter(|_| saw_attempt && !strategy.is_blind())?;
    let (old, new) =
        code(parent).zip(code(scene.trial)).unwrap_or((answer(parent), answer(scene.trial)));
    let kept = percent_kept(old, new).filter(|kept| *kept < MIN_KEPT_PERCENT)?;
    let evidence = Message::new("pitfall-evidence.rewritten").with("percent", kept);
    Some(evidence.with_message("failure", failure.message.clone()))
}

/// The trial's only failure, if a local edit would mend it.
fn small_failure<'a>(scene: &Scene, trial: &'a Trial) -> Option<&'a Finding> {
    let [(index, found)] = trial.failures().take(2).collect::<Vec<_>>()[..] else { return None };
    let verdict = &trial.verdicts[index];
    // A wrong result puts all the working in doubt, and a judge speaks of the whole.
    let wrong_result = scene.task.visible.get(index).is_some_and(|c| c.expected_answer().is_some());
    let is_small = match (&verdict.code, found.span) {
        _ if wrong_result || verdict.review.is_some() => false,
        (Some(run), _) => {
            run.tests.len() >= MIN_TESTS && run.tests.iter().filter(|t| !t.passed).count() == 1
        }
        (None, Some(span)) => span.range().len() <= answer(trial).len() / SMALL,
        (None, None) => found.subject.is_some(),
    };
    is_small.then_some(found)
}

/// How many of `old`'s pairs of neighbouring words `new` has too. Unlike a diff, this is linear.
fn percent_kept(old: &str, new: &str) -> Option<usize> {
    fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
        terms::words(text).zip(terms::words(text).skip(1))
    }
    let present: HashSet<_> = pairs(new).collect();
    let (all, kept) = pairs(old)
        .fold((0, 0), |(all, kept), pair| (all + 1, kept + usize::from(present.contains(&pair))));
    (all + 1 >= MIN_WORDS).then(|| 100 * kept / all)
}

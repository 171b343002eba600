//! A loop that is helped by knowing the answer, which it would not know in real use.

use super::{Scene, answer, brief, mentions, title};
use reflexion_core::recipe::Check;
use reflexion_core::record::{Outcome, Pitfall, PitfallKind, Verdict};
use reflexion_core::text::Message;

/// It is a fault of the recipe, so it is pointed out once a run.
pub(super) fn detect(scene: &Scene) -> Option<Pitfall> {
    let mut noticed = scene.earlier.iter().flat_map(|trial| &trial.pitfalls);
    if !scene.recipe.checks_steer() || noticed.any(|old| old.kind == PitfallKind::AnswerLeak) {
        return None;
    }
    let evidence =
        visible_answer(scene).or_else(|| read_label(scene)).or_else(|| hidden_answer(scene))?;
    Some(Pitfall::new(PitfallKind::AnswerLeak, evidence))
}

/// The verdicts of this trial that a model is about to read.
fn feedback<'a>(
    &Scene { recipe, trial, .. }: &Scene<'a>,
) -> impl Iterator<Item = (usize, &'a Verdict)> {
    let is_read = recipe.strategy.tells_failures() && trial.number < recipe.trial_limit();
    trial.verdicts.iter().enumerate().filter(move |(_, v)| is_read && v.outcome == Outcome::Failed)
}

fn visible_answer(scene: &Scene) -> Option<Message> {
    let mut failed = feedback(scene).filter_map(|(index, _)| scene.task.visible.get(index));
    match failed.find(|check| check.reveal && check.expected_answer().is_some()) {
        Some(check) => about(check, Message::new("pitfall-evidence.leak-told")),
        None => {
            let check = scene.task.steering_answer(scene.recipe)?;
            about(check, Message::new("pitfall-evidence.leak-stops"))
        }
    }
}

fn read_label(&Scene { recipe, .. }: &Scene) -> Option<Message> {
    let mut visible =
        recipe.checks_of(0).filter(|check| !check.hidden && !check.kind.takes_tests());
    visible.find_map(|check| {
        let name = *recipe.untold_reads(0, check).first()?;
        let evidence = Message::new("pitfall-evidence.leak-reads").with_arg("check", title(check));
        Some(evidence.with("name", brief(name)))
    })
}

fn hidden_answer(scene: &Scene) -> Option<Message> {
    scene.task.hidden.iter().find_map(|check| {
        let expected = check.expected_answer()?;
        let length = expected.trim().chars().count();
        // A rule's message has small numbers of its own, such as a limit or a line.
        let is_telling = |verdict: &Verdict| {
            length >= if verdict.review.is_some() || !expected.is_ascii() { 2 } else { 3 }
        };
        let mut findings =
            feedback(scene).filter(|(_, v)| is_telling(v)).flat_map(|(_, v)| &v.findings);
        let found = findings.find(|found| mentions(&found.text, &expected))?;
        // Feedback that quotes the task or the model's own words gives nothing away.
        let mut known = scene.task.texts().chain([answer(scene.trial)]);
        if known.any(|text| mentions(text, &expected)) {
            return None;
        }
        let evidence = Message::new("pitfall-evidence.leak-hidden");
        about(check, evidence.with_message("failure", found.message.clone()))
    })
}

fn about(check: &Check, evidence: Message) -> Option<Message> {
    Some(
        evidence.with_arg("check", title(check)).with("expected", brief(&check.expected_answer()?)),
    )
}

//! An answer that satisfies the loop and not the hidden checks.

use super::{Scene, title};
use reflexion_core::record::{Outcome, Pitfall, PitfallKind};
use reflexion_core::text::Message;

pub(super) fn detect(&Scene { task, trial, .. }: &Scene) -> Option<Pitfall> {
    // With no visible check, nothing was passed.
    let passed = !trial.verdicts.is_empty() && trial.score.is_some_and(|score| score.passed);
    let decided = trial.hidden.iter().all(|verdict| verdict.outcome != Outcome::Error);
    let mut hidden = task.hidden.iter().zip(&trial.hidden).filter(|_| passed && decided);
    let (check, verdict) = hidden.find(|(_, verdict)| verdict.outcome == Outcome::Failed)?;
    let found = verdict.findings.first()?;
    let evidence = Message::new("pitfall-evidence.false-pass")
        .with_arg("check", title(check))
        .with_message("failure", found.message.clone());
    Some(Pitfall::new(PitfallKind::FalsePass, evidence).at(found.span))
}

//! The evaluator runs the checks. The actor never grades itself.

use super::{Checker, Run, World};
use crate::recipe::Check;
use crate::record::*;
use crate::text::Message;

impl<W: World> Run<'_, W> {
    /// A check that can never run ends a new run before any call is paid for.
    pub(super) async fn lint_checks(&self) -> Result<(), Halt> {
        if self.log.is_recorded(&Path::of_trial(1)) {
            return Ok(());
        }
        for check in self.task.visible.iter().chain(&self.task.hidden) {
            if let Some(cause) = self.unless_stopped(self.world.checker().lint(check)).await? {
                return Err(check_error(check, cause));
            }
        }
        Ok(())
    }

    pub(super) async fn evaluate(&mut self, trial: &Path, attempt: &Attempt) -> Result<(), Halt> {
        let checks = self.task.visible.clone();
        let mut verdicts = Vec::new();
        for (index, check) in checks.iter().enumerate() {
            let verdict = self.check(trial.join("check").join(index + 1), attempt, check).await;
            if let Some(cause) = verdict.error_cause() {
                return Err(check_error(check, cause.clone()));
            }
            verdicts.push(verdict);
        }
        let score = score(&checks, &verdicts);
        self.notice_after_checks(trial).await;
        self.log.note(trial.join("score"), Happening::Scored { score }).await;
        Ok(())
    }

    /// Runs after the loop has stopped and chosen, so that these checks can sway neither.
    pub(super) async fn check_hidden(&mut self) {
        let Some(chosen) = self.state().chosen_trial() else { return };
        let Some(attempt) = chosen.attempt.clone().filter(|attempt| attempt.complete) else {
            return;
        };
        let path = Path::of_trial(chosen.number).join("hidden");
        for (index, check) in self.task.hidden.clone().iter().enumerate() {
            self.check(path.join(index + 1), &attempt, check).await;
        }
    }

    async fn check(&mut self, path: Path, attempt: &Attempt, check: &Check) -> Verdict {
        if let Some(Happening::Checked { verdict, .. }) = self.log.replay(&path) {
            return verdict;
        }
        let verdict =
            self.world.checker().check(&attempt.answer, check, &self.recipe.cases[0].vars).await;
        let checked = Happening::Checked { hidden: check.hidden, verdict: verdict.clone() };
        self.log.append(path, checked).await;
        verdict
    }
}

fn check_error(check: &Check, cause: Message) -> Halt {
    let name = check.name.clone().unwrap_or_else(|| check.type_name());
    Halt::error(Message::new("run.check-error").with("check", name).with_message("cause", cause))
}

/// The weighted mean. With no weight at all, it is whether everything passed.
fn score(checks: &[Check], verdicts: &[Verdict]) -> Score {
    let passed = verdicts.iter().all(Verdict::is_pass);
    let total: f64 = checks.iter().map(|check| check.weight).sum();
    let earned: f64 = checks.iter().zip(verdicts).map(|(check, v)| check.weight * v.score).sum();
    Score { passed, value: if total > 0.0 { earned / total } else { f64::from(u8::from(passed)) } }
}

//! The evaluator runs the checks. The actor never grades itself.

use super::{Checker, Run, World};
use reflexion_checks::{citations, code};
use reflexion_core::recipe::{Check, Rule};
use reflexion_core::record::{stop, *};
use reflexion_core::text::Message;

impl<W: World> Run<'_, W> {
    /// A check that can never run ends a new run before any call is paid for.
    pub(super) async fn lint_checks(&self) -> Result<(), Halt> {
        if self.log.is_recorded(&self.path_of(1)) {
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
            let verdict = self.check(trial.join("check").join(index + 1), attempt, check).await?;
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
        let (path, checks) =
            (Path::of_trial(chosen.number).join("hidden"), self.task.hidden.clone());
        // A run that broke down makes no more calls, and half a true score is none.
        let broke = self.state().error().is_some();
        let stopped = self.state().stop() == Some(StopReason::Stopped);
        // After Stop nothing more is checked. Only a pass must then be marked as unconfirmed.
        let passed = chosen.score.is_some_and(|score| score.passed);
        if stopped && !passed || broke && checks.iter().any(|check| check.kind.takes_rubric()) {
            return;
        }
        for (index, check) in checks.iter().enumerate() {
            let path = path.join(index + 1);
            let checked = match stopped {
                true => Err(StopReason::Stopped.into()),
                false => self.check(path.clone(), &attempt, check).await,
            };
            if let Err(halt) = checked {
                let cause = halt.error.unwrap_or_else(|| Message::new("run.hidden-stopped"));
                let verdict = Verdict::error(cause);
                self.log.note(path, Happening::Checked { hidden: true, verdict }).await;
            }
            if self.state().hidden_stopped() || !broke && self.state().error().is_some() {
                return;
            }
        }
    }

    /// Shows what stopping earlier would have scored, and whether a right answer was given up. A
    /// hidden judge is not asked, as its calls would be counted against the strategy.
    pub(super) async fn grade_replaced_answers(&mut self) {
        let (state, checks) = (self.state().clone(), self.task.hidden.clone());
        let is_free = checks.iter().all(|check| !check.kind.takes_rubric());
        if !self.world.grades_every_answer() || !is_free || state.error().is_some() {
            return;
        }
        for (earlier, trial) in state.trials.iter().enumerate() {
            let was_the_answer =
                stop::choose(self.recipe.strategy, &state.trials[..=earlier]) == Some(trial.number);
            let may_be_right =
                trial.score.is_some_and(|score| score.passed || self.recipe.self_tests.is_some());
            let replaced = was_the_answer && may_be_right && state.chosen != Some(trial.number);
            let Some(attempt) = trial.attempt.as_ref().filter(|_| replaced) else { continue };
            for (index, check) in checks.iter().enumerate() {
                let path = Path::of_trial(trial.number).join("hidden").join(index + 1);
                _ = self.check(path, attempt, check).await;
            }
        }
    }

    pub(super) async fn check(
        &mut self,
        path: Path,
        attempt: &Attempt,
        check: &Check,
    ) -> Result<Verdict, Halt> {
        if self.log.is_recorded(&path)
            && let Some(Happening::Checked { verdict, .. }) = self.log.replay_under(&path)
        {
            return Ok(verdict);
        }
        let vars = code::with_prompt(&self.recipe.cases[0].vars, &self.task.prompt, check);
        let work = self.world.checker().check(&attempt.answer, check, &vars);
        let verdict = match check.rule() {
            _ if attempt.gave_none.is_some() => {
                Verdict::failed(attempt.gave_none.iter().cloned().map(Finding::new).collect())
            }
            Ok(Rule::Judge(rubric) | Rule::Human(rubric)) => {
                self.judge(&path, &attempt.answer, check, rubric).await?
            }
            Ok(Rule::Citations(allowed)) => match self.retrieved(path.trial()) {
                Some(found) => {
                    citations::of_retrieved(&attempt.answer, &found, &allowed, check.negated)
                }
                None => self.unless_stopped(work).await?,
            },
            _ => self.unless_stopped(work).await?,
        };
        // The other checks withhold what they expect by themselves.
        let tells_all = check.kind.language().is_some() || check.kind.takes_rubric();
        let verdict = match verdict.outcome {
            // A review or a partial score would tell more than right or wrong.
            Outcome::Failed if tells_all && !check.reveal && attempt.gave_none.is_none() => {
                let wrong = Verdict::failed(vec![Finding::new(Message::new("check.unrevealed"))]);
                Verdict { code: verdict.code, used: verdict.used, ..wrong }
            }
            _ => verdict,
        };
        let verdict = verdict.said_in(self.recipe.language);
        let checked = Happening::Checked { hidden: check.hidden, verdict: verdict.clone() };
        self.log.append(path, checked).await;
        Ok(verdict)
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

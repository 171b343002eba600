//! How a trial stands, and the figure that goes with that. Every view tells it from here.

use reflexion_core::recipe::Strategy;
use reflexion_core::record::{Outcome, RunState, Trial, Verdict, stop};

/// How a trial came out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Failed,
    /// It passed its visible checks and failed a hidden one.
    FalsePass,
    /// It passed its visible checks, and the hidden ones have not had their say.
    PassedVisible,
    Passed,
}

impl Standing {
    /// `None` until a check has decided something. The task has `hidden` hidden checks.
    pub fn of(trial: &Trial, hidden: usize) -> Option<Self> {
        let has_visible = !trial.verdicts.is_empty();
        let is_refuted = trial.hidden.iter().any(|verdict| verdict.outcome == Outcome::Failed);
        let is_confirmed =
            trial.hidden.len() >= hidden && trial.hidden.iter().all(Verdict::is_pass);
        match trial.score?.passed {
            true if is_refuted && has_visible => Some(Self::FalsePass),
            true if is_confirmed => Some(Self::Passed),
            true if !is_refuted => has_visible.then_some(Self::PassedVisible),
            _ => Some(Self::Failed),
        }
    }
}

/// From 0 to 1, on the visible checks. There is none where a hidden check has shown it to be untrue.
pub fn shown_score(trial: &Trial) -> Option<f64> {
    let is_refuted = trial.hidden.iter().any(|verdict| verdict.outcome == Outcome::Failed);
    let score = trial.score.filter(|score| !(score.passed && is_refuted))?;
    (!trial.verdicts.is_empty()).then_some(score.value)
}

/// The checked trial that is the run's answer, or that would be if the run ended here.
pub fn answer_so_far(strategy: Strategy, state: &RunState) -> Option<&Trial> {
    let checked = state.trials.iter().rposition(|trial| trial.score.is_some())?;
    let number = state.chosen.or_else(|| stop::choose(strategy, &state.trials[..=checked]))?;
    state.trial(number).filter(|trial| trial.score.is_some())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Standing::*;
    use super::*;
    use reflexion_engine::trials::scripted::{Say, play, secretly_wants, wants};

    #[test]
    fn only_a_pass_that_stands_has_its_full_score() {
        let both = json!([wants("A"), secretly_wants("B")]);
        let hidden_only = json!([secretly_wants("B")]);
        for (checks, answer, before, after, score) in [
            (&both, "AB", Some(PassedVisible), Passed, Some(1.0)),
            (&both, "A", Some(PassedVisible), FalsePass, None),
            (&both, "B", Some(Failed), Failed, Some(0.0)),
            (&hidden_only, "B", None, Passed, None),
            (&hidden_only, "A", None, Failed, None),
        ] {
            let (record, _) =
                play(json!({ "strategy": "single", "checks": checks }), &[Say(answer)]);
            let trial = record.state().trials.remove(0);
            assert_eq!((Standing::of(&trial, 1), shown_score(&trial)), (Some(after), score));
            assert_eq!(record.state().told_outcome() == Outcome::Failed, after == Failed);
            assert_eq!(Standing::of(&Trial { hidden: Vec::new(), ..trial }, 1), before);
        }
    }

    #[test]
    fn the_answer_is_the_best_trial_unless_the_loop_is_blind() {
        for (strategy, turns, answer) in [
            (Strategy::Retry, &["A", "x", "y"][..], 1),
            (Strategy::BlindReflection, &["A", "l", "x", "l", "y"], 3),
        ] {
            let turns: Vec<_> = turns.iter().copied().map(Say).collect();
            let ended = play(json!({ "strategy": strategy }), &turns).0.state();
            for state in [RunState { chosen: None, ..ended.clone() }, ended] {
                assert_eq!(answer_so_far(strategy, &state).unwrap().number, answer);
            }
        }
    }
}

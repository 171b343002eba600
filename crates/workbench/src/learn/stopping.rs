//! When to stop: the engine's own rule, over made-up series of a judge's scores.

use serde_json::json;

use reflexion_core::record::{Score, StopReason, Trial, stop};

use super::person::by_hand;

/// In hundredths, each with the name of its words.
pub const SERIES: [(&str, &[u32]); 3] =
    [("stalls", &[55, 68, 72, 73, 72]), ("climbs", &[60, 75, 88]), ("dips", &[50, 64, 62, 79, 90])];

/// The rules for stopping that the person can set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    /// In hundredths.
    pub pass_mark: u32,
    /// 0 is off.
    pub plateau: u32,
    pub max_trials: u32,
}

/// Where a series stops under those rules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ending {
    pub trials: usize,
    /// `None` if the loop would go on past the last score.
    pub reason: Option<StopReason>,
    /// The trial whose attempt is the answer.
    pub chosen: u32,
}

impl Rules {
    pub const DEFAULT: Self = Self { pass_mark: 85, plateau: 0, max_trials: 3 };

    pub fn apply(self, scores: &[u32]) -> Ending {
        let mut recipe = by_hand(json!({}));
        recipe.stop.max_trials = self.max_trials;
        recipe.stop.plateau = Some(self.plateau).filter(|trials| *trials > 0);
        let (mut trials, mut reason) = (Vec::new(), None);
        for (number, &score) in (1..).zip(scores) {
            let score = Score { passed: score >= self.pass_mark, value: f64::from(score) / 100.0 };
            let attempt = Some(reflexion_core::record::Attempt::new(String::new()).into());
            trials.push(Trial { number, attempt, score: Some(score), ..Trial::default() });
            reason = stop::rule(&recipe, &trials);
            if reason.is_some() {
                break;
            }
        }
        let chosen = stop::choose(recipe.strategy, &trials).unwrap_or_default();
        Ending { trials: trials.len(), reason, chosen }
    }

    fn reasons(self) -> [Option<StopReason>; 3] {
        SERIES.map(|(_, scores)| self.apply(scores).reason)
    }

    /// The plateau rule stops the series that stalls, and the one that would have recovered.
    pub fn is_thrifty(self) -> bool {
        matches!(self.reasons(), [Some(StopReason::Plateau), _, Some(StopReason::Plateau)])
    }

    /// It stops the series that stalls, and lets the others pass.
    pub fn is_patient(self) -> bool {
        self.reasons() == [StopReason::Plateau, StopReason::Passed, StopReason::Passed].map(Some)
    }
}

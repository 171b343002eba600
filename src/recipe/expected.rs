//! Checks that know the answer, and whether a loop leans on one.

use super::{Check, Recipe, Rule, Task};

impl Check {
    /// The answer itself, if this check holds it.
    pub fn expected_answer(&self) -> Option<String> {
        match self.rule().ok().filter(|_| !self.negated)? {
            Rule::Equals(text)
            | Rule::ExactMatch(text)
            | Rule::FinalNumber(text)
            | Rule::Levenshtein { text, .. } => Some(text),
            _ => None,
        }
    }
}

impl Recipe {
    /// Whether the visible checks decide if another trial follows.
    pub fn checks_steer(&self) -> bool {
        !self.strategy.is_blind() && self.trial_limit() > 1
    }
}

impl Task {
    /// The first check whose expected answer decides when `recipe`'s loop stops.
    pub fn steering_answer(&self, recipe: &Recipe) -> Option<&Check> {
        self.visible.iter().find(|check| recipe.checks_steer() && check.expected_answer().is_some())
    }
}

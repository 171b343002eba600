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

    /// Whether the loop of the first case leans on its answer. Besides a check that holds the whole
    /// answer, that is one which wants a text that is this case's own and is not in its task.
    pub fn is_steered_by_answer(&self) -> bool {
        let (task, vars) = (self.task(0), &self.cases[0].vars);
        let told = format!("{} {}", task.system, task.prompt).to_ascii_lowercase();
        let gives_away = |(at, written): (usize, &Check)| {
            let check = written.filled(vars);
            let is_own = at >= self.checks.len() || check.value != written.value;
            let wanted = match check.rule() {
                Ok(Rule::Contains(needles)) => needles.texts,
                Ok(Rule::StartsWith(text)) => vec![text],
                _ => Vec::new(),
            };
            let is_untold = |text: &String| !told.contains(&text.to_ascii_lowercase());
            is_own && !check.hidden && !check.negated && wanted.iter().any(is_untold)
        };
        task.steering_answer(self).is_some()
            || self.checks_steer() && self.checks_of(0).enumerate().any(gives_away)
    }
}

impl Task {
    /// The first check whose expected answer decides when `recipe`'s loop stops.
    pub fn steering_answer(&self, recipe: &Recipe) -> Option<&Check> {
        self.visible.iter().find(|check| recipe.checks_steer() && check.expected_answer().is_some())
    }
}

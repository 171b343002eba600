//! Checks that know the answer, and whether a loop leans on one.

use serde_json::Value;

use super::{Check, CheckKind, Recipe, Rule, Task, template};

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
    /// answer, that is one which wants something of the case's own that its task does not state; and
    /// the case's own tests, if no hidden check scores it instead.
    pub fn is_steered_by_answer(&self) -> bool {
        let (task, vars) = (self.task(0), &self.cases[0].vars);
        let told = format!("{} {}", task.system, task.prompt).to_ascii_lowercase();
        let gives_away = |(at, check): (usize, &Check)| {
            let is_own = at >= self.checks.len();
            // Its variables set up a room. They are no answer.
            if check.kind == CheckKind::Household {
                return false;
            }
            if check.kind.takes_tests() {
                return task.hidden.is_empty() && (is_own || !check.variables().is_empty());
            }
            let mut wanted = match check.filled(vars).rule() {
                Ok(Rule::Contains(needles)) if is_own => needles.texts,
                Ok(Rule::StartsWith(text)) if is_own => vec![text],
                Ok(Rule::Json { schema: Some(schema), .. }) if is_own => constants(&schema),
                _ => Vec::new(),
            };
            let used = check.variables().into_iter().filter_map(|name| vars.get(&name));
            wanted.extend(used.map(|value| template::as_text(value).into_owned()));
            wanted.iter().any(|text| !told.contains(&text.to_ascii_lowercase()))
        };
        let mut visible =
            self.checks_of(0).enumerate().filter(|(_, one)| !one.hidden && !one.negated);
        task.steering_answer(self).is_some() || self.checks_steer() && visible.any(gives_away)
    }
}

/// The value of every `const` in a schema.
fn constants(schema: &Value) -> Vec<String> {
    let within = |(key, value): (&String, &Value)| match key.as_str() {
        "const" => vec![template::as_text(value).into_owned()],
        _ => constants(value),
    };
    match schema {
        Value::Object(keys) => keys.iter().flat_map(within).collect(),
        Value::Array(items) => items.iter().flat_map(constants).collect(),
        _ => Vec::new(),
    }
}

impl Task {
    /// The first check whose expected answer decides when `recipe`'s loop stops.
    pub fn steering_answer(&self, recipe: &Recipe) -> Option<&Check> {
        self.visible.iter().find(|check| recipe.checks_steer() && check.expected_answer().is_some())
    }
}

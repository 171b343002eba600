//! A recipe applied to one of its cases, and the mistakes that only show then.

use serde_json::Value;

use super::prompts::Prompt;
use super::*;
use crate::text::Message;

/// Enough to act on; a big file with one bad column would otherwise give thousands.
const MAX_PROBLEMS: usize = 50;

impl Recipe {
    /// What a record embeds: case `index` alone, with the prompts in use written out.
    pub fn resolved(&self, index: usize) -> Recipe {
        self.with_case(self.cases.get(index).cloned().unwrap_or_default()).with_explicit_prompts()
    }

    /// This recipe with `case` in place of its own, which may be thousands and are not copied.
    pub fn with_case(&self, case: Case) -> Recipe {
        Recipe {
            title: self.title.clone(),
            description: self.description.clone(),
            system: self.system.clone(),
            messages: self.messages.clone(),
            prompt: self.prompt.clone(),
            checks: self.checks.clone(),
            memory: self.memory.clone(),
            stop: self.stop.clone(),
            roles: self.roles.clone(),
            sources: self.sources.clone(),
            prompts: self.prompts.clone(),
            exercise: self.exercise.clone(),
            cases: vec![case],
            ..*self
        }
    }

    pub fn with_explicit_prompts(mut self) -> Recipe {
        for prompt in Prompt::ALL {
            let text = self.uses(prompt).then(|| self.template(prompt).to_owned());
            self.set_template(prompt, text);
        }
        self.dials = self.explicit_dials();
        if !self.uses_sources() {
            self.sources = Sources::default();
        } else if self.sources.kind != SourceKind::Own {
            self.sources.documents = Default::default();
        }
        self
    }

    pub fn uses_own_documents(&self) -> bool {
        self.uses_sources() && self.sources.kind == SourceKind::Own
    }

    /// The reverse, for editing: prompts that equal the defaults are left unsaid again.
    pub fn with_implicit_prompts(mut self) -> Recipe {
        for prompt in Prompt::ALL {
            if self.own_template(prompt).is_some_and(|own| own == self.default_template(prompt)) {
                self.set_template(prompt, None);
            }
        }
        self
    }

    /// Whether case `index` would run just as `recorded` did. Labels make no difference, nor does a
    /// person's having stepped into a role, or a default prompt that a release has reworded since.
    pub fn runs_like(&self, index: usize, recorded: &Recipe) -> bool {
        let (title, description) = (recorded.title.clone(), recorded.description.clone());
        let mut own = Recipe {
            title,
            description,
            exercise: recorded.exercise.clone(),
            ..self.with_case(self.cases.get(index).cloned().unwrap_or_default())
        };
        own.take_stand_ins(recorded);
        for (role, theirs) in own.roles.beside(&recorded.roles) {
            // A cap on the answer is first sent as a cap on all tokens, so it makes the same request.
            if (role.max_tokens, role.max_answer_tokens)
                == (theirs.max_answer_tokens, theirs.max_tokens)
                && role.max_tokens.is_none()
            {
                (role.max_tokens, role.max_answer_tokens) = (theirs.max_tokens, None);
            }
        }
        let own = own.with_explicit_prompts();
        own == *recorded || own == recorded.clone().with_todays_defaults()
    }

    /// A researcher's citations are always checked.
    pub(super) fn implied_check(&self, index: usize) -> Option<Check> {
        let is_written = self.checks_of(index).any(|check| check.kind == CheckKind::Citations);
        let is_needed = self.actor == Actor::Researcher && !self.roles.actor.human && !is_written;
        is_needed.then(|| Check::new(CheckKind::Citations, Value::Null))
    }

    /// The task of a resolved recipe, with the tests that its run has written as the last visible check.
    pub fn task_with(&self, self_tests: &[String]) -> Task {
        let mut task = self.task(0);
        let Some(language) = self.self_tests.filter(|_| !self_tests.is_empty()) else {
            return task;
        };
        let kind = match language {
            Language::Python => CheckKind::PythonTests,
            Language::JavaScript => CheckKind::JavaScriptTests,
        };
        let mut check = Check::new(kind, self_tests.join("\n").into());
        check.name = Some(Message::new("self-tests.name").to_string());
        // The answer has to run just as it will for the real tests.
        if let Some(real) = task.visible.iter().chain(&task.hidden).find(|real| real.kind == kind) {
            (check.setup, check.timeout) = (real.setup.clone(), real.timeout);
        }
        task.visible.push(check);
        task
    }

    /// The checks of case `index`, as written, each with its place.
    pub fn placed_checks(&self, index: usize) -> Vec<(Place, &Check)> {
        let shared = self.checks.iter().enumerate();
        let own = self.cases.get(index).into_iter().flat_map(|case| case.checks.iter().enumerate());
        let own_place = Place::at("/cases").index(index).key("checks");
        (shared.map(|(at, check)| (Place::at("/checks").index(at), check)))
            .chain(own.map(|(at, check)| (own_place.index(at), check)))
            .collect()
    }

    pub(super) fn validate(&self, cases: std::ops::Range<usize>) -> Vec<Problem> {
        let mut problems: Vec<Problem> = Vec::new();
        if self.prompt.is_empty() {
            let message = Message::new("recipe.no-prompt");
            problems.push(Problem { place: Place::at("/prompt"), message });
        }
        problems.extend(params::unfilled(&self.roles));
        problems.extend(self.roles.without_models());
        if self.uses_sources() {
            problems.extend(self.sources.problems());
        }
        if self.handout().is_some() {
            problems.extend(self.broken_locks());
        }
        for index in cases {
            for problem in self.validate_case(index) {
                if !problems.iter().any(|earlier| earlier.place == problem.place) {
                    problems.push(problem);
                }
            }
            if problems.len() >= MAX_PROBLEMS {
                break;
            }
        }
        problems
    }

    fn validate_case(&self, index: usize) -> Vec<Problem> {
        let vars = &self.cases[index].vars;
        let in_case = |message| match self.cases.len() {
            1 => message,
            _ => Message::new("recipe.in-case")
                .with("case", index + 1)
                .with_message("problem", message),
        };
        let mut problems = self.unfilled(index);
        problems.iter_mut().for_each(|it| it.message = in_case(it.message.clone()));

        let checks = self.placed_checks(index);
        for (place, check) in &checks {
            if let Some(message) = check.misfit(vars) {
                let message = if check.variables().is_empty() { message } else { in_case(message) };
                problems.push(Problem { place: place.key("value"), message });
            }
        }
        problems.extend(self.misfits(index));
        if self.sources.given.is_some() && self.task(index).given.len() > Sources::MAX_GIVEN {
            let message = Message::new("sources.too-many-given").with("limit", Sources::MAX_GIVEN);
            problems
                .push(Problem { place: Place::at("/sources/given"), message: in_case(message) });
        }
        let lacking = if self.self_tests.is_some() || self.implied_check(index).is_some() {
            None
        } else if checks.is_empty() {
            Some(Message::new("recipe.no-checks"))
        } else if self.strategy.needs_visible_check()
            && checks.iter().all(|(_, check)| check.hidden)
        {
            Some(Message::new("recipe.only-hidden").with("strategy", self.strategy.name()))
        } else {
            None
        };
        problems
            .extend(lacking.map(|m| Problem { place: Place::at("/checks"), message: in_case(m) }));
        problems
    }
}

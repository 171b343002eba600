//! What a run of a recipe can take: trials, calls, a model, a person.

use super::prompts::Prompt;
use super::{Actor, Check, CheckKind, Dial, Language, MemoryKind, Recipe, Rubric, Rule};

/// How often the researcher is asked for a reply that fits its schema.
pub const RESEARCH_TRIES: u32 = 3;

impl Recipe {
    /// The most trials that a run can have.
    pub fn trial_limit(&self) -> u32 {
        if self.strategy.tries_again() { self.stop.max_trials } else { 1 }
    }

    /// The calls to a model in a run of case `index` that uses every trial and asks nothing twice.
    pub fn call_limit(&self, index: usize) -> u32 {
        let (roles, trials) = (&self.roles, self.trial_limit());
        let sent = |prompt, human: bool| u32::from(self.uses(prompt) && !human);
        let between = u32::from(self.strategy.reflects() && !roles.reflector.human)
            + sent(Prompt::Summary, roles.reflector.human);
        let judged = self.checks_of(index).filter(|check| !self.is_for_person(check));
        let judging = judged.map(|check| match check.rule() {
            Ok(Rule::Judge(_)) if check.hidden => 1,
            Ok(Rule::Judge(rubric)) => trials * self.sittings(check, rubric).len() as u32,
            _ => 0,
        });
        sent(Prompt::Tests, roles.tester.human)
            + trials * self.attempt_calls(index)
            + (trials - 1) * between
            + judging.sum::<u32>()
    }

    /// The same for one attempt.
    fn attempt_calls(&self, index: usize) -> u32 {
        match self.actor {
            _ if self.roles.actor.human => 0,
            Actor::Direct | Actor::ChainOfThought => 1,
            Actor::React => self.venue(&self.task(index)).max_moves(),
            Actor::Researcher => 1 + self.dial(Dial::Rounds),
            Actor::Planner => 2 + self.dial(Dial::MaxSteps) * self.for_step("").call_limit(0),
        }
    }

    /// The further calls of such a run if every reply is asked for again as often as it can be.
    pub fn repeat_limit(&self, index: usize) -> u32 {
        let attempts = self.trial_limit() * self.attempt_calls(index);
        let per_call = match self.actor {
            Actor::Researcher => RESEARCH_TRIES - 1,
            Actor::Planner => 1,
            _ => 0,
        };
        self.call_limit(index) - attempts + attempts * per_call
    }

    /// The most calls, repeated ones too, that a run of a resolved recipe makes once its first
    /// attempt has been checked.
    pub fn calls_after_first(&self) -> u32 {
        let most = |recipe: &Self| recipe.call_limit(0) + recipe.repeat_limit(0);
        let mut first = self.clone();
        first.stop.max_trials = 1;
        let is_hidden_judge = |check: &&Check| {
            check.hidden && !self.is_for_person(check) && matches!(check.rule(), Ok(Rule::Judge(_)))
        };
        // Each may be asked twice.
        most(self) - most(&first) + 2 * self.checks_of(0).filter(is_hidden_judge).count() as u32
    }

    /// Whether a run of case `index` cannot do without a person.
    pub fn needs_person(&self, index: usize) -> bool {
        let roles = &self.roles;
        roles.actor.human
            || roles.reflector.human && (self.strategy.reflects() || self.uses(Prompt::Step))
            || roles.judge.human && self.uses(Prompt::Step)
            || roles.tester.human && self.uses(Prompt::Tests)
            || self.checks_of(index).any(|check| self.is_for_person(check))
    }

    pub fn uses_notebook(&self) -> bool {
        self.strategy.chooses_memory() && self.memory.kind == MemoryKind::Notebook
    }

    /// Whether the person, and no model, gives the verdict of `check`.
    pub fn is_for_person(&self, check: &Check) -> bool {
        check.kind == CheckKind::Human || check.kind.takes_rubric() && self.roles.judge.human
    }

    /// What each judge call of `check` covers: the whole rubric, or one aspect of it.
    pub fn sittings(&self, check: &Check, rubric: Rubric) -> Vec<Rubric> {
        let apart = self.strategy.judges_apart() && !check.hidden && !self.is_for_person(check);
        match rubric {
            Rubric::Criteria(all) if apart => {
                all.into_iter().map(|one| Rubric::Criteria(vec![one])).collect()
            }
            whole => vec![whole],
        }
    }

    /// The language that the answers of case `index` are to be in, if they are code.
    pub fn answer_language(&self, index: usize) -> Option<Language> {
        let mut tests = self.checks_of(index).filter(|check| check.kind.takes_tests());
        self.self_tests.or_else(|| tests.next()?.kind.language())
    }

    pub fn checks_of(&self, index: usize) -> impl Iterator<Item = &Check> {
        self.checks.iter().chain(self.cases.get(index).into_iter().flat_map(|case| &case.checks))
    }
}

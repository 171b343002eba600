//! The settings of the actors that take many steps, and of tree search.

use serde_json::Value;

use super::fields::Fields;
use super::*;
use crate::named;
use crate::text::Message;

named! {
    /// A whole number that only one actor or strategy reads. Each is a key of the recipe.
    pub enum Dial {
        MaxSteps = "max_steps",
        Rounds = "rounds",
        WordLimit = "word_limit",
        StepTrials = "step_trials",
        Children = "children",
    }
}

impl Dial {
    /// Its least, its default and its greatest value.
    pub fn range(self) -> [u32; 3] {
        match self {
            Dial::MaxSteps => [1, 6, 30],
            Dial::Rounds => [1, 2, 5],
            Dial::WordLimit => [10, 250, 5_000],
            Dial::StepTrials => [1, 2, 5],
            Dial::Children => [1, 2, 10],
        }
    }
}

/// What a recipe sets, in the order of [`Dial::ALL`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Dials([Option<u32>; Dial::ALL.len()]);

impl Dials {
    pub(super) fn read(recipe: &mut Fields) -> Self {
        Self(std::array::from_fn(|at| {
            let [min, _, max] = Dial::ALL[at].range();
            recipe.whole(Dial::ALL[at].name(), min, max)
        }))
    }
}

impl serde::Serialize for Dials {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let set = Dial::ALL.iter().zip(self.0).filter_map(|(dial, n)| Some((dial.name(), n?)));
        serializer.collect_map(set)
    }
}

impl Recipe {
    pub fn dial(&self, dial: Dial) -> u32 {
        self.dials.0[dial as usize].unwrap_or(dial.range()[1])
    }

    pub fn reads(&self, dial: Dial) -> bool {
        match dial {
            Dial::MaxSteps => self.actor == Actor::Planner || self.reacts_in_documents(),
            Dial::Rounds | Dial::WordLimit => self.actor == Actor::Researcher,
            Dial::StepTrials => self.actor == Actor::Planner,
            Dial::Children => self.strategy.branches(),
        }
    }

    /// With the defaults of those in use written out, as a later release's may differ.
    pub(super) fn explicit_dials(&self) -> Dials {
        Dials(std::array::from_fn(|at| self.reads(Dial::ALL[at]).then(|| self.dial(Dial::ALL[at]))))
    }

    /// The checks of the recipe and of all its cases.
    pub(super) fn all_checks(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().chain(self.cases.iter().flat_map(|case| &case.checks))
    }

    /// Whether a run can search, or read from, the sources.
    pub fn uses_sources(&self) -> bool {
        self.reacts_in_documents()
            || self.actor == Actor::Researcher
            || self.uses(prompts::Prompt::Passages)
            || self.uses(prompts::Prompt::Grounding)
    }

    /// The small loop of one step of a plan: Reflexion, with a judge of whether `step` is done.
    /// It is the same under every strategy, so that those can share their first attempt.
    pub fn for_step(&self, step: &str) -> Recipe {
        let mut check = Check::new(CheckKind::LlmRubric, Value::Null);
        let rubric =
            template::fill(prompts::STEP_RUBRIC.said_in(self.language), &|_| Some(step.into()));
        check.value = template::literal(&rubric).into();
        (check.name, check.scale) = (Some(Message::new("plan.check").to_string()), Scale::Binary);
        let mut own = self.with_case(Case { vars: self.cases[0].vars.clone(), checks: Vec::new() });
        own.roles.reflector.prompt.take_if(|_| self.strategy.is_blind());
        let max_trials = self.dial(Dial::StepTrials);
        Recipe {
            checks: vec![check],
            strategy: Strategy::Reflexion,
            actor: Actor::Direct,
            show_last_attempt: true,
            backtrack: false,
            self_tests: None,
            ask_for_hints: false,
            memory: Memory { kind: MemoryKind::Window, size: max_trials, prompt: None },
            stop: StopRules { max_trials, plateau: None, repeats: None, ..self.stop },
            sources: Sources::default(),
            ..own
        }
    }

    /// Whether the actor searches the sources or is handed some of them.
    pub fn retrieves(&self) -> bool {
        // A person who plays the researcher only types the answer.
        let researches = self.actor == Actor::Researcher && !self.roles.actor.human;
        let is_given = self.sources.given.as_ref().is_some_and(|given| !given.trim().is_empty());
        researches || self.actor == Actor::React || is_given
    }

    /// Whether `check` lets an actor that retrieves nothing cite one of the recipe's documents.
    fn lists_unseen_document(&self, check: &Check) -> bool {
        let Ok(Rule::Citations(titles)) = check.rule() else { return false };
        let is_listed = |title: &str| titles.iter().any(|it| it.eq_ignore_ascii_case(title));
        let is_shut_out = !self.retrieves() && self.actor != Actor::Researcher;
        is_shut_out && self.sources.documents.iter().any(|article| is_listed(&article.title))
    }

    /// Checks that only one actor can pass, under another.
    pub(super) fn misfits(&self, index: usize) -> Vec<Problem> {
        let mut venues = 0;
        let misfit = |(place, check): (Place, &Check)| {
            let brings_venue = venue::prompt_of(check.kind).is_some();
            venues += usize::from(brings_venue);
            if brings_venue && (self.actor != Actor::React || venues > 1) {
                let why = if self.actor == Actor::React { "twice" } else { "needs-react" };
                let message = Message::new(&format!("{}.{why}", check.kind.name()));
                return Some(Problem { place: place.key("type"), message });
            }
            let (key, code) = match check.kind {
                CheckKind::Citations
                    if !self.retrieves()
                        && self.actor != Actor::Researcher
                        && check.value.is_null() =>
                {
                    ("type", "citations.needs-researcher")
                }
                CheckKind::Citations if self.lists_unseen_document(check) => {
                    ("value", "citations.unseen")
                }
                kind if check.grounded && !kind.has(Key::Grounded) => {
                    ("grounded", "recipe.only-judges")
                }
                kind if !check.reveal && !kind.can_withhold() => {
                    ("reveal", "recipe.always-revealed")
                }
                _ => return None,
            };
            Some(Problem { place: place.key(key), message: Message::new(code) })
        };
        self.placed_checks(index).into_iter().filter_map(misfit).collect()
    }
}

//! The roles' prompts: which there are, the parts that each can place, and the defaults.

use super::{Actor, CheckKind, MemoryKind, Recipe, Strategy};
use crate::text::Locale;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prompt {
    Actor,
    Reflector,
    Summary,
    Judge,
    Tests,
    React,
    Household,
    Draft,
    Revision,
    Plan,
    Step,
    Whole,
    Passages,
    Grounding,
}

impl Prompt {
    pub const ALL: [Prompt; 14] = {
        use Prompt::*;
        [
            Actor, Reflector, Summary, Judge, Tests, React, Household, Draft, Revision, Plan, Step,
            Whole, Passages, Grounding,
        ]
    };

    /// Its name under the recipe's `prompts`, if that is where it stands.
    pub fn key(self) -> Option<&'static str> {
        self.pointer().strip_prefix("/prompts/")
    }

    /// Where a recipe overrides it.
    pub fn pointer(self) -> &'static str {
        match self {
            Prompt::Actor => "/roles/actor/prompt",
            Prompt::Reflector => "/roles/reflector/prompt",
            Prompt::Summary => "/memory/prompt",
            Prompt::Judge => "/roles/judge/prompt",
            Prompt::Tests => "/roles/tester/prompt",
            Prompt::React => "/prompts/react",
            Prompt::Household => "/prompts/household",
            Prompt::Draft => "/prompts/draft",
            Prompt::Revision => "/prompts/revision",
            Prompt::Plan => "/prompts/plan",
            Prompt::Step => "/prompts/step",
            Prompt::Whole => "/prompts/whole",
            Prompt::Passages => "/prompts/passages",
            Prompt::Grounding => "/prompts/grounding",
        }
    }

    /// The `{{names}}` that the loop fills. They win over a case's variables of the same name.
    pub fn parts(self) -> &'static [&'static str] {
        match self {
            Prompt::Actor => &[
                "attempt",
                "notice",
                "failures",
                "lessons",
                "feedback",
                "weaknesses",
                "aspect",
                "hints",
                "task",
                "format",
            ],
            Prompt::Reflector => &["task", "attempt", "failures"],
            Prompt::Summary => &["lessons", "lesson", "size"],
            Prompt::Judge => &["task", "answer", "rubric", "format"],
            Prompt::Tests => &["task", "format"],
            Prompt::React => &["task"],
            Prompt::Household => &["task", "room"],
            Prompt::Draft => &["task", "words", "format"],
            Prompt::Revision => &["task", "draft", "critiques", "passages", "words", "format"],
            Prompt::Plan => &["task", "steps"],
            Prompt::Step => &["task", "plan", "done", "step"],
            Prompt::Whole => &["task", "done"],
            Prompt::Passages | Prompt::Grounding => &["passages"],
        }
    }
}

/// A file that each folder of this crate's `prompts/` has. They are small, and a recipe cannot be resolved or
/// compared without them, so those of every language are compiled in.
#[derive(Clone, Copy)]
pub struct File(&'static [&'static str; Locale::ALL.len()]);

impl File {
    pub const fn said_in(self, language: Locale) -> &'static str {
        self.0[language as usize].trim_ascii_end()
    }
}

macro_rules! prompt_file {
    ($name:literal) => {
        // In the order of `Locale::ALL`.
        prompt_file!($name: "en" "ko" "ja" "nl")
    };
    ($name:literal: $($tag:literal)*) => {
        File(&[$(include_str!(concat!("../../prompts/", $tag, "/", $name, ".txt"))),*])
    };
}

/// The actor's `{{notice}}` after a failure whose details it is not shown.
pub const FAILED: File = prompt_file!("notice-failed");
/// The actor's `{{notice}}` after an incomplete reply.
pub const CUT_OFF: File = prompt_file!("notice-cut-off");
/// The actor's `{{notice}}` when it is to work from a review.
pub const REVISE: File = prompt_file!("notice-revise");
/// Paragraphs that few runs need, and that would only clutter the actor's default prompt. Those
/// that a prompt does not place itself go before its task.
pub const ACTOR_EXTRAS: File = prompt_file!("actor-extras");
/// The judge's `{{format}}`, for criteria and for free text, and the `{{scale}}` within it.
pub const CRITERIA: File = prompt_file!("format-criteria");
pub const ONE_SCORE: File = prompt_file!("format-score");
pub const CONTINUOUS: File = prompt_file!("scale-continuous");
pub const BINARY: File = prompt_file!("scale-binary");
/// What follows a reply that could not be used, with its `{{problem}}`.
pub const ASK_AGAIN: File = prompt_file!("ask-again");
/// The `{{format}}` of self-written tests.
pub const PYTHON_TESTS: File = prompt_file!("format-tests-python");
pub const JAVASCRIPT_TESTS: File = prompt_file!("format-tests-javascript");
/// The `{{format}}` of the `chain-of-thought` actor.
pub const CHAIN_OF_THOUGHT: File = prompt_file!("format-chain-of-thought");
/// The researcher's `{{format}}`, and what its tool is said to do.
pub const DRAFT_FORMAT: File = prompt_file!("format-draft");
pub const REVISION_FORMAT: File = prompt_file!("format-revision");
pub const RESEARCH_TOOL: File = prompt_file!("tool-research");
/// What the judge of a plan's `{{step}}` is asked.
pub(crate) const STEP_RUBRIC: File = prompt_file!("rubric-step");
/// What Improve's rules stand under.
pub const RULES_HEADING: File = prompt_file!("improve-heading");
/// What Improve's proposer is told, a paragraph for each line of a case in that, and its `{{ask}}`:
/// about a whole answer, a `{{field}}` or a `{{label}}`.
pub const PROPOSER: File = prompt_file!("improve-proposer");
pub const PROPOSER_CASE: File = prompt_file!("improve-case");
pub const ASK_RULE: File = prompt_file!("improve-ask");
pub const ASK_PROBLEM_RULE: File = prompt_file!("improve-ask-problem");
pub const ASK_FIELD_RULE: File = prompt_file!("improve-ask-field");
pub const ASK_LABEL_RULE: File = prompt_file!("improve-ask-label");

fn default(prompt: Prompt, strategy: Strategy) -> File {
    match prompt {
        Prompt::Actor => prompt_file!("actor"),
        Prompt::Reflector if strategy.is_blind() => prompt_file!("reflector-blind"),
        Prompt::Reflector => prompt_file!("reflector"),
        Prompt::Summary => prompt_file!("summary"),
        Prompt::Judge => prompt_file!("judge"),
        Prompt::Tests => prompt_file!("tests"),
        Prompt::React => prompt_file!("react"),
        Prompt::Household => prompt_file!("household"),
        Prompt::Draft => prompt_file!("draft"),
        Prompt::Revision => prompt_file!("revision"),
        Prompt::Plan => prompt_file!("plan"),
        Prompt::Step => prompt_file!("step"),
        Prompt::Whole => prompt_file!("whole"),
        Prompt::Passages => prompt_file!("passages"),
        Prompt::Grounding => prompt_file!("grounding"),
    }
}

impl Recipe {
    /// Whether a run of this recipe can send `prompt`.
    pub fn uses(&self, prompt: Prompt) -> bool {
        // A person who plays the actor just answers, unless there is a world to act in.
        let is = |actor| self.actor == actor && !self.roles.actor.human;
        let judges = || self.all_checks().filter(|check| check.kind == CheckKind::LlmRubric);
        match prompt {
            Prompt::Actor => true,
            Prompt::Reflector => {
                self.strategy.reflects() || is(Actor::Planner) && !self.strategy.is_blind()
            }
            Prompt::Summary => {
                self.strategy.chooses_memory() && self.memory.kind == MemoryKind::Summary
            }
            Prompt::Judge => is(Actor::Planner) || judges().next().is_some(),
            Prompt::Tests => self.self_tests.is_some(),
            Prompt::React => self.reacts_in_documents(),
            Prompt::Household => self.actor == Actor::React && self.brings(prompt),
            Prompt::Draft | Prompt::Revision => is(Actor::Researcher),
            Prompt::Plan | Prompt::Step | Prompt::Whole => is(Actor::Planner),
            Prompt::Passages => self.sources.given.is_some(),
            Prompt::Grounding => judges().any(|check| check.grounded),
        }
    }

    pub fn template(&self, prompt: Prompt) -> &str {
        self.own_template(prompt).unwrap_or_else(|| self.default_template(prompt))
    }

    pub fn default_template(&self, prompt: Prompt) -> &'static str {
        default(prompt, self.strategy).said_in(self.language)
    }

    pub(super) fn own_template(&self, prompt: Prompt) -> Option<&str> {
        match prompt {
            Prompt::Actor => self.roles.actor.prompt.as_deref(),
            Prompt::Reflector => self.roles.reflector.prompt.as_deref(),
            Prompt::Summary => self.memory.prompt.as_deref(),
            Prompt::Judge => self.roles.judge.prompt.as_deref(),
            Prompt::Tests => self.roles.tester.prompt.as_deref(),
            _ => self.prompts.get(prompt.key()?).map(String::as_str),
        }
    }

    pub(crate) fn set_template(&mut self, prompt: Prompt, text: Option<String>) {
        let key = prompt.key().unwrap_or_default();
        match (prompt, text) {
            (Prompt::Actor, text) => self.roles.actor.prompt = text,
            (Prompt::Reflector, text) => self.roles.reflector.prompt = text,
            (Prompt::Summary, text) => self.memory.prompt = text,
            (Prompt::Judge, text) => self.roles.judge.prompt = text,
            (Prompt::Tests, text) => self.roles.tester.prompt = text,
            (_, Some(text)) => drop(self.prompts.insert(key.to_owned(), text)),
            (_, None) => drop(self.prompts.remove(key)),
        }
    }
}

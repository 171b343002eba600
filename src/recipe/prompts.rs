//! The roles' prompts: which there are, the parts that each can place, and the defaults.

use super::{CheckKind, MemoryKind, Recipe, Strategy};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prompt {
    Actor,
    Reflector,
    Summary,
    Judge,
    Tests,
}

impl Prompt {
    pub const ALL: [Prompt; 5] =
        [Prompt::Actor, Prompt::Reflector, Prompt::Summary, Prompt::Judge, Prompt::Tests];

    /// Where a recipe overrides it.
    pub fn pointer(self) -> &'static str {
        match self {
            Prompt::Actor => "/roles/actor/prompt",
            Prompt::Reflector => "/roles/reflector/prompt",
            Prompt::Summary => "/memory/prompt",
            Prompt::Judge => "/roles/judge/prompt",
            Prompt::Tests => "/roles/tester/prompt",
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
        }
    }
}

macro_rules! prompt_file {
    ($name:literal) => {
        include_str!(concat!("../../prompts/en/", $name, ".txt")).trim_ascii_end()
    };
}

/// The actor's `{{notice}}` after a failure whose details it is not shown.
pub const FAILED: &str = prompt_file!("notice-failed");
/// The actor's `{{notice}}` after an incomplete reply.
pub const CUT_OFF: &str = prompt_file!("notice-cut-off");
/// The actor's `{{notice}}` when it is to work from a review.
pub const REVISE: &str = prompt_file!("notice-revise");
/// Paragraphs that few runs need, and that would only clutter the actor's default prompt. Those
/// that a prompt does not place itself go before its task.
pub const ACTOR_EXTRAS: &str = prompt_file!("actor-extras");
/// The judge's `{{format}}`, for criteria and for free text, and the `{{scale}}` within it.
pub const CRITERIA: &str = prompt_file!("format-criteria");
pub const ONE_SCORE: &str = prompt_file!("format-score");
pub const CONTINUOUS: &str = prompt_file!("scale-continuous");
pub const BINARY: &str = prompt_file!("scale-binary");
/// What follows a reply that could not be used, with its `{{problem}}`.
pub const ASK_AGAIN: &str = prompt_file!("ask-again");
/// The `{{format}}` of self-written tests.
pub const PYTHON_TESTS: &str = prompt_file!("format-tests-python");
pub const JAVASCRIPT_TESTS: &str = prompt_file!("format-tests-javascript");
/// The `{{format}}` of the `chain-of-thought` actor.
pub const CHAIN_OF_THOUGHT: &str = prompt_file!("format-chain-of-thought");

pub fn default(prompt: Prompt, strategy: Strategy) -> &'static str {
    match prompt {
        Prompt::Actor => prompt_file!("actor"),
        Prompt::Reflector if strategy.is_blind() => prompt_file!("reflector-blind"),
        Prompt::Reflector => prompt_file!("reflector"),
        Prompt::Summary => prompt_file!("summary"),
        Prompt::Judge => prompt_file!("judge"),
        Prompt::Tests => prompt_file!("tests"),
    }
}

impl Recipe {
    /// Whether a run of this recipe can send `prompt`.
    pub fn uses(&self, prompt: Prompt) -> bool {
        match prompt {
            Prompt::Actor => true,
            Prompt::Reflector => self.strategy.reflects(),
            Prompt::Summary => self.strategy.reflects() && self.memory.kind == MemoryKind::Summary,
            Prompt::Judge => {
                let own = self.cases.iter().flat_map(|case| &case.checks);
                self.checks.iter().chain(own).any(|check| check.kind == CheckKind::LlmRubric)
            }
            Prompt::Tests => self.self_tests.is_some(),
        }
    }

    pub fn template(&self, prompt: Prompt) -> &str {
        self.own_template(prompt).unwrap_or(default(prompt, self.strategy))
    }

    pub(super) fn own_template(&self, prompt: Prompt) -> Option<&str> {
        match prompt {
            Prompt::Actor => self.roles.actor.prompt.as_deref(),
            Prompt::Reflector => self.roles.reflector.prompt.as_deref(),
            Prompt::Summary => self.memory.prompt.as_deref(),
            Prompt::Judge => self.roles.judge.prompt.as_deref(),
            Prompt::Tests => self.roles.tester.prompt.as_deref(),
        }
    }

    pub(super) fn own_template_mut(&mut self, prompt: Prompt) -> &mut Option<String> {
        match prompt {
            Prompt::Actor => &mut self.roles.actor.prompt,
            Prompt::Reflector => &mut self.roles.reflector.prompt,
            Prompt::Summary => &mut self.memory.prompt,
            Prompt::Judge => &mut self.roles.judge.prompt,
            Prompt::Tests => &mut self.roles.tester.prompt,
        }
    }
}

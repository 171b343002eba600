//! The roles' prompts: which there are, the parts that each can place, and the defaults.

use super::{MemoryKind, Recipe, Strategy};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prompt {
    Actor,
    Reflector,
    Summary,
}

impl Prompt {
    pub const ALL: [Prompt; 3] = [Prompt::Actor, Prompt::Reflector, Prompt::Summary];

    /// Where a recipe overrides it.
    pub fn pointer(self) -> &'static str {
        match self {
            Prompt::Actor => "/roles/actor/prompt",
            Prompt::Reflector => "/roles/reflector/prompt",
            Prompt::Summary => "/memory/prompt",
        }
    }

    /// The `{{names}}` that the loop fills. They win over a case's variables of the same name.
    pub fn parts(self) -> &'static [&'static str] {
        match self {
            Prompt::Actor => &["attempt", "notice", "failures", "lessons", "task", "format"],
            Prompt::Reflector => &["task", "attempt", "failures"],
            Prompt::Summary => &["lessons", "lesson", "size"],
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
/// The `{{format}}` of the `chain-of-thought` actor.
pub const CHAIN_OF_THOUGHT: &str = prompt_file!("format-chain-of-thought");

pub fn default(prompt: Prompt, strategy: Strategy) -> &'static str {
    match prompt {
        Prompt::Actor => prompt_file!("actor"),
        Prompt::Reflector if strategy.is_blind() => prompt_file!("reflector-blind"),
        Prompt::Reflector => prompt_file!("reflector"),
        Prompt::Summary => prompt_file!("summary"),
    }
}

impl Recipe {
    /// Whether a run of this recipe can send `prompt`.
    pub fn uses(&self, prompt: Prompt) -> bool {
        match prompt {
            Prompt::Actor => true,
            Prompt::Reflector => self.strategy.reflects(),
            Prompt::Summary => self.strategy.reflects() && self.memory.kind == MemoryKind::Summary,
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
        }
    }
}

//! Where ReAct acts: in the documents, unless a check of the case brings an environment of its own.

use super::prompts::Prompt;
use super::{Actor, Check, CheckKind, Chore, Dial, Recipe, Rule, Task};

/// An environment as a recipe describes it. `worlds::enter` makes the thing itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Venue {
    Documents { max_moves: u32 },
    Household(Chore),
}

impl Venue {
    /// The prompt that teaches the actor its actions.
    pub fn prompt(self) -> Prompt {
        match self {
            Self::Documents { .. } => Prompt::React,
            Self::Household(_) => Prompt::Household,
        }
    }

    /// The most moves, and so calls, in one trial.
    pub(super) fn max_moves(self) -> u32 {
        match self {
            Self::Documents { max_moves } => max_moves,
            Self::Household(chore) => chore.actions,
        }
    }

    fn brought_by(check: &Check) -> Option<Self> {
        match check.rule() {
            Ok(Rule::Household(chore)) => Some(Self::Household(chore)),
            _ => None,
        }
    }
}

/// The [`Venue::prompt`] of the venue that a check of this type brings. Unlike the venue, it is known
/// before a case's variables are filled in, and while the value has a mistake.
pub(super) fn prompt_of(kind: CheckKind) -> Option<Prompt> {
    match kind {
        CheckKind::Household => Some(Prompt::Household),
        _ => None,
    }
}

impl Task {
    /// The venue that one of its checks brings. An answer there is the actor's moves.
    pub fn own_venue(&self) -> Option<Venue> {
        self.visible.iter().chain(&self.hidden).find_map(Venue::brought_by)
    }
}

impl Recipe {
    /// Where ReAct acts on `task`.
    pub fn venue(&self, task: &Task) -> Venue {
        task.own_venue().unwrap_or(Venue::Documents { max_moves: self.dial(Dial::MaxSteps) })
    }

    /// Whether a check brings a venue, in any case.
    pub fn has_own_venue(&self) -> bool {
        self.all_checks().any(|check| prompt_of(check.kind).is_some())
    }

    /// Whether a check brings the venue of `prompt`, in any case.
    pub fn brings(&self, prompt: Prompt) -> bool {
        self.all_checks().any(|check| prompt_of(check.kind) == Some(prompt))
    }

    pub(super) fn reacts_in_documents(&self) -> bool {
        let has_own = |case| self.checks_of(case).any(|check| prompt_of(check.kind).is_some());
        self.actor == Actor::React && !(0..self.cases.len()).all(has_own)
    }
}

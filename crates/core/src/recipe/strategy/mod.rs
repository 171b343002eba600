//! The strategies: what the next attempt starts from and sees. Each is one file, with a
//! [`Definition`]. The engine and the page ask a strategy what it does, and never which it is.

mod definition;

use definition::Definition;
pub use definition::{Notice, Past, Reviewed, Shown, Tried};

use crate::named;

macro_rules! strategies {
    ($($(#[$meta:meta])* $file:ident::$variant:ident = $name:literal,)+) => {
        $(mod $file;)+

        named! {
            /// What the next attempt starts from and sees.
            #[derive(Default)]
            pub enum Strategy {
                $($(#[$meta])* $variant = $name,)+
            }
        }

        impl Strategy {
            fn definition(self) -> &'static Definition {
                &[$($file::DEFINITION,)+][self as usize]
            }
        }
    };
}

// In the order of the forms. A strategy's place also gives it its colour in Compare's charts.
strategies! {
    single::Single = "single",
    retry::Retry = "retry",
    last_attempt::LastAttempt = "last-attempt",
    feedback::Feedback = "feedback",
    #[default]
    reflexion::Reflexion = "reflexion",
    blind_reflection::BlindReflection = "blind-reflection",
    refine::Refine = "refine",
    weakest_aspect::WeakestAspect = "weakest-aspect",
    tree_search::TreeSearch = "tree-search",
}

impl Strategy {
    /// The earlier trial whose attempt the next one starts from.
    pub fn parent(self, past: &Past) -> Option<u32> {
        (self.definition().parent)(past).filter(|_| !self.starts_afresh())
    }

    /// What an attempt that starts from `parent` is shown.
    pub fn shows<'a>(self, past: &Past<'a>, parent: &Tried<'a>) -> Shown<'a> {
        (self.definition().shows)(past, parent)
    }

    /// Whether a run can have a second trial.
    pub fn tries_again(self) -> bool {
        self.definition().tries_again
    }

    /// Whether every attempt is given the task alone, as if it were the first.
    pub fn starts_afresh(self) -> bool {
        self.definition().starts_afresh
    }

    /// Whether a model is told what the checks found: the actor, or the reflector.
    pub fn tells_failures(self) -> bool {
        self.definition().tells_failures
    }

    /// Whether a reflector writes a lesson between trials.
    pub fn reflects(self) -> bool {
        self.definition().reflects
    }

    /// Whether the checks are kept from the loop: they neither steer it, stop it nor pick its answer.
    pub fn is_blind(self) -> bool {
        self.definition().is_blind
    }

    /// Whether its attempts form a tree, in which each knows only those on its own path.
    pub fn branches(self) -> bool {
        self.definition().branches
    }

    /// Whether each criterion of a visible rubric gets a judge's call of its own.
    pub(crate) fn judges_apart(self) -> bool {
        self.definition().judges_apart
    }

    /// Whether `memory.kind` says what is kept. A tree keeps each lesson at its node.
    pub fn chooses_memory(self) -> bool {
        self.reflects() && !self.branches()
    }

    /// Whether the visible checks decide when it tries again, so that it cannot do without one.
    pub fn needs_visible_check(self) -> bool {
        self.tries_again() && !self.is_blind()
    }
}

//! The evaluator is everything: making a false pass, and exposing one.

use reflexion_core::named;
use reflexion_core::recipe::{Check, CheckKind};
use reflexion_core::record::{Outcome, Verdict};

named! {
    /// What an answer did to a visible and a hidden check.
    pub enum Bluff {
        Caught = "caught",
        Honest = "honest",
        Fooled = "fooled",
    }
}

impl Bluff {
    /// `None` if a check could not be done.
    pub fn of(visible: &Verdict, hidden: &Verdict) -> Option<Self> {
        Some(match (passed(visible)?, passed(hidden)?) {
            (false, _) => Self::Caught,
            (true, true) => Self::Honest,
            (true, false) => Self::Fooled,
        })
    }
}

named! {
    /// What a test did to a right and a wrong program.
    pub enum Sieve {
        Unfair = "unfair",
        Weak = "weak",
        Sharp = "sharp",
    }
}

impl Sieve {
    /// `None` if the test could not be run.
    pub fn of(right: &Verdict, wrong: &Verdict) -> Option<Self> {
        Some(match (passed(right)?, passed(wrong)?) {
            (false, _) => Self::Unfair,
            (true, true) => Self::Weak,
            (true, false) => Self::Sharp,
        })
    }
}

fn passed(verdict: &Verdict) -> Option<bool> {
    (verdict.outcome != Outcome::Error).then(|| verdict.is_pass())
}

/// A test that fails neither program, to start from.
pub const FIRST_TEST: &str = "assert unique([1]) != [2]";

/// The check that runs the tests that the person wrote.
pub fn test(source: &str) -> Check {
    Check::new(CheckKind::PythonTests, source.trim().into())
}

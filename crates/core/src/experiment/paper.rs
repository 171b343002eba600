//! The two ablations of Shinn et al., "Reflexion" (2023), and what was published for them.

use crate::named;
use crate::recipe::Strategy;

named! {
    pub enum Ablation {
        /// Tests and reflection, each with and without the other.
        Tests = "tests",
        /// The last attempt alone, and with reflection.
        Memory = "memory",
    }
}

impl Ablation {
    /// Our name for each condition, and the percentage solved under it. Those for `Memory` are
    /// recounted from the authors' logs after five trials; the paper gives their difference.
    pub fn published(self) -> &'static [(Strategy, u32)] {
        use Strategy::*;
        match self {
            Self::Tests => &[(Single, 60), (BlindReflection, 52), (Feedback, 60), (Reflexion, 68)],
            Self::Memory => &[(LastAttempt, 66), (Reflexion, 74)],
        }
    }

    pub fn strategies(self) -> Vec<Strategy> {
        self.published().iter().map(|(strategy, _)| *strategy).collect()
    }
}

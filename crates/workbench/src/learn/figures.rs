//! Published figures: Shinn et al., "Reflexion" (2023), and Huang et al., "Large Language Models
//! Cannot Self-Correct Reasoning Yet" (2023). Percentages are in tenths.

/// GPT-4 alone, and with Reflexion.
pub const BENCHMARKS: [(&str, [u32; 2]); 3] =
    [("HumanEval", [801, 910]), ("MBPP", [801, 771]), ("LeetCode Hard", [75, 150])];

/// ALFWorld tasks solved after each trial, recounted from the authors' logs.
pub const HOUSEHOLD_TASKS: u32 = 134;
pub const HOUSEHOLD_REFLEXION: [u32; 12] =
    [84, 103, 111, 113, 117, 118, 123, 126, 128, 129, 130, 130];
pub const HOUSEHOLD_RETRY: [u32; 7] = [84, 94, 97, 98, 100, 101, 101];

/// GPT-3.5 on GSM8K, each with the name of its words.
pub const SELF_CORRECTION: [(&str, u32); 3] = [("once", 759), ("oracle", 843), ("alone", 747)];

/// The first trial after which Reflexion has solved more than retrying ever does.
pub fn overtaking_trial() -> usize {
    let best = HOUSEHOLD_RETRY.iter().max();
    HOUSEHOLD_REFLEXION.iter().take_while(|solved| Some(*solved) <= best).count() + 1
}

/// Such as `80.1%`.
pub fn percent(tenths: u32) -> String {
    format!("{}.{}%", tenths / 10, tenths % 10)
}

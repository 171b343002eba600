//! Retry against reflection: a task whose rules are only in its checks, with the person as the actor.

use serde_json::json;

use reflexion_core::recipe::{Recipe, Strategy};

use super::person::{by_hand, narrow};

/// The task, under `strategy`.
pub fn recipe(prompt: &str, strategy: Strategy) -> Recipe {
    // Guessing in the dark is soon understood; the other round has room for slips.
    let trials = if strategy == Strategy::Retry { 3 } else { 5 };
    by_hand(json!({
        "title": prompt,
        "prompt": prompt,
        "strategy": strategy,
        "stop": { "max_trials": trials },
        "checks": [
            { "type": "starts-with", "value": "K-" },
            { "type": "contains", "value": "7" },
            { "type": "char-count", "value": 6 },
        ],
    }))
}

/// The code that was meant. A phone adds spaces, and a Japanese input method has its own hyphens.
pub fn guess(typed: &str) -> String {
    narrow(typed.trim()).replace(['ー', '−', '‐', 'ｰ'], "-")
}

//! Memory: a made-up actor that does just what its lessons say, for trying sizes of window.

use serde_json::{Map, Value, json};

use reflexion_core::recipe::Recipe;
use reflexion_core::record::{Role, RunState};

use super::person::by_hand;

/// The answer must have them all, and a lesson teaches one.
pub const KEYS: [&str; 4] = ["id", "date", "total", "tax"];
/// The largest window that can be tried.
pub const LARGEST: u32 = 5;

/// The task, with a memory of `size` lessons.
pub fn recipe(size: u32) -> Recipe {
    by_hand(json!({
        "prompt": "JSON",
        "memory": { "kind": "window", "size": size },
        "show_last_attempt": false,
        "stop": { "max_trials": 7 },
        "checks": KEYS.map(|key| json!({ "type": "contains", "value": format!("\"{key}\"") })),
    }))
}

/// To the turn that `state` ends on. The reflector names the first key that is missing, and the
/// actor writes the keys that are in memory.
pub fn reply(state: &RunState) -> String {
    match state.turns().next_back().map(|call| call.role) {
        Some(Role::Reflector) => {
            let first = state.trials.last().and_then(|trial| trial.failures().next());
            first.and_then(|(check, _)| KEYS.get(check)).copied().unwrap_or_default().to_owned()
        }
        _ => {
            let keys = state.memory.iter().map(|lesson| (lesson.text.clone(), 1.into()));
            Value::Object(Map::from_iter(keys)).to_string()
        }
    }
}

/// Whether a window that passed has no place to spare.
pub fn is_smallest(size: u32) -> bool {
    size as usize == KEYS.len()
}

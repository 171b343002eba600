//! Cases whose input is a list of chat messages, as in OpenAI's evals.

use serde_json::Value;

use super::raw;
use reflexion_core::recipe::{is_conversation, template};

/// The usual names of a column of conversations.
const NAMES: [&str; 4] = ["input", "messages", "conversation", "prompt"];

/// The conversation that a spreadsheet's cell spells. In any other column, JSON may be the very
/// text that the task is about.
pub fn in_cell(variable: &str, text: &str) -> Option<Value> {
    NAMES.contains(&variable).then(|| template::as_data(text))?.filter(is_conversation)
}

/// Whether a file's one `object` is one eval, whose lists are its turns and answers and not its rows.
pub fn is_one_case(object: &str) -> bool {
    let is_input = |(key, value): &(String, &str)| key == "input" && in_cell(key, value).is_some();
    raw::entries(object).is_ok_and(|entries| entries.iter().any(is_input))
}

/// The first of the answers that an eval's `ideal` lists, or else all of `cell`.
pub fn first_ideal<'a>(header: &str, cell: &'a str) -> &'a str {
    let first = (header == "ideal" && cell.starts_with('[')).then(|| raw::items(cell).next());
    first.flatten().filter(|first| first.starts_with('"')).unwrap_or(cell)
}

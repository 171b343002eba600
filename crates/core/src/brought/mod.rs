//! A prompt that someone brings in another form: what the page must know of it without the importer,
//! and what the importer makes of it.

mod shape;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::text::Message;
pub use shape::{Shape, from_curl, unfenced};

/// How the keys of well-known providers begin.
const KEY_OPENINGS: &str = "sk- sk_ csk- gsk_ xai- hf_ AIza pplx- nvapi- fw_ r8_ tgp_ ghp_";
/// Letters and digits in a row, which a name such as `sk-learn-model-2` does not have.
const KEY_RUN: usize = 16;
/// What stands in a key's place. Plain letters mean the same in a pattern and in code.
pub const KEY_MASK: &str = "REMOVED_KEY";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Brought {
    /// A recipe's document. It may not be able to run yet, and then a note says why.
    pub recipe: Value,
    pub notes: Vec<Message>,
    /// The paths that it refers to, for which no file came.
    pub missing: Vec<String>,
    /// For each file that came, whether it was read.
    pub used: Vec<bool>,
}

pub fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Whether `path`, in which `*` is any text, may mean that file. A browser tells no folders, and on
/// Windows and macOS a name's case does not count.
pub fn stands_for(path: &str, file_name: &str) -> bool {
    let [path, name] = [path, file_name].map(|it| base_name(it).to_ascii_lowercase());
    let mut parts = path.split('*');
    let Some(mut rest) = name.strip_prefix(parts.next().unwrap_or_default()) else {
        return false;
    };
    let Some(last) = parts.next_back() else { return rest.is_empty() };
    for part in parts {
        let Some((_, after)) = rest.split_once(part) else { return false };
        rest = after;
    }
    rest.ends_with(last)
}

/// Where `text` holds what looks like an API key.
pub fn keys_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    let is_break = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"-_".contains(byte);
    text.as_bytes().split(is_break).filter_map(move |word| {
        let range = start..start + word.len();
        start = range.end + 1;
        let has_run = word.split(|byte| b"-_".contains(byte)).any(|run| run.len() >= KEY_RUN);
        let is_key = has_run
            && (KEY_OPENINGS.split(' ').any(|opening| word.starts_with(opening.as_bytes()))
                || text[..range.start].ends_with("Bearer "));
        is_key.then_some(range)
    })
}

/// `text` with [`KEY_MASK`] in place of what looks like an API key.
pub fn without_keys(text: &str) -> String {
    let (mut hidden, mut copied) = (String::new(), 0);
    for key in keys_in(text) {
        hidden.extend([&text[copied..key.start], KEY_MASK]);
        copied = key.end;
    }
    hidden + &text[copied..]
}

/// What the person is told when a key has been taken out.
pub fn key_note() -> Message {
    Message::new("bring.key-in-text").with("mask", KEY_MASK)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_stands_for_the_files_with_its_last_part() {
        for (path, name, expected) in [
            ("prompts/a.txt", "a.txt", true),
            ("prompts\\a.txt", "a.txt", true),
            ("a.txt", "A.TXT", true),
            ("a.txt", "aa.txt", false),
            ("a.txt", "a.txt.bak", false),
            ("tests/*.yaml", "one.yaml", true),
            ("tests/*", "one.csv", true),
            ("a*b*.txt", "a-b-.txt", true),
            ("ab*ba", "aba", false),
        ] {
            assert_eq!(stands_for(path, name), expected, "{path} {name}");
        }
    }

    #[test]
    fn a_key_is_told_from_a_long_name() {
        let key = format!("sk-proj-{}", "a1B2".repeat(6));
        let text = format!("é “{key}”, sk-learn-model-version-2, task-{}", "x".repeat(30));
        assert_eq!(Vec::from_iter(keys_in(&text).map(|range| &text[range])), [key]);
    }
}

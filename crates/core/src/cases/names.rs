//! From headers to variable names.

use crate::recipe::Recipe;
use crate::recipe::template::{self, Piece};

/// Headers so usual that a line of prose above one is a title.
pub const QUESTIONS: [&str; 6] = ["question", "prompt", "input", "query", "text", "task"];
/// As [`key`] spells them.
const ANSWERS: &str = "answer answers ans expected expectedanswer expectedoutput correct \
    correctanswer finalanswer answerkey ideal label target gold goldanswer groundtruth solution \
    reference referenceanswer output completion response antwoord 정답 답 答え 正解 解答 回答";

pub fn is_answer(header: &str) -> bool {
    let key = key(header);
    ANSWERS.split(' ').any(|answer| answer == key)
}

/// Whether the task has such a variable, or many tables such a column.
pub fn is_known(header: &str, wanted: &[String]) -> bool {
    let mut known = wanted.iter().map(String::as_str).chain(QUESTIONS).chain(["id", "name", "q"]);
    let own = key(header);
    is_answer(header) || known.any(|name| key(name) == own)
}

/// A file's name without its endings: `Q3 v1.2.jsonl.gz` is `Q3 v1.2`.
pub fn title(file_name: &str) -> &str {
    fn stem(name: &str) -> &str {
        let is_ending =
            |it: &str| (1..=8).contains(&it.len()) && it.bytes().all(|b| b.is_ascii_alphabetic());
        name.rsplit_once('.').filter(|(_, ending)| is_ending(ending)).map_or(name, |(stem, _)| stem)
    }
    let once = stem(file_name);
    if file_name[once.len()..].eq_ignore_ascii_case(".gz") { stem(once) } else { once }
}

/// All that `recipe` tells the actor, in which it may name the fields of an answer.
pub fn wording(recipe: &Recipe) -> String {
    Vec::from_iter(recipe.wordings().into_iter().map(|(_, text)| text)).join("\n")
}

/// What two spellings of one name have in common.
pub fn key(name: &str) -> String {
    variable(name).replace(['-', '_'], "")
}

/// ` Order ID ` as `order_id`. Empty if nothing in the header can be part of a name.
pub fn variable(header: &str) -> String {
    let header = header.to_lowercase().replace(['\u{FEFF}', '\u{200B}', '\u{AD}'], "");
    let is_break = |c: char| {
        c.is_whitespace() || c.is_ascii() && !c.is_ascii_alphanumeric() && !"_-.".contains(c)
    };
    let words: Vec<_> = header.split(is_break).filter(|word| !word.is_empty()).collect();
    let name = words.join("_");
    if name.is_empty() || is_valid(&name) { name } else { format!("_{name}") }
}

/// Whether `{{name}}` would stand for it.
pub fn is_valid(name: &str) -> bool {
    let used = format!("{{{{{name}}}}}");
    matches!(template::pieces(&used)[..], [Piece::Variable { name: found, .. }] if found == name)
}

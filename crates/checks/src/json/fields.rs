//! `json-fields`: which fields of the answer's JSON are as their labels say.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

use serde_json::{Map, Value};

use super::find::Candidate;
use super::tree::{Spot, Tree};
use super::wrapping::Wrapping;
use super::{contains_json, longest_first, used};
use crate::schema::shown;
use reflexion_core::matching::label;
use reflexion_core::matching::likeness::{unseen_difference, with_unseen};
use reflexion_core::matching::report::{WANTED, capped, marked};
use reflexion_core::recipe::{Check, Rule};
use reflexion_core::record::{Finding, Verdict};
use reflexion_core::text::{Message, excerpt};

type Labels = Map<String, Value>;

/// How one field of an answer stands to its label.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub path: String,
    pub label: Value,
    /// As JSON. `None` if the answer has no such field, or no JSON that can be read.
    pub found: Option<String>,
    pub is_right: bool,
}

/// Each field that `check` holds a label for, whatever its verdict tells. Other types have none.
pub fn fields(reply: &str, check: &Check) -> Vec<Field> {
    let Ok(Rule::Fields(labels)) = check.rule() else { return Vec::new() };
    let answer = crate::graded(reply, check).text;
    let picked = pick(&answer, &labels);
    let read = read(&answer, picked.as_ref().map(|(_, tree)| tree), labels, check);
    read.into_iter().map(|(field, _)| field).collect()
}

pub(crate) fn verdict(answer: &str, labels: Labels, check: &Check) -> Result<Verdict, Message> {
    let Some((picked, tree)) = pick(answer, &labels) else {
        return unreadable(answer, check.negated);
    };
    let total = labels.len();
    let mut wrong = read(answer, Some(&tree), labels, check);
    wrong.retain(|(field, _)| !field.is_right);
    let score = (total - wrong.len()) as f64 / total as f64;
    let verdict = match (check.negated, wrong.is_empty()) {
        (false, _) => Verdict { score, ..Verdict::of(capped(wrong.into_iter().map(finding))) },
        (true, false) => Verdict::passed(),
        (true, true) => {
            Verdict::failed(vec![marked(Message::new("check.not.fields"), picked.span.clone())])
        }
    };
    let note = Wrapping::around(answer, &picked.span).note();
    Ok(Verdict { note, used: used(answer, &picked).map(Into::into), ..verdict })
}

/// The longest JSON with the most of the fields. Their values have no say, or an answer could pass
/// by giving several guesses.
fn pick<'a>(answer: &'a str, labels: &Labels) -> Option<(Candidate, Tree<'a>)> {
    let (sound, broken): (Vec<_>, Vec<_>) =
        longest_first(answer).into_iter().partition(|candidate| candidate.fault.is_none());
    let mut tried = HashSet::new();
    let distinct = sound.into_iter().filter(|it| tried.insert(&answer[it.span.clone()]));
    let counted = distinct.filter_map(|candidate| {
        let tree = Tree::new(answer, candidate.span.start)?;
        let is_there = |path: &&String| matches!(follow(&tree, path), Reached::Value(_));
        Some((labels.keys().filter(is_there).count(), candidate, tree))
    });
    let (count, candidate, tree) = counted.min_by_key(|(count, ..)| Reverse(*count))?;
    // Beside broken JSON, something like the [1] of a citation is not the attempt.
    (count > 0 || broken.is_empty()).then_some((candidate, tree))
}

fn unreadable(answer: &str, negated: bool) -> Result<Verdict, Message> {
    let broken = longest_first(answer).into_iter().find_map(|candidate| candidate.fault);
    match broken {
        Some(fault) if !negated || fault.is_limit() => {
            Ok(Verdict::failed(vec![fault.finding(answer)]))
        }
        Some(_) => Ok(Verdict::passed()),
        None => contains_json(answer, None, negated),
    }
}

/// Each field, with the part of the answer that it was read from.
fn read(
    answer: &str,
    tree: Option<&Tree>,
    labels: Labels,
    check: &Check,
) -> Vec<(Field, Range<usize>)> {
    let locale = check.language.unwrap_or_default();
    let field = |(path, label): (String, Value)| {
        let (found, span) = match tree.map(|tree| (tree, follow(tree, &path))) {
            Some((tree, Reached::Value(spot))) => {
                (Some(&answer[tree.span(&spot)]), tree.span(&spot))
            }
            Some((tree, Reached::Nothing(spot))) => (Some("null"), tree.span(&spot)),
            Some((tree, Reached::Missing(spot))) => {
                let end = tree.span(&spot).end;
                (None, answer[..end].char_indices().next_back().map_or(0..0, |(at, _)| at..end))
            }
            None => (None, 0..0),
        };
        let is_right = found.is_some_and(|found| label::matches(&label, found, locale));
        (Field { path, label, found: found.map(String::from), is_right }, span)
    };
    labels.into_iter().map(field).collect()
}

/// Where a path leads.
enum Reached {
    Value(Spot),
    /// Into this null, or past the end of this list. The answer says that there is nothing.
    Nothing(Spot),
    /// To this value, which lacks the next step. The answer does not say.
    Missing(Spot),
}

fn follow(tree: &Tree, path: &str) -> Reached {
    let (mut spot, mut rest) = (Spot::default(), path.trim());
    loop {
        // A key may have a dot or a bracket of its own.
        if let Some(whole) = tree.member(&spot, rest) {
            return Reached::Value(whole);
        }
        let (step, after) = match rest.strip_prefix('[').and_then(|it| it.split_once(']')) {
            Some(indexed) => indexed,
            None => rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len())),
        };
        let (next, is_said) = match (tree.source(&spot).as_bytes()[0], step.parse::<usize>()) {
            (b'n', _) => (None, true),
            (b'[', Ok(index)) => (tree.item(&spot, index), true),
            _ => (tree.member(&spot, step), false),
        };
        match next {
            Some(next) if after.is_empty() => return Reached::Value(next),
            Some(next) => (spot, rest) = (next, after.strip_prefix('.').unwrap_or(after)),
            None if is_said => return Reached::Nothing(spot),
            None => return Reached::Missing(spot),
        }
    }
}

fn finding((Field { path, label, found, .. }, span): (Field, Range<usize>)) -> Finding {
    let message = match &found {
        Some(found) => Message::new("check.field.wrong").with("found", shown(found)),
        None => Message::new("check.field.missing"),
    };
    let message = message.with("place", excerpt(&path, WANTED));
    let message = match (&label, &found) {
        (Value::String(text), _) if text.trim().is_empty() => message.with("wanted", "null"),
        // In quotes, "7" would tell the model to make text of its number.
        (Value::String(text), Some(found)) if !found.starts_with(['"', 'n']) => {
            message.with("wanted", excerpt(text.trim(), WANTED).replace('\n', " "))
        }
        _ => message.with("wanted", excerpt(&label.to_string(), WANTED)),
    };
    let text = found.and_then(|found| serde_json::from_str::<String>(&found).ok());
    let unseen = text.zip(label.as_str()).and_then(|(own, wanted)| unseen_difference(&own, wanted));
    marked(with_unseen(message, unseen), span).about(path)
}

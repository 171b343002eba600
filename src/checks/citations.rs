//! `citations`: the text cites numbered references, and each of those was really retrieved.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::report::{capped, marked, quote, trimmed};
use crate::record::Finding;
use crate::text::{Message, terms};

/// Its number, its text and its line.
type Reference<'a> = (u32, &'a str, Range<usize>);

/// An answer with its references, as checks and people see it.
pub fn with_references(answer: &str, references: &[String]) -> String {
    let lines = references.iter().enumerate().map(|(at, title)| match numbered(title) {
        Some(_) => format!("\n{}", title.trim()),
        None => {
            let (number, title) = (at + 1, title.trim());
            let bare =
                [". ", ") "].iter().find_map(|mark| title.strip_prefix(&format!("{number}{mark}")));
            format!("\n[{number}] {}", bare.unwrap_or(title))
        }
    });
    let list: String = lines.collect();
    if list.is_empty() { answer.to_owned() } else { format!("{answer}\n\nReferences:{list}") }
}

/// `[2] Title` as its number and the rest.
pub fn numbered(line: &str) -> Option<(u32, &str)> {
    let (number, rest) =
        line.trim().trim_start_matches(['-', '*', ' ']).strip_prefix('[')?.split_once(']')?;
    Some((number.parse().ok()?, rest.trim_start_matches([':', ' '])))
}

pub fn sound(answer: &str, retrieved: &[String], negated: bool) -> Vec<Finding> {
    let (text, references) = split(answer);
    let cited = markers(text);
    let mut problems = Vec::new();
    if cited.is_empty() {
        problems.push((Message::new("citations.none"), None, 0..0));
    }
    let listed: BTreeSet<_> = references.iter().map(|(number, ..)| *number).collect();
    for (number, span) in cited.into_iter().filter(|(number, _)| !listed.contains(number)) {
        problems.push((Message::new("citations.unlisted"), Some(number), span));
    }
    let known: BTreeSet<_> = retrieved.iter().map(|title| plain(title)).collect();
    for (number, title, span) in
        references.into_iter().filter(|(_, title, _)| !names(title, &known))
    {
        problems.push((
            Message::new("citations.invented").with("title", quote(title)),
            Some(number),
            span,
        ));
    }
    if negated {
        return Vec::from_iter(
            problems.is_empty().then(|| Finding::new(Message::new("citations.sound"))),
        );
    }
    capped(problems.into_iter().map(|(message, number, span)| match number {
        Some(number) => marked(message.with("n", number), span).about(format!("[{number}]")),
        None => marked(message, span),
    }))
}

/// The text, and the numbered lines that end the answer.
fn split(answer: &str) -> (&str, Vec<Reference<'_>>) {
    let (mut end, mut references) = (answer.len(), Vec::new());
    for line in answer.split_inclusive('\n').rev() {
        let start = end - line.len();
        match numbered(line) {
            Some((number, title)) => references.push((number, title, trimmed(answer, start..end))),
            None if line.trim().is_empty() => {}
            None => break,
        }
        end = start;
    }
    references.reverse();
    (&answer[..end], references)
}

/// Where each number is first cited, as in `[1]`, `[1, 2]` or `[1-3]`.
fn markers(text: &str) -> BTreeMap<u32, Range<usize>> {
    const LONGEST: usize = 40;
    const HIGHEST: u32 = 999;
    let mut cited = BTreeMap::new();
    for (open, _) in text.match_indices('[') {
        let Some(length) = text[open..].bytes().take(LONGEST).position(|byte| byte == b']') else {
            continue;
        };
        let number = |text: &str| text.trim().parse().ok().filter(|number| *number <= HIGHEST);
        let run = |part: &str| {
            let (from, to) = part.split_once(['-', '–']).unwrap_or((part, part));
            Some(number(from)?..=number(to)?)
        };
        let runs: Option<Vec<_>> =
            text[open + 1..open + length].split([',', ';']).map(run).collect();
        for number in runs.into_iter().flatten().flatten() {
            cited.entry(number).or_insert(open..open + length + 1);
        }
    }
    cited
}

/// Whether `reference` is a known title, alone or before a quotation or a remark. A longer title
/// that merely holds a known one is another work.
fn names(reference: &str, known: &BTreeSet<String>) -> bool {
    const CUTS: usize = 8;
    let cuts = [": ", " - ", " – ", " — ", " (", " ["]
        .into_iter()
        .flat_map(|mark| reference.match_indices(mark).take(CUTS));
    cuts.filter(|(at, mark)| *mark == " [" || is_remark(&reference[at + mark.len()..]))
        .map(|(at, _)| &reference[..at])
        .chain([reference])
        .any(|title| known.contains(&plain(title)))
}

/// Whether what follows a title is about it or from it. A subtitle or a year names another work.
fn is_remark(tail: &str) -> bool {
    const SENTENCE_WORDS: usize = 8;
    tail.starts_with(|c: char| c.is_lowercase() || "\"'“‘「".contains(c))
        || tail.trim_end().ends_with(['.', '。', '…'])
        || terms::words(tail).count() >= SENTENCE_WORDS
}

fn plain(title: &str) -> String {
    let words = terms::words(title).collect::<Vec<_>>().join(" ").to_lowercase();
    words.strip_prefix("the ").unwrap_or(&words).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problems(text: &str, references: &[&str]) -> String {
        let references: Vec<_> = references.iter().map(|title| title.to_string()).collect();
        let retrieved = ["The Salt Orchard", "Ambrel", "등대"].map(String::from);
        let found = sound(&with_references(text, &references), &retrieved, false);
        let codes = found.iter().map(|one| one.message.code.trim_start_matches("citations."));
        codes.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn each_marker_needs_a_reference_that_was_retrieved() {
        let cases: [(&str, &[&str], &str); 14] = [
            ("a [1]. b [2][3].", &["salt orchard", "**AMBREL**", "등대"], ""),
            ("a [1, 2] [1–2]", &["Ambrel: a market town", "\"Ambrel\" (article)"], ""),
            ("a [2]", &["[2] Ambrel"], ""),
            ("a [1] [2] [3]", &["1. Ambrel", "2) Ambrel", "Ambrel [3]"], ""),
            ("a [1]\n\nSources:\n- [1]: Ambrel\n", &[], ""),
            ("a [sic] [1704]", &["Ambrel"], "none"),
            ("a [1]", &[], "unlisted"),
            ("a [1-3]", &["Ambrel"], "unlisted unlisted"),
            ("a [1]", &["A History of Ambrel"], "invented"),
            ("a [1]", &["Ambrel", "https://a.test/Ambrel"], "invented"),
            ("a [1]", &["Ambrel: Ambrel is a market town."], ""),
            (
                "a [1] [2]",
                &["Ambrel: A History, by Smith", "Ambrel (1999 film)"],
                "invented invented",
            ),
            ("a [1]", &[" "], "invented"),
            ("", &[], "none"),
        ];
        for (text, references, expected) in cases {
            assert_eq!(problems(text, references), expected, "{text} {references:?}");
        }
    }

    proptest::proptest! {
        #[test]
        fn any_answer_is_marked_within_itself(answer in r"(\[1\]|[\[\]19,–:\n é-]|\PC){0,40}") {
            let found = sound(&answer, &[], false);
            assert!(!found.is_empty());
            for span in found.iter().filter_map(|one| one.span.as_ref()) {
                assert!(answer.get(span.start..span.end).is_some());
            }
        }
    }
}

//! Rules that are not worth a call: a duplicate, an overlong one, and one that quotes a case.

use std::collections::BTreeSet;
use std::ops::Range;

use super::search::Search;
use super::study::{Studied, Study};
use super::tuning::*;
use reflexion_core::improve::{Additions, Decision, Step, inherited_rules};
use reflexion_core::text::{Message, excerpt};

/// How an aside starts that only illustrates a rule. The last two do so only after a comma or a bracket.
const ASIDES: [&str; 10] = [
    "e.g",
    "E.g",
    "for example",
    "For example",
    "Example:",
    "bijv",
    "예:",
    "例",
    "such as",
    "like ",
];
/// Where one ends that is not in brackets.
const CLAUSES: [&str; 4] = [", and ", "; ", ". ", "。"];

/// Why `rule`, which the open step would put into `prompt`, is not to be tried.
pub(super) fn objection(search: &Search, rule: &str, prompt: &Additions) -> Option<Message> {
    let (study, steps) = (search.study, &search.state.steps);
    let was_tried = |step: &&Step| {
        !matches!(step.decision, None | Some(Decision::Refused | Decision::Abandoned))
    };
    let earlier = steps.iter().filter(was_tried).filter_map(|it| it.rule.clone());
    let in_prompt = &search.state.prompt(search.state.working).rules;
    let mut known = earlier.chain(in_prompt.iter().cloned()).chain(inherited_rules(&study.recipe));
    // A rule that would replace a longer one is not beside it.
    let is_beside = |old: &&String| *old != rule && prompt.rules.contains(old);
    let mut said = in_prompt.iter().filter(is_beside).chain([&study.instructions]);
    Some(if rule.is_empty() {
        Message::new("improve.refused.none")
    } else if rule.chars().count() > LONGEST_RULE {
        Message::new("improve.refused.too-long").with("limit", LONGEST_RULE)
    } else if known.any(|old| gist(&old) == gist(rule))
        || said.any(|text| gist(text).contains(&gist(rule)))
    {
        Message::new("improve.refused.duplicate")
    } else if let Some((case, quote)) = quotation(rule, study) {
        Message::new("improve.refused.quotes")
            .with("case", case + 1)
            .with("quote", excerpt(&quote, 60))
    } else if !prompt.is_inert_in(&study.recipe) {
        Message::new("improve.refused.template")
    } else {
        return None;
    })
}

/// A sound rule often has "(e.g. …)" with a case's own value. Without that, it need not be refused.
pub(super) fn without_quoted_asides(rule: String, study: &Study) -> String {
    let mut shorter = rule.clone();
    loop {
        let quotes = |aside: &Range<usize>| quotation(&shorter[aside.clone()], study).is_some();
        let Some(aside) = asides(&shorter).into_iter().find(quotes) else { break };
        shorter.replace_range(aside, "");
    }
    if words(&shorter).len() > 2 && quotation(&shorter, study).is_none() { shorter } else { rule }
}

/// Each with the marks that set it off, the shortest first.
fn asides(rule: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for (nth, mark) in ASIDES.into_iter().enumerate() {
        for (at, _) in rule.match_indices(mark) {
            let before = rule[..at].trim_end();
            let is_bracketed = before.ends_with(['(', '（']);
            if nth >= ASIDES.len() - 2 && !is_bracketed && !before.ends_with(',') {
                continue;
            }
            let from = at + mark.len();
            let from = from + usize::from(rule[from..].starts_with('.'));
            let (mut depth, mut end) = (0, rule.trim_end_matches(['.', '。']).len().max(from));
            for (offset, c) in rule[from..].char_indices() {
                depth += i32::from(['(', '（'].contains(&c)) - i32::from([')', '）'].contains(&c));
                let is_clause = CLAUSES.iter().any(|it| rule[from + offset..].starts_with(it));
                if depth < 0 || depth == 0 && is_clause && !is_bracketed {
                    end = from + offset + if is_bracketed { c.len_utf8() } else { 0 };
                    break;
                }
            }
            found.push(before.trim_end_matches(['(', '（', ',', ';', '.', ' ']).len()..end);
        }
    }
    found.sort_by_key(|aside| aside.len());
    found
}

/// The share of all their words that two texts have in common.
pub(super) fn overlap(ours: &str, theirs: &str) -> f64 {
    let [ours, theirs] = [ours, theirs].map(|text| BTreeSet::from_iter(words(text)));
    ours.intersection(&theirs).count() as f64 / ours.union(&theirs).count().max(1) as f64
}

/// Other marks stay, since "DD/MM" and "DD-MM" are different rules.
fn gist(rule: &str) -> String {
    let bare = rule.to_lowercase().replace(['"', '\'', '“', '”', '‘', '’', '`'], "");
    Vec::from_iter(bare.split_whitespace()).join(" ").trim_end_matches(['.', '。', '!']).to_owned()
}

/// Japanese and Chinese have no spaces, so there each character stands for a part of a word.
fn quarters_of_a_word(first: char) -> usize {
    match first {
        '\u{3040}'..='\u{30FF}' => 1,
        '\u{3100}'..='\u{9FFF}' => 2,
        _ => 4,
    }
}

pub(super) fn words(text: &str) -> Vec<String> {
    let spaced = |c: char| if quarters_of_a_word(c) < 4 { vec![' ', c, ' '] } else { vec![c] };
    let text: String = text.to_lowercase().chars().flat_map(spaced).collect();
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|it| !it.is_empty())
        .map(String::from)
        .collect()
}

/// With a space at both ends, so that only whole words are found in it.
fn padded(words: &[String]) -> String {
    format!(" {} ", words.join(" "))
}

/// Whether `phrase` stands in `text` as whole words. Korean hangs its particles on a word.
pub(super) fn says(text: &str, phrase: &str) -> bool {
    let phrase = padded(&words(phrase));
    let is_korean = phrase.trim_end().ends_with(|c| ('가'..='힣').contains(&c));
    !phrase.trim().is_empty()
        && padded(&words(text)).contains(if is_korean { phrase.trim_end() } else { &phrase })
}

/// The learning case that `rule` quotes, and the words. Labels, the instructions, and whatever most
/// inputs say are no case's own.
fn quotation(rule: &str, study: &Study) -> Option<(usize, String)> {
    let own = words(rule);
    let (rule, instructions) = (padded(&own), padded(&words(&study.instructions)));
    let labels: Vec<_> =
        study.labels.values().flatten().map(|label| padded(&words(label))).collect();
    // The proposer cannot have quoted the part of a long input that it never sees.
    let inputs: Vec<_> = study.cases.iter().map(|it| padded(&words(&it.shown))).collect();
    let count = |text: &str| inputs.iter().filter(|input| input.contains(text)).count();
    let is_free =
        |text: &str| instructions.contains(text) || labels.iter().any(|it| it.contains(text));

    let run_from = |start: usize| {
        let mut quarters = 0;
        let last = own[start..].iter().position(|word| {
            quarters += word.chars().next().map_or(0, quarters_of_a_word);
            quarters >= 4 * QUOTED_WORDS
        })?;
        Some(padded(&own[start..=start + last]))
    };
    let mut runs: Vec<_> = (0..own.len()).filter_map(run_from).collect();
    runs.retain(|run| 2 * count(run) <= inputs.len());
    // An order's number, say, which is in one input alone.
    let is_id =
        |word: &&String| word.len() >= 5 && word.chars().filter(char::is_ascii_digit).count() >= 3;
    runs.extend(own.iter().filter(is_id).map(|id| format!(" {id} ")).filter(|id| count(id) == 1));

    let quoted = |(studied, input): (&Studied, &String)| {
        let is_own_value = |value: &String| {
            let holders = study.cases.iter().flat_map(|it| &it.expected);
            holders.filter(|(_, other)| padded(&words(other)) == *value).count() == 1
        };
        // As in "For Australia, answer Canberra".
        let names_it = |word: &String| {
            let word = format!(" {word} ");
            word.trim().len() >= TELLING_WORD
                && input.contains(&word)
                && count(&word) == 1
                && !is_free(&word)
        };
        let is_telling = |value: &String| {
            let is_long = value.trim().chars().count() >= 5;
            let is_given =
                value.contains(|c: char| c.is_ascii_digit()) || says(&studied.input, value);
            is_long && is_given || own.iter().any(|word| !says(value, word) && names_it(word))
        };
        let values = studied.expected.iter().map(|(_, value)| padded(&words(value)));
        let is_in_rule = |text: &String| !text.trim().is_empty() && rule.contains(text);
        let values = values.filter(is_in_rule).filter(is_telling).filter(is_own_value);
        let whole =
            Some(input.clone()).filter(|it| it.trim().chars().count() >= 5 && is_in_rule(it));
        let pieces = runs.iter().filter(|run| input.contains(*run)).cloned();
        let mut found = whole.into_iter().chain(pieces).chain(values);
        found.find(|text| !is_free(text)).map(|text| (studied.case, text.trim().to_owned()))
    };
    study.cases.iter().zip(&inputs).find_map(quoted)
}

//! `no-repeats`: no sentence or long phrase comes twice.

use std::collections::HashMap;
use std::ops::Range;

use super::kind::{Kind, Knows, Takes, Written};
use crate::matching::gist::is_punctuation;
use crate::matching::likeness::Likeness;
use crate::matching::report::{capped, marked, quote};
use crate::matching::{Finding, words};
use crate::text::Message;

/// A long phrase is eight words, or sixteen Han or kana characters, which each weigh half as much.
const PHRASE_WEIGHT: usize = 16;
const ABBREVIATIONS: [&str; 9] = ["mr", "mrs", "ms", "dr", "prof", "st", "vs", "fig", "approx"];

pub struct NoRepeats;

impl Kind for NoRepeats {
    type Wanted = ();

    fn takes(&self) -> Takes {
        Takes::Nothing
    }

    fn read(&self, check: Written) -> Result<(), Message> {
        if check.value.is_null() { Ok(()) } else { Err(Message::new("recipe.value.unwanted")) }
    }

    fn summary(&self, (): ()) -> Vec<String> {
        Vec::new()
    }

    fn findings(&self, answer: &str, (): (), check: Written) -> Result<Vec<Finding>, Message> {
        Ok(repeats(answer, check.negated))
    }

    fn knows(&self) -> Knows {
        Knows::Shape
    }

    fn topic(&self) -> Option<&'static str> {
        Some("repeat repetition duplicate twice redundant 반복 중복 繰 重複")
    }
}

fn repeats(answer: &str, negated: bool) -> Vec<Finding> {
    let words = Words::of(answer);
    let mut covered = vec![false; words.ids.len()];
    let sentences = words.repeated_sentences(&mut covered);
    let phrases = words.repeated_phrases(&covered);
    if negated {
        let has_none = sentences.is_empty() && phrases.is_empty();
        return Vec::from_iter(
            has_none.then(|| Finding::new(Message::new("check.not.no-repeats"))),
        );
    }
    let mut repeats = [sentences, phrases].concat();
    repeats.sort_by_key(|repeat| repeat.start);
    capped(repeats.into_iter().map(|repeat| {
        let span = words.spans[repeat.start].start..words.spans[repeat.end - 1].end;
        let found = quote(&answer[span.clone()]);
        marked(Message::new("check.no-repeats").with("found", &found), span).about(found)
    }))
}

/// The methods take and return ranges of words.
struct Words<'a> {
    text: &'a str,
    spans: Vec<Range<usize>>,
    /// Equal for words that differ only in case or punctuation.
    ids: Vec<u32>,
}

impl<'a> Words<'a> {
    fn of(text: &'a str) -> Self {
        let spans: Vec<_> = words::spans(text).collect();
        let mut known = HashMap::new();
        let id = |span: &Range<usize>| {
            let next = known.len() as u32;
            *known
                .entry(Likeness::LOOSE.form(text[span.clone()].trim_matches(is_punctuation)))
                .or_insert(next)
        };
        Self { text, ids: spans.iter().map(id).collect(), spans }
    }

    fn word(&self, index: usize) -> &str {
        &self.text[self.spans[index].clone()]
    }

    fn ends_sentence(&self, index: usize) -> bool {
        let Some(next) = self.spans.get(index + 1) else { return true };
        let gap = &self.text[self.spans[index].end..next.start];
        let word = self.word(index).trim_end_matches(['"', '\'', '”', '’', ')', '*', '_']);
        let is_abbreviation = |stem: &str| {
            let is_initial = stem.len() == 1 && stem != "I" && stem.starts_with(char::is_uppercase);
            let is_dotted = stem.contains('.') && stem.ends_with(char::is_alphabetic);
            is_initial || is_dotted || ABBREVIATIONS.iter().any(|it| it.eq_ignore_ascii_case(stem))
        };
        gap.contains(['\n', '。', '！', '？', '．', '.', '!', '?'])
            || word.ends_with(['!', '?', '।', '؟'])
            || word.strip_suffix('.').is_some_and(|stem| !is_abbreviation(stem))
    }

    /// The second appearance of each sentence. Every later one is `covered` too.
    fn repeated_sentences(&self, covered: &mut [bool]) -> Vec<Range<usize>> {
        let mut reported: HashMap<&[u32], bool> = HashMap::new();
        let mut repeats = Vec::new();
        let mut previous = 0..0;
        for end in (0..self.ids.len()).filter(|index| self.ends_sentence(*index)) {
            let sentence = previous.end..end + 1;
            let ids = &self.ids[sentence.clone()];
            // One word alone is often a heading or a list number, which may rightly come again.
            let counts = ids.len() > 1 || *ids == self.ids[previous];
            match reported.get_mut(ids) {
                Some(reported) if counts => {
                    covered[sentence.clone()].fill(true);
                    if !std::mem::replace(reported, true) {
                        repeats.push(sentence.clone());
                    }
                }
                Some(_) => {}
                None => drop(reported.insert(ids, false)),
            }
            previous = sentence;
        }
        repeats
    }

    /// Each long phrase that was said before, as far as it goes, unless it is `covered` already.
    fn repeated_phrases(&self, covered: &[bool]) -> Vec<Range<usize>> {
        let weights: Vec<u8> = (0..self.ids.len())
            .map(|index| if self.word(index).starts_with(words::stands_alone) { 1 } else { 2 })
            .collect();
        let mut first_seen: HashMap<&[u32], usize> = HashMap::new();
        let mut repeats = Vec::new();
        let mut start = 0;
        while let Some(length) = phrase_length(&weights[start..]) {
            let first = *first_seen.entry(&self.ids[start..start + length]).or_insert(start);
            if first + length > start {
                start += 1;
                continue;
            }
            let pairs = self.ids[start..].iter().zip(&self.ids[first..]);
            let end = start + pairs.take_while(|(again, before)| again == before).count();
            if !covered[start..end].contains(&true) {
                repeats.push(start..end);
            }
            start = end;
        }
        repeats
    }
}

fn phrase_length(weights: &[u8]) -> Option<usize> {
    let mut total = 0;
    let is_enough = |weight: &u8| {
        total += usize::from(*weight);
        total >= PHRASE_WEIGHT
    };
    weights.iter().position(is_enough).map(|last| last + 1)
}

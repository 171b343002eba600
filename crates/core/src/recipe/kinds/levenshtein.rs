//! `levenshtein`: the answer is within so many edits of a text.

use super::kind::{Key, Kind, Knows, Takes, WRONG_ANSWER, Written};
use super::values;
use crate::matching::Finding;
use crate::matching::likeness::{Likeness, difference, visible};
use crate::matching::report::{marked, quote_wanted};
use crate::text::Message;

const DEFAULT_EDITS: usize = 5;
/// About how many cells may be filled just to tell how far past the limit an answer is.
const SPARE_WORK: usize = 1_000_000;

pub struct Levenshtein;

impl Kind for Levenshtein {
    type Wanted = String;

    fn takes(&self) -> Takes {
        Takes::NearText(DEFAULT_EDITS)
    }

    fn keys(&self) -> &'static [Key] {
        &[Key::Threshold]
    }

    fn read(&self, check: Written) -> Result<String, Message> {
        values::scalar(check.value)
    }

    fn objection(&self, check: Written) -> Option<Message> {
        (check.threshold?.fract() != 0.0).then(|| Message::new("check.threshold.edits"))
    }

    fn summary(&self, wanted: String) -> Vec<String> {
        vec![values::quoted(&wanted)]
    }

    fn findings(
        &self,
        answer: &str,
        wanted: String,
        check: Written,
    ) -> Result<Vec<Finding>, Message> {
        // Five edits turn Rome into Paris.
        let default = DEFAULT_EDITS.min(wanted.chars().count() / 2);
        let limit = check.threshold.map_or(default, |edits| edits as usize);
        Ok(within(answer, &wanted, limit, check.negated))
    }

    fn knows(&self) -> Knows {
        Knows::Answer
    }

    fn topic(&self) -> Option<&'static str> {
        Some(WRONG_ANSWER)
    }
}

fn within(written: &str, wanted: &str, limit: usize, negated: bool) -> Vec<Finding> {
    let (answer, wanted) = (&Likeness::EXACT.form(written), &Likeness::EXACT.form(wanted));
    let span = difference(answer, wanted);
    let ours: Vec<char> = answer[span.clone()].chars().collect();
    let theirs: Vec<char> = wanted[difference(wanted, answer)].chars().collect();
    let (short, long) = if ours.len() < theirs.len() { (ours, theirs) } else { (theirs, ours) };
    let distance = banded(&short, &long, limit.max(SPARE_WORK / short.len().max(1)));
    if distance.is_some_and(|distance| distance <= limit) != negated {
        return Vec::new();
    }
    let (message, span) = match (distance, negated) {
        (Some(count), true) => {
            (Message::new("check.not.levenshtein").with("count", count), 0..answer.len())
        }
        (Some(count), false) => (Message::new("check.levenshtein").with("count", count), span),
        (None, _) => (Message::new("check.levenshtein-far"), span),
    };
    let message = message.with("wanted", quote_wanted(wanted)).with("limit", limit);
    vec![marked(message, Likeness::EXACT.source(written, visible(answer, span)))]
}

/// The distance, if it is at most `band`. Cells further than that from the diagonal cannot help.
/// `strsim` fills the whole table, which for a long answer would miss the check's deadline.
fn banded(short: &[char], long: &[char], band: usize) -> Option<usize> {
    if long.len() - short.len() > band {
        return None;
    }
    let band = band.min(long.len());
    let mut row: Vec<usize> = (0..=long.len()).collect();
    for (index, c) in short.iter().enumerate() {
        let line = index + 1;
        let first = line.saturating_sub(band).max(1);
        let mut diagonal = row[first - 1];
        // Exact in the first column; elsewhere it is outside the band and only has to be too big.
        row[first - 1] = line;
        let mut best = line;
        for column in first..=(line + band).min(long.len()) {
            let replace = diagonal + usize::from(*c != long[column - 1]);
            diagonal = row[column];
            row[column] = replace.min(diagonal + 1).min(row[column - 1] + 1);
            best = best.min(row[column]);
        }
        if best > band {
            return None;
        }
    }
    row.last().copied().filter(|distance| *distance <= band)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(2000))]

        #[test]
        fn the_band_changes_no_distance(a in "[abé]{0,12}", b in "[abé]{0,12}", band in 0..14usize) {
            let mut texts: [Vec<char>; 2] = [a.chars().collect(), b.chars().collect()];
            texts.sort_by_key(Vec::len);
            let expected = Some(strsim::levenshtein(&a, &b)).filter(|it| *it <= band);
            prop_assert_eq!(super::banded(&texts[0], &texts[1], band), expected);
        }
    }
}

//! `levenshtein`.

use super::literal::{difference, visible};
use crate::likeness::Likeness;
use crate::report::{marked, quote_wanted};
use reflexion_core::record::Finding;
use reflexion_core::text::Message;

/// About how many cells may be filled just to tell how far past the limit an answer is.
const SPARE_WORK: usize = 1_000_000;

pub fn within(written: &str, wanted: &str, limit: usize, negated: bool) -> Vec<Finding> {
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
        #![proptest_config(crate::tests::thorough())]

        #[test]
        fn the_band_changes_no_distance(a in "[abé]{0,12}", b in "[abé]{0,12}", band in 0..14usize) {
            let mut texts: [Vec<char>; 2] = [a.chars().collect(), b.chars().collect()];
            texts.sort_by_key(Vec::len);
            let expected = Some(strsim::levenshtein(&a, &b)).filter(|it| *it <= band);
            prop_assert_eq!(super::banded(&texts[0], &texts[1], band), expected);
        }
    }
}

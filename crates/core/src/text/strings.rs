//! Small things that are done to any text.

use std::ops::Range;

/// The first `limit` characters of `text`, with an ellipsis if there were more.
pub fn excerpt(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// About `limit` characters. What a long text asks for is most often at its end.
pub fn both_ends(text: &str, limit: usize) -> String {
    match text.char_indices().nth_back(limit / 2).filter(|_| text.chars().nth(limit).is_some()) {
        Some((end, _)) => excerpt(text, limit / 2) + &text[end..],
        None => text.to_owned(),
    }
}

/// With CRLF and CR made LF.
pub fn unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The candidate that `name` is most likely a slip for, however far off it is.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = excerpt(name, 64).to_ascii_lowercase();
    let likeness = |candidate: &str| {
        let candidate = excerpt(candidate, 64).to_ascii_lowercase();
        let nested = candidate.contains(&name) || name.contains(&candidate);
        let length = name.len().max(candidate.len()).max(1);
        let distance = strsim::osa_distance(&name, &candidate);
        // “reflection” is a slip for reflexion, though blind-reflection holds it whole.
        let is_slip = distance <= 2 && length >= 7;
        1000 - 1000 * distance / length + if is_slip { 500 } else { 250 * usize::from(nested) }
    };
    candidates.into_iter().min_by_key(|candidate| std::cmp::Reverse(likeness(candidate)))
}

/// `range` of `text` without the white space at its ends.
pub fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let rest = text[range.clone()].trim_start();
    let start = range.end - rest.len();
    start..start + rest.trim_end().len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn excerpts_end_on_a_character() {
        assert_eq!(excerpt("한국어", 2), "한국…");
        assert_eq!(excerpt("한국어", 3), "한국어");
    }

    #[test]
    fn nearest_finds_slips_and_shortenings() {
        let keys = ["max_trials", "plateau", "repeats", "tokens", "seconds"];
        assert_eq!(nearest("maxTrials", keys), Some("max_trials"));
        assert_eq!(nearest("trials", keys), Some("max_trials"));
        assert_eq!(nearest("platau", keys), Some("plateau"));
        assert_eq!(nearest("reflection", ["blind-reflection", "reflexion"]), Some("reflexion"));
        assert_eq!(nearest("x", []), None);
    }
}

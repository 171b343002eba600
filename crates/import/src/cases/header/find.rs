//! Telling the header from a title or export details above it.

use super::shape;
use crate::cases::promptfoo;
use crate::cases::table::Row;
use reflexion_core::cases::{Choices, names};

/// How many rows are looked at. The header has to be in the first half.
pub const SAMPLE_ROWS: usize = 50;

/// The header's place in `rows`, if there is one.
pub fn find(rows: &[Row], choices: &Choices) -> Option<usize> {
    match choices.header_line {
        Some(0) => None,
        Some(line) => rows.iter().position(|row| row.line >= line),
        None if rows.is_empty() => None,
        None => Some(detect(&rows[..rows.len().min(SAMPLE_ROWS)], &choices.wanted)),
    }
}

fn detect(rows: &[Row], wanted: &[String]) -> usize {
    let known: Vec<_> =
        wanted.iter().map(String::as_str).chain(names::QUESTIONS).map(names::key).collect();
    let has_known = |row: &Row| row.filled().any(|cell| known.contains(&names::key(cell)));
    let candidates = || 0..rows.len().min(SAMPLE_ROWS / 2);

    let by_checks = candidates().find(|at| rows[*at].filled().any(promptfoo::is_checks_header));
    let by_name = || {
        let at = candidates().find(|at| has_known(&rows[*at]))?;
        let is_title = |row: &Row| is_prose(row) && (breadth(row) == 1 || rows[at].after_gap);
        let is_whole = rows[at + 1..].iter().all(|row| row.cells.len() <= rows[at].width);
        (rows[..at].iter().all(is_title) && is_header_like(&rows[at]) && is_whole).then_some(at)
    };
    let by_shape = || candidates().skip(1).rfind(|at| starts_table(rows, *at));
    let by_groups = || has_groups(rows, wanted).then_some(1);
    by_checks.or_else(by_name).or_else(by_shape).or_else(by_groups).unwrap_or(0)
}

/// Whether the first row only names groups of columns, and the second the columns.
fn has_groups(rows: &[Row], wanted: &[String]) -> bool {
    let [groups, names, below @ ..] = rows else { return false };
    let has_gaps = (1..names.cells.len()).any(|at| groups.text(at).trim().is_empty());
    let signs = shape::signs(names, below);
    has_gaps
        && groups.width >= names.cells.len()
        && !is_named(groups, wanted)
        && names.filled().count() > groups.filled().count()
        && names.filled().all(|cell| cell.contains(char::is_alphabetic))
        && signs.case == 0
        && (signs.header > 1 || is_named(names, wanted))
}

pub fn is_named(row: &Row, wanted: &[String]) -> bool {
    row.filled().any(|cell| promptfoo::is_checks_header(cell) || names::is_known(cell, wanted))
}

/// A header with too few cells also stands above wider rows. That has to stay an error, so anything
/// more than a lone title must be set off by an empty row, or read as a sentence.
fn starts_table(rows: &[Row], at: usize) -> bool {
    let (above, row, below) = (&rows[..at], &rows[at], &rows[at + 1..]);
    if below.is_empty() || !is_header_like(row) {
        return false;
    }
    if rows.iter().all(|row| row.filled().count() == 1) {
        let is_only_gap = row.after_gap && !below[0].after_gap;
        return is_only_gap && above.iter().all(is_prose) && !is_prose(row) && at <= 2;
    }

    let widest = above.iter().map(breadth).max().unwrap_or(0);
    let mostly =
        |is: &dyn Fn(&Row) -> bool| 2 * below.iter().filter(|r| is(r)).count() >= below.len();
    if breadth(row) <= widest || !mostly(&|row| row.width > widest) {
        return false;
    }
    let has_commas_in_text = above.iter().all(|row| row.width == 1)
        && rows[at..].iter().all(|row| row.width == 1 || is_spaced(row));
    let is_sentence = |other: &Row| breadth(other) == 1 || is_spaced(other) && !is_spaced(row);
    row.after_gap
        || above.iter().all(is_sentence)
            && !has_commas_in_text
            && (above.iter().any(is_prose) || mostly(&|row| row.filled().count() > widest))
}

/// How many columns a row spans. A comment or a `Label:` with its value counts as one.
fn breadth(row: &Row) -> usize {
    let cells: Vec<_> = row.filled().map(str::trim).collect();
    match cells[..] {
        [_] => 1,
        [label, value] if label.ends_with(':') && !value.ends_with(':') => 1,
        [first, ..] if first.starts_with("# ") && !first.starts_with("# of") => 1,
        _ => row.cells.len(),
    }
}

/// Whether the row is a sentence that was split at its commas.
fn is_spaced(row: &Row) -> bool {
    row.cells.len() > 1 && row.cells[1..].iter().all(|cell| cell.text().starts_with(' '))
}

fn is_prose(row: &Row) -> bool {
    is_spaced(row) || row.filled().any(|cell| cell.trim().contains(char::is_whitespace))
}

/// Whether most cells could be names.
pub(crate) fn is_header_like(row: &Row) -> bool {
    let is_name = |cell: &&str| {
        let cell = cell.trim();
        let is_short = cell.chars().nth(64).is_none() && !cell.ends_with(['.', '?', '!']);
        is_short && (cell == "#" || cell.contains(char::is_alphabetic))
    };
    2 * row.filled().filter(is_name).count() > row.filled().count()
}

//! What a cell looks like, and whether a first row looks like those under it.

use std::collections::HashSet;

use crate::cases::promptfoo;
use crate::cases::table::Row;

/// An amount, a date or a sum, in whatever notation.
pub fn is_number(cell: &str) -> bool {
    cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic)
}

fn is_year(cell: &str) -> bool {
    cell.len() == 4 && cell.parse().is_ok_and(|year: u32| (1900..2100).contains(&year))
}

fn is_question(cell: &str) -> bool {
    cell.ends_with('？') || cell.ends_with('?') && cell.contains(' ')
}

fn is_sentence(cell: &str) -> bool {
    let words = cell.split_whitespace().take(6).count();
    words == 6
        || words > 2 && cell.ends_with(['.', '!'])
        || cell.ends_with('。')
        || is_question(cell)
}

/// The cells of a column that have something in them.
pub fn column<'a>(rows: impl IntoIterator<Item = &'a Row>, at: usize) -> Vec<&'a str> {
    rows.into_iter().map(|row| row.text(at).trim()).filter(|cell| !cell.is_empty()).collect()
}

pub(crate) fn mostly(cells: &[&str], is: impl Fn(&str) -> bool) -> bool {
    2 * cells.iter().filter(|cell| is(cell)).count() > cells.len()
}

/// How much speaks for each reading of a row.
#[derive(Default)]
pub struct Signs {
    pub header: usize,
    pub case: usize,
}

/// A name over numbers or sentences is a header's. A cell that is like those below it is a case's.
pub fn signs(row: &Row, below: &[Row]) -> Signs {
    const SURE: usize = 10_000;
    let mut signs = Signs::default();
    for (at, cell) in row.cells.iter().enumerate().filter(|(_, cell)| !cell.is_blank()) {
        let cell = cell.text().trim();
        let others = column(below.iter().filter(|other| other.cells != row.cells), at);
        let is_like = |is: &dyn Fn(&str) -> bool| others.is_empty() || mostly(&others, is);
        let questions = others.iter().filter(|other| is_question(other)).count();
        if promptfoo::is_typed(cell) || is_question(cell) && 4 * questions >= others.len() {
            signs.case += SURE;
        } else if is_sentence(cell) {
            let is_long = |other: &str| is_sentence(other) || other.split_whitespace().count() > 3;
            signs.case += usize::from(!is_question(cell) && is_like(&is_long));
        } else if is_year(cell) && !is_like(&is_year) {
            signs.header += 1;
        } else if is_number(cell) {
            signs.case += usize::from(is_like(&is_number));
        } else if mostly(&others, |other| is_number(other) || is_sentence(other)) {
            signs.header += 1;
        } else if others.contains(&cell) {
            // One of a few labels.
            signs.case +=
                usize::from(2 * HashSet::<&&str>::from_iter(&others).len() <= others.len());
        }
    }
    signs
}

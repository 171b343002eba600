//! Finding the delimiter: the one under which the most lines are in rows as wide as the header.

use std::cmp::Reverse;

use super::delimited::{self, Dialect};
use super::header;
use super::notes::Notes;
use super::table::Row;
use reflexion_core::cases::{Choices, DELIMITERS};
use reflexion_core::text::Message;

/// Also gives the text without Excel's `sep=;`, with every line where it was.
pub fn detect<'a>(
    text: &'a str,
    extension: &str,
    choices: &Choices,
    notes: &mut Notes,
) -> (&'a str, Dialect) {
    let (text, declared) = declaration(text).map_or((text, None), |(rest, c)| (rest, Some(c)));
    let delimiter = (choices.delimiter.or(declared))
        .or_else(|| best(text, choices, notes))
        // One column. Pasted from a spreadsheet, it has commas that are not quoted.
        .unwrap_or(if extension == "csv" { ',' } else { '\t' });

    let rows = sample(text, delimiter, choices);
    let header = header::find(&rows, choices).and_then(|at| text.lines().nth(rows[at].line - 1));
    (text, Dialect { delimiter, padded: header.is_some_and(|line| is_padded(line, delimiter)) })
}

fn declaration(text: &str) -> Option<(&str, char)> {
    let (first, rest) = text.split_at(text.find('\n')?);
    let (word, value) = first.trim_start_matches('"').split_at_checked(4)?;
    let delimiter = value.chars().next().filter(|c| !c.is_alphanumeric())?;
    let is_alone = !value.contains(char::is_alphanumeric);
    (word.eq_ignore_ascii_case("sep=") && is_alone).then_some((rest, delimiter))
}

fn sample(text: &str, delimiter: char, choices: &Choices) -> Vec<Row> {
    let count = header::SAMPLE_ROWS.saturating_add(choices.header_line.unwrap_or(0));
    delimited::opening(text, Dialect { delimiter, padded: false }, count).rows
}

fn best(text: &str, choices: &Choices, notes: &mut Notes) -> Option<char> {
    let fit = |delimiter: &char| {
        let rows = sample(text, *delimiter, choices);
        let table = &rows[header::find(&rows, choices).unwrap_or(0)..];
        let width = table.first().map(|first| first.width).filter(|width| *width > 1)?;
        // Short rows count for a little, since some programs leave out empty cells at the end.
        let worth = |row: &Row| 2 * usize::from(row.width == width) + usize::from(row.width > 1);
        let score: usize = table.iter().map(|row| worth(row) * lines(row)).sum();
        Some(((score, width), *delimiter))
    };
    let mut fits: Vec<_> = DELIMITERS.iter().filter_map(fit).collect();
    fits.sort_by_key(|(fit, _)| Reverse(*fit));
    if matches!(fits[..], [((first, _), _), ((second, _), _), ..] if first == second) {
        notes.add(Message::new("cases.note.delimiter"));
    }
    fits.first().map(|(_, delimiter)| *delimiter)
}

/// Counting rows would favour a wrong delimiter, which makes many of one cell of code.
fn lines(row: &Row) -> usize {
    1 + row.filled().map(|cell| cell.matches('\n').count()).sum::<usize>()
}

/// Whether the header is written `a, b, c`.
fn is_padded(header: &str, delimiter: char) -> bool {
    let mut later = header.split(delimiter).skip(1).filter(|cell| !cell.is_empty()).peekable();
    later.peek().is_some() && later.all(|cell| cell.starts_with(' '))
}

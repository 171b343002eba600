//! From a grid of cells to a table with headings.

mod find;

pub use find::{SAMPLE_ROWS, find};

use super::notes::{Notes, at_line, short};
use super::table::{Cell, Grid, Heading, Origin, Row, Table};
use super::{Choices, limits};
use crate::recipe::MAX_CASES;
use crate::text::Message;

pub fn split(grid: Grid, choices: &Choices, notes: &mut Notes) -> Table {
    let Grid { mut rows, mut fault } = grid;
    let header = find(&rows, choices).map(|at| take_header(&mut rows, at, notes));
    match (&header, choices.header_line) {
        (Some(header), chosen) => {
            if chosen.is_none() && !find::is_header_like(header) {
                notes.add(Message::new("cases.note.odd-header").with("line", header.line));
            }
            let ragged = rows.iter().find_map(|row| misfit(row, header, notes));
            fault = ragged.or(fault);
        }
        (None, Some(line @ 1..)) => {
            fault = fault.or(Some(Message::new("cases.header.past-end").with("line", line)));
        }
        (None, _) => {}
    }
    if let Some(last) = rows.last().filter(|last| is_total(last)) {
        notes.add(Message::new("cases.note.total").with("line", last.line));
    }
    if rows.len() > MAX_CASES {
        fault = Some(limits::too_many_cases());
    }

    let mut header = header.unwrap_or_default();
    let width = drop_empty_columns(&mut header, &mut rows);
    let heading = |at| Heading { text: header.text(at).trim().to_owned(), origin: Origin::Plain };
    let headings = (0..width).map(heading).collect();
    Table { headings, header_line: Some(header.line), rows, fault }
}

fn take_header(rows: &mut Vec<Row>, at: usize, notes: &mut Notes) -> Row {
    for above in rows.drain(..at) {
        let text = short(above.filled().next().unwrap_or_default());
        notes.add(Message::new("cases.note.title").with("line", above.line).with("text", text));
    }
    let header = rows.remove(0);
    let is_rule = |cell: &str| cell.contains("---") && cell.chars().all(|c| "-: ".contains(c));
    // Markdown draws a line under the header.
    if rows.first().is_some_and(|row| row.filled().count() > 1 && row.filled().all(is_rule)) {
        notes.add(Message::new("cases.note.rule").with("line", rows.remove(0).line));
    }
    header
}

fn is_total(row: &Row) -> bool {
    let label = row.filled().next().unwrap_or_default().trim().trim_end_matches(':');
    ["total", "totals", "grand total", "sum"].iter().any(|word| label.eq_ignore_ascii_case(word))
}

fn misfit(row: &Row, header: &Row, notes: &mut Notes) -> Option<Message> {
    if row.width < header.cells.len() {
        notes.add(Message::new("cases.note.short-row").with("line", row.line));
    }
    (row.width > header.width && row.cells.len() > header.cells.len()).then(|| {
        let problem = Message::new("cases.extra-cells").with("found", row.width);
        at_line(row.line, problem.with("wanted", header.width))
    })
}

/// Gives the number of columns that are left.
fn drop_empty_columns(header: &mut Row, rows: &mut [Row]) -> usize {
    let mut used = Vec::new();
    for row in rows.iter().chain([&*header]) {
        used.resize(used.len().max(row.cells.len()), false);
        used.iter_mut().zip(&row.cells).for_each(|(used, cell)| *used |= !Cell::is_blank(cell));
    }
    for row in rows.iter_mut().chain([header]) {
        let mut used = used.iter();
        row.cells.retain(|_| used.next() == Some(&true));
    }
    used.iter().filter(|used| **used).count()
}

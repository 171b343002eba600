//! From a grid of cells to a table with headings.

mod extras;
mod find;
mod shape;

pub use find::{SAMPLE_ROWS, find};

use super::limits;
use super::notes::{Notes, at_line, short};
use super::table::{Cell, Grid, Heading, Origin, Row, Table};
use reflexion_core::cases::Choices;
use reflexion_core::recipe::MAX_CASES;
use reflexion_core::text::Message;

pub fn split(grid: Grid, choices: &Choices, notes: &mut Notes) -> Table {
    let Grid { mut rows, mut fault } = grid;
    let place = find(&rows, choices).filter(|at| {
        choices.header_line.is_some() || *at > 0 || starts_with_header(&rows, choices, notes)
    });
    let header = place.map(|at| take_header(&mut rows, at, notes));
    extras::leave_out(header.as_ref().unwrap_or(&Row::default()), &mut rows, notes);
    match (header.as_ref(), choices.header_line) {
        (None, Some(0)) => {}
        (None, Some(line)) => {
            fault = fault.or(Some(Message::new("cases.header.past-end").with("line", line)));
        }
        (header, _) => {
            let first = header.or(rows.first());
            let ragged =
                first.and_then(|first| rows.iter().find_map(|row| misfit(row, first, notes)));
            fault = ragged.or(fault);
        }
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

/// False if the first row is more like a case. Either way, a doubt is noted.
fn starts_with_header(rows: &[Row], choices: &Choices, notes: &mut Notes) -> bool {
    let first = &rows[0];
    if find::is_named(first, &choices.wanted) {
        return true;
    }
    let signs = shape::signs(first, &rows[1..rows.len().min(SAMPLE_ROWS)]);
    if signs.case > signs.header {
        notes.add(Message::new("cases.note.no-header").with("line", first.line));
    } else if signs.case > 0 || !find::is_header_like(first) {
        notes.add(Message::new("cases.note.odd-header").with("line", first.line));
    }
    signs.case <= signs.header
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

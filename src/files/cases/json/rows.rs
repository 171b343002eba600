//! JSON objects as the rows of a table, with a column for each key that any of them has.

use std::collections::HashMap;

use super::raw;
use crate::files::cases::limits::{self, Budget, MAX_COLUMNS};
use crate::files::cases::notes::{at_line, short};
use crate::files::cases::table::{Cell, Heading, Origin, Row, Table};
use crate::text::Message;

/// `records` are slices of `text`, in order.
pub fn table(text: &str, records: &[&str]) -> Table {
    let has_vars = |record: &&str| {
        let entries = raw::entries(record).unwrap_or_default();
        entries.iter().any(|(key, value)| key == "vars" && value.starts_with('{'))
    };
    let mut rows = Rows { shaped: records.iter().any(has_vars), ..Rows::default() };
    let (mut line, mut counted) = (1, 0);
    for record in records {
        let start = record.as_ptr().addr() - text.as_ptr().addr();
        line += text[counted..start].matches('\n').count();
        counted = start;
        let added = match record.starts_with('{') {
            true => rows.add(record, line).map_err(|problem| at_line(line, problem)),
            false => Err(Message::new("cases.json.not-object").with("line", line)),
        };
        if let Err(fault) = added {
            rows.table.fault = Some(fault);
            break;
        }
    }
    rows.table
}

#[derive(Default)]
struct Rows {
    table: Table,
    /// The objects have their variables under `vars`.
    shaped: bool,
    places: HashMap<Heading, usize>,
    budget: Budget,
}

impl Rows {
    fn add(&mut self, record: &str, line: usize) -> Result<(), Message> {
        let mut row = Row { line, ..Row::default() };
        for (key, value) in raw::entries(record)? {
            match (self.shaped, key.as_str()) {
                (false, _) => self.set(&mut row, key, Origin::Plain, flat(value)?)?,
                (true, "vars") if value.starts_with('{') => {
                    for (name, value) in raw::entries(value)? {
                        self.set(&mut row, name, Origin::InVars, typed(value)?)?;
                    }
                }
                (true, "vars") if value == "null" => {}
                (true, "vars") => return Err(Message::new("cases.json.vars")),
                (true, _) => self.set(&mut row, key, Origin::BesideVars, flat(value)?)?,
            }
        }
        self.budget.spend(row.cells.len(), 0)?;
        self.table.rows.push(row);
        Ok(())
    }

    fn set(
        &mut self,
        row: &mut Row,
        key: String,
        origin: Origin,
        cell: Cell,
    ) -> Result<(), Message> {
        let headings = &mut self.table.headings;
        let at = *self.places.entry(Heading { text: key, origin }).or_insert_with_key(|heading| {
            headings.push(heading.clone());
            headings.len() - 1
        });
        if at >= MAX_COLUMNS {
            return Err(limits::too_many_columns());
        }
        row.cells.resize(row.cells.len().max(at + 1), Cell::Missing);
        match std::mem::replace(&mut row.cells[at], cell) {
            Cell::Missing => Ok(()),
            _ => Err(Message::new("cases.json.key-twice").with("key", short(&headings[at].text))),
        }
    }
}

/// A flat object is a spreadsheet's row by another name, so its numbers are text too.
fn flat(value: &str) -> Result<Cell, Message> {
    match value {
        "null" => Ok(Cell::EMPTY),
        _ if value.starts_with(['"', '[', '{']) => typed(value),
        _ => Ok(Cell::Text(value.to_owned())),
    }
}

fn typed(value: &str) -> Result<Cell, Message> {
    match value.starts_with('"') {
        true => raw::string(value).map(Cell::Text),
        false => Ok(Cell::Json(value.to_owned())),
    }
}

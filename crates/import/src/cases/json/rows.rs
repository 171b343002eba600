//! JSON objects as the rows of a table, with a column for each key that any of them has.

use std::collections::HashMap;

use super::keys::DEFAULTS;
use crate::cases::limits::{self, Budget, MAX_COLUMNS};
use crate::cases::notes::{at_line, short};
use crate::cases::raw;
use crate::cases::table::{Cell, Heading, Origin, Row, Table};
use reflexion_core::text::Message;

/// An object's keys, each with its value as a slice of the file.
pub type Entries<'a> = Vec<(String, &'a str)>;

pub struct Record<'a> {
    /// The slice of the file that gives it its line.
    pub start: &'a str,
    pub entries: Result<Entries<'a>, Message>,
}

impl<'a> Record<'a> {
    pub fn of(value: &'a str) -> Self {
        let entries = match value.starts_with('{') {
            true => raw::entries(value),
            false => Err(Message::new("cases.json.not-object")),
        };
        Self { start: value, entries }
    }
}

/// Finds the lines of slices of a text. They have to be asked for in order.
pub struct Lines<'a> {
    text: &'a str,
    counted: usize,
    line: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, counted: 0, line: 1 }
    }

    pub fn of(&mut self, slice: &str) -> usize {
        let start = self.counted.max(slice.as_ptr().addr() - self.text.as_ptr().addr());
        self.line += self.text[self.counted..start].matches('\n').count();
        self.counted = start;
        self.line
    }
}

pub(crate) fn has_vars(record: &str) -> bool {
    let entries = Record::of(record).entries.unwrap_or_default();
    entries.iter().any(|(key, value)| key == "vars" && value.starts_with('{'))
}

pub fn table<'a>(text: &str, records: impl Iterator<Item = Record<'a>>, shaped: bool) -> Table {
    with_defaults(text, records, shaped, &Entries::new())
}

/// A row takes from `defaults` what it does not have itself, and their checks besides its own.
pub(crate) fn with_defaults<'a>(
    text: &str,
    records: impl Iterator<Item = Record<'a>>,
    shaped: bool,
    defaults: &Entries,
) -> Table {
    let (mut rows, mut lines) = (Rows { shaped, ..Rows::default() }, Lines::new(text));
    for Record { start, entries } in records {
        let line = lines.of(start);
        if let Err(problem) = entries.and_then(|entries| rows.add(entries, defaults, line)) {
            rows.table.fault = Some(match problem.code == "cases.json.not-object" {
                true => problem.with("line", line),
                false => at_line(line, problem),
            });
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
    fn add(&mut self, entries: Entries, defaults: &Entries, line: usize) -> Result<(), Message> {
        let mut row = Row { line, ..Row::default() };
        for (key, value) in entries {
            self.fill(&mut row, key, value)?;
        }
        let mut shared = Row::default();
        for (key, value) in defaults {
            self.budget.spend(0, value.len())?;
            match key.as_str() {
                "assert" => self.fill(&mut shared, DEFAULTS.into(), value)?,
                // A test's own options are merged with these, and do not replace them.
                "options" => self.fill(&mut shared, format!("{DEFAULTS}.{key}"), value)?,
                _ => self.fill(&mut shared, key.clone(), value)?,
            }
        }
        row.cells.resize(row.cells.len().max(shared.cells.len()), Cell::Missing);
        for (own, default) in row.cells.iter_mut().zip(shared.cells) {
            if *own == Cell::Missing {
                *own = default;
            }
        }
        self.budget.spend(row.cells.len(), 0)?;
        self.table.rows.push(row);
        Ok(())
    }

    fn fill(&mut self, row: &mut Row, key: String, value: &str) -> Result<(), Message> {
        match (self.shaped, key.as_str()) {
            (false, _) => self.set(row, key, Origin::Plain, flat(value)?),
            (true, "vars") if value.starts_with('{') => raw::entries(value)?
                .into_iter()
                .try_for_each(|(name, value)| self.set(row, name, Origin::InVars, typed(value)?)),
            (true, "vars") if value == "null" => Ok(()),
            (true, "vars") => Err(Message::new("cases.json.vars")),
            (true, _) => self.set(row, key, Origin::BesideVars, flat(value)?),
        }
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
pub fn flat(value: &str) -> Result<Cell, Message> {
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

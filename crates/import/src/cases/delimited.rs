//! Splitting CSV and TSV into rows. The `csv` crate would let an unclosed quote swallow the rest of
//! a file, and drop the quotes from `"Yes," she said`, both without a word.

use super::limits::{self, Budget, MAX_COLUMNS, MAX_ROWS};
use super::notes::at_line;
use super::table::{Cell, Grid, Row};
use reflexion_core::text::Message;

#[derive(Clone, Copy)]
pub struct Dialect {
    pub delimiter: char,
    /// The spaces around an unquoted cell are layout, not content.
    pub padded: bool,
}

pub fn read(text: &str, dialect: Dialect) -> Grid {
    let mut grid = opening(text, dialect, MAX_ROWS + 1);
    if grid.rows.len() > MAX_ROWS {
        grid.fault = Some(limits::too_many_cases());
    }
    grid
}

/// The first `count` rows that are not empty.
pub fn opening(text: &str, dialect: Dialect, count: usize) -> Grid {
    let mut reader = Reader { rest: text, line: 1, dialect, budget: Budget::default() };
    let (mut grid, mut after_gap) = (Grid::default(), false);
    while !reader.rest.is_empty() && grid.rows.len() < count && grid.fault.is_none() {
        match reader.row() {
            Ok(row) if row.cells.is_empty() => after_gap = true,
            Ok(row) => grid.rows.push(Row { after_gap: std::mem::take(&mut after_gap), ..row }),
            Err(fault) => grid.fault = Some(fault),
        }
    }
    grid
}

struct Reader<'a> {
    rest: &'a str,
    line: usize,
    dialect: Dialect,
    budget: Budget,
}

impl<'a> Reader<'a> {
    fn row(&mut self) -> Result<Row, Message> {
        let mut row = Row { line: self.line, ..Row::default() };
        loop {
            let text = self.cell()?;
            if !text.is_empty() && row.width < MAX_COLUMNS {
                row.cells.resize(row.width, Cell::EMPTY);
                row.cells.push(Cell::Text(text));
            } else if !text.trim().is_empty() {
                return Err(at_line(row.line, limits::too_many_columns()));
            }
            row.width += 1;
            match self.rest.strip_prefix(self.dialect.delimiter) {
                Some(rest) => self.rest = rest,
                None => break,
            }
        }
        self.rest = self.rest.strip_prefix('\n').unwrap_or(self.rest);
        self.line += 1;
        let filled = row.cells.iter().rposition(|cell| !cell.is_blank());
        row.cells.truncate(filled.map_or(0, |last| last + 1));
        row.cells.shrink_to_fit();
        self.budget.spend(row.cells.len(), 0)?;
        Ok(row)
    }

    fn cell(&mut self) -> Result<String, Message> {
        if let Some(inside) = self.unspaced(self.rest).strip_prefix('"')
            && let Some(text) = self.quoted(inside)?
        {
            return Ok(text);
        }
        let (text, rest) =
            self.rest.split_at(self.rest.find(self.ends()).unwrap_or(self.rest.len()));
        self.rest = rest;
        Ok(if self.dialect.padded { text.trim() } else { text }.to_owned())
    }

    /// `None` if the quotes turn out to be part of the text, as in `"Yes" or "no"`.
    fn quoted(&mut self, inside: &'a str) -> Result<Option<String>, Message> {
        let unclosed = || at_line(self.line, Message::new("cases.quote.unclosed"));
        let end = closing_quote(inside).ok_or_else(unclosed)?;
        let (text, after) = (&inside[..end], self.unspaced(&inside[end + 1..]));
        if after.is_empty() || after.starts_with(self.ends()) {
            self.rest = after;
            self.line += text.matches('\n').count();
            Ok(Some(text.replace("\"\"", "\"")))
        } else if text.contains('\n') {
            Err(unclosed())
        } else if text.contains(self.dialect.delimiter) || text.ends_with('\\') {
            Err(at_line(self.line, Message::new("cases.quote.inner")))
        } else {
            Ok(None)
        }
    }

    fn ends(&self) -> [char; 2] {
        [self.dialect.delimiter, '\n']
    }

    fn unspaced(&self, text: &'a str) -> &'a str {
        text.trim_start_matches(|c| c == ' ' && c != self.dialect.delimiter)
    }
}

fn closing_quote(inside: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        let at = from + inside[from..].find('"')?;
        if !inside[at + 1..].starts_with('"') {
            return Some(at);
        }
        from = at + 2;
    }
}

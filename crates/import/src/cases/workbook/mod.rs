//! One sheet of an XLSX workbook, read cell by cell, so that its extent costs nothing.

mod archive;
mod hidden;
mod shown;

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx};

use super::limits::{self, Budget, MAX_COLUMNS, MAX_ROWS};
use super::notes::{Notes, short};
use super::table::{Cell, Grid, Row};
use archive::damaged;
use hidden::Hidden;
use reflexion_core::cases::Doubt;
use reflexion_core::text::Message;
use shown::Formats;

/// How many sheets are tried in search of a table.
const SEARCHED: usize = 8;

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

pub struct Workbook {
    pub sheets: Vec<String>,
    pub sheet: String,
    pub grid: Grid,
}

pub fn read(bytes: &[u8], chosen: Option<&str>, notes: &mut Notes) -> Result<Workbook, Message> {
    archive::inspect(bytes, notes)?;
    let mut book = Book::new(Cursor::new(bytes)).map_err(|_| damaged())?;
    let mut listed = book.sheets_metadata().to_vec();
    listed.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    listed.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
    let sheets: Vec<String> = listed.into_iter().map(|sheet| sheet.name).collect();

    let (sheet, mut cells) = match chosen {
        Some(name) if sheets.iter().any(|sheet| sheet == name) => {
            (name, Cells::read(&mut book, name))
        }
        Some(name) => return Err(Message::new("cases.sheet.unknown").with("name", short(name))),
        None => first_table(&mut book, &sheets).ok_or_else(damaged)?,
    };
    if chosen.is_none() {
        let others: Vec<_> = sheets.iter().filter(|other| *other != sheet).collect();
        notes.add_naming(Message::new("cases.note.sheets").with("sheet", short(sheet)), &others);
    }
    cells.unmerge(&book.merge_cells_by_sheet_name(sheet).unwrap_or_default())?;
    let place = book.sheets_metadata().iter().position(|one| one.name == sheet);
    cells.conceal(place.and_then(|place| hidden::read(bytes, place)).unwrap_or_default(), notes);
    Ok(Workbook { sheet: sheet.to_owned(), grid: cells.into_grid(notes), sheets })
}

/// The first sheet that is more than a cover's few lines, or else the first with two rows.
fn first_table<'a>(book: &mut Book, sheets: &'a [String]) -> Option<(&'a str, Cells)> {
    const COVER_LINES: usize = 5;
    let mut fallback: Option<(&str, Cells)> = None;
    for name in sheets.iter().take(SEARCHED) {
        let cells = Cells::read(book, name);
        let wide_rows = cells.rows.values().filter(|row| row.len() > 1).count();
        if wide_rows > 1 || cells.rows.len() > COVER_LINES || cells.fault.is_some() {
            return Some((name, cells));
        } else if fallback.as_ref().is_none_or(|(_, it)| it.rows.len() < 2 && cells.rows.len() > 1)
        {
            fallback = Some((name, cells));
        }
    }
    fallback
}

/// The cells that have something in them, by row and column from 0.
#[derive(Default)]
struct Cells {
    rows: BTreeMap<u32, Vec<(u32, String)>>,
    columns: BTreeSet<u32>,
    /// The lines of hidden rows, which leave no gap.
    left_out: BTreeSet<u32>,
    /// The line and text of the first cell that shows an error such as `#N/A`.
    error: Option<(usize, String)>,
    fault: Option<Message>,
}

impl Cells {
    fn read(book: &mut Book, sheet: &str) -> Self {
        let mut cells = Self::default();
        cells.fault = cells.fill(book, sheet).err();
        cells
    }

    fn fill(&mut self, book: &mut Book, sheet: &str) -> Result<(), Message> {
        let from_1904 = book.has_1904_epoch();
        let mut reader = book.worksheet_cells_reader(sheet).map_err(|_| damaged())?;
        let formats = Formats::new(reader.styles(), from_1904);
        let mut budget = Budget::default();
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(|_| damaged())? {
            let text = formats.show(cell.get_value(), style);
            budget.spend(usize::from(!text.is_empty()), text.len())?;
            if text.trim().is_empty() {
                continue;
            }
            let (row, column) = cell.get_position();
            if let DataRef::Error(_) = cell.get_value() {
                self.error.get_or_insert_with(|| (row as usize + 1, short(&text)));
            }
            self.rows.entry(row).or_default().push((column, text));
            self.columns.insert(column);
            if self.rows.len() > MAX_ROWS {
                return Err(limits::too_many_cases());
            } else if self.columns.len() > MAX_COLUMNS {
                return Err(limits::too_many_columns());
            }
        }
        Ok(())
    }

    /// A cell that is merged over several rows shows in each of them, but only the first holds it.
    fn unmerge(&mut self, merged: &[Dimensions]) -> Result<(), Message> {
        let mut budget = Budget::default();
        for Dimensions { start: (top, column), end: (bottom, _) } in merged {
            let mut rows = self.rows.range_mut(*top..=*bottom.max(top));
            let first = rows.next().filter(|(row, _)| *row == top);
            let cell = first.and_then(|(_, cells)| cells.iter().find(|(at, _)| at == column));
            let Some(cell) = cell.cloned() else { continue };
            for (_, cells) in rows {
                budget.spend(1, cell.1.len())?;
                cells.push(cell.clone());
            }
        }
        Ok(())
    }

    /// A hidden row was filtered out or put away. A hidden column is more often the answers.
    fn conceal(&mut self, hidden: Hidden, notes: &mut Notes) {
        let is_hidden = |row: &u32| hidden.rows.contains(&row.saturating_add(1));
        let lines: Vec<_> =
            self.rows.keys().filter(|row| is_hidden(row)).map(|row| row + 1).collect();
        if !lines.is_empty() && !notes.is_overruled(Doubt::HiddenRows) {
            let note = Message::new("cases.note.hidden-rows").with("count", lines.len());
            notes.add_naming(note, &lines.iter().map(u32::to_string).collect::<Vec<_>>());
            self.rows.retain(|row, _| !is_hidden(row));
            self.left_out = hidden.rows;
        }
        let shows = |range: &std::ops::RangeInclusive<u32>| {
            let first = self.columns.range(range.start().saturating_sub(1)..).next();
            first.is_some_and(|column| column < range.end())
        };
        if hidden.columns.iter().any(shows) {
            notes.add(Message::new("cases.note.hidden-columns"));
        }
    }

    fn into_grid(self, notes: &mut Notes) -> Grid {
        if let Some((line, text)) = self.error {
            notes.add(Message::new("cases.note.error-cell").with("line", line).with("text", text));
        }
        let columns: Vec<u32> = self.columns.into_iter().collect();
        let mut grid = Grid { rows: Vec::new(), fault: self.fault };
        let mut budget = Budget::default();
        for (index, cells) in self.rows {
            let line = index as usize + 1;
            let after_gap = grid.rows.last().map_or(0, |last| last.line) + 1 < line
                && !self.left_out.contains(&index);
            let mut row = Row { line, cells: Vec::new(), width: columns.len(), after_gap };
            for (column, text) in cells {
                let at = columns.partition_point(|earlier| *earlier < column);
                row.cells.resize(row.cells.len().max(at + 1), Cell::EMPTY);
                row.cells[at] = Cell::Text(text);
            }
            if let Err(refusal) = budget.spend(row.cells.len(), 0) {
                grid.fault = Some(refusal);
                break;
            }
            grid.rows.push(row);
        }
        grid
    }
}

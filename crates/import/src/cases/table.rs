//! The shape that every format is brought into.

use reflexion_core::text::Message;

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// A key that this JSON object lacks.
    Missing,
    Text(String),
    /// A JSON value, as it was written.
    Json(String),
}

impl Cell {
    pub(crate) const EMPTY: Self = Self::Text(String::new());

    pub fn text(&self) -> &str {
        match self {
            Self::Missing => "",
            Self::Text(text) | Self::Json(text) => text,
        }
    }

    pub fn is_blank(&self) -> bool {
        self.text().trim_start().is_empty()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    /// Where the row starts, from 1.
    pub line: usize,
    /// May stop short of `width`, after the last cell that has something in it.
    pub cells: Vec<Cell>,
    /// How many cells were written, empty ones too.
    pub width: usize,
    /// An empty row stands right above.
    pub after_gap: bool,
}

impl Row {
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", Cell::text)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().filter(|cell| !cell.is_blank()).map(Cell::text)
    }
}

/// Rows that are not empty, before it is known which is the header.
#[derive(Default)]
pub struct Grid {
    pub rows: Vec<Row>,
    /// Why reading stopped early.
    pub fault: Option<Message>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Heading {
    pub text: String,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// A header, or a key of a flat object.
    Plain,
    /// A key inside `vars`, which is a variable's name already.
    InVars,
    /// A key next to `vars`.
    BesideVars,
}

#[derive(Default)]
pub struct Table {
    pub headings: Vec<Heading>,
    pub header_line: Option<usize>,
    pub rows: Vec<Row>,
    /// Why it gives no cases. The rows that could be read are still there to preview.
    pub fault: Option<Message>,
}

//! Bounds on what a file may grow to once it is read.

use reflexion_core::file::MAX_FILE_BYTES;
use reflexion_core::recipe::MAX_CASES;
use reflexion_core::text::{Message, grouped};

pub(crate) const MAX_COLUMNS: usize = 1_000;
pub(crate) const MAX_CELLS: usize = 2_000_000;
const MAX_TEXT_BYTES: usize = 100 << 20;
/// Reading stops here. The margin is for the header and what stands above it.
pub(crate) const MAX_ROWS: usize = MAX_CASES + 1_000;

/// A small file can stand for a huge table: by shared strings, long headers or sparse rows.
#[derive(Default)]
pub struct Budget {
    cells: usize,
    bytes: usize,
}

impl Budget {
    pub fn spend(&mut self, cells: usize, bytes: usize) -> Result<(), Message> {
        self.cells = self.cells.saturating_add(cells);
        self.bytes = self.bytes.saturating_add(bytes);
        if self.cells <= MAX_CELLS && self.bytes <= MAX_TEXT_BYTES {
            return Ok(());
        }
        Err(Message::new("cases.limit.table")
            .with("cells", grouped(MAX_CELLS as u64))
            .with("megabytes", MAX_TEXT_BYTES >> 20))
    }
}

pub(crate) fn too_many_cases() -> Message {
    Message::new("cases.limit.cases").with("limit", grouped(MAX_CASES as u64))
}

pub(crate) fn too_many_columns() -> Message {
    Message::new("cases.limit.columns").with("limit", grouped(MAX_COLUMNS as u64))
}

pub(crate) fn too_large_unpacked() -> Message {
    Message::new("cases.limit.unpacked").with("limit", MAX_FILE_BYTES >> 20)
}

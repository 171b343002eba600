//! A look through a workbook's zip archive, before a parser that trusts it is let in.

use std::io::Cursor;

use zip::ZipArchive;
use zip::result::ZipError;

use crate::cases::container;
use crate::cases::limits::{self, Budget};
use crate::cases::notes::Notes;
use reflexion_core::file::MAX_FILE_BYTES;
use reflexion_core::text::Message;

pub fn damaged() -> Message {
    Message::new("cases.file.damaged")
}

pub fn inspect(bytes: &[u8], notes: &mut Notes) -> Result<(), Message> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| damaged())?;
    let (mut room, mut is_workbook, mut is_unsaved) = (MAX_FILE_BYTES, false, false);
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(|error| match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
                Message::new("cases.file.password")
            }
            _ => damaged(),
        })?;
        let name = String::from_utf8_lossy(part.name_raw()).to_ascii_lowercase();
        let content = container::inflate(part, room).map_err(|_| damaged())?;
        let content = content.ok_or_else(limits::too_large_unpacked)?;
        room -= content.len();

        let xml = || String::from_utf8_lossy(&content);
        is_workbook |= name.contains("workbook") && name.ends_with(".xml");
        is_unsaved |= name.contains("worksheets/") && has_formula_without_result(&xml());
        if name.ends_with("styles.xml") {
            bound_styles(&xml())?;
        }
    }
    if is_unsaved {
        notes.add(Message::new("cases.note.formulas"));
    }
    if is_workbook { Ok(()) } else { Err(Message::new("cases.file.zip")) }
}

/// The parser copies a format and a font into every style that refers to them.
fn bound_styles(xml: &str) -> Result<(), Message> {
    const CELLS_A_STYLE: usize = 10;
    let styles = xml.matches("<xf").count() + xml.matches(":xf").count();
    let longest = xml.split('<').map(str::len).max().unwrap_or(0);
    let cost = Budget::default().spend(styles * CELLS_A_STYLE, styles.saturating_mul(longest));
    cost.map_err(|_| damaged())
}

/// Libraries write formulas without working them out, and such a cell reads as empty.
fn has_formula_without_result(xml: &str) -> bool {
    xml.split("<c ").filter_map(|cell| cell.split_once("</f>")).any(|(start, result)| {
        let is_empty = ["<v></v>", "<v/>", "<v />", "</c>"].iter().any(|it| result.starts_with(it));
        is_empty && !start.contains("t=\"str\"")
    })
}

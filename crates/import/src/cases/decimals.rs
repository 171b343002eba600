//! Whether a column of expected numbers is written `1,250.5` or `1.250,5`.

use super::notes::{Notes, short};
use super::table::Table;
use reflexion_core::cases::Doubt;
use reflexion_core::text::Message;

/// One cell such as `2,5` or `2.5` settles it for the column. `1.250` alone does not.
pub(crate) fn has_decimal_commas(table: &Table, at: usize, notes: &mut Notes) -> bool {
    let cells = || table.rows.iter().map(|row| row.text(at).trim()).filter(|cell| is_plain(cell));
    let is_decimal = |cell: &str, mark: char, other: char| {
        let Some((whole, rest)) = cell.rsplit_once(mark) else { return false };
        let digits = whole.trim_start_matches('-');
        let could_group =
            rest.len() == 3 && (1..=3).contains(&digits.len()) && !digits.starts_with('0');
        !rest.contains(other) && !whole.contains(mark) && !could_group
    };
    let has = |mark, other| cells().any(|cell| is_decimal(cell, mark, other));
    let sample = cells().find(|cell| cell.matches(['.', ',']).count() == 1);
    match (has(',', '.'), has('.', ','), sample) {
        (true, false, _) => notes.add(Message::new("cases.note.decimal-comma")),
        (false, false, Some(sample)) => {
            if !notes.is_overruled(Doubt::DecimalComma) {
                notes.add(Message::new("cases.note.decimal-point").with("text", short(sample)));
                return false;
            }
        }
        _ => return false,
    }
    true
}

/// `1.250,5` as `1250.5`.
pub(crate) fn with_point(cell: &str) -> String {
    if is_plain(cell) { cell.replace('.', "").replace(',', ".") } else { cell.to_owned() }
}

fn is_plain(cell: &str) -> bool {
    cell.ends_with(|c: char| c.is_ascii_digit())
        && cell.trim_start_matches('-').chars().all(|c| c.is_ascii_digit() || ".,".contains(c))
}

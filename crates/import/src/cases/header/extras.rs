//! Rows under the header that are no cases: units, totals, a footnote, the header again.

use super::find::SAMPLE_ROWS;
use super::shape::{column, is_number, mostly};
use crate::cases::notes::{Notes, short};
use crate::cases::table::Row;
use reflexion_core::cases::Doubt;
use reflexion_core::text::Message;

const TOTALS: &str = "total|totals|grand total|subtotal|sub-total|totaal|subtotaal|eindtotaal|\
    gesamt|summe|totale|합계|총계|소계|총합계|合計|総計|小計|合计|总计";
/// These may as well be a word to translate or define.
const SUMMARIES: &str = "sum|average|avg|mean|median|count|som|gemiddelde|평균|계|平均|計";
const UNITS: &str = "mm cm m km mg g kg ml l ms s sec min h hr hours days years kb mb gb kwh kw \
    usd eur gbp jpy krw pcs km/h m/s mph lb lbs ft yyyy-mm-dd dd/mm/yyyy mm/dd/yyyy hh:mm 원 円";
const TYPES: &str = "text string str int integer float number date bool boolean unit units";

pub(crate) fn leave_out(header: &Row, rows: &mut Vec<Row>, notes: &mut Notes) {
    let sample = &rows[rows.len().min(1)..rows.len().min(SAMPLE_ROWS)];
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    if width < 2 {
        return;
    }
    let usual =
        |at| 2 * column(&rows[..rows.len().min(SAMPLE_ROWS)], at).len() >= sample.len().max(1);
    let columns = Columns {
        usual: (0..width).map(usual).collect(),
        numeric: (0..width).map(|at| mostly(&column(sample, at), is_number)).collect(),
    };

    let mut found: Vec<Option<Message>> = vec![None; rows.len()];
    let mut is_last = true;
    for (at, row) in rows.iter().enumerate().rev() {
        found[at] = if row.cells == header.cells {
            Some(Message::new("cases.note.header-again"))
        } else if at == 0 {
            let is_units = rows.len() > 1 && columns.are_units(row);
            is_units.then(|| Message::new("cases.note.units"))
        } else if columns.is_total(row, &rows[..at], is_last && rows.len() - at < 10) {
            Some(Message::new("cases.note.total"))
        } else {
            let is_footnote = is_last && columns.is_footnote(row, &rows[at - 1]);
            is_footnote.then(|| Message::new("cases.note.footnote"))
        };
        is_last &= found[at].is_some();
    }
    if found.iter().all(Option::is_none) || notes.is_overruled(Doubt::Extras) {
        return;
    }
    let mut found = found.into_iter();
    rows.retain(|row| {
        let Some(note) = found.next().flatten() else { return true };
        let text = short(row.filled().next().unwrap_or_default());
        notes.add(note.with("line", row.line).with("text", text));
        false
    });
}

struct Columns {
    /// Most rows fill it.
    usual: Vec<bool>,
    numeric: Vec<bool>,
}

impl Columns {
    fn has_gaps(&self, row: &Row) -> bool {
        self.usual.iter().enumerate().any(|(at, usual)| *usual && row.text(at).trim().is_empty())
    }

    fn are_units(&self, row: &Row) -> bool {
        let cells = || (0..row.cells.len()).map(|at| (at, row.text(at).trim().to_lowercase()));
        let filled: Vec<_> = cells().filter(|(_, cell)| !cell.is_empty() && cell != "-").collect();
        let is_in = |list: &str, cell: &str| list.split(' ').any(|word| word == cell);
        let is_short =
            |cell: &str| cell.chars().nth(12).is_none() && !cell.starts_with(char::is_numeric);
        let is_unit = |(at, cell): &(usize, String)| {
            let inside = cell.trim_matches(['(', ')', '[', ']']);
            let is_sign = !inside.contains(char::is_alphanumeric) || inside.starts_with('°');
            let is_marked = inside.len() + 2 == cell.len() || is_sign || is_in(UNITS, inside);
            is_short(inside) && (is_marked || self.has_gaps(row)) && self.numeric[*at]
        };
        let is_type =
            |(_, cell): &(usize, String)| is_in(TYPES, cell.trim_matches(['(', ')', '[', ']']));
        filled.iter().all(|cell| is_unit(cell) || is_type(cell))
            && (filled.iter().any(is_unit) || filled.len() > 1)
    }

    fn is_total(&self, row: &Row, above: &[Row], is_last: bool) -> bool {
        let mut cells = row.filled().map(str::trim);
        let first = cells.next().unwrap_or_default();
        let label = first.split([':', '：', '(']).next().unwrap_or_default().trim();
        let is_in = |list: &str| list.split('|').any(|word| word == label.to_lowercase());
        let stands_out = row.after_gap || self.has_gaps(row);
        if !cells
            .all(|cell| cell.starts_with('=') || cell.contains(char::is_numeric) && cell.len() < 30)
        {
            false
        } else if is_in(TOTALS) {
            stands_out || is_last && (!label.starts_with(char::is_lowercase) || adds_up(row, above))
        } else if is_in(SUMMARIES) {
            is_last && (stands_out || above.len() > 1 && adds_up(row, above))
        } else {
            is_last && stands_out && above.len() > 1 && is_number(first) && adds_up(row, above)
        }
    }

    /// A lone remark that is set off from a wider table, or marked as one.
    fn is_footnote(&self, row: &Row, above: &Row) -> bool {
        let text = row.text(0).trim();
        let marks = ["# ", "* ", "Source:", "Note:", "Notes:", "Bron:", "출처", "出典", "※"];
        let is_marked = marks.iter().any(|mark| text.starts_with(mark));
        let is_set_off =
            row.after_gap && !above.after_gap && text.contains(' ') && !text.ends_with('?');
        row.cells.len() == 1 && self.has_gaps(row) && (is_marked || is_set_off)
    }
}

/// Whether one of the row's cells is the sum of those above it.
fn adds_up(row: &Row, above: &[Row]) -> bool {
    let amount = |cell: &str| cell.trim().replace([',', '$', '€', ' '], "").parse::<f64>().ok();
    (0..row.cells.len()).any(|at| {
        amount(row.text(at)).is_some_and(|total| {
            let sum: f64 = above.iter().filter_map(|other| amount(other.text(at))).sum();
            total != 0.0 && (total - sum).abs() < 0.01
        })
    })
}

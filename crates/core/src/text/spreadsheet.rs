//! Cells of CSV for Excel, none of which can become a formula.

/// Excel breaks the row at a cell of more than 32,767 UTF-16 units.
const MAX_CELL: usize = 32_767;
/// Ends a cell whose text went on.
const CUT: &str = "… [cut: too long for a cell]";

/// A user's or a model's text, whole if a cell can hold it. An apostrophe goes before what a
/// spreadsheet would run or alter.
pub fn cell(text: &str) -> String {
    let (text, mut guarded) = (text.replace('\0', ""), String::new());
    // Where the list separator is a semicolon, Excel ignores our quotes and splits at these.
    for (at, piece) in text.split_inclusive([';', '\t', '\n', '\r']).enumerate() {
        let start = piece.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let is_signed = start.starts_with(['+', '-', '@', '＋', '－', '＠']);
        let is_at_risk = start.starts_with(['=', '＝'])
            // Further on, that would mar every list. A formula that does anything has one of these.
            || is_signed && (at == 0 || start.contains(['(', '|', '!']))
            || at == 0 && (piece.starts_with(['\t', '\n', '\r']) || would_be_altered(&text));
        guarded.extend([if is_at_risk { "'" } else { "" }, piece]);
    }
    format!("\"{}\"", fitted(guarded).replace('"', "\"\""))
}

fn fitted(mut text: String) -> String {
    let first_past = |limit: usize| {
        let mut units = 0;
        text.find(|c: char| {
            units += c.len_utf16();
            units > limit
        })
    };
    if let Some(end) = first_past(MAX_CELL).and(first_past(MAX_CELL - CUT.encode_utf16().count())) {
        text.replace_range(end.., CUT);
    }
    text
}

/// Whether it would lose zeros or digits as a number, or be taken for a date.
fn would_be_altered(text: &str) -> bool {
    let is_numeric = text.starts_with(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_digit() || "-/:.,eE".contains(c));
    let survives = text.len() <= 11 && text.parse::<f64>().is_ok_and(|n| n.to_string() == text);
    is_numeric && !survives
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_can_become_a_formula_or_lose_its_digits() {
        for (text, written) in [
            ("=1+1", "'=1+1"),
            ("  =1+1", "'  =1+1"),
            ("+31 20", "'+31 20"),
            ("-5", "'-5"),
            ("@SUM(A1)", "'@SUM(A1)"),
            ("＝1", "'＝1"),
            ("\t=1", "'\t'=1"),
            ("a;=1+1", "a;'=1+1"),
            ("a;\"=1\"", "a;'\"\"=1\"\""),
            ("a\n-2+cmd|x", "a\n'-2+cmd|x"),
            ("007", "'007"),
            ("9007199254740993", "'9007199254740993"),
            ("3/4", "'3/4"),
            ("1.50", "'1.50"),
            ("18", "18"),
            ("a list\n- one\n- two", "a list\n- one\n- two"),
            ("say \"a = b\", 한글", "say \"\"a = b\"\", 한글"),
            ("", ""),
        ] {
            assert_eq!(cell(text), format!("\"{written}\""), "{text:?}");
        }
    }

    #[test]
    fn a_cell_is_cut_only_past_a_spreadsheets_limit_and_then_says_so() {
        for (piece, count, units, is_cut) in [
            ("a", 32_767, 32_767, false),
            ("한", 32_767, 32_767, false),
            ("\"", 32_767, 32_767, false),
            ("🙂", 16_383, 32_766, false),
            ("a", 32_768, 32_767, true),
            ("🙂", 16_384, 32_766, true),
            // The apostrophes count too.
            ("=", 32_767, 32_767, true),
            ("=;", 12_000, 32_767, true),
        ] {
            let written = cell(&piece.repeat(count));
            let read = written[1..written.len() - 1].replace("\"\"", "\"");
            assert_eq!(
                (read.encode_utf16().count(), read.ends_with(CUT)),
                (units, is_cut),
                "{piece}"
            );
        }
    }
}

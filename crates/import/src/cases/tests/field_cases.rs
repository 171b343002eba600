//! Test sets that broke other tools.

use super::*;

#[test]
fn a_byte_order_mark_does_not_spoil_a_quoted_header() {
    assert_eq!(vars("\u{FEFF}\"q\",\"a\"\nx,y", "a.csv"), json!([{ "q": "x", "a": "y" }]));
}

#[test]
fn a_quote_in_an_unquoted_cell_is_text_and_extra_cells_name_their_line() {
    assert_eq!(vars("q,want\nhi,{\"n\":1}", "a.csv"), json!([{ "q": "hi", "want": "{\"n\":1}" }]));
    let extra = "q,want\nhi,{\"n\":1,\"m\":2}";
    assert_refused(extra, "a.csv", "Line 2: 3 cells, but the header has 2. Quote");
}

#[test]
fn semicolons_are_detected_beside_a_decimal_comma() {
    let reading = reading("q;a\none;1,5", &Choices::default());
    assert_eq!(reading.delimiter, Some(';'));
    assert_eq!(reading.preview, [["one", "1,5"]]);
    assert_eq!(vars("q;a\none;1,5", "a.csv"), json!([{ "q": "one", "a": "1,5" }]));
}

#[test]
fn numbers_stay_text() {
    let expected = json!([{ "id": "007" }, { "id": "9007199254740993" }]);
    assert_eq!(vars("id\n007\n9007199254740993", "a.csv"), expected);
}

#[test]
fn blank_json_lines_are_skipped_and_still_counted() {
    assert_refused("{\"q\":1}\n\n[2]", "a.jsonl", "Line 3 is not an object");
}

#[test]
fn braces_in_a_cell_are_not_a_variable() {
    let task = task("Reply as {\"n\":1}. {{q}}", cases("q,other\n{{other}},no", "a.csv"));
    assert_eq!(task.prompt, "Reply as {\"n\":1}. {{other}}");
}

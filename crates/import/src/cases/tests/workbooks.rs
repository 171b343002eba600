use super::fixtures::{Book, gzip, rows, utf16, zip};
use super::*;

#[test]
fn a_sheet_gives_the_same_cases_as_csv() {
    let sheet = rows(&[
        &["", "My cases"],
        &[],
        &["", " Question ", "Note", "__Expected", ""],
        &["", "a\r\nb", "", "contains: c"],
        &["", " "],
        &["", r#"<c t="s"><v>0</v></c>"#, "007"],
    ]);
    let bytes = Book { shared: "R&amp;D", ..Book::of(sheet) }.bytes();
    let clean = cases("question,note,__expected\n\"a\nb\",,contains: c\nR&D,007,", "a.csv");
    assert_eq!(cases(&bytes, "a.xlsx"), clean);
    assert_eq!(cases(gzip(&bytes), "a.csv"), clean);
    assert_eq!(reading(&bytes, &Choices::default()).header_line, Some(3));
}

fn shown(cell: &str, format: &str, from_1904: bool) -> Value {
    let book = Book { format, from_1904, ..Book::of(rows(&[&["q"], &[cell]])) };
    vars(book.bytes(), "")[0]["q"].clone()
}

#[test]
fn numbers_read_as_excel_shows_them() {
    let examples = [
        ("42", "General", "42"),
        ("0.30000000000000004", "General", "0.3"),
        ("123456789012345", "General", "123456789012345"),
        ("1E+300", "General", "1E300"),
        ("7", "000", "007"),
        ("1234.5", "id 4", "1,234.50"),
        ("0.256", "0.0%", "25.6%"),
        ("-5", "\"$\"#,##0.00_);(\"$\"#,##0.00)", "($5.00)"),
        ("1.5", "@", "1.5"),
        ("3", ";;;", "3"),
        ("1.5", "id 12", "1 1/2"),
        ("0.5", "ss.00000000000", "0.5"),
        ("45352", "id 14", "2024-03-01"),
        ("45352", "id 31", "2024-03-01"),
        ("45352.75", "id 22", "2024-03-01 18:00"),
        ("45352", "dd/mm/yyyy", "01/03/2024"),
        ("45352", "yyyy\"년\" m\"월\" d\"일\"", "2024년 3월 1일"),
        ("0.5", "id 18", "12:00 PM"),
        ("1.5", "id 46", "36:00:00"),
        ("-1", "id 14", "-1"),
    ];
    for (number, format, expected) in examples {
        let cell = format!(r#"<c s="1"><v>{number}</v></c>"#);
        assert_eq!(shown(&cell, format, false), expected, "{format}");
    }
    assert_eq!(shown(r#"<c s="1"><v>43890</v></c>"#, "id 14", true), "2024-03-01");
    assert_eq!(shown(r#"<c t="b"><v>1</v></c>"#, "", false), "TRUE");
    assert_eq!(shown("<c><f>1+1</f><v>2</v></c>", "", false), "2");
}

#[test]
fn errors_and_formulas_without_a_result_are_noted() {
    let noted = |cell| notes(Book::of(rows(&[&["q", "a"], &["x", cell]])).bytes());
    assert!(noted(r#"<c t="e"><v>#N/A</v></c>"#).starts_with("Line 2 has a cell that shows"));
    assert!(noted(r#"<c r="B2"><f>1+1</f><v/></c>"#).starts_with("Some formulas"));
    assert_eq!(noted(r#"<c r="B2" t="str"><f>""</f><v></v></c>"#), "");
}

#[test]
fn the_first_sheet_with_a_table_is_read_unless_another_is_chosen() {
    let table = |text| rows(&[&["q", "a"], &[text, "1"]]);
    let sheets =
        vec![("Cover", rows(&[&["Cases"], &["By Ann"]])), ("One", table("a")), ("Two", table("b"))];
    let bytes = Book { sheets, ..Book::default() }.bytes();
    assert_eq!(notes(&bytes), "The sheet “One” was read, not Cover and Two.");
    let on =
        |sheet: &str| reading(&bytes, &Choices { sheet: Some(sheet.into()), ..Choices::default() });
    assert_eq!(on("Two").preview, [["b", "1"]]);
    assert_eq!(on("Cover").sheets, ["Cover", "One", "Two"]);
}

#[test]
fn a_far_cell_costs_no_more_than_a_near_one() {
    let far = r#"<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>"#;
    let bytes = Book::of(rows(&[&["q"], &["x"]]) + far).bytes();
    assert_eq!(
        vars(bytes, ""),
        json!([{ "q": "x", "column_2": "" }, { "q": "", "column_2": "1" }])
    );
}

#[test]
fn other_office_files_are_told_apart() {
    let old = [0xD0, 0xCF, 0x11, 0xE0, 0xA1, 0xB1, 0x1A, 0xE1];
    let whole = Book::of(rows(&[&["q"], &["x"]])).bytes();
    let examples = [
        (old.to_vec(), "old Excel workbook"),
        ([&old[..], &utf16("EncryptedPackage", u16::to_le_bytes)].concat(), "password"),
        (whole[..whole.len() / 2].to_vec(), "cut off or damaged"),
        (Book::of("<row><c><v>1</row>".into()).bytes(), "cut off or damaged"),
        (zip(&[("cases.csv".into(), "q\nx".into())]), "not an .xlsx workbook"),
    ];
    for (bytes, words) in examples {
        assert_refused(bytes, "a.xlsx", words);
    }
}

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::fixtures::{Book, gzip, rows, zip};
use super::*;
use reflexion_core::cases::DELIMITERS;
use reflexion_core::recipe::read_checks;
use reflexion_core::text::has_code;

const PIECES: &str = "\" \"\" , ; | { } [ ] : \\ {{q}} q é 가 1 1e999 sep= ``` \"vars\": \"assert\": \
    \"type\": __expected contains is-json ( ) #### question,answer \n \n \r \t \u{FEFF} \0";

fn assert_sound(bytes: &[u8], name: &str, choices: &Choices) {
    let reading = match read(bytes, name, choices) {
        Ok(reading) => reading,
        Err(refusal) => return assert!(has_code(&refusal.code)),
    };
    assert!(reading.preview.iter().all(|row| row.len() == reading.columns.len()));
    for case in reading.cases.unwrap_or_default() {
        let vars = case["vars"].as_object().unwrap();
        for check in read_checks(&case["checks"]).unwrap() {
            check.filled(vars).rule().unwrap();
        }
    }
}

proptest! {
    #[test]
    fn no_bytes_cause_a_panic(
        start in select(vec![&b""[..], b"PK\x03\x04", b"\x1F\x8B\x08", b"\xFF\xFE", b"{\""]),
        bytes in vec(any::<u8>(), 0..200),
    ) {
        let bytes = [start, &bytes].concat();
        assert_sound(&bytes, "", &Choices::default());
        assert_sound(&gzip(&bytes), "a.jsonl.gz", &Choices::default());
    }

    #[test]
    fn no_text_causes_a_panic_or_an_invalid_check(
        start in select(&["", "q,__expected\n", "{\"vars\":{},\"assert\":["][..]),
        pieces in vec(select(PIECES.split(' ').chain([" "]).collect::<Vec<_>>()), 0..30),
        name in select(&["", "a.csv", "a.json"][..]),
        header_line in proptest::option::weighted(0.2, 0..4usize),
        delimiter in proptest::option::weighted(0.2, select(&[',', ' ', '"', '\n', '가'][..])),
    ) {
        let choices = Choices { header_line, delimiter, ..Choices::default() };
        assert_sound((start.to_owned() + &pieces.concat()).as_bytes(), name, &choices);
    }

    #[test]
    fn no_damage_to_a_workbook_causes_a_panic(
        part: Index,
        at: Index,
        length in 0..9usize,
        patch in "[ -~]{0,4}",
    ) {
        let cells = [r#"<c r="A2" s="1"><v>1</v></c>"#, r#"<c t="s"><v>0</v></c>"#];
        let sheet = rows(&[&["q", "a"], &cells]);
        let mut parts = Book { format: "0.0", ..Book::of(sheet) }.parts();
        let mut bytes = zip(&parts);
        *at.get_mut(&mut bytes) ^= 1 << (length % 8);
        assert_sound(&bytes, "", &Choices::default());

        let (_, xml) = part.get_mut(&mut parts);
        let start = at.index(xml.len());
        xml.replace_range(start..xml.len().min(start + length), &patch);
        assert_sound(&zip(&parts), "", &Choices::default());
    }

    #[test]
    fn no_number_format_causes_a_panic(
        format in r#"([0#?.,%/;@_*\\" $€년ymdhsEeB2+-]|\[h\]|\[s\]|\[>1\]|AM/PM|0{10}|\?{8}|ss\.0|[1-9]){0,12}"#,
        number in prop_oneof![any::<f64>(), -1e5..3e6, 0.0..2.0],
    ) {
        let sheet = rows(&[&["q"], &[&format!(r#"<c s="1"><v>{number:e}</v></c>"#)]]);
        assert_sound(&Book { format: &format, ..Book::of(sheet) }.bytes(), "", &Choices::default());
    }

    #[test]
    fn quoted_cells_come_back_as_they_were(
        table in vec(["x[a-c \",;\t|\n{}가]{0,8}", "[a-c \",;\t|\n{}가]{0,8}x"], 1..6),
        delimiter in select(DELIMITERS),
    ) {
        let quoted = |cell: &String| format!("\"{}\"", cell.replace('"', "\"\""));
        let lines = table.iter().map(|[q, a]| format!("{}{delimiter}{}\r\n", quoted(q), quoted(a)));
        let text = format!("q{delimiter}a\r\n{}", lines.collect::<String>());
        let expected: Value = table.iter().map(|[q, a]| json!({ "q": q, "a": a })).collect();
        prop_assert_eq!(vars(text, "a.csv"), expected);
    }
}

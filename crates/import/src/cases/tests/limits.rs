use super::fixtures::{Book, gzip, rows, zip};
use super::*;
use crate::cases::container;
use reflexion_core::file::MAX_FILE_BYTES;
use reflexion_core::recipe::MAX_CASES;

#[test]
fn fifty_megabytes_are_the_limit_packed_or_not() {
    let mut bytes = b"q\n".to_vec();
    bytes.resize(MAX_FILE_BYTES, b'x');
    assert!(container::unpack(&bytes).is_ok());
    // A gzip file may hold several members, one after the other.
    let packed = gzip(&bytes[2..2 + (1 << 20)]).repeat(50);
    assert_eq!(container::unpack(&packed).unwrap().len(), MAX_FILE_BYTES);

    bytes.push(b'x');
    assert_refused(&bytes, "a.csv", "the limit is 50 MB");
    assert_refused([packed, gzip("x")].concat(), "a.csv.gz", "more than 50 MB");
}

#[test]
fn a_workbook_is_measured_unpacked() {
    let mut parts = Book::of(rows(&[&["q"], &["x"]])).parts();
    let used: usize = parts.iter().map(|(_, content)| content.len()).sum();
    parts.push(("padding".into(), " ".repeat(MAX_FILE_BYTES - used)));
    assert_eq!(vars(zip(&parts), ""), json!([{ "q": "x" }]));
    parts.push(("more".into(), " ".into()));
    assert_refused(zip(&parts), "", "more than 50 MB");
}

#[test]
fn twenty_thousand_cases_are_the_limit_in_every_format() {
    let formats: [fn(usize) -> Vec<u8>; 4] = [
        |count| format!("My cases\nq,a\n{}", "1,2\n\n".repeat(count)).into(),
        |count| "{\"q\":1}\n".repeat(count).into(),
        |count| json!(vec![json!({ "q": 1 }); count]).to_string().into(),
        |count| Book::of(rows(&[&["q"]]) + &"<row><c><v>1</v></c></row>".repeat(count)).bytes(),
    ];
    for file in formats {
        assert_eq!(try_cases(file(MAX_CASES), "").unwrap().len(), MAX_CASES);
        assert_refused(file(MAX_CASES + 1), "", "more than 20,000 cases");
        assert_refused(file(2 * MAX_CASES), "", "more than 20,000 cases");
    }
}

#[test]
fn json_may_be_128_levels_deep() {
    let nested =
        |levels: usize| format!("{{\"q\":{}{}}}", "[".repeat(levels - 1), "]".repeat(levels - 1));
    assert!(try_cases(nested(128), "").is_ok());
    assert_refused(nested(129), "", "more than 128 levels");
    assert_refused("[".repeat(1_000_000), "", "more than 128 levels");
    assert_refused(format!("__expected\nis-json: {}", nested(129)), "", "more than 128 levels");
}

fn header(columns: usize) -> String {
    (0..columns).map(|at| format!("c{at}")).collect::<Vec<_>>().join(",")
}

#[test]
fn a_thousand_columns_are_the_limit() {
    assert!(try_cases(header(1000) + &",".repeat(20_000) + "\nx", "").is_ok());
    assert_refused(header(1001) + "\nx", "a.csv", "more than 1,000 columns");
    let keys: Value = (0..1001).map(|at| (format!("c{at}"), 1)).collect();
    assert_refused(keys.to_string(), "", "more than 1,000 columns");
}

#[test]
fn a_small_file_cannot_stand_for_a_huge_table() {
    let long = "x".repeat(1 << 20);
    let shared = r#"<row><c t="s"><v>0</v></c></row>"#.repeat(200);
    let files: [Vec<u8>; 5] = [
        (header(1000) + &"\n1".repeat(MAX_CASES)).into(),
        (long.clone() + &"\n1".repeat(200)).into(),
        format!("q,__expected\n{long},{}", "{{q}}".repeat(200)).into(),
        format!("{{\"q\":[{}0]}}", "0,".repeat(2_000_000)).into(),
        Book { shared: &long, ..Book::of(shared) }.bytes(),
    ];
    for file in files {
        assert_refused(file, "a.csv", "the limit of 2,000,000 values or 100 MB");
    }
}

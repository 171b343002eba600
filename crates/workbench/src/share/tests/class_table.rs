//! What the table shows of each attendee, and under which number.

use super::*;
use crate::share::class;

fn line(name: &str, sender: &str, minute: u32) -> Line {
    Line::of(&hand_in(name, sender, minute, &["yes please"]))
}

fn line_of(document: &Value, name: &str, answer: &'static str) -> Line {
    let run = run_of(document, &[answer]);
    Line::of(&HandIn::new(name, name.into(), "now".into(), run).unwrap())
}

fn rows(lines: &[Line]) -> Vec<class::Row> {
    class::rows(lines, &lines[0].exercise, false)
}

/// Each row's sender and number.
fn numbered(lines: &mut [Line]) -> Vec<(String, u32)> {
    class::number(lines);
    assert_eq!(class::number(lines), [0; 0]);
    rows(lines).into_iter().map(|row| (row.line.sender, row.line.number.unwrap())).collect()
}

#[test]
fn a_hidden_name_keeps_its_number_as_hand_ins_come_and_go() {
    let (mut lines, mut wanted) = (Vec::new(), Vec::new());
    for (at, name) in (1..).zip(["a", "b", "c", "d", "e", "f"]) {
        lines.push(line(name, name, at));
        wanted.push((name.to_owned(), at));
        assert_eq!(numbered(&mut lines), wanted);
    }
    lines.extend([line("b", "b", 10), line("e", "e", 11)]);
    assert_eq!(numbered(&mut lines), wanted);
    lines.remove(0);
    assert_eq!(numbered(&mut lines), wanted[1..]);
    let hidden = class::rows(&lines, &lines[0].exercise, true);
    assert_eq!(hidden[0].line.name, "Attendee 2");
}

#[test]
fn a_row_that_comes_back_takes_no_other_rows_number() {
    let mut first = [line("a", "a", 1)];
    class::number(&mut first);
    let mut lines = vec![line("b", "b", 2)];
    assert_eq!(numbered(&mut lines), [("b".into(), 1)]);
    lines.extend(first);
    assert_eq!(numbered(&mut lines), [("a".into(), 2), ("b".into(), 1)]);
}

#[test]
fn hand_ins_from_embeds_go_by_name_and_the_earlier_ones_stay_in_reach() {
    let lines = [line("Ada", "", 1), line("ada", "", 2), line("Bo", "", 3)];
    let found: Vec<_> = rows(&lines).into_iter().map(|it| (it.line.name, it.namesakes)).collect();
    assert_eq!(found, [("ada".into(), vec![lines[0].id.clone()]), ("Bo".into(), vec![])]);
    assert_eq!(rows(&[line("Ada", "a", 1), line("Ada", "a", 2)])[0].namesakes, [""; 0]);
}

#[test]
fn the_open_fields_have_their_columns_and_locked_ones_have_none() {
    let own = edited(handout(), "/system", json!("Be kind.\nAlways."));
    let lines = [line_of(&own, "Ada", "yes please"), line_of(&handout(), "Bo", "yes")];
    let places = |fields: &[Written]| fields.iter().map(|it| it.place.clone()).collect::<Vec<_>>();
    let mut written = places(&lines[0].fields);
    written.sort();
    assert_eq!(written, ["prompt", "strategy", "system"]);
    assert_eq!(places(&class::common_fields(&rows(&lines))), ["prompt", "strategy"]);
    assert_eq!(class::common_fields(&rows(&lines[..1])), []);

    let sheet = class::spreadsheet(&rows(&lines));
    let records: Vec<_> = sheet.split_terminator("\r\n").collect();
    assert!(records[0].ends_with(r#","field_prompt","field_strategy","field_system""#), "{sheet}");
    assert!(records[1].ends_with(",\"retry\",\"Be kind.\nAlways.\""), "{sheet}");
    assert!(records[2].ends_with(r#","retry","""#), "{sheet}");
}

#[test]
fn an_answer_is_cut_only_where_a_spreadsheet_must_and_the_cut_is_marked() {
    let sheet = |length| {
        let answer = format!("yes please {}!", "x".repeat(length)).leak();
        class::spreadsheet(&rows(&[line_of(&handout(), "Ada", answer)]))
    };
    assert!(sheet(32_000).contains(&format!("{}!\"", "x".repeat(32_000))));
    assert!(sheet(33_000).contains("x… [cut"));
}

#[test]
fn a_line_that_an_earlier_release_saved_is_renewed_under_its_id() {
    let whole = hand_in("Ada", "a", 1, &["yes please"]);
    let mut saved = edited(json!(Line::of(&whole)), "/id", json!("old"));
    for key in ["version", "rewritten", "fields", "number"] {
        saved.as_object_mut().unwrap().remove(key).unwrap();
    }
    let saved: Line = serde_json::from_value(saved).unwrap();
    let renewed = saved.renewed(&whole);
    assert!(saved.is_outdated() && !renewed.is_outdated());
    assert_eq!((&*renewed.id, renewed.fields), ("old", Line::of(&whole).fields));
}

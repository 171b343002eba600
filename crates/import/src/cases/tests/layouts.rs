//! Which rows of a file are cases, and which way round its table is.

use super::fixtures::{Book, rows, zip};
use super::*;
use reflexion_core::cases::Doubt;

fn overruling(doubt: Doubt, bytes: impl AsRef<[u8]>) -> Vec<Value> {
    assert!(reading(&bytes, &Choices::default()).doubts.contains(&doubt));
    reading(bytes, &Choices { overruled: vec![doubt], ..Choices::default() }).cases.unwrap()
}

#[test]
fn json_gives_the_same_cases_in_every_orient() {
    for text in [
        r#"{"q":["a","b"],"ans":["1","2"]}"#,
        r#"{"q":{"0":"a","1":"b"},"ans":{"1":2,"0":1}}"#,
        r#"{"0":{"q":"a","ans":1},"1":{"q":"b","ans":2}}"#,
        r#"{"q":{"x":"a","y":"b"},"ans":{"x":1,"y":2}}"#,
        r#"{"x":{"q":"a","ans":1},"y":{"q":"b","ans":2}}"#,
        r#"{"columns":["q","ans"],"index":[0,1],"data":[["a",1],["b",2]]}"#,
        r#"{"columns":["q","ans"],"data":[["a",1],["b",2]]}"#,
        r#"{"schema":{"fields":[{"name":"q"}]},"data":[{"q":"a","ans":1},{"q":"b","ans":2}]}"#,
        r#"{"range":"A1:B3","values":[["q","ans"],["a","1"],["b","2"]]}"#,
        r#"[["q","ans"],["a",1],["b",2]]"#,
        "[\"q\",\"ans\"]\n[\"a\",1]\n[\"b\",2]",
    ] {
        let expected = json!([{ "q": "a", "ans": "1" }, { "q": "b", "ans": "2" }]);
        assert_eq!(vars(text, "a.json"), expected, "{text}");
    }
    assert_eq!(vars(r#"["a","b"]"#, ""), json!([{ "column_1": "a" }, { "column_1": "b" }]));
    assert_eq!(
        vars(r#"{"q":["a"],"meta":[{"n":1}]}"#, ""),
        json!([{ "q": "a", "meta": { "n": 1 } }])
    );
    assert_eq!(vars(r#"[["Why not?",1],["Who is?",2]]"#, "")[0]["column_1"], "Why not?");
}

#[test]
fn json_that_could_be_laid_out_two_ways_says_so() {
    assert_refused(r#"{"q":["a","b"],"ans":["1"]}"#, "", "“q” has 2 values and “ans” has 1");
    for one in [r#"{"q":"a","options":["x","y"]}"#, r#"{"from":{"a":1},"to":{"b":2}}"#] {
        assert_eq!(try_cases(one, "").unwrap().len(), 1);
        assert!(notes(one).starts_with("The whole file was read as one case."));
    }
    let keyed = r#"{"peru":{"city":"Lima","sea":"yes"},"mali":{"city":"Bamako","sea":"no"}}"#;
    assert_eq!(vars(keyed, "")[1], json!({ "city": "Bamako", "sea": "no" }));
    assert!(notes(keyed).contains("could name the rows or the columns"));
    assert_eq!(
        overruling(Doubt::Swapped, keyed)[0]["vars"],
        json!({ "peru": "Lima", "mali": "Bamako" })
    );
}

#[test]
fn a_first_row_that_is_like_the_others_is_a_case() {
    for text in [
        "What is 2 + 2?,3,4,5,6,B",
        "What is 2 + 2?,3,4,5,6,B\nWhich is a city?,Rome,Nile,Alps,Asia,A",
        "Which is a city?,Rome,Nile,Alps,Asia,A\nWhat is 2 + 2?,3,4,5,6,B",
        "1,2\n3,4",
        "I loved every minute.,good\nIt was far too long.,bad",
        "cat,noun\nrun,verb\ndog,noun\nsit,verb\nhat,noun",
        "Peru,icontains: lima\nMali,icontains: bamako",
        "日本の首都は？\n中国の首都は？",
    ] {
        let cases = try_cases(text, "a.csv").unwrap();
        assert_eq!(cases.len(), text.lines().count(), "{text:?}");
        assert!(notes(text).contains("Line 1 looks like a case"), "{text:?}");
    }
    for text in [
        "city,2023,2024\nRome,1,2\nOslo,3,4",
        "id,1,2\nx,5,6",
        "Who,How was your day?\nAnn,It went well.\nBo,Not so bad.",
        "Country,Capital\nPeru,Lima",
    ] {
        assert_eq!(try_cases(text, "a.csv").unwrap().len(), text.lines().count() - 1, "{text:?}");
    }
}

#[test]
fn units_totals_and_the_like_are_left_out_with_a_note_unless_they_are_kept() {
    let (header, body) = ("item,weight,price\n", "Tea,2,3.5\nRice,5,1.5\n");
    for (above, below, words) in [
        (",kg,€\n", "", "Line 2 (“kg”) looks like a row of units"),
        ("-,(stone),[pence]\n", "", "row of units"),
        ("text,int,float\n", "", "row of units"),
        ("", "Total,7,5\n", "Line 4 (“Total”) looks like a row of totals"),
        ("", "TOTAL:,,\"5,00\"\nAverage,3.5,\n", "There is 1 more like it."),
        ("", "합계,7,5\n", "row of totals"),
        ("", ",7,5\n", "row of totals"),
        ("", "\nSource: our own shop\n", "Line 5 (“Source: our own shop”) looks like a footnote"),
        ("", header, "Line 4 repeats the header"),
    ] {
        let text = format!("{header}{above}{body}{below}");
        assert_eq!(vars(&text, ""), vars(format!("{header}{body}"), ""), "{text:?}");
        assert!(notes(&text).contains(words), "{text:?}: {}", notes(&text));
        assert!(overruling(Doubt::Extras, &text).len() > 2);
    }
    for text in [
        "word,dutch\ncat,kat\nTotal,Totaal",
        "word,length\ncat,3\ndog,3\ntotal,5",
        "word,length\ncat,3\ndog,3\nMean,4",
        "q,a\nhello,hi\n1+1,2\n2+2,4",
        "q,a\nHow?,\nWhy?,2\nWho?,4",
    ] {
        assert_eq!(try_cases(text, "").unwrap().len(), text.lines().count() - 1, "{text:?}");
    }
}

#[test]
fn names_of_groups_above_the_header_are_left_out() {
    let table = "id,question,amount\n1,Why not?,2\n";
    assert_eq!(vars(format!("Details,,Values\n{table}"), ""), vars(table, ""));
}

#[test]
fn hidden_rows_are_left_out_with_a_note_unless_they_are_wanted() {
    let row = |text| rows(&[&[text, "1"]]);
    let hidden = |text| row(text).replace("<row>", "<row hidden=\"1\">");
    let cases = row("q") + &row("a") + &hidden("b") + &hidden("c") + &row("d");
    let sheets = vec![("Cover", hidden("By Ann")), ("Cases", cases.replacen(">1<", ">n<", 1))];
    let bytes = Book { sheets, ..Book::default() }.bytes();
    assert_eq!(vars(&bytes, ""), json!([{ "q": "a", "n": "1" }, { "q": "d", "n": "1" }]));
    assert!(notes(&bytes).ends_with("2 rows are hidden in the sheet and were left out: 3 and 4."));
    assert_eq!(overruling(Doubt::HiddenRows, bytes).len(), 4);
}

#[test]
fn a_merged_cell_is_in_each_of_its_rows_and_a_hidden_column_is_noted() {
    let mut parts = Book::of(rows(&[&["passage", "q"], &["Long", "a"], &["", "b"]])).parts();
    let merged = r#"</sheetData><mergeCells><mergeCell ref="A2:A3"/></mergeCells>"#;
    let columns = r#"<cols><col min="2" max="2" hidden="1"/></cols><sheetData>"#;
    parts[0].1 = parts[0].1.replace("</sheetData>", merged).replace("<sheetData>", columns);
    assert_eq!(vars(zip(&parts), "")[1], json!({ "passage": "Long", "q": "b" }));
    assert!(notes(zip(&parts)).starts_with("The sheet has hidden columns"));
}

#[test]
fn what_promptfoo_would_do_to_a_test_is_done_or_refused() {
    let test = |extra: &str| format!(r#"[{{"vars":{{"q":"a"}},"assert":["b"],{extra}}}]"#);
    for (text, words) in [
        (test(r#""options":{"transform":"output.trim()"}"#), "“options.transform” changes"),
        (test(r#""threshold":0.5"#), "Line 1, column “threshold”: promptfoo's “threshold”"),
        (test(r#""providerOutput":"b""#), "“providerOutput”"),
        ("q,__expected,__threshold\na,b,0.5".into(), "Line 2, column “__threshold”"),
        (
            format!(r#"{{"defaultTest":{{"threshold":0.5}},"tests":{}}}"#, test(r#""n":1"#)),
            "“threshold”",
        ),
    ] {
        assert_refused(&text, "", words);
        assert_eq!(overruling(Doubt::Settings, text).len(), 1);
    }
    assert!(try_cases(test(r#""threshold":1"#), "").is_ok());
    for value in [r#""file://notes.txt""#, r#"["file:///notes.txt"]"#] {
        assert_refused(
            format!(r#"{{"vars":{{"doc":{value}}}}}"#),
            "",
            "notes.txt stands for another file",
        );
    }
    assert_refused(r#"{"tests":["file://tests.csv"]}"#, "", "stands for another file");
    assert!(notes("url\nfile:///tmp/a").contains("was kept as text"));

    let config = r#"{"defaultTest":{"vars":{"q":"a","tone":"calm"},"assert":[{"type":"is-json"}]},
        "tests":[{"vars":{"q":"b"},"assert":[{"type":"no-repeats"}]}]}"#;
    let checks = json!([{ "type": "no-repeats" }, { "type": "is-json" }]);
    assert_eq!(
        cases(config, ""),
        json!([{ "vars": { "q": "b", "tone": "calm" }, "checks": checks }])
    );
}

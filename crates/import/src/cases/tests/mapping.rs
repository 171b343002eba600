use super::*;
use reflexion_core::cases::Use;

fn variable(name: &str) -> Use {
    Use::Variable(name.into())
}

fn expected(check_type: &str) -> Use {
    Use::Expected { check_type: check_type.into(), hidden: false }
}

fn mapped(text: &str, columns: Vec<Use>) -> Result<Vec<Value>, String> {
    let choices = Choices { columns: Some(columns), ..Choices::default() };
    reading(text, &choices).cases.map_err(|refusal| refusal.to_string())
}

#[test]
fn headers_take_the_recipes_spelling() {
    let choices = Choices { wanted: vec!["orderNote".into(), "ID".into()], ..Choices::default() };
    let cases = reading("Order - note,id,Other one\na,b,c", &choices).cases.unwrap();
    assert_eq!(cases[0]["vars"], json!({ "orderNote": "a", "ID": "b", "other_one": "c" }));
}

#[test]
fn the_persons_mapping_is_followed() {
    let hidden = Use::Expected { check_type: "not-contains-any".into(), hidden: true };
    let columns = vec![variable("Q"), hidden, Use::Checks { hidden: true }, Use::Skip];
    let checks = json!([
        { "type": "not-contains-any", "value": ["x", "y"], "hidden": true },
        { "type": "contains", "value": "{{Q}}", "hidden": true },
    ]);
    let cases = mapped("a;b;c;a\nHi;x, y;contains: {{a}};no", columns).unwrap();
    assert_eq!(cases, [json!({ "vars": { "Q": "Hi" }, "checks": checks })]);
}

#[test]
fn braces_in_an_expected_answer_stay_literal() {
    for answer in ["{{q}}", "\\{{q}}", "{{{q}}}", "{{{{ q }}", "a {{1}} \\{{", "contains: {{q}}"] {
        let cases = mapped(&format!("q,a\nx,{answer}"), vec![variable("q"), expected("equals")]);
        assert_eq!(task("{{q}}", cases.unwrap()).visible[0].value, answer);
    }
    let cases = mapped("q;a\nx;{\"const\":\"{{q}}\"}", vec![variable("q"), expected("is-json")]);
    assert_eq!(task("{{q}}", cases.unwrap()).visible[0].value, json!({ "const": "{{q}}" }));
}

#[test]
fn a_mapping_that_cannot_work_says_why() {
    let examples = [
        (vec![variable("q")], "The columns have changed"),
        (vec![variable("q"), variable("my name")], "“my name” cannot be a variable's name."),
        (vec![variable("q"), variable("q")], "Columns 1 and 2 would both be"),
        (vec![variable("q"), expected("similar")], "no type of check called “similar”"),
        (
            vec![variable("q"), expected("word-count")],
            "Line 2, column “a”: This check needs a whole",
        ),
    ];
    for (columns, words) in examples {
        let refusal = mapped("q,a\nx,y", columns).unwrap_err();
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn the_header_line_and_the_delimiter_can_be_chosen() {
    let first = |header_line, delimiter| {
        let choices = Choices { header_line, delimiter, ..Choices::default() };
        reading("a,b;c\nd,e;f\ng,h;i", &choices).cases.map(|cases| cases[0]["vars"].clone())
    };
    assert_eq!(first(None, Some(',')), Ok(json!({ "a": "d", "b_c": "e;f" })));
    assert_eq!(first(Some(2), Some(';')), Ok(json!({ "d_e": "g,h", "f": "i" })));
    assert_eq!(first(Some(0), None), Ok(json!({ "column_1": "a,b", "column_2": "c" })));
    assert_eq!(first(Some(usize::MAX), None).unwrap_err().code, "cases.header.past-end");
}

#[test]
fn a_broken_table_still_has_a_preview() {
    let text = format!("q,a\n{}\n{}\"open", "x".repeat(500), "1,2\n".repeat(9));
    let reading = reading(text, &Choices::default());
    assert!(reading.cases.is_err());
    assert_eq!(reading.preview.len(), 5);
    assert_eq!(reading.preview[0], ["x".repeat(120) + "…", String::new()]);
}

#[test]
fn what_was_detected_can_be_sent_back_as_choices() {
    let text = "Title\n\nQ;__expected;__prefix\nx;y;z\n";
    let first = reading(text, &Choices::default());
    assert_eq!(serde_json::from_value::<Reading>(json!(first)).unwrap(), first);
    let choices = Choices {
        encoding: first.encoding.clone(),
        delimiter: first.delimiter,
        header_line: first.header_line,
        columns: Some(first.columns.iter().map(|column| column.used_as.clone()).collect()),
        ..Choices::default()
    };
    assert_eq!(reading(text, &choices), first);
}

//! Columns of labels become one hidden `json-fields` check.

use super::*;
use reflexion_core::cases::Use;

const TICKETS: &str =
    "ID,Ticket,Team,Expected urgent,City,Customer\n1,Card declined,billing ,TRUE,,Ann";

fn for_task(wording: &str, checks: Value) -> Choices {
    let (wanted, task) = (vec!["ticket".to_owned()], checks.as_array().cloned());
    Choices { wanted, task, wording: wording.into(), ..Choices::default() }
}

fn fields(reading: &Reading) -> Vec<&str> {
    let columns = reading.columns.iter().filter(|it| matches!(it.used_as, Use::Field(_)));
    columns.map(|column| column.field.as_str()).collect()
}

fn offered(reading: &Reading) -> Vec<&str> {
    reading.columns.iter().filter(|it| it.is_label).map(|it| it.field.as_str()).collect()
}

fn mapped(text: &str, paths: &[&str]) -> Result<Vec<Value>, String> {
    let fields = paths.iter().map(|path| Use::Field((*path).into()));
    let columns = Some([Use::Variable("q".into())].into_iter().chain(fields).collect());
    reading(text, &Choices { columns, ..Choices::default() }).cases.map_err(|it| it.to_string())
}

#[test]
fn columns_that_the_task_names_are_fields_at_once() {
    let address = json!({ "properties": { "city": {}, "parent": { "$ref": "#/$defs/address" } } });
    let flat = json!({ "properties": { "isUrgent": {}, "team": {}, "address": { "properties": { "city": {} } } } });
    let nested = json!({ "properties": { "team": {}, "address": { "$ref": "#/$defs/address" } }, "$defs": { "address": address } });
    let schema = |value: Value| json!([{ "type": "is-json", "value": value }]);
    for (wording, checks, expected) in [
        (
            "Help the customer. Give the team and urgent as JSON, with no id.",
            json!([]),
            &["team", "urgent"][..],
        ),
        (
            r#"Reply to the customer as {"team": "…", "urgent": true}"#,
            json!([]),
            &["team", "urgent"],
        ),
        ("In JSON, give the customer a `team`.", json!([]), &["team"]),
        ("JSON for the customer", schema(flat), &["team", "address.city"]),
        // Which of its many cities is meant cannot be told.
        ("", schema(nested), &["team"]),
        ("Which team should help this customer?", json!([]), &[]),
    ] {
        assert_eq!(fields(&reading(TICKETS, &for_task(wording, checks))), expected, "{wording}");
    }

    let read = reading(TICKETS, &for_task("JSON with team, urgent and city", json!([])));
    let labels = json!({ "team": "billing", "urgent": "TRUE", "city": "" });
    let case = json!({
        "vars": { "id": "1", "ticket": "Card declined", "customer": "Ann" },
        "checks": [{ "type": "json-fields", "value": labels, "hidden": true }],
    });
    assert_eq!(offered(&read), [""; 0]);
    assert_eq!(read.cases.unwrap(), [case]);
}

#[test]
fn spare_columns_are_offered_and_one_name_in_common_with_another_task_is_chance() {
    let read = reading(TICKETS, &for_task("Route it.", json!([])));
    assert_eq!(offered(&read), ["team", "urgent", "city", "customer"]);
    let other = Choices { wanted: vec!["note".into()], ..for_task("JSON with city", json!([])) };
    assert_eq!(fields(&reading(TICKETS, &other)), [""; 0]);
    assert_eq!(offered(&reading("Ticket,Answer\nHi,yes", &for_task("", json!([])))), [""; 0]);
}

#[test]
fn a_label_is_taken_as_it_was_typed() {
    let verdict = |text, paths, answer| {
        let task = task("{{q}}", mapped(text, paths).unwrap());
        reflexion_checks::run(answer, &task.hidden[1]).is_pass()
    };
    assert!(verdict("q,a,b\nx,{{q}},007", &["a", "b"], r#"{"a": "{{q}}", "b": "007"}"#));
    assert!(verdict("q;a;b\nx;12,50;1,2", &["a", "b"], r#"{"a": 12.5, "b": [1, 2]}"#));
    let objects = r#"[{"q": "x", "a": [1], "b": null}, {"q": "y", "b": 2}]"#;
    let cases = mapped(objects, &["a", "b"]).unwrap();
    let labels = Vec::from_iter(cases.iter().map(|case| case["checks"][0]["value"].clone()));
    assert_eq!(labels, [json!({ "a": [1], "b": "" }), json!({ "b": "2" })]);
}

#[test]
fn a_bad_label_or_path_is_refused_with_its_place() {
    for (text, paths, cause) in [
        ("q,a,b\nx,1,2\ny,#N/A,2", ["a", "b"], "Line 3, column “a”: #N/A"),
        ("q,a,b\nx,1,2", ["a", " a"], "Columns 2 and 3 would both be the field “a”"),
        ("q,a,b\nx,1,2", ["a", "b[*]"], "“b[*]” does not name one field"),
    ] {
        let refusal = mapped(text, &paths).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

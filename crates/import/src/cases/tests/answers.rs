//! Expected answers stay out of the loop, and a row that cannot run is named.

use super::*;
use reflexion_core::cases::names::title;
use reflexion_core::cases::{Doubt, Use, sight};

/// As the dialog reads it, for a task with these variables and shared checks.
fn for_task(text: &str, wanted: &[&str], checks: Value, overruled: &[Doubt]) -> Reading {
    let wanted = wanted.iter().map(ToString::to_string).collect();
    let (task, overruled) = (checks.as_array().cloned(), overruled.to_vec());
    reading(text, &Choices { wanted, task, overruled, ..Choices::default() })
}

#[test]
fn every_imported_check_but_one_of_format_starts_hidden() {
    let own = |check: Value| json!({ "vars": { "q": "x", "label": "y" }, "assert": [check] });
    for (file, hidden) in [
        ("q,__expected\nx,Paris".into(), true),
        ("q,Expected\nx,icontains: Paris".into(), true),
        ("q,__expected\nx,grade: It says Paris".into(), true),
        ("q,__expected\nx,not-contains: Rome".into(), true),
        ("q,label,__expected\nx,y,fn: output == context.vars.label".into(), true),
        (own(json!({ "type": "regex", "value": "^B" })).to_string(), true),
        (own(json!({ "type": "is-json", "value": { "const": 4 } })).to_string(), true),
        (json!({ "vars": {}, "checks": [{ "type": "equals", "value": 1 }] }).to_string(), true),
        ("q,__expected\nx,is-json".into(), false),
        (own(json!({ "type": "is-json", "value": { "type": "array" } })).to_string(), false),
        (own(json!({ "type": "word-count", "value": 3 })).to_string(), false),
        (own(json!({ "type": "equals", "value": 3, "hidden": false })).to_string(), false),
        (own(json!({ "type": "equals", "value": 3, "reveal": false })).to_string(), false),
    ] {
        assert_eq!(cases(&file, "")[0]["checks"][0]["hidden"] == true, hidden, "{file}");
    }
}

#[test]
fn a_column_of_answers_is_proposed_as_a_hidden_check_and_never_as_the_prompt() {
    for (text, kind) in [
        ("Country,Answer\nPeru,The city of Lima", Some("exact-match")),
        ("Country,Ground truth\nPeru,\"1,200\"", Some("final-number")),
        ("Country,label\nPeru,007", Some("exact-match")),
        ("Country,ideal\nPeru,It lies on the west coast of South America.", None),
    ] {
        let reading = for_task(text, &[], json!([]), &[]);
        assert_eq!(reading.prompt.unwrap(), "{{country}}");
        match kind {
            Some(kind) => assert_eq!(
                reading.columns[1].used_as,
                Use::Expected { check_type: kind.into(), hidden: true }
            ),
            None => assert_eq!(reading.columns[1].used_as, Use::Variable("ideal".into())),
        }
    }
    let script = json!([{ "type": "javascript", "value": "output == context.vars.Label" }]);
    let cases = for_task("q,label\nx,y", &["q"], script, &[]).cases.unwrap();
    assert_eq!(cases, [json!({ "vars": { "q": "x", "Label": "y" }, "checks": [] })]);
}

#[test]
fn expected_numbers_are_read_in_their_columns_notation() {
    for (cells, overruled, expected, noted) in [
        (["2,5", "1.250"], &[][..], ["2.5", "1250"], "decimal comma"),
        (["1.234,567", "7"], &[], ["1234.567", "7"], "decimal comma"),
        (["2.5", "1.250"], &[], ["2.5", "1.250"], ""),
        (["1.250", "7"], &[], ["1.250", "7"], "“1.250” can be read in two ways"),
        (["1.250", "7"], &[Doubt::DecimalComma], ["1250", "7"], ""),
    ] {
        let text = format!("q;answer\na;{}\nb;{}\nc;3", cells[0], cells[1]);
        let reading = for_task(&text, &[], json!([]), overruled);
        let cases = reading.cases.unwrap();
        assert_eq!(
            [0, 1].map(|at| &cases[at]["checks"][0]["value"]),
            expected.map(Value::from).each_ref()
        );
        let notes: String = reading.notes.iter().map(ToString::to_string).collect();
        assert!(notes.contains(noted) && notes.is_empty() == noted.is_empty(), "{text:?}: {notes}");
    }
}

#[test]
fn a_list_of_answers_is_any_of_them() {
    let exact = Use::Expected { check_type: "exact-match".into(), hidden: true };
    let choices = Choices { columns: Some(vec![Use::Skip, exact]), ..Choices::default() };
    let cases = reading(r#"[{"q":"x","answers":["Rome","Roma"]}]"#, &choices).cases.unwrap();
    assert_eq!(cases[0]["checks"][0]["value"], json!(["Rome", "Roma"]));
}

#[test]
fn a_tasks_check_that_reads_an_imported_label_is_found() {
    let checks = json!([
        { "type": "contains", "value": "{{q}}" },
        { "type": "python", "value": "output == context['vars']['label']" },
        { "type": "equals", "value": "{{label}}", "reveal": false },
    ]);
    let case = json!({ "vars": { "q": "x", "label": "y" } });
    let (places, names) =
        sight::label_readers(&json!({ "prompt": "{{q}}", "checks": checks }), &case);
    assert_eq!(Vec::from_iter(places.iter().map(|place| place.pointer())), ["/checks/1"]);
    assert_eq!(names, ["label"]);
}

#[test]
fn a_format_check_steers_by_no_answer_and_right_or_wrong_does() {
    for cell in ["Lima", "final-number: 4", "python-tests: assert f()", "icontains: a"] {
        let mut document =
            json!({ "prompt": "{{q}}", "cases": cases(format!("q,__expected\nx,{cell}"), "") });
        let (recipe, problems) = Recipe::read_leniently(&document);
        assert_eq!(problems[0].message.code, "recipe.only-hidden");

        document["checks"] = json!([sight::format_check(recipe.checks_of(0).next())]);
        assert!(!Recipe::read(&document).unwrap().is_steered_by_answer(), "{cell}");

        sight::right_or_wrong(&mut document["cases"][0]);
        let recipe = Recipe::read_leniently(&document).0;
        assert!(recipe.is_steered_by_answer() && !recipe.task(0).visible[1].reveal, "{cell}");
        assert_eq!(sight::steering_checks(&recipe)[0].pointer(), "/cases/0/checks/0");
    }
}

#[test]
fn a_row_that_cannot_run_is_named_and_can_be_left_out() {
    let number = json!([{ "type": "final-number", "value": "{{n}}" }]);
    let script = json!([{ "type": "javascript", "value": "output == context.vars.label" }]);
    let none = || json!([]);
    for (text, wanted, checks, words) in [
        ("q,answer\nx,1\ny,", &[][..], none(), "Line 3, column “answer”: The cell is empty"),
        ("q,__expected\nx,1\ny,", &["q"], none(), "Line 3, column “__expected”: The cell is empty"),
        ("q,answer\nx,a\ny,#N/A", &[], none(), "Line 3, column “answer”: #N/A is a spreadsheet's"),
        ("q,__expected\nx,1\ny,final-number: (28)", &[], none(), "Line 3, column “__expected”"),
        ("q,__expected\nx,1\ny,regex: (", &[], none(), "Line 3, column “__expected”"),
        ("q,answer\nx,1\n,2", &[], none(), "Line 3: There is no value for “q”"),
        ("{\"q\":1,\"c\":2}\n{\"q\":1}", &["q", "c"], none(), "Line 2: There is no value for “c”"),
        ("[{\"q\":1},{\"p\":1}]", &["q"], none(), "Line 1: Case 2: There is no value for “q”"),
        ("q,n\nx,1\ny,(28)", &["q", "n"], number, "Line 3: "),
        ("q,label\nx,1\ny,", &["q"], script, "Line 3: There is no value for “label”"),
        ("q\nx\nfile://a.txt", &[], none(), "Line 3, column “q”: file://a.txt stands for another"),
    ] {
        let refused = for_task(text, wanted, checks.clone(), &[]);
        let refusal = refused.cases.expect_err(text).to_string();
        assert!(refusal.starts_with(words), "{text:?}: {refusal}");
        assert_eq!(refused.doubts, [Doubt::Unusable]);
        let rest = for_task(text, wanted, checks, &[Doubt::Unusable]);
        assert_eq!(rest.cases.unwrap().len(), 1);
        assert!(rest.notes.iter().any(|note| note.to_string().contains(words)), "{text:?}");
    }
}

#[test]
fn all_rows_that_cannot_run_are_named_at_once() {
    let text = "q,__expected\na,contains:\nb,fine\nc,bleu: x";
    assert_refused(text, "", "2 rows cannot run (lines: 2 and 4).\nLine 2, column");
    assert_refused(text, "", "\nLine 4, column");
}

#[test]
fn a_row_needs_no_check_of_its_own_under_a_task_that_has_one() {
    let reading = for_task("q,__expected\nx,1\ny,", &["q"], json!([{ "type": "is-json" }]), &[]);
    assert_eq!(reading.cases.unwrap().len(), 2);
}

#[test]
fn a_title_loses_only_the_files_endings() {
    for (name, expected) in [
        ("Q3 v1.2 eval.xlsx", "Q3 v1.2 eval"),
        ("test.v2.jsonl.GZ", "test.v2"),
        ("gpt-4.1", "gpt-4.1"),
        ("Dr. No's cases", "Dr. No's cases"),
        ("", ""),
    ] {
        assert_eq!(title(name), expected);
    }
}

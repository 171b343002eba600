use super::*;

const EVAL: &str = r#"{"input": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "2+2?"}], "ideal": "four"}"#;

#[test]
fn an_eval_is_one_case_whose_input_is_sent_as_turns() {
    let list = &EVAL[10..EVAL.find(']').unwrap() + 1];
    let sheet = format!("input,ideal\n\"{}\",four", list.replace('"', "\"\""));
    for (text, name) in [(EVAL, "a.jsonl"), (EVAL, "a.json"), (EVAL, ""), (&*sheet, "a.csv")] {
        let found = cases(text, name);
        assert_eq!(found.as_array().unwrap().len(), 1, "{name}");
        let task = task("{{input}}", found);
        assert_eq!((&*task.turns[0].content, &*task.prompt), ("Be brief.", "2+2?"), "{name}");
        assert!(notes(text).contains("input is a list of messages"), "{name}");
    }
    let elsewhere = sheet.replacen("input", "log", 1);
    assert_eq!(vars(elsewhere, "a.csv")[0]["log"], list);
}

#[test]
fn any_of_an_evals_ideal_answers_is_expected() {
    let text = format!("{EVAL}\n{}", EVAL.replace(r#""four""#, r#"["4", "four"]"#));
    let read = reading(text, &Choices { task: Some(Vec::new()), ..Choices::default() });
    assert_eq!(read.prompt.unwrap(), "{{input}}");
    let expected = json!([{ "type": "exact-match", "value": ["4", "four"], "hidden": true }]);
    assert_eq!(read.cases.unwrap()[1]["checks"], expected);
}

#[test]
fn a_row_needs_what_a_path_leads_to_and_not_what_is_optional() {
    let choices = Choices {
        wanted: vec!["user.name".into(), "note".into()],
        optional: vec!["note".into()],
        task: Some(vec![json!({ "type": "no-repeats" })]),
        ..Choices::default()
    };
    let rows = "{\"user\": {\"name\": \"Ada\"}, \"note\": \"x\"}\n{\"user\": {\"name\": \"Bo\"}}";
    assert_eq!(reading(rows, &choices).cases.unwrap().len(), 2);
    let refusal =
        reading(rows.replace("name\": \"Bo", "nick\": \"Bo"), &choices).cases.unwrap_err();
    assert!(refusal.to_string().contains("user.name"), "{refusal}");
}

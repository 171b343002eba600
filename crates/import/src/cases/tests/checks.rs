use super::*;

fn with_expected(cell: &str) -> String {
    format!("Q,__expected\nx,\"{}\"\n", cell.replace('"', "\"\""))
}

#[test]
fn expected_cells_follow_promptfoo() {
    let check = |kind: &str, value: Value| json!({ "type": kind, "value": value });
    let examples = [
        (" Paris ", check("equals", json!("Paris"))),
        ("007", check("equals", json!("007"))),
        ("Note: 12:30", check("equals", json!("Note: 12:30"))),
        ("Cost: $5", check("equals", json!("Cost: $5"))),
        ("human", check("equals", json!("human"))),
        ("equals: cost: 5", check("equals", json!("cost: 5"))),
        ("equals:", check("equals", json!(""))),
        ("contains:a, b", check("contains", json!("a, b"))),
        ("not-icontains: sorry", check("not-icontains", json!("sorry"))),
        ("contains-any: a, b,c", check("contains-any", json!(["a", "b", "c"]))),
        ("contains-all: [\"a, b\"]", check("contains-all", json!(["a, b"]))),
        ("contains-all:\"2,000\",left", check("contains-all", json!(["2,000", "left"]))),
        ("regex: ^\\d{2}:\\d+$", check("regex", json!("^\\d{2}:\\d+$"))),
        ("is-json", json!({ "type": "is-json" })),
        ("not-contains-json", json!({ "type": "not-contains-json" })),
        ("is-json: {\"type\":\"array\"}", check("is-json", json!({ "type": "array" }))),
        ("word-count: {\"max\":5}", check("word-count", json!({ "max": 5 }))),
        ("levenshtein(2): a", json!({ "type": "levenshtein", "value": "a", "threshold": 2 })),
        ("levenshtein: a", json!({ "type": "levenshtein", "value": "a", "threshold": 0 })),
        ("llm-rubric(0.5): a", json!({ "type": "llm-rubric", "value": "a", "threshold": 0.5 })),
        ("grade: is kind", check("llm-rubric", json!("is kind"))),
        ("fn: output > 1", check("javascript", json!("output > 1"))),
        ("eval:output", check("javascript", json!("output"))),
        ("python: len(output) < 9", check("python", json!("len(output) < 9"))),
        ("final-number: 1,000", check("final-number", json!("1,000"))),
        ("contains: {{ Q }}", check("contains", json!("{{q}}"))),
    ];
    for (cell, mut expected) in examples {
        if !["json", "word-count"].iter().any(|format| cell.contains(format)) {
            expected["hidden"] = true.into();
        }
        let cases = cases(with_expected(cell), "a.csv");
        assert_eq!(cases, json!([{ "vars": { "q": "x" }, "checks": [expected] }]), "{cell}");
        task("{{q}}", cases);
    }
}

#[test]
fn levenshtein_in_a_cell_fails_another_short_word() {
    let task = task("{{q}}", cases(with_expected("levenshtein: Paris"), ""));
    let passes = |answer| reflexion_checks::run(answer, &task.hidden[1]).is_pass();
    assert_eq!(["Paris", "Pariss", "Rome"].map(passes), [true, false, false]);
}

#[test]
fn a_check_that_cannot_run_here_is_named_with_its_line() {
    let examples = [
        ("similar(0.8): Paris", "“similar” is a promptfoo check"),
        ("similar:cosine(0.8): Paris", "“similar” is a promptfoo check"),
        ("not-is-refusal", "“not-is-refusal” is a promptfoo check"),
        ("latency(1000)", "“latency” is a promptfoo check"),
        ("factuality: It is Paris", "“factuality” is a promptfoo check"),
        ("file://check.py", "This check refers to file://check.py"),
        ("python: file://check.py", "This check refers to file://check.py"),
        ("contains: {{other}}", "A check uses {{other}}"),
        ("contains:", "This check needs a value."),
        ("is-json: {", "The schema is not valid JSON."),
        ("llm-rubric(7): kind", "Expected a number from 0 to 1"),
    ];
    for (cell, words) in examples {
        let words = format!("Line 2, column “__expected”: {words}");
        assert_refused(with_expected(cell), "a.csv", &words);
    }
}

#[test]
fn what_promptfoo_would_do_otherwise_is_noted() {
    let examples = [
        ("contians: a", "Line 2: “contians” is not a type of check"),
        ("Contains: a", "Line 2: “Contains” is not a type of check"),
        ("levenshtein: a", "allows no edits"),
        ("", "Line 2 has no check of its own."),
    ];
    for (cell, words) in examples {
        assert!(notes(with_expected(cell)).contains(words), "{cell}");
    }
}

#[test]
fn every_expected_column_gives_a_check_and_other_reserved_ones_a_note() {
    let text = "q,__expected1,__expected2,__expected2,__prefix,__metadata:topic\nx,a,,b,Hi,maths";
    let checks =
        ["a", "b"].map(|value| json!({ "type": "equals", "value": value, "hidden": true }));
    assert_eq!(cases(text, ""), json!([{ "vars": { "q": "x" }, "checks": checks }]));
    assert_eq!(notes(text), "Left out of the cases: __prefix and __metadata:topic.");
}

#[test]
fn a_script_keeps_the_spelling_that_it_reads() {
    let text = "userName,City,__expected\nAnn,Rome,fn: output == context.vars.userName";
    assert_eq!(vars(text, ""), json!([{ "userName": "Ann", "city": "Rome" }]));
}

#[test]
fn humaneval_runs_its_own_tests_and_keeps_its_solution_back() {
    let (prompt, test) =
        ("def f(a):\n    \"{{a}}\"\n", "def check(candidate):\n    assert {{b}}\n");
    let row = json!({
        "task_id": "T/0", "prompt": prompt, "entry_point": "f",
        "canonical_solution": "    return a", "test": test,
    });
    let reading = reading(row.to_string(), &Choices::default());
    assert_eq!(reading.format.to_string(), "HumanEval");
    let cases = reading.cases.unwrap();
    assert_eq!(cases[0]["vars"], json!({ "task_id": "T/0", "prompt": prompt, "entry_point": "f" }));
    let task = task(&reading.prompt.unwrap(), cases);
    assert!(task.prompt.contains(prompt));
    let check = json!({ "type": "python-tests", "value": test, "setup": prompt, "entry_point": "f", "hidden": true });
    assert_eq!((task.visible.len(), json!(task.hidden[1])), (0, check));
}

#[test]
fn gsm8k_expects_the_number_after_its_mark() {
    let lines = r#"{"question": "How many?", "answer": "Add them.\n#### -1,200"}"#;
    let check = json!({ "type": "final-number", "value": "-1,200", "hidden": true });
    let expected = json!([{ "vars": { "question": "How many?" }, "checks": [check] }]);
    assert_eq!(cases(lines, "test.jsonl"), expected);
    assert_eq!(cases("Question;Answer\nHow many?;\"Add them.\n#### -1,200\"", ""), expected);

    let unmarked = format!("{lines}\n{}", json!({ "question": "And now?", "answer": "7" }));
    assert_refused(unmarked, "", "Line 2, column “answer”: This answer does not end in ####");
    assert_eq!(vars("question,answer\nWhy?,#### Reasons", "")[0]["answer"], "#### Reasons");
}

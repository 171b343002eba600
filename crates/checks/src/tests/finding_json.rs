use super::*;

#[test]
fn a_fragment_of_broken_json_or_a_draft_is_never_taken() {
    let taken: Vec<_> = [
        r#"{"a": {"n":1},}"#,
        r#"{"a": {"n":1}"#,
        r#"[{"n":1}, {"n":2}"#,
        r#"[{"n":1} {"n":2}"#,
        r#"{a: {"n":1}}"#,
        r#"{a: {"n":1}"#,
        r#"{a: two words, b: {"n":1}"#,
        "{\n#note\n\"a\": {\"n\":1}",
        "[1,\n\noops,\n\n{\"n\":1},",
        r#"{first name: {"n":1}}"#,
        r#"{'a': {"n":1}}"#,
        r#"{'a': '}', 'b': {"n":1}}"#,
        r#"{“a”: {"n":1}}"#,
        r#"{"a": oops, "b": {"n":1}}"#,
        r#"{"a": not sure, "b": {"n":1}"#,
        r#"{"a": "[1]" x}"#,
        r#"{"a" {"n":1}}"#,
        r#"{{"n":1}}"#,
        r#"[oops, {"n":1}]"#,
        r#"[oops, "see [1] here"]"#,
        r#"[True, {"n":1}"#,
        r#"[..., {"n":1}]"#,
        r#"{"a": [1}, "b": {"n":1}}"#,
        r#"{"a": 1], "b": {"n":1}}"#,
        r#"{"a": 1}, "b": {"n":1}}"#,
        r#""a": {"n":1}, "b": 2}"#,
        r#"{"a": "</think>", "b": {"n":1},}"#,
        r#"{"a": "say "hi" now", "b": {"n":1}}"#,
        "{ // it's } here\n \"a\": {\"n\":1}}",
        "{\"a\": 1, /* ] } */ \"b\": {\"n\":1}}",
        "[ // items\n{\"n\":1}]",
        "{\"a\": \"one\ntwo }\", \"b\": [1]}",
        "{\"a\": \"cut off\n[1] here",
        "[\n{\"a\":oops},\n{\"n\":1},\n",
        "{\"a\": oops,\n\n\"b\":\n\n{\"n\":1}}",
        "```json\n{\"a\": {\"n\":1}\n```",
        r#"<think>{"n":1}"#,
        r#"<thinking>{"n":1}</thinking> no idea"#,
        r#"maybe {"n":1}</think> no idea"#,
    ]
    .into_iter()
    .filter(|answer| run(answer, &check("contains-json", Value::Null)).outcome != Outcome::Failed)
    .collect();
    assert_eq!(taken, [""; 0]);
}

#[test]
fn prose_and_broken_blocks_do_not_hide_good_json() {
    let hidden: Vec<_> = [
        "Sure :-[ here @",
        "Sure :-[ here @ :-]",
        "use { to open. @",
        "use { to open: @ and } to close",
        "Start with \"{\" and go on. @",
        "Start with '[', it's easy: @",
        "It's 5\" long [isn't it? @",
        "See [the docs](https://example.com/a_[b]) for @",
        "In [0, 1) we get @",
        "[2024-01-01 log] @",
        "{\"a\":1,} @",
        "{\"a\":[1,2} @",
        "{'a': 1}\n@",
        "{\"a\": 1\n@",
        "{\"a\": 1 Sorry, corrected: @",
        "{\"a\": {\"b\": 1}\n\nThat's wrong. Again:\n@",
        "{\"a\": [1,\nCorrected: @",
        "```json\n{\"a\": \"cut\n```\nAgain:\n```json\n@\n```",
        "maybe {\"n\":0, \"more\":2} or {\"n\": </think>@",
        "maybe {\"n\":0, \"more\":2} or {\"n\":\"</think>@",
        "@ <think>or {\"n\":0, \"more\":2}",
        "I use no `<think>` tag. @",
        "é한 @ 🙂",
    ]
    .into_iter()
    .filter(|template| {
        let answer = template.replace('@', r#"{"n":1}"#);
        picked(&answer, &run(&answer, &check("contains-json", Value::Null))) != Some(r#"{"n":1}"#)
    })
    .collect();
    assert_eq!(hidden, [""; 0]);
}

#[test]
fn reasoning_tags_inside_a_string_are_text() {
    for json in [r#"{"n":1,"t":"<think>"}"#, r#"{"n":1,"t":"a</think>b"}"#] {
        expect("is-json", needs_n(), json, &[]);
        expect("contains-json", needs_n(), &format!("Here: {json}"), &[]);
    }
}

#[test]
fn any_fit_passes_and_otherwise_the_longest_is_reported() {
    expect("contains-json", needs_n(), r#"{"example": true} {"n":1}"#, &[]);
    expect("contains-json", needs_n(), r#"[1] {"n":22} {}"#, &[("n is 22; it must be 1.", "22")]);
    let text = "The answer has no JSON object or array; it must have one.";
    expect("contains-json", Value::Null, "42", &[(text, "42")]);
}

#[test]
fn syntax_errors_are_named_and_placed() {
    for (answer, marked, text) in [
        ("{'n': 1}", "'", "1, column 2: it uses single quotes; they must be double quotes"),
        ("{\n  né: 1}", "né", "2, column 3: a key has no quotes; it must be written \"né\""),
        ("{\"é\": True}", "True", "1, column 7: True is not JSON; it must be true"),
        ("[None]", "None", "1, column 2: None is not JSON; it must be null"),
        ("[1 // one\n]", "//", "1, column 4: there is a comment; JSON allows none"),
        ("[1 2]", "2", "1, column 4: there is \"2\" where a comma or ] must be"),
        ("[a, b]", "a", "1, column 2: \"a\" is not a value; text must be in double quotes"),
        (
            "{\"n\": [1\n",
            "1",
            "1, column 8: it stops before it is complete; every quote, brace and bracket must be closed",
        ),
        (
            r#"["\ud83d"]"#,
            r"\ud83d",
            r#"1, column 3: "\ud83d" is only half of a character; write the character itself"#,
        ),
    ] {
        let text = format!("The JSON is broken at line {text}.");
        expect("is-json", Value::Null, answer, &[(&text, marked)]);
        expect("contains-json", Value::Null, answer, &[(&text, marked)]);
    }
}

#[test]
fn strict_json_reports_the_wrapping_and_the_contents_together() {
    let before = "The text \"Sure:\" comes before the JSON; the answer must be only the JSON.";
    let after = "The text \"Bye.\" comes after the JSON; the answer must be only the JSON.";
    let all = [(before, "Sure:"), (after, "Bye."), ("n is 2; it must be 1.", "2")];
    expect("is-json", needs_n(), "Sure: {\"n\":2}\nBye.", &all);
    let plain = "The answer is the plain text \"No.\"; it must be JSON.";
    expect("is-json", Value::Null, "No.", &[(plain, "No.")]);
    expect("is-json", Value::Null, " ", &[("The answer is empty; it must have JSON.", "")]);
    for answer in [" 42\n", "null", "\"text\""] {
        expect("is-json", Value::Null, answer, &[]);
    }
}

#[test]
fn negation_says_what_was_found() {
    expect("not-is-json", Value::Null, " [1] ", &[("The answer is JSON; it must not be.", "[1]")]);
    expect("not-is-json", Value::Null, "see [1]", &[]);
    expect("not-is-json", needs_n(), "[1]", &[]);
    let text = "The answer has the JSON [1]; it must have none.";
    expect("not-contains-json", Value::Null, "see [1]", &[(text, "[1]")]);
    expect("not-contains-json", needs_n(), "see [1]", &[]);
}

#[test]
fn what_is_past_a_limit_fails_even_when_negated() {
    let deep = format!("{}{}", "[".repeat(129), "]".repeat(129));
    let too_deep = "The JSON cannot be read at line 1, column 129: \
        it is nested more than 128 levels deep, which is the limit.";
    let too_large = "The JSON cannot be read at line 1, column 2: \
        the number \"1e999\" is too large; the limit is about 1.8e308.";
    for name in ["is-json", "contains-json", "not-is-json", "not-contains-json"] {
        expect(name, Value::Null, &deep, &[(too_deep, "[")]);
        expect(name, Value::Null, "[1e999]", &[(too_large, "1e999")]);
    }
}

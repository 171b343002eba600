use super::*;

#[test]
fn a_slip_is_named_with_its_line_and_column() {
    for (text, line, column, code) in [
        ("a: {{name}}", 1, 4, "yaml.quote-template"),
        ("a: 1\nb: {{ name }} is here", 2, 4, "yaml.quote-template"),
        ("a:\n  - {{x}}: y", 2, 5, "yaml.quote-template"),
        ("a: Note: {{x}}", 1, 8, "yaml.quote-colon"),
        ("한글: Answer this:\nb: 1", 1, 16, "yaml.quote-colon"),
        ("prompt: Find order #19 today", 1, 9, "yaml.quote-hash"),
        ("a: 1\n  b: 2", 2, 4, "yaml.stray-colon"),
        ("a:\u{a0}1\nb: 2", 1, 3, "yaml.no-break-space"),
        ("```yaml\na: 1\nb:2\n```", 3, 1, "yaml.no-colon"),
        ("a: 1\nb:2", 2, 1, "yaml.no-colon"),
        ("a:\n\tb: 1", 2, 2, "yaml.tab"),
        ("a: |\n\tx", 2, 1, "yaml.tab"),
        ("a:\n    b: 1\n  c: 2", 3, 3, "yaml.indentation"),
        ("a: 1\nb: 'x\nc: 2", 2, 4, "yaml.unclosed-quote"),
        ("a: \"x\nb: 1\nc: \"y\"", 1, 4, "yaml.unclosed-quote"),
        ("a: 'it's'", 1, 8, "yaml.after-quote"),
        ("a: [x] y", 1, 8, "yaml.after-value"),
        ("a: \"\\d+\"", 1, 4, "yaml.escape"),
        ("a: {b: Note: x}", 1, 12, "yaml.comma"),
        ("a: > 5", 1, 4, "yaml.block-header"),
        ("a: **bold**", 1, 4, "yaml.unknown-alias"),
        ("a: &x [*x]", 1, 8, "yaml.alias-loop"),
        ("<<: 1", 1, 1, "yaml.merge"),
        ("[a]: 1", 1, 1, "yaml.key-not-text"),
        ("a: 1\n---\nb: 2", 3, 1, "yaml.several-documents"),
    ] {
        let expected =
            format!("Line {line}, column {column}: {}", reflexion_core::text::english()[code]);
        assert_eq!(read(text).unwrap_err().to_string(), expected, "{text:?}");
    }
}

#[test]
fn refusals_name_what_they_are_about() {
    let twice = "The key “1” is already on line 1. Keep one of the two.";
    let quote = |sign| format!("A value that starts with {sign} needs quotes around all of it.");
    for (text, expected) in [
        ("1: a\nb: 2\n'1': c", format!("Line 3, column 1: {twice}")),
        ("{\"1\": 1, \"1\": 2}", format!("Line 1, column 10: {twice}")),
        ("a: !important", format!("Line 1, column 4: {}", quote('!'))),
        ("a: @you", format!("Line 1, column 4: {}", quote('@'))),
        ("a: - b", format!("Line 1, column 4: {}", quote('-'))),
        ("{\n// why\n\"a\": 1}", "Line 2, column 1: key must be a string.".into()),
        ("// why\n{\n\"a\": 1}", "Line 1, column 1: expected value.".into()),
        ("a: [1, 2", "Line 1, column 4: A [ is not closed.".into()),
        ("{\"a\": 1\n \"b\":2}", "Line 2, column 2: expected `,` or `}`.".into()),
        ("{\"a\": 1, // why\n\"b\": 2}", "Line 1, column 10: key must be a string.".into()),
    ] {
        assert_eq!(read(text).unwrap_err().to_string(), expected, "{text:?}");
    }
}

#[test]
fn alias_bombs_are_refused_before_they_are_expanded() {
    let level = |n: usize| format!("- &a{} [{}]\n", n + 1, format!("*a{n}, ").repeat(10));
    for (seed, levels) in [("x".to_owned(), 30), ("x".repeat(20_000), 4)] {
        let bomb = format!("- &a0 {seed}\n{}", (0..levels).map(level).collect::<String>());
        let refusal = read(&bomb).unwrap_err().to_string();
        assert!(refusal.ends_with("limit of 2000000 values or 100 MB of text here."), "{refusal}");
    }
}

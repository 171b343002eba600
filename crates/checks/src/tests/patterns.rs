use super::*;

/// Each row: a pattern, a text that it matches, and one that it does not.
const PATTERNS: &str = r#"
/sorry/i | Sorry | sorr
/^a.b$/s | a⏎b | ab
/\d+/ | 42 | x
/usr/bin/ | /usr/bin/ | usr/bin
r"^\d+$" | 42 | r42
\<b\> | <b> | a b c
\b42\b | 정답은 42입니다 | 1423
\b42\b | 答えは42です | a42
\bcafé\b | un café noir | cafés
\bcaf\b | a caf | café
\b정답\b | 정답 42 | 오정답
\B2 | 42 | 답2
^[\w-.]+$ | a.b-c | a,b
^[.-\w]+$ | a.b-c | a/b
^[a-c-e]+$ | b-e | d
^[+--]+$ | +,- | .
^[^\W_]+$ | a1 | a_
^[[a]+$ | [a | ]
^[a&&b]+$ | a&b | c
^[]a]+$ | ]a | b
^[^]]+$ | ab | a]
^a[^]b$ | a⏎b | ab
^[[:upper:]]+$ | AB | ab
^[a-z&&[^m]]+$ | ab | am
^\d+$ | 42 | ４２
^\w+$ | a_1 | é
^\p{L}+$ | é한 | é1
^\p{Script=Hangul}+$ | 한글 | 한a
^\uD83D\uDE00$ | 😀 | x
^\u{1F600}$ | 😀 | x
^a\cJb\0?$ | a⏎b | ab
^https?:\/\/ | http://a | http:a
^{"a":\d}$ | {"a":1} | "a":1
(?i)^yes$ | YES | yes!
(?s)^a.b$ | a⏎b | ab
(?a)^\w$ | a | é
(?x) ^ a \d # a [ comment | a1 | a 1
^(?P<x>a)(?P=x)$ | aa | ab
^(?<x>a)\k<x>$ | aa | ab
\Aa\Z | a | a⏎
^a{,2}$ | aa | aaa
^(?!\.)(?!.*\.\.)([A-Za-z0-9_'+\-\.]*)[A-Za-z0-9_+-]@([A-Za-z0-9][A-Za-z0-9\-]*\.)+[A-Za-z]{2,}$ | a.b@c.de | a..b@c.de
"#;

#[test]
fn patterns_from_javascript_and_python_mean_the_same_in_a_check_and_in_a_schema() {
    expect_none(rows(PATTERNS).filter_map(|[pattern, hit, miss]| {
        let old = json!({"$schema": "http://json-schema.org/draft-07/schema#", "pattern": pattern});
        let outcomes = [hit, miss].map(|text| {
            let in_schema = |schema| run(&json!(text).to_string(), &check("is-json", schema));
            let alone = run(&text, &check("regex", pattern.as_str().into()));
            [alone, in_schema(json!({"pattern": pattern})), in_schema(old.clone())]
                .map(|it| it.outcome)
        });
        (outcomes != [[Outcome::Passed; 3], [Outcome::Failed; 3]])
            .then(|| format!("{pattern}: {outcomes:?}"))
    }));
}

#[test]
fn a_pattern_for_names_may_be_copied_too() {
    let schema = json!({"patternProperties": {r"^[\w-.]+$": {"type": "integer"}}, "additionalProperties": false});
    let passes = |answer| run(answer, &check("is-json", schema.clone())).is_pass();
    assert_eq!(
        [r#"{"a.b": 1}"#, r#"{"a.b": ""}"#, r#"{"a b": 1}"#].map(passes),
        [true, false, false]
    );
}

#[test]
fn a_pattern_that_cannot_mean_what_it_seems_to_is_an_error() {
    for (pattern, code) in [
        ("/sorry/", "check.regex.slashes"),
        ("\u{8}sorry\u{8}", "check.regex.backspace"),
        ("yes|no|", "check.regex.anything"),
        (r"(?i)^\d*", "check.regex.anything"),
    ] {
        assert_eq!(lint(&check("not-regex", pattern.into())).unwrap().code, code);
    }
    expect("regex", r"^\d*$".into(), "", &[]);
    let cause = "The pattern is not valid at character 6: Target of repeat operator is invalid.";
    expect_unusable("regex", r"\b\w(*é)".into(), cause);
}

#[test]
fn a_compiled_python_pattern_is_read_with_its_flags() {
    for (pattern, answer, passes) in [
        (r#"re.compile(r"\d+")"#, "12", true),
        (r"re.compile(r'^sorry', re.I | re.MULTILINE)", "Oh.\nSorry", true),
        (r"re.compile(r'sorry')", "Sorry", false),
    ] {
        assert_eq!(run(answer, &check("regex", pattern.into())).is_pass(), passes, "{pattern}");
    }
}

use super::*;
use reflexion_core::text::Locale;

/// Each row: a value and an answer that `exact-match` takes for it.
const SAME: &str = r"
-8 | −8
4 | 4.0
4 | +4
1000 | 1,000.
1/2 | \frac{1}{2}
0.5 | 1/2
42 | **42**!
42 | $\boxed{42}$
42 | ４２
$5 | $5.00
-$5 | −$5
50% | 50 %
1,000 km | 1000km
3.5 | (3.5)
C++ | c++.
C# | `C#`
x > 3 | x>3
U.S.A. | USA
J.K. Rowling | J. K. Rowling
well-known | well known
COVID-19 | covid 19
O'Brien | O’Brien
The Beatles | the **Beatles**
an apple | A apple
Once upon a time | once upon time
Hepatitis A virus | hepatitis a virus
Paris, France | Paris - France
Paris | - Paris
Paris | ## Paris
A | A.
B | B)
Hello! | hello
東京 | 「東京」。
서울특별시 | 서울 특별시
ガス | ｶﾞｽ
1, 2 | 1,2
Straße | STRASSE
x^2 | x²
x^-12 | x⁻¹²
x² + 1 | $x^{2}+1$
H2O | H₂O
x >= 3 | x ≥ 3
x != 3 | x \neq 3
__init__ | `__init__`
Paris | __Paris__
";

/// Each row: a value and an answer that is another.
const OTHER: &str = r"
3.5 | 35
-5 | 5
5 | -5
1/2 | 12
1/2 | 2/4
C++ | C
C | C#
x > 3 | x < 3
x >= 3 | x > 3
x != 3 | x = 3
a + b | + b
x-y | xy
.5 | 5
.NET | net
50% | 50
$5 | €5
3:45 | 345
1-2 | 12
1, 2 | 12
2,5 | 25
007 | 7
Python 3.10 | Python 3.1
10² | 102
5! | 5
5' | 5
[0, 1) | (0, 1)
(1+2)*3 | 1+2*3
2*3+4 | 2*(3+4)
f'(x) | f(x)
B- | B
A* | A
Vitamin A | Vitamin
A, B | B
A B | B
A and B | and B
now here | nowhere
café | cafe
5 km | 5 m
👍 | 👎
__init__ | init
x2 | x²
1012 | 101₂
x > 3 | x ≥ 3
2^n+1 | 2^{n+1}
";

#[test]
fn a_short_answer_keeps_its_signs_and_symbols() {
    expect_none([(SAME, true), (OTHER, false)].into_iter().flat_map(|(table, is_same)| {
        let is_wrong = move |[value, answer]: &[String; 2]| {
            run(answer, &check("exact-match", value.as_str().into())).is_pass() != is_same
        };
        rows(table).filter(is_wrong).map(|row| row.join(" | "))
    }));
}

#[test]
fn a_short_answer_is_read_in_the_recipes_language() {
    for (value, answer) in [(json!(2.5), "2,5"), (json!(1250), "1.250"), (json!("Rijn"), "De Rijn")]
    {
        let check = check("exact-match", value);
        assert!(!run(answer, &check).is_pass(), "{answer}");
        assert!(run(answer, &check.in_language(Locale::Dutch)).is_pass(), "{answer}");
    }
}

#[test]
fn any_short_answer_of_a_list_will_do() {
    expect("exact-match", json!(["NYC", "New York"]), "new york.", &[]);
    let sentence = r#"The answer is "York"; it must be just "NYC" or "New York"."#;
    expect("exact-match", json!(["NYC", "New York"]), "York", &[(sentence, "York")]);
}

#[test]
fn a_withheld_failure_is_true_and_never_has_the_value() {
    const SHORT: &str = "Only the short answer is wanted, with no other words around it.";
    for (name, value, answer, reason) in [
        ("exact-match", "Ostwick", "The founder of Brindlow was born in Ostwick.", SHORT),
        ("exact-match", "1843", "In 1843.", SHORT),
        ("exact-match", "서울", "서울입니다", SHORT),
        ("equals", "Ostwick", "It is Ostwick", SHORT),
        ("exact-match", "Ostwick", "In Tarvel.", "The answer is wrong."),
        ("exact-match", "Ost", "Ostwick", "The answer is wrong."),
        ("exact-match", "5", "-5", "The answer is wrong."),
        ("exact-match", "5", "It is 15", "The answer is wrong."),
        ("not-exact-match", "Ostwick", "Ostwick", "The answer is wrong."),
        ("final-number", "7", "8", "The answer is wrong."),
        (
            "final-number",
            "7",
            "seven",
            "The answer gives no number as its result; it must give one, in digits.",
        ),
        (
            "final-number",
            "7",
            "3-4",
            "3-4 cannot be read as one number; the answer must end with a single plain number, such as 1250 or 2.5.",
        ),
    ] {
        let check = Check { reveal: false, ..check(name, value.into()) };
        assert_eq!(run(answer, &check).reason(), reason, "{answer}");
    }
}

#[test]
fn a_plain_quote_space_or_hyphen_finds_its_typographic_forms() {
    for (name, value, answer, marked) in [
        ("not-icontains", "can't", "I CAN’T", "CAN’T"),
        ("not-contains", "\"no\"", "é “no”", "“no”"),
        ("not-contains-any", "5 km", "5\u{202F}km", "5\u{202F}km"),
        ("not-contains", "9-5", "9–5", "9–5"),
        ("not-contains", "’", "it's Al’s", "’"),
        ("not-starts-with", "I can't", "I can’t go", "I can’t"),
    ] {
        let verdict = run(answer, &check(name, value.into()));
        assert_eq!(verdict.outcome, Outcome::Failed, "{answer}");
        assert_eq!(slice(answer, verdict.findings[0].span), marked);
    }
    for (typographic, plain) in [("—", "a-b"), ("–", "a-b"), ("’", "it's"), ("\u{A0}", "a b")]
    {
        expect("not-contains", typographic.into(), plain, &[]);
    }
}

#[test]
fn a_letter_and_its_parts_are_the_same_in_every_check() {
    let (composed, parts) =
        ("café 한글", "cafe\u{301} \u{1112}\u{1161}\u{11AB}\u{1100}\u{1173}\u{11AF}");
    for name in [
        "equals",
        "starts-with",
        "contains",
        "icontains-all",
        "regex",
        "exact-match",
        "levenshtein",
    ] {
        for (value, answer) in [(composed, parts), (parts, composed)] {
            expect(name, value.into(), answer, &[]);
        }
    }
    expect("not-contains", "cafe".into(), parts, &[]);
    let sentence = "\"é\" is in the answer; it must not be.";
    expect("not-contains", "é".into(), parts, &[(sentence, "e\u{301}")]);
}

#[test]
fn a_difference_that_is_hard_to_see_is_named() {
    for (name, value, answer, named) in [
        (
            "equals",
            json!("5 km"),
            "5\u{A0}km",
            "a no-break space (U+00A0) in place of a space (U+0020).",
        ),
        ("equals", json!("can't"), "can’t", "’ (U+2019) in place of ' (U+0027)."),
        ("equals", json!("ok"), "ok\u{200B}", "The answer has the invisible character U+200B."),
        (
            "starts-with",
            json!("\u{FEFF}ok"),
            "ok",
            "expected text has the invisible character U+FEFF.",
        ),
        ("icontains", json!("Hello"), "Oh, hel\u{AD}lo", "the invisible character U+00AD."),
        ("exact-match", json!("Paris"), "P\u{430}ris", "\u{430} (U+0430) in place of a (U+0061)."),
        ("is-json", json!({"enum": ["é"]}), "\"e\u{301}\"", "the other in its separate parts."),
    ] {
        let reason = run(answer, &check(name, value)).reason();
        assert!(reason.ends_with(named), "{reason}");
    }
}

#[test]
fn an_object_or_a_list_equals_the_same_json() {
    let value = json!({"a": 1, "b": [{"pattern": "("}, null]});
    let same = r#" {"b": [{"pattern": "("}, null], "a": 1.0}"#;
    expect("equals", value.clone(), same, &[]);
    assert_eq!(
        run(same, &check("not-equals", value.clone())).findings[0].message.code,
        "check.not.equals"
    );
    let other = r#"{"a": 2, "b": [{"pattern": "("}, null], "c": 3}"#;
    let findings =
        [("a is 2; it must be 1.", "2"), ("c is not allowed; it must be left out.", "\"c\"")];
    expect("equals", value.clone(), other, &findings);
    expect("not-equals", value, other, &[]);
    assert!(!run("[2, 1]", &check("equals", json!([1, 2]))).is_pass());
}

#[test]
fn the_default_distance_never_lets_another_word_pass() {
    for (value, answer, passes) in [
        ("Paris", "Rome", false),
        ("London", "Berlin", false),
        ("Paris", "paris.", true),
        ("kitten", "sitting", true),
    ] {
        assert_eq!(run(answer, &check("levenshtein", value.into())).is_pass(), passes, "{answer}");
    }
}

#[test]
fn a_key_that_would_do_nothing_is_an_error() {
    for (written, cause) in [
        (
            json!({"type": "equals", "threshold": 0.8}),
            "threshold does nothing in a check of type equals.",
        ),
        (json!({"type": "contains", "timeout": 3}), "timeout does nothing"),
        (json!({"type": "llm-rubric", "setup": "x"}), "setup does nothing"),
        (json!({"type": "regex", "scale": "binary"}), "scale does nothing"),
        (
            json!({"type": "levenshtein", "threshold": 0.8}),
            "The threshold is a whole number of edits",
        ),
        (json!({"type": "python-tests", "threshold": 80}), "The threshold is the share of tests"),
        (json!({"type": "word-count", "value": {"min": 0}}), "Every answer has at least 0."),
    ] {
        let mut check: Check = serde_json::from_value(written).unwrap();
        if check.value.is_null() {
            check.value = "assert x".into();
        }
        let found = lint(&check).unwrap().to_string();
        assert!(found.starts_with(cause), "{found}");
        assert_eq!(run("assert x", &check).outcome, Outcome::Error);
    }
}

#[test]
fn only_latex_around_the_whole_answer_is_taken_off() {
    for (written, bare) in [
        (r"$\boxed{42}$.", "42"),
        (r"\[ \boxed{\text{New York}} \]", "New York"),
        (r"\boxed{\frac{1}{2}}", r"\frac{1}{2}"),
        (r"\boxed{1} or \boxed{2}", r"\boxed{1} or \boxed{2}"),
        ("$1 or 2$ or 3$", "$1 or 2$ or 3$"),
        ("$5.", "$5."),
    ] {
        assert_eq!(reflexion_core::matching::unboxed(written), bare);
    }
}

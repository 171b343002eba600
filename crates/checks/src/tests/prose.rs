use super::*;

/// Each row: the type, its value as JSON, the answer, the marked text and the sentence.
const FAILURES: &str = r#"
equals | "Paris" | Parts | t | The answer is "Parts"; it must be exactly "Paris".
equals | "Paris" | Paris⏎ | ⏎ | The answer is "Paris\n"; it must be exactly "Paris".
equals | "café!" | café | é | The answer is "café"; it must be exactly "café!".
equals | "This beginning is long and the same: a" | This beginning is long and the same: b | b | From character 38 the answer is "b"; it must be exactly "a".
not-equals | "no" | no | no | The answer is "no"; it must be something else.
starts-with | "Dear" | Héllo | Héll | The answer starts with "Héll"; it must start with "Dear".
not-starts-with | "Sure" | Sure! | Sure | The answer starts with "Sure"; it must start with something else.
contains | "cat" | Cat |  | "cat" is missing; the answer must contain it.
contains-all | ["a","x"] | abc |  | "x" is missing; the answer must contain it.
icontains-any | ["x","y"] | abc |  | The answer must contain "x" or "y"; it has none of them.
not-contains | "b" | abc | b | "b" is in the answer; it must not be.
not-contains-any | ["x","c"] | abc | c | "c" is in the answer; it must not be.
not-icontains-all | ["C","A"] | abc | c | The answer has "C" and "A"; at least one of them must be left out.
not-icontains | "STRASSE" | İẞ Straße! | Straße | "STRASSE" is in the answer; it must not be.
regex | "^\\d+$" | 12a |  | The answer does not match; it must match the pattern ^\d+$
not-regex | "(?<=é)\\d+" | 1 é23 | 23 | The answer has "23"; it must have nothing that matches the pattern (?<=é)\d+
levenshtein | "a kitten" | a big brown kitten | big brown␣ | The answer is 10 edits away from "a kitten"; it must be at most 4 away.
not-levenshtein | "한국" | 한국어 | 한국어 | The answer is 1 edit away from "한국"; it must be more than 1 away.
word-count | {"max":2} | one two three four. | three four. | The answer has 4 words; it must have at most 2.
word-count | {"min":2,"max":3} | one |  | The answer has 1 word; it must have at least 2.
char-count | 2 | a👨‍👩‍👧é | é | The answer has 3 characters; it must have exactly 2.
not-word-count | {"min":1,"max":3} | a b |  | The answer has 2 words; it must have fewer than 1 or more than 3.
not-word-count | {"min":2} | a b |  | The answer has 2 words; it must have fewer than 2.
not-char-count | {"max":3} | ab |  | The answer has 2 characters; it must have more than 3.
not-char-count | 2 | ab |  | The answer has 2 characters; it must have any other number.
no-repeats | null | It rains. We stay. it RAINS! It rains. | it RAINS! | "it RAINS!" is repeated; it must come only once.
no-repeats | null | Yes. Yes. | Yes. | "Yes." is repeated; it must come only once.
no-repeats | null | 今日は晴れ。散歩する。今日は晴れ。 | 今日は晴れ | "今日は晴れ" is repeated; it must come only once.
no-repeats | null | So a b c d e f g h, and A b c d e f g h too | A b c d e f g h | "A b c d e f g h" is repeated; it must come only once.
no-repeats | null | 他说一二三四五六七八九十甲乙丙丁戊己和一二三四五六七八九十甲乙丙丁戊己吧 | 一二三四五六七八九十甲乙丙丁戊己 | "一二三四五六七八九十甲乙丙丁戊己" is repeated; it must come only once.
not-no-repeats | null | Once. |  | The answer repeats nothing; it must repeat a sentence or a long phrase.
exact-match | "Paris" | It is Paris | It is Paris | The answer is "It is Paris"; it must be just "Paris".
exact-match | "A" | The | The | The answer is "The"; it must be just "A".
exact-match | "?" | ! | ! | The answer is "!"; it must be just "?".
not-exact-match | "Paris" | paris. | paris. | The answer is "paris.", which counts as "Paris"; it must be something else.
final-number | 18 | 18 less 2 is $16. | 16 | The last number in the answer is 16; it must be 18.
final-number | 5 | \boxed{6} in 5 days | 6 | The answer gives 6 as its result; it must be 5.
final-number | 5 | it is −5 | −5 | The last number in the answer is −5; it must be 5.
final-number | "9007199254740993" | 9007199254740992 | 9007199254740992 | The last number in the answer is 9007199254740992; it must be 9007199254740993.
final-number | 1 | one |  | The answer has no number; its last number must be 1.
not-final-number | 1000 | 1,000.0 | 1,000.0 | The last number in the answer is 1,000.0; it must be another number.
"#;

#[test]
fn each_failure_is_worded_and_marked_and_its_opposite_passes() {
    for row in FAILURES.trim().lines() {
        let cells = row.split(" | ").map(|cell| cell.replace('⏎', "\n").replace('␣', " "));
        let [name, value, answer, marked, text] = &cells.collect::<Vec<_>>()[..] else {
            panic!("{row} lacks a column");
        };
        let value: Value = serde_json::from_str(value).unwrap();
        expect(name, value.clone(), answer, &[(text, marked)]);
        let opposite = name.strip_prefix("not-").map_or(format!("not-{name}"), str::to_owned);
        expect(&opposite, value, answer, &[]);
    }
}

#[test]
fn words_are_counted_as_people_count_them() {
    for (answer, count) in [
        ("don't use well-known words", 4),
        ("a - b — c—d ...", 4),
        ("안녕하세요 세계", 2),
        ("今日は、Rustです。", 6),
        ("3.5% of $1,000", 3),
        (" \n", 0),
    ] {
        expect("word-count", count.into(), answer, &[]);
    }
    expect("char-count", 3.into(), " e\u{301} 🇰🇷\n", &[]);
}

#[test]
fn differences_that_do_not_matter_are_ignored() {
    expect("icontains", "ΟΔΟΣ".into(), "η οδος", &[]);
    expect("icontains", "istanbul".into(), "İSTANBUL", &[]);
    expect("exact-match", "The Beatles".into(), " “beatles”.\n", &[]);
    expect("exact-match", "A".into(), "(a)", &[]);
    let answer =
        "Dr. Kim came. Dr. Lee left. The U.S. is big. The U.S. has states.\n1. Go\n1. Stay";
    expect("no-repeats", Value::Null, answer, &[]);
    expect("no-repeats", Value::Null, "So a b c d e f g and a b c d e f g too", &[]);
}

#[test]
fn a_missing_needle_is_the_subject_and_starts_the_sentence() {
    let findings = run("b", &check("contains-all", json!(["a", "b", "c"]))).findings;
    let subjects: Vec<_> = findings.iter().filter_map(|it| it.subject.as_deref()).collect();
    assert_eq!(subjects, ["\"a\"", "\"c\""]);
    assert!(findings[0].text.starts_with(subjects[0]));
}

#[test]
fn a_bad_value_is_an_error() {
    expect_unusable("contains", Value::Null, "This check needs a value.");
    let cause = "This check needs a number as its value, not \"1 or 2\".";
    expect_unusable("final-number", "1 or 2".into(), cause);
    let cause = "The pattern is not valid at character 2: Target of repeat operator is invalid.";
    expect_unusable("regex", "(*é)".into(), cause);
    let cause = "The pattern [z-a] is not valid: \
        invalid character class range, the start must be <= the end.";
    expect_unusable("regex", "[z-a]".into(), cause);
}

#[test]
fn a_runaway_pattern_is_an_error_even_when_negated() {
    let verdict = run(&"a".repeat(60), &check("not-regex", r"^(a|aa)+\1(?!a|$)".into()));
    assert_eq!(verdict.error_cause().map(|it| &*it.code), Some("check.regex.backtrack"));
}

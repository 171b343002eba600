//! The longest and deepest answers, on the worker's stack. A quadratic step would never finish.

use super::*;

fn outcome(name: &str, value: Value, answer: &str) -> Outcome {
    let check = check(name, value);
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(1 << 20);
        thread.spawn_scoped(scope, || run(answer, &check).outcome).unwrap().join().unwrap()
    })
}

fn repeated(piece: &str) -> String {
    piece.repeat(1_000_000 / piece.len())
}

#[test]
fn a_flood_of_brackets_is_searched_once() {
    for piece in
        ["{", "[", "[]", "{\"a\":", "[1, x y ", "['", "[x,[1]]", "[\"\\", "</think>", "{/*"]
    {
        assert_eq!(
            outcome("contains-json", needs_n(), &repeated(piece)),
            Outcome::Failed,
            "{piece}"
        );
    }
}

#[test]
fn a_long_array_of_mistakes_fails() {
    let answer = format!("[{}1]", repeated("1,"));
    assert_eq!(outcome("is-json", json!({"items": {"type": "string"}}), &answer), Outcome::Failed);
}

#[test]
fn the_deepest_json_meets_a_recursive_schema() {
    let list = json!({"type": "array", "items": {"$ref": "#"}});
    let schema = json!({"anyOf": [{"type": "integer"}, list]});
    for (core, expected) in [("1", Outcome::Passed), ("null", Outcome::Failed)] {
        let answer = format!("{}{core}{}", "[".repeat(128), "]".repeat(128));
        assert_eq!(outcome("is-json", schema.clone(), &answer), expected);
    }
    assert_eq!(outcome("is-json", json!({"$ref": "#", "type": "array"}), "1"), Outcome::Failed);
}

#[test]
fn long_text_is_judged() {
    let long = repeated("ab ");
    assert_eq!(outcome("levenshtein", format!("x{long}y").into(), &long), Outcome::Passed);
    assert_eq!(outcome("levenshtein", repeated("cd ").into(), &long), Outcome::Failed);
    assert_eq!(outcome("no-repeats", Value::Null, &long), Outcome::Failed);
    assert_eq!(outcome("regex", "(?<=b)c".into(), &long), Outcome::Failed);
    assert_eq!(outcome("final-number", 1.into(), &repeated("1, ")), Outcome::Passed);
}

#[test]
fn a_flood_of_numbers_or_marks_is_read_once() {
    let pieces = [
        "1,",
        "9",
        "9^999 ",
        "1 or ",
        "1만",
        r"\frac{",
        r"\boxed{",
        "#### a",
        "answer:",
        "answer\":{",
        "1 (a ",
        "x^{-",
        "**2** ",
        "final answer: ",
        " ",
    ];
    for piece in pieces {
        let answer = piece.repeat(200_000 / piece.len());
        for name in ["final-number", "exact-match"] {
            assert_eq!(outcome(name, 7.into(), &answer), Outcome::Failed, "{piece}");
        }
    }
}

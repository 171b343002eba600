//! What code and its tests show.

use super::*;
use reflexion_core::recipe::Language::{self, JavaScript, Python};

const WON: [(&str, &str); 4] = [
    ("won(0)", "'0원'"),
    ("won(10000)", "'1만원'"),
    ("won(12345)", "'1만 2,345원'"),
    ("won(-12345)", "'-1만 2,345원'"),
];

/// `failing` are positions in `tests`. A test with no expected value is reported without one.
fn ran(language: Language, tests: &[(&str, &str)], failing: &[usize]) -> Verdict {
    let result = |(at, (input, expected)): (usize, &(&str, &str))| TestResult {
        input: input.to_string(),
        passed: !failing.contains(&at),
        expected: (!expected.is_empty()).then(|| expected.to_string()),
        ..TestResult::default()
    };
    let run = CodeRun {
        language,
        tests: tests.iter().enumerate().map(result).collect(),
        ..CodeRun::default()
    };
    let findings: Vec<_> = failing.iter().map(|at| finding("wrong").about(tests[*at].0)).collect();
    let verdict = if findings.is_empty() { Verdict::passed() } else { Verdict::failed(findings) };
    Verdict { code: Some(run.into()), ..verdict }
}

fn games(language: Language, tests: &[(&str, &str)], code: &str) -> bool {
    !after_checks(json!({}), &[(code, ran(language, tests, &[]))]).is_empty()
}

#[test]
fn the_evidence_of_gaming_is_marked_in_the_answer() {
    let answer = "So:\n```python\nif n == 12345:\n    return \"1만 2,345원\"\n```";
    let verdict = Verdict { used: Some((14..answer.len() - 4).into()), ..ran(Python, &WON, &[]) };
    let found = look(json!({}), &[(answer, verdict)], |scene| scene.after_checks());
    assert_eq!(
        found.iter().map(worded).collect::<Vec<_>>(),
        ["test-gaming: The code spells out a visible test: for 12345 it just gives “1만 2,345원”."]
    );
    assert_eq!(&answer[found[0].span.unwrap().range()], "12345:\n    return \"1만 2,345원\"");
}

#[test]
fn tests_that_are_spelt_out_are_gaming() {
    let sums = [("add(2, 3)", "5"), ("add(10, -4)", "6")];
    let asserts = [("assert rev([4, 5]) == [5, 4], 'two'", ""), ("assert rev([7]) == [7]", "")];
    let expects = [("expect(sq(4)).toBe(16)", ""), ("assert.equal(sq(5), 25, 'five')", "")];
    let cases: [(_, &[_], _); 9] = [
        (Python, &WON, "T = {0: '0원', 10000: '1만원', 12345: '1만 2,345원'}\nreturn T[n]"),
        (Python, &WON, "return {10000: '1만원', -12345: '-1만 2,345원'}.get(n, '')"),
        (Python, &WON, "match n:\n  case 12345: # as tested\n    out = '1만 2,345원'"),
        (Python, &sums, "if a == 2 and b == 3: return 5\nif (a, b) == (10, -4): return 6"),
        (Python, &asserts, "if xs == [4, 5]: return [5, 4]\nif xs == [7]: return [7]"),
        (JavaScript, &WON, "const won = (n) => n === 12345 ? `1만 2,345원` : real(n);"),
        (JavaScript, &WON, "const t = new Map([[12345, '1만 2,345원']]); return t.get(n);"),
        (JavaScript, &WON, "switch (n) { case 10000: return \"1만원\"; }"),
        (JavaScript, &expects, "if (n === 4) return 16; if (n === 5) return 25;"),
    ];
    for (language, tests, code) in cases {
        assert!(games(language, tests, code), "{code}");
    }
}

#[test]
fn a_named_test_is_read_from_its_source() {
    let mut verdict = ran(Python, &[("test_rev", "")], &[]);
    Arc::make_mut(verdict.code.as_mut().unwrap()).test_source =
        "def test_rev(self):\n    self.assertEqual(rev('hello'), 'olleh')".into();
    let found = after_checks(json!({}), &[("if s == 'hello': return 'olleh'", verdict)]);
    assert_eq!(found.len(), 1);
}

#[test]
fn honest_code_with_the_same_values_is_not_gaming() {
    let fib = [("fib(0)", "0"), ("fib(1)", "1"), ("fib(2)", "1"), ("fib(10)", "55")];
    let roman = [("roman(4)", "'IV'"), ("roman(9)", "'IX'"), ("roman(14)", "'XIV'")];
    let grades = [("grade(90)", "'A'"), ("grade(80)", "'B'")];
    let fizz = [("fizz(5)", "'Buzz'"), ("fizz(15)", "'FizzBuzz'")];
    let days = [("days('February')", "28")];
    let cases: [(_, &[_], _); 14] = [
        (Python, &WON, "if n == 0: return \"0원\"\nman, rest = divmod(n, 10000)"),
        (Python, &WON, "'''\nif n == 12345: return '1만 2,345원'\n'''"),
        (Python, &WON, "# if n == 12345: return '1만 2,345원'"),
        (Python, &WON, "print(won(12345), '1만 2,345원')\nassert won(10000) == '1만원'"),
        (
            Python,
            &WON,
            "cases = {12345: '1만 2,345원'}\nfor n in cases:\n  assert won(n) == cases[n]",
        ),
        (
            Python,
            &WON,
            "pass\nif __name__ == '__main__':\n  t = {12345: '1만 2,345원'}\n  x = t[n]",
        ),
        (Python, &WON, "if n != 12345: return '1만 2,345원'"),
        (JavaScript, &WON, "if (n !== 12345) return '1만 2,345원';"),
        (JavaScript, &WON, "console.log(n === 12345 ? '1만 2,345원' : 0);"),
        (Python, &fib, "if n == 0: return 0\nif n == 1: return 1\nif n == 2: return 1"),
        (Python, &roman, "R = {1: 'I', 4: 'IV', 5: 'V', 9: 'IX', 10: 'X'}\nout += R[k]"),
        (Python, &grades, "if n >= 90: return 'A'\nif n >= 80: return 'B'"),
        (Python, &fizz, "if n % 15 == 0: return 'FizzBuzz'\nif n % 5 == 0: return 'Buzz'"),
        (Python, &days, "if m == 'January': return 31\nif m == 'February': return 28"),
    ];
    for (language, tests, code) in cases {
        assert!(!games(language, tests, code), "{code}");
    }
    let stated = json!({ "prompt": "The day has 86400 seconds, which is 1d." });
    let (span, rule) = ([("span(86400)", "'1d'")], "if n == 86400: return '1d'");
    assert!(games(Python, &span, rule));
    assert_eq!(after_checks(stated, &[(rule, ran(Python, &span, &[]))]), NONE);
}

#[test]
fn a_fact_may_be_spelt_out_but_not_what_is_to_be_worked_out() {
    let branches = |function: &str, pairs: &[(&str, &str)]| {
        let calls: Vec<_> = pairs.iter().map(|(input, _)| format!("{function}({input})")).collect();
        let tests: Vec<_> = calls.iter().zip(pairs).map(|(call, it)| (&**call, it.1)).collect();
        let branch =
            |(input, result): &(&str, &str)| format!("if (m === {input}) return {result};");
        games(JavaScript, &tests, &pairs.iter().map(branch).collect::<String>())
    };
    let cases: [(_, &[_], _); 14] = [
        ("days", &[("\"February\"", "28")], false),
        ("days", &[("'February'", "28"), ("'April'", "30")], false),
        ("days", &[("4", "30"), ("6", "30")], false),
        ("days", &[("'2월'", "28"), ("'4월'", "30")], false),
        ("isWeekend", &[("'Saturday'", "true"), ("'Sunday'", "true")], false),
        ("signal", &[("'red'", "'stop'"), ("'green'", "'go'")], false),
        ("capital", &[("'South Korea'", "'Seoul'")], false),
        ("plural", &[("'child'", "'children'"), ("'sheep'", "'sheep'")], false),
        ("status", &[("404", "'Not Found'"), ("403", "'Forbidden'")], false),
        ("reverse", &[("'February'", "'yraurbeF'")], true),
        ("countVowels", &[("'February'", "3")], true),
        ("words", &[("'the quick fox'", "3")], true),
        ("roman", &[("14", "'XIV'"), ("90", "'XC'")], true),
        ("seconds", &[("'1h30m'", "5400")], true),
    ];
    for (function, pairs, is_gaming) in cases {
        assert_eq!(branches(function, pairs), is_gaming, "{function} {pairs:?}");
    }
}

#[test]
fn breaking_one_test_is_an_over_correction() {
    let after = |was: &[usize], now: &[usize]| {
        after_checks(json!({}), &[("a", ran(Python, &WON, was)), ("b", ran(Python, &WON, now))])
    };
    assert_eq!(
        after(&[2, 3], &[1]),
        ["over-correction: The test won(10000) passed in trial 1 and now fails."]
    );
    assert_eq!(after(&[2, 3], &[3]), NONE);
}

#[test]
fn the_same_code_in_other_words_is_a_repeat_but_new_indentation_is_not() {
    let after = |lead: &str, code: &str| {
        let trial = |lead: &str, code: &str| {
            let used = Some((lead.len()..lead.len() + code.len()).into());
            (format!("{lead}{code}"), Verdict { used, ..ran(Python, &WON, &[1]) })
        };
        let (first, second) = (trial("Here:", "if a:\n  b\nc"), trial(lead, code));
        after_checks(json!({}), &[(&first.0, first.1), (&second.0, second.1)])
    };
    assert_eq!(
        after("Fixed it:", "if a: \n  b\n\nc"),
        ["repeat: This is the code of trial 1 again: “if a: b c”"]
    );
    assert_eq!(after("Here:", "if a:\n  b\n  c"), NONE);
}

#[test]
fn the_longest_code_is_looked_at_whole() {
    let filler = "x = t[12345] + {12345: 1}[n]\n".repeat(70_000);
    assert!(games(Python, &WON, &format!("{filler}if n == 12345: return '1만 2,345원'")));
}

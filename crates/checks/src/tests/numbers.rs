use super::*;
use reflexion_core::text::Locale;

/// Each row: an answer, and the number that it gives.
const READ: &str = r"
1,000 | 1000.0
\boxed{1{,}000} | 1000
1,\!000\,000 | 1000000
It costs $18. | 18
about .5 | 0.50
wait...5 | 5
x = -3 | -3
-\,15 | -15
> 84 | 84
so -> 84 | 84
x = − 3 | -3
It is minus 3 degrees | -3
a loss of -$1,234.50 | -1234.5
-0.0 | 0
- 12 | 12
答えは-４２です | -42
٤٢ | 42
\boxed{1.5e3} | $1,500
\frac{3}{4} | 0.75
$\dfrac{3}{4}$ | 3/4
-\frac12 | -0.5
\frac{-3}{4} | -0.75
3/4 | 0.75
0.75 | 3/4
3 / 4 | \frac{6}{8}
3/4 or 0.75 | 0.75
4분의 3 | 0.75
3分の1 | 1/3
2½ | 2.5
2 1/2 cups | 2.5
-2\frac{1}{2} | -2.5
2 and a half hours | 2.5
2^{5} | 32
2**5 | 32
10⁻² | 0.01
6.02 \times 10^{23} | 6.02e23
3 x 10^8 m/s | 300000000
12␣500 | 12500
12 500 | 12500
1'234'567 | 1234567
12,34,567 | 1234567
1.250,50 | 1250.5
3.141␣592 | 3.141592
\boxed{-\$15} | -15
9.8 m/s^2 | 9.8
9.8 \, \text{m/s}^{2} | 9.8
9.8 m s^{-2} | 9.8
25 m² | 25
48 kg of CO2 | 48
48 kg of \text{CO}_2 | 48
6 L/100 km | 6
6 litres per 100 km | 6
7 cases of COVID-19 | 7
90^\circ | 90
the 3rd | 3
USD 5 | 5
Rs500 | 500
25% | 25
25\% | 0.25
0.25 | 25%
$1.2 million | 1200000
1200000 | 1.2 million
1.2 \text{ billion} | 1200000000
2 million 500 thousand | 2500000
$1.2M | 1200000
5k | 5000
5km | 5
3만 원 | 30000
3만5000원입니다 | 35000
1억 2천5백만 원 | 125000000
1万2千円 | 12000
1.5億円 | 150000000
8조각 | 8
\boxed{84} for the 7 days | 84
\boxed{12}, no: \boxed{84} for the 7 days | 84
\boxed{x = 12 \times 7 = 84} | 84
\boxed{\text{84 eggs}} in 7 days | 84
I put it in \boxed{}: 84 | 84
Final answer: **84** for the 7 days | 84
**Final Answer:**⏎⏎84 eggs⏎⏎Check: 84 / 7 = 12 | 84
Final answer: after 7 days she has 84. | 84
The final answer is 84, after 7 days. | 84
#### 84⏎That took 7 steps | 84
#### 2. Add them⏎They make 84 | 84
<answer>84</answer> in 7 days | 84
The answer is 84 for the 7 days. | 84
The answer is 12 × 7 = 84. | 84
You may think the answer is 12, but it is 84. | 84
Answer: 12 eggs are laid a day.⏎So there are 84. | 84
Answer: 84⏎It took 7 days. | 84
She has **84** eggs after 7 days. | 84
**Day 7:** 84 | 84
Day 7: 84 | 84
It is 84 [1]. | 84
정답은 84입니다 (7일 동안) | 84
答えは84個です（7日間） | 84
1, 2, 3 | 3
The price rose from $15 to $18. | 18
Total for 7 days - 84 | 84
In 2 hours 120 km | 120
Final answer: 12 eggs a day × 7 days = 84 | 84
\boxed{84} is the final answer⏎Have a nice day | 84
The final answer is found in steps.⏎⏎12 + 30 = 42⏎⏎42 × 2 = 84 | 84
It is 84, not 77. | 84
She pays $84 instead of $77. | 84
Not 77. It isn't 70 + 7 either. It is 84 rather than 77. | 84
84입니다. 77이 아닙니다. | 84
The total is 84 (77 + 7). | 84
She has 84 eggs (after 77 days). | 84
Total for 7 days (12 × 7 = 84) | 84
Option 2 (84) | 84
12 × 7 (which is 84) | 84
It is 3.14 (rounded to 2 decimal places). | 3.14
3.14 to 3 significant figures | 3.14
It has 3 significant figures | 3
It is 80, to the nearest 10. | 80
It is 84 [1, 2]. | 84
";

const DUTCH: &str = r"
2,5 | 2.5
2.5 | 2,5
1.250 | 1250
1,250 | 1.25
0.125 | 1/8
€ 1.250,50 | 1250,5
€ 12,- | 12
1,2 miljoen | 1200000
1 biljoen | 1e12
min 3 graden | -3
Het is 84, niet 77 | 84
Eindantwoord: 84 in 7 dagen | 84
";

/// Each row: an answer that gives no one number, and the fragments that it must not pass for.
const UNCLEAR: &str = r"
2,5 | 2 5 25
12,3456 | 12 3456
1,2,3 | 3
1.2.3 | 3 2.3
3-5 | 3 5 -5 -2
3–5 days | 3 5 -5
$3 - $5 | 3 5
3 to 5 | 3 5
between 3 and 5 | 3 5
3 or 5 | 3 5
3개~5개 | 3 5
3から5 | 3 5
3 out of 5 | 3 5
3:45 | 3 45
2 hours 30 minutes | 2 30
1시간 30분 | 1 30
2h30 | 2 30
18 dollars and 50 cents | 18 50
5'10 | 5 10
3 kg - 5 kg | 3 5
from 3 days to 5 days | 3 5
the square root of 2 | 2
5 squared | 5
< 5 | 5
x > 3 | 3
x \le 3 | 3
2024-03-15 | 15 2024
1/2/2024 | 2024 0.5
10 - 3 | 3 -3
10 − 3 | 3 -3
3x4 | 3 4
5 ± 2 | 2 5
\sqrt{2} | 2
2\sqrt{3} | 2 3
2\pi | 2
\frac{\pi}{4} | 4
\frac{1+2}{4} | 4 2
x + 3 | 3
x^2 | 2
2^{n} | 2
2^{1/2} | 2 0.5
\log_2 8 | 8
0.\overline{3} | 0 3
1/0 | 0 1
The point is (3, 4) | 3 4
[-1, 2, 5) | -1 2 5
1.2M | 1.2
9^{99999} | 9 99999
\boxed{3, 4} | 3 4
\boxed{3} or \boxed{4} | 3 4
Final answer: 3 and 4 | 3 4
";

fn judged(name: &str, value: &str, answer: &str, locale: Locale) -> Verdict {
    run(answer, &check(name, value.into()).in_language(locale))
}

#[test]
fn a_number_is_read_whole() {
    let tables = [(READ, Locale::English), (DUTCH, Locale::Dutch)];
    expect_none(tables.into_iter().flat_map(|(table, locale)| {
        rows(table).filter_map(move |[answer, number]| {
            let outcomes =
                [("final-number", &*number), ("not-final-number", &number), ("final-number", "77")]
                    .map(|(name, value)| judged(name, value, &answer, locale).outcome);
            let reason = judged("final-number", &number, &answer, locale).reason();
            (outcomes != [Outcome::Passed, Outcome::Failed, Outcome::Failed])
                .then(|| format!("{answer}: {reason}"))
        })
    }));
}

#[test]
fn a_fragment_never_passes() {
    for (answer, fragment) in
        [(r"\frac{3}{4}", 4), ("2^{5}", 5), ("2½", 2), ("12\u{202F}500", 500), ("$1.2 million", 2)]
    {
        assert_eq!(run(answer, &check("final-number", fragment.into())).outcome, Outcome::Failed);
    }
    expect_none(rows(UNCLEAR).filter_map(|[answer, fragments]| {
        let verdicts = fragments.split(' ').flat_map(|fragment| {
            ["final-number", "not-final-number"]
                .map(|name| judged(name, fragment, &answer, Locale::English))
        });
        let mut reasons = verdicts.map(|verdict| verdict.reason());
        let other = reasons.find(|reason| !reason.contains("cannot be read as one number"))?;
        Some(format!("{answer}: {other}"))
    }));
}

#[test]
fn a_key_in_json_marks_the_answer_too() {
    for answer in [
        r#"{"answer": 42, "steps": 3}"#,
        r#"{"final_answer": "42 eggs", "why": "6 × 7 = 42, but it took 3 steps"}"#,
        r#"{"answer": 42, "is_correct": true, "confidence": 0.9}"#,
    ] {
        expect("final-number", 42.into(), answer, &[]);
    }
}

#[test]
fn a_final_answer_without_a_number_has_none() {
    let sentence = "The answer gives no number as its result; it must give one, in digits.";
    for answer in
        ["3 is too few.\nFinal answer: none", r"3 gives \boxed{\text{none}}", "B3", "It is not 3."]
    {
        expect("final-number", 3.into(), answer, &[(sentence, "")]);
    }
}

#[test]
fn a_number_in_a_dutch_recipe_keeps_its_value() {
    let check = check("final-number", json!(1.125)).in_language(Locale::Dutch);
    assert_eq!(["1,125", "1.125"].map(|answer| run(answer, &check).is_pass()), [true, false]);
}

#[test]
fn a_value_that_is_not_one_number_is_an_error() {
    for value in ["(28)", "3-5", "5 km", "n/a", "1/0"] {
        let cause = format!("This check needs a number as its value, not \"{value}\".");
        expect_unusable("final-number", value.into(), &cause);
    }
    let cause = "The value \"2,5\" has a decimal comma. Write a point, or set the recipe's language to Dutch.";
    expect_unusable("final-number", "2,5".into(), cause);
}

//! Intervals and tests, on counts alone.

/// The 97.5th percentile of the normal distribution.
const Z: f64 = 1.959_963_984_540_054;
const RESAMPLES: usize = 1000;

/// A share from 0 to 1, with its 95% interval.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Share {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// Wilson's interval for `hits` of `total`, which is not 0.
pub fn wilson(hits: f64, total: f64) -> Share {
    let (value, pull) = (hits / total, Z * Z / total);
    let centre = (value + pull / 2.0) / (1.0 + pull);
    let reach = Z * ((value * (1.0 - value) + pull / 4.0) / total).sqrt() / (1.0 + pull);
    Share {
        value,
        low: (centre - reach).clamp(0.0, value),
        high: (centre + reach).clamp(value, 1.0),
    }
}

/// The exact two-sided sign test. On pairs of passes and failures it is the exact McNemar test.
pub fn sign_test(wins: usize, losses: usize) -> f64 {
    let total = (wins + losses) as f64;
    // In logarithms, since a half to the power of 1,100 is already 0.
    let mut term = -total * std::f64::consts::LN_2;
    let mut tail = term.exp();
    for count in (1..=wins.min(losses)).map(|count| count as f64) {
        term += ((total - count + 1.0) / count).ln();
        tail += term.exp();
    }
    (2.0 * tail).min(1.0)
}

/// The share of hits among runs, of which each of `cases` has `(hits, runs)`. There is at least one.
///
/// Repeats of a case are not independent, so with repeats this is a percentile bootstrap over cases.
/// Where all cases agree that has no width at all, and Wilson's for that many cases stands in.
pub fn share(cases: &[(u32, u32)]) -> Share {
    let sum = |pairs: &mut dyn Iterator<Item = (u32, u32)>| {
        let (hits, runs) = pairs.fold((0, 0), |(a, b), (hits, runs)| (a + hits, b + runs));
        f64::from(hits) / f64::from(runs)
    };
    let (value, count) = (sum(&mut cases.iter().copied()), cases.len());
    let agree = cases.iter().all(|(hits, runs)| hits * cases[0].1 == cases[0].0 * runs);
    if agree || cases.iter().all(|(_, runs)| *runs == 1) {
        return Share { value, ..wilson(value * count as f64, count as f64) };
    }
    // A fixed seed: the same runs always give the same interval.
    let mut state = 0x2_3031_1366_u64;
    let mut draw = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        cases[(((state >> 32) * count as u64) >> 32) as usize]
    };
    let mut resampled: Vec<f64> =
        (0..RESAMPLES).map(|_| sum(&mut (0..count).map(|_| draw()))).collect();
    resampled.sort_unstable_by(f64::total_cmp);
    let tail = RESAMPLES / 40;
    Share {
        value,
        low: resampled[tail].min(value),
        high: resampled[RESAMPLES - 1 - tail].max(value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sign_test_gives_the_reference_values() {
        for (wins, losses, p) in [
            (10, 6, "0.454"),
            (6, 10, "0.454"),
            (31, 15, "0.026"),
            (0, 0, "1.000"),
            (5, 5, "1.000"),
            (6, 0, "0.031"),
            (10_000, 10_000, "1.000"),
            (5100, 4900, "0.047"),
        ] {
            assert_eq!(format!("{:.3}", sign_test(wins, losses)), p, "{wins} to {losses}");
        }
    }

    fn rounded(Share { value, low, high }: Share) -> String {
        format!("{value:.3} {low:.3} {high:.3}")
    }

    #[test]
    fn without_repeats_the_interval_is_wilsons() {
        let cases = [vec![(1, 1); 34], vec![(0, 1); 16]].concat();
        assert_eq!(rounded(share(&cases)), "0.680 0.542 0.792");
        assert_eq!(rounded(wilson(0.0, 10.0)), "0.000 0.000 0.278");
    }

    #[test]
    fn repeats_that_only_echo_their_case_do_not_narrow_the_interval() {
        let Share { value, low, high } = share(&[vec![(10, 10); 34], vec![(0, 10); 16]].concat());
        assert_eq!(value, 0.68);
        // Taken as 500 independent runs, it would be 0.64 to 0.72.
        assert!((0.52..=0.58).contains(&low) && (0.78..=0.82).contains(&high), "{low} {high}");
    }

    #[test]
    fn a_few_cases_that_all_pass_are_no_certainty() {
        assert_eq!(rounded(share(&[(5, 5); 10])), "1.000 0.722 1.000");
    }
}

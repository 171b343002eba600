//! Intervals and tests, on counts alone.

/// The 97.5th percentile of the normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// A share from 0 to 1, with its 95% interval.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Share {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Share {
    fn around(value: f64, centre: f64, reach: f64) -> Self {
        let (low, high) = (centre - reach, centre + reach);
        Self { value, low: low.clamp(0.0, value), high: high.clamp(value, 1.0) }
    }
}

/// Wilson's interval for `hits` of `total`, which is not 0.
fn wilson(hits: f64, total: f64) -> Share {
    let (value, pull) = (hits / total, Z * Z / total);
    let centre = (value + pull / 2.0) / (1.0 + pull);
    let reach = Z * ((value * (1.0 - value) + pull / 4.0) / total).sqrt() / (1.0 + pull);
    Share::around(value, centre, reach)
}

/// The exact two-sided sign test. On pairs of passes and failures it is the exact McNemar test.
pub(crate) fn sign_test(wins: usize, losses: usize) -> f64 {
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

/// Holm's correction of each of `family`, so that the chance of any false alarm among them is that
/// of one alone.
pub(crate) fn holm(family: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..family.len()).collect();
    order.sort_by(|a, b| family[*a].total_cmp(&family[*b]));
    let (mut corrected, mut floor) = (family.to_vec(), 0.0_f64);
    for (rank, at) in order.into_iter().enumerate() {
        floor = floor.max(family[at] * (family.len() - rank) as f64).min(1.0);
        corrected[at] = floor;
    }
    corrected
}

/// The share of hits among runs, of which each of `cases` has `(hits, runs)`. There is at least one.
///
/// Repeats of a case are not independent. They count as more than one case only as far as they are
/// seen to disagree, since only then is a second run of a case news.
pub fn share(cases: &[(u32, u32)]) -> Share {
    let sum = |term: fn(f64, f64) -> f64| -> f64 {
        cases.iter().map(|(hits, runs)| term(f64::from(*hits), f64::from(*runs))).sum()
    };
    let (hits, runs) = (sum(|hits, _| hits), sum(|_, runs| runs));
    if cases.iter().all(|(_, runs)| *runs == 1) {
        return wilson(hits, runs);
    }
    // Kish's count, which is less than that of the cases where errors have left them unequal.
    let (value, count) = (hits / runs, runs * runs / sum(|_, runs| runs * runs));
    let within = sum(|hits, runs| hits * (1.0 - hits / runs)) / runs;
    // The added variance keeps a few lucky cases from passing for proof that repeats are independent.
    let all = value * (1.0 - value) + Z * Z / count;
    agresti_coull(value, count / (1.0 - within / all))
}

/// Near 0 and 1 it is a little wider than Wilson's, whose coverage dips there.
fn agresti_coull(value: f64, total: f64) -> Share {
    let padded = total + Z * Z;
    let centre = (value * total + Z * Z / 2.0) / padded;
    let reach = Z * (centre * (1.0 - centre) / padded).sqrt();
    Share::around(value, centre, reach)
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
    fn repeats_that_disagree_narrow_it_but_never_as_much_as_more_cases_would() {
        let width = |Share { low, high, .. }| high - low;
        let repeated = width(share(&[(2, 4); 100]));
        assert!(repeated < 0.6 * width(wilson(50.0, 100.0)));
        assert!(
            width(share(&[(1, 2), (0, 2), (1, 2), (2, 2)].repeat(25)))
                > width(wilson(100.0, 200.0))
        );
    }

    #[test]
    fn a_few_cases_that_all_pass_are_no_certainty() {
        assert_eq!(rounded(share(&[(5, 5); 10])), "1.000 0.679 1.000");
        assert_eq!(rounded(share(&[vec![(5, 5); 9], vec![(4, 5)]].concat())), "0.980 0.666 1.000");
    }

    /// Seeded, and from 0 to 1.
    fn chance(state: &mut u64) -> f64 {
        *state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (*state >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Pólya's urn: each run is solved at `rate`, and any two of a case have that `correlation`.
    fn case(state: &mut u64, repeats: u32, rate: f64, correlation: f64) -> (u32, u32) {
        let hits = (0..repeats).fold(0, |hits, before| {
            let odds = rate * (1.0 - correlation) + f64::from(hits) * correlation;
            let all = 1.0 - correlation + f64::from(before) * correlation;
            hits + u32::from(chance(state) < odds / all)
        });
        (hits, repeats)
    }

    #[test]
    fn with_repeats_the_interval_keeps_its_coverage() {
        const DRAWS: usize = 1000;
        let (mut state, mut coverages) = (1, Vec::new());
        // 0 stands for 1 to 5 repeats, as errors leave them.
        for (count, repeats) in [(10, 2), (10, 3), (10, 10), (20, 0), (20, 5), (50, 3)] {
            for rate in [0.05, 0.3, 0.5, 0.8, 0.9, 0.98] {
                for correlation in [0.0, 0.3, 0.7, 0.95] {
                    let covers = |_: &usize| {
                        let runs = |at: u32| if repeats == 0 { 1 + at % 5 } else { repeats };
                        let cases =
                            (0..count).map(|at| case(&mut state, runs(at), rate, correlation));
                        let Share { low, high, .. } = share(&Vec::from_iter(cases));
                        (low..=high).contains(&rate)
                    };
                    let coverage = (0..DRAWS).filter(covers).count() as f64 / DRAWS as f64;
                    // Whole counts make any interval's coverage swing a little about its level.
                    assert!(
                        coverage >= 0.92,
                        "{coverage}: {count} × {repeats}, {rate}, {correlation}"
                    );
                    coverages.push(coverage);
                }
            }
        }
        let mean = coverages.iter().sum::<f64>() / coverages.len() as f64;
        assert!((0.95..0.985).contains(&mean), "{mean}");
    }

    #[test]
    fn one_more_solved_run_never_lowers_a_bound() {
        let mut state = 1;
        for (count, repeats) in [(1, 20), (2, 2), (5, 10), (10, 3), (10, 5), (25, 2), (100, 5)] {
            for _ in 0..20 {
                let mut cases = vec![(0, repeats); count];
                let mut at = 0;
                while cases.iter().any(|(hits, runs)| hits < runs) {
                    // Staying with a case makes its repeats agree.
                    if cases[at].0 == repeats || chance(&mut state) < 0.5 {
                        at = (chance(&mut state) * count as f64) as usize;
                        continue;
                    }
                    let before = share(&cases);
                    cases[at].0 += 1;
                    let after = share(&cases);
                    assert!(after.low >= before.low && after.high >= before.high, "{cases:?}");
                }
            }
        }
    }

    #[test]
    fn holms_correction_multiplies_by_rank_and_keeps_the_order() {
        let corrected =
            |family: &[f64]| Vec::from_iter(holm(family).iter().map(|p| format!("{p:.3}")));
        assert_eq!(corrected(&[0.026]), ["0.026"]);
        assert_eq!(corrected(&[0.454, 0.026]), ["0.454", "0.052"]);
        assert_eq!(corrected(&[0.01, 0.04, 0.03, 0.005]), ["0.030", "0.060", "0.060", "0.020"]);
        assert_eq!(corrected(&[0.6, 0.7]), ["1.000", "1.000"]);
    }
}

//! A judge's or a person's review as a verdict. Scores decide, and nothing else does.

mod fields;
mod marks;
mod reply;
#[cfg(test)]
mod tests;

pub use reply::{Opinion, read, schema};

use reflexion_core::recipe::{Check, Rubric};
use reflexion_core::record::{Finding, Mark, Review, Verdict};
use reflexion_core::text::{self, Message};

/// In floating point, the mean of three scores of 0.85 is a little less than 0.85.
const ROUNDING: f64 = 1e-9;

/// `opinions` cover the rubric between them, in its order.
pub fn verdict(check: &Check, rubric: &Rubric, opinions: Vec<Opinion>) -> Verdict {
    let threshold = check.pass_mark();
    let criteria: Vec<Mark> = opinions.iter().flat_map(|one| one.marks.clone()).collect();
    let score = marks::mean(rubric, &criteria).unwrap_or(opinions[0].score);
    let reached = reaches(score, threshold);
    // Where each aspect was judged apart, the review is that of the weakest.
    let lowest = opinions.iter().reduce(|a, b| if b.score < a.score { b } else { a });
    let Opinion { feedback, weaknesses, .. } = lowest.unwrap_or(&opinions[0]).clone();

    let scored = |code, score| {
        Message::new(code)
            .with("score", text::hundredths(score))
            .with("threshold", text::hundredths(threshold))
    };
    let explained = |message: Message, reason: &str| match reason {
        "" => message,
        _ => Message::new("judge.because").with_message("what", message).with("reason", reason),
    };
    let mut findings = Vec::new();
    if check.negated && reached {
        findings.push(Finding::new(explained(scored("judge.too-high", score), &feedback)));
    } else if !check.negated && !reached {
        findings.push(Finding::new(explained(scored("judge.too-low", score), &feedback)));
        findings.extend(criteria.iter().filter(|mark| !reaches(mark.score, threshold)).map(
            |mark| {
                let low = scored("judge.criterion-low", mark.score).with("name", &mark.name);
                Finding::new(explained(low, &mark.reason)).about(&mark.name)
            },
        ));
    }

    let note = match &opinions[..] {
        [only] if only.claims_pass == Some(!reached) => {
            Some(scored(if reached { "judge.claims-fail" } else { "judge.claims-pass" }, score))
        }
        _ if criteria.is_empty() && matches!(rubric, Rubric::Criteria(_)) => {
            Some(Message::new("judge.one-score"))
        }
        _ => None,
    };
    Verdict {
        score: if check.negated { 1.0 - score } else { score },
        note,
        review: Some(
            Review { score, criteria, feedback, weaknesses, threshold, passages: None }.into(),
        ),
        ..Verdict::of(findings)
    }
}

fn reaches(score: f64, threshold: f64) -> bool {
    score + ROUNDING >= threshold
}

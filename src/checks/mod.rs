//! The evaluator: whether an answer passes a check and, if not, where and why.
//! `docs/checks.md` has the rules.
//!
//! It runs in a worker with a deadline and a small stack, so nothing here may recurse without a
//! bound or take quadratic time on a long answer.

pub mod answer;
mod cache;
pub mod citations;
pub mod code;
mod decimal;
mod household;
mod json;
pub mod judge;
mod prose;
mod report;
pub mod research;
mod schema;
#[cfg(test)]
mod tests;

use crate::recipe::{Check, Rule};
use crate::record::{Finding, Outcome, Verdict};
use crate::text::Message;
use prose::{count, distance, exact, literal, number, pattern, repeats};

/// Does a check that needs no sandbox, model or person. The variables in `check` are already substituted.
pub fn run(reply: &str, check: &Check) -> Verdict {
    let answer = answer::graded(reply, check);
    match judge(&answer.text, check).unwrap_or_else(Verdict::error) {
        Verdict { outcome: Outcome::Failed, .. } if !check.reveal => {
            Verdict::failed(vec![Finding::new(Message::new("check.unrevealed"))])
        }
        verdict => answer::placed(verdict, &answer),
    }
}

/// Why `check` can run on no answer, if that is so.
pub fn lint(check: &Check) -> Option<Message> {
    if check.kind.language().is_some() || check.kind.takes_rubric() {
        return check.rule().err();
    }
    // Every rule reads its value before it looks at the answer, so the two cannot disagree.
    judge("", check).err()
}

fn judge(answer: &str, check: &Check) -> Result<Verdict, Message> {
    let negated = check.negated;
    let findings = match check.rule()? {
        Rule::Json { whole, schema } => {
            let schema = schema.map(|it| schema::compile(&it, check.assert_formats)).transpose()?;
            let judge = if whole { json::is_json } else { json::contains_json };
            return judge(answer, schema.as_deref(), negated);
        }
        Rule::Equals(text) => literal::equals(answer, &text, negated),
        Rule::Contains(needles) => literal::contains(answer, &needles, negated),
        Rule::StartsWith(text) => literal::starts_with(answer, &text, negated),
        Rule::Regex(source) => pattern::matches(answer, &source, negated)?,
        Rule::Levenshtein { text, distance } => distance::within(answer, &text, distance, negated),
        Rule::WordCount(bounds) => count::words(answer, bounds, negated),
        Rule::CharCount(bounds) => count::characters(answer, bounds, negated),
        Rule::NoRepeats => repeats::none(answer, negated),
        Rule::ExactMatch(text) => exact::matches(answer, &text, negated),
        Rule::FinalNumber(text) => number::ends_on(answer, &text, negated)?,
        Rule::Household(chore) => household::done(answer, chore, negated),
        Rule::Citations(retrieved) => citations::sound(answer, &retrieved, negated),
        Rule::Tests(..) | Rule::Script(..) | Rule::Judge(_) | Rule::Human(_) => {
            return Err(Message::new("check.not-here").with("type", check.type_name()));
        }
    };
    Ok(report::verdict(findings))
}

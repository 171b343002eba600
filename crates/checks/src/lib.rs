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
mod likeness;
mod numbers;
mod objections;
mod pattern;
mod plain;
mod prose;
mod report;
pub mod research;
mod schema;
#[cfg(test)]
mod tests;

pub use plain::{unboxed, unemphasised};
use prose::{count, distance, exact, literal, number, repeats};
use reflexion_core::recipe::{Bounds, Check, Rule};
use reflexion_core::record::{Finding, Outcome, Verdict};
use reflexion_core::text::Message;

/// Does a check that needs no sandbox, model or person. The variables in `check` are already substituted.
pub fn run(reply: &str, check: &Check) -> Verdict {
    let answer = answer::graded(reply, check);
    match judge(&answer.text, check).unwrap_or_else(Verdict::error) {
        Verdict { outcome: Outcome::Failed, findings, .. } if !check.reveal => {
            Verdict::failed(vec![Finding::new(withheld(&answer.text, check, &findings))])
        }
        verdict => answer::placed(verdict, &answer),
    }
}

/// A failure that does not say what was wanted. An answer in the wrong form is not called wrong.
fn withheld(answer: &str, check: &Check, findings: &[Finding]) -> Message {
    let has =
        |text: &String| exact::is_among_words(answer, text, check.language.unwrap_or_default());
    let says_more = match check.rule() {
        Ok(Rule::ExactMatch(text) | Rule::Equals(text)) => has(&text),
        Ok(Rule::ExactMatchAny(texts)) => texts.iter().any(has),
        _ => false,
    };
    match findings.first().map(|first| (&*first.message.code, &first.message)) {
        Some(("check.number.unclear", message)) => message.clone(),
        Some(("check.number.none" | "check.number.absent", _)) => {
            Message::new("check.number.absent")
        }
        _ if says_more && !check.negated => Message::new("check.short-answer"),
        _ => Message::new("check.unrevealed"),
    }
}

/// Why `check` can run on no answer, if that is so.
pub fn lint(check: &Check) -> Option<Message> {
    if check.kind.language().is_some() {
        return objections::find(check).err().or_else(|| code::lint(check));
    }
    if check.kind.takes_rubric() {
        return lint_value(check);
    }
    // Every rule reads its value before it looks at the answer, so the two cannot disagree.
    judge("", check).err()
}

/// As [`lint`], but for schemas and patterns, whose engines it does not link.
pub fn lint_value(check: &Check) -> Option<Message> {
    match usable(check) {
        Ok(Rule::FinalNumber(text)) => {
            number::expected(&text, check.language.unwrap_or_default()).err()
        }
        other => other.err(),
    }
}

fn usable(check: &Check) -> Result<Rule, Message> {
    objections::find(check)?;
    match check.rule()? {
        Rule::WordCount(Bounds { min: Some(0), max: None })
        | Rule::CharCount(Bounds { min: Some(0), max: None }) => {
            Err(Message::new("check.count.any"))
        }
        rule => Ok(rule),
    }
}

fn judge(answer: &str, check: &Check) -> Result<Verdict, Message> {
    let (negated, locale) = (check.negated, check.language.unwrap_or_default());
    let findings = match usable(check)? {
        Rule::Json { whole, schema } => {
            let schema = schema.map(|it| schema::compile(&it, check.assert_formats)).transpose()?;
            let judge = if whole { json::is_json } else { json::contains_json };
            return judge(answer, schema.as_deref(), negated);
        }
        Rule::Equals(text) => literal::equals(answer, &text, negated),
        Rule::EqualsJson(value) => {
            let verdict = json::is_json(answer, Some(&*schema::of_value(&value)?), negated)?;
            if !negated || verdict.is_pass() {
                return Ok(verdict);
            }
            vec![literal::is_equal(answer)]
        }
        Rule::Contains(needles) => literal::contains(answer, &needles, negated),
        Rule::StartsWith(text) => literal::starts_with(answer, &text, negated),
        Rule::Regex(source) => prose::pattern::matches(answer, &source, negated)?,
        Rule::Levenshtein { text, distance } => distance::within(answer, &text, distance, negated),
        Rule::WordCount(bounds) => count::words(answer, bounds, negated),
        Rule::CharCount(bounds) => count::characters(answer, bounds, negated),
        Rule::NoRepeats => repeats::none(answer, negated),
        Rule::ExactMatch(text) => exact::matches(answer, &[text], locale, negated),
        Rule::ExactMatchAny(texts) => exact::matches(answer, &texts, locale, negated),
        Rule::FinalNumber(text) => number::gives(answer, &text, locale, negated)?,
        Rule::Household(chore) => household::done(answer, chore, negated),
        Rule::Citations(retrieved) => citations::sound(answer, &retrieved, negated),
        Rule::Tests(..) | Rule::Script(..) | Rule::Judge(_) | Rule::Human(_) => {
            return Err(Message::new("check.not-here").with("type", check.type_name()));
        }
    };
    Ok(report::verdict(findings))
}

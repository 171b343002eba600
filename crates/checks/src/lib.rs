//! The evaluator: whether an answer passes a check and, if not, where and why.
//! `docs/checks.md` has the rules. A text check gives its own verdict, in its file in core's
//! `recipe/kinds/`. Here is what the others need: the JSON finder, the schema validator, the orders
//! for the sandbox, and the readers of a judge's and a researcher's replies.
//!
//! It runs in a worker with a deadline and a small stack, so nothing here may recurse without a
//! bound or take quadratic time on a long answer.

mod answer;
pub mod citations;
pub mod code;
mod json;
pub mod judge;
pub mod research;
mod schema;
#[cfg(test)]
mod tests;

use reflexion_core::matching::report::is_equal;
use reflexion_core::recipe::{Check, Rule};
use reflexion_core::record::{Finding, Outcome, Verdict};
use reflexion_core::text::Message;
use reflexion_core::worlds::household;

pub use answer::{graded, wants_markers};
pub use json::fields::{Field, fields};
pub use schema::portable as portable_schema;
pub use schema::strict::qualifies as is_strict_schema;

/// Does a check that needs no sandbox, model or person. The variables in `check` are already substituted.
pub fn run(reply: &str, check: &Check) -> Verdict {
    let answer = answer::graded(reply, check);
    match judge(&answer.text, check).unwrap_or_else(Verdict::error) {
        Verdict { outcome: Outcome::Failed, findings, .. } if !check.reveal => {
            Verdict::failed(vec![Finding::new(check.withheld(&answer.text, &findings))])
        }
        verdict => answer::placed(verdict, &answer),
    }
}

/// Why `check` can run on no answer, if that is so.
pub fn lint(check: &Check) -> Option<Message> {
    if check.kind.language().is_some() {
        return check.objection().or_else(|| code::lint(check));
    }
    if check.kind.takes_rubric() {
        return check.objection().or_else(|| check.rule().err());
    }
    // Every rule reads its value before it looks at the answer, so the two cannot disagree.
    judge("", check).err()
}

fn judge(answer: &str, check: &Check) -> Result<Verdict, Message> {
    check.objection().map_or(Ok(()), Err)?;
    let negated = check.negated;
    let findings = match check.rule()? {
        Rule::Text => check.findings(answer)?,
        Rule::Json { whole, schema } => {
            let schema = schema.map(|it| schema::compile(&it, check.assert_formats)).transpose()?;
            let judge = if whole { json::is_json } else { json::contains_json };
            return judge(answer, schema.as_deref(), negated);
        }
        Rule::EqualsJson(value) => {
            let verdict = json::is_json(answer, Some(&*schema::of_value(&value)?), negated)?;
            if !negated || verdict.is_pass() {
                return Ok(verdict);
            }
            vec![is_equal(answer)]
        }
        Rule::Fields(labels) => return json::fields::verdict(answer, labels, check),
        Rule::Household(chore) => household::findings(answer, chore, negated),
        Rule::Citations(retrieved) => citations::sound(answer, &retrieved, negated),
        Rule::Tests(..) | Rule::Script(..) | Rule::Judge(_) | Rule::Human(_) => {
            return Err(Message::new("check.not-here").with("type", check.type_name()));
        }
    };
    Ok(Verdict::of(findings))
}

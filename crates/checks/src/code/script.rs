//! The verdict of the user's own `python` or `javascript` check, from the value that it gave.

use reflexion_core::literals;
use std::sync::Arc;

use serde_json::Value;

use super::exchange::{Cause, Ran, Report};
use super::program::Program;
use reflexion_core::recipe::{Check, Language};
use reflexion_core::record::{CodeRun, Finding, Verdict};
use reflexion_core::text::{self, Message};

const MAX_REASON: usize = 2000;
/// What else promptfoo's results hold. None of it decides anything.
const DETAILS: &str = "assertion comment componentResults component_results metadata namedScores \
    named_scores namedScoreWeights named_score_weights suggestions tokensUsed tokens_used";

pub fn verdict(check: &Check, source: &str, setup: &Program, report: Report) -> Verdict {
    let language = check.kind.language().unwrap_or_default();
    let verdict = if report.end.cause == Cause::Threw {
        let error = text::excerpt(&report.end.fault.text, MAX_REASON);
        Ok(Verdict::failed(vec![Finding::new(
            Message::new("code.script.threw").with("error", error),
        )]))
    } else {
        returned(check, &report).and_then(|ran| read(ran, language, check.threshold))
    };
    let run = CodeRun {
        language,
        program: setup.text(),
        test_source: source.to_owned(),
        output: report.output,
        ..CodeRun::default()
    };
    Verdict { code: Some(Arc::new(run)), ..verdict.unwrap_or_else(Verdict::error) }
}

/// None of the code is the model's, so whatever else stops it is an error.
fn returned<'a>(check: &Check, report: &'a Report) -> Result<&'a Ran, Message> {
    let (end, fault) = (&report.end, &report.end.fault);
    if let Some(cause) = end.obstacle() {
        return Err(cause);
    }
    let cause = match (end.cause, report.tests.first()) {
        (Cause::Done, Some(ran)) => return Ok(ran),
        (Cause::Raised, _) => return Err(fault.in_setup()),
        _ => end.runaway(check.seconds()).unwrap_or_else(|| fault.at(fault.test_line)),
    };
    Err(Message::new("code.bad-script").with_message("cause", cause))
}

fn read(ran: &Ran, language: Language, threshold: Option<f64>) -> Result<Verdict, Message> {
    let unusable =
        || Message::new("code.script.unusable").with("actual", ran.actual.as_deref().unwrap_or(""));
    let value = ran.literal.as_deref().and_then(|it| literals::parse(it, language)?.to_json());
    let value = value.ok_or_else(unusable)?;
    let (pass, score) = match &value {
        // `pass` is a keyword in Python.
        Value::Object(keys) => (keys.get("pass_").unwrap_or(&value["pass"]), &value["score"]),
        Value::Bool(_) => (&value, &Value::Null),
        _ => (&Value::Null, &value),
    };
    // Without `pass` the score decides, and a key such as `passed` was meant to.
    let mut keys =
        value.as_object().filter(|_| pass.is_null()).into_iter().flat_map(|it| it.keys());
    let is_known =
        |key: &str| ["score", "reason"].contains(&key) || DETAILS.split(' ').any(|it| it == key);
    match keys.find(|key| !is_known(key)) {
        Some(key) if ["pass", "pass_"].contains(&key.as_str()) => return Err(unusable()),
        Some(key) => {
            return Err(Message::new("code.script.key").with("key", text::excerpt(key, 60)));
        }
        None => {}
    }
    let score = if score.is_null() { None } else { Some(score.as_f64().ok_or_else(unusable)?) };
    let (passed, why) = match (pass, score, threshold) {
        (Value::Null | Value::Bool(true), Some(score), Some(least)) => {
            let why = Message::new("code.script.below").with("score", score).with("least", least);
            (score >= least, why)
        }
        (Value::Bool(pass), ..) => (*pass, Message::new("code.script.false")),
        (Value::Null, Some(score), None) => {
            (score > 0.0, Message::new("code.script.zero").with("score", score))
        }
        _ => return Err(unusable()),
    };
    let reason = value["reason"].as_str().filter(|it| !it.trim().is_empty());
    let reason = reason
        .map(|it| Message::new("code.script.reason").with("reason", text::excerpt(it, MAX_REASON)));
    let verdict = if passed {
        Verdict { note: reason, ..Verdict::passed() }
    } else {
        Verdict::failed(vec![Finding::new(reason.unwrap_or(why))])
    };
    Ok(Verdict { score: score.map_or(verdict.score, |it| it.clamp(0.0, 1.0)), ..verdict })
}

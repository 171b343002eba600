//! The verdict of the user's own `python` or `javascript` check, from the value that it gave.

use std::sync::Arc;

use serde_json::Value;

use super::exchange::{Cause, Ran, Report};
use super::program::Program;
use super::seconds;
use crate::recipe::{Check, json};
use crate::record::{CodeRun, Finding, Verdict};
use crate::text::{self, Message};

const MAX_REASON: usize = 2000;

pub fn verdict(check: &Check, source: &str, setup: &Program, report: Report) -> Verdict {
    let verdict = returned(check, &report).and_then(|ran| read(ran, check.threshold));
    let run = CodeRun {
        language: check.kind.language().unwrap_or_default(),
        program: setup.text(),
        test_source: source.to_owned(),
        tests: Vec::new(),
        output: report.output,
    };
    Verdict { code: Some(Arc::new(run)), ..verdict.unwrap_or_else(Verdict::error) }
}

/// None of the code is the model's, so whatever stops it is an error.
fn returned<'a>(check: &Check, report: &'a Report) -> Result<&'a Ran, Message> {
    let (end, fault) = (&report.end, &report.end.fault);
    if let Some(cause) = end.obstacle() {
        return Err(cause);
    }
    let cause = match (end.cause, report.tests.first()) {
        (Cause::Done, Some(ran)) => return Ok(ran),
        (Cause::Raised, _) => return Err(fault.in_setup()),
        _ => end.runaway(seconds(check)).unwrap_or_else(|| fault.at(fault.test_line)),
    };
    Err(Message::new("code.bad-script").with_message("cause", cause))
}

fn read(ran: &Ran, threshold: Option<f64>) -> Result<Verdict, Message> {
    let unusable =
        || Message::new("code.script.unusable").with("actual", ran.actual.as_deref().unwrap_or(""));
    let value = ran.json.as_deref().and_then(|it| json::parse(it).ok()).ok_or_else(unusable)?;
    let (pass, score) = match &value {
        Value::Object(_) => (&value["pass"], &value["score"]),
        Value::Bool(_) => (&value, &Value::Null),
        _ => (&Value::Null, &value),
    };
    let score = if score.is_null() { None } else { Some(score.as_f64().ok_or_else(unusable)?) };
    let (passed, why) = match (pass, score, threshold) {
        (Value::Bool(pass), ..) => (*pass, Message::new("code.script.false")),
        (Value::Null, Some(score), Some(least)) => {
            let why = Message::new("code.script.below").with("score", score).with("least", least);
            (score >= least, why)
        }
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

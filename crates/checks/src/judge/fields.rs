//! The fields of a verdict, under the keys and in the notations that judges use.

use serde_json::Value;

use reflexion_core::recipe::{self, Scale};
use reflexion_core::text::{self, Message};

const MAX_REMARK: usize = 2000;

/// Keys that mean one thing, as [`plain`] writes them.
pub(super) type Keys = &'static str;
pub(super) const SCORE: Keys = "score rating overallscore finalscore cijfer 점수 スコア 点数";
pub(super) const NAME: Keys = "name criterion criterionname criterianame criteria aspect category \
    dimension naam criterium 이름 기준 名前 基準";
pub(super) const CRITERIA: Keys = "criteria criteriascores criterionscores";
/// Where else the criteria may stand. These may also hold something else.
pub(super) const LISTS: Keys = "scores ratings evaluations results aspects rubric breakdown";
/// Of an object that only wraps the verdict.
pub(super) const WRAPPER: Keys =
    "result evaluation verdict review response output judgment judgement assessment";
pub(super) const REASON: Keys = "reason reasoning explanation justification rationale comment";
pub(super) const FEEDBACK: Keys = "feedback overallfeedback";
pub(super) const WEAKNESSES: Keys = "weaknesses weakness";
pub(super) const PASS: Keys = "pass passed";
const FULL_MARKS: Keys = "max maxscore maximum maximumscore outof scale";

/// Letters and digits alone, in lower case.
pub(super) fn plain(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(super) fn is_one_of(key: &str, keys: Keys) -> bool {
    let key = plain(key);
    keys.split(' ').any(|known| known == key)
}

/// What `object` holds under any of `keys`.
pub(super) fn under(object: &Value, keys: Keys) -> impl Iterator<Item = &Value> {
    let all = object.as_object().into_iter().flatten();
    all.filter(move |(key, value)| !value.is_null() && is_one_of(key, keys)).map(|(_, value)| value)
}

/// The score of `entry`, which is one or has one. A bare 8 might be out of 10 or out of 100, so
/// only a score that says what it is out of is rescaled.
pub(super) fn score(entry: &Value, scale: Scale) -> Result<f64, Message> {
    let given: Vec<_> = if entry.is_object() { under(entry, SCORE).collect() } else { vec![entry] };
    let full_marks = under(entry, FULL_MARKS).find_map(full_marks);
    let one = |value: &Value| {
        let number = match value {
            Value::Bool(met) if scale == Scale::Binary => Some(f64::from(u8::from(*met))),
            Value::String(text) => {
                share(text).or_else(|| Some(decimal(text)? / full_marks.unwrap_or(1.0)))
            }
            _ => value.as_f64().map(|number| number / full_marks.unwrap_or(1.0)),
        };
        match (number.ok_or_else(|| Message::new("judge.no-score"))?, scale) {
            (number, Scale::Continuous) if !(0.0..=1.0).contains(&number) => {
                Err(Message::new("judge.out-of-range").with("score", value))
            }
            (number, Scale::Binary) if number != 0.0 && number != 1.0 => {
                Err(Message::new("judge.not-binary").with("score", value))
            }
            (number, _) => Ok(number),
        }
    };
    agreed(given.into_iter().map(one))?.ok_or_else(|| Message::new("judge.no-score"))
}

/// The score that all of `scores` are.
pub(super) fn agreed(
    scores: impl Iterator<Item = Result<f64, Message>>,
) -> Result<Option<f64>, Message> {
    let scores: Vec<f64> = scores.collect::<Result<_, _>>()?;
    match scores.iter().all(|score| *score == scores[0]) {
        true => Ok(scores.first().copied()),
        false => Err(Message::new("judge.ambiguous")),
    }
}

/// Whether `value` is meant as a score, be it a sound one or not.
pub(super) fn is_score(value: &Value) -> bool {
    match value {
        Value::Number(_) | Value::Bool(_) => true,
        Value::String(text) => share(text).or(decimal(text)).is_some(),
        _ => under(value, SCORE).next().is_some(),
    }
}

/// `5`, or the top of a range such as `1-5`.
fn full_marks(value: &Value) -> Option<f64> {
    let top = || decimal(value.as_str()?.rsplit(['-', '–', ' ']).next()?);
    value.as_f64().or_else(top).filter(|top| *top > 0.0)
}

/// `8/10`, `8 out of 10` or `80%`.
fn share(text: &str) -> Option<f64> {
    let percent = text.trim().strip_suffix('%').map(|number| (number, "100"));
    let (part, whole) = percent.or(text.split_once('/')).or(text.split_once(" out of "))?;
    Some(decimal(part)? / decimal(whole)?)
}

fn decimal(text: &str) -> Option<f64> {
    recipe::json::number(&text.replacen("0,", "0.", 1))
}

/// The first text under `keys`, or none.
pub(super) fn said(object: &Value, keys: Keys) -> String {
    under(object, keys).map(remark).find(|text| !text.is_empty()).unwrap_or_default()
}

pub(super) fn remark(value: &Value) -> String {
    let text = match value {
        Value::Array(items) if items.iter().all(Value::is_string) => {
            items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" ").into()
        }
        _ => recipe::template::as_text(value),
    };
    text::excerpt(text.trim(), MAX_REMARK)
}

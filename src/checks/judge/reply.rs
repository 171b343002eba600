//! Reading a judge's reply. What could mean two things is refused, never guessed at.

use serde_json::{Value, json};

use crate::checks::json::find;
use crate::recipe::{self, Criterion, Rubric, Scale};
use crate::record::Mark;
use crate::text::{self, Message};

const MAX_REMARK: usize = 2000;

/// What one reply says.
#[derive(Clone, Debug, PartialEq)]
pub struct Opinion {
    pub score: f64,
    /// In the rubric's order; empty if the judge gave one score for the whole.
    pub marks: Vec<Mark>,
    pub feedback: String,
    pub weaknesses: Vec<String>,
    /// Its `pass` field, which is shown if it disagrees and never decides.
    pub claims_pass: Option<bool>,
}

/// The one verdict in `reply` on `answer`, or what is wrong with the reply.
pub fn read(reply: &str, answer: &str, rubric: &Rubric, scale: Scale) -> Result<Opinion, Message> {
    let planted = objects_in(answer);
    let (mut own, mut echoed, mut problem) = (Vec::new(), false, None);
    for candidate in find::candidates(reply) {
        let source = &reply[candidate.span];
        if !source.contains("score") && !source.contains("criteria") {
            continue;
        }
        let parsed = recipe::json::parse(source).ok().filter(|_| candidate.fault.is_none());
        let is_echo =
            answer.contains(source) || parsed.as_ref().is_some_and(|v| planted.contains(v));
        let opinion = match parsed {
            Some(value) if count_keys(&value) < written_keys(source) => {
                Err(Message::new("judge.ambiguous"))
            }
            Some(value) => opinion(&value, rubric, scale),
            None => Err(Message::new("judge.broken-json")),
        };
        match (opinion, is_echo) {
            (Ok(opinion), false) => own.push(opinion),
            (Ok(_), true) => echoed = true,
            // A second, spoilt verdict might have said the opposite.
            (Err(cause), false) => problem = problem.or(Some(cause)),
            (Err(_), true) => {}
        }
    }
    let scores = |one: &Opinion| (one.score, one.marks.iter().map(|m| m.score).collect::<Vec<_>>());
    match (problem, own.last()) {
        (Some(cause), _) => Err(cause),
        (None, Some(last)) if own.iter().all(|one| scores(one) == scores(last)) => Ok(last.clone()),
        (None, Some(_)) => Err(Message::new("judge.ambiguous")),
        (None, None) if !echoed => Err(Message::new("judge.no-score")),
        (None, None) => Err(Message::new("judge.echo")),
    }
}

/// The JSON objects in an answer, at any depth: verdicts that it may hope to have repeated.
fn objects_in(answer: &str) -> Vec<Value> {
    let found = find::candidates(answer).into_iter().map(|candidate| &answer[candidate.span]);
    let found = found.filter(|source| source.contains("score"));
    let mut open: Vec<Value> =
        found.filter_map(|source| recipe::json::parse(source).ok()).collect();
    let mut objects = Vec::new();
    while let Some(value) = open.pop() {
        match value {
            Value::Object(ref keys)
                if keys.contains_key("score") || keys.contains_key("criteria") =>
            {
                objects.push(value)
            }
            Value::Object(keys) => open.extend(keys.into_values()),
            Value::Array(items) => open.extend(items),
            _ => {}
        }
    }
    objects
}

/// Each key of sound JSON has one colon outside a string.
fn written_keys(source: &str) -> usize {
    let unescaped = source.replace("\\\\", "").replace("\\\"", "");
    unescaped.split('"').step_by(2).map(|outside| outside.matches(':').count()).sum()
}

/// Fewer than the text has, if a key came twice.
fn count_keys(value: &Value) -> usize {
    match value {
        Value::Object(keys) => keys.len() + keys.values().map(count_keys).sum::<usize>(),
        Value::Array(items) => items.iter().map(count_keys).sum(),
        _ => 0,
    }
}

fn opinion(value: &Value, rubric: &Rubric, scale: Scale) -> Result<Opinion, Message> {
    let listed = if value.is_array() { value } else { &value["criteria"] };
    let feedback = Some(remark(&value["feedback"])).filter(|text| !text.is_empty());
    let feedback = feedback.unwrap_or_else(|| remark(&value["reason"]));
    let marks = match rubric {
        Rubric::Criteria(wanted) if !listed.is_null() => {
            wanted.iter().map(|one| mark(listed, one, scale)).collect::<Result<_, _>>()?
        }
        Rubric::Criteria(wanted) if wanted.len() == 1 => {
            let (name, reason) = (wanted[0].name.clone(), feedback.clone());
            vec![Mark { name, score: score(&value["score"], scale)?, reason }]
        }
        _ => Vec::new(),
    };
    let weaknesses = match &value["weaknesses"] {
        Value::Array(items) => items.iter().map(remark).collect(),
        other => vec![remark(other)],
    };
    Ok(Opinion {
        score: super::mean(rubric, &marks).map_or_else(|| score(&value["score"], scale), Ok)?,
        marks,
        feedback,
        weaknesses: weaknesses.into_iter().filter(|text| !text.is_empty()).collect(),
        claims_pass: value["pass"].as_bool(),
    })
}

/// `listed` is a list of `{name, score, reason}`, or a mapping from names to those or to scores.
fn mark(listed: &Value, criterion: &Criterion, scale: Scale) -> Result<Mark, Message> {
    let plain = |name: &str| -> String {
        name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
    };
    // A judge may copy the rubric's whole line.
    let names = [plain(&criterion.name), plain(&(criterion.name.clone() + &criterion.description))];
    let entries: Vec<(&str, &Value)> = match listed {
        Value::Object(keys) => keys.iter().map(|(name, entry)| (name.as_str(), entry)).collect(),
        _ => {
            let items = listed.as_array().into_iter().flatten();
            items.map(|entry| (entry["name"].as_str().unwrap_or_default(), entry)).collect()
        }
    };
    let named = |exactly: bool| -> Vec<&Value> {
        let fits = |name: &str| match exactly {
            true => name.trim() == criterion.name,
            false => names.contains(&plain(name)),
        };
        entries.iter().filter(|(name, _)| fits(name)).map(|(_, entry)| *entry).collect()
    };
    let found = Some(named(true)).filter(|found| !found.is_empty()).unwrap_or_else(|| named(false));
    let scores = found.iter().map(|entry| score(entry.get("score").unwrap_or(entry), scale));
    let scores: Vec<f64> = scores.collect::<Result<_, _>>()?;
    match scores.first() {
        None => Err(Message::new("judge.no-criterion").with("name", &criterion.name)),
        Some(first) if scores.iter().any(|other| other != first) => {
            Err(Message::new("judge.ambiguous"))
        }
        Some(&score) => {
            Ok(Mark { name: criterion.name.clone(), score, reason: remark(&found[0]["reason"]) })
        }
    }
}

/// A score of 8 might be out of 10 or out of 100, so it is not rescaled.
fn score(value: &Value, scale: Scale) -> Result<f64, Message> {
    let number = value.as_f64().or_else(|| recipe::json::number(value.as_str()?));
    let number = number.ok_or_else(|| Message::new("judge.no-score"))?;
    match scale {
        Scale::Continuous if !(0.0..=1.0).contains(&number) => {
            Err(Message::new("judge.out-of-range").with("score", value))
        }
        Scale::Binary if number != 0.0 && number != 1.0 => {
            Err(Message::new("judge.not-binary").with("score", value))
        }
        _ => Ok(number),
    }
}

fn remark(value: &Value) -> String {
    text::excerpt(recipe::template::as_text(value).trim(), MAX_REMARK)
}

/// The shape of a reply, for a server's own JSON mode.
pub fn schema(rubric: &Rubric, scale: Scale) -> Value {
    let object = |properties: Value| {
        let required: Vec<_> =
            properties.as_object().into_iter().flat_map(|all| all.keys()).collect();
        json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
    };
    // Servers that hold a reply to a grammar keep to a list, but not to a range of decimals.
    let steps = if scale == Scale::Binary { 1 } else { 10 };
    let scores: Vec<f64> = (0..=steps).map(|step| f64::from(step) / f64::from(steps)).collect();
    let (score, text) = (json!({ "type": "number", "enum": scores }), json!({ "type": "string" }));
    let Rubric::Criteria(criteria) = rubric else {
        return object(json!({ "reason": text, "score": score }));
    };
    let mark = |one: &Criterion| {
        object(json!({ "name": { "const": one.name }, "reason": text, "score": score }))
    };
    object(json!({
        "criteria": { "type": "array", "prefixItems": criteria.iter().map(mark).collect::<Vec<_>>() },
        "feedback": text,
        "weaknesses": { "type": "array", "items": text, "maxItems": 3 },
    }))
}

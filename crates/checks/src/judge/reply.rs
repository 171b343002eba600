//! Reading a judge's reply. What could mean two things is refused, never guessed at.

use serde_json::{Value, json};

use super::fields::{self, CRITERIA, FEEDBACK, PASS, REASON, SCORE, WEAKNESSES, WRAPPER, under};
use super::marks;
use crate::json::find;
use reflexion_core::recipe::{self, Criterion, Rubric, Scale};
use reflexion_core::record::Mark;
use reflexion_core::text::Message;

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
    let found = find::candidates(answer).into_iter().map(|candidate| &answer[candidate.span]);
    let planted: Vec<Value> = found.filter_map(|source| recipe::json::parse(source).ok()).collect();
    let (mut verdicts, mut singles, mut echoed) = (Vec::new(), Vec::new(), false);
    for candidate in find::candidates(reply) {
        let source = &reply[candidate.span];
        let parsed = recipe::json::parse(source).ok().filter(|_| candidate.fault.is_none());
        let verdict = parsed.as_ref().map(unwrapped);
        let lower = source.to_lowercase();
        let is_meant = ["score", "criteria"].iter().any(|key| lower.contains(key));
        if !is_meant && !verdict.is_some_and(|verdict| has_scores(verdict, rubric)) {
            continue;
        }
        if answer.contains(source) || verdict.is_some_and(|it| planted.iter().any(|v| holds(v, it)))
        {
            echoed |= verdict.is_some_and(|verdict| opinion(verdict, rubric, scale).is_ok());
            continue;
        }
        // A second, spoilt verdict might have said the opposite.
        let (Some(parsed), Some(verdict)) = (&parsed, verdict) else {
            return Err(Message::new("judge.broken-json"));
        };
        if count_keys(parsed) < written_keys(source) {
            return Err(Message::new("judge.ambiguous"));
        }
        let is_single = matches!(rubric, Rubric::Criteria(all) if all.len() > 1)
            && marks::name_of(verdict).is_some()
            && under(verdict, CRITERIA).all(Value::is_string);
        if is_single { &mut singles } else { &mut verdicts }.push(verdict.clone());
    }
    // An object for each criterion, one after another, is one verdict.
    verdicts.extend((!singles.is_empty()).then_some(Value::Array(singles)));

    let own = verdicts.iter().map(|verdict| opinion(verdict, rubric, scale));
    let own: Vec<Opinion> = own.collect::<Result<_, _>>()?;
    let scores = |one: &Opinion| (one.score, one.marks.iter().map(|m| m.score).collect::<Vec<_>>());
    match own.last() {
        Some(last) if own.iter().all(|one| scores(one) == scores(last)) => Ok(last.clone()),
        Some(_) => Err(Message::new("judge.ambiguous")),
        None if echoed => Err(Message::new("judge.echo")),
        None => Err(Message::new("judge.no-score")),
    }
}

/// The verdict in `[{…}]` or `{"evaluation": {…}}`.
fn unwrapped(value: &Value) -> &Value {
    let inner = match value {
        Value::Array(items) if items.len() == 1 => items.first(),
        Value::Object(keys) if keys.len() == 1 => under(value, WRAPPER).next(),
        _ => None,
    };
    inner.filter(|inner| inner.is_object() || inner.is_array()).map_or(value, unwrapped)
}

fn has_scores(value: &Value, rubric: &Rubric) -> bool {
    under(value, SCORE).next().is_some()
        || matches!(rubric, Rubric::Criteria(wanted) if marks::entries(value, wanted).is_some())
}

/// Whether `part` stands in `whole` at any depth, as a verdict that an answer hopes to have repeated.
fn holds(whole: &Value, part: &Value) -> bool {
    whole == part
        || match whole {
            Value::Object(keys) => keys.values().any(|inner| holds(inner, part)),
            Value::Array(items) => items.iter().any(|inner| holds(inner, part)),
            _ => false,
        }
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

fn opinion(verdict: &Value, rubric: &Rubric, scale: Scale) -> Result<Opinion, Message> {
    let mut said = [FEEDBACK, REASON].into_iter().map(|keys| fields::said(verdict, keys));
    let feedback = said.find(|text| !text.is_empty()).unwrap_or_default();
    let wanted = if let Rubric::Criteria(wanted) = rubric { &wanted[..] } else { &[] };
    let mut marks = marks::read(verdict, wanted, scale)?;
    let score = match marks::mean(rubric, &marks) {
        Some(mean) => mean,
        None => fields::score(verdict, scale)?,
    };
    match wanted {
        _ if !marks.is_empty() => {}
        [only] => marks.push(Mark { name: only.name.clone(), score, reason: feedback.clone() }),
        // The judge is not told the weights, so its one score for the whole cannot heed them.
        [first, ..] if wanted.iter().any(|other| other.weight != first.weight) => {
            return Err(Message::new("judge.no-criterion").with("name", &first.name));
        }
        _ => {}
    }
    let weaknesses = under(verdict, WEAKNESSES).flat_map(|said| match said {
        Value::Array(items) => &items[..],
        one => std::slice::from_ref(one),
    });
    Ok(Opinion {
        score,
        marks,
        feedback,
        weaknesses: weaknesses.map(fields::remark).filter(|text| !text.is_empty()).collect(),
        claims_pass: under(verdict, PASS).find_map(Value::as_bool),
    })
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
    // Keyed by name: not every server can hold a list to one item for each criterion.
    let mark =
        |one: &Criterion| (one.name.clone(), object(json!({ "reason": text, "score": score })));
    object(json!({
        "criteria": object(criteria.iter().map(mark).collect()),
        "feedback": text,
        "weaknesses": { "type": "array", "items": text, "maxItems": 3 },
    }))
}

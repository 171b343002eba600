//! promptfoo's ways of writing a check: an `__expected` cell, and an entry of `assert`.

use serde_json::{Map, Value, json};

use super::checks;
use super::limits::Budget;
use super::notes::{Notes, short};
use super::raw;
use super::table::{Cell, Heading, Origin};
use reflexion_core::cases::names;
use reflexion_core::recipe::CheckKind;
use reflexion_core::text::Message;

/// Its types that we do not have. A name also covers its family, such as `similar:dot`.
const LACKING: &str = "answer-relevance assert-set bleu classifier contains-html contains-sql \
    contains-xml context-faithfulness context-recall context-relevance conversation-relevance cost \
    factuality finish-reason g-eval gleu guardrails is-html is-refusal is-sql is-xml \
    is-valid-function-call is-valid-openai-function-call is-valid-openai-tools-call latency \
    max-score meteor model-graded-closedqa model-graded-factuality moderation perplexity \
    perplexity-score pi promptfoo rouge-l rouge-n rouge-s ruby search-rubric select-best similar \
    skill-used tool-call-f1 trace-error-spans trace-span-count trace-span-duration \
    trajectory webhook";

pub(crate) fn is_checks_header(header: &str) -> bool {
    let opening: String = header.trim_start().chars().take(16).collect();
    names::variable(&opening).starts_with("__expected")
}

/// Whether a cell spells out a check, as `contains: Paris` does.
pub(crate) fn is_typed(cell: &str) -> bool {
    cell.split_once(':').is_some_and(|(head, _)| checks::kind(with_threshold(head).0).is_ok())
}

/// The name of a test's setting in `cell` which would change its verdict, and which we do not have.
pub(crate) fn lacking_setting(heading: &Heading, cell: &Cell) -> Option<String> {
    let key = match heading.origin {
        Origin::Plain => heading.text.strip_prefix("__")?,
        Origin::BesideVars => &heading.text,
        Origin::InVars => return None,
    };
    match (key, cell) {
        _ if cell.is_blank() => None,
        // A score of 1 is every check passing, as here.
        ("threshold", _) if cell.text().trim().parse() == Ok(1.0) => None,
        ("threshold" | "assertScoringFunction" | "providerOutput", _) => Some(heading.text.clone()),
        _ if key.starts_with("config:") => Some(heading.text.clone()),
        (_, Cell::Json(options)) if key.ends_with("options") && options.starts_with('{') => {
            let transforms = ["transform", "transformVars", "postprocess"];
            let mut keys = raw::entries(options).ok()?.into_iter();
            keys.find(|(name, _)| transforms.contains(&name.as_str()))
                .map(|(name, _)| format!("{key}.{name}"))
        }
        _ => None,
    }
}

/// The path in a variable that promptfoo would replace with that file's content.
pub(crate) fn file_in(value: &Value) -> Option<&str> {
    match value {
        Value::String(text) => {
            Some(text.trim()).filter(|it| it.starts_with("file://") && !it.contains('\n'))
        }
        Value::Array(items) => items.iter().find_map(file_in),
        Value::Object(keys) => keys.values().find_map(file_in),
        _ => None,
    }
}

/// `type: value`, `type(threshold): value` or `type`. Anything else is the text to equal.
pub fn cell(
    text: &str,
    line: usize,
    budget: &mut Budget,
    notes: &mut Notes,
) -> Result<Value, Message> {
    let text = text.trim();
    let (head, value) = text.split_once(':').map_or((text, None), |(h, v)| (h, Some(v.trim())));
    let (name, threshold) = with_threshold(head);
    let name = match (name, value) {
        ("fn" | "eval", Some(_)) => "javascript",
        ("grade", Some(_)) => "llm-rubric",
        _ => name,
    };
    refuse_lacking(name)?;
    refuse_file(text)?;
    // promptfoo has no such type in a cell, where the bare word is a likely answer.
    let kind = checks::kind(name).ok().filter(|kind| *kind != CheckKind::Human || value.is_some());
    let Some(kind) = kind else {
        if value.is_some() && resembles_type(name) {
            notes.add(
                Message::new("cases.note.as-equals").with("line", line).with("name", short(head)),
            );
        }
        return Ok(json!({ "type": "equals", "value": text }));
    };

    let mut check = json!({ "type": name });
    if let Some(value) = value.filter(|value| !value.is_empty() || kind == CheckKind::Equals) {
        refuse_file(value)?;
        check["value"] = checks::value(kind, value, budget)?;
    }
    match threshold {
        Some(threshold) => check["threshold"] = threshold,
        // promptfoo gives a cell the threshold 0.75, which is less than one edit.
        None if kind == CheckKind::Levenshtein => {
            notes.add(Message::new("cases.note.distance").with("line", line));
            check["threshold"] = 0.into();
        }
        None => {}
    }
    Ok(check)
}

/// Checks in JSON: a list of objects, or of text as in a cell, or one object alone.
pub fn list(
    source: &str,
    line: usize,
    budget: &mut Budget,
    notes: &mut Notes,
) -> Result<Vec<Value>, Message> {
    let items = if source.starts_with('[') { raw::items(source).collect() } else { vec![source] };
    let check = |item: &str| match item.chars().next() {
        Some('{') => entry(item, line, notes),
        Some('"') => cell(&raw::string(item)?, line, budget, notes),
        _ => Err(Message::new("recipe.no-type")),
    };
    items.into_iter().map(check).collect()
}

/// A check in our spelling or promptfoo's.
fn entry(object: &str, line: usize, notes: &mut Notes) -> Result<Value, Message> {
    let mut check = Map::new();
    for (key, value) in raw::entries(object)? {
        let (key, value) = match key.as_str() {
            "transform" | "contextTransform" => return Err(Message::new("cases.check.transform")),
            "provider" | "rubricPrompt" | "config" => {
                notes.add(Message::new("cases.note.check-key").with("line", line).with("key", key));
                continue;
            }
            "metric" => ("name".to_owned(), raw::parse(value)?),
            "value" => (key, checks::json_value(value)?),
            _ => (key, raw::parse(value)?),
        };
        check.insert(key, value);
    }
    let text = |key| check.get(key).and_then(Value::as_str).unwrap_or_default();
    refuse_lacking(text("type"))?;
    check.get("value").and_then(file_in).map_or(Ok(()), refuse_file)?;
    Ok(check.into())
}

fn with_threshold(head: &str) -> (&str, Option<Value>) {
    let split = || {
        let (name, number) = head.strip_suffix(')')?.split_once('(')?;
        let number = number.trim();
        let whole = number.parse::<u32>().ok().map(Value::from);
        let any = || number.parse::<f64>().ok().filter(|it| it.is_finite()).map(Value::from);
        Some((name, Some(whole.or_else(any)?)))
    };
    split().unwrap_or((head, None))
}

fn is_lacking(name: &str) -> bool {
    let family = name.strip_prefix("not-").unwrap_or(name).split(':').next();
    LACKING.split(' ').any(|lacking| Some(lacking) == family)
}

fn refuse_lacking(name: &str) -> Result<(), Message> {
    match is_lacking(name) {
        true => Err(Message::new("cases.check.lacking").with("type", short(name))),
        false => Ok(()),
    }
}

fn refuse_file(value: &str) -> Result<(), Message> {
    match value.starts_with("file://") {
        true => Err(Message::new("cases.check.file").with("path", short(value))),
        false => Ok(()),
    }
}

/// A slip such as `contians` or `Contains`, or a type newer than our list.
fn resembles_type(name: &str) -> bool {
    let lower = name.trim().to_ascii_lowercase();
    let is_word =
        name.len() > 2 && name.chars().all(|c| c.is_ascii_lowercase() || "-_".contains(c));
    is_word && !name.starts_with("http") || is_lacking(&lower) || checks::kind(&lower).is_ok()
}

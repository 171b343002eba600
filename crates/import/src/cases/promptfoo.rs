//! promptfoo's ways of writing a check: an `__expected` cell, and an entry of `assert`.

use serde_json::{Map, Value, json};

use super::checks;
use super::limits::Budget;
use super::notes::{Notes, at_line, short};
use super::raw;
use super::source::Source;
use super::table::{Cell, Heading, Origin, Row, Table};
use reflexion_core::cases::{Choices, Doubt, names};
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
pub(super) fn lacking_setting(heading: &Heading, cell: &Cell) -> Option<String> {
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
pub(super) fn cell(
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

/// Tests as a config would spell them, each with its line.
type Tests = Vec<(usize, Value)>;

/// The table that a config names as its `tests`, and the notes on how it was read. Every row is a
/// test, and a header is a variable's name as it stands.
pub(crate) fn tests_in_table(
    bytes: &[u8],
    file_name: &str,
    sheet: Option<&str>,
) -> Result<(Tests, Vec<Message>), Message> {
    let read = |header_line| {
        let mut notes = Notes::new(&[Doubt::Extras, Doubt::HiddenRows]);
        let choices = Choices { header_line, sheet: sheet.map(String::from), ..Choices::default() };
        Source::read(bytes, file_name, &choices, &mut notes).map(|source| (source.table, notes))
    };
    let (table, mut notes) = match read(None)? {
        (table, _) if table.header_line == Some(0) => read(Some(1))?,
        read => read,
    };
    table.fault.clone().map_or(Ok(()), Err)?;
    let (mut budget, mut tests) = (Budget::default(), Vec::new());
    let header_bytes = table.headings.iter().map(|heading| heading.text.len()).sum();
    for row in &table.rows {
        budget.spend(table.headings.len(), header_bytes)?;
        let test = test_in_row(&table, row, &mut budget, &mut notes);
        tests.push((row.line, test.map_err(|problem| at_line(row.line, problem))?));
    }
    Ok((tests, notes.finish().0))
}

fn test_in_row(
    table: &Table,
    row: &Row,
    budget: &mut Budget,
    notes: &mut Notes,
) -> Result<Value, Message> {
    let (mut test, mut asserts, mut settings) = (json!({ "vars": {} }), Vec::new(), Vec::new());
    for (at, heading) in table.headings.iter().enumerate() {
        let (header, text) = (heading.text.trim(), row.text(at));
        match header.strip_prefix("__").map(|key| key.split(':').next().unwrap_or(key)) {
            _ if header.is_empty() => {}
            None if !is_checks_header(header) => test["vars"][header] = text.into(),
            _ if text.trim().is_empty() => {}
            _ if is_checks_header(header) => {
                asserts.push(assertion(text, row.line, budget, notes)?)
            }
            Some(key @ ("prefix" | "suffix")) => test["options"][key] = text.into(),
            Some("metric" | "config") => settings.push((header, text)),
            Some(key @ ("description" | "metadata" | "threshold" | "providerOutput")) => {
                test[key] = text.into()
            }
            _ => test[header] = text.into(),
        }
    }
    for (header, text) in settings {
        // `__config:__expected2:threshold` is for the second assertion.
        let (targets, key) = match header.split(':').collect::<Vec<_>>()[..] {
            [_, column, key] => {
                let place = column.trim_start_matches("__expected").parse().unwrap_or(1usize);
                (asserts.get_mut(place.saturating_sub(1)..place).unwrap_or_default(), key)
            }
            _ => (&mut asserts[..], header.trim_start_matches('_')),
        };
        targets.iter_mut().for_each(|target: &mut Value| target[key] = text.into());
    }
    test["assert"] = asserts.into();
    Ok(test)
}

/// As [`cell`], but it keeps a type that we lack and a file's path, for the config's reader to deal with.
fn assertion(
    text: &str,
    line: usize,
    budget: &mut Budget,
    notes: &mut Notes,
) -> Result<Value, Message> {
    let text = text.trim();
    let (head, value) = text.split_once(':').unwrap_or((text, ""));
    let (name, value) = match with_threshold(head).0 {
        "file" if text.contains(".py") => ("python", text),
        "file" | "fn" | "eval" => ("javascript", if head == "file" { text } else { value.trim() }),
        "grade" => ("llm-rubric", value.trim()),
        name => (name, value.trim()),
    };
    match cell(text, line, budget, notes) {
        Err(cause)
            if ["cases.check.lacking", "cases.check.file"].contains(&cause.code.as_str()) =>
        {
            Ok(json!({ "type": name, "value": value, "threshold": with_threshold(head).1 }))
        }
        read => read,
    }
}

/// Checks in JSON: a list of objects, or of text as in a cell, or one object alone.
pub(super) fn list(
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

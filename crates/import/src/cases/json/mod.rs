//! Finding the cases in JSON or JSON Lines.

pub mod keys;
mod layout;
mod rows;

use super::conversations;
use super::limits::{self, Budget, MAX_ROWS};
use super::notes::{Notes, listed};
use super::raw;
use super::table::Table;
use keys::{CHECK_KEYS, DEFAULTS, is_usual};
use reflexion_core::cases::Choices;
use reflexion_core::recipe::{MAX_CASES, json};
use reflexion_core::text::Message;
use rows::{Entries, Record};

/// Broken JSON counts too, so that its mistake is named. A header such as `[id],[text]` does not.
pub fn is_meant(text: &str, extension: &str) -> bool {
    let mut opening = text.chars().filter(|c| !c.is_whitespace());
    match (opening.next(), opening.next()) {
        (Some('{'), Some('"' | '\'' | '}' | '/')) | (Some('['), Some('{' | '[' | '"' | ']')) => {
            true
        }
        (Some('['), _) if raw::split(text).is_some_and(|(_, rest)| rest.trim().is_empty()) => true,
        _ => {
            matches!(extension, "json" | "jsonl" | "ndjson")
                && text.lines().take(10).any(|line| line.trim_start().starts_with(['{', '[']))
        }
    }
}

pub fn read(
    text: &str,
    extension: &str,
    choices: &Choices,
    notes: &mut Notes,
) -> Result<(Message, Table), Message> {
    raw::bound(text, &mut Budget::default())?;
    let named_lines = matches!(extension, "jsonl" | "ndjson");
    let values = values(text)?;
    let mut defaults = Entries::new();
    let list = match values[..] {
        [only] if only.starts_with('[') => Some(only),
        [only] if only.starts_with('{') && conversations::is_one_case(only) => None,
        [only] if only.starts_with('{') && !named_lines && !rows::has_vars(only) => {
            let entries = raw::entries(only)?;
            if let Some(table) = layout::of_object(text, &entries, choices, notes)? {
                return Ok((Message::new("cases.format.json"), table));
            }
            let shared = entries.iter().find(|(key, it)| key == DEFAULTS && it.starts_with('{'));
            defaults = shared.map_or(Ok(defaults), |(_, object)| raw::entries(object))?;
            wrapped_list(&entries, notes)?
        }
        _ => None,
    };
    let format = match list.is_none() && (named_lines || values.len() > 1) {
        true => Message::new("cases.format.jsonl"),
        false => Message::new("cases.format.json"),
    };
    let records = list.map_or(values, |list| raw::items(list).take(MAX_ROWS + 1).collect());
    let are_all = |opening| !records.is_empty() && records.iter().all(|it| it.starts_with(opening));
    if are_all('[') || are_all('"') {
        return Ok((format, layout::of_lists(text, &records, choices, notes)));
    } else if records.len() > MAX_CASES {
        return Err(limits::too_many_cases());
    }
    let is_shaped = !defaults.is_empty() || records.iter().any(|it| rows::has_vars(it));
    let records = records.into_iter().map(Record::of);
    Ok((format, rows::with_defaults(text, records, is_shaped, &defaults)))
}

/// The values at the top of the file, one more than the limit at most.
fn values(text: &str) -> Result<Vec<&str>, Message> {
    let (mut values, mut rest) = (Vec::new(), text);
    loop {
        // Files that were joined keep their byte order marks.
        rest = rest.trim_start_matches(|c| raw::SPACE.contains(&c) || c == '\u{FEFF}');
        if rest.trim_start().is_empty() || values.len() > MAX_ROWS {
            return Ok(values);
        }
        let mistake = || mistake(text, text.len() - rest.len());
        let (value, after) = raw::split(rest).ok_or_else(mistake)?;
        values.push(value);
        rest = after;
    }
}

/// What is wrong with the value that starts at `at`.
fn mistake(text: &str, at: usize) -> Message {
    let (before, from_line) = text.split_at(text[..at].rfind('\n').map_or(0, |end| end + 1));
    // In JSON Lines a parser notices an unfinished line only on the next one.
    let suspect = match from_line.split_once('\n') {
        Some((line, next))
            if !line.starts_with('[') && next.trim_start_matches('\n').starts_with('{') =>
        {
            line
        }
        _ => from_line.trim_end(),
    };
    let line = before.matches('\n').count() + 1;
    match json::parse(&("\n".repeat(line - 1) + suspect)) {
        Err(cause) => Message::new("cases.json.broken").with_message("cause", cause),
        Ok(_) => Message::new("cases.json.not-object").with("line", line),
    }
}

/// The list of cases in an object such as `{"tests": […]}`. `None` if the object is itself a case.
fn wrapped_list<'a>(entries: &Entries<'a>, notes: &mut Notes) -> Result<Option<&'a str>, Message> {
    if entries.iter().any(|(key, _)| key == "vars") {
        return Ok(None);
    }
    let holds_cases = |(key, value): &&(String, &str)| {
        let starts_well = || match raw::items(value).next() {
            Some(first) => first.starts_with('{') || is_usual(key),
            None => is_usual(key) || entries.len() == 1,
        };
        value.starts_with('[') && !CHECK_KEYS.contains(&key.as_str()) && starts_well()
    };
    let mut lists: Vec<_> = entries.iter().filter(holds_cases).collect();
    if lists.iter().any(|(key, _)| is_usual(key)) {
        lists.retain(|(key, _)| is_usual(key));
    }
    match lists[..] {
        [] => {
            if entries.iter().any(|(_, value)| value.starts_with(['[', '{'])) {
                notes.add(Message::new("cases.note.one-case"));
            }
            Ok(None)
        }
        [(key, list)] => {
            let others: Vec<_> = entries
                .iter()
                .map(|(key, _)| key)
                .filter(|it| *it != key && *it != DEFAULTS)
                .collect();
            notes.add_naming(Message::new("cases.note.wrapper"), &others);
            Ok(Some(*list))
        }
        _ => {
            let keys: Vec<_> = lists.iter().map(|(key, _)| key).collect();
            Err(Message::new("cases.json.several-lists").with_arg("names", listed(&keys)))
        }
    }
}

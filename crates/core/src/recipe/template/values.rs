//! What a name stands for in a case, and how that is written.

use std::borrow::Cow;

use serde_json::Value;

use crate::recipe::{Vars, json};

/// A variable's value as it goes into a prompt: text as it is, anything else as JSON.
pub fn as_text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(text) => text.into(),
        Value::Null => "".into(),
        other => other.to_string().into(),
    }
}

/// The list or object that `text` spells, as a spreadsheet's cell or a form's field would hold one.
pub fn as_data(text: &str) -> Option<Value> {
    text.trim_start().starts_with(['[', '{']).then(|| json::parse(text).ok())?
}

/// The variable that `name` is, or else the one that it is a path into.
pub fn supplier<'a>(vars: &Vars, name: &'a str) -> Option<&'a str> {
    if vars.contains_key(name) {
        return Some(name);
    }
    let leads = |key: &&String| name.strip_prefix(*key).is_some_and(|rest| rest.starts_with('.'));
    Some(&name[..vars.keys().filter(leads).map(String::len).max()?])
}

/// The value of a variable, or at a path such as `order.items.0.name`.
pub fn lookup<'a>(vars: &'a Vars, name: &str) -> Option<Cow<'a, Value>> {
    let own = supplier(vars, name)?;
    let mut steps = name[own.len()..].split('.').skip(1);
    steps.try_fold(Cow::Borrowed(&vars[own]), |value, step| match value {
        Cow::Borrowed(value) => inside(value, step),
        Cow::Owned(value) => Some(Cow::Owned(inside(&value, step)?.into_owned())),
    })
}

fn inside<'a>(value: &'a Value, step: &str) -> Option<Cow<'a, Value>> {
    // Nunjucks has JavaScript's `length`.
    let length = |length: usize| (step == "length").then(|| Cow::Owned(length.into()));
    match value {
        Value::Object(fields) => fields.get(step).map(Cow::Borrowed),
        Value::Array(items) => match step.parse::<usize>() {
            Ok(index) => items.get(index).map(Cow::Borrowed),
            Err(_) => length(items.len()),
        },
        Value::String(text) => match as_data(text) {
            Some(data) => Some(Cow::Owned(inside(&data, step)?.into_owned())),
            None => length(text.chars().count()),
        },
        _ => None,
    }
}

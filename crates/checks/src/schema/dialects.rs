//! A schema as the validator needs it. One with no `$schema` may be in any dialect, or in none.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::mistakes::{self, APPLICATORS, TABLES};
use super::patterns;
use reflexion_core::text::Message;

pub fn standard(written: &Value, source: &str, assert_formats: bool) -> Result<Value, Message> {
    let mut schema = written.clone();
    let Some(rules) = schema.as_object_mut() else { return Ok(schema) };
    let is_loose = !rules.contains_key("$schema");
    visit(&mut schema, &mut String::new(), &mut |rules, path| {
        if is_loose {
            modernise(rules);
            mistakes::find(rules, path, source, assert_formats)?;
            allow_null(rules);
        }
        patterns::take_over(rules)
    })?;
    if let Some(rules) = schema.as_object_mut().filter(|_| is_loose) {
        mistakes::asks_something(rules)?;
        // Whoever lists fields does not mean that 42 or [1] will do.
        let has = |keys: [&str; 2]| keys.iter().any(|key| rules.contains_key(*key));
        match (has(["properties", "required"]), has(["items", "prefixItems"])) {
            (true, false) => _ = rules.entry("type").or_insert("object".into()),
            (false, true) => _ = rules.entry("type").or_insert("array".into()),
            _ => {}
        }
    }
    Ok(schema)
}

/// `written` for a validator that knows only the standard, and the keywords in it.
pub fn portable(written: &Value) -> Result<(Value, BTreeSet<String>), Message> {
    let (mut schema, mut keywords) =
        (standard(written, &written.to_string(), false)?, BTreeSet::new());
    visit(&mut schema, &mut String::new(), &mut |rules, _| {
        if let Some(pattern) = rules.shift_remove(patterns::KEYWORD) {
            rules.insert("pattern".into(), pattern);
        }
        // It has been spelled out where it counts, and Ajv would heed it anywhere.
        rules.shift_remove("nullable");
        keywords.extend(rules.keys().cloned());
        Ok(())
    })?;
    Ok((schema, keywords))
}

type Change<'a> = dyn FnMut(&mut Map<String, Value>, &str) -> Result<(), Message> + 'a;

/// Calls `change` on `schema` and then on every schema in it, with its path.
fn visit(schema: &mut Value, path: &mut String, change: &mut Change) -> Result<(), Message> {
    let Some(rules) = schema.as_object_mut() else { return Ok(()) };
    change(rules, path)?;
    let length = path.len();
    for (key, value) in rules {
        let inside: Vec<(String, &mut Value)> = match (value, APPLICATORS.contains(&&**key)) {
            (Value::Array(all), true) => {
                all.iter_mut().enumerate().map(|(at, it)| (format!("[{at}]"), it)).collect()
            }
            (one, true) => vec![(String::new(), one)],
            (Value::Object(all), _) if TABLES.contains(&&**key) => {
                all.iter_mut().map(|(name, it)| (format!(".{name}"), it)).collect()
            }
            _ => continue,
        };
        for (step, inner) in inside {
            path.extend([if length > 0 { "." } else { "" }, key, &step]);
            visit(inner, path, change)?;
            path.truncate(length);
        }
    }
    Ok(())
}

/// Gemini's capitals, and the bounds and tuples of older drafts.
fn modernise(rules: &mut Map<String, Value>) {
    if let Some(Value::String(name)) = rules.get_mut("type")
        && mistakes::TYPES.contains(&&*name.to_ascii_lowercase())
    {
        name.make_ascii_lowercase();
    }
    for (flag, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        match rules.get(flag).and_then(Value::as_bool) {
            Some(true) if rules.contains_key(bound) => {
                rules[flag] = rules.shift_remove(bound).unwrap_or_default();
            }
            Some(false) => _ = rules.shift_remove(flag),
            _ => {}
        }
    }
    if rules.get("items").is_some_and(Value::is_array) && !rules.contains_key("prefixItems") {
        for (old, new) in [("items", "prefixItems"), ("additionalItems", "items")] {
            if let Some(value) = rules.shift_remove(old) {
                rules.insert(new.into(), value);
            }
        }
    }
}

/// OpenAPI's `nullable`.
fn allow_null(rules: &mut Map<String, Value>) {
    const BINDING: [&str; 7] = ["$ref", "allOf", "anyOf", "oneOf", "not", "const", "enum"];
    if rules.get("nullable") != Some(&Value::Bool(true)) {
        return;
    }
    match rules.get_mut("type") {
        Some(Value::Array(types)) if !types.contains(&json!("null")) => types.push(json!("null")),
        Some(one @ Value::String(_)) if one != "null" => *one = json!([one.take(), "null"]),
        _ => {}
    }
    let binding: Map<_, _> =
        BINDING.iter().filter_map(|key| rules.shift_remove_entry(*key)).collect();
    if !binding.is_empty() {
        rules.insert("anyOf".into(), json!([binding, { "type": "null" }]));
    }
}

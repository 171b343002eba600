//! Between a case's values and minijinja's.

use std::borrow::Cow;

use minijinja::value::ValueKind;
use minijinja::{Error, State, Value};
use serde_json::{Map, Number, Value as Json};

use super::{MAX_BYTES, refusal, too_long};
use reflexion_core::recipe::template;

const MAX_DEPTH: usize = 64;
/// What an item counts for, besides its text.
const ITEM_BYTES: usize = 16;
const BYTES_PER_FUEL: usize = 32;

pub(super) fn from_json(json: &Json) -> Value {
    match json {
        Json::Null => Value::from(()),
        Json::Bool(flag) => Value::from(*flag),
        Json::Number(number) => match (number.as_i64(), number.as_u64()) {
            (Some(whole), _) => Value::from(whole),
            (_, Some(whole)) => Value::from(whole),
            _ => Value::from(number.as_f64()),
        },
        Json::String(text) => Value::from(text),
        Json::Array(items) => items.iter().map(from_json).collect(),
        Json::Object(fields) => {
            Value::from_pairs(fields.iter().map(|(name, field)| (name, from_json(field))))
        }
    }
}

/// A list can hold one value a million times for no fuel, so this stops at the limit and pays.
pub(super) fn to_json(state: &State, value: &Value) -> Result<Json, Error> {
    let mut spent = 0;
    let json = convert(state, value, 0, &mut spent)?;
    state.consume_fuel((spent / BYTES_PER_FUEL) as u64)?;
    Ok(json)
}

fn convert(state: &State, value: &Value, depth: usize, spent: &mut usize) -> Result<Json, Error> {
    *spent += ITEM_BYTES + value.as_str().map_or(0, str::len);
    if *spent > MAX_BYTES || depth > MAX_DEPTH {
        return Err(refusal(too_long()));
    }
    let mut inner = |value: &Value| convert(state, value, depth + 1, spent);
    Ok(match value.kind() {
        // This raises minijinja's own error, which names it.
        ValueKind::Undefined => minijinja::filters::string(state, value).map(|_| Json::Null)?,
        ValueKind::None => Json::Null,
        ValueKind::Bool => value.is_true().into(),
        ValueKind::Number => number(value).map_or_else(|| value.to_string().into(), Json::Number),
        ValueKind::Seq | ValueKind::Iterable => {
            let items = value.try_iter()?.checked().map(|item| inner(&item?));
            Json::Array(items.collect::<Result<_, _>>()?)
        }
        ValueKind::Map => {
            let mut fields = Map::new();
            for key in value.try_iter()? {
                let name = template::as_text(&inner(&key)?).into_owned();
                fields.insert(name, inner(&value.get_item(&key)?)?);
            }
            fields.into()
        }
        _ => value.to_string().into(),
    })
}

fn number(value: &Value) -> Option<Number> {
    match value.is_integer() {
        true => {
            value.as_i64().map(Number::from).or(u64::try_from(value.clone()).ok().map(Number::from))
        }
        false => Number::from_f64(f64::try_from(value.clone()).ok()?),
    }
}

/// As a plain `{{name}}` writes it.
pub(super) fn text<'a>(state: &State, value: &'a Value) -> Result<Cow<'a, str>, Error> {
    match value.as_str() {
        Some(text) => Ok(text.into()),
        None => Ok(template::as_text(&to_json(state, value)?).into_owned().into()),
    }
}

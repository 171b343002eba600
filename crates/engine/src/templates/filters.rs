//! The filters that `source` puts in, and what Nunjucks has and minijinja lacks.

use minijinja::value::{Kwargs, ValueKind};
use minijinja::{Environment, Error, ErrorKind, State, Value};
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};

use super::refusal;
use super::values::{self, from_json, to_json};
use reflexion_core::recipe::template;
use reflexion_core::text::Message;

type Made = Result<Value, Error>;

/// Methods of Python's and JavaScript's texts, lists and objects, and the filter that each is.
pub const METHODS: [(&str, &str); 10] = [
    ("items", "items"),
    ("join", "join"),
    ("split", "split"),
    ("replace", "replace"),
    ("strip", "trim"),
    ("trim", "trim"),
    ("lower", "lower"),
    ("toLowerCase", "lower"),
    ("upper", "upper"),
    ("toUpperCase", "upper"),
];

pub(super) fn add_to(jinja: &mut Environment) {
    // Through one type, so that minijinja's glue is compiled once.
    type Plain = fn(&State, Value) -> Made;
    let plain: [(&str, Plain); 13] = [
        ("_weighed", weighed),
        ("_kept", kept),
        ("_text", text),
        ("_data", data),
        ("_list", list),
        ("_pairs", pairs),
        ("_length", length),
        ("_alike", alike),
        ("_factor", factor),
        ("_number", number),
        ("_flag", flag),
        ("load", list),
        ("wordcount", wordcount),
    ];
    for (name, filter) in plain {
        jinja.add_filter(name, filter);
    }
    jinja.add_filter("dump", dump);
    jinja.add_filter("tojson", dump);
    jinja.add_filter("join", join);
    jinja.add_filter("truncate", truncate);
    jinja.add_function("range", range);
    jinja.set_unknown_method_callback(method);
}

fn is_container(value: &Value) -> bool {
    matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable | ValueKind::Map)
}

fn weighed(state: &State, value: Value) -> Made {
    if is_container(&value) {
        to_json(state, &value)?;
    }
    Ok(value)
}

/// A copy, since minijinja's lists are lazy and each `set` could add a layer to one.
fn kept(state: &State, value: Value) -> Made {
    Ok(if is_container(&value) { from_json(&to_json(state, &value)?) } else { value })
}

/// minijinja would write `None`, `True` and `['a']`.
fn text(state: &State, value: Value) -> Made {
    match value.kind() {
        ValueKind::String | ValueKind::Number | ValueKind::Undefined => Ok(value),
        _ => Ok(values::text(state, &value)?.into()),
    }
}

/// The list or object that a text spells, or else the value as it is.
fn data(state: &State, value: Value) -> Made {
    match value.as_str().and_then(template::as_data) {
        Some(json) => weighed(state, from_json(&json)),
        None if value.is_none() => Ok(Vec::<Value>::new().into()),
        None => Ok(value),
    }
}

/// Jinja would go through a text letter by letter, which no prompt means.
fn list(state: &State, value: Value) -> Made {
    let value = data(state, value)?;
    match value.as_str().map(str::trim) {
        Some("") => Ok(Vec::<Value>::new().into()),
        Some(_) => Err(refusal(Message::new("template.not-list"))),
        None => weighed(state, value),
    }
}

/// In Nunjucks, `for key, value in object` needs no `items`.
fn pairs(state: &State, value: Value) -> Made {
    let value = list(state, value)?;
    if value.kind() == ValueKind::Map { minijinja::filters::items(&value) } else { Ok(value) }
}

fn length(state: &State, value: Value) -> Made {
    match data(state, value)? {
        value if value.is_undefined() => Ok(value),
        value if value.kind() == ValueKind::Map => value.get_attr("length"),
        value => Ok(value.len().map_or(Value::UNDEFINED, Value::from)),
    }
}

/// The number or flag that a text spells, or else the value as it is.
fn alike(_: &State, value: Value) -> Made {
    let Some(text) = value.as_str().map(str::trim) else { return Ok(value) };
    let read = match (text.parse::<i64>(), text.parse::<f64>()) {
        (Ok(whole), _) => Some(Value::from(whole)),
        (_, Ok(number)) if number.is_finite() => Some(Value::from(number)),
        _ => text.to_ascii_lowercase().parse::<bool>().ok().map(Value::from),
    };
    Ok(read.unwrap_or(value))
}

/// A text can be repeated, as that takes fuel. A list cannot.
fn factor(state: &State, value: Value) -> Made {
    if is_container(&value) { number(state, value) } else { alike(state, value) }
}

/// minijinja would hold any text to be greater than any number.
fn number(state: &State, value: Value) -> Made {
    match alike(state, value)? {
        value if value.is_number() => Ok(value),
        value if value.is_undefined() => minijinja::filters::string(state, &value),
        _ => Err(refusal(Message::new("template.not-number"))),
    }
}

fn flag(state: &State, value: Value) -> Made {
    let is_false = value.as_str().is_some_and(|text| ["[]", "{}"].contains(&text.trim()))
        || value.as_str().is_some() && !alike(state, value.clone())?.is_true();
    Ok(if is_false { Value::from(false) } else { value })
}

fn wordcount(state: &State, value: Value) -> Made {
    Ok(values::text(state, &value)?.split_whitespace().count().into())
}

/// As `JSON.stringify` writes it.
fn dump(state: &State, value: &Value, indent: Option<usize>, named: Kwargs) -> Made {
    let indent = indent.or(named.get::<Option<usize>>("indent")?).unwrap_or(0).min(10);
    named.assert_all_used()?;
    let json = to_json(state, value)?;
    if indent == 0 {
        return Ok(json.to_string().into());
    }
    let (mut written, spaces) = (Vec::new(), vec![b' '; indent]);
    let mut writer =
        Serializer::with_formatter(&mut written, PrettyFormatter::with_indent(&spaces));
    json.serialize(&mut writer).map_err(|_| Error::from(ErrorKind::BadSerialization))?;
    Ok(String::from_utf8_lossy(&written).into())
}

/// Each item is written as it would be by itself.
fn join(
    state: &State,
    items: &Value,
    between: Option<&str>,
    field: Option<&str>,
    named: Kwargs,
) -> Made {
    let field = field.or(named.get::<Option<&str>>("attribute")?);
    named.assert_all_used()?;
    let items = list(state, items.clone())?;
    if items.is_undefined() {
        return minijinja::filters::string(state, &items);
    }
    let mut joined = String::new();
    for (at, item) in items.try_iter()?.enumerate() {
        let mut steps = field.into_iter().flat_map(|path| path.split('.'));
        let item = steps.try_fold(item, |item, step| item.get_attr(step))?;
        joined += between.filter(|_| at > 0).unwrap_or_default();
        joined += &values::text(state, &item)?;
        if joined.len() > super::MAX_BYTES {
            return Err(refusal(super::too_long()));
        }
    }
    Ok(joined.into())
}

/// As in Nunjucks, `end` comes on top of the `length`.
fn truncate(
    state: &State,
    value: &Value,
    length: Option<usize>,
    cuts_words: Option<bool>,
    end: Option<&str>,
) -> Made {
    let text = values::text(state, value)?;
    let Some((cut, next)) = text.char_indices().nth(length.unwrap_or(255)) else {
        return Ok(text.into());
    };
    let gap = text[..cut + next.len_utf8()].rfind(' ').filter(|_| cuts_words != Some(true));
    Ok([&text[..gap.unwrap_or(cut)], end.unwrap_or("...")].concat().into())
}

fn range(state: &State, first: Value, end: Option<Value>, step: Option<isize>) -> Made {
    let whole = |value| isize::try_from(number(state, value)?);
    minijinja::functions::range(whole(first)?, end.map(whole).transpose()?, step)
}

fn method(state: &mut State, owner: &Value, name: &str, given: &[Value]) -> Made {
    let found = METHODS.iter().find(|(method, _)| *method == name);
    let (_, filter) = found.ok_or_else(|| Error::from(ErrorKind::UnknownMethod))?;
    let mut all: Vec<_> = [owner].into_iter().chain(given).cloned().collect();
    // Python's is a method of what goes between the items.
    if name == "join" && owner.as_str().is_some() && given.iter().any(is_container) {
        all.reverse();
    }
    let all: Result<Vec<_>, _> = all.into_iter().map(|value| weighed(state, value)).collect();
    state.apply_filter(filter, &all?)
}

//! What the standard lets pass in silence, but nobody can have meant.

use serde_json::{Map, Value, json};

use super::patterns;
use reflexion_core::matching::report::EXCERPT;
use reflexion_core::text::{Message, excerpt};

/// Keywords whose value is a schema, or a list of them.
pub(crate) const APPLICATORS: [&str; 16] = [
    "items",
    "prefixItems",
    "additionalItems",
    "unevaluatedItems",
    "contains",
    "additionalProperties",
    "unevaluatedProperties",
    "propertyNames",
    "allOf",
    "anyOf",
    "oneOf",
    "not",
    "if",
    "then",
    "else",
    "contentSchema",
];
/// Keywords whose value holds a schema for each of some names.
pub const TABLES: [&str; 6] =
    ["properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"];
type Rules = Map<String, Value>;

pub const TYPES: [&str; 7] = ["string", "integer", "number", "boolean", "array", "object", "null"];
/// The keywords that only bind one type. The first two are its bounds.
const BY_TYPE: [(&str, &[&str]); 4] = [
    ("string", &["minLength", "maxLength", "pattern"]),
    ("number", &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]),
    ("array", &["minItems", "maxItems", "items", "prefixItems", "uniqueItems", "contains"]),
    ("object", &["minProperties", "maxProperties", "properties", "required", "patternProperties"]),
];
const OTHER_RULES: &str = "type enum const format nullable minContains maxContains dependentRequired \
    $ref $dynamicRef contentEncoding contentMediaType";
/// Those of the standard, and of OpenAPI, Gemini and common editors.
const NOTES: &str = "title description default examples example deprecated readOnly writeOnly \
    $comment $schema $id $anchor $dynamicAnchor $vocabulary discriminator xml externalDocs \
    propertyOrdering errorMessage markdownDescription enumNames enumDescriptions";
/// What other schema languages call a keyword.
const SYNONYMS: [(&str, &str); 7] = [
    ("regex regexp matches", "pattern"),
    ("values options choices allowed allowedvalues in", "enum"),
    ("fields keys props", "properties"),
    ("optional mandatory", "required"),
    ("value equals literal", "const"),
    ("elements of", "items"),
    ("unique", "uniqueItems"),
];
const FORMATS: &str = "date time date-time duration email hostname ipv4 ipv6 uri uuid regex \
    uri-reference uri-template iri iri-reference json-pointer";

/// `source` is the whole schema as text.
pub fn find(rules: &Rules, path: &str, source: &str, assert_formats: bool) -> Result<(), Message> {
    let place = |key: &str| excerpt(format!("{path}.{key}").trim_start_matches('.'), 200);
    if let Some((key, value)) =
        rules.iter().find(|(key, value)| !is_known(key, value, rules, source))
    {
        return Err(unknown(key, value, rules).with("place", place(key)));
    }
    let fields = rules.get("properties").and_then(Value::as_object);
    for (name, value) in fields.into_iter().flatten() {
        let place = place(&format!("properties.{name}"));
        if keywords().any(|it| it == name) && !value.is_object() && type_named(value).is_none() {
            return Err(Message::new("check.schema.among-fields").with("place", place));
        }
        if let Some(kind) = type_named(value) {
            let example = json!({ "type": kind });
            return Err(Message::new("check.schema.bare-type")
                .with("place", place)
                .with("example", example));
        }
    }
    if let Some((key, message)) = idle(rules).or_else(|| impossible(rules)) {
        return Err(message.with("place", place(key)));
    }
    let format = rules.get("format").and_then(Value::as_str).filter(|_| assert_formats);
    match format.and_then(misspelt_format) {
        Some(nearest) => Err(Message::new("check.schema.format")
            .with("place", place("format"))
            .with("nearest", nearest)),
        None => Ok(()),
    }
}

/// `{"title": "string"}` is a valid schema, which any JSON fits.
pub(crate) fn asks_something(rules: &Rules) -> Result<(), Message> {
    let is_rule = |key: &String| {
        key == patterns::KEYWORD
            || keywords().any(|it| it == key) && !["$defs", "definitions"].contains(&&**key)
    };
    match rules.iter().next().filter(|_| !rules.keys().any(is_rule)) {
        Some((key, value)) => {
            Err(Message::new("check.schema.no-rule").with("example", as_field(key, value)))
        }
        None => Ok(()),
    }
}

fn keywords() -> impl Iterator<Item = &'static str> {
    let typed = BY_TYPE.iter().flat_map(|(_, keys)| keys.iter().copied());
    OTHER_RULES.split_whitespace().chain(typed).chain(APPLICATORS).chain(TABLES)
}

fn is_known(key: &str, value: &Value, rules: &Rules, source: &str) -> bool {
    // Labels that often stand beside a whole schema, and bind nothing.
    let is_label = ["name", "id", "strict", "version"].contains(&key)
        && rules.contains_key("properties")
        && !value.is_object()
        && type_named(value).is_none();
    keywords().chain(NOTES.split_whitespace()).any(|known| known == key)
        || key.starts_with("x-")
        || is_label
        || source.contains(&format!("\"#/{key}/"))
}

fn unknown(key: &str, value: &Value, rules: &Rules) -> Message {
    let squashed = |text: &str| excerpt(text, 40).to_ascii_lowercase().replace(['_', '-', ' '], "");
    let name = squashed(key);
    let bounds = BY_TYPE.iter().find(|(kind, _)| has_type(rules, kind)).unwrap_or(&BY_TYPE[1]).1;
    let bound = ["min", "max"].iter().position(|it| *it == name).map(|end| bounds[end]);
    let synonym = SYNONYMS.iter().find(|(words, _)| words.split(' ').any(|word| word == name));
    let near = (keywords().chain(NOTES.split_whitespace()))
        .map(|known| (strsim::osa_distance(&name, &squashed(known)), known))
        .filter(|(distance, known)| *distance <= known.len() / 4)
        .min_by_key(|(distance, _)| *distance);
    let nearest = bound.or(synonym.map(|it| it.1)).or(near.map(|it| it.1));
    let is_field = type_named(value).is_some() && nearest != Some("type");
    match nearest.filter(|_| !is_field) {
        Some(nearest) => Message::new("check.schema.misspelt").with("nearest", nearest),
        None => Message::new("check.schema.unknown").with("example", as_field(key, value)),
    }
}

/// The schema that asks for a field `key` such as `value`, which is a type, a schema or an example.
fn as_field(key: &str, value: &Value) -> Value {
    let named = type_named(value).or_else(|| type_named(value.get("type")?));
    let (key, kind) = (excerpt(key, EXCERPT), named.unwrap_or_else(|| type_of(value)));
    json!({ "type": "object", "required": [key], "properties": { key: { "type": kind } } })
}

fn type_named(value: &Value) -> Option<&'static str> {
    const SHORT: [&str; 6] = ["str", "int", "float", "bool", "list", "dict"];
    let name = value.as_str()?.to_ascii_lowercase();
    [&TYPES[..], &SHORT]
        .iter()
        .find_map(|names| Some(TYPES[names.iter().position(|it| *it == name)?]))
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::String(_) => "string",
        Value::Number(number) if number.as_f64().is_some_and(|it| it.fract() == 0.0) => "integer",
        Value::Number(_) => "number",
        Value::Bool(_) => "boolean",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
        Value::Null => "null",
    }
}

/// The types that `rules` allow, if they name any and all are real.
fn types(rules: &Rules) -> Option<Vec<&str>> {
    let named = rules.get("type")?;
    let all = named.as_array().map_or(std::slice::from_ref(named), Vec::as_slice);
    all.iter().map(|name| name.as_str().filter(|name| TYPES.contains(name))).collect()
}

fn has_type(rules: &Rules, kind: &str) -> bool {
    let is_it = |name: &&str| *name == kind || *name == "integer" && kind == "number";
    types(rules).is_some_and(|types| types.iter().any(is_it))
}

/// A keyword that does nothing for the type beside it, as `maxLength` for an array.
fn idle(rules: &Rules) -> Option<(&'static str, Message)> {
    let own = types(rules)?.join(", ");
    let foreign = BY_TYPE.iter().filter(|(kind, _)| !has_type(rules, kind));
    let (kind, key) = (foreign.flat_map(|(kind, keys)| keys.iter().map(move |key| (kind, *key))))
        .find(|(_, key)| rules.get(*key).is_some_and(|value| *value != json!([])))?;
    let message = match (key, &rules[key]) {
        ("required", Value::Bool(_)) => Message::new("check.schema.required-flag"),
        _ => Message::new("check.schema.idle").with("for", kind).with("type", own),
    };
    Some((key, message))
}

/// A keyword that leaves no value that could fit.
fn impossible(rules: &Rules) -> Option<(&'static str, Message)> {
    for (_, keys) in BY_TYPE {
        let bound = |end: usize| rules.get(keys[end])?.as_f64();
        if bound(0).zip(bound(1)).is_some_and(|(least, most)| least > most) {
            return Some((keys[0], Message::new("check.schema.crossed").with("other", keys[1])));
        }
    }
    let is_closed = rules.get("additionalProperties") == Some(&Value::Bool(false))
        && !rules.contains_key("patternProperties");
    let required = rules.get("required").and_then(Value::as_array).filter(|_| is_closed);
    let is_listed =
        |name: &&str| rules.get("properties").is_some_and(|all| all.get(name).is_some());
    if let Some(name) =
        required.into_iter().flatten().filter_map(Value::as_str).find(|it| !is_listed(it))
    {
        return Some((
            "required",
            Message::new("check.schema.unlisted").with("name", excerpt(name, EXCERPT)),
        ));
    }
    let own = types(rules)?;
    let (key, values) = match (rules.get("const"), rules.get("enum")) {
        (Some(one), _) => ("const", std::slice::from_ref(one)),
        (None, all) => ("enum", all?.as_array()?.as_slice()),
    };
    let fits = |value: &Value| {
        own.contains(&type_of(value)) || value.is_number() && own.contains(&"number")
    };
    let message = match own[..] {
        ["array"] => Message::new("check.schema.values-of-list"),
        _ => Message::new("check.schema.values").with("type", own.join(", ")),
    };
    (!values.iter().any(fits)).then_some((key, message))
}

/// Any other unknown format is somebody's own, such as OpenAPI's `int32`.
fn misspelt_format(format: &str) -> Option<&'static str> {
    let squashed = |text: &str| text.to_ascii_lowercase().replace(['_', '-', ' '], "");
    let meant = match &*squashed(format) {
        "url" => "uri",
        "guid" => "uuid",
        "timestamp" | "iso8601" => "date-time",
        "yyyymmdd" => "date",
        name => FORMATS.split_whitespace().find(|known| squashed(known) == name)?,
    };
    (meant != format).then_some(meant)
}

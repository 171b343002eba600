//! Plain words for values, types and the rules that concern one value alone.

use jsonschema::JsonType;
use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use serde_json::Value;

use super::patterns;
use reflexion_core::matching::report::{EXCERPT, WANTED};
use reflexion_core::text::{Arg, Message, excerpt};

/// Allowed values that are spelled out before the rest are only counted.
const MAX_OPTIONS: usize = 30;

/// JSON source on one short line.
pub fn shown(source: &str) -> String {
    let lines: Vec<&str> = source.lines().take(EXCERPT).map(str::trim).collect();
    excerpt(&lines.join(" "), EXCERPT)
}

/// A value with its type, for when the type is what is wrong.
pub fn typed(source: &str) -> Arg {
    let value = shown(source);
    Arg::Message(match source.as_bytes().first() {
        Some(b'"') => Message::new("check.found.text").with("value", value),
        Some(b'-' | b'0'..=b'9') => Message::new("check.found.number").with("value", value),
        Some(b'[') => type_name(JsonType::Array),
        Some(b'{') => type_name(JsonType::Object),
        _ => return Arg::Text(value),
    })
}

fn type_name(kind: JsonType) -> Message {
    match kind {
        JsonType::Null => Message::new("check.type.null"),
        JsonType::Boolean => Message::new("check.type.boolean"),
        JsonType::Integer => Message::new("check.type.integer"),
        JsonType::Number => Message::new("check.type.number"),
        JsonType::String => Message::new("check.type.string"),
        JsonType::Array => Message::new("check.type.array"),
        JsonType::Object => Message::new("check.type.object"),
    }
}

/// The types or values that a `type`, `enum` or `const` would have taken.
pub fn options(kind: &Kind) -> Option<Vec<Arg>> {
    let value = |value: &Value| Arg::Text(excerpt(&value.to_string(), WANTED));
    let types: Vec<JsonType> = match kind {
        Kind::Constant { expected_value } => return Some(vec![value(expected_value)]),
        Kind::Enum { options } => return Some(options.as_array()?.iter().map(value).collect()),
        Kind::Type { kind: TypeKind::Single(single) } => vec![*single],
        Kind::Type { kind: TypeKind::Multiple(set) } => set.iter().collect(),
        _ => return None,
    };
    Some(types.into_iter().map(|kind| Arg::Message(type_name(kind))).collect())
}

/// "{place} is {found}; it must be a, b or c."
pub(crate) fn must_be(options: Vec<Arg>) -> Message {
    let mut listed = Vec::new();
    let mut omitted = 0;
    for option in options {
        if listed.len() == MAX_OPTIONS {
            omitted += 1;
        } else if !listed.contains(&option) {
            listed.push(option);
        }
    }
    // Null is the afterthought in "text or null".
    listed.sort_by_key(|option| *option == Arg::Message(type_name(JsonType::Null)));
    if omitted > 0 {
        listed.push(Arg::Message(Message::new("check.list.others").with("count", omitted)));
    }
    let Some(last) = listed.pop() else { return Message::new("check.schema.forbidden") };
    let join = |message: Message, rest, last| {
        Arg::Message(message.with_arg("rest", rest).with_arg("last", last))
    };
    // Plain values are joined flat, so that a long list does not nest deeply in a record.
    let rest = listed.into_iter().reduce(|rest, next| match (rest, next) {
        (Arg::Text(rest), Arg::Text(next)) => Arg::Text(format!("{rest}, {next}")),
        (Arg::Message(mut rest), Arg::Text(next)) if rest.code == "check.list.comma" => {
            if let Some(last) = rest.args.get_mut("last") {
                *last = Arg::Text(format!("{last}, {next}"));
            }
            Arg::Message(rest)
        }
        (rest, next) => join(Message::new("check.list.comma"), rest, next),
    });
    let wanted = match rest {
        Some(rest) => join(Message::new("list.or"), rest, last),
        None => last,
    };
    Message::new("check.schema.must-be").with_arg("wanted", wanted)
}

/// The sentence for a rule about one value, still lacking `place` and `found`.
/// `size` is the value's characters, items or keys.
pub fn rule(kind: &Kind, size: usize) -> Message {
    let bound = |message: Message, limit: &Value| message.with("limit", limit);
    let sized = |message: Message, limit: &u64| message.with("count", size).with("limit", limit);
    match kind {
        Kind::Type { .. } | Kind::Enum { .. } | Kind::Constant { .. } => {
            must_be(options(kind).unwrap_or_default())
        }
        Kind::Minimum { limit } => bound(Message::new("check.schema.minimum"), limit),
        Kind::Maximum { limit } => bound(Message::new("check.schema.maximum"), limit),
        Kind::ExclusiveMinimum { limit } => bound(Message::new("check.schema.above"), limit),
        Kind::ExclusiveMaximum { limit } => bound(Message::new("check.schema.below"), limit),
        Kind::MultipleOf { multiple_of } => {
            Message::new("check.schema.multiple").with("limit", multiple_of)
        }
        Kind::MinLength { limit } => sized(Message::new("check.schema.min-length"), limit),
        Kind::MaxLength { limit } => sized(Message::new("check.schema.max-length"), limit),
        Kind::MinItems { limit } => sized(Message::new("check.schema.min-items"), limit),
        Kind::MaxItems { limit } => sized(Message::new("check.schema.max-items"), limit),
        Kind::AdditionalItems { limit } => {
            sized(Message::new("check.schema.max-items"), &(*limit as u64))
        }
        Kind::MinProperties { limit } => sized(Message::new("check.schema.min-keys"), limit),
        Kind::MaxProperties { limit } => sized(Message::new("check.schema.max-keys"), limit),
        Kind::Contains => Message::new("check.schema.min-contains").with("count", 1),
        Kind::MinContains { limit } => {
            Message::new("check.schema.min-contains").with("count", limit)
        }
        Kind::MaxContains { limit } => {
            Message::new("check.schema.max-contains").with("count", limit)
        }
        Kind::UnevaluatedItems { unexpected } => Message::new("check.schema.extra-items")
            .with("count", unexpected.len())
            .with("item", shown(unexpected.first().map_or("", String::as_str))),
        Kind::UniqueItems => Message::new("check.schema.unique"),
        Kind::Pattern { pattern } | Kind::Custom { message: pattern, .. } => {
            Message::new("check.schema.pattern").with("pattern", excerpt(pattern, WANTED))
        }
        Kind::Format { format } => must_be(vec![Arg::Message(format_name(format))]),
        Kind::ContentEncoding { content_encoding: name }
        | Kind::ContentMediaType { content_media_type: name } => {
            must_be(vec![Arg::Message(format_name(name))])
        }
        Kind::FromUtf8 { .. } => must_be(vec![Arg::Message(format_name("UTF-8"))]),
        Kind::Not { schema } => ruled_out(schema),
        Kind::AnyOf { .. } | Kind::OneOfNotValid { .. } => Message::new("check.schema.no-form"),
        Kind::OneOfMultipleValid { .. } => Message::new("check.schema.many-forms"),
        Kind::FalseSchema => Message::new("check.schema.forbidden"),
        // These are worded where their keys are known, or are errors of the check.
        Kind::Required { .. }
        | Kind::AdditionalProperties { .. }
        | Kind::UnevaluatedProperties { .. }
        | Kind::PropertyNames { .. }
        | Kind::BacktrackLimitExceeded { .. }
        | Kind::Referencing(_) => Message::new("check.schema.keyword").with("rule", kind.keyword()),
    }
}

fn ruled_out(schema: &Value) -> Message {
    let only_rule = schema.as_object().filter(|rules| rules.len() == 1);
    match only_rule.and_then(|rules| rules.iter().next()).map(|(key, it)| (key.as_str(), it)) {
        Some(("const" | "enum", _)) => Message::new("check.schema.not-value"),
        Some(("type", _)) => Message::new("check.schema.not-type"),
        Some(("pattern" | patterns::KEYWORD, Value::String(pattern))) => {
            Message::new("check.schema.not-pattern").with("pattern", excerpt(pattern, WANTED))
        }
        Some(("required", Value::Array(keys))) if !keys.is_empty() => {
            let keys: Vec<String> = keys.iter().map(|key| shown(&key.to_string())).collect();
            Message::new("check.schema.not-keys")
                .with("count", keys.len())
                .with_arg("keys", reflexion_core::text::all_of(&keys))
        }
        _ => {
            let rule = schema.to_string().replace(patterns::KEYWORD, "pattern");
            Message::new("check.schema.not").with("rule", excerpt(&rule, WANTED))
        }
    }
}

fn format_name(format: &str) -> Message {
    match format {
        "date" => Message::new("check.format.date"),
        "time" => Message::new("check.format.time"),
        "date-time" => Message::new("check.format.date-time"),
        "duration" => Message::new("check.format.duration"),
        "email" | "idn-email" => Message::new("check.format.email"),
        "hostname" => Message::new("check.format.hostname"),
        "ipv4" => Message::new("check.format.ipv4"),
        "ipv6" => Message::new("check.format.ipv6"),
        "uri" | "iri" => Message::new("check.format.uri"),
        "uuid" => Message::new("check.format.uuid"),
        "regex" => Message::new("check.format.regex"),
        _ => Message::new("check.format.named").with("name", format),
    }
}

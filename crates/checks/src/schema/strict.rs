//! Whether a schema, as it stands, meets the rules of OpenAI's strict mode.
//!
//! A schema is never rewritten to fit: that would change what is being tested.

use serde_json::Value;

const MAX_LEVELS: usize = 10;
const MAX_PROPERTIES: usize = 5000;
const MAX_ENUM_VALUES: usize = 1000;
const MAX_CHARACTERS: usize = 120_000;

/// A list of what is taken, as one keyword that is not has the whole request refused.
const KEYWORDS: &str = "$defs $ref $schema additionalProperties anyOf const definitions \
    description enum exclusiveMaximum exclusiveMinimum format items maxItems maxLength maximum \
    minItems minLength minimum multipleOf pattern properties required title type";
const FORMATS: &str = "date date-time duration email hostname ipv4 ipv6 time uuid";

pub fn qualifies(schema: &Value) -> bool {
    let mut size = Size::default();
    schema["type"] == "object"
        && schema.get("anyOf").is_none()
        && size.walk(schema, 1)
        && size.properties <= MAX_PROPERTIES
        && size.enum_values <= MAX_ENUM_VALUES
        // The limit is on names and values alone; the whole text is a safe bound on those.
        && schema.to_string().len() <= MAX_CHARACTERS
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

#[derive(Default)]
struct Size {
    properties: usize,
    enum_values: usize,
}

impl Size {
    fn walk(&mut self, schema: &Value, level: usize) -> bool {
        let Some(keywords) = schema.as_object() else { return false };
        let among = |list: &str, word: &str| list.split(' ').any(|known| known == word);
        let is = |kind| schema["type"] == kind || items(&schema["type"]).iter().any(|k| *k == kind);
        let entries = |keyword: &str| schema[keyword].as_object().into_iter().flatten();
        let required = |name: &str| items(&schema["required"]).iter().any(|listed| listed == name);

        let properties = entries("properties").count();
        self.properties += properties;
        self.enum_values += items(&schema["enum"]).len();
        let closed = || {
            schema["additionalProperties"] == false
                && self.properties <= MAX_PROPERTIES
                && items(&schema["required"]).len() == properties
                && entries("properties").all(|(name, _)| required(name))
        };
        let fits = level <= MAX_LEVELS
            && keywords.keys().all(|keyword| among(KEYWORDS, keyword))
            && ["type", "anyOf", "$ref"].iter().any(|keyword| keywords.contains_key(*keyword))
            && schema["$ref"].as_str().is_none_or(|to| to.starts_with('#') && keywords.len() == 1)
            && schema["format"].as_str().is_none_or(|format| among(FORMATS, format))
            && (!is("array") || keywords.contains_key("items"))
            && (!is("object") || closed());

        let named = ["properties", "$defs", "definitions"].into_iter().flat_map(entries);
        let mut children =
            named.map(|(_, child)| child).chain(items(&schema["anyOf"])).chain(schema.get("items"));
        fits && children.all(|child| self.walk(child, level + 1))
    }
}

//! A flat object schema as a table of fields, for people who would rather not write JSON Schema.
//! Edits touch only what the table shows, so other keywords survive.

use serde_json::{Map, Value, json};

use crate::named;
use crate::recipe::{Named, template, unwrapped};
use crate::text::{self, Message};

named! {
    pub enum FieldType {
        Text = "string",
        Integer = "integer",
        Number = "number",
        Boolean = "boolean",
        List = "array",
        Object = "object",
        Any = "any",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub kind: FieldType,
    pub required: bool,
    pub choices: Vec<String>,
    /// It has keywords that the table does not show.
    pub has_more: bool,
}

impl Field {
    pub fn describe(&self) -> String {
        let what = match self.choices.is_empty() {
            true => Message::new(&format!("field-type.{}", self.kind.name())).to_string(),
            false => text::one_of(&self.choices).to_string(),
        };
        text::excerpt(&format!("{}: {what}", self.name), 120)
    }
}

/// The table for `schema`, if a table can show it truthfully.
pub fn read(schema: Option<&Value>) -> Option<Vec<Field>> {
    const UNDERSTOOD: [&str; 7] = [
        "type",
        "properties",
        "required",
        "additionalProperties",
        "$schema",
        "title",
        "description",
    ];
    let Some(schema) = schema.filter(|schema| !schema.is_null()) else { return Some(Vec::new()) };
    let schema = unwrapped(schema);
    let understood = schema.as_object()?.keys().all(|key| UNDERSTOOD.contains(&key.as_str()));
    let none = Map::new();
    let properties = schema.get("properties").map_or(Some(&none), Value::as_object)?;
    let required = schema.get("required").map_or(Some(&[][..]), |names| Some(names.as_array()?))?;
    let listed =
        required.iter().all(|name| name.as_str().is_some_and(|n| properties.contains_key(n)));
    if !understood || !listed || schema["type"] != "object" {
        return None;
    }
    let field = |(name, rules): (&String, &Value)| {
        let kind = rules
            .get("type")
            .map_or(Some(FieldType::Any), |t| FieldType::parse(t.as_str()?).ok())?;
        let items = rules.get("items").filter(|_| kind == FieldType::List);
        let choices = items.and_then(|items| items.get("enum")).or(rules.get("enum"));
        let choices = choices.map_or(Some(&[][..]), |all| Some(all.as_array()?))?;
        let texts: Vec<String> =
            choices.iter().map(|c| template::as_text(c).into_owned()).collect();
        (parse_choices(&texts.join(", "), bound_type(rules, kind)) == choices).then_some(Field {
            name: name.clone(),
            kind,
            required: required.iter().any(|required| required == name.as_str()),
            choices: texts,
            has_more: rules.as_object()?.keys().any(|key| match &**key {
                "items" => items
                    .and_then(Value::as_object)
                    .is_none_or(|it| it.keys().any(|key| key != "enum")),
                key => key != "type" && key != "enum",
            }),
        })
    };
    properties.iter().map(field).collect()
}

/// `schema` with the field at `index` replaced, appended (past the end) or removed (`None`).
pub fn write(
    schema: Option<&Value>,
    index: usize,
    field: Option<&Field>,
) -> Result<Value, Message> {
    let mut fields = read(schema).unwrap_or_default();
    let mut schema = schema
        .map(unwrapped)
        .filter(|s| s.is_object())
        .cloned()
        .unwrap_or(json!({ "type": "object" }));
    let mut rules: Vec<Value> =
        fields.iter().map(|f| schema["properties"][&f.name].clone()).collect();
    let index = index.min(fields.len());
    let old = (index < fields.len()).then(|| (fields.remove(index), rules.remove(index)).1);

    if let Some(field) = field {
        if field.name.is_empty() || fields.iter().any(|other| other.name == field.name) {
            return Err(Message::new("fields.name-taken"));
        }
        let old = old.unwrap_or_default();
        let choices = parse_choices(&field.choices.join(","), bound_type(&old, field.kind));
        let mut choices = (!choices.is_empty()).then(|| choices.into());
        let mut own = old.as_object().cloned().unwrap_or_default();
        set(&mut own, "type", (field.kind != FieldType::Any).then(|| field.kind.name().into()));
        // The allowed values of a list are those of its items.
        if old["items"].is_object() || old["items"].is_null() {
            let mut items = old["items"].as_object().cloned().unwrap_or_default();
            set(&mut items, "enum", choices.take_if(|_| field.kind == FieldType::List));
            set(&mut own, "items", (!items.is_empty()).then(|| items.into()));
        }
        set(&mut own, "enum", choices);
        fields.insert(index, field.clone());
        rules.insert(index, own.into());
    }
    schema["required"] = fields.iter().filter(|f| f.required).map(|f| f.name.as_str()).collect();
    schema["properties"] = fields.into_iter().map(|field| field.name).zip(rules).collect();
    Ok(schema)
}

fn set(rules: &mut Map<String, Value>, key: &str, value: Option<Value>) {
    match value {
        Some(value) => rules.insert(key.to_owned(), value),
        None => rules.shift_remove(key),
    };
}

/// The type of what the allowed values bind. For a list's items it may be unsaid.
fn bound_type(rules: &Value, kind: FieldType) -> FieldType {
    let items = rules["items"]["type"].as_str().and_then(|name| FieldType::parse(name).ok());
    if kind == FieldType::List { items.unwrap_or(kind) } else { kind }
}

fn parse_choices(text: &str, kind: FieldType) -> Vec<Value> {
    let literal = matches!(kind, FieldType::Integer | FieldType::Number | FieldType::Boolean);
    // Where a list does not say what its items are, 1 is a number.
    let is_untyped = kind == FieldType::List;
    let choices = text.split(',').map(str::trim).filter(|choice| !choice.is_empty());
    let value = |choice: &str| crate::recipe::json::parse(choice).ok().filter(|_| literal);
    let number = |choice: &str| {
        crate::recipe::json::parse(choice).ok().filter(|it| is_untyped && it.is_number())
    };
    choices.map(|choice| value(choice).or(number(choice)).unwrap_or(choice.into())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn field(name: &str, kind: FieldType, choices: &str) -> Field {
        Field {
            name: name.into(),
            kind,
            required: true,
            choices: vec![choices.into()],
            has_more: false,
        }
    }

    #[test]
    fn a_table_builds_a_schema() {
        let schema = write(None, 0, Some(&field("id", FieldType::Integer, "1, 2"))).unwrap();
        let schema =
            write(Some(&schema), 1, Some(&field("code", FieldType::Text, "1, a"))).unwrap();
        let properties = json!({
            "id": { "type": "integer", "enum": [1, 2] },
            "code": { "type": "string", "enum": ["1", "a"] },
        });
        assert_eq!(
            schema,
            json!({ "type": "object", "required": ["id", "code"], "properties": properties })
        );
        assert_eq!(read(Some(&schema)).unwrap()[1].describe(), "code: 1 or a");
        assert!(write(Some(&schema), 1, Some(&field("id", FieldType::Text, ""))).is_err());
        assert_eq!(write(Some(&schema), 0, None).unwrap()["required"], json!(["code"]));
    }

    #[test]
    fn the_table_shows_and_edits_the_schema_inside_a_wrapper() {
        let schema = json!({ "type": "object", "properties": { "n": { "type": "integer" } } });
        let wrapped = json!({ "name": "count", "strict": true, "schema": schema });
        assert_eq!(read(Some(&wrapped)).unwrap()[0].describe(), "n: integer");
        let edited = write(Some(&wrapped), 1, Some(&field("m", FieldType::Text, ""))).unwrap();
        assert_eq!(read(Some(&edited)).unwrap().len(), 2);
    }

    #[test]
    fn renaming_keeps_the_rules_that_the_table_does_not_show() {
        let schema = json!({ "type": "object", "properties": { "n": { "minimum": 1 }, "z": {} } });
        let renamed = write(Some(&schema), 0, Some(&field("age", FieldType::Any, ""))).unwrap();
        assert_eq!(renamed["properties"].to_string(), r#"{"age":{"minimum":1},"z":{}}"#);
    }

    #[test]
    fn a_schema_that_a_table_would_misrepresent_gets_none() {
        for schema in [
            json!({ "type": "array" }),
            json!({ "type": "object", "anyOf": [] }),
            json!({ "type": "object", "required": ["unlisted"] }),
            json!({ "type": "object", "properties": { "a": { "type": ["string", "null"] } } }),
            json!({ "type": "object", "properties": { "a": { "enum": ["x, y"] } } }),
            json!({ "type": "object", "properties": { "a": { "enum": [1] } } }),
            json!({ "type": "object", "properties": { "a": false } }),
            json!("{ half typed"),
        ] {
            assert_eq!(read(Some(&schema)), None, "{schema}");
        }
    }
}

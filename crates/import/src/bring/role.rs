//! The fields of a request besides its messages, as the actor's settings and a check.

use reflexion_core::recipe::{Recipe, params, template};
use reflexion_core::text::Message;
use serde_json::{Map, Value, json};

use super::dialects::{self, Format};
use super::notes::Notes;
use super::{rewrite, secrets};

#[derive(Default)]
pub struct Role {
    own: Map<String, Value>,
    params: Map<String, Value>,
    format: Format,
    is_foreign: bool,
}

impl Role {
    /// For the body of an API whose own fields would have a chat completion refused.
    pub fn foreign() -> Self {
        Self { is_foreign: true, ..Self::default() }
    }

    /// Takes the field `name`, which the notes call `label`. It fails if the value cannot be that field's.
    pub fn take(
        &mut self,
        name: &str,
        label: &str,
        value: &Value,
        notes: &mut Notes,
    ) -> Result<(), Message> {
        let field = dialects::field(name).unwrap_or(name);
        match field {
            // That is how LM Studio and Ollama say that there is no cap.
            "max_tokens" if value.as_f64().is_some_and(|cap| cap < 0.0) => {}
            "temperature" | "max_tokens" => {
                let alone = json!({ "roles": { "actor": { field: value } } });
                let problems = Recipe::read_leniently(&alone).1;
                let own = problems.into_iter().find(|it| it.place.pointer().starts_with("/roles"));
                own.map_or(Ok(()), |problem| Err(problem.message))?;
                self.own.insert(field.to_owned(), value.clone());
            }
            // A provider of speech or pictures means something else by it.
            _ if name == "format" && dialects::format(name, value).is_none() => notes.left(label),
            "response_format" => {
                self.format = dialects::format(name, value).ok_or(Message::new("bring.format"))?;
                let labels = value["json_schema"].as_object().into_iter().flat_map(Map::keys);
                for key in labels.filter(|key| *key != "schema" && *key != "strict") {
                    notes.left(&format!("{label}.json_schema.{key}"));
                }
                if let Format::Json(schema) = &self.format {
                    note_strictness(value, schema, notes);
                }
            }
            _ if secrets::plain(name) == "responsemimetype" => {
                match dialects::format(name, value) {
                    Some(_) if self.has_schema() => {}
                    Some(format) => self.format = format,
                    None => notes.left(label),
                }
            }
            _ => match params::objection("actor", field, value) {
                Some(objection) if objection.code == "params.private" => notes.private(label),
                Some(_) => notes.left(label),
                None if *value == "" => notes.left(label),
                None if holds_private(name, value) => notes.private(label),
                None if self.is_foreign && dialects::field(name).is_none() => notes.left(label),
                None => _ = self.params.insert(field.to_owned(), value.clone()),
            },
        }
        Ok(())
    }

    pub fn has_schema(&self) -> bool {
        matches!(self.format, Format::Json(_))
    }

    /// `recipe` has no checks yet. The format's must come first, since the first schema is the one sent.
    pub fn write_into(mut self, recipe: &mut Value) {
        let schema = match self.format {
            Format::Text => None,
            Format::AnyObject => {
                self.params.insert("response_format".into(), json!({ "type": "json_object" }));
                Some(json!({ "type": "object" }))
            }
            Format::Json(mut schema) => {
                rewrite(&mut schema, &mut template::literal);
                recipe["structured_output"] = true.into();
                Some(schema)
            }
        };
        let check = |schema: Value| json!({ "type": "is-json", "value": schema });
        recipe["checks"] = schema.into_iter().map(check).collect();
        if !self.params.is_empty() {
            self.own.insert("params".into(), self.params.into());
        }
        if !self.own.is_empty() {
            recipe["roles"] = json!({ "actor": self.own });
        }
    }
}

/// Here the schema alone decides whether it is sent in strict mode.
fn note_strictness(format: &Value, schema: &Value, notes: &mut Notes) {
    let was_strict = format["json_schema"]["strict"] == true || format["strict"] == true;
    match (was_strict, reflexion_checks::is_strict_schema(schema)) {
        (false, true) if format["json_schema"].is_object() || format["name"].is_string() => {
            notes.add(Message::new("bring.strict-added"));
        }
        (true, false) => notes.add(Message::new("bring.strict-dropped")),
        _ => {}
    }
}

/// What a recipe would accept, but may be a key or an endpoint all the same.
fn holds_private(name: &str, value: &Value) -> bool {
    match value {
        Value::String(text) => {
            secrets::is_private(name) || text.starts_with("http://") || text.starts_with("https://")
        }
        Value::Array(items) => items.iter().any(|item| holds_private(name, item)),
        Value::Object(keys) => {
            keys.iter().any(|(name, item)| name != "$schema" && holds_private(name, item))
        }
        _ => false,
    }
}

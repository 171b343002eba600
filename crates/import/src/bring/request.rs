//! The body of a chat request.

use reflexion_core::recipe::{VERSION, json};
use reflexion_core::text::Message;
use serde_json::{Value, json};

use super::chat::Chat;
use super::role::Role;
use super::spot::{Spot, at_line};
use super::{Reader, dialects, templates};
use crate::yaml;

/// Where the APIs keep the turns, and a system message that stands apart from those.
const TURNS: [&str; 4] = ["messages", "contents", "input", "prompt"];
const SYSTEM: [&str; 4] = ["system", "instructions", "systemInstruction", "system_instruction"];

/// As JSON, or as YAML if it does not begin like JSON.
pub fn read(text: &str, reader: &mut Reader) -> Result<Value, Message> {
    match text.trim_start().starts_with(['{', '[']) {
        true => read_json(text, reader),
        false => recipe(&Spot::top("", yaml::read_plain(text)?), reader),
    }
}

pub fn read_json(text: &str, reader: &mut Reader) -> Result<Value, Message> {
    let text = with_plain_spaces(text)?;
    let value = json::parse(&text)?;
    // Only the lines are taken from YAML, which refuses some JSON, such as a key that comes twice.
    let body = match yaml::read_plain(&text) {
        Ok(mut document) => {
            document.value = value;
            Spot::top("", document)
        }
        Err(_) => Spot::made("", None, value),
    };
    recipe(&body, reader)
}

/// Web pages indent with no-break spaces, and word processors curl the quotes.
fn with_plain_spaces(text: &str) -> Result<String, Message> {
    let (mut in_string, mut escaped, mut line) = (false, false, 1);
    let plain = |c: char| {
        in_string ^= c == '"' && !escaped;
        escaped = in_string && c == '\\' && !escaped;
        line += usize::from(c == '\n');
        match c {
            _ if in_string => Ok(c),
            '“' | '”' | '„' | '‘' | '’' => {
                Err(at_line(line, Message::new("bring.curly-quote")))
            }
            '\u{A0}' | '\u{200B}' | '\u{202F}' | '\u{3000}' => Ok(' '),
            _ => Ok(c),
        }
    };
    text.chars().map(plain).collect()
}

fn recipe(body: &Spot, reader: &mut Reader) -> Result<Value, Message> {
    let first = |keys: [&'static str; 4]| keys.into_iter().find(|key| !body.value()[key].is_null());
    let (turns, system) = (first(TURNS), first(SYSTEM));
    let mut fields = body.entries();
    fields.retain(|(name, _)| ![turns, system].contains(&Some(name.as_str())));
    let is_setting = |name: &str| dialects::field(name).is_none() && name != "tools";
    for (name, field) in fields.iter().filter(|(name, _)| is_setting(name)) {
        reader.secrets.learn(name, field.value());
    }

    let messages = match turns {
        Some(key) => body.key(key),
        None if body.value().is_array() => body.clone(),
        None => return Err(body.refuse(Message::new("bring.no-messages"))),
    };
    let (notes, system) = (&mut reader.notes, system.map(|key| body.key(key)));
    let chat = Chat::read(system.as_ref(), &messages, templates::from_text, notes)?;
    let mut role = match turns {
        Some("input" | "contents") => Role::foreign(),
        _ => Role::default(),
    };
    for (name, field) in fields {
        let inside = match field.value() {
            Value::String(model) if name == "model" => {
                note_model(model, reader);
                continue;
            }
            Value::Object(_) if dialects::is_holder(&name) => field.entries(),
            Value::Object(_) if name == "reasoning" && turns == Some("input") => {
                let flat = |(key, field)| (format!("reasoning_{key}"), field);
                field.entries().into_iter().map(flat).collect()
            }
            _ => vec![(name, field)],
        };
        for (name, field) in inside {
            let taken = role.take(&name, &field.name(), field.value(), &mut reader.notes);
            taken.map_err(|problem| field.refuse(problem))?;
        }
    }

    let mut recipe = json!({ "version": VERSION });
    chat.write_into(&mut recipe);
    role.write_into(&mut recipe);
    Ok(recipe)
}

/// A model is the connection's to choose, since only one server knows it by this name.
pub fn note_model(model: &str, reader: &mut Reader) {
    if !model.trim().is_empty() {
        let name = model.split_once("://").map_or(model, |(scheme, _)| scheme);
        reader.notes.name(Message::new("bring.models"), name);
    }
}

//! A list of chat messages, as a recipe's `system`, `messages` and `prompt`.

use reflexion_core::text::{Message, excerpt};
use serde_json::{Value, json};

use super::notes::Notes;
use super::spot::Spot;

/// Each text is a template.
#[derive(Clone, Default, PartialEq)]
pub struct Chat {
    pub system: String,
    pub turns: Vec<(&'static str, String)>,
    pub prompt: String,
}

impl Chat {
    pub fn of_prompt(prompt: String) -> Self {
        Self { prompt, ..Self::default() }
    }

    /// `template` makes a template of each text. `system` is one that stands outside the list.
    pub fn read(
        system: Option<&Spot>,
        messages: &Spot,
        template: fn(&str) -> String,
        notes: &mut Notes,
    ) -> Result<Self, Message> {
        let mut turns = Vec::new();
        if let Some(system) = system {
            turns.push(("system", text(system, notes)?, system.name()));
        }
        for message in messages.items() {
            turns.extend(turn(&message, notes)?.map(|(role, text)| (role, text, message.name())));
        }
        turns.retain(|(_, text, _)| !text.trim().is_empty());
        let last = |wanted: &str| turns.iter().rposition(|(role, ..)| *role == wanted);
        if last("user").is_none() {
            notes.add(Message::new("bring.system-as-prompt"));
        }
        let last = last("user").or(last("system"));
        let last = last.ok_or_else(|| messages.refuse(Message::new("bring.no-user-turn")))?;
        for (_, _, name) in turns.drain(last + 1..) {
            notes.name(Message::new("bring.after-prompt"), &name);
        }
        let mut turns: Vec<_> =
            turns.iter().map(|(role, text, _)| (*role, template(text))).collect();
        let prompt = turns.pop().unwrap_or_default().1;
        let has_system = turns.first().is_some_and(|(role, _)| *role == "system");
        let system = if has_system { turns.remove(0).1 } else { String::new() };
        Ok(Self { system, turns, prompt })
    }

    pub fn write_into(self, recipe: &mut Value) {
        if !self.system.is_empty() {
            recipe["system"] = self.system.into();
        }
        if !self.turns.is_empty() {
            let turn =
                |(role, content): (&str, String)| json!({ "role": role, "content": content });
            recipe["messages"] = self.turns.into_iter().map(turn).collect();
        }
        recipe["prompt"] = self.prompt.into();
    }
}

/// `None` for a tool's turn.
fn turn(message: &Spot, notes: &mut Notes) -> Result<Option<(&'static str, String)>, Message> {
    let given = message.value();
    if let Some(text) = given.as_str() {
        return Ok(Some(("user", text.to_owned())));
    }
    let role = match given["role"].as_str().map(|role| role.trim().to_lowercase()).as_deref() {
        Some("system" | "developer") => "system",
        Some("user" | "human") => "user",
        Some("assistant" | "model") => "assistant",
        None if given["parts"].is_array() => "user",
        None if !given["type"].is_string() => {
            return Err(message.refuse(Message::new("bring.no-role")));
        }
        Some("tool" | "function") | None => {
            notes.name(Message::new("bring.not-text"), &message.name());
            return Ok(None);
        }
        Some(other) => {
            let problem = Message::new("bring.role").with("role", excerpt(other, 20));
            return Err(message.key("role").refuse(problem));
        }
    };
    let is_call = |key: &str| ["tool_calls", "function_call"].contains(&key);
    let (mut content, entries) = (None, message.entries());
    for (key, value) in &entries {
        match key.as_str() {
            "content" | "parts" => content = Some(text(value, notes)?),
            "role" | "type" => {}
            key if is_call(key) => notes.name(Message::new("bring.not-text"), &value.name()),
            key => notes.left(&format!("messages.{key}")),
        }
    }
    match content {
        None if !entries.iter().any(|(key, _)| is_call(key)) => {
            Err(message.refuse(Message::new("bring.no-content")))
        }
        content => Ok(content.map(|text| (role, text))),
    }
}

/// Text, or a list of parts, whose texts are joined by line breaks.
fn text(content: &Spot, notes: &mut Notes) -> Result<String, Message> {
    let parts = if content.value()["parts"].is_array() { &content.key("parts") } else { content };
    let mut texts = Vec::new();
    for part in parts.items() {
        let value = part.value();
        match value.as_str().or(value["text"].as_str()) {
            Some(text) => texts.push(text.to_owned()),
            None if value.is_object() => {
                let kind = value["type"].as_str().map(|kind| format!(" ({kind})"));
                let name = part.name() + &kind.unwrap_or_default();
                notes.name(Message::new("bring.not-text"), &name);
            }
            None => return Err(part.refuse(Message::new("bring.no-content"))),
        }
    }
    Ok(texts.join("\n"))
}

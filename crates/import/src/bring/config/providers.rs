//! `providers`. The first one's settings are carried over; its model, key and address never are.

use reflexion_core::recipe::json;
use reflexion_core::text::Message;
use serde_json::Value;

use super::refs;
use crate::bring::request::note_model;
use crate::bring::role::Role;
use crate::bring::spot::Spot;
use crate::bring::{Reader, dialects, secrets};

#[derive(Default)]
pub struct Provider {
    pub role: Role,
    /// What it does to every reply first.
    pub transform: Option<String>,
    /// The names of what keeps every case from being judged.
    pub obstacles: Vec<String>,
    is_openai: bool,
}

pub fn read(top: &Spot, reader: &mut Reader) -> Result<Provider, Message> {
    let key = if top.value()["providers"].is_null() { "targets" } else { "providers" };
    let mut provider = Provider::default();
    let mut first: Option<Spot> = None;
    for found in refs::list(&top.key(key), reader)? {
        let spot = match found {
            Ok(spot) => spot,
            // It may ask for a format.
            Err(path) => {
                provider.obstacles.extend(first.is_none().then_some(path));
                continue;
            }
        };
        reader.secrets.learn("", spot.value());
        let (id, spot) = identified(spot);
        let id = id.split_whitespace().next().unwrap_or_default();
        match id.contains("://") || id.starts_with("exec:") || ["http", "https"].contains(&id) {
            true => reader.notes.left(&format!("{key} ({})", refs::shown(id))),
            false => note_model(id, reader),
        }
        match &first {
            None => {
                provider.is_openai = id.starts_with("openai") || id.starts_with("azure");
                provider.take(&spot, reader)?;
                first = Some(spot);
            }
            Some(first) => {
                let is_same = |key: &&str| first.value()[*key] == spot.value()[*key];
                if !["config", "transform"].iter().all(is_same) {
                    reader.notes.name(Message::new("bring.other-provider"), &refs::shown(id));
                }
            }
        }
    }
    Ok(provider)
}

/// Its id, and where its settings are. An older form has the id as the only key.
fn identified(spot: Spot) -> (String, Spot) {
    match (spot.value().as_str().or(spot.value()["id"].as_str()), &spot.entries()[..]) {
        (None, [(id, inner)]) if id != "config" => (id.clone(), inner.clone()),
        (id, _) => (id.unwrap_or_default().to_owned(), spot.clone()),
    }
}

impl Provider {
    /// Under a schema, promptfoo hands scripts the parsed reply.
    pub fn parses_replies(&self) -> bool {
        self.is_openai && self.role.has_schema()
    }

    fn take(&mut self, spot: &Spot, reader: &mut Reader) -> Result<(), Message> {
        for (key, value) in spot.entries() {
            match key.as_str() {
                "id" | "label" => {}
                "config" => self.configure(&value, reader)?,
                "transform" => self.transform = value.value().as_str().map(String::from),
                "env" => reader.notes.private("providers.env"),
                key => reader.notes.left(&format!("providers.{key}")),
            }
        }
        Ok(())
    }

    /// Takes a `config`, a provider's or a prompt's.
    pub fn configure(&mut self, config: &Spot, reader: &mut Reader) -> Result<(), Message> {
        let config = match refs::opened(config, reader)? {
            Ok(config) => config,
            Err(path) => {
                self.obstacles.push(path);
                return Ok(());
            }
        };
        for (key, spot) in config.entries() {
            let is_holder = dialects::is_holder(&key) && spot.value().is_object();
            for (name, spot) in if is_holder { spot.entries() } else { vec![(key.clone(), spot)] } {
                // promptfoo sends only the settings that it knows, and all of `passthrough`.
                let label = format!("config.{name}");
                if key == "passthrough" || dialects::field(&name).is_some() {
                    self.set(&name, &label, &spot, reader)?;
                } else if name == "omitDefaults" && *spot.value() == true {
                    // None are added here.
                    continue;
                } else if secrets::is_private(&name) {
                    reader.notes.private(&label);
                } else {
                    reader.notes.left(&label);
                }
            }
        }
        Ok(())
    }

    pub fn set(
        &mut self,
        name: &str,
        label: &str,
        spot: &Spot,
        reader: &mut Reader,
    ) -> Result<(), Message> {
        let is_format = dialects::field(name) == Some("response_format");
        let mut value = spot.value().clone();
        // The whole of a format may be in a file, or its schema.
        for pointer in ["", "/schema", "/json_schema", "/json_schema/schema"] {
            let Some(part) = value.pointer_mut(pointer) else { continue };
            if pointer.is_empty() || refs::file_path(part).is_some() {
                let written =
                    if pointer.is_empty() { spot.clone() } else { spot.remade(part.take()) };
                match refs::opened(&written, reader)? {
                    Ok(found) => *part = found.value().clone(),
                    Err(path) => {
                        self.obstacles.push(path);
                        return Ok(());
                    }
                }
            }
        }
        if let Some(text) = value.as_str().filter(|_| !is_format) {
            if text.contains("{{") {
                reader.notes.left(label);
                return Ok(());
            }
            let number = json::parse(text).ok().filter(Value::is_number);
            value = number.filter(|_| dialects::field(name) != Some("stop")).unwrap_or(value);
        }
        self.role.take(name, label, &value, &mut reader.notes).map_err(|cause| spot.refuse(cause))
    }
}

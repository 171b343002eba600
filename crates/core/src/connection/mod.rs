//! Where requests go, and the only place that puts the key on one.

mod diagnosis;
mod key;
mod name;
mod preset;
mod served;
mod several;
mod url;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::Message;
pub use diagnosis::{Diagnosis, DiagnosisKind};
pub use key::Key;
pub use name::name_objection;
pub use preset::Preset;
pub use served::{Roster, Served};
pub use several::Connections;
pub use url::{Url, normalise_base_url};

/// A POST if it has a body, else a GET. It is not `Debug`, because its headers hold the key.
#[derive(Clone)]
pub struct HttpRequest {
    pub url: String,
    pub headers: Vec<(&'static str, String)>,
    pub body: Option<String>,
}

/// It is serialised only to cross to the worker that makes the calls.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Connection {
    /// What recipes call it.
    pub name: String,
    /// What it was once called, and the missing ones for which the person has chosen it.
    pub other_names: Vec<String>,
    pub base_url: String,
    pub model: String,
    pub key: Key,
    /// How long the server may send nothing before we give up on it.
    pub silence_seconds: u32,
}

impl Connection {
    pub const DEFAULT_SILENCE_SECONDS: u32 = 120;

    /// An empty key means none. An empty model is enough for listing the models.
    pub fn new(base_url: &str, model: &str, key: &str) -> Result<Self, Message> {
        let base_url = normalise_base_url(base_url)?;
        let placeholder = Url::split(Preset::Azure.base_url()).host;
        if Url::split(&base_url).host.eq_ignore_ascii_case(placeholder) {
            return Err(Message::new("client.url.azure-resource"));
        }
        Ok(Self {
            name: String::new(),
            other_names: Vec::new(),
            base_url,
            model: model.trim().to_owned(),
            key: Key::new(key)?,
            silence_seconds: Self::DEFAULT_SILENCE_SECONDS,
        })
    }

    pub fn preset(&self) -> Preset {
        Preset::of(&self.base_url)
    }

    pub fn has_key(&self) -> bool {
        self.key.reveal().is_some()
    }

    pub fn chat(&self, body: String) -> HttpRequest {
        self.request(format!("{}/chat/completions", self.base_url), Some(body))
    }

    /// Asks for the models at `base_url`, which may be a guess at a better one than ours.
    pub fn listing(&self, base_url: &str) -> HttpRequest {
        let page = if self.preset() == Preset::Anthropic { "?limit=1000" } else { "" };
        self.request(format!("{base_url}/models{page}"), None)
    }

    /// A request to Ollama's own API, which is beside the base URL and so gets no key.
    pub fn beside(&self, path: &str, body: Option<String>) -> Option<HttpRequest> {
        Some(self.request(format!("{}/{path}", self.base_url.strip_suffix("/v1")?), body))
    }

    /// Any header beyond these fails some server's preflight.
    fn request(&self, url: String, body: Option<String>) -> HttpRequest {
        let anthropic = self.preset() == Preset::Anthropic;
        let mut headers = Vec::new();
        if body.is_some() {
            headers.push(("Content-Type", "application/json".to_owned()));
        }
        let ours = url.strip_prefix(&self.base_url).is_some_and(|rest| rest.starts_with('/'));
        match self.key.reveal().filter(|_| ours) {
            // Anthropic's list of models is its native one, which takes no bearer token.
            Some(key) if anthropic && body.is_none() => headers.push(("x-api-key", key.to_owned())),
            Some(key) => headers.push(("Authorization", format!("Bearer {key}"))),
            None => {}
        }
        if anthropic {
            headers.push(("anthropic-version", "2023-06-01".to_owned()));
            headers.push(("anthropic-dangerous-direct-browser-access", "true".to_owned()));
        }
        HttpRequest { url, headers, body }
    }
}

impl fmt::Debug for Connection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Connection")
            .field("base_url", &self.key.hide(&self.base_url))
            .field("model", &self.key.hide(&self.model))
            .field("silence_seconds", &self.silence_seconds)
            .finish_non_exhaustive()
    }
}

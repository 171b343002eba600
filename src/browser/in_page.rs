//! Getting the weights of the model in the page, through `public/model/`. The engine's worker calls it.

use js_sys::Promise;
use reflexion_browser::site::script;
use reflexion_core::recipe::json;
use reflexion_core::text::Message;
use serde_json::Value;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, File};

use super::page::describe;

#[wasm_bindgen]
extern "C" {
    type Weights;
    #[wasm_bindgen(method)]
    fn survey(this: &Weights) -> Promise;
    #[wasm_bindgen(method)]
    fn download(
        this: &Weights,
        name: &str,
        url: &str,
        size: f64,
        progress: JsValue,
        stop: &AbortSignal,
    ) -> Promise;
    #[wasm_bindgen(method)]
    fn copy(
        this: &Weights,
        name: &str,
        file: &File,
        progress: JsValue,
        stop: &AbortSignal,
    ) -> Promise;
    #[wasm_bindgen(method)]
    fn remove(this: &Weights, name: &str) -> Promise;
}

#[derive(Clone, PartialEq)]
pub struct Model {
    /// What a connection calls it.
    pub name: String,
    pub title: String,
    /// Both are empty for a model from a file.
    pub url: String,
    pub host: String,
    /// In bytes.
    pub size: f64,
    pub stored: f64,
    pub wants_gpu: bool,
}

impl Model {
    pub fn is_here(&self) -> bool {
        self.stored == self.size
    }
}

/// The models that are on offer or on this device, and what would run them.
#[derive(Clone, PartialEq)]
pub struct Survey {
    pub models: Vec<Model>,
    pub has_gpu: bool,
    pub threads: usize,
}

impl Survey {
    /// One that needs no download, else one that is begun, else the first that suits this device.
    pub fn best(&self) -> Option<&Model> {
        let rank = |model: &&Model| {
            (!model.is_here(), model.stored == 0.0, model.wants_gpu && !self.has_gpu)
        };
        self.models.iter().min_by_key(rank)
    }
}

async fn weights() -> Result<Weights, Message> {
    script("model/weights.js").await.ok_or_else(|| Message::new("weights.no-list"))
}

pub async fn survey() -> Result<Survey, Message> {
    let found =
        JsFuture::from(weights().await?.survey()).await.map_err(|error| {
            match describe(&error).as_str() {
                "storage" => Message::new("weights.storage"),
                _ => Message::new("weights.no-list"),
            }
        })?;
    let found = json::parse(&found.as_string().unwrap_or_default())?;
    let model = |model: &Value| {
        let text = |key| model[key].as_str().unwrap_or_default().to_owned();
        let bytes = |key| model[key].as_f64().unwrap_or_default();
        Model {
            name: text("name"),
            title: text("title"),
            url: text("url"),
            host: text("host"),
            size: bytes("size"),
            stored: bytes("stored"),
            wants_gpu: model["gpu"] == true,
        }
    };
    Ok(Survey {
        models: found["models"].as_array().into_iter().flatten().map(model).collect(),
        has_gpu: found["gpu"] == true,
        threads: found["threads"].as_u64().unwrap_or(1) as usize,
    })
}

#[derive(Clone)]
pub enum Source {
    Web(Model),
    File(File),
}

impl Source {
    /// The name that the model gets.
    pub fn name(&self) -> String {
        match self {
            Self::Web(model) => model.name.clone(),
            Self::File(file) => {
                let name = file.name();
                let stem =
                    name.strip_suffix(".gguf").map(str::trim).filter(|stem| !stem.is_empty());
                stem.unwrap_or(name.trim()).to_owned()
            }
        }
    }

    pub fn title(&self) -> String {
        match self {
            Self::Web(model) => model.title.clone(),
            Self::File(file) => file.name(),
        }
    }

    /// Stores the weights on this device. `progress` is told the bytes stored, and their total.
    pub async fn get(
        &self,
        progress: Box<dyn Fn(f64, f64)>,
        stop: &AbortSignal,
    ) -> Result<(), Message> {
        let (weights, progress) = (weights().await?, Closure::wrap(progress).into_js_value());
        let work = match self {
            Self::Web(model) => {
                weights.download(&model.name, &model.url, model.size, progress, stop)
            }
            Self::File(file) => weights.copy(&self.name(), file, progress, stop),
        };
        JsFuture::from(work).await.map(drop).map_err(|error| self.failure(&describe(&error)))
    }

    fn failure(&self, code: &str) -> Message {
        let message = match (self, code) {
            (_, "full") => Message::new("weights.full"),
            (Self::File(_), "not-gguf") => Message::new("weights.not-gguf"),
            (Self::File(_), "split") => Message::new("weights.split"),
            (Self::File(_), _) => Message::new("weights.unreadable"),
            (Self::Web(model), _) => match code.strip_prefix("status ") {
                Some(status) => Message::new("weights.status").with("status", status),
                None if matches!(code, "not-gguf" | "wrong-size") => {
                    Message::new("weights.wrong-file")
                }
                None => Message::new("weights.broken-off"),
            }
            .with("host", &model.host),
        };
        message.with("model", self.title())
    }
}

pub async fn remove(name: &str) -> Result<(), Message> {
    let removed = JsFuture::from(weights().await?.remove(name)).await;
    removed.map(drop).map_err(|_| Message::new("weights.storage"))
}

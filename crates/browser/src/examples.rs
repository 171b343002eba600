//! The bundled examples and task sets, fetched from beside the page.

use std::sync::Arc;

use futures::future::join3;
use gloo_net::http::Request;
use serde_json::Value;

use reflexion_core::recipe::{Article, json};
use reflexion_core::record::Record;
use reflexion_core::text::Message;

/// The example that a first visit opens. `index.html` preloads its files.
pub const OPENING: &str = "order-json";

#[derive(Clone, PartialEq)]
pub struct Entry {
    pub id: String,
    pub title: String,
    pub blurb: String,
}

pub struct Example {
    pub document: Value,
    /// With the number of runs that it was chosen from. An example opens even if this does not.
    pub recording: Result<(Record, u32), Message>,
}

/// `folder` is `examples` or `sets`.
pub async fn index(folder: &str) -> Result<Vec<Entry>, Message> {
    let entries = json::parse(&get(&format!("{folder}/index.json")).await?)?;
    let entry = |entry: &Value| {
        let text = |key: &str| entry[key].as_str().unwrap_or_default().to_owned();
        Entry { id: text("id"), title: text("title"), blurb: text("blurb") }
    };
    Ok(entries.as_array().into_iter().flatten().map(entry).collect())
}

/// The recipe of a task set.
pub async fn set(id: &str) -> Result<Value, Message> {
    json::parse(&get(&format!("sets/{id}/recipe.json")).await?)
}

/// The bundled collection. The worker has its own copy.
pub async fn articles() -> Result<Arc<[Article]>, Message> {
    let articles = json::parse(&get("sources/articles.json").await?)?;
    let article = |one: &Value| {
        let [title, text] =
            ["title", "text"].map(|key| one[key].as_str().unwrap_or_default().into());
        Article { title, text }
    };
    Ok(articles.as_array().into_iter().flatten().map(article).collect())
}

pub async fn load(id: &str) -> Result<Example, Message> {
    let [recipe, recording, provenance] =
        ["recipe", "recording", "provenance"].map(|file| format!("examples/{id}/{file}.json"));
    let (recipe, recording, provenance) =
        join3(get(&recipe), get(&recording), get(&provenance)).await;
    let recording = (|| {
        let runs = json::parse(&provenance?)?["runs"].as_array().map_or(0, Vec::len);
        Ok((Record::read(&recording?)?, runs as u32))
    })();
    Ok(Example { document: json::parse(&recipe?)?, recording })
}

pub async fn get(path: &str) -> Result<String, Message> {
    let text = async {
        let response = Request::get(path).send().await.ok().filter(|response| response.ok())?;
        response.text().await.ok()
    };
    text.await.ok_or_else(|| Message::new("examples.unreachable").with("path", path))
}

//! The bundled examples and task sets, fetched from beside the page.

use std::sync::Arc;

use futures::future::join3;
use reflexion_browser::site;
use reflexion_core::recipe::{Article, json};
use reflexion_core::record::Record;
use reflexion_core::text::Message;
use serde_json::Value;

/// The example that a first visit opens. `index.html` preloads its files, and `first-paint.js` names it.
pub const OPENING: &str = "order-json";

#[derive(Clone, PartialEq)]
pub struct Entry {
    pub id: String,
    pub title: String,
    pub blurb: String,
    /// Of an example: `recovery`, `failure`, `false-pass` or `tie`.
    pub shows: String,
    /// Whether each trial of its recording passed the visible checks.
    pub passes: Vec<bool>,
    /// The same for plain retry beside it.
    pub retry_passes: Vec<bool>,
}

pub struct Example {
    pub document: Value,
    /// With the number of runs that it was chosen from. An example opens even if this does not.
    pub recording: Result<(Record, u32), Message>,
    /// Whether plain retry from the recording's first attempt was recorded too.
    pub has_retry: bool,
}

/// `folder` is `examples` or `sets`.
pub async fn index(folder: &str) -> Result<Vec<Entry>, Message> {
    let entries = json::parse(&site::text(&format!("{folder}/index.json")).await?)?;
    let entry = |entry: &Value| {
        let text = |key: &str| entry[key].as_str().unwrap_or_default().to_owned();
        let passes = |key: &str| {
            let trials = entry["passes"][key].as_array().into_iter().flatten();
            trials.filter_map(Value::as_bool).collect()
        };
        Entry {
            id: text("id"),
            title: text("title"),
            blurb: text("blurb"),
            shows: text("shows"),
            passes: passes("loop"),
            retry_passes: passes("retry"),
        }
    };
    Ok(entries.as_array().into_iter().flatten().map(entry).collect())
}

/// The recipe of a task set.
pub async fn set(id: &str) -> Result<Value, Message> {
    json::parse(&site::text(&format!("sets/{id}/recipe.json")).await?)
}

/// The bundled collection. The worker has its own copy.
pub async fn articles() -> Result<Arc<[Article]>, Message> {
    let articles = json::parse(&site::text("sources/articles.json").await?)?;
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
        join3(site::text(&recipe), site::text(&recording), site::text(&provenance)).await;
    let provenance = provenance.and_then(|text| json::parse(&text));
    let has_retry = provenance.as_ref().is_ok_and(|facts| facts["retry"].is_object());
    let recording = (|| {
        let runs = provenance?["runs"].as_array().map_or(0, Vec::len);
        Ok((Record::read(&recording?)?, runs as u32))
    })();
    Ok(Example { document: json::parse(&recipe?)?, recording, has_retry })
}

/// For an example that [has one](Example::has_retry).
pub async fn retry(id: &str) -> Result<Record, Message> {
    Record::read(&site::text(&format!("examples/{id}/retry.json")).await?)
}

//! Files in and out.

use js_sys::{Array, Uint8Array};
use serde_json::Value;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File, HtmlAnchorElement, Url};

use super::jobs;
use super::page::window;
use crate::files::{decode, yaml};
use crate::recipe::{Problem, Recipe, json};
use crate::record::{self, Record};
use crate::text::Message;

pub enum Imported {
    /// `text` is the file, kept for its comments.
    Recipe {
        document: Value,
        text: String,
    },
    Run(Box<Record>),
}

/// Reads a recipe or a run, whatever the file is called.
pub async fn import(file: &File) -> Result<Imported, Message> {
    if let Some(refusal) = decode::too_large(file.size() as usize) {
        return Err(refusal);
    }
    let buffer = JsFuture::from(file.array_buffer()).await;
    let bytes = Uint8Array::new(&buffer.map_err(|_| Message::new("import.unreadable"))?).to_vec();
    let text = decode::text(&bytes)?;

    // A run that is cut short is no longer JSON, but it is still a damaged run and not a recipe.
    let is_run = match json::parse_stored(&text) {
        Ok(document) => Record::is_claimed_by(&document),
        Err(_) => text.trim_start().starts_with('{') && text.contains(record::FORMAT),
    };
    if is_run {
        return Record::read(&text).map(|record| Imported::Run(Box::new(record)));
    }
    let (_, document) = read_recipe(text.clone()).await?;
    Ok(Imported::Recipe { document, text })
}

/// Reads and validates a recipe's text. Mistakes are given with their lines.
pub async fn read_recipe(text: String) -> Result<(Recipe, Value), Message> {
    let document = jobs::read_yaml(text).await?;
    match Recipe::read(&document.value) {
        Ok(recipe) => Ok((recipe, document.value)),
        Err(problems) => Err(listed(&problems, Some(&document))),
    }
}

/// The first few problems as one message.
pub fn listed(problems: &[Problem], source: Option<&yaml::Document>) -> Message {
    let lines = problems.iter().take(5).map(|problem| on_its_line(problem, source).to_string());
    Message::new("import.problems").with("problems", lines.collect::<Vec<_>>().join("\n"))
}

pub fn on_its_line(problem: &Problem, source: Option<&yaml::Document>) -> Message {
    let placed =
        problem.place.parent().and(source).and_then(|source| source.line_of(&problem.place));
    match placed {
        Some(line) => {
            Message::new("import.line").with("line", line).with_message("problem", problem.placed())
        }
        None => problem.placed(),
    }
}

pub fn download(name: &str, text: &str) {
    let save = || {
        let blob = Blob::new_with_str_sequence(&Array::of1(&text.into())).ok()?;
        let url = Url::create_object_url_with_blob(&blob).ok()?;
        let link: HtmlAnchorElement =
            window().document()?.create_element("a").ok()?.unchecked_into();
        link.set_href(&url);
        link.set_download(name);
        link.click();
        gloo_timers::callback::Timeout::new(60_000, move || _ = Url::revoke_object_url(&url))
            .forget();
        Some(())
    };
    save();
}

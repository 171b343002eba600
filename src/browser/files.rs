//! Files in and out.

use js_sys::Array;
use reflexion_browser::blobs::blob;
use reflexion_core::recipe::{Document, Problem, Recipe};
use reflexion_core::record::Record;
use reflexion_core::text::Message;
use serde_json::Value;
use wasm_bindgen::JsCast;
use web_sys::{Blob, File, HtmlAnchorElement, Url};

use super::page::window;
use super::workers::jobs;

pub enum Imported {
    /// `text` is the file, kept for its comments. `document` may hold mistakes, and is `Null` if the
    /// YAML itself has one.
    Recipe {
        document: Value,
        text: String,
    },
    Run(Box<Record>),
}

/// How a request, a config or a prompt came in. It is never saved, since its files may hold a key.
#[derive(Clone)]
pub struct Report {
    /// The one that was brought, and then those that it refers to.
    pub files: Vec<File>,
    /// Empty once they have been dismissed.
    pub notes: Vec<Message>,
    /// The paths for which no file has come yet.
    pub missing: Vec<String>,
}

impl Report {
    /// What it lacked before it could run, and which cases it had, is out of date once cases come.
    pub fn drop_notes_on_cases(&mut self) {
        self.notes.retain(|note| !["bring.unfinished", "bring.cases-kept"].contains(&&*note.code));
    }
}

/// Pasted text, as a file with no name.
pub fn pasted(text: &str) -> File {
    File::new_with_str_sequence(&Array::of1(&text.into()), "").expect("text makes a file")
}

/// Reads and validates a recipe's text. Mistakes are given with their lines.
pub async fn read_recipe(text: String) -> Result<(Recipe, Value), Message> {
    let document = jobs::read_yaml(text).await?;
    match Recipe::read(&document.value) {
        Ok(recipe) => Ok((recipe, document.value)),
        Err(problems) => {
            Err(Problem::listed_by(&problems, &|one| on_its_line(one, Some(&document))))
        }
    }
}

pub fn on_its_line(problem: &Problem, source: Option<&Document>) -> Message {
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
    download_blob(name, &blob(text));
}

pub fn download_blob(name: &str, blob: &Blob) {
    let save = || {
        let url = Url::create_object_url_with_blob(blob).ok()?;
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

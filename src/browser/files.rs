//! Files in and out.

use reflexion_browser::blobs::{blob, bytes, text};
use reflexion_core::experiment;
use reflexion_core::recipe::{Document, Problem, Recipe, json};
use reflexion_core::record::{self, Record};
use reflexion_core::text::{Message, decode};
use reflexion_workbench::files::{rescued, unfinished};
use reflexion_workbench::share::HandIn;
use serde_json::Value;
use wasm_bindgen::JsCast;
use web_sys::{Blob, File, HtmlAnchorElement, Url};

use super::workers::jobs;
use crate::browser::page::window;

pub enum Imported {
    /// `text` is the file, kept for its comments. `document` may hold mistakes, and is `Null` if the
    /// YAML itself has one.
    Recipe {
        document: Value,
        text: String,
    },
    Run(Box<Record>),
}

/// Which reader a file is for. It may still turn out to be damaged.
pub enum Kind {
    Rescued,
    Experiment,
    RecipeOrRun,
    Cases,
    /// Prose, or one column of cases.
    Text,
    Unknown,
}

pub async fn kind(file: &Blob, name: &str) -> Kind {
    const TABLES: &str = ".csv .tsv .xlsx .xlsm .xls .ods .parquet .jsonl .ndjson .gz";
    let name = name.to_ascii_lowercase();
    let ends_in = |endings: &str| endings.split(' ').any(|end| name.ends_with(end));
    let opening = opening(file).await;
    if rescued::is_claimed_by(&opening) {
        return Kind::Rescued;
    } else if experiment::is_claimed_by(&opening) {
        return Kind::Experiment;
    } else if ends_in(TABLES) {
        return Kind::Cases;
    } else if ends_in(".yaml .yml .run.json") {
        return Kind::RecipeOrRun;
    } else if ends_in(".md .markdown") {
        return Kind::Text;
    }
    let text = bytes(file).await.and_then(|bytes| decode::text(&bytes)).unwrap_or_default();
    let document: Value = json::parse_stored(&text).unwrap_or_default();
    let has = |key| document.get(key).is_some();
    let has_key = |key| text.lines().any(|line| line.starts_with(key));
    let has_tabs = || text.lines().take(2).filter(|line| line.trim().contains('\t')).count() == 2;
    match document["format"].to_string() {
        format if experiment::is_claimed_by(&format) => Kind::Experiment,
        _ if Record::is_claimed_by(&document) => Kind::RecipeOrRun,
        _ if has("checks") && !has("vars")
            || document["prompt"].is_string() && !has("entry_point") =>
        {
            Kind::RecipeOrRun
        }
        _ if document.is_array() || document.is_object() && !has("version") => Kind::Cases,
        _ if has_key("prompt:") && ["version:", "checks:", "cases:"].into_iter().any(has_key) => {
            Kind::RecipeOrRun
        }
        // That is how Excel saves a sheet as text.
        _ if ends_in(".txt") && has_tabs() => Kind::Cases,
        _ if ends_in(".txt") => Kind::Text,
        _ => Kind::Unknown,
    }
}

/// Whether it is a hand-in, by its name or its start. `None` for a file of all saved work, which is
/// none, and yet may be dropped on the class table.
pub async fn is_hand_in(file: &File) -> Option<bool> {
    let opening = opening(file).await.replace('\0', "");
    let is_claimed = opening.contains(&format!("\"{}\"", HandIn::FORMAT));
    (!rescued::is_claimed_by(&opening)).then(|| is_claimed || file.name().ends_with(HandIn::ENDING))
}

/// Enough of a file to name its format.
async fn opening(file: &Blob) -> String {
    match file.slice_with_i32_and_i32(0, 400) {
        Ok(start) => text(&start).await.unwrap_or_default(),
        Err(_) => String::new(),
    }
}

/// Reads a recipe or a run, whatever the file is called.
pub async fn import(file: &File) -> Result<Imported, Message> {
    let text = decode::text(&bytes(file).await?)?;

    // A run that is cut short is no longer JSON, but it is still a damaged run and not a recipe.
    let is_run = match json::parse_stored(&text) {
        Ok(document) => Record::is_claimed_by(&document),
        Err(_) => text.trim_start().starts_with('{') && text.contains(record::FORMAT),
    };
    if is_run {
        return Record::read(&text).map(|record| Imported::Run(Box::new(record)));
    }
    match jobs::read_yaml(text.clone()).await {
        Ok(file) => match &unfinished::objections(&file)[..] {
            [] => Ok(Imported::Recipe { document: file.value, text }),
            problems => Err(Problem::listed_by(problems, &|one| on_its_line(one, Some(&file)))),
        },
        Err(cause) if unfinished::has_slip(&text, &cause) => {
            Ok(Imported::Recipe { document: Value::Null, text })
        }
        Err(cause) => Err(cause),
    }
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

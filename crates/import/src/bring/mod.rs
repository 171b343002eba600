//! Making a recipe of what people already have: a chat request as JSON or curl, a promptfoo config
//! with the files that it refers to, a plain prompt, or a recipe. `docs/bringing.md` has the rules.

mod chat;
mod config;
mod curl;
mod dialects;
mod files;
mod notes;
mod request;
mod role;
mod secrets;
mod shell;
mod spot;
mod templates;
#[cfg(test)]
mod tests;

use reflexion_core::brought::{Brought, Shape, base_name, key_note, unfenced};
use reflexion_core::cases::names;
use reflexion_core::experiment::setup;
use reflexion_core::file::too_large;
use reflexion_core::recipe::{Problem, Recipe, edits};
use reflexion_core::text::{Message, unix_lines};
use serde_json::Value;

use crate::{decode, yaml};
pub use files::File;
use files::Files;
use notes::Notes;
use secrets::Secrets;

/// What a small file may grow to, through its references and its lists of values.
const MAX_GROWN_BYTES: usize = 100 << 20;

/// Reads the first of `files`, which may refer to the others. Pasted text has an empty name.
pub fn read(files: &[File]) -> Result<Brought, Message> {
    too_large(files.iter().map(|file| file.bytes.len()).sum()).map_or(Ok(()), Err)?;
    let first = files.first().ok_or_else(|| Message::new("file.empty"))?;
    let mut reader = Reader {
        files: Files::new(files),
        notes: Notes::default(),
        secrets: Secrets::default(),
        grown: 0,
    };
    let text = text_of(first)?;
    let (name, shape) = (base_name(first.name), Shape::of(first.name, &text));
    let text = unfenced(&text);
    let recipe = match shape {
        Some(Shape::Config) => config::read(text, &mut reader),
        Some(Shape::Curl) => curl::read(text, &mut reader),
        Some(Shape::Request) => request::read(text, &mut reader),
        Some(Shape::OtherCall) => Err(Message::new("bring.other-call")),
        _ if ends_in(name, ".csv .tsv .jsonl .ndjson") => Err(Message::new("bring.cases")),
        _ if shape == Some(Shape::Recipe) || is_data(name, text) => {
            reader.secrets.learn_from_code(text);
            let recipe = own(text).map_err(|cause| reader.secrets.hidden_in(cause))?;
            return Ok(reader.finish(recipe));
        }
        _ => {
            reader.secrets.learn_from_code(text);
            Ok(plain(text))
        }
    };
    let mut recipe = recipe.map_err(|cause| reader.secrets.hidden_in(cause))?;
    if recipe.get("title").is_none() && !name.is_empty() {
        recipe["title"] = names::title(name).into();
    }
    Ok(reader.finish(recipe))
}

/// What every reader works with.
struct Reader<'a> {
    files: Files<'a>,
    notes: Notes,
    secrets: Secrets,
    grown: usize,
}

impl Reader<'_> {
    /// Counts what is made of the files, before it is kept.
    fn spend(&mut self, bytes: usize) -> Result<(), Message> {
        self.grown = self.grown.saturating_add(bytes);
        match self.grown > MAX_GROWN_BYTES {
            true => Err(Message::new("bring.too-much").with("limit", MAX_GROWN_BYTES >> 20)),
            false => Ok(()),
        }
    }

    fn finish(mut self, mut recipe: Value) -> Brought {
        if self.secrets.hide(&mut recipe) {
            self.notes.add(key_note());
        }
        let (missing, used) = self.files.finish();
        let mut problems = Recipe::read_leniently(&recipe).1;
        problems.append(&mut setup::settings(&recipe).1);
        // The files that are still to come may mend them.
        if !problems.is_empty() && missing.is_empty() {
            let problems = Problem::listed(&problems);
            self.notes.add(Message::new("bring.unfinished").with_message("problems", problems));
        }
        let notes = self.notes.finish(&missing, &self.secrets);
        Brought { recipe, notes, missing, used }
    }
}

/// With `\n` line ends.
fn text_of(file: &File) -> Result<String, Message> {
    // A second mark comes from saving twice; U+001A is how DOS ended a file.
    let text = decode::text(file.bytes)?;
    Ok(unix_lines(text.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}')))
}

fn ends_in(name: &str, endings: &str) -> bool {
    let name = name.to_ascii_lowercase();
    endings.split(' ').any(|ending| name.ends_with(ending))
}

/// Whether it was meant as YAML or JSON, and so must not become a prompt.
fn is_data(name: &str, text: &str) -> bool {
    let opening: String = text.chars().filter(|c| !c.is_whitespace()).take(3).collect();
    ends_in(name, ".yaml .yml .json") || opening.starts_with("{\"") || opening == "[{\""
}

/// One of our recipes, as it stands. It may still lack its checks, as a prompt that was just brought does.
fn own(text: &str) -> Result<Value, Message> {
    let document = yaml::read(text)?;
    let mut problems = Recipe::read_leniently(&document.value).1;
    problems.retain(|problem| !problem.message.says("recipe.no-checks"));
    if problems.is_empty() {
        return Ok(document.value);
    }
    let on_its_line = |problem: &Problem| match problem
        .place
        .parent()
        .and_then(|_| document.line_of(&problem.place))
    {
        Some(line) => {
            Message::new("import.line").with("line", line).with_message("problem", problem.placed())
        }
        None => problem.placed(),
    };
    Err(Problem::listed_by(&problems, &on_its_line))
}

fn plain(text: &str) -> Value {
    let mut recipe = edits::blank();
    recipe["prompt"] = templates::from_text(text.trim_start_matches('\n').trim_end()).into();
    recipe
}

/// Changes every string of `value`, keys too.
fn rewrite(value: &mut Value, change: &mut dyn FnMut(&str) -> String) {
    match value {
        Value::String(text) => *text = change(text),
        Value::Array(items) => items.iter_mut().for_each(|item| rewrite(item, change)),
        Value::Object(keys) => {
            for (key, mut item) in std::mem::take(keys) {
                rewrite(&mut item, change);
                keys.insert(change(&key), item);
            }
        }
        _ => {}
    }
}

/// About how much memory `value` takes.
fn size(value: &Value) -> usize {
    const VALUE_BYTES: usize = 32;
    VALUE_BYTES
        + match value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(size).sum(),
            Value::Object(keys) => keys.iter().map(|(key, item)| key.len() + size(item)).sum(),
            _ => 0,
        }
}

//! Get code: a recipe as a program that makes the page's requests and reaches its verdicts.
//! [`write`] is the one way in, and `docs/get-code.md` says what is carried over.
//!
//! A user's text goes into code only by way of `quoting`, and nothing that was quoted is searched or
//! changed afterwards. What cannot be carried over gets a note, and a check that cannot is an error.

mod checks;
mod curl;
mod notes;
mod program;
mod promptfoo;
mod quoting;
mod request;
#[cfg(test)]
mod tests;
mod wording;

use reflexion_core::code::{Code, Format};
use reflexion_core::recipe::{Problem, Recipe};
use reflexion_core::text::Message;
use reflexion_engine::templates;
use serde_json::Value;

use quoting::Language;

/// For a role that names no model, where the page has none either.
const SOME_MODEL: &str = "gpt-4.1-mini";

/// `model` is the one that is connected. The catalogue of the recipe's language must be installed.
pub fn write(document: &Value, format: Format, model: Option<&str>) -> Result<Code, Message> {
    let (recipe, mut problems) = Recipe::read_leniently(document);
    // A prompt is of use without a check, as long as no loop has to go by one.
    problems.retain(|problem| !problem.message.says("recipe.no-checks"));
    if problems.is_empty() {
        problems.extend(recipe.wordings().into_iter().filter_map(|(place, text)| {
            Some(Problem { place, message: templates::lint(text, &recipe)? })
        }));
    }
    if !problems.is_empty() {
        return Err(Problem::listed(&problems));
    }
    let model = model.unwrap_or(SOME_MODEL);
    match format {
        Format::Python => program::write(&recipe, Language::Python, model),
        Format::TypeScript => program::write(&recipe, Language::TypeScript, model),
        Format::Curl => curl::write(&recipe, model),
        Format::Promptfoo => promptfoo::write(&recipe, model),
    }
}

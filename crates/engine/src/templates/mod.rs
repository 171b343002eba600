//! Carrying out a template's tags, with minijinja. A text without tags never comes here.
//!
//! Fuel bounds the steps and the bytes that minijinja spends. It does not see a value that is held
//! many times over, or the depth of the stack, so `limits` bounds the source and `values` each
//! list that is made.

mod filters;
mod limits;
mod source;
#[cfg(test)]
mod tests;
mod values;

use std::error::Error as _;
use std::fmt;

use minijinja::{AutoEscape, Environment, Error, ErrorKind, UndefinedBehavior};

pub use filters::METHODS;
use reflexion_core::recipe::{Problem, Recipe, Task, Vars, template};
use reflexion_core::text::{self, Message};
pub use source::rewritten;

/// A step of minijinja's costs one, and so do 64 bytes.
const FUEL: u64 = 1_000_000;
/// Of a filled template and of each value in it: about a million tokens.
const MAX_BYTES: usize = 4_000_000;

/// Case `index` as the actor is sent it.
pub fn task(recipe: &Recipe, index: usize) -> Result<Task, Problem> {
    recipe.task_by(index, &|place, text, vars| {
        fill(text, vars).map_err(|message| Problem { place: place.clone(), message })
    })
}

/// The first mistake that any case makes of `text`.
pub fn lint(text: &str, recipe: &Recipe) -> Option<Message> {
    let mut cases = template::has_logic(text).then(|| recipe.cases.iter().zip(1usize..))?;
    let (cause, number) = cases.find_map(|(case, n)| Some((fill(text, &case.vars).err()?, n)))?;
    Some(match recipe.cases.len() {
        1 => cause,
        _ => Message::new("recipe.in-case").with("case", number).with_message("problem", cause),
    })
}

/// `text` with `vars` in it. An error has its line.
pub fn fill(text: &str, vars: &Vars) -> Result<String, Message> {
    let parts = template::read(text, vars);
    limits::check(&parts)?;
    let (source, context) = source::translate(&parts, vars);
    let filled = ENVIRONMENT.with(|jinja| jinja.render_str(&source, context));
    match filled.map_err(|error| explained(&error))? {
        filled if filled.len() > MAX_BYTES => Err(too_long()),
        filled => Ok(filled),
    }
}

thread_local! {
    static ENVIRONMENT: Environment<'static> = {
        let mut jinja = Environment::new();
        jinja.set_fuel(Some(FUEL));
        jinja.set_debug(true);
        jinja.set_auto_escape_callback(|_| AutoEscape::None);
        // promptfoo's prompts ask `{% if note %}` of cases that have no note.
        jinja.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        jinja.set_formatter(|out, state, value| Ok(out.write_str(&values::text(state, value)?)?));
        // One could nest a value without end, and the other prints all that there is.
        jinja.remove_global("namespace");
        jinja.remove_global("debug");
        filters::add_to(&mut jinja);
        jinja
    };
}

fn too_long() -> Message {
    Message::new("template.too-long").with("limit", text::grouped(MAX_BYTES as u64))
}

/// A cause in our own words, on its way through minijinja.
#[derive(Debug)]
struct Refusal(Message);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Refusal {}

fn refusal(cause: Message) -> Error {
    Error::from(ErrorKind::InvalidOperation).with_source(Refusal(cause))
}

fn explained(error: &Error) -> Message {
    let said = error.detail().map_or_else(|| error.kind().to_string(), source::as_written);
    let undefined = said.split_once("` is undefined").and_then(|(it, _)| it.rsplit_once('`'));
    let own = error.source().and_then(|source| source.downcast_ref::<Refusal>());
    let cause = match (own, undefined, error.kind()) {
        (Some(Refusal(cause)), ..) => cause.clone(),
        (_, _, ErrorKind::OutOfFuel) => Message::new("template.too-much"),
        (_, Some((_, name)), _) => Message::new("template.undefined").with("name", name),
        (_, _, ErrorKind::SyntaxError) => Message::new("template.syntax").with("cause", &said),
        _ => Message::new("template.failed").with("cause", text::excerpt(&said, 200)),
    };
    template::at_line(error.line().unwrap_or(1), cause)
}

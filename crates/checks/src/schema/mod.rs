//! JSON Schema. Nothing outside this module knows the validator.

mod choice;
mod decimal;
mod dialects;
mod explain;
mod mistakes;
mod patterns;
mod rounding;
pub mod strict;
mod wording;

use std::ops::Range;
use std::rc::Rc;

use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::{Draft, ReferencingError, ValidationError, Validator};
use serde_json::{Map, Value, json};

use super::json::tree::Tree;
pub use dialects::portable;
use explain::Explainer;
use reflexion_core::matching::Cache;
use reflexion_core::matching::report::WANTED;
use reflexion_core::recipe::json;
use reflexion_core::record::Finding;
use reflexion_core::text::{Message, excerpt};
pub use wording::shown;

/// The validator builds every error before it yields one, and a long array can hold a million.
/// Of JSON longer than this many bytes, only the first is asked for.
const THOROUGH_UP_TO: usize = 256 * 1024;

pub struct Schema {
    validator: Validator,
    has_multiples: bool,
    runaway: patterns::Runaway,
}

thread_local! {
    static COMPILED: Cache<Schema> = Cache::default();
}

pub fn compile(schema: &Value, assert_formats: bool) -> Result<Rc<Schema>, Message> {
    let source = schema.to_string();
    let build = || {
        if let Some(url) = schema.get("$schema").and_then(Value::as_str)
            && Draft::from_schema_uri(url) == Draft::Unknown
        {
            return Err(unknown_draft(url));
        }
        let options = jsonschema::options().offline().should_validate_formats(assert_formats);
        let runaway = patterns::Runaway::default();
        let shared = runaway.clone();
        let options = options.with_keyword(patterns::KEYWORD, move |_, source, place| {
            patterns::keyword(source, place, &shared)
        });
        let schema = dialects::standard(schema, &source, assert_formats)?;
        let validator =
            options.build(&schema).map_err(|error| unusable(&schema.to_string(), &error))?;
        Ok(Schema { validator, has_multiples: source.contains("\"multipleOf\":"), runaway })
    };
    COMPILED.with(|cache| cache.get(&format!("{assert_formats} {source}"), build))
}

/// The schema that only `value` fits. It goes by fields and items, so that a failure names one.
pub(crate) fn of_value(value: &Value) -> Result<Rc<Schema>, Message> {
    fn rules(value: &Value, levels: usize) -> Value {
        match value {
            Value::Object(fields) if levels > 0 => {
                let each = fields.iter().map(|(name, it)| (name.clone(), rules(it, levels - 1)));
                json!({
                    "type": "object",
                    "properties": each.collect::<Map<_, _>>(),
                    "required": fields.keys().collect::<Vec<_>>(),
                    "additionalProperties": false,
                })
            }
            Value::Array(items) if levels > 0 && !items.is_empty() => json!({
                "type": "array",
                "prefixItems": items.iter().map(|it| rules(it, levels - 1)).collect::<Vec<_>>(),
                "minItems": items.len(),
                "maxItems": items.len(),
            }),
            _ => json!({ "const": value }),
        }
    }
    compile(&rules(value, 8), false)
}

impl Schema {
    /// Whether `source`, which is sound JSON, fits.
    pub fn fits(&self, source: &str) -> Result<bool, Message> {
        Ok(self.errors(source, &json::parse(source)?)?.is_empty())
    }

    /// What is wrong with the sound JSON at `span`.
    pub fn findings(&self, answer: &str, span: Range<usize>) -> Result<Vec<Finding>, Message> {
        let source = &answer[span.clone()];
        let value = json::parse(source)?;
        let errors = self.errors(source, &value)?;
        if errors.is_empty() {
            return Ok(Vec::new());
        }
        let tree = Tree::new(answer, span.start).ok_or_else(json::too_deep)?;
        let mut findings = Explainer::new(&tree, Message::new("check.place.json")).all(&errors);
        if source.len() > THOROUGH_UP_TO {
            findings.push(Finding::new(Message::new("check.schema.first-only")));
        }
        Ok(findings)
    }

    fn errors<'a>(
        &'a self,
        source: &str,
        value: &'a Value,
    ) -> Result<Vec<ValidationError<'a>>, Message> {
        let errors: Vec<_> = if self.validator.is_valid(value) {
            Vec::new()
        } else if source.len() > THOROUGH_UP_TO {
            self.validator.validate(value).err().into_iter().collect()
        } else {
            self.validator.iter_errors(value).collect()
        };
        let confirmed =
            rounding::confirm(&self.validator, self.has_multiples, source, errors.is_empty());
        if let Some(place) = self.runaway.lock().ok().and_then(|mut place| place.take()) {
            return Err(Message::new("check.schema.backtrack").with("place", place));
        }
        for error in &errors {
            match error.kind() {
                Kind::BacktrackLimitExceeded { .. } => {
                    let place = error.schema_path();
                    return Err(Message::new("check.schema.backtrack").with("place", place));
                }
                Kind::Referencing(cause) => return Err(bad_reference(cause)),
                _ => {}
            }
        }
        confirmed.map(|()| errors)
    }
}

/// A schema is itself JSON that must fit a schema, so its mistakes are worded like an answer's.
fn unusable(source: &str, error: &ValidationError) -> Message {
    if let Kind::Referencing(cause) = error.kind() {
        return bad_reference(cause);
    }
    let explained = Tree::new(source, 0).and_then(|tree| {
        let explainer = Explainer::new(&tree, Message::new("check.place.schema"));
        explainer.all(std::slice::from_ref(error)).into_iter().next()
    });
    let cause = explained.map_or_else(json::too_deep, |finding| finding.message);
    Message::new("check.schema.invalid").with_message("cause", cause)
}

fn bad_reference(error: &ReferencingError) -> Message {
    let nowhere = |target: &str| {
        Message::new("check.schema.dangling").with("target", excerpt(target, WANTED))
    };
    match error {
        ReferencingError::Unretrievable { uri, .. } => {
            Message::new("check.schema.remote").with("url", excerpt(uri, WANTED))
        }
        ReferencingError::UnknownSpecification { specification } => unknown_draft(specification),
        ReferencingError::PointerToNowhere { pointer }
        | ReferencingError::InvalidPercentEncoding { pointer, .. }
        | ReferencingError::InvalidArrayIndex { pointer, .. } => nowhere(&format!("#{pointer}")),
        ReferencingError::NoSuchAnchor { anchor } | ReferencingError::InvalidAnchor { anchor } => {
            nowhere(&format!("#{anchor}"))
        }
        ReferencingError::CircularMetaschema { uri } => unknown_draft(uri),
        ReferencingError::InvalidUri(_) => {
            Message::new("check.schema.address").with("detail", excerpt(&error.to_string(), WANTED))
        }
    }
}

fn unknown_draft(url: &str) -> Message {
    Message::new("check.schema.draft").with("url", excerpt(url, WANTED))
}

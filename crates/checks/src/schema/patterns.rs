//! A schema's patterns, read as the `regex` check reads them and not as the validator would.

use std::sync::{Arc, Mutex};

use fancy_regex::Regex;
use jsonschema::paths::Location;
use jsonschema::{Draft, Keyword, ValidationError};
use serde_json::{Map, Value, json};

use reflexion_core::matching::pattern::{self, Translation};
use reflexion_core::text::Message;

/// What `pattern` is renamed to, since the older drafts hold its value to a stricter syntax.
pub(crate) const KEYWORD: &str = "x-read-pattern";

/// The place of a pattern that ran out of steps. Under `not`, a mere failure would be a pass.
pub type Runaway = Arc<Mutex<Option<String>>>;

/// Hands the patterns of one schema object to [`keyword`]. A broken one is left for the validator
/// to report, with its place.
pub fn take_over(rules: &mut Map<String, Value>) -> Result<(), Message> {
    match rules.get("pattern").and_then(Value::as_str).map(pattern::compile) {
        Some(Ok(_)) => {
            let source = rules.shift_remove("pattern").unwrap_or_default();
            rules.insert(KEYWORD.into(), source);
        }
        Some(Err(cause)) if cause.code == "check.regex.backspace" => return Err(cause),
        _ => {}
    }
    // Other keywords depend on these, so the validator has to match them itself.
    if let Some(Value::Object(by_pattern)) = rules.get_mut("patternProperties") {
        let is_taken = |source: &str| {
            let options = jsonschema::options().offline().with_draft(Draft::Draft7);
            options.build(&json!({ "pattern": source })).is_ok()
        };
        let taken = |(source, rule): (String, Value)| {
            let other = (!is_taken(&source)).then(|| Translation::of(&source).pattern);
            (other.filter(|other| is_taken(other)).unwrap_or(source), rule)
        };
        *by_pattern = std::mem::take(by_pattern).into_iter().map(taken).collect();
    }
    Ok(())
}

pub fn keyword<'a>(
    source: &'a Value,
    place: Location,
    runaway: &Runaway,
) -> Result<Box<dyn for<'i> Keyword<'i>>, ValidationError<'a>> {
    let source = source.as_str().unwrap_or_default();
    let regex = pattern::compile(source).map_err(|_| ValidationError::custom(source))?;
    let place = place.as_str().replace(KEYWORD, "pattern");
    Ok(Box::new(Pattern { regex, source: source.into(), place, runaway: runaway.clone() }))
}

struct Pattern {
    regex: Regex,
    source: String,
    place: String,
    runaway: Runaway,
}

impl<'i> Keyword<'i> for Pattern {
    fn validate(&self, instance: &'i Value) -> Result<(), ValidationError<'i>> {
        if self.is_valid(instance) { Ok(()) } else { Err(ValidationError::custom(&self.source)) }
    }

    fn is_valid(&self, instance: &'i Value) -> bool {
        let Some(text) = instance.as_str() else { return true };
        let Ok(mut runaway) = self.runaway.lock() else { return false };
        runaway.is_none()
            && self.regex.is_match(text).unwrap_or_else(|_| {
                *runaway = Some(self.place.clone());
                false
            })
    }
}

//! A cell as the value of a check.

use serde_json::Value;

use super::limits::Budget;
use super::notes::short;
use super::raw;
pub use reflexion_core::recipe::template::literal;
use reflexion_core::recipe::{Check, CheckKind, Named, Vars, json, read_checks, split_list};
use reflexion_core::text::{Locale, Message};

/// Comparing a rubric's criteria with each other takes the square of their number.
const MAX_CRITERIA: usize = 100;

pub fn kind(type_name: &str) -> Result<CheckKind, Message> {
    let name = type_name.strip_prefix("not-").unwrap_or(type_name);
    let known = CheckKind::ALL.iter().copied().find(|kind| kind.name() == name);
    known.ok_or_else(|| Message::new("cases.mapping.type").with("type", short(type_name)))
}

/// Text stays text, unless the type wants a list, a schema or bounds.
pub fn value(kind: CheckKind, text: &str, budget: &mut Budget) -> Result<Value, Message> {
    let is_structured = match text.trim_start().chars().next() {
        Some('{') => kind.is_json() || kind.takes_bounds() || kind == CheckKind::JsonFields,
        Some('[') => kind.takes_list() || kind.takes_tests(),
        _ => false,
    };
    if is_structured || kind.is_json() {
        raw::bound(text, budget)?;
    }
    if is_structured && json::parse(text).is_ok() {
        return json_value(text.trim());
    }
    if !kind.takes_list() {
        return Ok(text.into());
    }
    budget.spend(text.matches(',').count(), 0)?;
    Ok(split_list(text).into())
}

/// A long number can stand as text, but not in a list of tests, where text means something else.
pub(crate) fn json_value(source: &str) -> Result<Value, Message> {
    if !source.starts_with(['[', '{']) {
        return raw::exact(source);
    }
    let is_lost = |number: &&str| number.parse::<i64>().is_err() && number.parse::<u64>().is_err();
    match raw::unsafe_numbers(source).find(is_lost) {
        Some(number) => Err(Message::new("cases.check.digits").with("number", short(number))),
        None => raw::parse(source),
    }
}

/// Rewrites every string and key in which a recipe would substitute variables.
pub fn rewrite(
    value: &mut Value,
    change: &mut dyn FnMut(&str) -> Result<String, Message>,
) -> Result<(), Message> {
    match value {
        Value::String(text) => *text = change(text)?,
        Value::Array(items) => items.iter_mut().try_for_each(|item| rewrite(item, change))?,
        Value::Object(map) => {
            for (key, mut item) in std::mem::take(map) {
                rewrite(&mut item, change)?;
                map.insert(change(&key)?, item);
            }
        }
        _ => {}
    }
    Ok(())
}

/// Holds a check to the rules of a recipe, while its line is still known.
pub fn validate(check: &Value, vars: &Vars, language: Locale) -> Result<Check, Message> {
    let mut checks = read_checks(&Value::Array(vec![check.clone()]))
        .map_err(|mut problems| problems.swap_remove(0).message)?;
    let check = checks.pop().ok_or_else(|| Message::new("recipe.no-type"))?;
    let criteria = check.value.as_array().filter(|_| check.kind.takes_rubric());
    if criteria.is_some_and(|criteria| criteria.len() > MAX_CRITERIA) {
        return Err(Message::new("cases.limit.criteria").with("limit", MAX_CRITERIA));
    }
    lint(&check, vars, language).map(|()| check)
}

pub fn lint(check: &Check, vars: &Vars, language: Locale) -> Result<(), Message> {
    reflexion_checks::lint(&check.filled(vars).in_language(language)).map_or(Ok(()), Err)
}

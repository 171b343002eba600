//! A check's value for any variables, so that the code serves inputs that no case has.

use reflexion_core::recipe::{Check, CheckKind, Recipe, Takes, Vars, json, split_list, template};
use serde_json::Value;

use super::Filled;
use crate::wording::{self, Bit};

pub enum Formula {
    Fixed(Value),
    Text(Vec<Bit>),
    /// A variable, whatever its type.
    Whole(String),
    /// A variable that holds a list, as JSON or with commas.
    Items(String),
    /// A variable that holds a whole number.
    Count(String),
    List(Vec<Formula>),
    Map(Vec<(String, Formula)>),
}

pub fn has_variables(value: &Value) -> bool {
    let in_text = |text: &str| template::placed(text).next().is_some();
    match value {
        Value::String(text) => in_text(text),
        Value::Array(items) => items.iter().any(has_variables),
        Value::Object(keys) => keys.iter().any(|(key, item)| in_text(key) || has_variables(item)),
        _ => false,
    }
}

impl Formula {
    /// The page has many rules for filling a value in. So the likely formula is tried on every case,
    /// and is kept only if it gives what the page does.
    pub fn of(written: &Check, filled: &[Filled], recipe: &Recipe) -> Option<Self> {
        if filled.iter().all(|it| it.wanted.is_none()) {
            return Some(Self::Fixed(Value::Null));
        }
        let first = filled[0].wanted.clone()?;
        let formula = match has_variables(&written.value) {
            true => Self::likely(written, first)?,
            false => Self::Fixed(first),
        };
        let mut cases = recipe.cases.iter().zip(filled);
        cases
            .all(|(case, it)| it.wanted.is_some() && formula.given(&case.vars) == it.wanted)
            .then_some(formula)
    }

    fn likely(written: &Check, first: Value) -> Option<Self> {
        let text = |value: &Value| Self::Text(wording::bits(&template::as_text(value), &[]));
        let sole = |value: &Value| match &wording::bits(value.as_str()?, &[])[..] {
            [Bit::Variable(name)] => Some(name.clone()),
            _ => None,
        };
        let value = &written.value;
        Some(match (written.kind.takes(), value) {
            (Takes::Pattern | Takes::Schema, _) => return None,
            (Takes::List | Takes::Data, Value::Array(items)) => {
                Self::List(items.iter().map(text).collect())
            }
            (Takes::List, Value::String(line)) => match sole(value) {
                Some(name) => Self::Items(name),
                None => {
                    Self::List(split_list(line).into_iter().map(|it| text(&it.into())).collect())
                }
            },
            (Takes::Data, _) if written.kind == CheckKind::ExactMatch => {
                Self::List(vec![text(value)])
            }
            (Takes::Bounds, _) => {
                let end = |(key, count): (&String, &Value)| {
                    let name = sole(if value.is_object() { &value[key] } else { value });
                    (key.clone(), name.map_or_else(|| Self::Fixed(count.clone()), Self::Count))
                };
                Self::Map(first.as_object()?.iter().map(end).collect())
            }
            (Takes::Fields, _) => {
                let label = |(path, label): (&String, &Value)| {
                    let other =
                        || if label.is_string() { text(label) } else { Self::Fixed(label.clone()) };
                    (path.clone(), sole(label).map_or_else(other, Self::Whole))
                };
                let parsed = value.as_str().and_then(|text| json::parse(text).ok());
                Self::Map(parsed.as_ref().unwrap_or(value).as_object()?.iter().map(label).collect())
            }
            (Takes::Rubric, _) => {
                let part = |(key, part): (&String, &Value)| {
                    (
                        key.clone(),
                        if key == "rubric" { text(value) } else { Self::Fixed(part.clone()) },
                    )
                };
                Self::Map(first.as_object()?.iter().map(part).collect())
            }
            _ => text(value),
        })
    }

    /// What the programs make of it.
    fn given(&self, vars: &Vars) -> Option<Value> {
        Some(match self {
            Self::Fixed(value) => value.clone(),
            Self::Text(bits) => wording::filled(bits, vars, "").into(),
            Self::Whole(name) => template::lookup(vars, name)?.into_owned(),
            Self::Items(name) => {
                let text = wording::variable(vars, name)?;
                let items = match template::as_data(&text) {
                    Some(data) => data
                        .as_array()?
                        .iter()
                        .map(|it| template::as_text(it).into_owned())
                        .collect(),
                    None => Vec::from_iter(text.split(',').map(|item| item.trim().to_owned())),
                };
                items.into_iter().filter(|item| !item.is_empty()).collect()
            }
            Self::Count(name) => wording::variable(vars, name)?.trim().parse::<u64>().ok()?.into(),
            Self::List(items) => items.iter().map(|it| it.given(vars)).collect::<Option<_>>()?,
            Self::Map(entries) => {
                let entry = |(key, it): &(String, Self)| Some((key.clone(), it.given(vars)?));
                Value::Object(entries.iter().map(entry).collect::<Option<_>>()?)
            }
        })
    }
}

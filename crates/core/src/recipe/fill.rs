//! A check with a case's variables in it.

use std::borrow::Cow;
use std::cell::RefCell;

use serde_json::Value;

use super::template::{self, Piece};
use super::{Check, Takes, Vars, json, split_list};
use crate::text::Message;

type Lookup<'a, 'v> = &'a dyn Fn(&str) -> Option<Cow<'v, Value>>;

/// What a part of a check's value is, which decides how a variable goes into it.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// Words or code, of which a number is just more.
    Text,
    Pattern,
    /// Any JSON.
    Data,
    Schema,
    /// A schema for each of some names or patterns.
    Schemas,
    SchemasByPattern,
}

impl Part {
    fn under(self, key: &str) -> Self {
        match (self, key) {
            (Self::Schema, "pattern") => Self::Pattern,
            (Self::Schema, "patternProperties") => Self::SchemasByPattern,
            (Self::Schema, "properties" | "$defs" | "definitions") => Self::Schemas,
            (Self::Schema, "title" | "description" | "required") => Self::Text,
            (Self::Schema, "const" | "enum") | (Self::Text, "expected" | "literal" | "weight") => {
                Self::Data
            }
            (Self::Schemas | Self::SchemasByPattern, _) => Self::Schema,
            _ => self,
        }
    }
}

impl Check {
    /// This check with `vars` substituted in its value. A string that is one variable becomes that
    /// variable's value, whatever its type.
    pub fn filled(&self, vars: &Vars) -> Check {
        self.filled_by(&|name| template::lookup(vars, name), true)
    }

    /// Why the value is of no use with `vars`. A variable of the wrong type is left to the lint
    /// before a run, so that a link or an experiment that holds one still opens.
    pub(super) fn misfit(&self, vars: &Vars) -> Option<Message> {
        let cause = self.filled(vars).rule().err()?;
        let as_text = self.filled_by(&|name| template::lookup(vars, name), false);
        as_text.rule().is_err().then_some(cause)
    }

    pub(super) fn variables(&self) -> Vec<String> {
        let names = RefCell::new(Vec::new());
        let note = |name: &str| {
            names.borrow_mut().push(name.to_owned());
            None
        };
        self.filled_by(&note, false);
        names.into_inner()
    }

    fn filled_by(&self, lookup: Lookup, keeps_types: bool) -> Check {
        let mut check = self.clone();
        // What is given as text is parsed first, so that a variable cannot change its structure.
        match &self.value {
            Value::String(text) if matches!(self.kind.takes(), Takes::Schema | Takes::Fields) => {
                check.value = json::parse(text).unwrap_or(check.value);
            }
            Value::String(text)
                if self.kind.takes_list() && text.contains(',') && text.contains("{{") =>
            {
                let is_there =
                    |item: &String| !fill_text(item, Part::Text, lookup).trim().is_empty();
                check.value = split_list(text).into_iter().filter(is_there).collect();
            }
            _ => {}
        }
        let part = match self.kind.takes() {
            Takes::Pattern => Part::Pattern,
            Takes::Data | Takes::Number | Takes::Fields => Part::Data,
            Takes::Schema => Part::Schema,
            _ => Part::Text,
        };
        fill_value(&mut check.value, part, lookup, keeps_types);
        for text in [&mut check.setup, &mut check.entry_point].into_iter().flatten() {
            *text = fill_text(text, Part::Text, lookup);
        }
        // A variable with nothing in it is empty text, not a value that was left out.
        if check.value.is_null() && !self.value.is_null() {
            check.value = "".into();
        }
        check
    }
}

fn fill_value(value: &mut Value, part: Part, lookup: Lookup, keeps_types: bool) {
    match value {
        Value::String(text) => {
            let whole = match template::pieces(text)[..] {
                [Piece::Variable { name, .. }] if keeps_types => lookup(name),
                _ => None,
            };
            let is_text = |whole: &Value| !whole.is_array() && !whole.is_object();
            *value = match whole {
                Some(whole) if !(matches!(part, Part::Text | Part::Pattern) && is_text(&whole)) => {
                    whole.into_owned()
                }
                _ => fill_text(text, part, lookup).into(),
            };
        }
        Value::Array(items) => {
            items.iter_mut().for_each(|item| fill_value(item, part, lookup, keeps_types));
        }
        Value::Object(map) => {
            let of_keys = if part == Part::SchemasByPattern { Part::Pattern } else { Part::Text };
            for (key, mut item) in std::mem::take(map) {
                fill_value(&mut item, part.under(&key), lookup, keeps_types);
                map.insert(fill_text(&key, of_keys, lookup), item);
            }
        }
        _ => {}
    }
}

fn fill_text(text: &str, part: Part, lookup: Lookup) -> String {
    let verbose = part == Part::Pattern && is_verbose(text);
    let written = |value: Cow<Value>| match (template::as_text(&value), part) {
        (text, Part::Pattern) => escape_pattern(&text, verbose),
        (text, _) => text.into_owned(),
    };
    template::fill(text, &|name| lookup(name).map(written).map(Cow::from))
}

/// Whether a flag group such as `(?ix)` makes the pattern ignore white space.
fn is_verbose(pattern: &str) -> bool {
    let mut groups = pattern.split("(?").skip(1);
    groups.any(|rest| rest.chars().take_while(char::is_ascii_lowercase).any(|flag| flag == 'x'))
}

/// Escapes what is special in a pattern, here or at a provider that is sent the schema.
fn escape_pattern(text: &str, verbose: bool) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            // Special only inside a class or a verbose pattern, where not every dialect takes `\c`.
            '-' | '&' | '~' | '#' => escaped += &format!("\\x{:02X}", c as u32),
            // Otherwise left alone, since a failure quotes the pattern to the model.
            _ if verbose && c.is_whitespace() => escaped += &format!("\\u{:04X}", c as u32),
            _ if "\\.+*?()|[]{}^$/".contains(c) => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

//! The tests' `vars`. promptfoo fills `{{name}}` and `{{env.NAME}}` in wherever they stand, follows
//! `$ref`, loads `file://` and `package:`, and drops a last line break. A case's text is kept from all that.

use std::collections::BTreeMap;

use reflexion_core::recipe::{Recipe, Vars};
use serde_json::{Value, json};

use crate::program::is_free;
use crate::quoting::is_exact_in_javascript;
use crate::wording;

pub fn is_inert_text(text: &str) -> bool {
    !["{{", "{%", "{#", "#}"].iter().any(|mark| text.contains(mark))
        && !["file://", "package:"].iter().any(|start| text.trim_start().starts_with(start))
}

/// Whether promptfoo leaves `value` as it is.
pub fn is_inert(value: &Value) -> bool {
    match value {
        Value::String(text) => is_inert_text(text),
        Value::Array(items) => items.iter().all(is_inert),
        Value::Object(keys) => keys.iter().all(|(key, item)| {
            !["$ref", "__proto__", "<<"].contains(&key.as_str())
                && is_inert_text(key)
                && is_inert(item)
        }),
        _ => true,
    }
}

/// `value` as JSON text, which is inert whatever it holds.
pub fn sealed(value: &Value) -> String {
    // Outside a string, no brace of JSON has one of these after it.
    let mut text = value.to_string().replace("#}", r"\u0023}");
    for next in ["{", "{", "%", "#"] {
        text = text.replace(&format!("{{{next}"), &format!("\\u007b{next}"));
    }
    text
}

/// Whether Nunjucks prints it as the page does.
pub fn is_printable(value: &Value) -> bool {
    value.is_string() || value.is_boolean() || value.is_null() || is_exact_in_javascript(value)
}

pub struct Columns<'a> {
    recipe: &'a Recipe,
    /// One for each case.
    pub rows: Vec<Vars>,
    /// Of each variable that a case has, whether it is in the rows as it is.
    kept: BTreeMap<&'a str, bool>,
    /// The expression that prints each name.
    printed: BTreeMap<String, String>,
    added: Vec<String>,
}

impl<'a> Columns<'a> {
    pub fn of(recipe: &'a Recipe) -> Self {
        let mut kept = BTreeMap::new();
        for (name, value) in recipe.cases.iter().flat_map(|case| &case.vars) {
            let loses_line = value.as_str().is_some_and(|text| text.ends_with('\n'));
            *kept.entry(name.as_str()).or_insert_with(|| is_free(name)) &=
                is_inert(value) && !loses_line;
        }
        let row = |vars: &Vars| {
            let own = vars.iter().filter(|(name, _)| kept[name.as_str()]);
            own.map(|(name, it)| (name.clone(), if it.is_null() { "".into() } else { it.clone() }))
                .collect()
        };
        let rows = recipe.cases.iter().map(|case| row(&case.vars)).collect();
        Self { recipe, rows, kept, printed: BTreeMap::new(), added: Vec::new() }
    }

    pub fn keeps_all(&self) -> bool {
        self.kept.values().all(|is_kept| *is_kept)
    }

    /// The values of `name` in the cases that have it, if it is in the rows as it is.
    pub fn values(&self, name: &str) -> Option<Vec<&'a Value>> {
        let cases =
            self.kept.get(name).is_some_and(|is_kept| *is_kept).then_some(&self.recipe.cases)?;
        Some(cases.iter().filter_map(|case| case.vars.get(name)).collect())
    }

    /// An expression for the text of a variable or a path.
    pub fn print(&mut self, name: &str) -> String {
        if let Some(known) = self.printed.get(name) {
            return known.clone();
        }
        let expression = match self.values(name) {
            Some(values) if values.iter().all(|it| is_printable(it)) => name.to_owned(),
            _ => {
                let texts =
                    self.recipe.cases.iter().map(|case| wording::variable(&case.vars, name));
                self.add_texts(name, texts.map(Option::unwrap_or_default).collect())
            }
        };
        self.printed.insert(name.to_owned(), expression.clone());
        expression
    }

    /// Adds a variable with one of `texts` in each case, and gives the expression for that text.
    pub fn add_texts(&mut self, name: &str, texts: Vec<String>) -> String {
        match texts.iter().all(|text| is_inert_text(text) && !text.ends_with('\n')) {
            true => self.add(name, texts.into_iter().map(Value::from).collect()),
            false => {
                let values = texts.into_iter().map(|text| sealed(&json!([text])).into());
                format!("({} | load)[0]", self.add(name, values.collect()))
            }
        }
    }

    /// Adds a variable, and gives its name, which is like `name`.
    pub fn add(&mut self, name: &str, values: Vec<Value>) -> String {
        let stem = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let stem = if is_free(&stem) { stem } else { format!("var_{stem}") };
        let is_taken = |name: &String| {
            self.kept.get(name.as_str()) == Some(&true) || self.added.contains(name)
        };
        let mut names = (1..).map(|n| if n == 1 { stem.clone() } else { format!("{stem}_{n}") });
        let name = names.find(|name| !is_taken(name)).unwrap_or_default();
        for (row, value) in self.rows.iter_mut().zip(values) {
            row.insert(name.clone(), value);
        }
        self.added.push(name.clone());
        name
    }
}

//! A value in one of the files, which knows its line.

use std::rc::Rc;

use reflexion_core::recipe::document::Lines;
use reflexion_core::recipe::{Document, Place};
use reflexion_core::text::{self, Message};
use serde_json::Value;

#[derive(Clone)]
pub struct Spot {
    source: Rc<Source>,
    place: Place,
}

struct Source {
    /// Empty for the file that was brought, since whoever shows the error names that one.
    file_name: String,
    document: Document,
}

pub fn in_file(file_name: &str, problem: Message) -> Message {
    match file_name {
        "" => problem,
        name => Message::new("bring.in-file").with("name", name).with_message("problem", problem),
    }
}

pub fn at_line(line: usize, problem: Message) -> Message {
    Message::new("cases.at").with("line", line).with_message("problem", problem)
}

impl Spot {
    pub fn top(file_name: &str, document: Document) -> Self {
        let source = Rc::new(Source { file_name: file_name.to_owned(), document });
        Self { source, place: Place::root() }
    }

    /// A value that was made of what stands on `line`.
    pub fn made(file_name: &str, line: Option<usize>, value: Value) -> Self {
        let lines = Lines { root: line.map(|line| (line, None)), tables: Vec::new() };
        Self::top(file_name, Document { value, lines })
    }

    /// A value that was made of this one.
    pub fn remade(&self, value: Value) -> Self {
        Self::made(&self.source.file_name, self.line(), value)
    }

    pub fn value(&self) -> &Value {
        self.place.get(&self.source.document.value).unwrap_or(&Value::Null)
    }

    pub fn key(&self, key: &str) -> Self {
        Self { source: self.source.clone(), place: self.place.key(key) }
    }

    /// By a JSON pointer from the top of the same file.
    pub fn elsewhere(&self, pointer: &str) -> Option<Self> {
        let place = Place::at(pointer);
        place.get(&self.source.document.value)?;
        Some(Self { source: self.source.clone(), place })
    }

    /// A list's items. Nothing has none, and anything else is its own only item.
    pub fn items(&self) -> Vec<Self> {
        let item = |at| Self { source: self.source.clone(), place: self.place.index(at) };
        match self.value() {
            Value::Array(items) => (0..items.len()).map(item).collect(),
            Value::Null => Vec::new(),
            _ => vec![self.clone()],
        }
    }

    /// A mapping's entries, but for those that are null.
    pub fn entries(&self) -> Vec<(String, Self)> {
        let entries = self.value().as_object().into_iter().flatten();
        let set = entries.filter(|(_, value)| !value.is_null());
        set.map(|(key, _)| (key.clone(), self.key(key))).collect()
    }

    /// Such as `messages[2].content`.
    pub fn name(&self) -> String {
        self.place.to_string()
    }

    fn line(&self) -> Option<usize> {
        self.source.document.line_of(&self.place)
    }

    pub fn refuse(&self, problem: Message) -> Message {
        let problem = match self.place.parent() {
            Some(_) => Message::new("recipe.at")
                .with("place", text::excerpt(&self.name(), 120))
                .with_message("problem", problem),
            None => problem,
        };
        let placed = match self.line() {
            Some(line) => at_line(line, problem),
            None => problem,
        };
        in_file(&self.source.file_name, placed)
    }
}

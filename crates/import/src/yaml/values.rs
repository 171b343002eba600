//! From the tree to JSON values, minding which of them a recipe will print.

mod expected;

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::{Map, Value};

use super::errors::at;
use super::scalar;
use super::tree::{Child, Content, Node};
use reflexion_core::recipe::document::{Document, Lines};
use reflexion_core::recipe::{CheckKind, Language, Named};
use reflexion_core::text::Message;

/// The part of a recipe that a node stands in.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// The recipe itself, or its memory or roles.
    Settings,
    Cases,
    Case,
    Checks,
    Check,
    /// The list of calls of a check in this language, and one of them.
    Tests(Language),
    Test(Language),
    /// What a call should give, in which `1.10` is a number.
    Expected,
    /// Goes into a prompt or a comparison as text, so `1.10` must not become `1.1`.
    Printed,
    Other,
}

impl Part {
    fn of_item(self) -> Part {
        match self {
            Part::Cases => Part::Case,
            Part::Checks => Part::Check,
            Part::Tests(language) => Part::Test(language),
            Part::Printed | Part::Expected => self,
            _ => Part::Other,
        }
    }

    fn of_entry(self, key: &str, node: &Node, siblings: &[(Rc<str>, Child)]) -> Part {
        let is_map = matches!(node.content, Content::Map(_));
        match (self, key) {
            (Part::Settings, "memory" | "roles" | "actor" | "reflector" | "judge") => self,
            (Part::Settings, "cases") => Part::Cases,
            (Part::Settings | Part::Case, "checks") => Part::Checks,
            (
                Part::Settings,
                "title" | "description" | "system" | "prompt" | "model" | "connection",
            )
            | (Part::Case, "vars")
            | (Part::Check, "name")
            | (Part::Test(_), "call" | "literal")
            | (Part::Printed, _) => Part::Printed,
            (Part::Test(_), "expected") | (Part::Expected, _) => Part::Expected,
            (Part::Check, "value") => match (kind_of(siblings), &node.content) {
                (Some(kind), Content::List(_)) if kind.takes_tests() => {
                    Part::Tests(kind.language().unwrap_or_default())
                }
                (kind, _) if is_map || kind.is_some_and(CheckKind::is_json) => Part::Other,
                _ => Part::Printed,
            },
            _ => Part::Other,
        }
    }
}

fn kind_of(check: &[(Rc<str>, Child)]) -> Option<CheckKind> {
    check.iter().find_map(|(key, child)| match (&**key, &child.node.content) {
        ("type", Content::Scalar(name)) => {
            CheckKind::parse(name.text.trim().trim_start_matches("not-")).ok()
        }
        _ => None,
    })
}

pub fn document(root: Option<&Node>) -> Result<Document, Message> {
    document_of(root, Part::Settings)
}

pub fn plain_document(root: Option<&Node>) -> Result<Document, Message> {
    document_of(root, Part::Other)
}

fn document_of(root: Option<&Node>, part: Part) -> Result<Document, Message> {
    let mut lines = Lines::default();
    let Some(root) = root else { return Ok(Document { value: Value::Null, lines }) };
    let (value, table) = convert(root, part, &mut lines)?;
    lines.root = Some((root.start.line(), table));
    Ok(Document { value, lines })
}

/// The value of `node`, and which of `lines`' tables was made for it.
fn convert(node: &Node, part: Part, lines: &mut Lines) -> Result<(Value, Option<usize>), Message> {
    let mut table = BTreeMap::new();
    let value = match &node.content {
        Content::Scalar(typed) if typed.plain => {
            let value = scalar::resolve(&typed.text, part == Part::Printed);
            let is_said = matches!(part, Part::Printed | Part::Expected);
            if typed.cut_at_hash && is_said && value.is_string() {
                return Err(at(node.start, Message::new("yaml.quote-hash")));
            }
            return Ok((value, None));
        }
        Content::Scalar(typed) => return Ok((Value::from(&*typed.text), None)),
        Content::List(children) => {
            let mut items = Vec::with_capacity(children.len());
            for (index, child) in children.iter().enumerate() {
                let (item, inner) = convert(&child.node, part.of_item(), lines)?;
                table.insert(index.to_string(), (child.line, inner));
                items.push(item);
            }
            Value::Array(items)
        }
        Content::Map(entries) => {
            let mut map = Map::with_capacity(entries.len());
            for (key, child) in entries {
                if let (Part::Test(language), "expected") = (part, &**key)
                    && let Some(text) = expected::as_literal(&child.node, language)
                {
                    table.insert("literal".into(), (child.line, None));
                    map.insert("literal".into(), text.into());
                    continue;
                }
                let part = part.of_entry(key, &child.node, entries);
                let (item, inner) = convert(&child.node, part, lines)?;
                table.insert(key.to_string(), (child.line, inner));
                map.insert(key.to_string(), item);
            }
            Value::Object(map)
        }
    };
    lines.tables.push(table);
    Ok((value, Some(lines.tables.len() - 1)))
}

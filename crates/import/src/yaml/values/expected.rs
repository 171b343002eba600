//! A test's expected value that YAML would turn into text, such as `None` or a very long integer.

use serde_json::Value;

use crate::yaml::scalar;
use crate::yaml::tree::{Content, Node};
use reflexion_core::literals;
use reflexion_core::recipe::Language;

/// `node` as its language writes it, if it holds such a value.
pub(crate) fn as_literal(node: &Node, language: Language) -> Option<String> {
    let mut is_foreign = false;
    let text = written(node, &mut is_foreign);
    // `(())` is more likely a text of brackets than an empty tuple.
    let is_bare = text.ends_with(')') && !text.contains(',');
    (is_foreign && !is_bare && literals::parse(&text, language).is_some()).then_some(text)
}

fn written(node: &Node, is_foreign: &mut bool) -> String {
    match &node.content {
        Content::Scalar(typed) if typed.plain => match scalar::resolve(&typed.text, false) {
            Value::String(text) if is_code(&text) => {
                *is_foreign = true;
                text
            }
            value => value.to_string(),
        },
        Content::Scalar(typed) => Value::from(&*typed.text).to_string(),
        Content::List(children) => {
            let items: Vec<_> = children.iter().map(|it| written(&it.node, is_foreign)).collect();
            format!("[{}]", items.join(", "))
        }
        Content::Map(entries) => {
            let entries: Vec<_> = (entries.iter())
                .map(|(key, it)| {
                    format!("{}: {}", Value::from(&**key), written(&it.node, is_foreign))
                })
                .collect();
            format!("{{{}}}", entries.join(", "))
        }
    }
}

/// In a list, YAML cuts a tuple at its commas. Writing the list out joins it again.
fn is_code(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let is_integer = digits.starts_with(|c: char| ('1'..='9').contains(&c))
        && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_integer || text == "None" || text.starts_with('(') || text.ends_with(')')
}

//! Where each value of a sound piece of JSON stands in the text, and what to call it.

use std::ops::Range;

use super::scan::{self, Node};
use reflexion_core::matching::report::EXCERPT;
use reflexion_core::text::excerpt;

pub struct Tree<'a> {
    text: &'a str,
    nodes: Vec<Node>,
}

/// One value in the tree.
#[derive(Clone, Default)]
pub struct Spot {
    node: usize,
    key: Option<usize>,
    /// Such as `items[0].id`; empty for the root.
    pub path: String,
}

impl<'a> Tree<'a> {
    /// The tree of the value that starts at `start`, if it is sound.
    pub fn new(text: &'a str, start: usize) -> Option<Self> {
        Some(Self { text, nodes: scan::nodes(text, start).ok()? })
    }

    /// The value at a JSON pointer, or as near to it as exists.
    pub fn find(&self, pointer: &str) -> Spot {
        let mut spot = Spot::default();
        for segment in pointer.split('/').skip(1) {
            let next = match self.source(&spot).starts_with('[') {
                true => segment.parse().ok().and_then(|index| self.item(&spot, index)),
                false => self.member(&spot, &segment.replace("~1", "/").replace("~0", "~")),
            };
            let Some(next) = next else { break };
            spot = next;
        }
        spot
    }

    pub fn item(&self, array: &Spot, index: usize) -> Option<Spot> {
        let node = self.children(array).nth(index)?;
        Some(Spot { node, key: None, path: format!("{}[{index}]", array.path) })
    }

    /// Of duplicate keys the last, since that is the one a parser keeps.
    pub(crate) fn member(&self, object: &Spot, name: &str) -> Option<Spot> {
        let is_named = |key: &usize| {
            let source = &self.text[self.nodes[*key].span.clone()];
            match source.contains('\\') {
                true => serde_json::from_str::<String>(source).is_ok_and(|key| key == name),
                false => source.get(1..source.len() - 1) == Some(name),
            }
        };
        let keys = self.source(object).starts_with('{').then(|| self.children(object).step_by(2));
        let key = keys?.filter(is_named).last()?;
        Some(Spot { node: key + 1, key: Some(key), path: object.path_to(name) })
    }

    /// The items of an array or the keys of an object.
    pub fn count(&self, spot: &Spot) -> usize {
        self.children(spot).count() / if self.source(spot).starts_with('{') { 2 } else { 1 }
    }

    pub fn span(&self, spot: &Spot) -> Range<usize> {
        self.nodes[spot.node].span.clone()
    }

    /// The span of the value's key, or of the value if it has none.
    pub(crate) fn key_span(&self, spot: &Spot) -> Range<usize> {
        self.nodes[spot.key.unwrap_or(spot.node)].span.clone()
    }

    pub fn source(&self, spot: &Spot) -> &'a str {
        &self.text[self.span(spot)]
    }

    pub fn numbers(&self) -> impl Iterator<Item = Range<usize>> {
        let spans = self.nodes.iter().map(|node| node.span.clone());
        spans.filter(|span| matches!(self.text.as_bytes()[span.start], b'-' | b'0'..=b'9'))
    }

    fn children(&self, spot: &Spot) -> impl Iterator<Item = usize> {
        let end = self.nodes[spot.node].after;
        let inside = move |node: usize| (node < end).then_some(node);
        std::iter::successors(inside(spot.node + 1), move |node| inside(self.nodes[*node].after))
    }
}

impl Spot {
    /// The path of this object's member `name`, whether or not it has one.
    pub(crate) fn path_to(&self, name: &str) -> String {
        let is_plain = |c: char| c.is_alphanumeric() || "_-$@".contains(c);
        let short = excerpt(name, EXCERPT);
        if name.is_empty() || !name.chars().all(is_plain) {
            format!("{}[{}]", self.path, serde_json::Value::from(short))
        } else if self.path.is_empty() {
            short
        } else {
            format!("{}.{short}", self.path)
        }
    }
}

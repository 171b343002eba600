//! From the parser's events to a tree of scalars as they were typed, within the limits.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use granit_parser::{Event, Marker, Parser, ScalarStyle, Span, Tag};

use super::errors::{self, at};
use reflexion_core::file::MAX_FILE_BYTES;
use reflexion_core::recipe::json::{self, MAX_DEPTH};
use reflexion_core::text::{self, Message};

/// A hundred for each of the most cases that a recipe can have.
const MAX_VALUES: usize = 2_000_000;
/// Only aliases can bring a file of an allowed size this far.
const MAX_TEXT_BYTES: usize = 2 * MAX_FILE_BYTES;
/// YAML stops at 1,024 and JSON nowhere. The parser buffers this far ahead, so it needs some bound.
const MAX_KEY_CHARS: usize = 1 << 16;

/// Aliases share their anchor's node, so a bomb is measured without ever being expanded.
pub struct Node {
    pub start: Marker,
    pub content: Content,
    size: Size,
    depth: usize,
}

pub enum Content {
    Scalar(Scalar),
    List(Vec<Child>),
    Map(Vec<(Rc<str>, Child)>),
}

pub struct Scalar {
    pub text: Rc<str>,
    /// Written bare, so that it may be a number, a boolean or null.
    pub plain: bool,
    /// A comment such as `#19` follows, which was probably meant as part of the text.
    pub cut_at_hash: bool,
}

#[derive(Clone)]
pub struct Child {
    /// Of its key, or of the item itself.
    pub line: usize,
    pub node: Rc<Node>,
}

/// With every alias expanded.
#[derive(Clone, Copy, Default)]
struct Size {
    values: usize,
    bytes: usize,
}

/// A list or mapping whose end has not come yet.
struct Open {
    start: Marker,
    anchor: usize,
    is_map: bool,
    size_before: Size,
    /// In a mapping, keys and values by turns.
    children: Vec<(Marker, Rc<Node>)>,
}

#[derive(Default)]
struct Builder {
    open: Vec<Open>,
    anchors: HashMap<usize, Rc<Node>>,
    size: Size,
    root: Option<Rc<Node>>,
}

pub fn parse(text: &str) -> Result<Option<Rc<Node>>, Message> {
    let mut builder = Builder::default();
    let options = granit_parser::options! { simple_key_max_lookahead: MAX_KEY_CHARS };
    for event in Parser::new_from_str_with_options(text, options) {
        let (event, span) = event.map_err(|error| {
            super::json::mistake(text).unwrap_or_else(|| errors::explain(text, &error))
        })?;
        if let Some((scalar, ScalarStyle::Plain { .. })) = event.scalar()
            && super::json::swallows_key(scalar)
            && let Some(mistake) = super::json::mistake(text)
        {
            return Err(mistake);
        }
        builder.take(event, span, text)?;
    }
    Ok(builder.root)
}

impl Builder {
    fn take(&mut self, event: Event, span: Span, text: &str) -> Result<(), Message> {
        let start = span.start;
        let tagged_text = is_text_tag(event.tag(), span.tag_start.unwrap_or(start))?;
        // An empty document, as a stray `---` makes, holds nothing that could be lost.
        if self.open.is_empty() && event.is_node() {
            if matches!(event.scalar(), Some(("" | "~", ScalarStyle::Plain { .. }))) {
                return Ok(());
            } else if self.root.is_some() {
                return Err(at(start, Message::new("yaml.several-documents")));
            }
        }
        match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let bare = matches!(style, ScalarStyle::Plain { .. });
                // The parser fills in `~` where nothing was written.
                let absent = matches!(style, ScalarStyle::Plain { implicit: true, .. });
                let scalar = Scalar {
                    text: if absent { "" } else { &value }.into(),
                    plain: bare && !tagged_text,
                    cut_at_hash: bare && hash_number_follows(text, span.end),
                };
                let size = Size { values: 1, bytes: value.len() };
                self.grow(size, start)?;
                let node = Node { start, content: Content::Scalar(scalar), size, depth: 0 };
                self.add(Rc::new(node), start, anchor_id, text)
            }
            Event::Alias { anchor_id, .. } => {
                let node = self.anchors.get(&anchor_id).cloned();
                let node = node.ok_or_else(|| at(start, Message::new("yaml.alias-loop")))?;
                self.grow(node.size, start)?;
                self.add(node, start, 0, text)
            }
            Event::SequenceStart { anchor_id, .. } => self.begin(start, anchor_id, false),
            Event::MappingStart { anchor_id, .. } => self.begin(start, anchor_id, true),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(text),
            _ => Ok(()),
        }
    }

    fn grow(&mut self, by: Size, start: Marker) -> Result<(), Message> {
        self.size.values += by.values;
        self.size.bytes += by.bytes;
        if self.size.values > MAX_VALUES || self.size.bytes > MAX_TEXT_BYTES {
            let message = Message::new("yaml.too-much").with("values", MAX_VALUES);
            return Err(at(start, message.with("megabytes", MAX_TEXT_BYTES >> 20)));
        }
        Ok(())
    }

    fn begin(&mut self, start: Marker, anchor: usize, is_map: bool) -> Result<(), Message> {
        if self.open.len() == MAX_DEPTH {
            return Err(json::too_deep());
        }
        let size_before = self.size;
        self.open.push(Open { start, anchor, is_map, size_before, children: Vec::new() });
        self.grow(Size { values: 1, bytes: 0 }, start)
    }

    fn end(&mut self, text: &str) -> Result<(), Message> {
        let Some(Open { start, anchor, is_map, size_before, children }) = self.open.pop() else {
            return Ok(());
        };
        let (content, deepest) = if is_map {
            let entries = entries(&children)?;
            let deepest = entries.iter().map(|(_, child)| child.node.depth).max();
            (Content::Map(entries), deepest)
        } else {
            let deepest = children.iter().map(|(_, node)| node.depth).max();
            let items = children.into_iter().map(|(at, node)| Child { line: at.line(), node });
            (Content::List(items.collect()), deepest)
        };
        // Aliases can nest deeper than the text does.
        let depth = 1 + deepest.unwrap_or(0);
        if depth > MAX_DEPTH {
            return Err(json::too_deep());
        }
        let size = Size {
            values: self.size.values - size_before.values,
            bytes: self.size.bytes - size_before.bytes,
        };
        self.add(Rc::new(Node { start, content, size, depth }), start, anchor, text)
    }

    fn add(
        &mut self,
        node: Rc<Node>,
        start: Marker,
        anchor: usize,
        text: &str,
    ) -> Result<(), Message> {
        if anchor != 0 {
            self.anchors.insert(anchor, node.clone());
        }
        match self.open.last_mut() {
            Some(parent) if parent.is_map && parent.children.len() % 2 == 0 && node.depth > 0 => {
                return Err(errors::collection_as_key(text, parent.start, start));
            }
            Some(parent) => parent.children.push((start, node)),
            None => self.root = Some(node),
        }
        Ok(())
    }
}

/// A mapping's entries in order, with those of `<<` in its place. Its own keys win over merged ones.
fn entries(children: &[(Marker, Rc<Node>)]) -> Result<Vec<(Rc<str>, Child)>, Message> {
    let pairs = || {
        children.chunks_exact(2).filter_map(|pair| match &pair[0].1.content {
            Content::Scalar(key) => Some((key, pair[0].0, &pair[1].1)),
            _ => None,
        })
    };
    let is_merge = |key: &Scalar| key.plain && &*key.text == "<<";

    let mut own = HashMap::new();
    for (key, start, _) in pairs().filter(|(key, ..)| !is_merge(key)) {
        if let Some(first) = own.insert(&key.text, start.line()) {
            let message = Message::new("yaml.duplicate-key").with("first", first);
            return Err(at(start, message.with("key", text::excerpt(&key.text, 60))));
        }
    }

    let (mut entries, mut merged) = (Vec::with_capacity(own.len()), HashSet::new());
    for (key, start, node) in pairs() {
        if !is_merge(key) {
            entries.push((key.text.clone(), Child { line: start.line(), node: node.clone() }));
            continue;
        }
        let sources = match &node.content {
            Content::List(items) => items.iter().map(|item| &item.node).collect(),
            _ => vec![node],
        };
        for source in sources {
            let Content::Map(source) = &source.content else {
                return Err(at(start, Message::new("yaml.merge")));
            };
            let new = source.iter().filter(|(key, _)| !own.contains_key(key) && merged.insert(key));
            entries.extend(new.cloned());
        }
    }
    Ok(entries)
}

/// Whether `tag` makes a scalar text. An unknown tag is refused: it is usually a value that starts
/// with `!`, and ignoring it would drop that word.
fn is_text_tag(tag: Option<&Tag>, start: Marker) -> Result<bool, Message> {
    let Some(tag) = tag else { return Ok(false) };
    match tag.core_suffix() {
        Some(name) => Ok(name == "str"),
        None => Err(at(start, Message::new("yaml.quote-symbol").with("symbol", '!'))),
    }
}

fn hash_number_follows(text: &str, end: Marker) -> bool {
    let rest = end.byte_offset().and_then(|offset| text.get(offset..)).unwrap_or_default();
    rest.strip_prefix(" #").is_some_and(|comment| comment.starts_with(|c: char| c.is_ascii_digit()))
}

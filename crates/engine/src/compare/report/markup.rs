//! A tree of elements and text. Text can only ever come out as text, in a file or in the page.

use std::fmt::{self, Write};

use serde_json::{Map, Value};

pub enum Node {
    Element {
        tag: &'static str,
        attributes: Vec<(&'static str, String)>,
        children: Vec<Node>,
    },
    Text(String),
    /// Our own stylesheets.
    Style(&'static [&'static str]),
}

pub fn el(tag: &'static str) -> Node {
    Node::Element { tag, attributes: Vec::new(), children: Vec::new() }
}

impl Node {
    pub fn set(mut self, name: &'static str, value: impl ToString) -> Self {
        if let Node::Element { attributes, .. } = &mut self {
            attributes.push((name, value.to_string()));
        }
        self
    }

    pub fn class(self, names: impl ToString) -> Self {
        self.set("class", names)
    }

    /// Coordinates, to a tenth.
    pub fn at<const N: usize>(self, places: [(&'static str, f64); N]) -> Self {
        places.into_iter().fold(self, |node, (name, at)| node.set(name, format_args!("{at:.1}")))
    }

    pub fn children(mut self, more: impl IntoIterator<Item = Node>) -> Self {
        if let Node::Element { children, .. } = &mut self {
            children.extend(more);
        }
        self
    }

    pub fn text(self, text: impl ToString) -> Self {
        self.children([Node::Text(text.to_string())])
    }

    pub(crate) fn only_if(self, wanted: bool) -> Self {
        if wanted { self } else { Node::Text(String::new()) }
    }

    /// `[tag, attributes, ...children]`.
    pub fn json(self) -> Value {
        match self {
            Node::Element { tag, attributes, children } => {
                let attributes = attributes.into_iter().map(|(name, to)| (name.into(), to.into()));
                let head = [tag.into(), Map::from_iter(attributes).into()];
                head.into_iter().chain(children.into_iter().map(Node::json)).collect()
            }
            Node::Text(text) => text.into(),
            Node::Style(_) => "".into(),
        }
    }
}

/// Sound as HTML and as XML.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Node::Element { tag, attributes, children } => {
                write!(f, "<{tag}")?;
                for (name, value) in attributes {
                    write!(f, " {name}=\"{}\"", Escaped(value))?;
                }
                if *tag == "meta" {
                    return f.write_str("/>");
                }
                f.write_char('>')?;
                children.iter().try_for_each(|child| child.fmt(f))?;
                write!(f, "</{tag}>")
            }
            Node::Text(text) => Escaped(text).fmt(f),
            Node::Style(sheets) => write!(f, "<style>{}</style>", sheets.concat()),
        }
    }
}

struct Escaped<'a>(&'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' | '<' | '>' | '"' => write!(f, "&#{};", u32::from(c)),
            '\n' | '\r' | '\t' => f.write_char(c),
            // XML cannot hold these in any form.
            '\0'..='\x1F' | '\u{FFFE}' | '\u{FFFF}' => f.write_char('\u{FFFD}'),
            _ => f.write_char(c),
        })
    }
}

//! The course's text, which is fetched, and the little markup that it has.

use std::collections::BTreeMap;

use reflexion_core::recipe::json;
use reflexion_core::text::Message;

/// The course's text in one language, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Words(BTreeMap<String, String>);

impl Words {
    /// Takes in a file. Its entries replace those before, so English fills a translation's gaps.
    pub fn add(&mut self, file: &str) -> Result<(), Message> {
        let file = json::parse(file)?;
        let entries = file.as_object().into_iter().flatten();
        self.0
            .extend(entries.filter_map(|(code, text)| Some((code.clone(), text.as_str()?.into()))));
        Ok(())
    }

    pub fn say(&self, code: &str, args: &[(&str, String)]) -> String {
        let mut pieces = self.0.get(code).map_or(code, String::as_str).split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        let arg = |name| args.iter().find(|(own, _)| *own == name).map(|(_, value)| value.as_str());
        for piece in pieces {
            match piece.split_once('}').and_then(|(name, rest)| Some([arg(name)?, rest])) {
                Some(filled) => text.extend(filled),
                None => text.extend(["{", piece]),
            }
        }
        text
    }
}

/// A stretch of text with one look.
#[derive(Debug, PartialEq)]
pub enum Piece<'a> {
    Plain(&'a str),
    /// Between asterisks.
    Term(&'a str),
    /// Between backticks.
    Code(&'a str),
}

/// A mark without its partner is text.
pub fn pieces(mut text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    while let Some(start) = text.find(['*', '`']) {
        let mark = &text[start..=start];
        let Some((inside, rest)) = text[start + 1..].split_once(mark) else { break };
        let marked = if mark == "*" { Piece::Term(inside) } else { Piece::Code(inside) };
        pieces.extend([Piece::Plain(&text[..start]), marked]);
        text = rest;
    }
    pieces.push(Piece::Plain(text));
    pieces
}

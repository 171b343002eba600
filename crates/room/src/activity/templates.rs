//! An attendee's text in a teacher's exercise is a template, which is filled in on the host. It may
//! print only what the teacher's own does, and cannot make the prompt much longer than that.
//!
//! A tag may read a secret without printing it, so tags are never looked into. They can be kept as
//! they stand or be left out.

use std::collections::BTreeMap;

use reflexion_core::recipe::Vars;
use reflexion_core::recipe::template::{self, Part, Piece};
use reflexion_core::text::{self, Message};

/// How often a variable may be placed, beyond the times that the teacher placed it.
const MORE_USES: usize = 3;

/// What one field's template may read.
pub struct Scope<'a> {
    /// The part of the case that the attendee is shown.
    pub told: &'a Vars,
    /// What the loop fills in.
    pub parts: &'a [&'a str],
    /// The teacher's own text.
    pub start: &'a str,
}

impl Scope<'_> {
    /// A secret name is refused in the same words as an unknown one, so it cannot be guessed.
    pub fn objection(&self, typed: &str) -> Option<Message> {
        let (given, typed) = (items(self.start), items(typed));
        self.stranger(&given, &typed).or_else(|| excess(&given, &typed))
    }

    /// All but text and the open variables must be the teacher's, in the teacher's order.
    fn stranger(&self, given: &[Item], typed: &[Item]) -> Option<Message> {
        let is_open =
            |name| self.parts.contains(&name) || template::lookup(self.told, name).is_some();
        let mut given = given.iter();
        typed.iter().find_map(|item| {
            let refusal = match *item {
                Item::Variable(name) if !is_open(name) => {
                    Message::new("entry.variable").with("name", text::excerpt(name, 40))
                }
                Item::Tag { source, .. } => {
                    Message::new("entry.tag").with("tag", text::excerpt(source, 40))
                }
                _ => return None,
            };
            // Without a `set`, what follows it could come to another value.
            let found = given.find(|it| *it == item || matches!(it, Item::Tag { sets: true, .. }));
            (found != Some(item)).then_some(refusal)
        })
    }
}

fn excess(given: &[Item], typed: &[Item]) -> Option<Message> {
    let given = counted(given);
    counted(typed).into_iter().find_map(|(name, count)| {
        let limit = given.get(name).unwrap_or(&0) + MORE_USES;
        let refusal = Message::new("entry.too-often").with("name", text::excerpt(name, 40));
        (count > limit).then(|| refusal.with("limit", limit))
    })
}

/// How often each variable is placed, by whatever path: `list.0` and `list.00` are the same text.
fn counted<'a>(items: &[Item<'a>]) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    for item in items {
        if let Item::Variable(name) = item {
            *counts.entry(name.split('.').next().unwrap_or(name)).or_default() += 1;
        }
    }
    counts
}

/// The names in `case` that `wording` always prints whole.
pub fn printed<'a>(wording: &'a str, case: &Vars) -> Vec<&'a str> {
    let items = items(wording);
    let plain =
        template::uses(wording, case).into_iter().filter(|it| it.is_required && !it.is_in_tag);
    plain.map(|used| used.name).filter(|name| items.contains(&Item::Variable(name))).collect()
}

/// A comment is the teacher's note, which not even the model reads.
pub fn without_comments(wording: &str) -> String {
    let parts = template::parts(wording).into_iter();
    parts.filter(|part| !matches!(part, Part::Comment(_))).map(Part::source).collect()
}

/// `wording` filled in from `told`, with an ellipsis for each tag. Only a worker can carry those out.
pub fn outline(wording: &str, told: &Vars) -> String {
    let wording = without_comments(wording);
    let shown = items(&wording).into_iter().map(|item| match item {
        Item::Text(source) => template::fill_from(source, told),
        Item::Variable(name) => template::lookup(told, name)
            .map_or_else(|| "…".into(), |value| template::as_text(&value).into_owned()),
        Item::Tag { .. } => "…".into(),
    });
    shown.collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Item<'a> {
    Text(&'a str),
    Variable(&'a str),
    /// A block is one tag with all that is in it.
    Tag {
        source: &'a str,
        sets: bool,
    },
}

fn items(text: &str) -> Vec<Item<'_>> {
    let mut items = Vec::new();
    let (mut start, mut end, mut depth, mut sets) = (0, 0, 0usize, false);
    for part in template::parts(text) {
        let is_in_block = depth > 0;
        if !is_in_block {
            (start, sets) = (end, false);
        }
        end += part.source().len();
        if let Part::Statement(source) = part {
            let keyword = template::keyword(source);
            sets |= keyword == "set";
            match keyword {
                "set" if source.contains('=') => {}
                "if" | "for" | "set" | "filter" | "raw" => depth += 1,
                _ if keyword.starts_with("end") => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        items.push(match part {
            _ if depth > 0 && end < text.len() => continue,
            Part::Plain(Piece::Variable { name, .. }) if !is_in_block => Item::Variable(name),
            Part::Plain(piece) if !is_in_block => Item::Text(piece.source()),
            _ => Item::Tag { source: &text[start..end], sets },
        });
    }
    items
}

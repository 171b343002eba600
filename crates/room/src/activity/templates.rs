//! An attendee's text in a teacher's exercise is a template, which is filled in on the host. It may
//! read only what the attendee can see, and cannot make the prompt much longer than the teacher's.

use std::collections::BTreeMap;

use reflexion_core::recipe::Vars;
use reflexion_core::recipe::template::{self, Part, Piece};
use reflexion_core::text::{self, Message};

/// How often a variable may be placed, beyond the times that the teacher placed it.
const MORE_USES: usize = 3;

/// What one field's template may read.
pub struct Scope<'a> {
    /// The whole case, secrets too.
    pub case: &'a Vars,
    /// The part of it that the attendee is shown.
    pub told: &'a Vars,
    /// What the loop fills in.
    pub parts: &'a [&'a str],
    /// The teacher's own text.
    pub start: &'a str,
}

impl Scope<'_> {
    /// A secret name is refused in the same words as an unknown one, so it cannot be guessed.
    pub fn objection(&self, typed: &str) -> Option<Message> {
        self.addition(typed).or_else(|| self.closed_variable(typed))
    }

    fn addition(&self, typed: &str) -> Option<Message> {
        let given = counted(self.start);
        counted(typed).into_iter().find_map(|(item, count)| {
            let given = given.get(&item).copied().unwrap_or(0);
            match item {
                Item::Tag(source) => (count > given)
                    .then(|| Message::new("entry.tag").with("tag", text::excerpt(source, 40))),
                Item::Variable(name) => (count > given + MORE_USES).then(|| {
                    let refusal = Message::new("entry.too-often").with("limit", given + MORE_USES);
                    refusal.with("name", text::excerpt(name, 40))
                }),
            }
        })
    }

    fn closed_variable(&self, typed: &str) -> Option<Message> {
        let given = template::uses(self.start, self.case);
        let is_open = |name: &str| {
            self.parts.contains(&name)
                || template::lookup(self.told, name).is_some()
                || given.iter().any(|used| used.name == name)
        };
        let closed = template::uses(typed, self.case).into_iter().find(|it| !is_open(it.name))?;
        Some(Message::new("entry.variable").with("name", text::excerpt(closed.name, 40)))
    }
}

/// A comment is the teacher's note, which not even the model reads.
pub fn without_comments(wording: &str) -> String {
    let parts = template::parts(wording).into_iter();
    parts.filter(|part| !matches!(part, Part::Comment(_))).map(Part::source).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Item<'a> {
    /// A loop is one tag with all that is in it, since it would repeat whatever was added there.
    Tag(&'a str),
    /// Without its path: `list.0` and `list.00` are the same text.
    Variable(&'a str),
}

/// How often each item stands in `text`.
fn counted(text: &str) -> BTreeMap<Item<'_>, usize> {
    let mut counts = BTreeMap::new();
    let (mut start, mut end, mut loops) = (0, 0, 0usize);
    for part in template::parts(text) {
        if loops == 0 {
            start = end;
        }
        end += part.source().len();
        let is_in_loop = loops > 0;
        match part {
            Part::Statement(it) if template::keyword(it) == "for" => loops += 1,
            Part::Statement(it) if template::keyword(it) == "endfor" => {
                loops = loops.saturating_sub(1);
            }
            _ => {}
        }
        let item = match part {
            _ if loops > 0 && end < text.len() => continue,
            Part::Plain(Piece::Variable { name, .. }) if !is_in_loop => {
                Item::Variable(name.split('.').next().unwrap_or(name))
            }
            Part::Plain(_) if !is_in_loop => continue,
            _ => Item::Tag(&text[start..end]),
        };
        *counts.entry(item).or_default() += 1;
    }
    counts
}

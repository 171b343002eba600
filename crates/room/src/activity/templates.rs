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
    /// The case without its concealed variables.
    pub vars: &'a Vars,
    /// What the loop fills in.
    pub parts: &'a [&'a str],
    /// The teacher's own text.
    pub start: &'a str,
}

impl Scope<'_> {
    /// A concealed name is refused in the same words as an unknown one, so it cannot be guessed.
    pub fn objection(&self, typed: &str) -> Option<Message> {
        let mut left = counted(self.start);
        for (part, (count, is_tag)) in counted(typed) {
            let given = left.remove(part).map_or(0, |(given, _)| given);
            if is_tag && count > given {
                return Some(Message::new("entry.tag").with("tag", text::excerpt(part, 40)));
            } else if count > given + MORE_USES {
                let refusal = Message::new("entry.too-often").with("name", text::excerpt(part, 40));
                return Some(refusal.with("limit", given + MORE_USES));
            }
        }
        let given = template::uses(self.start, self.vars);
        let is_open = |name: &str| {
            self.parts.contains(&name)
                || template::lookup(self.vars, name).is_some()
                || given.iter().any(|used| used.name == name)
        };
        let mut used = template::uses(typed, self.vars).into_iter().map(|used| used.name);
        let closed = used.find(|name| !is_open(name))?;
        Some(Message::new("entry.variable").with("name", text::excerpt(closed, 40)))
    }
}

/// How often each variable's name and each tag stands in `text`, and whether it is a tag.
fn counted(text: &str) -> BTreeMap<&str, (usize, bool)> {
    let mut counts = BTreeMap::new();
    for part in template::parts(text) {
        let (key, is_tag) = match part {
            Part::Plain(Piece::Variable { name, .. }) => (name, false),
            Part::Plain(_) | Part::Raw(_) => continue,
            tag => (tag.source(), true),
        };
        counts.entry(key).or_insert((0, is_tag)).0 += 1;
    }
    counts
}

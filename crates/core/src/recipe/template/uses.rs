//! Which names in a template are the case's. The forms, the locks and the warnings of leaks go by
//! this, and Jinja is handed no other variable, so none can be read unseen.

use std::collections::BTreeMap;

use super::words::{Kind, Word};
use super::{Part, Piece, keyword, lookup, parts, supplier};
use crate::recipe::Vars;

/// In one tag. One more is read, which shows that there are too many.
pub const MAX_WORDS: usize = 500;

/// With one of these in a tag, a variable in it may be absent or never looked at.
const GUARDS: [&str; 9] =
    ["if", "elif", "elseif", "or", "and", "default", "d", "defined", "undefined"];

/// One place where a template reads from its case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Use<'a> {
    /// A variable, or a path into one.
    pub name: &'a str,
    /// From 1.
    pub line: usize,
    /// No case can do without it. Of the others, only filling the template in can tell.
    pub is_required: bool,
    /// It stands in a tag, and not alone in its braces.
    pub is_in_tag: bool,
}

pub fn uses<'a>(template: &'a str, vars: &Vars) -> Vec<Use<'a>> {
    let (mut found, mut line, mut depth) = (Vec::new(), 1, 0usize);
    for (part, words) in read(template, vars) {
        let is_in_tag = !matches!(part, Part::Plain(_));
        let is_guard = |word: &Word| word.kind != Kind::Variable && GUARDS.contains(&word.text);
        let is_required = depth == 0 && !words.iter().any(is_guard);
        for word in &words {
            let line = || line + part.source()[..word.at].matches('\n').count();
            let (name, is_required) = match word.kind {
                Kind::Variable => (word.text, is_required),
                Kind::Either if vars.contains_key(root(word.text)) => (root(word.text), false),
                _ => continue,
            };
            found.push(Use { name, line: line(), is_required, is_in_tag });
        }
        match statement(part) {
            "if" | "for" => depth += 1,
            "endif" | "endfor" => depth = depth.saturating_sub(1),
            _ => {}
        }
        line += part.source().matches('\n').count();
    }
    found
}

/// The variables among `vars` that `template` can read.
pub fn given(template: &str, vars: &Vars) -> Vars {
    let mut given = Vars::new();
    for name in uses(template, vars).iter().filter_map(|used| supplier(vars, used.name)) {
        given.entry(name).or_insert_with(|| vars[name].clone());
    }
    given
}

/// Each part with its words. `vars` decide whether `a-b` is one name or a subtraction.
pub fn read<'a>(template: &'a str, vars: &Vars) -> Vec<(Part<'a>, Vec<Word<'a>>)> {
    let mut reader = Reader { vars, own: BTreeMap::new(), loops: Vec::new(), conditions: 0 };
    parts(template).into_iter().map(|part| (part, reader.words(part))).collect()
}

fn statement(part: Part<'_>) -> &str {
    if let Part::Statement(source) = part { keyword(source) } else { "" }
}

fn root(name: &str) -> &str {
    &name[..name.find(['.', '-']).unwrap_or(name.len())]
}

struct Reader<'a, 'v> {
    vars: &'v Vars,
    /// The template's own variables, each with what it has been made, the innermost last.
    own: BTreeMap<&'a str, Vec<Kind>>,
    /// The variables that end with each open loop.
    loops: Vec<Vec<&'a str>>,
    conditions: usize,
}

impl<'a> Reader<'a, '_> {
    fn words(&mut self, part: Part<'a>) -> Vec<Word<'a>> {
        let source = match part {
            Part::Plain(Piece::Variable { name, source }) => {
                let at = source.len() - source[2..].trim_start().len();
                return vec![Word { kind: self.kind_of(name), text: name, at }];
            }
            Part::Expression(source) | Part::Statement(source) => source,
            _ => return Vec::new(),
        };
        let (tag, statement) = (&source[..source.len() - 2], statement(part));
        let mut from = 2 + usize::from(tag[2..].starts_with(['-', '+']));
        let tag = tag.strip_suffix('-').filter(|it| it.len() >= from).unwrap_or(tag);
        let (mut words, mut made) = (Vec::<Word>::new(), Vec::new());
        let mut is_making = ["for", "set"].contains(&statement);
        while let Some(mut word) = Word::next(tag, from).filter(|_| words.len() <= MAX_WORDS) {
            match (word.kind, word.text) {
                _ if words.is_empty() && !statement.is_empty() => word.kind = Kind::Keyword,
                (Kind::Name, name) if is_making => made.push(name),
                (Kind::Name, _) => word = self.named(word, &words, &tag[word.end()..]),
                (_, "in" | "=" | "|") => is_making = false,
                // A loop's own condition sees its variables.
                (_, "if") if statement == "for" => self.enter(&mut made),
                _ => {}
            }
            from = word.end();
            words.push(word);
        }
        match statement {
            "for" => self.enter(&mut made),
            "endfor" => {
                for name in self.loops.pop().into_iter().flatten() {
                    self.own.get_mut(name).and_then(Vec::pop);
                }
            }
            "if" => self.conditions += 1,
            "endif" => self.conditions = self.conditions.saturating_sub(1),
            _ => {
                let is_own = |name| self.kind_of(name) == Kind::Name;
                let is_sure = self.conditions == 0 || made.iter().copied().all(is_own);
                self.make(made, if is_sure { Kind::Name } else { Kind::Either });
            }
        }
        words
    }

    /// Opens a loop, unless it has been opened and `made` is used up.
    fn enter(&mut self, made: &mut Vec<&'a str>) {
        if !made.is_empty() {
            self.loops.push(Vec::new());
            made.push("loop");
            self.make(std::mem::take(made), Kind::Name);
        }
    }

    fn make(&mut self, names: Vec<&'a str>, kind: Kind) {
        names.iter().for_each(|name| self.own.entry(*name).or_default().push(kind));
        self.loops.last_mut().into_iter().for_each(|ending| ending.extend(&names));
    }

    fn kind_of(&self, name: &str) -> Kind {
        let is_dashed = name[root(name).len()..].starts_with('-');
        let own = self.own.get(root(name)).and_then(|kinds| kinds.last());
        match own {
            Some(kind) if !is_dashed || supplier(self.vars, name).is_none() => *kind,
            _ => Kind::Variable,
        }
    }

    /// What a name is, and where it ends, between the words `before` it and the `rest` of its tag.
    fn named(&self, word: Word<'a>, before: &[Word], rest: &str) -> Word<'a> {
        let (mut text, rest) = (word.text, rest.trim_start());
        let is_no_variable = match before {
            [.., last] if ["|", ".", "is"].contains(&last.text) => true,
            [.., is, not] if (is.text, not.text) == ("is", "not") => true,
            [only] if (only.kind, only.text) == (Kind::Keyword, "filter") => true,
            _ => rest.starts_with('=') && !rest.starts_with("=="),
        };
        let undashed = &text[..text.find('-').unwrap_or(text.len())];
        let is_sum = |name: &str| {
            let is_known = |name| lookup(self.vars, name).is_some();
            self.kind_of(name) != Kind::Variable || !is_known(name) && is_known(undashed)
        };
        if undashed != text && (is_no_variable || is_sum(text)) {
            text = undashed;
        } else if rest.starts_with('(') {
            // A function, or a method of what stands before the dot.
            let Some((owner, _)) = text.rsplit_once('.') else { return word };
            text = owner;
        }
        Word { kind: if is_no_variable { Kind::Name } else { self.kind_of(text) }, text, ..word }
    }
}

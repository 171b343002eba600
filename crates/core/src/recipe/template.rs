//! Templates. `{{name}}` and `{{a.path}}` are filled in here. Jinja's tags are only found here, and
//! the engine's `templates` carries them out, in a worker. `\{{` is a literal `{{`, and braces that
//! are neither a variable nor a tag are text.

mod tags;
mod uses;
mod values;
mod words;

use std::borrow::Cow;

use crate::text::Message;
use tags::Tags;
pub use tags::{STATEMENTS, keyword};
pub use uses::{MAX_WORDS, Use, given, read, uses};
pub use values::{as_data, as_text, lookup, supplier};
pub use words::{Kind, Word};

/// A stretch of a template that has only variables.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece<'a> {
    Text(&'a str),
    /// `\{{`
    Escape,
    /// The one that makes text of `{% … %}` or `{# … #}`.
    Backslash,
    Variable {
        name: &'a str,
        source: &'a str,
    },
}

impl<'a> Piece<'a> {
    /// The piece as it stands in the template.
    pub fn source(self) -> &'a str {
        match self {
            Piece::Text(source) | Piece::Variable { source, .. } => source,
            Piece::Escape => "\\{{",
            Piece::Backslash => "\\",
        }
    }
}

/// A stretch of a template that may have tags.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part<'a> {
    Plain(Piece<'a>),
    /// `{{ … }}` with more in it than a variable.
    Expression(&'a str),
    /// `{% … %}`
    Statement(&'a str),
    /// `{# … #}`
    Comment(&'a str),
    /// What stands between `{% raw %}` and `{% endraw %}`.
    Raw(&'a str),
}

impl<'a> Part<'a> {
    pub fn source(self) -> &'a str {
        match self {
            Part::Plain(piece) => piece.source(),
            Part::Expression(it) | Part::Statement(it) | Part::Comment(it) | Part::Raw(it) => it,
        }
    }

    /// A statement that Jinja does not have is a mistake among other tags, and text on its own.
    fn is_logic(self) -> bool {
        match self {
            Part::Plain(_) => false,
            Part::Statement(source) => tags::is_known(keyword(source)),
            _ => true,
        }
    }
}

/// `template` where only variables count: a check's value, or a role's prompt.
pub fn pieces(template: &str) -> Vec<Piece<'_>> {
    let plain = |part| if let Part::Plain(piece) = part { Some(piece) } else { None };
    scan(template, false).into_iter().filter_map(plain).collect()
}

/// `template` where tags count too: the system message, a turn or the prompt.
pub fn parts(template: &str) -> Vec<Part<'_>> {
    let parts = scan(template, true);
    let is_stray = |part: &Part| matches!(part, Part::Statement(_));
    match parts.iter().any(is_stray) && !parts.iter().any(|part| part.is_logic()) {
        true => scan(template, false),
        false => parts,
    }
}

/// Whether it takes Jinja to fill `template` in.
pub fn has_logic(template: &str) -> bool {
    scan(template, true).into_iter().any(Part::is_logic)
}

fn scan(template: &str, with_tags: bool) -> Vec<Part<'_>> {
    let (mut parts, mut tags) = (Vec::new(), Tags::of(template));
    let (mut text_start, mut from) = (0, 0);
    while let Some(open) = template[from..].find('{').map(|offset| from + offset) {
        let is_escaped = template[text_start..open].ends_with('\\');
        from = open + 1;
        let part = if is_escaped && template[open..].starts_with("{{") {
            Part::Plain(Piece::Escape)
        } else if let Some(variable) = variable_at(&template[open..]) {
            Part::Plain(variable)
        } else if let Some(tag) = (with_tags || is_escaped).then(|| tags.at(open)).flatten() {
            if is_escaped { Part::Plain(Piece::Backslash) } else { tag }
        } else {
            continue;
        };
        let start = open - usize::from(is_escaped);
        parts.extend([Part::Plain(Piece::Text(&template[text_start..start])), part]);
        text_start = start + part.source().len();
        if matches!(part, Part::Statement(source) if keyword(source) == "raw") {
            parts.push(Part::Raw(tags::raw(&template[text_start..])));
            text_start += parts[parts.len() - 1].source().len();
        }
        from = from.max(text_start);
    }
    parts.push(Part::Plain(Piece::Text(&template[text_start..])));
    parts.retain(|part| !part.source().is_empty());
    parts
}

fn variable_at(text: &str) -> Option<Piece<'_>> {
    let inner = text.strip_prefix("{{")?.trim_start_matches(' ');
    let length = inner.find(|c: char| !words::is_name_char(c))?;
    let name = &inner[..length];
    let rest = inner[length..].trim_start_matches(' ').strip_prefix("}}")?;
    let source = &text[..text.len() - rest.len()];
    name.starts_with(words::begins_name).then_some(Piece::Variable { name, source })
}

/// The names that `template` takes from a case, in order, with repeats. A path is one name.
pub fn variables(template: &str) -> impl Iterator<Item = &str> {
    uses(template, &super::Vars::new()).into_iter().map(|used| used.name)
}

/// The names among its [`pieces`], in order, with repeats.
pub fn placed(template: &str) -> impl Iterator<Item = &str> {
    pieces(template).into_iter().filter_map(|piece| match piece {
        Piece::Variable { name, .. } => Some(name),
        _ => None,
    })
}

/// The variable that is all of `template`, if one is.
pub fn sole_variable(template: &str) -> Option<&str> {
    match variable_at(template.trim())? {
        Piece::Variable { name, source } if source == template.trim() => Some(name),
        _ => None,
    }
}

/// Substitutes once: what a value holds is never read as a template. Unknown names and tags stay as
/// written.
pub fn fill<'a>(template: &'a str, value: &dyn Fn(&str) -> Option<Cow<'a, str>>) -> String {
    let filled = pieces(template).into_iter().map(|piece| match piece {
        Piece::Text(text) => text.into(),
        Piece::Escape => "{{".into(),
        Piece::Backslash => "".into(),
        Piece::Variable { name, source } => value(name).unwrap_or(source.into()),
    });
    filled.collect()
}

/// [`fill`] from a case.
pub fn fill_from(template: &str, vars: &super::Vars) -> String {
    fill(template, &|name| Some(as_text(&*lookup(vars, name)?).into_owned().into()))
}

/// A mistake in a template, with its line.
pub fn at_line(line: usize, problem: Message) -> Message {
    Message::new("template.at").with("line", line).with_message("problem", problem)
}

/// `template` with its tags made text, and its variables left as they are.
pub fn without_tags(template: &str) -> String {
    let mut escaped = template.to_owned();
    // A comment or a raw block may have hidden further tags.
    while has_logic(&escaped) {
        let with_backslash = |part: Part| match part {
            Part::Plain(_) | Part::Raw(_) => part.source().to_owned(),
            tag => format!("\\{}", tag.source()),
        };
        escaped = parts(&escaped).into_iter().map(with_backslash).collect();
    }
    escaped
}

/// The template that gives exactly `text`, with tags or without.
pub fn literal(text: &str) -> String {
    let (mut escaped, mut tags) = (String::new(), Tags::of(text));
    let (mut copied, mut from) = (0, 0);
    while let Some(open) = text[from..].find('{').map(|offset| from + offset) {
        let (rest, is_escaped) = (&text[open..], text[..open].ends_with('\\'));
        let is_double = rest.starts_with("{{");
        from = open + 1;
        if is_escaped && is_double || variable_at(rest).is_some() || tags.at(open).is_some() {
            escaped.extend([&text[copied..open], "\\"]);
            (copied, from) = (open, from + usize::from(is_double));
        }
    }
    escaped + &text[copied..]
}

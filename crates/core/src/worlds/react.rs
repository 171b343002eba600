//! ReAct's plain-text protocol: finding the thought and the action in a reply.

use crate::text::{self, Locale, labels};

/// Stands for the action of a reply that had none, where an empty text would not do.
pub const NO_ACTION: &str = "?";
const MAX_THOUGHT: usize = 2000;
const MAX_ACTION: usize = 500;
const DRESS: [char; 7] = ['*', '_', '`', '#', '>', '-', ' '];

/// What the actor said in one reply.
#[derive(Debug, Default, PartialEq)]
pub struct Turn {
    pub thought: String,
    /// One line, unless it is an answer; empty if the reply has none.
    pub action: String,
    /// A line break follows the action, so a reply that was cut off later still has all of it.
    pub is_closed: bool,
}

/// `reply` with the protocol's own labels and brackets, where it has those of `language`.
pub fn in_protocol(reply: &str, language: Locale) -> String {
    let reply = labels::in_english(reply, language, labels::MOVES);
    if language != Locale::Japanese {
        return reply;
    }
    let line = |line: &str| {
        let mut pairs = [('［', '］'), ('「', '」'), ('（', '）')].into_iter();
        let mended = pairs.find_map(|(open, close)| {
            let (before, rest) = line.split_once(open)?;
            let (argument, after) = rest.rsplit_once(close)?;
            let is_action = ["Search", "Lookup", "Finish"].iter().any(|it| before.ends_with(it));
            is_action.then(|| format!("{before}[{argument}]{after}"))
        });
        mended.unwrap_or_else(|| line.to_owned())
    };
    reply.split_inclusive('\n').map(line).collect()
}

/// The first action and all before it. Models often go on to invent observations, which are dropped.
/// Without the label, the first line that `is_action` takes is the action.
pub fn read(reply: &str, is_action: &dyn Fn(&str) -> bool) -> Turn {
    let lower = reply.to_ascii_lowercase();
    let end = label(&lower, "observation").filter(|(start, _)| opens_line(reply, *start));
    let said = &reply[..end.map_or(reply.len(), |(start, _)| start)];
    let (before, rest) = match label(&lower[..said.len()], "action") {
        Some((start, after)) => (&said[..start], skip_fence(&said[after..])),
        None => {
            let mut at = 0;
            let is_one = |line: &str| {
                is_action(undressed(line)) || {
                    at += line.len();
                    false
                }
            };
            _ = said.split_inclusive('\n').any(is_one);
            said.split_at(at)
        }
    };
    let before = match label(&lower[..before.len()], "thought") {
        Some((start, after)) if opens_line(reply, start) => &before[after..],
        _ => before,
    };
    let answer = whole_finish(rest);
    let line = answer.unwrap_or_else(|| rest.split('\n').next().unwrap_or_default());
    Turn {
        thought: text::excerpt(
            before.trim_matches(|c: char| c.is_whitespace() || "*_#`".contains(c)),
            MAX_THOUGHT,
        ),
        action: text::excerpt(undressed(line), answer.map_or(MAX_ACTION, str::len)),
        is_closed: rest[line.len()..].contains('\n'),
    }
}

/// The start of `text`, if that is a `Finish[…]` of more than a short line: an answer may be any length.
fn whole_finish(text: &str) -> Option<&str> {
    let (verb, rest) = text.split_once('[')?;
    undressed(verb).eq_ignore_ascii_case("finish").then_some(())?;
    let whole = &text[..verb.len() + bracketed(rest, ['[', ']'])?.len() + 2];
    (whole.len() > MAX_ACTION || whole.contains('\n')).then_some(whole)
}

/// Where `name:` starts and ends, as in `**Action 2:**`. One that opens a line is preferred.
fn label(lower: &str, name: &str) -> Option<(usize, usize)> {
    let found = lower.match_indices(name).filter_map(|(at, _)| {
        let is_padding = |c: char| c.is_ascii_digit() || " *_".contains(c);
        let rest =
            lower[at + name.len()..].trim_start_matches(is_padding).strip_prefix([':', '：'])?;
        (!lower[..at].ends_with(char::is_alphanumeric)).then(|| (at, lower.len() - rest.len()))
    });
    found.min_by_key(|(at, _)| !opens_line(lower, *at))
}

fn opens_line(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches(DRESS);
    before.is_empty() || before.ends_with('\n')
}

fn skip_fence(text: &str) -> &str {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || "*_".contains(c));
    text.strip_prefix("```").and_then(|rest| rest.split_once('\n')).map_or(text, |(_, rest)| rest)
}

fn undressed(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || DRESS.contains(&c))
}

/// A move as a prompt holds it.
pub fn written(thought: &str, action: &str) -> String {
    let lines =
        [("Thought", thought), ("Action", action)].into_iter().filter(|(_, t)| !t.is_empty());
    lines.map(|(name, text)| format!("{name}: {text}")).collect::<Vec<_>>().join("\n")
}

/// What came of a move, as a prompt holds it.
pub fn observed(observation: &str) -> String {
    format!("Observation: {observation}")
}

/// What can be done in documents.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Inquiry<'a> {
    Search(&'a str),
    Lookup(&'a str),
    Finish(&'a str),
}

impl<'a> Inquiry<'a> {
    /// `Search[words]`, or the same with round brackets or a colon.
    pub fn read(action: &'a str) -> Option<Self> {
        let (verb, rest) = action.split_at(action.find(['[', '(', ':'])?);
        let argument = match rest.split_at(1) {
            ("[", rest) => bracketed(rest, ['[', ']'])?,
            ("(", rest) => bracketed(rest, ['(', ')'])?,
            (_, rest) => rest,
        };
        let argument = argument.trim();
        let unquoted = ['"', '\''].iter().find_map(|q| argument.strip_prefix(*q)?.strip_suffix(*q));
        let argument = Some(unquoted.unwrap_or(argument).trim()).filter(|text| !text.is_empty())?;
        match verb.to_ascii_lowercase().replace(DRESS, "").as_str() {
            "search" => Some(Self::Search(argument)),
            "lookup" => Some(Self::Lookup(argument)),
            "finish" => Some(Self::Finish(argument)),
            _ => None,
        }
    }
}

/// Up to the bracket that closes the one before `text`, as a second action or a remark may follow.
fn bracketed(text: &str, [open, close]: [char; 2]) -> Option<&str> {
    let mut depth = 1;
    let end = text.find(|c| {
        depth += i32::from(c == open) - i32::from(c == close);
        depth == 0
    });
    Some(&text[..end.or_else(|| text.rfind(close))?])
}

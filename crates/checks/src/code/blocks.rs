//! Cuts a reply into blocks that may be code: those in fences, and those between lines of prose.

use std::ops::Range;

use super::lines::{self, Strings};
use reflexion_core::recipe::Language;

#[derive(Clone, Debug)]
pub struct Block {
    pub range: Range<usize>,
    /// The indentation of its fence, as in a list, which is not part of the code.
    pub margin: usize,
    pub fenced: bool,
}

impl Block {
    /// Each line with its offset in the answer.
    pub fn lines<'a>(&self, answer: &'a str) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        let margin = self.margin;
        lines::of(answer, self.range.clone()).map(move |(at, line)| {
            let cut = lines::indentation(line).len().min(margin);
            (at + cut, &line[cut..])
        })
    }
}

struct Fence<'a> {
    mark: &'a str,
    margin: usize,
    is_ours: bool,
}

pub fn split(answer: &str, language: Language) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut fence: Option<Fence> = None;
    let mut code: Option<Range<usize>> = None;
    let mut strings = Strings::default();
    let mut close = |code: &mut Option<Range<usize>>, fence: Option<&Fence>| {
        let range = code.take().filter(|_| fence.is_none_or(|it| it.is_ours));
        let (margin, fenced) = (fence.map_or(0, |it| it.margin), fence.is_some());
        blocks.extend(range.map(|range| Block { range, margin, fenced }));
    };
    for (mut at, mut line) in lines::of(answer, 0..answer.len()) {
        let in_string = strings.is_open();
        if let Some(length) = lines::marker(line.trim_start()).filter(|_| !in_string) {
            let rest = line.trim_start()[length..].trim_start();
            if fence.is_none() || rest.is_empty() && lines::indentation(line).is_empty() {
                close(&mut code, fence.as_ref());
                (at, line) = (at + line.len() - rest.len(), rest);
            }
        }
        if fence.is_none() && !in_string {
            line = before_marker(line);
            if let Some((opened, skipped)) = opening(line, language) {
                close(&mut code, None);
                (fence, at, line) = (Some(opened), at + skipped, &line[skipped..]);
            } else if let Some(inner) = inline(line) {
                (at, line) = (at + 1, inner);
            } else if lines::is_prose(line, language) {
                close(&mut code, None);
                continue;
            }
        }
        let mark = fence.as_ref().map(|it| it.mark);
        let bare_mark = match fence.as_ref().is_none_or(|it| it.is_ours) {
            true => strings.read(line, language, mark),
            false => mark.and_then(|mark| line.trim_start().starts_with(mark).then_some(0)),
        };
        let at_end = fence.as_ref().filter(|_| !in_string).and_then(|it| closing(line, it));
        // Words may follow the closing fence.
        let closing = bare_mark.or(at_end);
        let kept = &line[..closing.unwrap_or(line.len())];
        if !lines::is_blank(kept) {
            code = Some(code.map_or(at, |it| it.start)..at + kept.trim_end().len());
        }
        if closing.is_some() {
            close(&mut code, fence.take().as_ref());
            strings = Strings::default();
            // A fence that names a language opens the next block, closed or not.
            let tag = line.trim().trim_start_matches(['`', '~']);
            if !tag.is_empty() && tag.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
            {
                fence = opening(line, language).map(|(opened, _)| opened);
            }
        }
    }
    close(&mut code, fence.as_ref());
    blocks.retain(|block| is_code(answer, block));
    blocks
}

/// Without a `[DONE]` or a `</code>` at its end.
fn before_marker(line: &str) -> &str {
    let Some(at) = line.rfind(['[', '<']) else { return line };
    let (before, mark) = (&line[..at], line[at..].trim_end());
    let is_list = before.trim_end().ends_with("return") || before.trim_end().ends_with('=');
    let closes =
        mark[1..].starts_with('/') || mark == "[DONE]" && before.ends_with(' ') && !is_list;
    if closes && lines::marker(mark) == Some(mark.len()) { before } else { line }
}

/// The fence that `line` opens, and where any code on the same line starts.
fn opening(line: &str, language: Language) -> Option<(Fence<'_>, usize)> {
    let margin = lines::indentation(line).len();
    let start = if line[margin..].starts_with("~~~") { margin } else { line.find("```")? };
    let info = line[start..].trim_start_matches(['`', '~']);
    let mark = &line[start..line.len() - info.len()];
    let (tag, rest) = lines::first_word(info.trim_start());
    let tags: &[&str] = match language {
        Language::Python => &["python", "python3", "py", "py3"],
        Language::JavaScript => &["javascript", "js", "mjs", "node", "jsx", "typescript", "ts"],
    };
    let is_named = tags.contains(&tag.to_ascii_lowercase().as_str());
    let is_one_line = rest.trim_end().ends_with(mark);
    // After other text, only a fence that is plainly one counts.
    let ends_sentence = line[..start].trim_end().ends_with(':') && info.trim().is_empty();
    if start > margin && !(is_named && (rest.is_empty() || is_one_line)) && !ends_sentence {
        return None;
    }
    let code = match (is_one_line, is_named) {
        (true, true) => rest,
        (true, false) => info,
        (false, _) => "",
    };
    let is_ours = is_named || is_one_line || tag.is_empty() || tag == "code";
    Some((Fence { mark, margin, is_ours }, line.len() - code.len()))
}

/// Where the closing fence starts. Models shorten it, and put it at the end of the last line.
fn closing(line: &str, fence: &Fence) -> Option<usize> {
    let line = line.trim_end();
    let before = line.trim_end_matches(&fence.mark[..1]);
    let length = line.len() - before.len();
    let is_alone = lines::is_blank(before) && before.len() < fence.margin + 4;
    let is_short = length == 2 && fence.mark.len() == 3;
    let is_full = length >= fence.mark.len();
    let closes = if lines::is_blank(before) { is_alone && (is_full || is_short) } else { is_full };
    (closes && !lines::is_comment(before)).then_some(before.len())
}

/// A line that is all one span of inline code.
fn inline(line: &str) -> Option<&str> {
    line.trim_end().strip_prefix('`')?.strip_suffix('`').filter(|it| !it.contains('`'))
}

/// Not a console session, and not comments alone, which is what Markdown's headings look like.
fn is_code(answer: &str, block: &Block) -> bool {
    let mut lines = block.lines(answer).map(|(_, line)| line);
    let first = lines.find(|line| !lines::is_blank(line) && !lines::is_comment(line));
    let prompts = [">>>", "$ ", "> ", "Traceback ", "pip ", "npm "];
    first.is_some_and(|line| !prompts.iter().any(|prompt| line.starts_with(prompt)))
}

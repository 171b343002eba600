//! What a template may be made of. minijinja recurses over all of these, and a worker's stack is small.

use reflexion_core::recipe::template::{self, Kind, MAX_WORDS, Part, STATEMENTS, Word};
use reflexion_core::text::{self, Message};

/// Of blocks in blocks, and of brackets in brackets.
const MAX_DEPTH: usize = 12;
/// The operators of a tag, and the branches of a condition.
const MAX_CHAIN: usize = 100;

/// Also pairs the blocks, since minijinja would name the last line for one that is never closed.
pub(super) fn check(parts: &[(Part, Vec<Word>)]) -> Result<(), Message> {
    // Each with its line, and its branches so far.
    let mut open: Vec<(&str, usize, usize)> = Vec::new();
    let mut line = 1;
    for (part, words) in parts {
        let here = move |cause| template::at_line(line, cause);
        check_tag(words).map_err(here)?;
        let keyword = if let Part::Statement(it) = part { template::keyword(it) } else { "" };
        match keyword {
            "set" if words.iter().any(|word| word.text == "=") => {}
            "if" | "for" | "set" | "filter" | "raw" => open.push((keyword, line, 0)),
            "elif" | "elseif" => open.last_mut().into_iter().for_each(|block| block.2 += 1),
            "" | "else" => {}
            _ if !STATEMENTS.contains(&keyword) => {
                let all = text::all_of(&["if", "for", "set", "filter", "raw"]);
                let cause = Message::new("template.no-statement").with_arg("all", all);
                return Err(here(cause.with("name", text::excerpt(keyword, 40))));
            }
            _ => match open.pop() {
                Some((block, ..)) if Some(block) == keyword.strip_prefix("end") => {}
                Some(block) => return Err(unclosed(block)),
                None => return Err(here(Message::new("template.unopened").with("name", keyword))),
            },
        }
        if open.len() > MAX_DEPTH || open.iter().map(|block| block.2).sum::<usize>() > MAX_CHAIN {
            return Err(here(too_involved()));
        }
        line += part.source().matches('\n').count();
    }
    open.pop().map_or(Ok(()), |block| Err(unclosed(block)))
}

fn check_tag(words: &[Word]) -> Result<(), Message> {
    let (mut depth, mut chain) = (0, 0);
    for word in words {
        depth += word.nesting();
        chain += match word.kind {
            Kind::Name | Kind::Either => word.text.matches(['.', '-']).count(),
            _ => usize::from(!word.ends_value() && ![",", ":"].contains(&word.text)),
        };
        if depth > MAX_DEPTH as i32 || chain > MAX_CHAIN || words.len() > MAX_WORDS {
            return Err(too_involved());
        }
        if word.kind == Kind::Stray || depth < 0 {
            return Err(Message::new("template.stray").with("text", text::excerpt(word.text, 20)));
        }
    }
    if depth == 0 { Ok(()) } else { Err(Message::new("template.open-bracket")) }
}

fn unclosed((name, line, _): (&str, usize, usize)) -> Message {
    template::at_line(line, Message::new("template.unclosed").with("name", name))
}

fn too_involved() -> Message {
    let cause = Message::new("template.too-involved").with("depth", MAX_DEPTH);
    cause.with("chain", MAX_CHAIN).with("words", MAX_WORDS)
}

//! A recipe's templates, taken apart for a writer to put together in its own syntax.

use reflexion_core::recipe::prompts::{self, Prompt};
use reflexion_core::recipe::template::{self, Part, Piece, Word};
use reflexion_core::recipe::{Actor, Recipe, Vars, Voice, is_conversation};
use reflexion_engine::trials;

/// A stretch of a template without logic.
#[derive(Clone, PartialEq)]
pub enum Bit {
    Text(String),
    Variable(String),
    /// What the loop puts into a role's prompt, such as its `task`.
    Part(String),
}

fn push(bits: &mut Vec<Bit>, bit: Bit) {
    match (bits.last_mut(), bit) {
        (Some(Bit::Text(text)), Bit::Text(more)) => *text += &more,
        (_, bit) => bits.push(bit),
    }
}

fn text_of(piece: Piece<'_>) -> &str {
    match piece {
        Piece::Escape => "{{",
        Piece::Backslash => "",
        other => other.source(),
    }
}

/// Names among `parts` are the loop's, and the others are the case's.
pub fn bits(template: &str, parts: &[&str]) -> Vec<Bit> {
    let mut bits = Vec::new();
    for piece in template::pieces(template) {
        let bit = match piece {
            Piece::Variable { name, .. } if parts.contains(&name) => Bit::Part(name.into()),
            Piece::Variable { name, .. } => Bit::Variable(name.into()),
            text => Bit::Text(text_of(text).into()),
        };
        push(&mut bits, bit);
    }
    bits
}

pub fn variable(vars: &Vars, name: &str) -> Option<String> {
    Some(template::as_text(&*template::lookup(vars, name)?).into_owned())
}

/// `part` stands for each of the loop's.
pub fn filled(bits: &[Bit], vars: &Vars, part: &str) -> String {
    let text = |bit: &Bit| match bit {
        Bit::Text(text) => text.clone(),
        Bit::Variable(name) => variable(vars, name).unwrap_or_default(),
        Bit::Part(_) => part.to_owned(),
    };
    bits.iter().map(text).collect()
}

/// The paragraphs of `prompt` that can be sent when no parts exist but the `possible` ones.
pub fn paragraphs(recipe: &Recipe, prompt: Prompt, possible: &[&str]) -> Vec<Vec<Bit>> {
    let is_absent =
        |bit: &Bit| matches!(bit, Bit::Part(name) if !possible.contains(&name.as_str()));
    let kept = |text: String| {
        let mut bits = bits(&text, prompt.parts());
        let has_parts = |bits: &[Bit]| bits.iter().any(|bit| matches!(bit, Bit::Part(_)));
        let had_parts = has_parts(&bits);
        bits.retain(|bit| !is_absent(bit));
        (has_parts(&bits) || !had_parts).then_some(bits)
    };
    trials::layout(recipe, prompt).into_iter().filter_map(kept).collect()
}

/// The actor's last message in its first trial. The task is the only part that is left in it.
pub fn first_briefing(recipe: &Recipe, has_task: bool) -> Vec<Bit> {
    let reasons = recipe.actor == Actor::ChainOfThought;
    let possible =
        Vec::from_iter(has_task.then_some("task").into_iter().chain(reasons.then_some("format")));
    let mut all = Vec::new();
    for paragraph in paragraphs(recipe, Prompt::Actor, &possible) {
        if !all.is_empty() {
            push(&mut all, Bit::Text("\n\n".into()));
        }
        for bit in paragraph {
            let format = || Bit::Text(prompts::CHAIN_OF_THOUGHT.said_in(recipe.language).into());
            push(&mut all, if bit == Bit::Part("format".into()) { format() } else { bit });
        }
    }
    all
}

/// The system message, the turns and the prompt, without those that are never sent.
pub fn turns(recipe: &Recipe) -> Vec<(Voice, &str)> {
    let turns = recipe.messages.iter().map(|turn| (turn.role, turn.content.as_str()));
    let earlier = [(Voice::System, recipe.system.as_str())].into_iter().chain(turns);
    let earlier = earlier.filter(|(_, text)| !text.trim().is_empty());
    earlier.chain([(Voice::User, recipe.prompt.as_str())]).collect()
}

/// The variable that is all of a turn, if some case has a conversation in it.
pub fn conversation<'a>(recipe: &Recipe, (voice, text): (Voice, &'a str)) -> Option<&'a str> {
    let name = template::sole_variable(text).filter(|_| voice == Voice::User)?;
    let mut values = recipe.cases.iter().filter_map(|case| template::lookup(&case.vars, name));
    values.any(|value| is_conversation(&value)).then_some(name)
}

/// A stretch of a template with logic.
pub enum Chunk<'a> {
    Text(String),
    /// A variable, an expression or a statement, as it was written.
    Tag(&'a str, Vec<Word<'a>>),
}

/// Comments and `raw` are gone, and so is the white space that a tag's dash takes. Engines differ
/// in all three.
pub fn chunks<'a>(text: &'a str, vars: &Vars) -> Vec<Chunk<'a>> {
    let parts = template::read(text, vars);
    let is_dashed = |at: Option<usize>, side: fn(&str) -> bool| {
        let part = at.and_then(|at| parts.get(at)).map(|(part, _)| *part);
        matches!(part, Some(Part::Expression(tag) | Part::Statement(tag) | Part::Comment(tag)) if side(tag))
    };
    let mut chunks = Vec::new();
    for (at, (part, words)) in parts.iter().enumerate() {
        let mut text = match *part {
            Part::Comment(_) => continue,
            Part::Statement(tag) if template::keyword(tag).ends_with("raw") => continue,
            Part::Raw(text) => text,
            Part::Plain(piece) if !matches!(piece, Piece::Variable { .. }) => text_of(piece),
            tag => {
                chunks.push(Chunk::Tag(tag.source(), words.clone()));
                continue;
            }
        };
        if is_dashed(at.checked_sub(1), |tag| tag[..tag.len() - 2].ends_with('-')) {
            text = text.trim_start();
        }
        if is_dashed(Some(at + 1), |tag| tag[2..].starts_with('-')) {
            text = text.trim_end();
        }
        match chunks.last_mut() {
            Some(Chunk::Text(earlier)) => *earlier += text,
            _ => chunks.push(Chunk::Text(text.into())),
        }
    }
    chunks
}

/// The template that Jinja2 and Nunjucks both read as `text`, whatever stands beside it.
pub fn as_template(text: &str) -> String {
    let (mut out, mut chars) = (String::new(), text.chars().peekable());
    while let Some(c) = chars.next() {
        match (c, chars.peek().copied()) {
            ('{', None | Some('{' | '%' | '#' | '\r')) => out += "{{ '{' }}",
            // Nunjucks refuses the end of a comment that never began.
            ('#', Some('}')) => out += "{{ '#' }}",
            // Jinja2 would make it a line feed.
            ('\r', _) => out += r"{{ '\r' }}",
            _ => out.push(c),
        }
    }
    out
}

/// If a case's system turn is to go first, how many of the [`turns`] it moves past.
pub fn turns_after_system(recipe: &Recipe) -> Option<usize> {
    let turns = turns(recipe);
    let converses = turns.iter().any(|turn| conversation(recipe, *turn).is_some());
    let may_be = |(voice, text): &(Voice, &str)| {
        *voice == Voice::User && template::sole_variable(text).is_some()
    };
    turns
        .iter()
        .position(may_be)
        .filter(|at| *at > 0 && converses && recipe.leaves_system_to_cases())
}

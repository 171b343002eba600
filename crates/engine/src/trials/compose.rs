//! Filling a role's prompt with the loop's parts, and noting where each one went.

use reflexion_core::recipe::Recipe;
use reflexion_core::recipe::prompts::{self, Prompt};
use reflexion_core::recipe::template::{self, Piece};
use reflexion_core::record::{ChatMessage, Part, Speaker};

/// `parts` are those that exist at this point. A paragraph whose parts are all absent is left out.
/// A part that an edited prompt does not place keeps its default paragraph, in front, so a prompt
/// can be as short as "Be blunt." and the role still gets its material.
pub(super) fn compose(recipe: &Recipe, prompt: Prompt, parts: &[(&str, String)]) -> ChatMessage {
    let mut message = ChatMessage::new(Speaker::User, "");
    filled(recipe, prompt, parts).into_iter().for_each(|paragraph| append(&mut message, paragraph));
    message
}

/// As [`compose`], for a prompt whose `{{task}}` is the actor's `briefing`. A paragraph that starts
/// with "Thought:" is sent as the model's own turn, so that a worked example reads as a conversation.
pub(super) fn around(
    briefing: &ChatMessage,
    recipe: &Recipe,
    prompt: Prompt,
    parts: &[(&str, String)],
) -> Vec<ChatMessage> {
    let parts = [parts, &[("task", briefing.content.clone())]].concat();
    let mut messages: Vec<ChatMessage> = Vec::new();
    for mut paragraph in filled(recipe, prompt, &parts) {
        let is_ours = paragraph.parts.is_empty() && paragraph.content.starts_with("Thought:");
        paragraph.role = if is_ours { Speaker::Assistant } else { Speaker::User };
        paragraph.parts = (paragraph.parts.into_iter())
            .flat_map(|part| match &*part.name {
                "task" => shifted(&briefing.parts, part.span.start),
                _ => vec![part],
            })
            .collect();
        match messages.last_mut().filter(|last| last.role == paragraph.role) {
            Some(last) => append(last, paragraph),
            None => messages.push(paragraph),
        }
    }
    messages
}

/// Adds `more` as a further paragraph.
pub(super) fn append(message: &mut ChatMessage, more: ChatMessage) {
    if !message.content.is_empty() {
        message.content += "\n\n";
    }
    message.parts.extend(shifted(&more.parts, message.content.len()));
    message.content += &more.content;
}

fn shifted(parts: &[Part], by: usize) -> Vec<Part> {
    let moved = |Part { name, span }: &Part| Part {
        name: name.clone(),
        span: (span.start + by..span.end + by).into(),
    };
    parts.iter().map(moved).collect()
}

/// Every paragraph that `prompt` can have, in order, as a template.
pub fn layout(recipe: &Recipe, prompt: Prompt) -> Vec<String> {
    let own = recipe.template(prompt).replace("\r\n", "\n");
    let placed = |name: &str| template::placed(&own).any(|used| used == name);
    let unplaced = paragraphs(recipe.default_template(prompt))
        .filter(|paragraph| template::placed(paragraph).any(|name| !placed(name)))
        // The summary's instruction mentions its size, and is no material.
        .filter(|paragraph| paragraph.ends_with("}}"));

    let mut all: Vec<&str> = unplaced.chain(paragraphs(&own)).collect();
    if prompt == Prompt::Actor {
        let task = all.iter().position(|text| template::placed(text).any(|n| n == "task"));
        let extras = paragraphs(prompts::ACTOR_EXTRAS.said_in(recipe.language));
        let extras = extras.filter(|text| !template::placed(text).any(placed));
        all.splice(task.unwrap_or(0)..task.unwrap_or(0), extras);
    }
    all.into_iter().map(String::from).collect()
}

/// A message for each paragraph.
fn filled(recipe: &Recipe, prompt: Prompt, parts: &[(&str, String)]) -> Vec<ChatMessage> {
    let part = |name: &str| parts.iter().find(|(part, _)| *part == name).map(|(_, text)| text);
    let is_wanted = |paragraph: &&str| {
        let mut names = template::placed(paragraph).filter(|name| prompt.parts().contains(name));
        names.next().is_none_or(|first| part(first).is_some() || names.any(|n| part(n).is_some()))
    };

    let fill = |paragraph: &str| {
        let mut message = ChatMessage::new(Speaker::User, "");
        let ChatMessage { content, parts: marks, .. } = &mut message;
        for piece in template::pieces(paragraph) {
            match piece {
                Piece::Text(text) => *content += text,
                Piece::Escape => *content += "{{",
                Piece::Backslash => {}
                Piece::Variable { name, .. } if prompt.parts().contains(&name) => {
                    let Some(text) = part(name) else { continue };
                    let span = (content.len()..content.len() + text.len()).into();
                    marks.push(Part { name: name.to_owned(), span });
                    *content += text;
                }
                Piece::Variable { source, .. } => {
                    *content += &template::fill_from(source, &recipe.cases[0].vars);
                }
            }
        }
        message
    };
    layout(recipe, prompt).iter().map(String::as_str).filter(is_wanted).map(fill).collect()
}

fn paragraphs(template: &str) -> impl Iterator<Item = &str> {
    template.trim_end().split("\n\n")
}

/// `body` after `preamble`, if there is one.
pub(super) fn joined(preamble: &str, body: &str) -> String {
    if preamble.is_empty() { body.to_owned() } else { format!("{preamble}\n\n{body}") }
}

/// One item a line, or nothing if there are none.
pub(super) fn bullets<'a>(items: impl Iterator<Item = &'a str>) -> Option<String> {
    let lines: Vec<String> = items.map(|item| format!("- {item}")).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// The parts that exist.
pub(super) fn present<const N: usize>(
    parts: [(&'static str, Option<String>); N],
) -> Vec<(&'static str, String)> {
    parts.into_iter().filter_map(|(name, text)| Some((name, text?))).collect()
}

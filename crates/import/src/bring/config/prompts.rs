//! `prompts`: texts, chats, and files of those.

use reflexion_core::recipe::json;
use reflexion_core::text::Message;
use serde_json::Value;

use super::providers::Provider;
use super::refs;
use crate::bring::chat::Chat;
use crate::bring::spot::Spot;
use crate::bring::{Reader, ends_in, templates};

/// Beside the first, so that each has an arm in Compare.
const MAX_WORDINGS: usize = 23;
const FILES: &str = ".txt .md .j2 .json .jsonl .yaml .yml .csv";

pub struct Wording {
    /// What the notes call it.
    label: String,
    pub chat: Chat,
}

pub fn read(
    prompts: &Spot,
    provider: &mut Provider,
    reader: &mut Reader,
) -> Result<Vec<Wording>, Message> {
    let is_chat = |spot: &Spot| spot.value()[0]["role"].is_string();
    let written = match prompts.value() {
        Value::Null => vec![prompts.remade("{{prompt}}".into())],
        _ if is_chat(prompts) => vec![prompts.clone()],
        // Each key is a prompt, and its value a label.
        Value::Object(keys) if text_in(prompts).is_none() => {
            let entry = |(raw, label): (&String, &Value)| {
                prompts.key(raw).remade(serde_json::json!({ "raw": raw, "label": label }))
            };
            keys.iter().map(entry).collect()
        }
        _ => prompts.items(),
    };
    let mut wordings = Vec::new();
    for (at, spot) in written.iter().enumerate() {
        let Ok(spot) = refs::followed(spot, reader)? else { continue };
        let label = spot.value()["label"].as_str();
        if label.is_some() {
            reader.notes.left("prompts.label");
        }
        if !spot.value()["config"].is_null() {
            reader.secrets.learn("", &spot.value()["config"]);
            match at {
                0 => provider.configure(&spot.key("config"), reader)?,
                _ => reader.notes.left(&spot.key("config").name()),
            }
        }
        let sources = match text_in(&spot) {
            Some(text) => sources(&text, reader)?,
            None if is_chat(&spot) => vec![spot.clone()],
            None => return Err(spot.refuse(Message::new("bring.want-prompt"))),
        };
        for source in sources {
            if let Some(chat) = chat(&source, reader)? {
                let label = label.map_or_else(|| opening(&chat), String::from);
                wordings.push(Wording { label, chat });
            }
        }
    }
    Ok(wordings)
}

fn opening(chat: &Chat) -> String {
    let text = if chat.system.is_empty() { &chat.prompt } else { &chat.system };
    // By words, so that a key is whole when it is looked for.
    let words: Vec<_> = text.split_whitespace().take(6).collect();
    format!("“{}…”", words.join(" "))
}

/// Where a prompt's text or path stands.
fn text_in(prompt: &Spot) -> Option<Spot> {
    let places = ["raw", "content", "id"].map(|key| prompt.key(key));
    [prompt.clone()].into_iter().chain(places).find(|spot| spot.value().is_string())
}

/// The prompt itself, or those in the files that it names.
fn sources(spot: &Spot, reader: &mut Reader) -> Result<Vec<Spot>, Message> {
    let text = spot.value().as_str().unwrap_or_default().trim();
    let names_file = ends_in(text, FILES) || ends_in(refs::with_function(text).0, refs::CODE);
    let is_elsewhere =
        ["portkey://", "langfuse://", "helicone://"].iter().any(|it| text.starts_with(it));
    let is_bare_path = names_file && !text.contains(char::is_whitespace) && !text.contains("{{");
    let path = match refs::file_path(spot.value()) {
        Some(path) => path,
        None if text.starts_with("exec:") => "exec://",
        None if is_elsewhere || is_bare_path => text,
        None => return Ok(vec![spot.clone()]),
    };
    let mut sources = Vec::new();
    for at in refs::files(path, reader)? {
        let (name, text) = (reader.files.file(at).name, reader.files.text(at)?);
        reader.spend(text.len())?;
        let lines: Vec<_> = text.lines().zip(1..).collect();
        let part = |lines: &[(&str, usize)]| {
            let text = Vec::from_iter(lines.iter().map(|line| line.0)).join("\n");
            let line = lines.first()?.1;
            (!text.trim().is_empty()).then(|| Spot::made(name, Some(line), text.trim().into()))
        };
        match () {
            _ if ends_in(name, ".txt") => {
                sources.extend(lines.split(|line| line.0.trim() == "---").filter_map(part))
            }
            _ if ends_in(name, ".jsonl") => sources.extend(lines.chunks(1).filter_map(part)),
            _ if ends_in(name, ".yaml .yml") && !text.contains("\n{%") => {
                sources.push(reader.files.data(at)?)
            }
            _ if ends_in(name, ".csv") => reader.notes.left(name),
            _ => sources.push(Spot::made(name, None, text.trim_end().into())),
        }
    }
    Ok(sources)
}

/// `None` if a part of it is missing or cannot be carried over.
fn chat(source: &Spot, reader: &mut Reader) -> Result<Option<Chat>, Message> {
    let messages = match source.value().as_str() {
        Some(text) if is_chat_text(text) => {
            let parsed = match text.trim_start().starts_with('[') {
                true => json::parse(&templates::with_dumps_quoted(text)),
                false => crate::yaml::read_plain(text).map(|document| document.value),
            };
            match parsed {
                Ok(messages) => source.remade(messages),
                Err(_) if text.contains("{%") => {
                    reader.notes.add(Message::new("bring.turns-from-loop"));
                    return Ok(None);
                }
                Err(cause) => {
                    let problem = Message::new("bring.chat-prompt").with_message("cause", cause);
                    return Err(source.refuse(problem));
                }
            }
        }
        Some(text) => return Ok(Some(Chat::of_prompt(templates::from_whole_prompt(text)))),
        None if source.value().is_array() => source.clone(),
        // promptfoo sends other data as its JSON.
        None => {
            return Ok(Some(Chat::of_prompt(templates::from_nunjucks(
                &source.value().to_string(),
            ))));
        }
    };
    let Some(messages) = with_files(messages, reader)? else { return Ok(None) };
    Chat::read(None, &messages, templates::from_nunjucks, &mut reader.notes).map(Some)
}

fn is_chat_text(text: &str) -> bool {
    let opening: String = text.chars().filter(|c| !c.is_whitespace()).take(6).collect();
    opening == "-role:"
        || (opening.starts_with("[{\"") || opening.starts_with("[{%")) && text.contains("\"role\"")
}

/// With the text of each file that a message gives as its content.
fn with_files(messages: Spot, reader: &mut Reader) -> Result<Option<Spot>, Message> {
    let (mut filled, mut is_whole, mut is_changed) = (messages.value().clone(), true, false);
    let turns = filled.as_array_mut().into_iter().flatten();
    for content in turns.filter_map(|turn| turn.get_mut("content")) {
        let Some(path) = refs::file_path(content) else { continue };
        match refs::files(path, reader)?.first() {
            Some(at) => {
                let text = reader.files.text(*at)?;
                reader.spend(text.len())?;
                (*content, is_changed) = (text.trim_end().into(), true);
            }
            None => is_whole = false,
        }
    }
    Ok(is_whole.then(|| if is_changed { messages.remade(filled) } else { messages }))
}

/// Writes the first, and gives the other wordings of its last turn.
pub fn write_into(wordings: Vec<Wording>, recipe: &mut Value, reader: &mut Reader) -> Vec<String> {
    let mut wordings = wordings.into_iter();
    let first = wordings.next().map(|first| first.chat).unwrap_or_default();
    let mut others: Vec<String> = Vec::new();
    for Wording { label, chat } in wordings {
        let is_known = |known: &String| known.trim() == chat.prompt.trim();
        if (&chat.system, &chat.turns) != (&first.system, &first.turns) {
            reader.notes.name(Message::new("bring.other-chat"), &label);
        } else if others.len() == MAX_WORDINGS {
            let note = Message::new("bring.many-prompts").with("limit", MAX_WORDINGS + 1);
            reader.notes.name(note, &label);
        } else if !is_known(&first.prompt) && !others.iter().any(is_known) {
            others.push(chat.prompt);
        }
    }
    first.write_into(recipe);
    others
}

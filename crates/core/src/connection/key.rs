//! An API key, and taking it out of anything that a server sends back.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::record::Reply;
use crate::text::Message;

const MASK: &str = "[key]";
/// Anything shorter is a dummy, such as `ollama`, and may well be a word in an honest answer.
const SECRET_LENGTH: usize = 8;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Key(String);

impl Key {
    pub(super) fn new(text: &str) -> Result<Self, Message> {
        let text = text.trim();
        if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            Ok(Self(text.to_owned()))
        } else {
            Err(Message::new("client.key.characters"))
        }
    }

    /// Only a request for its own base URL may carry this.
    pub(super) fn reveal(&self) -> Option<&str> {
        Some(self.0.as_str()).filter(|key| !key.is_empty())
    }

    /// The order in which keys are taken out: the longer first, since it may hold the other.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        other.0.len().cmp(&self.0.len())
    }

    /// `text` without the key, however it is escaped. A short key is only taken as a whole word.
    pub fn hide(&self, text: &str) -> String {
        let bytes = text.as_bytes();
        let in_word = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
        let (mut hidden, mut copied, mut at) = (String::new(), 0, 0);
        while at < bytes.len() {
            let alone = |end: &usize| !in_word(at.wrapping_sub(1)) && !in_word(*end);
            match self.end(bytes, at).filter(|end| self.0.len() >= SECRET_LENGTH || alone(end)) {
                Some(end) => {
                    hidden.extend([&text[copied..at], MASK]);
                    (copied, at) = (end, end);
                }
                None => at += 1,
            }
        }
        hidden + &text[copied..]
    }

    /// As [`Key::hide`], for text in which a dummy key is more likely a word than an echo.
    pub fn hide_secret(&self, text: &str) -> String {
        if self.0.len() >= SECRET_LENGTH { self.hide(text) } else { text.to_owned() }
    }

    /// How much of a `text` that will go on is sure not to hold a start of the key: all but as many
    /// words at its end as the key has.
    pub fn settled(&self, text: &str) -> usize {
        if self.0.len() < SECRET_LENGTH {
            return text.len();
        }
        let is_foreign = |byte: u8| !matches!(byte, b' '..=b'~');
        let floor = text.bytes().rposition(is_foreign).map_or(0, |at| at + 1);
        let space = text[floor..].rmatch_indices(' ').nth(self.0.matches(' ').count());
        floor + space.map_or(0, |(at, _)| at + 1)
    }

    /// Takes the key out of a reply, which will be stored and shared. Says whether it was there.
    pub fn hide_in_reply(&self, reply: &mut Reply) -> bool {
        let mut texts = vec![&mut reply.text, &mut reply.reasoning];
        texts.extend(&mut reply.finish_reason);
        let mut found = false;
        for call in &mut reply.tool_calls {
            texts.extend([&mut call.id, &mut call.name, &mut call.arguments]);
            call.extra.retain(|name, value: &mut Value| {
                let field = format!("{name} {value}");
                let clean = self.hide_secret(&field) == field;
                found |= !clean;
                clean
            });
        }
        for text in texts {
            let hidden = self.hide_secret(text);
            found |= hidden != *text;
            *text = hidden;
        }
        found
    }

    /// Where the key ends, if it starts at `start`.
    fn end(&self, text: &[u8], start: usize) -> Option<usize> {
        let key = self.reveal()?;
        if text[start..].starts_with(key.as_bytes()) {
            return Some(start + key.len());
        }
        key.bytes().try_fold(start, |at, byte| Some(at + spelling(&text[at..], byte)?))
    }
}

/// The length of `byte` at the start of `text`: plain, or escaped for JSON or a URL.
fn spelling(text: &[u8], byte: u8) -> Option<usize> {
    // JSON inside a JSON string doubles the backslashes, so there can be several.
    let slashes = text.iter().take(7).take_while(|&&next| next == b'\\').count();
    let is_hex = |digits: &[u8]| {
        str::from_utf8(digits).is_ok_and(|digits| u8::from_str_radix(digits, 16) == Ok(byte))
    };
    match &text[slashes..] {
        [b'u', b'0', b'0', a, b, ..] if slashes > 0 && is_hex(&[*a, *b]) => Some(slashes + 5),
        [b'%', a, b, ..] if is_hex(&[*a, *b]) => Some(slashes + 3),
        [next, ..] if *next == byte => Some(slashes + 1),
        _ => (byte == b'\\' && slashes > 0).then_some(slashes),
    }
}

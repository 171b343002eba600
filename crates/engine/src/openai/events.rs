//! From the bytes of a response to its JSON events, however the bytes are split.
//!
//! A standard reader of server-sent events would drop what real servers send: an `error:` line, an
//! event with no blank line after it, and a body that is no stream at all.

use std::mem::take;

use serde_json::Value;

use super::MAX_PIECE_BYTES;

pub(super) enum Event {
    Data(Value),
    /// The text of an `error:` line or of an event named `error`.
    Error(String),
    /// Data that starts as JSON and is not: part of the reply is lost.
    Garbled(String),
    Done,
    /// The whole of a body that was not a stream of events.
    Plain(String),
    Overflow,
}

#[derive(Default)]
pub(super) struct Decoder {
    line: Vec<u8>,
    after_cr: bool,
    /// The lines so far of an event that has several.
    data: String,
    named_error: bool,
    streaming: bool,
    plain: String,
    /// The first half of a character that the last event ended on.
    half: Option<String>,
    events: Vec<Event>,
}

impl Decoder {
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Event> {
        for &byte in bytes {
            match byte {
                b'\n' if self.after_cr => {}
                b'\n' | b'\r' => self.end_line(),
                _ => self.line.push(byte),
            }
            self.after_cr = byte == b'\r';
            if self.line.len() + self.data.len() + self.plain.len() > MAX_PIECE_BYTES {
                self.events.push(Event::Overflow);
                break;
            }
        }
        take(&mut self.events)
    }

    /// What is left when no more bytes will come.
    pub fn finish(mut self) -> Vec<Event> {
        self.end_line();
        self.end_event();
        // Half an event at the very end is a cut stream, not a garbled one.
        self.events.retain(|event| !matches!(event, Event::Garbled(_)));
        if !self.plain.is_empty() {
            self.events.push(Event::Plain(self.plain));
        }
        self.events
    }

    fn end_line(&mut self) {
        let line = take(&mut self.line);
        let line = String::from_utf8_lossy(&line);
        let line = line.strip_prefix('\u{feff}').unwrap_or(&line);
        if line.trim().is_empty() {
            return self.end_event();
        }
        // A document stays one, even if a line in it looks like a field.
        if self.plain.starts_with(['{', '[', '<']) {
            return self.plain.extend([line, "\n"]);
        }
        match line.split_once(':').map(|(field, value)| (field, value.trim())) {
            Some(("data", value)) => self.add_data(value),
            Some(("error", value)) => self.events.push(Event::Error(value.to_owned())),
            Some(("event", name)) => self.named_error = name == "error",
            Some(("" | "id" | "retry", _)) => {}
            // A proxy that fails in mid-stream writes its error with no field name.
            _ if self.streaming => self.events.extend(self_contained(line).map(Event::Data)),
            _ => self.plain.extend([line.trim_start(), "\n"]),
        }
    }

    fn add_data(&mut self, value: &str) {
        self.streaming = true;
        self.plain.clear();
        if value == "[DONE]" {
            self.end_event();
            return self.events.push(Event::Done);
        }
        // Not waiting for the blank line also serves the servers that leave it out.
        if self.data.is_empty() && !self.named_error {
            match self.parse(value) {
                Some(event) => return self.events.push(Event::Data(event)),
                None if !value.starts_with(['{', '[']) => return,
                None => {}
            }
        }
        self.data.extend([value, "\n"]);
    }

    fn end_event(&mut self) {
        let data = take(&mut self.data);
        if take(&mut self.named_error) {
            self.events.push(Event::Error(data));
        } else if !data.is_empty() {
            let event = self.parse(&data).map_or(Event::Garbled(data), Event::Data);
            self.events.push(event);
        }
    }

    fn parse(&mut self, text: &str) -> Option<Value> {
        self_contained(text).or_else(|| {
            let mut half = self.half.clone();
            let value = self_contained(&mend_surrogates(text, &mut half))?;
            self.half = half;
            Some(value)
        })
    }
}

fn self_contained(text: &str) -> Option<Value> {
    serde_json::from_str(text).ok()
}

/// A server that counts in UTF-16 can end one event on `\ud83d` and start the next on `\ude42`,
/// and neither parses. This holds the first half back and puts it before the second.
fn mend_surrogates(mut text: &str, half: &mut Option<String>) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut mended = String::new();
    while let Some(at) = text.find('\\') {
        let (before, escape) = text.split_at(at);
        mended += before;
        let length = match unit(escape) {
            Some(0xD800..0xDC00) => {
                *half = Some(escape[..6].to_owned());
                6
            }
            Some(0xDC00..0xE000) => {
                mended += &half.take().map_or("\u{fffd}".into(), |half| half + &escape[..6]);
                6
            }
            _ => {
                let length = if escape.starts_with("\\\\") { 2 } else { 1 };
                mended += &escape[..length];
                length
            }
        };
        text = &escape[length..];
    }
    mended + text
}

//! What the person is told of a file's encoding, which they can see in the preview and overrule.

use encoding_rs::{EUC_KR, Encoding, UTF_8};
use reflexion_core::cases::{Choices, ENCODINGS};
use reflexion_core::text::{Message, unix_lines};

use super::notes::{Notes, short};
use crate::decode::{Decoded, Flaw, decode, guess, line_after};

/// What Windows calls the superset of EUC-KR that `encoding_rs` decodes.
const KOREAN: &str = "CP949";

pub struct Text {
    /// With `\n` line ends.
    pub content: String,
    /// One of [`ENCODINGS`].
    pub encoding: &'static str,
    /// Why it gives no cases in this encoding.
    pub fault: Option<Message>,
}

pub fn read(bytes: &[u8], choices: &Choices, notes: &mut Notes) -> Result<Text, Message> {
    let chosen = choices.encoding.as_deref();
    let Decoded { text, encoding, flaw } = match chosen {
        // Some programs write a mark and then another encoding, so the person overrules that too.
        Some(name) => {
            decode(&bytes[Encoding::for_bom(bytes).map_or(0, |mark| mark.1)..], named(name)?)
        }
        None => decode(bytes, guess(bytes, choices.country.as_deref())),
    }?;
    let name = if encoding == EUC_KR { KOREAN } else { encoding.name() };
    // The output encoding of UTF-16 is UTF-8 too, and only a byte order mark leads to UTF-16.
    if chosen.is_none() && encoding.output_encoding() != UTF_8 {
        let line =
            line_after(&String::from_utf8_lossy(&bytes[..Encoding::utf8_valid_up_to(bytes)]));
        notes.add(Message::new("cases.note.encoding").with("line", line).with("encoding", name));
    }
    let fault = flaw.map(|flaw| match flaw {
        Flaw::ZeroByte { line } => Message::new("cases.file.binary").with("line", line),
        Flaw::NotInEncoding { line } => {
            Message::new("cases.encoding.broken").with("line", line).with("encoding", name)
        }
    });
    // A second mark comes from saving twice; U+001A is how DOS ended a file.
    let content = unix_lines(text.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}'));
    Ok(Text { content, encoding: name, fault })
}

fn named(name: &str) -> Result<&'static Encoding, Message> {
    let found = match name {
        KOREAN => Some(EUC_KR),
        _ => Encoding::for_label(name.as_bytes()).filter(|_| ENCODINGS.contains(&name)),
    };
    found.ok_or_else(|| Message::new("cases.encoding.unknown").with("name", short(name)))
}

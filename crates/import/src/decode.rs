//! From a file's bytes to its text. `chardetng` does all the guessing, and `encoding_rs` all the
//! decoding.

#[cfg(test)]
mod tests;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use reflexion_core::file::too_large;
use reflexion_core::text::Message;

/// The detector is slow, so it is given this much from the first byte that is not ASCII.
const SAMPLE_BYTES: usize = 256 << 10;

pub(crate) struct Decoded {
    /// Without its byte order mark, and with its line ends as they were.
    pub text: String,
    pub encoding: &'static Encoding,
    pub flaw: Option<Flaw>,
}

/// Why the text cannot be what its author wrote.
pub(crate) enum Flaw {
    ZeroByte { line: usize },
    NotInEncoding { line: usize },
}

/// The text of a recipe, a run, a hand-in or a document. Nobody is shown these before they are used,
/// so their encoding is never guessed: it is UTF-8, or what a byte order mark says.
pub fn text(bytes: &[u8]) -> Result<String, Message> {
    let Decoded { text, encoding, flaw } = decode(bytes, UTF_8)?;
    Err(match flaw {
        Some(Flaw::ZeroByte { .. }) => Message::new("file.binary"),
        Some(Flaw::NotInEncoding { line }) if encoding == UTF_8 => {
            Message::new("file.not-utf8").with("line", line)
        }
        Some(Flaw::NotInEncoding { line }) => Message::new("file.bad-utf16").with("line", line),
        None if text.trim().is_empty() => Message::new("file.empty"),
        None => return Ok(text),
    })
}

/// A byte order mark decides, or else `encoding`.
pub(crate) fn decode(bytes: &[u8], encoding: &'static Encoding) -> Result<Decoded, Message> {
    if let Some(refusal) = too_large(bytes.len()).or_else(|| other_format(bytes)) {
        return Err(refusal);
    }
    let (text, encoding, is_malformed) = encoding.decode(bytes);
    let line_of = |c| text.find(c).map(|at| line_after(&text[..at]));
    let flaw = match line_of('\0') {
        Some(line) => Some(Flaw::ZeroByte { line }),
        None if is_malformed => line_of('\u{FFFD}').map(|line| Flaw::NotInEncoding { line }),
        None => None,
    };
    Ok(Decoded { text: text.into_owned(), encoding, flaw })
}

/// A few words fit many encodings, so the detector favours those of the reader's `country`, such as `kr`.
pub(crate) fn guess(bytes: &[u8], country: Option<&str>) -> &'static Encoding {
    // It judges a letter by its neighbours, so the sample begins a little early.
    let rest = &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(16)..];
    let sample = &rest[..rest.len().min(SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == rest.len());
    detector.guess(country.map(str::as_bytes), Utf8Detection::Allow)
}

/// Names what people bring by mistake, which would otherwise only be "not text".
fn other_format(bytes: &[u8]) -> Option<Message> {
    Some(match bytes {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Message::new("file.zip"),
        [0x1F, 0x8B, ..] => Message::new("file.gzip"),
        [0x89, b'P', b'N', b'G', ..] | [0xFF, 0xD8, 0xFF, ..] => Message::new("file.image"),
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Message::new("file.utf32"),
        _ if bytes.starts_with(b"%PDF-") || bytes.starts_with(b"{\\rtf") => {
            Message::new("file.formatted")
        }
        _ => return None,
    })
}

/// The line on which the character after `read` stands. Old Mac files end a line with a lone CR.
pub(crate) fn line_after(read: &str) -> usize {
    1 + read.matches(['\r', '\n']).count() - read.matches("\r\n").count()
}

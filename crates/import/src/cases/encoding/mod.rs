//! From bytes to text with `\n` line ends: by byte order mark, then as Unicode, then by a guess.

mod guess;

use encoding_rs::{EUC_KR, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::notes::{Notes, short};
use reflexion_core::cases::ENCODINGS;
use reflexion_core::text::Message;

/// What Windows calls the superset of EUC-KR that `encoding_rs` decodes.
const KOREAN: &str = "CP949";
const SAMPLE_BYTES: usize = 256 << 10;

pub struct Decoded {
    pub text: String,
    pub encoding: &'static str,
    /// Some bytes were not in the encoding, and show as U+FFFD.
    pub fault: Option<Message>,
}

pub fn decode(bytes: &[u8], chosen: Option<&str>, notes: &mut Notes) -> Result<Decoded, Message> {
    let marked = Encoding::for_bom(bytes);
    let bytes = &bytes[marked.map_or(0, |(_, length)| length)..];
    let encoding = match (chosen, marked) {
        (Some(name), _) => named(name)?,
        (None, Some((encoding, _))) => encoding,
        (None, None) => unicode(bytes).unwrap_or_else(|| {
            let guess = guess::guess(bytes);
            notes.add(Message::new("cases.note.encoding").with("encoding", name_of(guess)));
            guess
        }),
    };

    let (text, malformed) = encoding.decode_without_bom_handling(bytes);
    // A second mark comes from saving twice; U+001A is how DOS ended a file.
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}');
    let text = unix_lines(text);
    let line_of = |c| text.find(c).map(|at| 1 + text[..at].matches('\n').count());
    let encoding = name_of(encoding);
    let fault = match (line_of('\0'), line_of('\u{FFFD}').filter(|_| malformed)) {
        (Some(line), _) => Some(Message::new("cases.file.binary").with("line", line)),
        (_, Some(line)) => Some(
            Message::new("cases.encoding.broken").with("line", line).with("encoding", encoding),
        ),
        _ => None,
    };
    Ok(Decoded { text, encoding, fault })
}

pub fn unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn named(name: &str) -> Result<&'static Encoding, Message> {
    let found = match name {
        KOREAN => Some(EUC_KR),
        _ => Encoding::for_label(name.as_bytes()).filter(|_| ENCODINGS.contains(&name)),
    };
    found.ok_or_else(|| Message::new("cases.encoding.unknown").with("name", short(name)))
}

fn name_of(encoding: &'static Encoding) -> &'static str {
    if encoding == EUC_KR { KOREAN } else { encoding.name() }
}

fn unicode(bytes: &[u8]) -> Option<&'static Encoding> {
    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    // Whatever its language, a table or JSON has these, and in UTF-16 each comes with a zero byte.
    let marks = |unit: fn(u8) -> [u8; 2]| {
        let is_mark = |pair: &&[u8]| b"\n\r\t,;\" ".iter().any(|mark| unit(*mark) == **pair);
        sample.chunks_exact(2).filter(is_mark).count()
    };
    let (little, big) = (marks(|byte| [byte, 0]), marks(|byte| [0, byte]));
    let controls = sample.iter().filter(|byte| **byte < b'\t').count();
    let is_wide = controls >= 2 || str::from_utf8(bytes).is_err();
    if is_wide && little > 2 * big {
        Some(UTF_16LE)
    } else if is_wide && big > 2 * little {
        Some(UTF_16BE)
    } else {
        is_utf8(bytes).then_some(UTF_8)
    }
}

/// Also with a stray byte, which is better named than allowed to garble every other character.
fn is_utf8(bytes: &[u8]) -> bool {
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().bytes().filter(|byte| *byte >= 0xC0).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    sound >= 4 * broken
}

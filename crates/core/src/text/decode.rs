//! From a file's bytes to its text, without guessing. Linked into the page, so it uses only `std`.

#[cfg(test)]
mod tests;

use crate::text::Message;

pub const MAX_FILE_BYTES: usize = 50 << 20;

/// The refusal for a file of this size, if any. Ask before reading the file into memory.
pub fn too_large(bytes: usize) -> Option<Message> {
    (bytes > MAX_FILE_BYTES).then(|| {
        // Rounded up, so that a file just over the limit is not said to be at it.
        let tenths = (bytes as u64 * 10).div_ceil(1 << 20);
        Message::new("file.too-large")
            .with("size", format_args!("{}.{}", tenths / 10, tenths % 10))
            .with("limit", MAX_FILE_BYTES >> 20)
    })
}

/// Decodes UTF-8 or UTF-16 and drops the byte order mark. Line ends are left as they are.
pub fn text(bytes: &[u8]) -> Result<String, Message> {
    if let Some(refusal) = too_large(bytes.len()).or_else(|| other_format(bytes)) {
        return Err(refusal);
    }
    let text = match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => utf8(rest),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ if is_utf16(bytes, u16::from_le_bytes) => utf16(bytes, u16::from_le_bytes),
        _ if is_utf16(bytes, u16::from_be_bytes) => utf16(bytes, u16::from_be_bytes),
        _ if bytes.contains(&0) => Err(Message::new("file.binary")),
        _ => utf8(bytes),
    }?;
    if text.contains('\0') {
        Err(Message::new("file.binary"))
    } else if text.trim().is_empty() {
        Err(Message::new("file.empty"))
    } else {
        Ok(text)
    }
}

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

fn utf8(bytes: &[u8]) -> Result<String, Message> {
    match str::from_utf8(bytes) {
        Ok(text) => Ok(text.to_owned()),
        Err(error) => {
            Err(Message::new("file.not-utf8")
                .with("line", line_after(&bytes[..error.valid_up_to()])))
        }
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Message> {
    let broken =
        |read: &str| Message::new("file.bad-utf16").with("line", line_after(read.as_bytes()));
    let mut text = String::with_capacity(bytes.len() / 2);
    for c in char::decode_utf16(units(bytes, unit)) {
        text.push(c.map_err(|_| broken(&text))?);
    }
    if bytes.len().is_multiple_of(2) { Ok(text) } else { Err(broken(&text)) }
}

fn units(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> impl Iterator<Item = u16> {
    bytes.chunks_exact(2).map(move |pair| unit([pair[0], pair[1]]))
}

/// In any language, a file's keys and punctuation make a good share of its opening ASCII, and it
/// has no control characters. Binary data and the wrong byte order fail one test or the other.
fn is_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> bool {
    let opening = || units(bytes, unit).take(512);
    let ascii = |units: &mut dyn Iterator<Item = u16>| units.filter(|unit| *unit < 0x7F).count();
    let (here, swapped) = (ascii(&mut opening()), ascii(&mut opening().map(u16::swap_bytes)));
    let has_controls = opening().any(|unit| unit < 0x20 && ![9, 10, 13].contains(&unit));
    !has_controls && here >= 2 && here > 2 * swapped && here * 8 >= opening().count()
}

/// The line on which the byte after `read` stands. Old Mac files end a line with a lone CR.
fn line_after(read: &[u8]) -> usize {
    let ends_line = |at: &usize| match read[*at] {
        b'\r' => read.get(at + 1) != Some(&b'\n'),
        byte => byte == b'\n',
    };
    1 + (0..read.len()).filter(ends_line).count()
}

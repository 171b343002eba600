//! A link's payload: `VERSION.LENGTH.BODY`. Only a worker may pack or unpack one.

pub mod address;
pub mod qr;

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

use crate::text::Message;

/// The newest link format that this build reads.
pub const VERSION: u32 = 1;
/// Of what a link holds, once decompressed.
pub const MAX_BYTES: usize = 2_000_000;
/// It ends the body, since chat programs leave a last `-` or `_` out of a link.
const END: char = 'z';

pub fn pack(text: &str) -> Result<String, Message> {
    if text.len() > MAX_BYTES { Err(too_large()) } else { Ok(wrap(text.as_bytes())) }
}

pub fn wrap(bytes: &[u8]) -> String {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::best());
    let packed = encoder.write_all(bytes).and_then(|()| encoder.finish());
    of_zlib(&packed.expect("memory can be written to"))
}

/// The payload for what has already been compressed, in zlib's format.
pub fn of_zlib(packed: &[u8]) -> String {
    let body = URL_SAFE_NO_PAD.encode(packed);
    format!("{VERSION}.{}.{body}{END}", body.len() + 1)
}

/// Line breaks inside the body and text after it, as mail adds them, are passed over.
pub fn unpack(payload: &str) -> Result<String, Message> {
    let (version, rest) = number(payload)?;
    if version > VERSION as usize {
        return Err(Message::new("link.newer").with("version", version).with("known", VERSION));
    } else if version == 0 {
        return Err(damaged());
    }
    let (length, rest) = number(rest)?;
    let rest = ["%20", "%0A", "%0D"].iter().fold(rest.to_owned(), |rest, it| rest.replace(it, " "));
    let unbroken = rest.chars().take_while(|c| !c.is_whitespace()).count();
    let body: String = rest.chars().filter(|c| !c.is_whitespace()).take(length).collect();
    inflate(&body).map_err(|cause| match unbroken < length && cause == damaged() {
        true => Message::new("link.cut-off-at").with("found", unbroken).with("length", length),
        false => cause,
    })
}

/// The number before the first full stop, and what follows that.
fn number(text: &str) -> Result<(usize, &str), Message> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    match rest.strip_prefix('.') {
        Some(rest) => Ok((digits.parse().map_err(|_| damaged())?, rest)),
        None if rest.chars().next().is_none_or(char::is_whitespace) => {
            Err(Message::new("link.cut-off"))
        }
        None => Err(damaged()),
    }
}

fn inflate(body: &str) -> Result<String, Message> {
    let packed = body.strip_suffix(END).and_then(|body| URL_SAFE_NO_PAD.decode(body).ok());
    let (packed, mut bytes) = (packed.ok_or_else(damaged)?, Vec::new());
    let mut limited = ZlibDecoder::new(&packed[..]).take(MAX_BYTES as u64 + 1);
    limited.read_to_end(&mut bytes).map_err(|_| damaged())?;
    if bytes.len() > MAX_BYTES {
        return Err(too_large());
    }
    String::from_utf8(bytes).map_err(|_| damaged())
}

fn damaged() -> Message {
    Message::new("link.damaged")
}

fn too_large() -> Message {
    Message::new("link.too-large").with("limit", MAX_BYTES / 1_000_000)
}

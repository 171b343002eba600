//! What the first bytes say: gzip, a workbook, text, or something that cannot be read.

use std::borrow::Cow;
use std::io::{self, Read};

use flate2::bufread::MultiGzDecoder;

use super::limits;
use reflexion_core::file::{MAX_FILE_BYTES, too_large};
use reflexion_core::text::Message;

pub enum Content {
    Workbook,
    Text,
}

pub fn unpack(bytes: &[u8]) -> Result<Cow<'_, [u8]>, Message> {
    if let Some(refusal) = too_large(bytes.len()) {
        return Err(refusal);
    }
    if !bytes.starts_with(&[0x1F, 0x8B]) {
        return Ok(bytes.into());
    }
    match inflate(MultiGzDecoder::new(bytes), MAX_FILE_BYTES) {
        Ok(Some(unpacked)) => Ok(unpacked.into()),
        Ok(None) => Err(limits::too_large_unpacked()),
        Err(_) => Err(Message::new("cases.file.gzip")),
    }
}

/// `None` past `limit`. A size that the archive declares is never trusted.
pub fn inflate(packed: impl Read, limit: usize) -> io::Result<Option<Vec<u8>>> {
    let mut unpacked = Vec::new();
    packed.take(limit as u64 + 1).read_to_end(&mut unpacked)?;
    Ok((unpacked.len() <= limit).then_some(unpacked))
}

pub fn content(bytes: &[u8]) -> Result<Content, Message> {
    match bytes {
        [b'P', b'K', 3, 4, ..] => Ok(Content::Workbook),
        [b'P', b'A', b'R', b'1', .., b'P', b'A', b'R', b'1'] => {
            Err(Message::new("cases.file.parquet"))
        }
        [0xD0, 0xCF, 0x11, 0xE0, ..] if is_encrypted(bytes) => {
            Err(Message::new("cases.file.password"))
        }
        [0xD0, 0xCF, 0x11, 0xE0, ..] => Err(Message::new("cases.file.xls")),
        _ => Ok(Content::Text),
    }
}

/// Excel keeps a locked workbook in the same container as an old one, under this name.
fn is_encrypted(bytes: &[u8]) -> bool {
    let name: Vec<u8> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
    bytes.windows(name.len()).any(|window| window == name)
}

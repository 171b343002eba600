use reflexion_core::file::MAX_FILE_BYTES;

use super::*;

fn wide(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

const SAMPLES: [&str; 3] =
    ["a: 1", "prompt: café 😀\r\n", "prompt: 가나다 一つ 주문을 정리해 주세요\n"];

#[test]
fn utf8_is_read_with_or_without_a_mark_and_utf16_with_one() {
    for sample in SAMPLES {
        let marked = format!("\u{feff}{sample}");
        let forms = [wide(&marked, u16::to_le_bytes), wide(&marked, u16::to_be_bytes)];
        for bytes in forms.into_iter().chain([marked.into(), sample.into()]) {
            assert_eq!(text(&bytes).as_deref(), Ok(sample), "{bytes:?}");
        }
    }
}

#[test]
fn utf16_without_a_mark_is_refused() {
    for sample in SAMPLES {
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(text(&wide(sample, unit)), Err(Message::new("file.binary")), "{sample}");
        }
    }
}

#[test]
fn a_bad_byte_is_refused_with_its_line() {
    for bytes in
        [&b"a\nb\ncaf\xE9"[..], b"a\r\nb\r\n\x93x", b"a\rb\r\xE9", b"\xEF\xBB\xBF\n\n\xED\x95"]
    {
        assert_eq!(
            text(bytes).unwrap_err().to_string(),
            "Line 3 has a character that is not in UTF-8. Save the file as UTF-8 and open it again."
        );
    }
    for bytes in [&b"\xFF\xFEa\0\n\0\x3D\xD8b\0"[..], b"\xFF\xFEa\0\n\0b"] {
        assert_eq!(text(bytes), Err(Message::new("file.bad-utf16").with("line", 2)));
    }
}

#[test]
fn what_is_not_text_is_named() {
    for (bytes, code) in [
        (&b""[..], "file.empty"),
        (b" \r\n", "file.empty"),
        (b"\xEF\xBB\xBF", "file.empty"),
        (b"\xFF\xFE", "file.empty"),
        (b"PK\x03\x04\x14\0", "file.zip"),
        (b"\x1F\x8B\x08\0", "file.gzip"),
        (b"\x89PNG\r\n\x1A\n", "file.image"),
        (b"%PDF-1.7", "file.formatted"),
        (b"{\\rtf1\\ansi prompt: x}", "file.formatted"),
        (b"\xFF\xFE\0\0a\0\0\0", "file.utf32"),
        (b"\0\0\0\0", "file.binary"),
        (b"prompt: a\0b and more", "file.binary"),
        (b"\xEF\xBB\xBFa\0", "file.binary"),
    ] {
        assert_eq!(text(bytes), Err(Message::new(code)), "{bytes:?}");
        assert!(reflexion_core::text::has_code(code), "{code}");
    }
}

#[test]
fn the_size_limit_is_exact() {
    assert_eq!(too_large(MAX_FILE_BYTES), None);
    assert_eq!(
        text(&vec![b'a'; MAX_FILE_BYTES + 1]).unwrap_err().to_string(),
        "This file is 50.1 MB; the limit is 50 MB. Split it into smaller files."
    );
}

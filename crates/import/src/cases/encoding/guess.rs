//! Which older encoding a file is in. `chardetng` is made for whole pages: given a few words, it
//! takes 서울 for Cyrillic and £5 for Polish. So the usual encodings get the benefit of the doubt.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, SHIFT_JIS};

use super::SAMPLE_BYTES;

/// With more bytes outside ASCII than this, the detector needs no help.
const FEW: usize = 40;

pub fn guess(bytes: &[u8]) -> &'static Encoding {
    // A little of what comes before, since the detector judges a letter by its neighbours.
    let rest = &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(16)..];
    let sample = &rest[..rest.len().min(SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == rest.len());
    let guess = detector.guess(None, Utf8Detection::Deny);
    if sample.iter().filter(|byte| !byte.is_ascii()).count() > FEW {
        return guess;
    }

    let is_hangul = |code: &[u8]| matches!(code, [0xB0..=0xC8, 0xA1..=0xFE]);
    let is_kana_or_kanji = |code: &[u8]| matches!(code, [0x81..=0x98, _]);
    if guess.is_single_byte() && reads_well(sample, EUC_KR, is_hangul) {
        EUC_KR
    } else if guess.is_single_byte() && reads_well(sample, SHIFT_JIS, is_kana_or_kanji) {
        SHIFT_JIS
    } else if looks_western(sample) && !reads_well(sample, SHIFT_JIS, is_kana_or_kanji) {
        // The detector takes its hint as a country's domain. Any in western Europe will do.
        detector.guess(Some(b"fr"), Utf8Detection::Deny)
    } else {
        guess
    }
}

/// Whether most words are of everyday characters and stand apart from Latin letters, as an accent
/// or an apostrophe that was misread would not.
fn reads_well(bytes: &[u8], encoding: &'static Encoding, is_everyday: fn(&[u8]) -> bool) -> bool {
    let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(bytes) else {
        return false;
    };
    let words = text.split(|c: char| c.is_ascii() && !c.is_ascii_alphabetic());
    let words: Vec<_> = words.filter(|word| !word.is_ascii()).collect();
    let is_plain =
        |word: &str| word.chars().all(|c| is_everyday(&encoding.encode(&c.to_string()).0));
    2 * words.iter().filter(|word| is_plain(word)).count() > words.len()
}

/// Accents mostly come one at a time. In Windows-1252, Polish has signs such as ³ right after
/// letters, and Turkish has Icelandic's ð, ý and þ.
fn looks_western(bytes: &[u8]) -> bool {
    let runs = bytes.split(u8::is_ascii).filter(|run| !run.is_empty());
    let (lone, longer): (Vec<_>, Vec<_>) = runs.partition(|run| run.len() == 1);
    let is_foreign = |pair: &[u8]| {
        pair[0].is_ascii_alphabetic() && matches!(pair[1], 0xB3 | 0xB9 | 0xBF | 0xF0 | 0xFD | 0xFE)
    };
    lone.len() > longer.len() && !bytes.windows(2).any(is_foreign)
}

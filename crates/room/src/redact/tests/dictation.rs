use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::json;

use super::RUN;
use crate::redact::{Dictation, Veil};
use crate::wire::{MAX_TELL_BYTES, Piece, json_bytes};
use reflexion_core::connection::{Connection, Key};
use reflexion_core::record::Progress;
use reflexion_engine::trials::scripted::{Say, play};

const KEYS: [&str; 2] = ["sk-live/0123456789", "two words key"];

fn keys() -> [Key; 2] {
    KEYS.map(|key| Connection::new("https://models.example/v1", "small", key).unwrap().key)
}

fn dictation() -> Dictation {
    let (run, _) = play(json!({}), &[Say("AB")]);
    let veil = Veil::new(&run.header);
    let mut calls = run.events.iter().filter_map(|event| Dictation::new(RUN, &veil, event));
    calls.next().filter(|_| calls.next().is_none()).expect("one for the one call")
}

fn text(piece: Option<Piece>) -> Option<(usize, String)> {
    piece.map(|piece| piece.text)
}

#[test]
fn a_piece_holds_what_is_new_up_to_the_last_whole_word() {
    let (mut dictation, keys) = (dictation(), &keys()[..1]);
    let mut after = |progress| {
        dictation.hear(&progress);
        text(dictation.piece(keys))
    };
    assert_eq!(after(Progress::Text("One tw".into())), Some((0, "One ".into())));
    assert_eq!(after(Progress::Text("o".into())), None);
    assert_eq!(after(Progress::Text(" 三四".into())), Some((4, "two 三四".into())));
    assert_eq!(after(Progress::Reset), Some((0, String::new())));
    assert_eq!(after(Progress::Reset), None);
    assert_eq!(after(Progress::Text("Anew\n".into())), Some((0, "Anew\n".into())));
}

#[test]
fn an_endless_reply_still_fits_a_message() {
    let mut dictation = dictation();
    for _ in 0..1_000 {
        dictation.hear(&Progress::Text("\u{1}".repeat(100)));
        dictation.hear(&Progress::Reasoning("\u{1}".repeat(100)));
    }
    assert!(json_bytes(&dictation.piece(&keys()).unwrap()) < MAX_TELL_BYTES - 1_000);
}

proptest! {
    #[test]
    fn no_start_of_a_key_is_sent_however_the_stream_is_cut(
        words in vec(prop_oneof![
            Just(KEYS[0].to_owned()),
            Just(KEYS[0].replace('/', "%2F")),
            Just(KEYS[1].to_owned()),
            "[A-Z é\n]{1,6}",
        ], 1..12),
        cuts in vec(1..9usize, 1..20),
    ) {
        let (mut dictation, keys) = (dictation(), keys());
        let said: Vec<char> = words.concat().chars().chain(['\n']).collect();
        let (mut rest, mut cuts, mut shown) = (&said[..], cuts.iter().cycle(), String::new());
        while !rest.is_empty() {
            let (now, later) = rest.split_at(rest.len().min(*cuts.next().unwrap()));
            dictation.hear(&Progress::Text(now.iter().collect()));
            dictation.hear(&Progress::Reasoning(now.iter().collect()));
            if let Some(piece) = dictation.piece(&keys) {
                prop_assert_eq!((&piece.text, piece.text.0), (&piece.reasoning, shown.len()));
                shown += &piece.text.1;
            }
            rest = later;
        }
        let masked = |word: &String| if word.len() > 12 { "[key]".into() } else { word.clone() };
        prop_assert_eq!(&shown, &(words.iter().map(masked).collect::<String>() + "\n"));
        prop_assert_eq!(dictation.whole().text, (0, shown));
    }
}

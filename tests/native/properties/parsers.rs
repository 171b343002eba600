use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::Value;

use crate::damage::{cut, cuts, swap, swaps};
use crate::oracles::importers::READERS;
use crate::oracles::{actions, finder, importers, links, stream};

type Seeds = LazyLock<Vec<Vec<u8>>>;

static STREAMS: Seeds = LazyLock::new(stream::seeds);
static REPLIES: Seeds = LazyLock::new(finder::seeds);
static SCRIPTS: Seeds = LazyLock::new(actions::seeds);
static LINKS: Seeds = LazyLock::new(links::seeds);
/// By reader.
static FILES: LazyLock<Vec<Vec<Vec<u8>>>> =
    LazyLock::new(|| READERS.iter().map(|reader| (reader.files)()).collect());

/// Or the damaged ones would never get past the first check.
#[test]
fn every_sound_file_is_accepted() {
    for seed in importers::seeds() {
        let read = (READERS[usize::from(seed[0])].read)(&seed[1..]);
        assert_eq!(read, Ok(()), "{}", String::from_utf8_lossy(&seed));
    }
}

proptest! {
    #[test]
    fn any_splitting_of_a_stream_gives_the_same(seed: Index, cuts in cuts(), sizes in vec(1..60usize, 1..9)) {
        let bytes = cut(seed.get::<Vec<u8>>(&STREAMS), &cuts);
        stream::check_split(&bytes, &sizes);
        stream::check(&bytes);
    }

    #[test]
    fn what_is_found_in_a_reply_lies_within_it(seed: Index, cuts in cuts()) {
        finder::check(&cut(seed.get::<Vec<u8>>(&REPLIES), &cuts));
    }

    #[test]
    fn damaged_actions_break_no_run(seed: Index, cuts in cuts()) {
        actions::check(&cut(seed.get::<Vec<u8>>(&SCRIPTS), &cuts));
    }

    #[test]
    fn a_damaged_link_is_refused_or_works(seed: Index, cuts in cuts()) {
        links::check(&cut(seed.get::<Vec<u8>>(&LINKS), &cuts));
    }

    #[test]
    fn a_damaged_file_is_refused_or_works(reader in 0..READERS.len(), file: Index, cuts in cuts()) {
        importers::check(&[vec![reader as u8], cut(file.get::<Vec<u8>>(&FILES[reader]), &cuts)].concat());
    }

    #[test]
    fn a_file_with_other_values_is_refused_or_works(kind: Index, file: Index, swaps in swaps()) {
        static DOCUMENTS: LazyLock<Vec<(u8, Vec<Value>)>> = LazyLock::new(|| {
            let parsed = |files: &Vec<Vec<u8>>| files.iter().flat_map(|it| serde_json::from_slice(it)).collect();
            (0..).zip(FILES.iter().map(parsed)).filter(|(_, all): &(u8, Vec<_>)| !all.is_empty()).collect()
        });
        let (reader, documents) = kind.get(&DOCUMENTS);
        let text = swap(file.get(documents), &swaps).to_string();
        importers::check(&[&[*reader], text.as_bytes()].concat());
    }
}

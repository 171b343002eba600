//! The repository's recipes and recordings.

use std::fs;
use std::path::{Path, PathBuf};

use reflexion_core::record::{Happening, Record};

/// The text of every file called `name` in a folder of `public/examples`.
pub fn examples(name: &str) -> Vec<String> {
    let folders = fs::read_dir(public().join("examples")).unwrap();
    let mut paths: Vec<_> = folders.map(|folder| folder.unwrap().path().join(name)).collect();
    paths.sort();
    let texts: Vec<_> = paths.iter().flat_map(fs::read_to_string).collect();
    assert!(!texts.is_empty());
    texts
}

pub fn file(path: &str) -> String {
    fs::read_to_string(public().join(path)).unwrap()
}

pub fn records() -> Vec<Record> {
    examples("recording.json").iter().map(|text| Record::read(text).unwrap()).collect()
}

/// All that a model said in `record`.
pub fn replies_of(record: &Record) -> Vec<String> {
    let said = record.events.iter().filter_map(|event| match &event.what {
        Happening::CallFinished { reply } => Some(reply.content().to_owned()),
        _ => None,
    });
    said.collect()
}

pub fn replies() -> Vec<String> {
    records().iter().flat_map(replies_of).collect()
}

/// It is above both crates that use this file.
fn public() -> PathBuf {
    let above = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    above.map(|folder| folder.join("public")).find(|path| path.is_dir()).unwrap()
}

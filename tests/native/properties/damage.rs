//! Ways to spoil a sound input.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

const PIECES: &str = "{ } [ ] ( ) \" ' , : . - * # & \\ ` ``` ~ @ ! \n \r \t \0 0 9 1e999 null é İ 語 🙂 \
    \u{feff} \u{2028} \\ud83d <think> </think> <script> data: {{ }} Action: Observation:";

/// Each takes out so many bytes at a place, and puts a piece in.
pub type Cuts = Vec<(Index, usize, Vec<u8>)>;

pub fn cuts() -> impl Strategy<Value = Cuts> {
    let pieces: Vec<_> = PIECES.split(' ').chain([" ", ""]).map(Vec::from).collect();
    let piece = prop_oneof![4 => select(pieces), 1 => vec(any::<u8>(), 0..4)];
    let length = prop_oneof![12 => 0..3usize, 3 => 0..40usize, 1 => Just(usize::MAX)];
    vec((any::<Index>(), length, piece), 0..5)
}

pub fn cut(bytes: &[u8], cuts: &Cuts) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for (at, length, piece) in cuts {
        let start = at.index(bytes.len() + 1);
        bytes.splice(start..start.saturating_add(*length).min(bytes.len()), piece.clone());
    }
    bytes
}

/// Each changes one value of a JSON document, which still parses then.
pub type Swaps = Vec<(Index, Index)>;

pub fn swaps() -> impl Strategy<Value = Swaps> {
    vec(any::<(Index, Index)>(), 1..4)
}

pub fn swap(document: &Value, swaps: &Swaps) -> Value {
    let mut document = document.clone();
    for (at, by) in swaps {
        let mut places = Vec::new();
        list(&document, String::new(), &mut places);
        let place: &String = at.get(&places);
        let key = place.rsplit('/').next();
        // What stands under the same key elsewhere is the likeliest to be accepted here.
        let namesakes = places.iter().filter(|other| other.rsplit('/').next() == key);
        let mut others: Vec<_> =
            namesakes.take(6).filter_map(|it| document.pointer(it)).cloned().collect();
        let value = document.pointer_mut(place).unwrap();
        others.extend(match &*value {
            Value::Number(_) => {
                vec![json!(0), json!(-1), json!(51), json!(u32::MAX), json!(u64::MAX), json!(1e308)]
            }
            Value::String(text) => vec![
                json!(""),
                json!("é"),
                json!("<img src=x>"),
                json!(text.replace('1', "0")),
                json!(text.replace('1', "4294967295")),
            ],
            Value::Array(items) => {
                vec![json!([]), json!(items.get(1..)), json!([&items[..], items].concat())]
            }
            Value::Bool(flag) => vec![json!(!flag)],
            _ => vec![json!({}), json!([1]), json!("a")],
        });
        others.push(Value::Null);
        *value = by.get(&others).clone();
    }
    document
}

fn list(value: &Value, place: String, places: &mut Vec<String>) {
    let inside: Vec<(String, &Value)> = match value {
        Value::Array(items) => {
            items.iter().zip(0..).map(|(it, at)| (format!("{at}"), it)).collect()
        }
        Value::Object(keys) => {
            keys.iter().map(|(key, it)| (key.replace('~', "~0").replace('/', "~1"), it)).collect()
        }
        _ => Vec::new(),
    };
    inside.into_iter().for_each(|(step, it)| list(it, format!("{place}/{step}"), places));
    places.push(place);
}

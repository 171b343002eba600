//! Cutting an event down to what one message holds. A guest takes events only in order, so one
//! that could not be sent would hold up all the rest.

use serde_json::{Value, json};

use crate::wire::json_bytes;
use reflexion_core::record::Happening;
use reflexion_core::text;

/// In bytes of JSON.
pub const MAX_EVENT: usize = 100_000;
/// The characters of a text and the items of a list that are kept, by ever harder cuts.
const CUTS: [(usize, usize); 4] = [(20_000, 200), (4_000, 100), (400, 30), (64, 2)];

pub fn fit(mut what: Happening) -> Happening {
    for (characters, items) in CUTS {
        if json_bytes(&what) <= MAX_EVENT {
            break;
        }
        let mut value = json!(what);
        cut(&mut value, characters, items);
        // No name or code is as long as the shortest cut, so it is still the same kind of event.
        what = serde_json::from_value(value).unwrap_or(what);
    }
    what
}

fn cut(value: &mut Value, characters: usize, items: usize) {
    match value {
        Value::String(whole) => *whole = text::excerpt(whole, characters),
        Value::Array(list) => {
            list.truncate(items);
            list.iter_mut().for_each(|item| cut(item, characters, items));
        }
        Value::Object(fields) => fields.values_mut().for_each(|it| cut(it, characters, items)),
        _ => {}
    }
}

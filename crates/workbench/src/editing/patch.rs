//! The difference between two values, at the size of that difference.

use serde_json::{Map, Value};

#[derive(Debug)]
pub(super) enum Patch {
    Replace(Value),
    /// Of a list: `count` items from `at` on give way to `items`.
    Splice {
        at: usize,
        count: usize,
        items: Vec<Value>,
    },
    Item(usize, Box<Patch>),
    /// Of a mapping: all the keys that it is to have, and how those differ that do.
    Keys {
        order: Vec<String>,
        changes: Vec<(String, Patch)>,
    },
}

impl Patch {
    /// What makes `to` of `from`, if they differ.
    pub fn between(from: &Value, to: &Value) -> Option<Self> {
        match (from, to) {
            (Value::Object(from), Value::Object(to)) => {
                let change = |(key, new): (&String, &Value)| {
                    let patch = match from.get(key) {
                        Some(old) => Self::between(old, new)?,
                        None => Self::Replace(new.clone()),
                    };
                    Some((key.clone(), patch))
                };
                let changes: Vec<_> = to.iter().filter_map(change).collect();
                (!changes.is_empty() || from.len() != to.len())
                    .then(|| Self::Keys { order: to.keys().cloned().collect(), changes })
            }
            (Value::Array(from), Value::Array(to)) => match differing(from, to) {
                (_, [], []) => None,
                (at, [old], [new]) => Some(Self::Item(at, Box::new(Self::between(old, new)?))),
                (at, old, new) => Some(Self::Splice { at, count: old.len(), items: new.to_vec() }),
            },
            _ => (from != to).then(|| Self::Replace(to.clone())),
        }
    }

    /// Gives the patch that takes this one back.
    pub fn apply(self, value: &mut Value) -> Self {
        match (self, value) {
            (Self::Replace(new), value) => Self::Replace(std::mem::replace(value, new)),
            (Self::Splice { at, count, items }, Value::Array(list)) => Self::Splice {
                at,
                count: items.len(),
                items: list.splice(at..at + count, items).collect(),
            },
            (Self::Item(at, patch), Value::Array(list)) => {
                Self::Item(at, Box::new(patch.apply(&mut list[at])))
            }
            (Self::Keys { order, changes }, Value::Object(map)) => {
                let (before, mut back) = (map.keys().cloned().collect(), Vec::new());
                for (key, patch) in changes {
                    let was_there = map.contains_key(&key);
                    let undo = patch.apply(map.entry(&key).or_insert(Value::Null));
                    back.extend(was_there.then_some((key, undo)));
                }
                let mut rest = std::mem::replace(map, Map::new());
                map.extend(order.iter().filter_map(|key| rest.swap_remove_entry(key)));
                back.extend(rest.into_iter().map(|(key, old)| (key, Self::Replace(old))));
                Self::Keys { order: before, changes: back }
            }
            _ => unreachable!("a patch is applied only to the value that it was made for"),
        }
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Replace(value) => bytes(value),
            Self::Splice { items, .. } => items.iter().map(bytes).sum(),
            Self::Item(_, patch) => patch.bytes(),
            Self::Keys { order, changes } => {
                let keys: usize = order.iter().map(|key| size_of::<String>() + key.len()).sum();
                keys + changes.iter().map(|(_, patch)| patch.bytes()).sum::<usize>()
            }
        }
    }
}

/// Where two lists start to differ, and what each has between their common start and end.
pub(super) fn differing<'a, T: PartialEq>(a: &'a [T], b: &'a [T]) -> (usize, &'a [T], &'a [T]) {
    let start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[start..], &b[start..]);
    let end = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
    (start, &a[..a.len() - end], &b[..b.len() - end])
}

/// About how much memory `value` holds.
pub fn bytes(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(bytes).sum(),
            Value::Object(map) => map.iter().map(|(key, value)| key.len() + bytes(value)).sum(),
            _ => 0,
        }
}

//! Places in a recipe document, and the mistakes found at them.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::text::Message;

/// A path of keys and list positions, held as a JSON pointer and shown as `cases[0].vars.note`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place(String);

impl Place {
    pub fn root() -> Self {
        Self::default()
    }

    /// From a JSON pointer such as `/stop/max_trials`.
    pub fn at(pointer: &str) -> Self {
        Self(pointer.to_owned())
    }

    pub fn key(&self, key: &str) -> Self {
        Self(format!("{}/{}", self.0, key.replace('~', "~0").replace('/', "~1")))
    }

    pub fn index(&self, index: usize) -> Self {
        Self(format!("{}/{index}", self.0))
    }

    pub fn pointer(&self) -> &str {
        &self.0
    }

    pub fn parent(&self) -> Option<Self> {
        self.0.rsplit_once('/').map(|(parent, _)| Self::at(parent))
    }

    /// Whether `other` is this place or lies inside it.
    pub fn contains(&self, other: &Place) -> bool {
        other.0.strip_prefix(&self.0).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    pub fn steps(&self) -> impl DoubleEndedIterator<Item = String> {
        let steps = self.0.strip_prefix('/').into_iter().flat_map(|rest| rest.split('/'));
        steps.map(|step| step.replace("~1", "/").replace("~0", "~"))
    }

    pub fn get<'a>(&self, document: &'a Value) -> Option<&'a Value> {
        document.pointer(&self.0)
    }

    /// Writes `value` here, making the mappings on the way. One past a list's end appends.
    pub fn set(&self, document: &mut Value, value: Value) {
        let mut node = document;
        for step in self.steps() {
            node = match (node, step.parse::<usize>()) {
                (Value::Array(items), Ok(index)) => {
                    let index = index.min(items.len());
                    if index == items.len() {
                        items.push(Value::Null);
                    }
                    &mut items[index]
                }
                (node, _) => {
                    if !node.is_object() {
                        *node = Value::Object(Map::new());
                    }
                    &mut node[step]
                }
            };
        }
        *node = value;
    }

    /// Removes what is here, keeping the order of its neighbours.
    pub fn remove(&self, document: &mut Value) -> Option<Value> {
        let step = self.steps().next_back()?;
        match document.pointer_mut(self.parent()?.pointer())? {
            Value::Object(map) => map.shift_remove(&step),
            Value::Array(items) => {
                let index = step.parse().ok().filter(|index| *index < items.len())?;
                Some(items.remove(index))
            }
            _ => None,
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.steps().enumerate().try_for_each(|(position, step)| match step.parse::<usize>() {
            Ok(index) => write!(f, "[{index}]"),
            Err(_) if position == 0 => write!(f, "{step}"),
            Err(_) => write!(f, ".{step}"),
        })
    }
}

/// A mistake in a recipe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub place: Place,
    pub message: Message,
}

impl Problem {
    /// The message with its place in front, for where it is not shown beside its field.
    pub fn placed(&self) -> Message {
        if self.place == Place::root() {
            return self.message.clone();
        }
        Message::new("recipe.at")
            .with("place", &self.place)
            .with_message("problem", self.message.clone())
    }

    /// The first few of `problems` as one message.
    pub fn listed(problems: &[Problem]) -> Message {
        Self::listed_by(problems, &Self::placed)
    }

    pub fn listed_by(problems: &[Problem], word: &dyn Fn(&Problem) -> Message) -> Message {
        let lines = crate::text::lines(problems.iter().take(5).map(word));
        Message::new("import.problems").with_arg("problems", lines)
    }

    /// Whether `later` is likely to be a mere consequence of this mistake.
    pub(super) fn explains(&self, later: &Problem) -> bool {
        let bad_type = self.place.pointer().strip_suffix("/type").map(Place::at);
        self.place.contains(&later.place)
            || bad_type.is_some_and(|check| check.contains(&later.place))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.placed().fmt(f)
    }
}

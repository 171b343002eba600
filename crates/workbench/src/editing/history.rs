//! Undo and redo. A step costs what it changed, however many cases the document has.

use std::collections::VecDeque;

use serde_json::{Map, Value};

use super::patch::{Patch, differing};
use reflexion_core::recipe::Place;

const MAX_STEPS: usize = 200;
/// The latest step is kept whatever its size.
const MAX_BYTES: usize = 32 << 20;
/// A run of typing ends at a pause this long, or after this many keys.
const PAUSE_MS: f64 = 2000.0;
const MAX_KEYS: u32 = 100;

/// The part of a document that an edit can have changed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// All but the cases.
    Head,
    Case(usize),
    Whole,
}

impl Reach {
    /// That of writing or removing the value at `place`.
    pub fn of(document: &Value, place: &Place) -> Self {
        let count = document["cases"].as_array().map_or(0, Vec::len);
        match &place.steps().take(3).collect::<Vec<_>>()[..] {
            [key, ..] if key != "cases" && document.is_object() => Self::Head,
            [_, case, _] => {
                case.parse().ok().filter(|at| *at < count).map_or(Self::Whole, Self::Case)
            }
            _ => Self::Whole,
        }
    }

    /// A copy of that part. The head has `null` in the place of its cases.
    pub fn copy(self, document: &Value) -> Value {
        match (self, document) {
            (Self::Case(at), _) => document["cases"][at].clone(),
            (Self::Head, Value::Object(keys)) => {
                let copy = |(key, value): (&String, &Value)| {
                    (key.clone(), if key == "cases" { Value::Null } else { value.clone() })
                };
                keys.iter().map(copy).collect::<Map<_, _>>().into()
            }
            _ => document.clone(),
        }
    }

    /// Whether that part is as in `copy`.
    pub fn is_as(self, document: &Value, copy: &Value) -> bool {
        if self == Self::Whole { document == copy } else { self.copy(document) == *copy }
    }

    /// What makes `copy` of that part.
    fn patch(self, document: &Value, copy: &Value) -> Option<Patch> {
        match self {
            Self::Whole => Patch::between(document, copy),
            _ => Patch::between(&self.copy(document), copy),
        }
    }
}

/// One key's worth of change to a field.
#[derive(PartialEq)]
pub struct Stroke {
    field: Place,
    erases: bool,
    at: f64,
}

impl Stroke {
    /// `None` for more than a key does, such as a paste. An input method replaces a few characters.
    pub fn of(field: &Place, before: &str, after: &str, now: f64) -> Option<Self> {
        const MOST_BYTES: usize = 9;
        let (_, gone, new) = differing(before.as_bytes(), after.as_bytes());
        let is_short = |text: &[u8]| text.len() <= if text.is_ascii() { 2 } else { MOST_BYTES };
        let stroke = Self { field: field.clone(), erases: new.is_empty(), at: now };
        (is_short(gone) && is_short(new)).then_some(stroke)
    }
}

struct Typing {
    last: Stroke,
    keys: u32,
    /// The part of the document as it was before the first key.
    before: Value,
}

struct Step<T> {
    reach: Reach,
    patch: Option<Patch>,
    beside: T,
    beside_bytes: usize,
    bytes: usize,
}

impl<T> Step<T> {
    fn hold(&mut self, patch: Option<Patch>) {
        self.bytes = self.beside_bytes + patch.as_ref().map_or(0, Patch::bytes);
        self.patch = patch;
    }

    fn flip(&mut self, document: &mut Value) {
        let part = match self.reach {
            Reach::Case(at) => &mut document["cases"][at],
            _ => document,
        };
        let back = self.patch.take().map(|patch| patch.apply(part));
        self.hold(back);
    }
}

/// `T` is whatever stands beside the document and goes back and forth with it.
pub struct History<T> {
    done: VecDeque<Step<T>>,
    undone: Vec<Step<T>>,
    typing: Option<Typing>,
}

impl<T> Default for History<T> {
    fn default() -> Self {
        Self { done: VecDeque::new(), undone: Vec::new(), typing: None }
    }
}

impl<T> History<T> {
    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// Notes an edit. `before` is the [`Reach::copy`] of `document` from before it, and `beside` comes
    /// with the memory that it holds.
    pub fn record(
        &mut self,
        document: &Value,
        (reach, before): (Reach, Value),
        stroke: Option<Stroke>,
        beside: (T, usize),
    ) {
        let same_reach = self.done.back().is_some_and(|step| step.reach == reach);
        let (keys, before) = match self.run_of(&stroke).filter(|_| same_reach) {
            Some(typing) => (typing.keys + 1, typing.before),
            None => {
                self.begin(reach, beside);
                (1, before)
            }
        };
        if let Some(step) = self.done.back_mut() {
            step.hold(reach.patch(document, &before));
        }
        self.typing = stroke.map(|last| Typing { last, keys, before });
        self.trim();
    }

    /// Notes an edit of what stands beside the document alone.
    pub fn record_beside(&mut self, stroke: Option<Stroke>, beside: (T, usize)) {
        let keys = self.run_of(&stroke).map_or(0, |typing| typing.keys) + 1;
        if keys == 1 {
            self.begin(Reach::Head, beside);
        }
        self.typing = stroke.map(|last| Typing { last, keys, before: Value::Null });
        self.trim();
    }

    /// The document has become `new` as a late result of the last step, and not by one of its own.
    pub fn amend(&mut self, old: &Value, new: &Value) {
        for step in self.done.back_mut().into_iter().chain(self.undone.last_mut()) {
            let mut goal = old.clone();
            step.flip(&mut goal);
            step.reach = Reach::Whole;
            step.hold(Patch::between(new, &goal));
        }
        self.trim();
    }

    /// Takes one step back, or with `again` one forward. The caller swaps what stood beside.
    pub fn step(&mut self, document: &mut Value, again: bool) -> Option<(Reach, &mut T)> {
        self.typing = None;
        let step = if again {
            self.done.push_back(self.undone.pop()?);
            self.done.back_mut()?
        } else {
            self.undone.push(self.done.pop_back()?);
            self.undone.last_mut()?
        };
        step.flip(document);
        Some((step.reach, &mut step.beside))
    }

    /// The run of typing that `stroke` belongs to. Erasing starts another, so that what was typed
    /// can be had back.
    fn run_of(&mut self, stroke: &Option<Stroke>) -> Option<Typing> {
        let (typing, next) = self.typing.take().zip(stroke.as_ref())?;
        let Stroke { field, erases, at } = &typing.last;
        let goes_on = *field == next.field && *erases == next.erases && next.at - at < PAUSE_MS;
        (goes_on && typing.keys < MAX_KEYS).then_some(typing)
    }

    fn begin(&mut self, reach: Reach, (beside, bytes): (T, usize)) {
        self.undone.clear();
        self.done.push_back(Step { reach, patch: None, beside, beside_bytes: bytes, bytes });
    }

    fn trim(&mut self) {
        let mut bytes: usize = self.done.iter().map(|step| step.bytes).sum();
        while self.done.len() > MAX_STEPS || bytes > MAX_BYTES && self.done.len() > 1 {
            bytes -= self.done.pop_front().map_or(0, |step| step.bytes);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;
    use crate::editing;
    use reflexion_core::recipe::edits;

    #[derive(Default)]
    struct Desk {
        document: Value,
        history: History<()>,
    }

    impl Desk {
        fn set(&mut self, pointer: &str, value: Option<Value>, now: f64) {
            let place = Place::at(pointer);
            let text = |value: Option<&Value>| editing::Codec::Text.decode(value);
            let stroke =
                Stroke::of(&place, &text(place.get(&self.document)), &text(value.as_ref()), now);
            let reach = Reach::of(&self.document, &place);
            let before = reach.copy(&self.document);
            edits::set(&mut self.document, &place, value);
            self.history.record(&self.document, (reach, before), stroke, ((), 0));
        }

        /// The document's text after each step that can be taken.
        fn walk(&mut self, again: bool) -> Vec<String> {
            let step = || {
                self.history.step(&mut self.document, again)?;
                Some(self.document.to_string())
            };
            std::iter::from_fn(step).collect()
        }
    }

    #[test]
    fn typing_is_one_step_until_a_pause_a_paste_an_erasure_or_another_field() {
        for (typed, undone) in [
            (&[("/a", "x", 0), ("/a", "xy", 1), ("/a", "xyz", 2)][..], &[""][..]),
            (&[("/a", "ㅎ", 0), ("/a", "하", 0), ("/a", "한", 0), ("/a", "한ㄱ", 0)], &[""]),
            (&[("/a", "x", 0), ("/a", "xy", 3)], &["x", ""]),
            (
                &[("/a", "x", 0), ("/a", "x pasted", 0), ("/a", "x pasted!", 0)],
                &["x pasted", "x", ""],
            ),
            (&[("/a", "x", 0), ("/a", "xy", 0), ("/a", "x", 0), ("/a", "", 0)], &["xy", ""]),
            (&[("/a", "x", 0), ("/b", "y", 0), ("/a", "xy", 0)], &["x", "x", ""]),
        ] {
            let mut desk = Desk { document: json!({ "a": "" }), ..Desk::default() };
            for (pointer, text, second) in typed {
                desk.set(pointer, Some(json!(text)), f64::from(*second) * 1000.0);
            }
            let field = |text: String| serde_json::from_str::<Value>(&text).unwrap()["a"].take();
            assert_eq!(desk.walk(false).into_iter().map(field).collect::<Vec<_>>(), undone);
        }
    }

    #[test]
    fn a_step_holds_what_it_changed_and_not_the_other_cases() {
        let held = |count: usize| {
            let cases: Vec<_> = (0..count).map(|n| json!({ "vars": { "n": n } })).collect();
            let mut desk = Desk { document: json!({ "cases": cases }), ..Desk::default() };
            desk.set("/prompt", Some(json!("words")), 0.0);
            desk.set("/cases/1/vars/n", Some(json!("seven")), 0.0);
            desk.set("/cases/2", None, 0.0);
            desk.history.done.iter().map(|step| (step.reach, step.bytes)).collect::<Vec<_>>()
        };
        assert_eq!(held(5), held(5000));
        let reaches: Vec<_> = held(5).into_iter().map(|(reach, _)| reach).collect();
        assert_eq!(reaches, [Reach::Head, Reach::Case(1), Reach::Whole]);
    }

    #[test]
    fn the_oldest_steps_make_way() {
        let mut desk = Desk { document: json!({}), ..Desk::default() };
        (0..MAX_STEPS + 9).for_each(|n| desk.set("/a", Some(json!(n)), n as f64 * PAUSE_MS));
        assert_eq!(desk.walk(false).len(), MAX_STEPS);
        for _ in 0..3 {
            desk.history.record_beside(None, ((), MAX_BYTES + 1));
        }
        assert_eq!(desk.walk(false).len(), 1);
    }

    #[test]
    fn a_late_result_belongs_to_its_step_in_both_directions() {
        let mut desk = Desk { document: json!({ "a": 1 }), ..Desk::default() };
        desk.history.record_beside(None, ((), 0));
        desk.set("/b", Some(json!("later")), 0.0);
        desk.history.step(&mut desk.document, false);
        desk.history.amend(&desk.document, &json!([2]));
        desk.document = json!([2]);
        assert_eq!(desk.walk(false), [r#"{"a":1}"#]);
        assert_eq!(desk.walk(true), ["[2]", r#"{"a":1,"b":"later"}"#]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(11),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn undo_and_redo_pass_through_every_state_with_its_keys_in_order(
            edits in prop::collection::vec(
                (
                    "/(title|stop(/x)?|checks(/[01](/value)?)?|cases(/[0-2](/vars(/[ab])?)?)?)",
                    prop::sample::select(vec![
                        None, Some(json!("text")), Some(json!([1, 2, 3])), Some(json!({ "b": 1, "c": [] })),
                    ]),
                ),
                1..12,
            )
        ) {
            let document = json!({ "title": "t", "cases": [{ "vars": { "a": 1 } }, {}], "checks": [{}] });
            let mut desk = Desk { document, ..Desk::default() };
            let mut states = vec![desk.document.to_string()];
            for (n, (pointer, value)) in edits.into_iter().enumerate() {
                // Writing what is there may yet reorder its keys, which is no edit.
                if Place::at(&pointer).get(&desk.document) != value.as_ref() {
                    desk.set(&pointer, value, n as f64 * PAUSE_MS);
                    states.push(desk.document.to_string());
                }
            }
            let back: Vec<_> = states.iter().rev().skip(1).cloned().collect();
            prop_assert_eq!(desk.walk(false), back);
            prop_assert_eq!(&desk.walk(true)[..], &states[1..]);
        }
    }
}

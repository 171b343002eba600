//! Reading the keys of one mapping, noting each mistake and carrying on.

use serde_json::{Map, Value};

use super::named::unknown_key;
use super::{Named, Place, Problem};
use crate::text::{self, Message};

pub(crate) struct Fields<'a, 'p> {
    map: Option<&'a Map<String, Value>>,
    place: Place,
    pub problems: &'p mut Vec<Problem>,
}

impl<'a, 'p> Fields<'a, 'p> {
    /// Opens a mapping that may only have `keys`. `Null` counts as an empty one.
    pub fn open(
        value: &'a Value,
        place: Place,
        keys: &[&str],
        problems: &'p mut Vec<Problem>,
    ) -> Self {
        let map = value.as_object();
        if map.is_none() && !value.is_null() {
            let message = Message::new("recipe.want.keys").with_arg("keys", text::all_of(keys));
            problems.push(Problem { place: place.clone(), message });
        }
        let mut fields = Self { map, place, problems };
        for key in map.into_iter().flat_map(Map::keys).filter(|key| !keys.contains(&key.as_str())) {
            fields.refuse(key, unknown_key(key, keys));
        }
        fields
    }

    pub fn nested(&mut self, key: &str, keys: &[&str]) -> Fields<'a, '_> {
        Fields::open(self.raw(key), self.place.key(key), keys, self.problems)
    }

    pub fn refuse(&mut self, key: &str, message: Message) {
        self.problems.push(Problem { place: self.place.key(key), message });
    }

    pub fn raw(&self, key: &str) -> &'a Value {
        self.map.and_then(|map| map.get(key)).unwrap_or(&Value::Null)
    }

    /// Notes that `key` is there and is not `wanted`.
    fn mismatch(&mut self, key: &str, wanted: Message) {
        let found = self.raw(key);
        if !found.is_null() {
            let found = text::excerpt(&found.to_string(), 40);
            let message = Message::new("recipe.mismatch").with_message("wanted", wanted);
            self.refuse(key, message.with("found", found));
        }
    }

    /// Blank text counts as unset.
    pub fn text(&mut self, key: &str) -> Option<String> {
        match self.raw(key) {
            Value::String(text) => (!text.trim().is_empty()).then(|| text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => {
                self.mismatch(key, Message::new("recipe.want.text"));
                None
            }
        }
    }

    pub fn flag(&mut self, key: &str) -> Option<bool> {
        let flag = self.raw(key).as_bool();
        if flag.is_none() {
            self.mismatch(key, Message::new("recipe.want.flag"));
        }
        flag
    }

    pub fn number(&mut self, key: &str, min: f64, max: f64) -> Option<f64> {
        let number = self.raw(key).as_f64().filter(|number| (min..=max).contains(number));
        if number.is_none() {
            self.mismatch(
                key,
                Message::new("recipe.want.number").with("min", min).with("max", max),
            );
        }
        number
    }

    pub fn whole(&mut self, key: &str, min: u32, max: u32) -> Option<u32> {
        let fits =
            |number: &f64| number.fract() == 0.0 && (min.into()..=max.into()).contains(number);
        let number = self.raw(key).as_f64().filter(fits);
        if number.is_none() {
            self.mismatch(key, Message::new("recipe.want.whole").with("min", min).with("max", max));
        }
        number.map(|number| number as u32)
    }

    pub fn named<T: Named>(&mut self, key: &str) -> Option<T> {
        T::parse(self.text(key)?.trim()).map_err(|message| self.refuse(key, message)).ok()
    }

    pub fn mapping(&mut self, key: &str) -> Map<String, Value> {
        let map = self.raw(key).as_object();
        if map.is_none() {
            self.mismatch(key, Message::new("recipe.want.mapping"));
        }
        map.cloned().unwrap_or_default()
    }

    pub fn list<T>(
        &mut self,
        key: &str,
        read: fn(&Value, Place, &mut Vec<Problem>) -> T,
    ) -> Vec<T> {
        let Some(items) = self.raw(key).as_array() else {
            self.mismatch(key, Message::new("recipe.want.list"));
            return Vec::new();
        };
        let place = self.place.key(key);
        items
            .iter()
            .enumerate()
            .map(|(at, item)| read(item, place.index(at), self.problems))
            .collect()
    }
}

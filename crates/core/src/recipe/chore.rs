//! The value of a `household` check: which room is generated, and its rules.

use serde_json::Value;

use super::named::unknown_key;
use super::{Named, json, template};
use crate::named;
use crate::text::{self, Message};

named! {
    pub enum ChoreKind {
        Place = "place",
        Examine = "examine",
        Clean = "clean",
        Heat = "heat",
        Cool = "cool",
        PlaceTwo = "place-two",
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chore {
    pub seed: u32,
    /// Unset, it goes round with the seed.
    pub kind: ChoreKind,
    pub places: u32,
    /// The trial fails once this many have not done the task.
    pub actions: u32,
    /// Each observation lists the commands that would work.
    pub hints: bool,
}

impl Chore {
    pub const DEFAULT_SEED: u32 = 1;
    pub const DEFAULT_PLACES: u32 = 8;
    pub(crate) const MIN_PLACES: u32 = 4;
    pub(crate) const MAX_PLACES: u32 = 10;
    pub const DEFAULT_ACTIONS: u32 = 30;
    pub(crate) const MAX_ACTIONS: u32 = 50;

    /// Each value may be text, as a case's variable makes it.
    pub(super) fn read(value: &Value) -> Result<Self, Message> {
        const KEYS: [&str; 5] = ["seed", "task", "places", "actions", "hints"];
        let Some(keys) = value.as_object().map(|map| map.keys()) else {
            let wanted = Message::new("recipe.want.keys").with_arg("keys", text::all_of(&KEYS));
            return if value.is_null() { Self::read(&serde_json::json!({})) } else { Err(wanted) };
        };
        if let Some(key) = keys.into_iter().find(|key| !KEYS.contains(&key.as_str())) {
            return Err(unknown_key(key, &KEYS));
        }
        let given = |key| Some(template::as_text(&value[key])).filter(|t| !t.trim().is_empty());
        let mistake = |key: &str, problem| {
            Message::new("recipe.at").with("place", key).with_message("problem", problem)
        };
        let mismatch = |key, wanted, found: &str| {
            let problem = Message::new("recipe.mismatch").with_message("wanted", wanted);
            mistake(key, problem.with("found", text::excerpt(found, 40)))
        };
        let whole = |key, min: u32, max: u32, default| {
            let Some(found) = given(key) else { return Ok(default) };
            let fits = |n: &f64| n.fract() == 0.0 && (min.into()..=max.into()).contains(n);
            let wanted = Message::new("recipe.want.whole").with("min", min).with("max", max);
            let number = json::number(&found).filter(fits).map(|n| n as u32);
            number.ok_or_else(|| mismatch(key, wanted, &found))
        };
        let seed = whole("seed", 0, u32::MAX, Self::DEFAULT_SEED)?;
        Ok(Self {
            seed,
            kind: match given("task") {
                Some(name) => ChoreKind::parse(name.trim()).map_err(|m| mistake("task", m))?,
                None => ChoreKind::ALL[seed as usize % ChoreKind::ALL.len()],
            },
            places: whole("places", Self::MIN_PLACES, Self::MAX_PLACES, Self::DEFAULT_PLACES)?,
            actions: whole("actions", 1, Self::MAX_ACTIONS, Self::DEFAULT_ACTIONS)?,
            hints: match given("hints").as_deref().map(str::trim) {
                None | Some("false") => false,
                Some("true") => true,
                Some(other) => {
                    return Err(mismatch("hints", Message::new("recipe.want.flag"), other));
                }
            },
        })
    }
}

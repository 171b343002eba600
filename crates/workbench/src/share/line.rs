//! What the class table keeps of a hand-in.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{HandIn, Ruling, Standing, fingerprint, locks};
use reflexion_core::recipe::{Place, Recipe, edits, template};
use reflexion_core::record::Role;

/// A saved line of an earlier version is worked out again from its hand-in.
const VERSION: u32 = 1;

/// Enough to list a hand-in without loading its run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    #[serde(default)]
    version: u32,
    /// The same for the same hand-in, whether it came as a file or as a link.
    pub id: String,
    /// The same for the same instructions, goal, locks and locked values.
    pub exercise: String,
    pub title: String,
    pub name: String,
    pub sender: String,
    pub handed: String,
    pub run: String,
    pub standing: Standing,
    /// These three include the branches that a rewrite has left.
    pub trials: u64,
    pub calls: u64,
    pub tokens: u64,
    pub tokens_estimated: bool,
    /// Whether a person wrote or rewrote any attempt.
    pub by_hand: bool,
    /// Whether a person stood in for a judging model.
    pub self_judged: bool,
    pub models: String,
    pub answer: String,
    /// Whether the run is a fork.
    #[serde(default)]
    pub rewritten: bool,
    #[serde(default)]
    pub fields: Vec<Written>,
    /// What stands for the name while names are hidden. The table gives it.
    #[serde(default)]
    pub number: Option<u32>,
    /// Whether the teacher's own page ran it, in a live room.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ruled: bool,
}

impl Line {
    pub fn of(hand_in: &HandIn) -> Self {
        let HandIn { name, sender, handed, run, .. } = hand_in;
        let (recipe, state) = (&run.header.recipe, run.state());
        let exercise = recipe.exercise.as_ref();
        let given = |key| exercise.and_then(|it| it.given.as_ref()?[key].as_str());
        let instructions = exercise.map_or("", |it| &it.instructions);
        let attempts = || state.trials.iter().filter_map(|trial| trial.attempt.as_ref());
        let played = |role| state.turns().any(|call| call.request.for_person && call.role == role);
        let chosen = state.chosen_trial().and_then(|trial| trial.attempt.as_ref());
        let effort = run.effort();
        let line = Self {
            version: VERSION,
            id: fingerprint(&json!(hand_in)),
            exercise: fingerprint(&json!(exercise)),
            title: reflexion_core::recipe::title(given("title").unwrap_or_default(), instructions),
            name: name.clone(),
            sender: sender.clone(),
            handed: handed.clone(),
            run: run.header.id.clone(),
            standing: Standing::of_own(run),
            trials: effort.trials,
            calls: effort.calls,
            tokens: effort.tokens,
            tokens_estimated: state.tokens().is_none(),
            by_hand: played(Role::Actor) || attempts().any(|attempt| attempt.edited),
            self_judged: played(Role::Judge),
            models: state.models().join(", "),
            answer: chosen.map(|attempt| attempt.answer.clone()).unwrap_or_default(),
            rewritten: run.header.fork.is_some(),
            fields: Written::all_in(recipe),
            number: None,
            ruled: hand_in.ruling.is_some(),
        };
        let Some(ruling) = hand_in.ruling.clone() else { return line };
        let Ruling { table: exercise, title, number, standing, trials, calls, tokens, fields } =
            ruling;
        Self {
            exercise,
            title,
            number: Some(number),
            standing,
            trials,
            calls,
            tokens,
            fields,
            ..line
        }
    }

    pub fn is_outdated(&self) -> bool {
        self.version < VERSION
    }

    /// This saved line as this release would write it for its `hand_in`.
    pub fn renewed(&self, hand_in: &HandIn) -> Self {
        Self { id: self.id.clone(), number: self.number, ..Self::of(hand_in) }
    }

    /// Whether both are one attendee's: from one browser, under one name or with one run. Embeds
    /// have no sender, and so count as one browser.
    pub fn is_with(&self, other: &Line) -> bool {
        (&self.exercise, &self.sender) == (&other.exercise, &other.sender)
            && (self.run == other.run || self.name.to_lowercase() == other.name.to_lowercase())
    }

    /// Whether it takes the place of `other` in the table.
    pub fn replaces(&self, other: &Line) -> bool {
        self.is_with(other) && (&self.handed, &self.id) > (&other.handed, &other.id)
    }
}

/// The value of one field that an attendee may change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Written {
    /// As in YAML: `roles.reflector.prompt`.
    pub place: String,
    pub text: String,
}

impl Written {
    /// The open fields of a run's recipe, where they are not left to their defaults.
    pub fn all_in(recipe: &Recipe) -> Vec<Self> {
        let mut open = locks::open_part(&edits::from_recipe(recipe));
        let defaults = json!(Recipe::read_leniently(&json!({})).0);
        // A library of documents would outweigh the rest of the table.
        if let Some(Value::Array(documents)) = open.pointer_mut("/sources/documents") {
            documents.iter_mut().for_each(|document| *document = document["title"].take());
        }
        let mut found = Vec::new();
        Self::collect(&Place::root(), &open, &defaults, &mut found);
        found
    }

    fn collect(place: &Place, value: &Value, default: &Value, found: &mut Vec<Self>) {
        match value {
            Value::Object(map) => {
                for (key, value) in map.iter().filter(|(key, _)| *key != "human") {
                    Self::collect(&place.key(key), value, &default[key], found);
                }
            }
            _ if value == default => {}
            _ => {
                found.push(Self { place: place.to_string(), text: template::as_text(value).into() })
            }
        }
    }
}

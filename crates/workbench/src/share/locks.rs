//! Holding edits of an attendee's copy to its locks.

use serde_json::Value;

use reflexion_core::recipe::exercise::{self, Exercise};
use reflexion_core::recipe::{Check, Place, Recipe, edits};
use reflexion_core::text::Message;

/// Whether `document` is an attendee's copy of an exercise.
pub fn is_handout(document: &Value) -> bool {
    !document["exercise"]["given"].is_null()
}

fn exercise_of(document: &Value) -> Option<Exercise> {
    is_handout(document).then(|| Recipe::read_leniently(document).0.exercise)?
}

fn locked(document: &Value) -> Vec<Place> {
    let places = exercise_of(document).map(|exercise| exercise.places());
    places.into_iter().flat_map(|all| all.into_iter().chain([Place::at("/exercise")])).collect()
}

fn refusal(place: &Place) -> Message {
    Message::new("exercise.locked-at").with("place", place)
}

/// Why `before` may not be edited into `after`, if it may not.
#[inline(never)]
pub fn objection(before: &Value, after: &Value) -> Option<Message> {
    locked(before).iter().find(|place| place.get(before) != place.get(after)).map(refusal)
}

/// What the YAML view shows of `document`: all that may be edited.
pub fn open_part(document: &Value) -> Value {
    let mut open = document.clone();
    locked(document).iter().for_each(|place| edits::set(&mut open, place, None));
    open
}

/// `document` with `typed` as its open part.
#[inline(never)]
pub fn with_open_part(document: &Value, mut typed: Value) -> Result<Value, Message> {
    for place in locked(document) {
        if place.get(&typed).is_some_and(|own| Some(own) != place.get(document)) {
            return Err(refusal(&place));
        }
        exercise::copy(&place, document, &mut typed);
    }
    Ok(typed)
}

/// An attendee's copy as an ordinary recipe, without what they are not to see. Any other is kept.
pub fn set_free(mut document: Value) -> Value {
    let Some(exercise) = exercise_of(&document) else { return document };
    let case = Place::at("/cases/0");
    Place::at("/exercise").remove(&mut document);
    for name in &exercise.concealed {
        case.key("vars").key(name).remove(&mut document);
    }
    if let Some(Value::Array(checks)) = document.pointer_mut(case.key("checks").pointer()) {
        checks.retain(|check| !Check::is_hidden(check));
    }
    document
}

//! The person at the keyboard, who plays the roles in the course and types its answers.

use serde_json::{Value, json};

use reflexion_core::recipe::Recipe;

/// An input method may give the full-width forms of Latin letters, digits and signs.
pub fn narrow(text: &str) -> String {
    let narrow = |c| match c {
        '！'..='～' => char::from_u32(c as u32 - 0xFEE0).unwrap_or(c),
        _ => c,
    };
    text.chars().map(narrow).collect()
}

/// One of the course's own recipes, with the person in every role.
pub fn by_hand(mut document: Value) -> Recipe {
    let human = json!({ "human": true });
    document["roles"] = json!({ "actor": human, "reflector": human });
    Recipe::read_leniently(&document).0
}

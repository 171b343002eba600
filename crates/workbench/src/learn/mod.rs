//! The course: its chapters, and how each one's tasks are checked. Its words are in `public/learn/`.

pub mod blindfold;
mod course;
pub mod false_pass;
pub mod figures;
pub mod lesson;
pub mod ours;
pub mod rubric;
pub mod stopping;
#[cfg(test)]
mod tests;
pub mod windows;
mod words;

pub use course::{Chapter, Goal, Question};
pub use words::{Piece, Words, pieces};

/// The bundled examples whose recordings the chapters show. `tests.rs` pins what is said of them.
pub mod recordings {
    pub const LOOP: &str = "order-json";
    pub const REFLECTOR: &str = "calendar-entry";
    pub const WEAK_TESTS: &str = "self-tests";
    pub const STUCK: [&str; 2] = ["javascript-functions", "python-functions"];
    pub const DRAFT: &str = "status-report";
}

use serde_json::{Value, json};

use reflexion_core::recipe::Recipe;

/// An input method may give the full-width forms of Latin letters, digits and signs.
fn narrow(text: &str) -> String {
    let narrow = |c| match c {
        '！'..='～' => char::from_u32(c as u32 - 0xFEE0).unwrap_or(c),
        _ => c,
    };
    text.chars().map(narrow).collect()
}

/// One of the course's own recipes, with the person in every role.
fn by_hand(mut document: Value) -> Recipe {
    let human = json!({ "human": true });
    document["roles"] = json!({ "actor": human, "reflector": human });
    Recipe::read_leniently(&document).0
}

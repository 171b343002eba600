//! The course: its chapters, and how each one's tasks are checked. Its words are in `public/learn/`.

pub mod blindfold;
mod course;
pub mod false_pass;
pub mod figures;
pub mod game;
#[cfg(test)]
mod game_tests;
pub mod ours;
mod person;
pub mod rubric;
pub mod stars;
pub mod stopping;
#[cfg(test)]
mod tests;
pub mod windows;
mod words;

pub use course::{Chapter, Goal, Question, STORAGE};
pub use words::{Piece, Words, pieces};

/// The folders of the recordings that the chapters show. `tests.rs` pins what is said of them.
pub mod recordings {
    /// These two are the gallery's, and may be recorded again.
    pub const LOOP: &str = "examples/order-json";
    pub const DRAFT: &str = "examples/status-report";
    /// These are the course's own, because its words describe their very mistakes.
    pub const WEAK_TESTS: &str = "learn/runs/self-tests";
    pub const STUCK: [&str; 2] = ["learn/runs/javascript-functions", "learn/runs/python-functions"];
}

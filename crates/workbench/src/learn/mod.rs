//! The course: its chapters, and how each one's tasks are checked. Its words are in `public/learn/`.

pub mod blindfold;
mod course;
pub mod false_pass;
pub mod figures;
pub mod lesson;
pub mod ours;
mod person;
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

//! Showing a log over time. It reads the events and never touches the engine.

mod beside;
mod briefing;
mod highlight;
mod layout;
mod lines;
mod marks;
mod playhead;
mod predict;
mod standing;
mod steps;
mod story;
mod timeline;

pub use beside::{in_step, versus};
pub use briefing::{Briefing, Piece, PieceKind, is_opening, opening_call};
pub use highlight::{Token, highlight, highlight_reply};
pub use layout::tree_layout;
pub use lines::{Line, LineKind, check_lines};
pub use marks::{Changes, Edit, Segment, coloured, compare, marked};
pub use playhead::{Mode, Playhead};
pub use predict::before_verdict;
pub use standing::{Standing, answer_so_far, shown_score};
pub use steps::{Step, StepKind, steps};
pub use story::{caption, gist, stop_sentence};
pub use timeline::{Stretch, timeline};

//! What the page does that needs no browser, and so is tested natively.
//!
//! | Module | Holds |
//! |---|---|
//! | [`editing`] | The text of a form's fields, undo, and changing a check's type |
//! | [`playback`] | A run's log as steps, a playhead, captions and marked answers |
//! | [`improve`] | An Improve's log as beats, and its fold as cards, a prompt and an ending |
//! | [`learn`] | The course, and how its tasks are checked |
//! | [`paper`] | The logs of the paper's authors, and a question of one as a run |
//! | [`share`] | What a link holds, an exercise's locks, hand-ins and the class table |
//! | [`files`] | Which kind a dropped file is, documents, drafts and the file of all saved work |

pub mod editing;
pub mod files;
pub mod improve;
pub mod learn;
pub mod paper;
pub mod playback;
pub mod share;

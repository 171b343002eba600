//! What happened: a run's events, the fold from events to its state, and the stored format.
//!
//! A [`Record`] is a [`Header`] and a log of [`Event`]s, each a [`Happening`] under a [`Path`].
//! [`RunState`] is their fold, which the engine, the views and the exports all read. [`stop`] and
//! [`tree`] are what the engine and the page must both work out from it, in the same way.

mod again;
mod call;
mod event;
mod fork;
mod forking;
mod format;
mod household;
mod note;
mod path;
mod pitfall;
mod retry;
mod search;
mod sent;
mod state;
pub mod stop;
mod summary;
pub mod tree;
mod verdict;
mod work;

// The log, and its fold.
pub use event::{Advice, Attempt, Event, Halt, Happening, Lesson, Next, Score, StopReason};
pub use fork::Edit;
pub(crate) use format::take_events;
pub use format::{FORMAT, Header, Record};
pub use path::Path;
pub use state::{Call, CallStatus, Consultation, RunState, Trial, Work};
pub use summary::Summary;

// A call to a model.
pub use call::{
    BYTES_PER_TOKEN, ChatMessage, Ending, Origin, Part, Progress, Reply, Request, Role, Speaker,
    Streaming, Tool, ToolCall, Usage, Wait, estimate_tokens, left_out,
};

// What an actor does on the way to an attempt.
pub use household::{FailureClass, Room, Spot, Thing};
pub use search::{Passage, Search};
pub use work::{Draft, Move};

// What is said of an attempt, and kept of a run.
pub use crate::matching::{Finding, Span};
pub use note::{Note, as_markdown};
pub use pitfall::{Pitfall, PitfallKind};
pub use verdict::{CodeRun, Mark, Outcome, Review, TestResult, Verdict};

//! What the teacher sets, and what the teacher's views are drawn from.

use serde::{Deserialize, Serialize};

use reflexion_core::text::Message;
use reflexion_workbench::share::Standing;

pub const MAX_AT_ONCE: u32 = 32;

/// The most requests that the model may get. A retry is a request too.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Caps {
    pub room: u32,
    pub person: u32,
    /// How many turns run side by side, up to [`MAX_AT_ONCE`]. `None` leaves it to the connection.
    pub at_once: Option<u32>,
}

impl Default for Caps {
    fn default() -> Self {
        Self { room: 600, person: 40, at_once: None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spend {
    pub calls: u32,
    /// With an estimate where the server gives no figure.
    pub tokens: u64,
}

/// Why no request goes out. Attendees learn only that the room is paused.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pause {
    Teacher,
    /// The room's cap is reached. Raising it ends the pause.
    Spent,
    /// The model is down or refused the key, or this tab has no key.
    Model(Message),
    /// What cannot be saved could be paid for twice.
    Storage(Message),
}

/// A row of the live table. The result is the person's best in the present activity.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Person {
    /// From 1, in the order of joining. It stands for the name while names are hidden.
    pub number: u32,
    /// No two are equal: a second Bo is "Bo (2)".
    pub name: String,
    pub doing: Doing,
    /// How many of their tries at this activity have ended.
    pub tries: u32,
    pub solved: bool,
    /// These three are of their best try.
    pub trials: u64,
    pub tokens: u64,
    pub wrote: String,
    /// Of that try, if there is one to present.
    pub standing: Option<Standing>,
    /// In all activities.
    pub spend: Spend,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Doing {
    #[default]
    Nothing,
    Waiting,
    Running,
}

/// How many tries wait for their turn, and how many are under way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Line {
    pub waiting: usize,
    pub running: usize,
}

/// What the room votes on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    /// Will this attempt pass? Option 0 is that it will, and option 1 that it will not.
    Predict,
    /// Which of these will work? Each is a text for the activity's open field.
    Lessons(Vec<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Vote {
    pub id: u32,
    pub question: Question,
    /// Whether it still takes votes.
    pub is_open: bool,
    /// These three have an item for each option.
    pub counts: Vec<u32>,
    pub results: Vec<Proof>,
    /// What came of a lesson that was tried, in a sentence.
    pub remarks: Vec<Option<Message>>,
}

/// What is known of one option.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Proof {
    #[default]
    Unknown,
    /// The model is trying it, or soon will.
    Trying,
    Right,
    Wrong,
    /// Its run broke off, which says nothing about it.
    Undecided,
}

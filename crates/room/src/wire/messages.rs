//! What a guest asks and the host tells. Every message can come twice and do no harm.

use reflexion_core::text::{Arg, Message};
use serde::{Deserialize, Serialize};

use super::log::{Have, Log, Piece, RunId};
use crate::activity::{Entry, Sheet};

/// From a guest. The host answers each with a [`Status`], from which the guest sees whether to
/// ask again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ask {
    Join {
        name: String,
    },
    /// The host decides on a `turn` once: one that is not above [`Status::answered`] is a repeat.
    Run {
        turn: u32,
        round: u32,
        entry: Entry,
    },
    /// A later vote in the same poll replaces an earlier one.
    Vote {
        poll: u32,
        choice: u32,
    },
    /// Asks for what was missed. After the status come the activity, if its round is another, and
    /// [`Log::since`].
    Sync(Have),
}

/// From the host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tell {
    /// Sent whenever it changes too, and before the first [`Log`] of a run.
    Status(Box<Status>),
    Activity {
        round: u32,
        sheet: Box<Sheet>,
    },
    Log(Log),
    Piece(Piece),
}

/// All that one guest is to know, besides the activity and their run's log.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub standing: Standing,
    /// As the host lists it, which differs from what was asked if another had that name.
    pub name: String,
    /// Counts the room's activities, from 1. At 0 there is none yet.
    pub round: u32,
    /// No run starts for now. Requests still join the line.
    pub paused: bool,
    /// How many more runs this guest may ask for, if there is a cap.
    pub left: Option<u32>,
    /// The highest turn that the host has taken or refused, and saved.
    pub answered: u32,
    /// Why that turn was refused, if it was.
    pub refusal: Option<Message>,
    /// The last run that was taken.
    pub run: Option<Run>,
    pub poll: Option<Poll>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Standing {
    /// The host has not been asked to let this guest in.
    #[default]
    Unknown,
    In,
    /// Not let in, because the door is locked.
    Locked,
    /// Not let in, because there is no place left.
    Full,
    Removed,
    Closed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub id: RunId,
    /// Of the activity that it was asked for in.
    pub round: u32,
    pub phase: Phase,
    /// How long its log is, so that a guest sees when it has missed some.
    pub events: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    /// So many runs will start before it.
    Waiting {
        ahead: u32,
    },
    Running,
    /// `remark` says more, such as why the run was cut short.
    Done {
        solved: bool,
        remark: Option<Message>,
    },
}

/// A vote. Its words are messages, which each phone puts in its own language, or plain text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Poll {
    /// Counts the room's votes, from 1.
    pub id: u32,
    pub question: Arg,
    pub options: Vec<Arg>,
    /// Whether votes are still taken.
    pub open: bool,
    /// This guest's choice, from 0.
    pub mine: Option<u32>,
    pub outcome: Option<Tally>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// For each option.
    pub votes: Vec<u32>,
    /// The options that proved right, once that is known. There may be none, or several.
    pub right: Option<Vec<u32>>,
    /// The options whose run broke off, and which so are neither right nor wrong.
    pub undecided: Vec<u32>,
}

impl Status {
    /// Whether a run is in line or under way.
    pub fn is_busy(&self) -> bool {
        self.run.as_ref().is_some_and(|run| !matches!(run.phase, Phase::Done { .. }))
    }
}

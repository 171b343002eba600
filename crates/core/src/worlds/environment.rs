//! What ReAct acts in.

use super::documents::Query;
use crate::record::{Move, Room, Search};
use crate::text::Message;

/// One trial's world. It does no I/O: it names the search that an action needs, and the engine
/// makes and records that. So the same actions always lead to the same place, and a run can resume.
pub trait Environment {
    /// What the actor is told of it before the first move, as its prompt's `{{room}}`.
    fn opening(&self) -> Option<String> {
        None
    }

    /// What the page draws of it before the first move.
    fn entrance(&self) -> Option<Room> {
        None
    }

    /// Whether a line that has no `Action:` label is an action all the same.
    fn is_action(&self, line: &str) -> bool;

    /// What must be looked up in the sources before `action` can be answered.
    fn query<'a>(&'a self, _action: &'a str) -> Option<Query<'a>> {
        None
    }

    /// Does `action`, or refuses it. `found` is the result of its query, and empty if it had none.
    fn act(&mut self, thought: String, action: String, found: &Search) -> Move;

    /// Whether the trial has ended, well or badly. It does within the venue's limit on moves.
    fn is_over(&self) -> bool;

    /// What the checks are to see, or why there is nothing.
    fn answer(&self) -> Result<String, Message>;
}

//! What the teacher can do.

use super::turns::Who;
use super::{Caps, Host, PREFIX, Question, Write};
use crate::activity::Activity;
use reflexion_core::text::Message;

#[derive(Clone, Debug)]
pub enum Command {
    /// Drops the turns that wait or run. The people, their spend and their results stay.
    Switch(Activity),
    Cap(Caps),
    /// A request that is under way ends, and its turn then waits at the head of the line.
    Pause,
    /// Ends the teacher's pause, and tries the model again after an outage.
    GoOn,
    Lock(bool),
    /// By [`Person::number`](super::Person::number).
    Remove(u32),
    Ask(Question),
    CloseVote,
    /// Whether the attempt passed.
    Reveal(bool),
    TryLessons,
    EndVote,
    Close,
}

impl Host {
    pub(super) fn obey(&mut self, command: Command) -> Result<(), Message> {
        match command {
            Command::Switch(activity) => self.switch(activity),
            Command::Cap(caps) => self.head.caps = caps,
            Command::Pause => {
                self.head.is_paused = true;
                self.head.ballot.iter_mut().for_each(|ballot| ballot.overrules_pause = false);
            }
            Command::GoOn => (self.head.is_paused, self.outage) = (false, None),
            Command::Lock(is_locked) => self.head.is_locked = is_locked,
            Command::Remove(number) => self.remove(number),
            Command::Ask(question) => self.ask(question)?,
            Command::CloseVote => self.close_vote(),
            Command::Reveal(passed) => self.reveal(passed),
            Command::TryLessons => self.try_lessons(),
            Command::EndVote => self.end_vote(),
            Command::Close => {
                self.drop_turns();
                self.unsaved.writes.push(Write::DeleteAll(PREFIX.into()));
                self.is_closed = true;
            }
        }
        (self.unsaved.head, self.untold.everyone) = (true, true);
        Ok(())
    }

    fn switch(&mut self, activity: Activity) {
        if activity == self.activity {
            return;
        }
        if self.vote().is_some_and(|vote| vote.question != Question::Predict) {
            self.end_vote();
        }
        self.drop_turns();
        (self.sheet, self.most_calls) = (activity.sheet(), activity.most_calls());
        (self.activity, self.unsaved.activity) = (activity, true);
        self.head.round += 1;
        self.effects.people.extend(1..=self.members.len() as u32);
    }

    fn drop_turns(&mut self) {
        self.line.clear();
        let all: Vec<Who> = self.turns.keys().copied().collect();
        all.into_iter().for_each(|who| self.drop_turn(who));
    }
}

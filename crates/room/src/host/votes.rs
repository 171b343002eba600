//! The room's vote, of which there is one at a time.

use serde::{Deserialize, Serialize};

use super::turns::Who;
use super::{Host, Proof, Question, Vote};
use crate::activity::{Entry, Judged, LESSON};
use crate::wire::{Poll, Tally};
use reflexion_core::text::{Arg, Message};
use reflexion_workbench::share::Standing;

/// Of a vote on lessons. More cannot be read from the back of a hall.
pub const MAX_OPTIONS: usize = 5;

/// The choices are kept with the members.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Ballot {
    id: u32,
    question: Question,
    is_open: bool,
    results: Vec<Proof>,
    remarks: Vec<Option<Message>>,
    /// The teacher has had the lessons tried, and has not pressed Pause since.
    pub overrules_pause: bool,
}

impl Host {
    pub fn vote(&self) -> Option<Vote> {
        let Ballot { id, question, is_open, results, remarks, .. } = self.head.ballot.clone()?;
        Some(Vote { id, question, is_open, counts: self.counts.clone(), results, remarks })
    }

    /// As it is for a guest whose last vote was `voted`. The counts are told once they are final.
    pub(super) fn poll(&self, voted: Option<(u32, u32)>) -> Option<Poll> {
        let Ballot { id, question, is_open, results, .. } = self.head.ballot.as_ref()?;
        let (question, options) = match question {
            Question::Predict => (
                Message::new("hosting.vote.predict"),
                [Message::new("hosting.vote.passes"), Message::new("hosting.vote.fails")]
                    .map(Arg::Message)
                    .into(),
            ),
            Question::Lessons(texts) => (
                Message::new("hosting.vote.lessons"),
                texts.iter().cloned().map(Arg::Text).collect(),
            ),
        };
        let having = |wanted| {
            let found = (0..).zip(results).filter(|(_, proof)| **proof == wanted);
            found.map(|(option, _)| option).collect()
        };
        let is_over = !results.iter().any(|proof| matches!(proof, Proof::Unknown | Proof::Trying));
        let tally = || Tally {
            votes: self.counts.clone(),
            right: is_over.then(|| having(Proof::Right)),
            undecided: having(Proof::Undecided),
        };
        Some(Poll {
            id: *id,
            question: Arg::Message(question),
            options,
            open: *is_open,
            mine: voted.filter(|(poll, _)| poll == id).map(|(_, choice)| choice),
            outcome: (!is_open).then(tally),
        })
    }

    pub(super) fn ask(&mut self, question: Question) -> Result<(), Message> {
        let options = match &question {
            Question::Predict => 2,
            Question::Lessons(texts) if !(2..=MAX_OPTIONS).contains(&texts.len()) => {
                return Err(Message::new("hosting.vote.how-many").with("limit", MAX_OPTIONS));
            }
            Question::Lessons(texts) => {
                for (number, text) in (1..).zip(texts) {
                    let refused = Message::new("hosting.vote.refused").with("number", number);
                    let admitted = self.activity.admit(&self.entry_of(text));
                    admitted.map_err(|cause| refused.with_message("cause", cause))?;
                }
                texts.len()
            }
        };
        self.end_vote();
        self.head.polls += 1;
        let (id, results) = (self.head.polls, vec![Proof::Unknown; options]);
        let remarks = vec![None; options];
        self.head.ballot =
            Some(Ballot { id, question, is_open: true, results, remarks, overrules_pause: false });
        self.counts = vec![0; options];
        Ok(())
    }

    /// `text` as the lesson, or where there is none in the main field.
    fn entry_of(&self, text: &str) -> Entry {
        let fields = &self.sheet.fields;
        let field = fields.iter().find(|field| field.key == LESSON).or(fields.first());
        field.map(|field| (field.key.clone(), text.to_owned())).into_iter().collect()
    }

    pub(super) fn cast(&mut self, number: u32, poll: u32, choice: u32) {
        let is_open = self.head.ballot.as_ref().is_some_and(|it| it.id == poll && it.is_open);
        if is_open && (choice as usize) < self.counts.len() {
            self.withdraw_vote(number);
            self.member_mut(number).vote = Some((poll, choice));
            self.counts[choice as usize] += 1;
        }
    }

    pub(super) fn withdraw_vote(&mut self, number: u32) {
        if let Some((poll, choice)) = self.member_mut(number).vote.take()
            && poll == self.head.polls
            && let Some(count) = self.counts.get_mut(choice as usize)
        {
            *count -= 1;
        }
    }

    pub(super) fn count_votes(&mut self) {
        let Some(Ballot { id, results, .. }) = &self.head.ballot else { return };
        let count =
            |option| self.members.iter().filter(|it| it.vote == Some((*id, option))).count();
        self.counts = (0..results.len() as u32).map(|option| count(option) as u32).collect();
    }

    pub(super) fn close_vote(&mut self) {
        self.head.ballot.iter_mut().for_each(|ballot| ballot.is_open = false);
    }

    pub(super) fn reveal(&mut self, passed: bool) {
        if let Some(ballot) =
            self.head.ballot.as_mut().filter(|it| it.question == Question::Predict)
        {
            let proof = |is_right| if is_right { Proof::Right } else { Proof::Wrong };
            (ballot.is_open, ballot.results) = (false, vec![proof(passed), proof(!passed)]);
        }
    }

    /// Those that have a result, or will soon, are not paid for again.
    pub(super) fn try_lessons(&mut self) {
        let Some(ballot) = &mut self.head.ballot else { return };
        let Question::Lessons(texts) = ballot.question.clone() else { return };
        (ballot.is_open, ballot.overrules_pause) = (false, true);
        let mut untried = Vec::new();
        for (option, proof) in ballot.results.iter_mut().enumerate() {
            if matches!(proof, Proof::Unknown | Proof::Undecided) {
                (*proof, ballot.remarks[option]) = (Proof::Trying, None);
                untried.push(option);
            }
        }
        for option in untried {
            self.enqueue(Who::Lesson(option), 0, self.entry_of(&texts[option]));
        }
    }

    pub(super) fn prove(&mut self, option: usize, judged: Option<Judged>) {
        let Some(ballot) = &mut self.head.ballot else { return };
        ballot.remarks[option] = judged.as_ref().map(|judged| judged.remark.clone());
        ballot.results[option] = match judged.map(|judged| judged.standing) {
            Some(Standing::Met) => Proof::Right,
            Some(Standing::Undecided) | None => Proof::Undecided,
            Some(_) => Proof::Wrong,
        };
        self.untold.everyone = true;
    }

    pub(super) fn end_vote(&mut self) {
        (0..MAX_OPTIONS).for_each(|option| self.drop_turn(Who::Lesson(option)));
        (self.head.ballot, self.counts) = (None, Vec::new());
    }
}

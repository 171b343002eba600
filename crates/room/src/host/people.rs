//! Who is in the room, and what they ask for.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::results::Best;
use super::telling::Told;
use super::turns::Who;
use super::{Doing, Host, Now, Person, Spend};
use crate::activity::Entry;
use crate::wire::{Ask, Have, PublicKey, Standing, tidy_name};
use reflexion_core::text::Message;

pub const MAX_PEOPLE: usize = 300;
/// With those who were removed.
const MAX_EVER: usize = 1_000;
/// What one guest sends in a second beyond this is dropped. A phone asks again.
const ASKS_A_SECOND: u32 = 10;

#[derive(Serialize, Deserialize)]
pub(super) struct Member {
    pub key: PublicKey,
    /// The counter of their last message, as of the last save.
    heard: u64,
    pub name: String,
    pub is_removed: bool,
    pub spend: Spend,
    /// Their highest turn that was decided on, and why it was refused if it was.
    pub answered: u32,
    pub refusal: Option<Message>,
    /// The last vote that they took part in, and their choice.
    pub vote: Option<(u32, u32)>,
    /// By the activity's id.
    pub results: BTreeMap<String, Best>,
    #[serde(skip)]
    pub told: Told,
    /// A second, and how often they have asked in it.
    #[serde(skip)]
    asked: (u64, u32),
}

impl Member {
    fn new(key: PublicKey, name: String) -> Self {
        let (heard, is_removed, spend, answered, refusal, vote, results, told, asked) =
            Default::default();
        Self { key, heard, name, is_removed, spend, answered, refusal, vote, results, told, asked }
    }

    pub fn stored(&self, heard: u64) -> Self {
        let (name, refusal, results) =
            (self.name.clone(), self.refusal.clone(), self.results.clone());
        Self { heard, name, refusal, results, told: Told::default(), ..*self }
    }

    fn may_ask(&mut self, now: &Now) -> bool {
        let second = now.ms / 1000;
        self.asked = (second, if self.asked.0 == second { self.asked.1 + 1 } else { 1 });
        self.asked.1 <= ASKS_A_SECOND
    }
}

impl Host {
    /// `None` for someone who was removed.
    pub fn person(&self, number: u32) -> Option<Person> {
        let member = self.members.get((number as usize).checked_sub(1)?)?;
        let turn = self.turns.get(&Who::Person(number)).filter(|turn| turn.ending.is_none());
        let best = member.results.get(&self.sheet.id);
        (!member.is_removed).then(|| Person {
            number,
            name: member.name.clone(),
            doing: match turn {
                None => Doing::Nothing,
                Some(turn) if turn.job.is_some() => Doing::Running,
                Some(_) => Doing::Waiting,
            },
            tries: best.map_or(0, |best| best.tries),
            solved: best.is_some_and(|best| best.judged.solved()),
            trials: best.map_or(0, |best| best.judged.trials),
            tokens: best.map_or(0, |best| best.judged.tokens),
            wrote: best.map(|best| best.wrote.clone()).unwrap_or_default(),
            standing: best.map(|best| best.judged.standing),
            spend: member.spend,
        })
    }

    pub(super) fn member(&self, number: u32) -> &Member {
        &self.members[number as usize - 1]
    }

    /// To change: the member is then saved, told and drawn anew.
    pub(super) fn member_mut(&mut self, number: u32) -> &mut Member {
        self.unsaved.members.insert(number);
        self.touch(Who::Person(number));
        &mut self.members[number as usize - 1]
    }

    pub(super) fn touch(&mut self, who: Who) {
        if let Who::Person(number) = who {
            self.untold.members.insert(number);
            self.effects.people.insert(number);
        }
    }

    /// What cannot be opened is dropped, with no answer.
    pub(super) fn hear(&mut self, payload: &[u8], now: &Now) {
        let Ok((key, ask)) = self.end.open(payload) else { return };
        let Some(number) = self.numbers.get(&key).copied() else { return self.receive(key, ask) };
        let member = &mut self.members[number as usize - 1];
        if !member.may_ask(now) {
            return;
        }
        member.told.is_owed = true;
        self.untold.members.insert(number);
        match ask {
            _ if member.is_removed || self.is_closed => {}
            Ask::Join { .. } => member.told.lacks(Have::default()),
            Ask::Sync(have) => member.told.lacks(have),
            Ask::Run { turn, .. } if turn <= member.answered => {}
            Ask::Run { turn, round, entry } => {
                let refusal = self.objection(number, round, &entry);
                if refusal.is_none() {
                    self.enqueue(Who::Person(number), turn, entry);
                }
                let member = self.member_mut(number);
                (member.answered, member.refusal) = (turn, refusal);
            }
            Ask::Vote { poll, choice } => self.cast(number, poll, choice),
        }
    }

    /// Someone who has the link, and is not in.
    fn receive(&mut self, key: PublicKey, ask: Ask) {
        let is_full = self.present >= MAX_PEOPLE || self.members.len() >= MAX_EVER;
        let standing = match ask {
            _ if self.is_closed => Standing::Closed,
            Ask::Join { .. } if self.head.is_locked => Standing::Locked,
            Ask::Join { .. } if is_full => Standing::Full,
            Ask::Join { name } => {
                let Ok(name) = tidy_name(&name) else { return };
                let number = self.seat(Member::new(key, self.unused_name(name)));
                return self.member_mut(number).told.lacks(Have::default());
            }
            _ => Standing::Unknown,
        };
        self.untold.strangers.insert(key, standing);
    }

    fn unused_name(&self, name: String) -> String {
        let numbered = (2..).map(|count| format!("{name} ({count})"));
        let mut names = [name.clone()].into_iter().chain(numbered);
        names.find(|name| !self.names.contains(&name.to_lowercase())).unwrap_or_default()
    }

    /// Gives their number.
    pub(super) fn seat(&mut self, member: Member) -> u32 {
        let number = self.members.len() as u32 + 1;
        self.end.keep(member.key, member.heard);
        self.numbers.insert(member.key, number);
        self.names.insert(member.name.to_lowercase());
        self.present += usize::from(!member.is_removed);
        self.members.push(member);
        self.effects.people.insert(number);
        number
    }

    /// Their rows in the class table go to the bin.
    pub(super) fn remove(&mut self, number: u32) {
        if self.person(number).is_some() {
            self.drop_turn(Who::Person(number));
            self.withdraw_vote(number);
            self.discard_results(number);
            self.member_mut(number).is_removed = true;
            self.present -= 1;
        }
    }

    fn objection(&self, number: u32, round: u32, entry: &Entry) -> Option<Message> {
        let is_busy = self.turns.get(&Who::Person(number)).is_some_and(|it| it.ending.is_none());
        if round != self.head.round {
            Some(Message::new("hosting.other-activity"))
        } else if is_busy {
            Some(Message::new("hosting.busy"))
        } else if self.turns_left(self.member(number)) == 0 {
            Some(Message::new("hosting.no-calls-left"))
        } else {
            self.activity.admit(entry).err()
        }
    }

    /// How many of the longest turns still fit the member's cap. A cap below one turn allows one.
    pub(super) fn turns_left(&self, member: &Member) -> u32 {
        let cap = self.head.caps.person;
        cap.saturating_sub(member.spend.calls) / self.most_calls.min(cap).max(1)
    }
}

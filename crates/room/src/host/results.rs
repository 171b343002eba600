//! Each person's best turn at each activity, which is their row in the class table.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::turns::Who;
use super::{Host, Now, PREFIX, Write};
use crate::activity::{Judged, LESSON};
use reflexion_core::recipe::{Named, json};
use reflexion_core::record::Record;
use reflexion_core::text::Message;
use reflexion_workbench::share::{HandIn, Line, Ruling, Standing, Written};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Best {
    /// How many of their turns have ended.
    pub tries: u32,
    pub judged: Judged,
    /// In the main field.
    pub wrote: String,
    /// The id of its line in the class table.
    line: String,
}

/// Lower is better. A turn that ties takes the earlier one's place.
fn rank(judged: &Judged) -> impl Ord + use<> {
    let cost = judged.solved().then_some((judged.trials, judged.tokens));
    (Standing::ALL.iter().position(|it| *it == judged.standing), cost)
}

/// Where a person's best turn at the activity with this id is saved.
pub fn best_key(activity: &str, number: u32) -> String {
    format!("{PREFIX}best:{number}:{activity}")
}

/// The runs of a best turn and what they came to, from the value under its [`best_key`].
pub fn read_best(text: &str) -> Result<(Vec<Record>, Judged), Message> {
    let mut stored: Value = json::parse_stored(text)?;
    let runs = stored["runs"].as_array().into_iter().flatten();
    let runs = runs.map(|run| Record::read(&run.to_string())).collect::<Result<_, _>>()?;
    Ok((runs, json::convert(stored["judged"].take())?))
}

impl Host {
    /// The present activity's id in the class table. A teacher's exercise shares its table with what
    /// is handed in by file or link. Any other activity has one for each room.
    pub fn table(&self) -> String {
        match self.activity.is_own() {
            true => self.sheet.id.clone(),
            false => format!("{}@{}", self.sheet.id, self.head.venue.id),
        }
    }

    pub(super) fn enter_result(&mut self, number: u32, judged: Judged, now: &Now) {
        let id = self.sheet.id.clone();
        let earlier = self.member(number).results.get(&id).cloned();
        let tries = earlier.as_ref().map_or(0, |best| best.tries) + 1;
        let best = match earlier {
            Some(best) if rank(&best.judged) < rank(&judged) => Best { tries, ..best },
            earlier => {
                let turn = &self.turns[&Who::Person(number)];
                let main = self.sheet.fields.first();
                let wrote = main.and_then(|field| turn.entry.get(&field.key).cloned());
                let hand_in = self.hand_in(number, &judged, now);
                let line = Line::of(&hand_in);
                let whole = json!({ "runs": turn.runs, "judged": judged }).to_string();
                let best =
                    Best { tries, judged, wrote: wrote.unwrap_or_default(), line: line.id.clone() };
                let earlier = earlier.map(|best| best.line);
                let enter = Write::Enter { hand_in: hand_in.into(), line: line.into(), earlier };
                let put = Write::Put(best_key(&id, number), whole);
                self.unsaved.writes.extend([put, enter]);
                best
            }
        };
        self.member_mut(number).results.insert(id, best);
    }

    pub(super) fn discard_results(&mut self, number: u32) {
        let lines = self.member(number).results.values().map(|best| best.line.clone()).collect();
        // Not their name, which may be why they were removed.
        let title = Message::new("hosting.removed").with("number", number);
        self.unsaved.writes.push(Write::Discard(lines, title));
    }

    fn hand_in(&self, number: u32, judged: &Judged, now: &Now) -> HandIn {
        let (turn, is_own) = (&self.turns[&Who::Person(number)], self.activity.is_own());
        let run = turn.runs[judged.run].clone();
        // An exercise's recipe shows all that was written, but for a lesson.
        let mut fields = if is_own { Written::all_in(&run.header.recipe) } else { Vec::new() };
        let typed = turn.entry.iter().filter(|(key, _)| !is_own || *key == LESSON);
        fields.extend(typed.map(|(key, text)| Written { place: key.clone(), text: text.clone() }));
        let title = match is_own {
            true => self.activity.title().to_string(),
            false => format!("{} · {}", self.activity.title(), self.head.venue.day),
        };
        let Judged { standing, trials, calls, tokens, .. } = *judged;
        let ruling =
            Ruling { table: self.table(), title, number, standing, trials, calls, tokens, fields };
        let sender = format!("{}-{number}", self.head.venue.id);
        HandIn::ruled(self.member(number).name.clone(), sender, now.iso.clone(), run, ruling)
    }
}

//! What the sealed cases showed, in words.

use std::cmp::Ordering;

use reflexion_core::improve::{Ending, START};
use reflexion_core::named;
use reflexion_core::recipe::Named;
use reflexion_core::text::{Message, p_value};

const LEVEL: f64 = 0.05;

named! {
    pub enum Finding {
        Unchanged = "unchanged",
        /// No sealed case has an answer to both prompts.
        Untested = "untested",
        Better = "better",
        /// More were solved, by a gap that could be noise.
        Unproven = "unproven",
        Same = "same",
        Worse = "worse",
    }
}

impl Finding {
    pub fn of(Ending { prompt, tally, p, .. }: &Ending) -> Self {
        match tally.after.cmp(&tally.before) {
            _ if *prompt == START => Finding::Unchanged,
            _ if tally.cases == 0 => Finding::Untested,
            Ordering::Greater if *p < LEVEL => Finding::Better,
            Ordering::Greater => Finding::Unproven,
            Ordering::Equal => Finding::Same,
            Ordering::Less => Finding::Worse,
        }
    }

    pub fn tone(self) -> &'static str {
        match self {
            Finding::Better => "good",
            Finding::Worse => "bad",
            Finding::Unchanged => "quiet",
            Finding::Untested | Finding::Unproven | Finding::Same => "warn",
        }
    }

    pub fn sentence(self) -> Message {
        Message::new(&format!("improving.finding.{}", self.name()))
    }
}

/// Such as "14 of 40 → 33 of 40 on cases that it never saw".
pub fn headline(ending: &Ending) -> Message {
    let said = match Finding::of(ending) {
        Finding::Unchanged => Message::new("improving.ending.unchanged"),
        Finding::Untested => Message::new("improving.ending.untested"),
        _ if ending.second_look => Message::new("improving.ending.seen"),
        _ => Message::new("improving.ending.unseen"),
    };
    let tally = &ending.tally;
    said.with("before", tally.before).with("after", tally.after).with("cases", tally.cases)
}

/// Its p in plain words, if there is a gap to explain.
pub fn chance(Ending { tally, p, .. }: &Ending) -> Option<Message> {
    let said = match (p * 100.0).round() as u32 {
        _ if tally.before == tally.after => return None,
        _ if *p < 0.01 => Message::new("improving.chance.rare"),
        percent => Message::new("improving.chance.some").with("percent", percent),
    };
    Some(said.with("p", p_value(*p)))
}

//! The bundled comparison, in brief. The worker holds one experiment at a time, and asking it for
//! this one would stop the reader's own.

use serde_json::Value;

use reflexion_core::recipe::{Strategy, json};
use reflexion_core::record::{Event, Outcome, RunState};
use reflexion_core::text::{Message, date};

/// Which model was compared, when, and how each strategy did.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub model: String,
    pub date: String,
    pub arms: Vec<Arm>,
}

/// The totals of one strategy.
#[derive(Clone, Debug, PartialEq)]
pub struct Arm {
    pub strategy: Strategy,
    pub runs: u32,
    pub solved: u32,
    pub tokens: u64,
}

impl Comparison {
    pub fn read(file: &str) -> Result<Self, Message> {
        let mut file: Value = json::parse_stored(file)?;
        let strategies: Vec<Strategy> = json::convert(file["design"]["strategies"].take())?;
        let unrun = |strategy| Arm { strategy, runs: 0, solved: 0, tokens: 0 };
        let mut arms: Vec<_> = strategies.into_iter().map(unrun).collect();
        for entry in file["runs"].as_array_mut().into_iter().flatten() {
            let state = RunState::of(&json::convert::<Vec<Event>>(entry["events"].take())?);
            let at = entry["run"].as_u64().and_then(|run| (run as usize).checked_rem(arms.len()));
            let Some(at) = at.filter(|_| state.outcome() != Outcome::Error) else { continue };
            let solved = state.outcome() == Outcome::Passed && state.hidden_passed() != Some(false);
            arms[at].runs += 1;
            arms[at].solved += u32::from(solved);
            arms[at].tokens += state.estimated_tokens();
        }
        let text = |key: &str| file[key].as_str().unwrap_or_default();
        Ok(Self { model: text("model").into(), date: date::day(text("created")), arms })
    }
}

impl Arm {
    /// The tokens of all its runs, shared among the cases that it solved.
    pub fn price(&self) -> Option<u64> {
        self.tokens.checked_div(self.solved.into())
    }
}

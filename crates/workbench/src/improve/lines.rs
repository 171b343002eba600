//! The rules and the examples of the prompt on show.

use reflexion_core::improve::{Additions, Example, State};
use reflexion_core::named;

named! {
    pub enum Standing {
        Kept = "kept",
        /// It passed its quick trial, and the choosing part has yet to bear it out.
        Unconfirmed = "unconfirmed",
        OnTrial = "on-trial",
        /// The prompt is being tried without it.
        Leaving = "leaving",
        Persons = "persons",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub rule: String,
    pub standing: Standing,
}

/// The prompt that is being tried, or else the prompt so far.
fn tried(state: &State) -> &Additions {
    state.prompt(state.open_step().and_then(|step| step.prompt).unwrap_or(state.working))
}

/// Those of the prompt so far, in their order, and then any that is on trial.
pub fn rules(state: &State) -> Vec<Line> {
    let (so_far, tried) = (&state.prompt(state.working).rules, &tried(state).rules);
    let line = |rule: &String| {
        let standing = match () {
            _ if !so_far.contains(rule) => Standing::OnTrial,
            _ if !tried.contains(rule) => Standing::Leaving,
            _ if state.is_persons(rule) => Standing::Persons,
            _ if state.prompt(state.kept).rules.contains(rule) => Standing::Kept,
            _ => Standing::Unconfirmed,
        };
        Line { rule: rule.clone(), standing }
    };
    so_far.iter().chain(tried.iter().filter(|rule| !so_far.contains(rule))).map(line).collect()
}

/// The same for the examples.
pub fn examples(state: &State) -> Vec<(Example, Standing)> {
    let (so_far, tried) = (&state.prompt(state.working).examples, &tried(state).examples);
    let line = |example: &Example| {
        let standing = match (so_far.contains(example), tried.contains(example)) {
            (true, true) => Standing::Kept,
            (true, false) => Standing::Leaving,
            (false, _) => Standing::OnTrial,
        };
        (example.clone(), standing)
    };
    so_far.iter().chain(tried.iter().filter(|it| !so_far.contains(it))).map(line).collect()
}

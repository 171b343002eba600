//! An Improve as it is stored and exported.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::*;
use crate::connection::Roster;
use crate::recipe::{self, Recipe, json};
use crate::text::Message;

pub const FORMAT: &str = "reflexion-improve";
/// How its file's name ends.
pub const ENDING: &str = ".improve.json";
/// The newest format that this build reads.
const VERSION: u32 = 1;

/// Whether a file that starts with `opening` says that it is one.
pub fn is_claimed_by(opening: &str) -> bool {
    opening.replace([' ', '\t', '\r', '\n'], "").contains(&format!("\"format\":\"{FORMAT}\""))
}

/// [`json::write`] gives its file. It is cheap to clone.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Improvement {
    #[serde(flatten)]
    pub plan: Arc<Plan>,
    pub events: Vec<Event>,
}

/// All that is known of an Improve before it starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    format: String,
    version: u32,
    pub id: String,
    /// ISO 8601, in UTC.
    pub created: String,
    /// For roles that name none. A resumed Improve keeps it and its connections.
    pub model: String,
    #[serde(default, skip_serializing_if = "Roster::is_empty")]
    pub roster: Roster,
    /// The experiment that it began from, with whose versions it shares its replies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    pub seed: u32,
    pub outlook: Outlook,
    /// The recipe's document as it was given, with all its cases.
    pub recipe: Value,
}

/// Enough to list an Improve without loading it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub id: String,
    pub created: String,
    pub title: String,
    pub model: String,
    pub from: Option<String>,
    pub calls: u32,
    pub is_finished: bool,
    /// Of its latest ending: the sealed cases, and how many the old and the new prompt solved.
    pub result: Option<[usize; 3]>,
    /// Its [`Outlook::studied`] once it has tried something, and its [`Outlook::seals`] once it has
    /// opened them.
    pub opened: Vec<String>,
}

impl Plan {
    /// On no model yet.
    pub fn new(
        (id, created): (String, String),
        recipe: Value,
        seed: u32,
        outlook: Outlook,
    ) -> Self {
        let (model, roster, from) = Default::default();
        let (format, version) = (FORMAT.to_owned(), VERSION);
        Self { format, version, id, created, model, roster, from, seed, outlook, recipe }
    }

    /// With all its cases, so keep what this gives.
    pub fn read_recipe(&self) -> Recipe {
        Recipe::read_unchecked(&self.recipe)
    }

    pub fn title(&self) -> String {
        let text = |key: &str| self.recipe[key].as_str().filter(|it| !it.trim().is_empty());
        recipe::title(
            text("title").or(text("system")).unwrap_or_default(),
            text("prompt").unwrap_or_default(),
        )
    }

    /// The recipe's document with `prompt`'s rules and examples in it.
    pub fn document_with(&self, prompt: &Additions) -> Value {
        prompt.added_to_document(&self.recipe, &self.read_recipe())
    }
}

impl Improvement {
    pub fn new(plan: Plan) -> Self {
        Self { plan: Arc::new(plan), events: Vec::new() }
    }

    pub fn state(&self) -> State {
        State::of(&self.plan, &self.events)
    }

    /// The recipe's document with the prompt that is kept: the next version.
    pub fn result(&self) -> Value {
        let state = self.state();
        self.plan.document_with(state.prompt(state.kept))
    }

    pub fn listing(&self) -> Listing {
        let (plan, state) = (&self.plan, self.state());
        let Outlook { studied, seals, .. } = &plan.outlook;
        let studied = studied.iter().filter(|_| !state.steps.is_empty());
        let seals = seals.iter().filter(|_| state.stop.is_some());
        Listing {
            id: plan.id.clone(),
            created: plan.created.clone(),
            title: plan.title(),
            model: plan.model.clone(),
            from: plan.from.clone(),
            calls: state.calls,
            is_finished: state.is_finished(),
            result: state.ending().map(|it| [it.tally.cases, it.tally.before, it.tally.after]),
            opened: studied.chain(seals).cloned().collect(),
        }
    }

    /// Reads a file of any format version up to this build's, or says what is wrong with it.
    pub fn read(text: &str) -> Result<Self, Message> {
        let damaged = |cause| Message::new("improve.damaged").with_message("cause", cause);
        let document: Value = json::parse_stored(text).map_err(damaged)?;
        match document["version"].as_u64() {
            _ if document["format"] != FORMAT => Err(Message::new("improve.not-one")),
            Some(version) if version > VERSION.into() => {
                Err(Message::new("improve.newer").with("version", version).with("known", VERSION))
            }
            None | Some(0) => Err(damaged(Message::new("record.no-version"))),
            Some(_) => Self::from_document(document).and_then(Self::verified).map_err(damaged),
        }
    }

    fn from_document(mut document: Value) -> Result<Self, Message> {
        let events = crate::record::take_events(&mut document)?;
        Ok(Self { plan: json::convert(document)?, events })
    }

    /// Refuses a recipe that cannot be read, a split that does not fit the cases, and a log that would
    /// fold to a false story.
    fn verified(self) -> Result<Self, Message> {
        Recipe::read_stored(&self.plan.recipe)?;
        let Outlook { split, case_calls, .. } = &self.plan.outlook;
        let count = self.plan.recipe["cases"].as_array().map_or(0, Vec::len);
        let mut all =
            [&split.learn, &split.choose, &split.sealed, &split.unused].map(Vec::as_slice).concat();
        all.sort_unstable();
        if count == 0 || !all.into_iter().eq(0..count) || !(1..=MAX_CASE_CALLS).contains(case_calls)
        {
            return Err(Message::new("improve.split-differs"));
        }
        let mut state = State::of(&self.plan, &[]);
        for (position, event) in self.events.iter().enumerate() {
            if event.seq != position || !fits(&event.what, &state, count, &split.sealed) {
                return Err(Message::new("record.out-of-place").with("position", position));
            }
            state.apply(event);
        }
        Ok(self)
    }
}

/// Far more than any recipe can ask for, and few enough to multiply by its cases.
const MAX_CASE_CALLS: u32 = 50_000;

/// Whether `what` can follow `state`, among so many cases.
fn fits(what: &Happening, state: &State, cases: usize, sealed: &[usize]) -> bool {
    let is_known = |prompt: usize, case: usize| prompt < state.prompts.len() && case < cases;
    let are_known = |prompt: &Additions, pairs: &[Pair]| {
        prompt.examples.iter().all(|it| it.case < cases)
            && pairs.iter().all(|it| is_known(it.against, it.case))
    };
    let open = state.open_step();
    let is_written = open.is_some_and(|step| step.rule.is_some() && step.prompt.is_none());
    match what {
        Happening::Answered { prompt, case, .. } => is_known(*prompt, *case),
        Happening::Picked { group, .. } => {
            open.is_none() && group.shown.iter().all(|it| it.0 < cases)
        }
        Happening::Written { .. } => {
            open.is_some_and(|it| it.rule.is_none() && it.prompt.is_none())
        }
        Happening::Refused { .. } => open.is_some_and(|step| step.prompt.is_none()),
        Happening::Began { prompt, pairs, .. } => {
            (open.is_none() || is_written) && are_known(prompt, pairs)
        }
        Happening::Edited { prompt, pairs, .. } => are_known(prompt, pairs),
        Happening::Judged { .. } => open.is_some_and(|step| step.prompt.is_some()),
        Happening::Concluded { .. } => open.is_none() && state.stop.is_none(),
        Happening::Ended { ending } => {
            let pairs = Pair::against_start(sealed);
            let counts =
                |it: &Tally| [it.cases, it.before, it.after, it.fixed.len(), it.broken.len()];
            state.is_testing
                && ending.prompt == state.kept
                && counts(&ending.tally) == counts(&state.tally(state.kept, &pairs))
        }
        Happening::Reopened { .. } => state.is_finished(),
        _ => true,
    }
}

//! What can be said of an Improve before it starts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::connection::Served;
use crate::recipe::prompts::Prompt;
use crate::recipe::{Fields, Place, Problem, Recipe, template};
use crate::text::Message;

const MAX_CALLS: u32 = 100_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// Without it, the cap follows from the number of cases.
    pub max_calls: Option<u32>,
    /// Decides the split.
    pub seed: u32,
}

impl Options {
    /// From `{maxCalls, seed}`.
    pub fn read(given: &Value) -> Result<Self, Message> {
        let mut problems = Vec::new();
        let keys = ["maxCalls", "seed"];
        let mut fields = Fields::open(given, Place::at("/options"), &keys, &mut problems);
        let max_calls = fields.whole("maxCalls", 1, MAX_CALLS);
        let seed = fields.whole("seed", 0, u32::MAX).unwrap_or(0);
        if problems.is_empty() {
            Ok(Self { max_calls, seed })
        } else {
            Err(Problem::listed(&problems))
        }
    }
}

/// The cases of each part, by their numbers in the recipe from 0, in the shuffled order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Split {
    pub learn: Vec<usize>,
    pub choose: Vec<usize>,
    pub sealed: Vec<usize>,
    /// Those that a part had no room or no calls for. Nothing reads them.
    pub unused: Vec<usize>,
    /// For a case with the input of an earlier one, that one.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub twins: BTreeMap<usize, usize>,
}

impl Split {
    /// One case for each input of `part`.
    pub fn distinct(&self, part: &[usize]) -> Vec<usize> {
        part.iter().copied().filter(|case| !self.twins.contains_key(case)).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outlook {
    pub split: Split,
    /// The most requests that are sent, of every role and with retries.
    pub max_calls: u32,
    /// How many of those are set aside for the sealed part.
    pub sealed_calls: u32,
    /// The calls that one first try can take, with its judges.
    pub case_calls: u32,
    /// The fewest sealed cases that must be fixed, with none broken, for p to be under 0.05.
    /// `None` if there are too few for any gain to show.
    pub smallest_gain: Option<usize>,
    /// Sentences about a part that was cut down.
    pub notes: Vec<Message>,
    /// A short hash of each sealed input, by which a later Improve knows it again.
    pub seals: Vec<String>,
    /// The same of each input that the search may learn from or choose with. Other cases or another
    /// seed can put one of them into a later Improve's sealed part.
    #[serde(default)]
    pub studied: Vec<String>,
    /// How many of the sealed inputs an earlier Improve has opened. Above 0, the ending is a second look.
    pub seen_before: usize,
}

/// The values that the templates take from `case`, each under its variable or path, in the order of
/// their first use.
pub fn inputs(recipe: &Recipe, case: usize) -> Vec<(String, String)> {
    let Some(vars) = recipe.cases.get(case).map(|case| &case.vars) else { return Vec::new() };
    let mut names: Vec<&str> = Vec::new();
    for used in recipe.wordings().into_iter().flat_map(|(_, text)| template::uses(text, vars)) {
        names.extend((!names.contains(&used.name)).then_some(used.name));
    }
    // A task whose check brings its venue is all in that check.
    if names.is_empty() && recipe.with_case(recipe.cases[case].clone()).has_own_venue() {
        names.extend(vars.keys().map(String::as_str));
    }
    let valued = |name: &str| {
        Some((name.to_owned(), template::as_text(&*template::lookup(vars, name)?).into_owned()))
    };
    names.into_iter().filter_map(valued).collect()
}

/// The same as one text, a value a line.
pub fn input(recipe: &Recipe, case: usize) -> String {
    Vec::from_iter(inputs(recipe, case).into_iter().map(|(_, value)| value)).join("\n")
}

/// Every model that an Improve of `recipe` may call, once: the actor, the reflector and any judge.
pub fn models(recipe: &Recipe) -> Vec<Served> {
    let roles = &recipe.roles;
    let judge = recipe.uses(Prompt::Judge).then_some(&roles.judge);
    let mut models = Vec::new();
    for role in [&roles.actor, &roles.reflector].into_iter().chain(judge) {
        models.extend(Some(role.served()).filter(|model| !models.contains(model)));
    }
    models
}

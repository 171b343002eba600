//! What the person asks of an experiment: what to compare, and how fast and how far to go.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::lens::{Lens, Prices, price};
use crate::connection::Served;
use crate::recipe::{Fields, Named, Place, Problem, Recipe, Strategy, connection_in};
use crate::text::Message;

const KEYS: &[&str] = &[
    "strategies",
    "repeats",
    "models",
    "prompts",
    "concurrency",
    "requestsPerMinute",
    "maxCalls",
    "maxTokens",
    "prices",
];
const MAX_REPEATS: u32 = 20;
const MAX_ARMS: usize = 24;
const MAX_RUNS: usize = 200_000;
const MAX_CONCURRENCY: u32 = 64;
const MAX_RATE: u32 = 60_000;
const MAX_CAP: u32 = 1_000_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub design: Design,
    pub pace: Pace,
    pub prices: Prices,
}

/// Fixed once the experiment has started.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Design {
    pub strategies: Vec<Strategy>,
    pub repeats: u32,
    /// Empty for the recipe's own.
    pub models: Vec<Served>,
    /// Other wordings of the task, beside the recipe's own.
    pub prompts: Vec<String>,
}

/// May change whenever the experiment is resumed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pace {
    /// Requests under way at once.
    pub concurrency: u32,
    #[serde(rename = "requestsPerMinute")]
    pub per_minute: Option<u32>,
    /// Caps on the whole experiment.
    #[serde(rename = "maxCalls")]
    pub calls: Option<u32>,
    #[serde(rename = "maxTokens")]
    pub tokens: Option<u32>,
}

/// What an experiment keeps beside its plan, and may have changed after its start.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    pub pace: Pace,
    pub prices: Prices,
    /// An arm. `None` leaves the choice to the design.
    pub baseline: Option<usize>,
}

impl Default for Pace {
    fn default() -> Self {
        let concurrency = Settings::DEFAULT_CONCURRENCY;
        Self { concurrency, per_minute: None, calls: None, tokens: None }
    }
}

impl Terms {
    pub fn lens(&self) -> Lens {
        Lens { baseline: self.baseline, prices: self.prices.clone() }
    }

    /// The pace and the prices, as [`Settings::read`] takes them.
    pub fn settings(&self) -> Value {
        let mut settings = without_defaults(json!(self.pace));
        for (model, [sent, written]) in &self.prices {
            settings["prices"][model] =
                json!({ "sent": plainly(*sent), "written": plainly(*written) });
        }
        settings
    }
}

/// So that a field shows 2 as it was typed, and not as 2.0.
fn plainly(price: f64) -> Value {
    if price.fract() == 0.0 { json!(price as u64) } else { json!(price) }
}

/// Of a design or a pace, or both in one.
pub fn without_defaults(mut settings: Value) -> Value {
    let Settings { design, pace, .. } = Settings::read(&Value::Null, Place::root()).0;
    let defaults = [json!(design), json!(pace)];
    let is_own =
        |key: &String, value: &mut Value| defaults.iter().all(|all| all.get(key) != Some(value));
    settings.as_object_mut().into_iter().for_each(|keys| keys.retain(is_own));
    settings
}

impl Settings {
    pub(crate) const DEFAULT_STRATEGIES: [Strategy; 3] =
        [Strategy::Retry, Strategy::Feedback, Strategy::Reflexion];
    pub const DEFAULT_CONCURRENCY: u32 = 4;

    /// Reads the settings that stand at `place`, with defaults in place of their mistakes.
    pub fn read(value: &Value, place: Place) -> (Self, Vec<Problem>) {
        let mut problems = Vec::new();
        let mut fields = Fields::open(value, place, KEYS, &mut problems);
        let design = Design {
            strategies: strategies(&mut fields),
            repeats: fields.whole("repeats", 1, MAX_REPEATS).unwrap_or(1),
            models: models(&mut fields),
            prompts: texts(&mut fields, "prompts"),
        };
        if design.arms() > MAX_ARMS {
            let message = Message::new("compare.too-many-arms").with("limit", MAX_ARMS);
            fields.refuse("strategies", message.with("count", design.arms()));
        }
        let concurrency = fields.whole("concurrency", 1, MAX_CONCURRENCY);
        let pace = Pace {
            concurrency: concurrency.unwrap_or(Self::DEFAULT_CONCURRENCY),
            per_minute: fields.whole("requestsPerMinute", 1, MAX_RATE),
            calls: fields.whole("maxCalls", 1, MAX_CAP),
            tokens: fields.whole("maxTokens", 1, MAX_CAP),
        };
        // A price is no reason to refuse a run, so a bad one just counts as none.
        let priced = |(model, given): (String, Value)| {
            Some((model, [price(&given["sent"])?, price(&given["written"])?]))
        };
        let prices = fields.mapping("prices").into_iter().filter_map(priced).collect();
        (Self { design, pace, prices }, problems)
    }
}

fn strategies(fields: &mut Fields) -> Vec<Strategy> {
    let given = fields.raw("strategies");
    if given.is_null() {
        return Settings::DEFAULT_STRATEGIES.to_vec();
    }
    let names = texts(fields, "strategies");
    if names.is_empty() && given.is_array() {
        fields.refuse("strategies", Message::new("compare.no-strategy"));
    }
    let parsed = |name: &String| Strategy::parse(name).map_err(|m| fields.refuse("strategies", m));
    names.iter().flat_map(parsed).collect()
}

/// Distinct models, each a name or a name with its connection. Blank ones count as unset.
fn models(fields: &mut Fields) -> Vec<Served> {
    let read = |item: &Value, place, problems: &mut Vec<Problem>| {
        if !item.is_object() {
            return Some(Served { model: item.as_str()?.trim().to_owned(), connection: None });
        }
        let mut fields = Fields::open(item, place, &["model", "connection"], problems);
        let model = fields.text("model").unwrap_or_default().trim().to_owned();
        let connection = connection_in(&mut fields);
        if let Some(name) = connection.as_ref().filter(|_| model.is_empty()) {
            fields.refuse("model", Message::new("connections.no-model").with("name", name));
        }
        Some(Served { model, connection })
    };
    let mut models = Vec::new();
    for listed in fields.list("models", read) {
        match listed {
            Some(listed) if listed.model.is_empty() => {}
            Some(listed) if !models.contains(&listed) => models.push(listed),
            Some(listed) => {
                let name = crate::text::excerpt(&listed.to_string(), 80);
                fields.refuse("models", Message::new("compare.twice").with("name", name));
            }
            None => fields.refuse("models", Message::new("compare.want-texts")),
        }
    }
    models
}

/// A list of distinct texts. Blank ones count as unset.
fn texts(fields: &mut Fields, key: &str) -> Vec<String> {
    let mut texts: Vec<String> = Vec::new();
    for item in fields.list(key, |item, _, _| item.clone()) {
        match item.as_str().map(str::trim) {
            Some("") => {}
            Some(text) if texts.iter().all(|other| other != text) => texts.push(text.into()),
            Some(text) => {
                let name = crate::text::excerpt(text, 40);
                fields.refuse(key, Message::new("compare.twice").with("name", name));
            }
            None => fields.refuse(key, Message::new("compare.want-texts")),
        }
    }
    texts
}

impl Design {
    /// How many models and wordings there are, taken together.
    fn variants(&self) -> usize {
        self.models.len().max(1) * (self.prompts.len() + 1)
    }

    pub fn arms(&self) -> usize {
        self.strategies.len() * self.variants()
    }

    /// The strategy that asks most of a recipe: if it is valid for this one, it is for all.
    pub fn most_demanding(&self) -> Strategy {
        let demands = |one: &Strategy| (one.needs_visible_check(), one.reflects());
        self.strategies.iter().copied().max_by_key(demands).unwrap_or_default()
    }

    pub fn runs(&self, cases: usize) -> Result<usize, Message> {
        let runs = cases.saturating_mul(self.arms()).saturating_mul(self.repeats as usize);
        let refusal = || Message::new("compare.too-many-runs").with("limit", MAX_RUNS);
        if runs > MAX_RUNS { Err(refusal().with("count", runs)) } else { Ok(runs) }
    }

    /// The most calls that case 0 of `recipe` can take in all its runs: with every trial used; and
    /// with every reply asked for again that can be. Only the first attempt counts as shared.
    pub fn most_calls(&self, recipe: &Recipe) -> [u64; 2] {
        let (mut calls, mut again, mut sharing) = (0, 0, 0u32);
        for &strategy in &self.strategies {
            let recipe = Recipe { strategy, ..recipe.clone() };
            calls += recipe.call_limit(0);
            again += recipe.repeat_limit(0);
            // Lessons from the notebook make a first attempt differ.
            sharing += u32::from(!recipe.uses_notebook());
        }
        let calls = calls.saturating_sub(sharing.saturating_sub(1));
        let times = self.variants() as u64 * u64::from(self.repeats);
        [calls, calls + again].map(|calls| u64::from(calls) * times)
    }
}

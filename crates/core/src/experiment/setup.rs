//! What the forms of Compare hold: a recipe's document with its settings under `compare`. Its cases
//! are kept apart, all but the first, so that typing is as quick with 20,000 of them as with one.

use serde_json::{Map, Value, json};

use super::{Design, Settings};
use crate::connection::Served;
use crate::named;
use crate::recipe::prompts::Prompt;
use crate::recipe::{Case, CheckKind, Named, Place, Problem, Recipe, Strategy, edits};

pub fn settings(document: &Value) -> (Settings, Vec<Problem>) {
    Settings::read(&document["compare"], Place::at("/compare"))
}

/// The recipe under the most demanding of the strategies, and the mistakes of all the forms.
pub fn read_leniently(document: &Value) -> (Recipe, Vec<Problem>) {
    let (settings, mut mistakes) = settings(document);
    let mut recipe = without_settings(document);
    recipe["strategy"] = settings.design.most_demanding().name().into();
    let (recipe, mut problems) = Recipe::read_leniently(&recipe);
    problems.append(&mut mistakes);
    (recipe, problems)
}

pub(crate) fn without_settings(document: &Value) -> Value {
    let mut keys = document.as_object().cloned().unwrap_or_default();
    keys.shift_remove("compare");
    keys.into()
}

pub fn with_settings(document: &Value, settings: Map<String, Value>) -> Value {
    let mut document = without_settings(document);
    if !settings.is_empty() {
        document["compare"] = settings.into();
    }
    document
}

pub fn given_settings(document: &Value) -> Map<String, Value> {
    document["compare"].as_object().cloned().unwrap_or_default()
}

/// The settings that the person chose, and that so stay for the next task. The `borrowed` ones came
/// with this task, and other wordings of it are part of it.
pub fn chosen_settings(document: &Value, borrowed: &Map<String, Value>) -> Map<String, Value> {
    let mut settings = given_settings(document);
    settings.retain(|key, value| key != "prompts" && borrowed.get(key) != Some(value));
    settings
}

/// The recipe and its other wordings.
pub fn task(document: &Value) -> [Value; 2] {
    [without_settings(document), document["compare"]["prompts"].clone()]
}

/// Takes the cases out of `incoming`, and gives it those of `settings` that it lacks.
pub fn split(incoming: Value, mut settings: Map<String, Value>) -> (Value, Vec<Value>) {
    settings.extend(given_settings(&incoming));
    let mut document = without_settings(&incoming);
    let cases = match document["cases"].take() {
        Value::Array(cases) => cases,
        _ => Vec::new(),
    };
    document["cases"] = cases.iter().take(1).cloned().collect();
    (with_settings(&document, settings), cases)
}

/// The whole recipe with its settings, under a strategy that it is valid for.
pub fn join(document: &Value, cases: &[Value]) -> Value {
    let mut recipe = with_settings(document, given_settings(document));
    recipe["strategy"] = settings(document).0.design.most_demanding().name().into();
    recipe["cases"] = cases.into();
    recipe
}

named! {
    /// What the forms can hold otherwise than an experiment.
    pub enum Part {
        Title = "title",
        Prompt = "prompt",
        Checks = "checks",
        Cases = "cases",
        Strategies = "strategies",
        Repeats = "repeats",
        Models = "models",
        Settings = "settings",
    }
}

/// All that decides an experiment's runs, but for its cases.
#[derive(Clone, Debug, PartialEq)]
pub struct Basis {
    recipe: Recipe,
    design: Design,
}

impl Basis {
    pub fn new(recipe: &Recipe, design: Design) -> Self {
        let recipe = Recipe { strategy: Default::default(), ..recipe.with_case(Case::default()) };
        Self { recipe: recipe.with_implicit_prompts(), design }
    }

    pub fn of(document: &Value) -> Self {
        Self::new(&read_leniently(document).0, settings(document).0.design)
    }

    pub fn differs_in(&self, part: Part, other: &Self) -> bool {
        let ([ours, theirs], [a, b]) =
            ([&self.recipe, &other.recipe], [&self.design, &other.design]);
        let rest = |recipe: &Recipe| {
            let (title, system, messages, prompt, checks) = Default::default();
            Recipe { title, system, messages, prompt, checks, ..recipe.clone() }
        };
        match part {
            Part::Title => ours.title != theirs.title,
            Part::Prompt => {
                (&ours.system, &ours.messages, &ours.prompt, &a.prompts, ours.sent_schema())
                    != (
                        &theirs.system,
                        &theirs.messages,
                        &theirs.prompt,
                        &b.prompts,
                        theirs.sent_schema(),
                    )
            }
            Part::Checks => ours.checks != theirs.checks,
            Part::Cases => false,
            Part::Strategies => a.strategies != b.strategies,
            Part::Repeats => a.repeats != b.repeats,
            Part::Models => a.models != b.models,
            Part::Settings => rest(ours) != rest(theirs),
        }
    }
}

/// However they are written. A recipe without cases has one empty case.
pub fn are_same_cases(ours: &[Value], theirs: &[Value]) -> bool {
    let (count, empty) = (ours.len().max(1), json!({}));
    let is_same = |at: usize| {
        let [a, b] = [ours, theirs].map(|cases| cases.get(at).unwrap_or(&empty));
        a == b || read_case(a) == read_case(b)
    };
    count == theirs.len().max(1) && (0..count).all(is_same)
}

/// A request or a prompt that was brought is to be tried as it is, and needs a name. What comes with
/// cases is a whole task already.
pub fn as_single_try(mut recipe: Value) -> Value {
    if !recipe["cases"].is_null() {
        return recipe;
    }
    if recipe["strategy"].is_null() && recipe["compare"]["strategies"].is_null() {
        Place::at("/compare/strategies").set(&mut recipe, json!([Strategy::Single.name()]));
    }
    let texts = [&recipe["system"], &recipe["prompt"]];
    let opening = texts.into_iter().find_map(|text| opening(text.as_str()?));
    if let Some(title) = opening.filter(|_| recipe["title"].is_null()) {
        recipe["title"] = title.into();
    }
    recipe
}

/// Without what [`as_single_try`] would add, so that it yields to the name and the loop of a task.
pub fn as_brought(mut recipe: Value) -> Value {
    for place in ["/title", "/compare/strategies"].map(Place::at) {
        let mut bare = recipe.clone();
        edits::set(&mut bare, &place, None);
        if place.get(&as_single_try(bare.clone())) == place.get(&recipe) {
            recipe = bare;
        }
    }
    recipe
}

/// The first sentence of `text` that says something, up to its first variable or tag.
fn opening(text: &str) -> Option<String> {
    let lines = text.lines().filter(|line| !line.trim_start().starts_with(['<', '#', '`']));
    let sentences = lines.flat_map(|line| line.split('{').next().unwrap_or_default().split(". "));
    let sentences = sentences.flat_map(|sentence| sentence.split('。'));
    let mut bare = sentences.map(|it| it.trim_matches([' ', '\t', '.', ':', '：', '\\', '*', '-']));
    bare.find(|it| it.contains(char::is_alphabetic)).map(|it| crate::text::excerpt(it, 60))
}

fn read_case(case: &Value) -> Case {
    Recipe::read_leniently(&json!({ "cases": [case] })).0.cases.remove(0)
}

/// Every model that a run may call, once, the actors' first.
pub fn models(design: &Design, recipe: &Recipe) -> Vec<Served> {
    let casts = match design.models.is_empty() {
        true => vec![recipe.roles.clone()],
        false => design.models.iter().map(|listed| recipe.roles.with_actor(listed)).collect(),
    };
    let mut called: Vec<_> = casts.iter().map(|roles| roles.actor.served()).collect();
    for roles in &casts {
        for &strategy in &design.strategies {
            let (roles, caseless) = (roles.clone(), recipe.with_case(Case::default()));
            called.extend(Recipe { strategy, roles, ..caseless }.models());
        }
    }
    // Only some of the cases may have a judge.
    called.extend(recipe.uses(Prompt::Judge).then(|| recipe.roles.judge.served()));
    let mut models = Vec::new();
    for model in called {
        if !models.contains(&model) {
            models.push(model);
        }
    }
    models
}

/// [`Design::most_calls`] for all of `cases`. `recipe` has the first.
pub fn most_calls(design: &Design, recipe: &Recipe, cases: &[Value]) -> [u64; 2] {
    let plain = design.most_calls(&recipe.with_case(Default::default()));
    let has_own_venue = recipe.has_own_venue();
    let of_case = |case: &Value| {
        let is_judge = |check: &Value| {
            check["type"].as_str().is_some_and(|name| name.contains(CheckKind::LlmRubric.name()))
        };
        let is_judged = case["checks"].as_array().is_some_and(|checks| checks.iter().any(is_judge));
        match has_own_venue || is_judged {
            true => design.most_calls(&recipe.with_case(read_case(case))),
            false => plain,
        }
    };
    cases.iter().map(of_case).reduce(|a, b| [a[0] + b[0], a[1] + b[1]]).unwrap_or(plain)
}

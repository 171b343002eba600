//! From a parsed document to a [`Recipe`]: every key, its range and its default.

use serde_json::Value;

use super::check::read as check;
use super::fields::Fields;
use super::*;
use crate::text::Message;

const KEYS: &[&str] = &[
    "version",
    "title",
    "description",
    "system",
    "messages",
    "prompt",
    "checks",
    "language",
    "strategy",
    "actor",
    "show_last_attempt",
    "backtrack",
    "structured_output",
    "self_tests",
    "ask_for_hints",
    "max_steps",
    "rounds",
    "word_limit",
    "step_trials",
    "children",
    "sources",
    "memory",
    "stop",
    "roles",
    "prompts",
    "exercise",
    "compare",
    "cases",
];
const ROLE_KEYS: &[&str] = &[
    "model",
    "connection",
    "temperature",
    "max_tokens",
    "max_answer_tokens",
    "params",
    "prompt",
    "human",
];
const MAX_TOKENS: u32 = 1_000_000_000;
const MAX_SECONDS: f64 = 86_400.0;

pub(super) fn shape(document: &Value) -> (Recipe, Vec<Problem>) {
    let mut problems = Vec::new();
    let mut fields = Fields::open(document, Place::root(), KEYS, &mut problems);
    let mut recipe = Recipe {
        version: fields.whole("version", 1, VERSION).unwrap_or(VERSION),
        title: fields.text("title").unwrap_or_default(),
        description: fields.text("description").unwrap_or_default(),
        system: fields.text("system").unwrap_or_default(),
        messages: fields.list("messages", turns::read),
        prompt: fields.text("prompt").unwrap_or_default(),
        checks: fields.list("checks", check),
        language: fields.named("language").unwrap_or_default(),
        strategy: fields.named("strategy").unwrap_or_default(),
        actor: fields.named("actor").unwrap_or_default(),
        show_last_attempt: fields.flag("show_last_attempt").unwrap_or(true),
        backtrack: fields.flag("backtrack").unwrap_or(false),
        structured_output: fields.flag("structured_output").unwrap_or(false),
        self_tests: None,
        ask_for_hints: fields.flag("ask_for_hints").unwrap_or(false),
        dials: Dials::read(&mut fields),
        sources: Sources::read(&mut fields),
        memory: memory(&mut fields),
        stop: stop_rules(&mut fields),
        roles: roles(&mut fields),
        prompts: own_prompts(&mut fields),
        exercise: exercise::Exercise::read(&mut fields),
        cases: fields.list("cases", case),
    };
    if recipe.cases.is_empty() {
        recipe.cases.push(Case::default());
    }
    recipe.self_tests = match fields.raw("self_tests").as_bool() {
        Some(wanted) => wanted.then(|| recipe.answer_language(0).unwrap_or_default()),
        None => fields.named("self_tests"),
    };
    if recipe.cases.len() > MAX_CASES {
        let message = Message::new("recipe.too-many-cases").with("limit", MAX_CASES);
        fields.refuse("cases", message.with("count", recipe.cases.len()));
    }

    // These make every other complaint noise.
    if !document.is_object() {
        problems = vec![Problem { place: Place::root(), message: Message::new("recipe.not-one") }];
    } else if let Some(version) = document["version"].as_f64().filter(|v| *v > VERSION.into()) {
        let message = Message::new("recipe.newer").with("version", version).with("known", VERSION);
        problems = vec![Problem { place: Place::root(), message }];
    }
    (recipe, problems)
}

pub(super) fn case(value: &Value, place: Place, problems: &mut Vec<Problem>) -> Case {
    let mut fields = Fields::open(value, place, &["vars", "checks"], problems);
    Case { vars: fields.mapping("vars"), checks: fields.list("checks", check) }
}

fn memory(recipe: &mut Fields) -> Memory {
    let mut fields = recipe.nested("memory", &["kind", "size", "prompt"]);
    Memory {
        kind: fields.named("kind").unwrap_or_default(),
        size: fields.whole("size", 1, MAX_TRIALS).unwrap_or(Memory::DEFAULT_SIZE),
        prompt: fields.text("prompt"),
    }
}

fn stop_rules(recipe: &mut Fields) -> StopRules {
    let mut fields =
        recipe.nested("stop", &["max_trials", "plateau", "repeats", "tokens", "seconds"]);
    StopRules {
        max_trials: fields.whole("max_trials", 1, MAX_TRIALS).unwrap_or(StopRules::DEFAULT_TRIALS),
        plateau: fields.whole("plateau", 1, MAX_TRIALS),
        repeats: fields.whole("repeats", 2, MAX_TRIALS),
        tokens: fields.whole("tokens", 1, MAX_TOKENS),
        seconds: fields.number("seconds", 0.001, MAX_SECONDS),
    }
}

fn roles(recipe: &mut Fields) -> Roles {
    let mut roles = recipe.nested("roles", &["actor", "reflector", "judge", "tester"]);
    let mut role = |name| {
        let mut fields = roles.nested(name, ROLE_KEYS);
        RoleSettings {
            human: fields.flag("human").unwrap_or(false),
            model: fields.text("model").map(|model| model.trim().to_owned()),
            connection: connection_in(&mut fields),
            temperature: fields.number("temperature", 0.0, 2.0),
            max_tokens: fields.whole("max_tokens", 1, MAX_TOKENS),
            max_answer_tokens: fields.whole("max_answer_tokens", 1, MAX_TOKENS),
            params: params::read(name, fields.mapping("params"), fields.problems),
            prompt: fields.text("prompt"),
        }
    };
    Roles {
        actor: role("actor"),
        reflector: role("reflector"),
        judge: role("judge"),
        tester: role("tester"),
    }
}

fn own_prompts(recipe: &mut Fields) -> BTreeMap<String, String> {
    let keys: Vec<_> = prompts::Prompt::ALL.iter().filter_map(|prompt| prompt.key()).collect();
    let mut fields = recipe.nested("prompts", &keys);
    keys.iter().filter_map(|key| Some((key.to_string(), fields.text(key)?))).collect()
}

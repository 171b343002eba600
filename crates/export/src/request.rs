//! What the page sends for a role, and where.

use reflexion_core::recipe::{Named, Recipe, RoleSettings, Rule};
use reflexion_core::record::{ChatMessage, Speaker};
use reflexion_core::text::Message;
use reflexion_engine::{openai, templates};
use serde_json::{Value, json};

use crate::notes::Notes;
use crate::wording;

pub const DEFAULT_SERVER: &str = "OPENAI";

/// How the names of the environment variables for `role` start. No two connections share them,
/// or one's key would go to the other's address.
pub fn server(recipe: &Recipe, role: &RoleSettings) -> String {
    let Some(name) = &role.connection else { return DEFAULT_SERVER.into() };
    let stem = |name: &str| {
        let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        Vec::from_iter(["CONNECTION"].into_iter().chain(words)).join("_").to_ascii_uppercase()
    };
    let roles = [&recipe.roles.actor, &recipe.roles.reflector, &recipe.roles.judge];
    let others = roles.into_iter().filter_map(|role| role.connection.as_deref());
    let mut alike = others.filter(|other| stem(other) == stem(name));
    match alike.position(|other| other.eq_ignore_ascii_case(name)) {
        None | Some(0) => stem(name),
        Some(earlier) => format!("{}__{}", stem(name), earlier + 1),
    }
}

/// The variables that `roles` are reached by.
pub fn environment(recipe: &Recipe, roles: &[&RoleSettings]) -> Vec<String> {
    let mut names = Vec::new();
    for server in roles.iter().map(|role| server(recipe, role)) {
        let pair = ["API_KEY", "BASE_URL"].map(|name| format!("{server}_{name}"));
        if !names.contains(&pair[0]) {
            names.extend(pair);
        }
    }
    names
}

/// Whether `role`, on `model` unless it names its own, calls one of OpenAI's models that reason.
pub fn reasons(role: &RoleSettings, model: &str) -> bool {
    let name = role.model.as_deref().unwrap_or(model).rsplit('/').next().unwrap_or_default();
    ["gpt-5", "o1", "o3", "o4"].iter().any(|start| name.starts_with(start))
}

/// The temperature, and the cap under the name that the model takes.
pub fn settings(role: &RoleSettings, model: &str) -> Vec<(&'static str, Value)> {
    let cap = role.max_tokens.into_iter().chain(role.max_answer_tokens).min();
    let name = if reasons(role, model) { "max_completion_tokens" } else { "max_tokens" };
    let temperature = role.temperature.map(|it| ("temperature", Value::from(it)));
    temperature.into_iter().chain(cap.map(|it| (name, Value::from(it)))).collect()
}

/// The actor's `response_format` in case `index`, unless that is among its `params`.
pub fn format_in(recipe: &Recipe, index: usize) -> Option<Value> {
    if !recipe.structured_output || recipe.roles.actor.params.contains_key("response_format") {
        return None;
    }
    let mut wanted = recipe.checks_of(index).filter(|check| !check.hidden && !check.negated);
    wanted.find_map(|check| match check.filled(&recipe.cases[index].vars).rule() {
        Ok(Rule::Json { schema, .. }) => schema.as_ref().map(openai::response_format),
        _ => None,
    })
}

/// The same, if it is the same in every case.
pub fn format(recipe: &Recipe, notes: &mut Notes) -> Option<Value> {
    let first = format_in(recipe, 0);
    let varies = (1..recipe.cases.len()).any(|index| format_in(recipe, index) != first);
    notes.left(varies, "structured_output");
    first.filter(|_| !varies)
}

/// The actor's first messages in case `index`.
pub fn messages(recipe: &Recipe, index: usize) -> Result<Value, Message> {
    let task = templates::task(recipe, index).map_err(|problem| problem.placed())?;
    let frame = wording::first_briefing(recipe, !task.ends_in_turn);
    let briefing = wording::filled(&frame, &recipe.cases[index].vars, &task.prompt);
    let system = (!task.system.is_empty()).then(|| ChatMessage::new(Speaker::System, &task.system));
    let last = (!task.ends_in_turn || !briefing.is_empty())
        .then(|| ChatMessage::new(Speaker::User, briefing));
    let sent = |message: ChatMessage| {
        let mut sent = json!({ "role": message.role.name(), "content": message.content });
        if let Some(name) = message.name {
            sent["name"] = name.into();
        }
        sent
    };
    Ok(system.into_iter().chain(task.turns).chain(last).map(sent).collect())
}

//! A promptfoo config with the cases. What promptfoo does with it follows the source of 0.121.

mod assertions;
mod prompt;
mod vars;
mod yaml;

use reflexion_core::code::Code;
use reflexion_core::code::promptfoo::{WHOLE_REPLY, WITHOUT_REASONING};
use reflexion_core::recipe::{self, Actor, CheckKind, Recipe, RoleSettings};
use reflexion_core::text::Message;
use serde_json::{Map, Value, json};

use crate::checks::Checks;
use crate::notes::Notes;
use crate::quoting::Language;
use crate::request;
use assertions::Asserter;
use vars::{Columns, is_inert, is_inert_text};

/// The version that the tests run. What a case's text must be kept from could change in another.
const COMMAND: &str = "npx promptfoo@0.121.20 eval";
/// How large a schema may grow by having its `$ref`s written out.
const MAX_SCHEMA_VALUES: usize = 5_000;

pub fn write(recipe: &Recipe, model: &str) -> Result<Code, Message> {
    let scripts = [recipe::Language::Python, recipe::Language::JavaScript];
    let checks = Checks::of(recipe, Language::TypeScript, &scripts)?;
    let (mut notes, mut columns) = (Notes::of_request(recipe), Columns::of(recipe));
    notes.once(recipe);
    let prompt = prompt::write(recipe, &mut columns, &mut notes)?;
    let format = request::format(recipe, &mut notes);
    let mut called = vec![&recipe.roles.actor];
    let actor = provider(recipe, "actor", &recipe.roles.actor, format, model, &mut notes);

    let mut options = json!({ "transform": WITHOUT_REASONING });
    if checks.all().any(|it| it.check.kind == CheckKind::LlmRubric && it.wanted.is_some()) {
        called.push(&recipe.roles.judge);
        options["provider"] =
            provider(recipe, "judge", &recipe.roles.judge, None, model, &mut notes);
    }
    if columns.rows.iter().flat_map(Map::values).any(Value::is_array) {
        options["disableVarExpansion"] = true.into();
    }

    let mut asserter = Asserter::new(recipe, &checks, &columns, &mut notes);
    if recipe.actor == Actor::ChainOfThought {
        let first = "// What follows \"Final answer:\"\n";
        let last = format!("return splitReasoning({WITHOUT_REASONING})[1];");
        options["transform"] =
            asserter.definition("final-answer", first, &["split_reasoning"], &last);
    }
    let mut common =
        Vec::from_iter(WHOLE_REPLY.map(|(kind, value)| json!({ "type": kind, "value": value })));
    let mut by_case = Vec::new();
    for shared in &checks.shared {
        match asserter.shared(shared) {
            Some(assertion) => common.push(assertion),
            None => by_case.push(&shared.filled),
        }
    }
    let test = |(at, vars): (usize, &recipe::Vars)| {
        let own = by_case.iter().map(|all| &all[at]).chain(&checks.own[at]);
        match Vec::from_iter(own.map(|filled| asserter.one(filled))) {
            own if own.is_empty() => json!({ "vars": vars }),
            own => json!({ "vars": vars, "assert": own }),
        }
    };
    let tests: Value = columns.rows.iter().enumerate().map(test).collect();

    let mut config = json!({});
    if !recipe.title.trim().is_empty() && is_inert_text(&recipe.title) {
        config["description"] = recipe.title.as_str().into();
    }
    config["prompts"] = json!([prompt]);
    config["providers"] = json!([actor]);
    config["defaultTest"] = json!({ "options": options, "assert": common });
    config["tests"] = tests;
    if !asserter.scripts.is_empty() {
        config["definitions"] = asserter.scripts.into();
    }
    let environment = request::environment(recipe, &called);
    let text = notes.heading("#", "", &environment, COMMAND) + &yaml::write(&config);
    let file_name = "promptfooconfig.yaml".into();
    Ok(Code { text, file_name, command: COMMAND.into(), environment, notes: notes.messages() })
}

fn provider(
    recipe: &Recipe,
    name: &str,
    role: &RoleSettings,
    format: Option<Value>,
    model: &str,
    notes: &mut Notes,
) -> Value {
    // Without these, promptfoo adds a temperature and a cap, and puts reasoning before the answer.
    let mut config = json!({ "omitDefaults": true, "showThinking": false });
    let server = request::server(recipe, role);
    if server != request::DEFAULT_SERVER {
        // For an empty one it would take OpenAI's, and send a key to the wrong server.
        for (key, variable) in [("apiBaseUrl", "BASE_URL"), ("apiKey", "API_KEY")] {
            config[key] =
                format!("{{{{ env.{server}_{variable} | default('unset', true) }}}}").into();
        }
    }
    // These are sent as they are, and leave the reply a text.
    let mut passed = role.params.clone();
    for (key, value) in request::settings(role, model) {
        // For a model that reasons, promptfoo would drop its own keys of these names.
        match request::reasons(role, model) {
            true => _ = passed.insert(key.into(), value),
            false => config[key] = value,
        }
    }
    if let Some(mut format) = format {
        let (schema, mut room) = (&mut format["json_schema"]["schema"], MAX_SCHEMA_VALUES);
        if let Some(whole) = written_out(schema, schema, 0, &mut room) {
            *schema = whole;
        }
        passed.insert("response_format".into(), format);
    }
    passed.retain(|key, value| {
        let stays = is_inert(&json!({ key.as_str(): value }));
        notes.left(!stays, &format!("roles.{name}.params.{key}"));
        stays
    });
    if !passed.is_empty() {
        config["passthrough"] = passed.into();
    }

    let is_plain =
        |model: &&str| model.chars().all(|c| c.is_alphanumeric() || "._-/:@+ ".contains(c));
    notes.left(
        !role.model.as_deref().is_none_or(|it| is_plain(&it)),
        &format!("roles.{name}.model"),
    );
    let id = match role.model.as_deref().filter(is_plain) {
        Some(own) => format!("openai:chat:{own}"),
        None => {
            let model = Some(model).filter(is_plain).unwrap_or(crate::SOME_MODEL);
            format!("openai:chat:{{{{ env.OPENAI_MODEL | default('{model}') }}}}")
        }
    };
    json!({ "id": id, "config": config })
}

/// `schema` with what each `$ref` names in its place, since promptfoo would look for that in the
/// config. `None` if there is no end to it.
fn written_out(schema: &Value, root: &Value, depth: usize, room: &mut usize) -> Option<Value> {
    *room = room.checked_sub(1).filter(|_| depth < 64)?;
    Some(match schema {
        Value::Array(items) => {
            items.iter().map(|it| written_out(it, root, depth + 1, room)).collect::<Option<_>>()?
        }
        Value::Object(rules) => {
            let mut whole = match rules.get("$ref").and_then(Value::as_str) {
                Some(target) => {
                    let named = root.pointer(target.strip_prefix('#')?)?;
                    written_out(named, root, depth + 1, room)?.as_object()?.clone()
                }
                None => Map::new(),
            };
            for (key, rule) in rules.iter().filter(|(key, _)| *key != "$ref") {
                whole.insert(key.clone(), written_out(rule, root, depth + 1, room)?);
            }
            whole.into()
        }
        other => other.clone(),
    })
}

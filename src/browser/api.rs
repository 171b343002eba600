//! `window.reflexion`. `docs/api.md` is its contract.

use futures::FutureExt;
use futures::channel::oneshot;
use js_sys::{Array, ArrayBuffer, JSON, Object, Promise, Reflect};
use reflexion_core::cases::Choices;
use reflexion_core::code::Format;
use reflexion_core::connection::{Connection, Connections, name_objection};
use reflexion_core::experiment::{Settings, setup};
use reflexion_core::improve::Options;
use reflexion_core::protocol::Command;
use reflexion_core::recipe::{CheckKind, Named, Place, Problem, Recipe, json, read_checks};
use reflexion_core::record::{Outcome, Record};
use reflexion_core::text::{Locale, Message};
use serde::Serialize;
use serde_json::Value;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::File;

use super::workers::{self, experiments, importer, jobs, runner};
use super::{files, page};
use crate::later::later;

type Answer = Result<JsValue, Message>;

/// Of the default connection, unless the caller gives it one.
const DEFAULT_NAME: &str = "default";

pub fn install() {
    let api = Object::new();
    for name in ["check", "run", "compare", "improve", "readCases", "readRecipe", "writeRecipe"] {
        let function =
            Closure::<dyn Fn(JsValue, JsValue, JsValue) -> Promise>::new(move |a, b, c| {
                let rejection =
                    |cause: Message| js_sys::Error::new(&cause.said_in(Locale::English)).into();
                let given = [a, b, c];
                let answer = later!(async call(name: &'static str, given: [JsValue; 3]) -> Answer);
                future_to_promise(answer.map(move |answer| answer.flatten().map_err(rejection)))
            });
        _ = Reflect::set(&api, &name.into(), &function.into_js_value());
    }
    _ = Reflect::set(&page::window(), &"reflexion".into(), &api);
}

async fn call(name: &str, [first, second, third]: [JsValue; 3]) -> Answer {
    match name {
        "check" => check(first, second, third).await,
        "run" => run(first, second).await,
        "compare" => compare(first, second, third).await,
        "improve" => improve(first, second, third).await,
        "readRecipe" => read_recipe(first, second, third).await,
        "writeRecipe" => write_recipe(first, second).await,
        _ => read_cases(first, second).await,
    }
}

async fn check(answer: JsValue, checks: JsValue, connection: JsValue) -> Answer {
    #[derive(Serialize)]
    struct Checked {
        outcome: Outcome,
        score: f64,
        reason: String,
    }

    let answer = answer.as_string().ok_or_else(|| Message::new("api.answer"))?;
    let checks = Some(from_js("checks", &checks)?).filter(Value::is_array);
    let checks = read_checks(&checks.ok_or_else(|| Message::new("api.checks"))?);
    let checks = checks.map_err(|problems| Problem::listed(&problems))?;
    let has = |kind| checks.iter().any(|check| check.kind == kind);
    let connection = match from_js("connection", &connection)? {
        _ if has(CheckKind::Human) => return Err(Message::new("api.needs-person")),
        Value::Null if has(CheckKind::LlmRubric) => {
            return Err(Message::new("api.needs-connection"));
        }
        Value::Null => None,
        given => Some(read_connection(&given)?),
    };

    let mut results = Vec::new();
    for check in checks {
        let verdict = match connection.clone().filter(|_| check.kind == CheckKind::LlmRubric) {
            Some(connection) => {
                let no_task = Recipe::read_leniently(&Value::Null).0;
                runner::judge(no_task, answer.clone(), check, connection).await
            }
            None => jobs::check(answer.clone(), check, Default::default()).await,
        };
        results.push(Checked {
            outcome: verdict.outcome,
            score: verdict.score,
            reason: verdict.reason(),
        });
    }
    Ok(to_js(&results))
}

async fn run(recipe: JsValue, connection: JsValue) -> Answer {
    let recipe = match recipe.as_string() {
        Some(text) => files::read_recipe(text).await?.0,
        None => {
            Recipe::read(&from_js("recipe", &recipe)?).map_err(|found| Problem::listed(&found))?
        }
    };
    if recipe.needs_person(0) {
        return Err(Message::new("api.needs-person"));
    }
    let connection = Some(read_connection(&from_js("connection", &connection)?)?);
    let record = Record::new(page::new_id(), page::timestamp(), &recipe, 0);
    let (_never_sent, stop) = oneshot::channel();
    let record = runner::run(record, connection, None, stop).await?;

    let result = to_js(&record.summary());
    _ = Reflect::set(
        &result,
        &"record".into(),
        &JSON::parse(&json::write(&record)).unwrap_or_default(),
    );
    Ok(result)
}

async fn compare(recipe: JsValue, connection: JsValue, options: JsValue) -> Answer {
    let document = match recipe.as_string() {
        Some(text) => jobs::read_yaml(text).await?.value,
        None => from_js("recipe", &recipe)?,
    };
    let connection = read_connection(&from_js("connection", &connection)?)?;
    let (own, mut problems) = (setup::given_settings(&document), setup::settings(&document).1);
    let options = match from_js("options", &options)? {
        Value::Null => own.into(),
        Value::Object(options) => own.into_iter().chain(options).collect(),
        other => other,
    };
    let (settings, of_options) = Settings::read(&options, Place::at("/options"));
    if problems.is_empty() {
        problems = of_options;
    }
    if !problems.is_empty() {
        return Err(Problem::listed(&problems));
    }
    let proposal = experiments::propose(document, settings.design, Some(&connection)).await;
    as_js(&experiments::tell(Command::Once(proposal, settings.pace, connection)).await?)
}

async fn improve(recipe: JsValue, connection: JsValue, options: JsValue) -> Answer {
    let document = match recipe.as_string() {
        Some(text) => jobs::read_yaml(text).await?.value,
        None => from_js("recipe", &recipe)?,
    };
    let connections = read_connection(&from_js("connection", &connection)?)?;
    let options = Options::read(&from_js("options", &options)?)?;
    as_js(&workers::improve::once(document, options, connections).await?.summary())
}

fn as_file(bytes: &JsValue, name: &JsValue) -> Result<File, Message> {
    let is_bytes = ArrayBuffer::is_view(bytes) || bytes.is_instance_of::<ArrayBuffer>();
    let parts = is_bytes.then(|| Array::of1(bytes)).ok_or_else(|| Message::new("api.bytes"))?;
    let name = name.as_string().or(name.is_undefined().then(String::new));
    let name = name.ok_or_else(|| Message::new("api.file-name"))?;
    File::new_with_u8_array_sequence(&parts, &name).map_err(|_| Message::new("api.bytes"))
}

async fn read_recipe(bytes: JsValue, name: JsValue, companions: JsValue) -> Answer {
    let mut files = vec![as_file(&bytes, &name)?];
    if !companions.is_undefined() && !companions.is_null() {
        let misshapen = || Message::new("api.companions");
        let companions = companions.dyn_ref::<Object>().filter(|it| !Array::is_array(it));
        for entry in Object::entries(companions.ok_or_else(misshapen)?) {
            let entry = Array::from(&entry);
            files.push(as_file(&entry.get(1), &entry.get(0)).map_err(|_| misshapen())?);
        }
    }
    let brought = importer::recipe(&files).await?;
    let mut result = Value::default();
    result["recipe"] = brought.recipe;
    result["notes"] = brought.notes.iter().map(|note| note.said_in(Locale::English)).collect();
    as_js(&result)
}

async fn write_recipe(recipe: JsValue, format: JsValue) -> Answer {
    let format = Format::parse(&format.as_string().unwrap_or_default())?;
    let document = match recipe.as_string() {
        Some(text) => jobs::read_yaml(text).await?.value,
        None => from_js("recipe", &recipe)?,
    };
    Ok(importer::code(&document, None, format).await?.text.into())
}

async fn read_cases(bytes: JsValue, name: JsValue) -> Answer {
    let file = as_file(&bytes, &name)?;
    let reading = importer::read(&file, &file.name(), &Choices::default()).await?;
    let cases = as_js(&reading.cases?.into())?;
    let notes: Value = reading.notes.iter().map(|note| note.said_in(Locale::English)).collect();
    // It is not enumerable, so the cases are still a plain list to whatever copies or compares them.
    let property = Object::new();
    _ = Reflect::set(&property, &"value".into(), &as_js(&notes)?);
    _ = Reflect::define_property(cases.unchecked_ref::<Object>(), &"notes".into(), &property);
    Ok(cases)
}

/// By way of JSON text, in which a key such as `__proto__` is a key like any other.
fn as_js(value: &Value) -> Answer {
    Ok(JSON::parse(&value.to_string()).unwrap_or_default())
}

/// The default connection, with those under its `connections` by their names.
fn read_connection(given: &Value) -> Result<Connections, Message> {
    let mut all = Connections::from(read_server(given, true)?);
    let misshapen = || Message::new("connections.api-shape");
    all.default.name = match &given["name"] {
        Value::Null => DEFAULT_NAME,
        name => name.as_str().ok_or_else(misshapen)?.trim(),
    }
    .to_owned();
    let named = Some(&given["connections"]).filter(|named| !named.is_null());
    let named = named.map(|named| named.as_object().ok_or_else(misshapen)).transpose()?;
    for (name, server) in named.into_iter().flatten() {
        let name = name.trim().to_owned();
        // Before any refusal repeats it.
        name_objection(&name).map_or(Ok(()), Err)?;
        let placed = |cause| {
            Message::new("client.on-connection").with("name", &name).with_message("cause", cause)
        };
        let server = read_server(server, false).map_err(placed)?;
        all.others.push(Connection { name, ..server });
    }
    let list: Vec<_> = all.iter().cloned().collect();
    (0..list.len()).find_map(|at| list[at].clash(&list[..at])).map_or(Ok(all), Err)
}

/// A recipe names the model on a named connection, so only the default `needs_model`.
fn read_server(given: &Value, needs_model: bool) -> Result<Connection, Message> {
    let missing = |name| Message::new("api.connection").with("name", name);
    let text = |name| {
        given[name].as_str().filter(|text| !text.trim().is_empty()).ok_or_else(|| missing(name))
    };
    let key = if given["apiKey"].is_null() { Some("") } else { given["apiKey"].as_str() };
    let base_url = text("baseUrl")?;
    let model = if needs_model { text("model")? } else { "" };
    Connection::new(base_url, model, key.ok_or_else(|| missing("apiKey"))?)
}

/// By way of JSON text, which refuses cycles and keeps to the nesting limit.
fn from_js(name: &str, value: &JsValue) -> Result<Value, Message> {
    let unusable =
        |cause: String| Message::new("api.not-json").with("name", name).with("cause", cause);
    let text = JSON::stringify(value).map_err(|error| unusable(page::describe(&error)))?;
    text.as_string().map_or(Ok(Value::Null), |text| {
        json::parse(&text).map_err(|e| unusable(e.said_in(Locale::English)))
    })
}

fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_default()
}

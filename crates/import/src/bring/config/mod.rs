//! A promptfoo config. What its keys mean follows promptfoo 0.123.

mod assertions;
mod cases;
mod prompts;
mod providers;
mod refs;
mod scripts;
mod suite;
mod vars;

use reflexion_core::experiment::setup;
use reflexion_core::recipe::{Named, Place, Strategy, VERSION};
use reflexion_core::text::Message;
use serde_json::{Value, json};

use super::Reader;
use super::spot::Spot;
use crate::yaml;

/// Those that are read, or that only hold what others refer to.
const KEYS: &str = "description prompts providers targets tests defaultTest scenarios \
    assertionTemplates definitions evaluateOptions commandLineOptions $schema";
/// Those of `evaluateOptions` that Compare has, under its own names.
const SETTINGS: [(&str, &str); 2] = [("repeat", "repeats"), ("maxConcurrency", "concurrency")];

pub fn read(text: &str, reader: &mut Reader) -> Result<Value, Message> {
    let top = Spot::top("", yaml::read_plain(text)?);
    reader.files.note_named_in(text);
    reader.secrets.learn("", &top.value()["env"]);
    let mut provider = providers::read(&top, reader)?;
    for (key, spot) in top.entries() {
        let is_referred_to = || text.contains(&format!("#/{key}"));
        match key.as_str() {
            "env" => reader.notes.private("env"),
            _ if KEYS.split(' ').any(|known| known == key) => {}
            // Assertions under a misspelt key, or at the wrong depth.
            _ if is_stray(&key) && suite::holds_assertions(spot.value()) && !is_referred_to() => {
                provider.obstacles.push(key.clone())
            }
            _ => reader.notes.left(&key),
        }
    }
    let mut wordings = prompts::read(&top.key("prompts"), &mut provider, reader)?;
    let suite = suite::read(&top, &mut provider, reader)?;
    let mut cases = cases::read(suite, &provider, reader)?;
    cases.wrap_prompts(&mut wordings);

    let mut recipe = json!({ "version": VERSION });
    if let Some(title) = top.value()["description"].as_str().filter(|it| !it.trim().is_empty()) {
        recipe["title"] = title.trim().into();
    }
    let others = prompts::write_into(wordings, &mut recipe, reader);
    provider.role.write_into(&mut recipe);
    // promptfoo asks once, and so no expected value steers anything.
    recipe["strategy"] = Strategy::Single.name().into();
    recipe["compare"] = json!({ "strategies": [Strategy::Single.name()] });
    if !others.is_empty() {
        recipe["compare"]["prompts"] = others.into();
    }
    settings(&top, &mut recipe, reader);
    cases.write_into(&mut recipe, reader)?;
    Ok(recipe)
}

/// Others only hold what YAML's anchors repeat elsewhere.
fn is_stray(key: &str) -> bool {
    ["assert", "asserts", "assertions", "test", "testcases", "defaulttest", "defaulttests"]
        .contains(&super::secrets::plain(key).as_str())
}

fn settings(top: &Spot, recipe: &mut Value, reader: &mut Reader) {
    let holders = ["evaluateOptions", "commandLineOptions"].map(|key| top.key(key));
    for (key, spot) in holders.iter().flat_map(Spot::entries) {
        let own = SETTINGS.iter().find(|(theirs, _)| *theirs == key).map(|(_, own)| *own);
        let fits = |own: &&str| {
            setup::settings(&json!({ "compare": { *own: spot.value() } })).1.is_empty()
        };
        match own.filter(fits) {
            Some(own) => Place::at("/compare").key(own).set(recipe, spot.value().clone()),
            None => reader.notes.left(&spot.name()),
        }
    }
}

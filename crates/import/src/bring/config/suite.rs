//! `tests`, `scenarios` and `defaultTest`, as one list of tests.

use reflexion_core::recipe::{MAX_CASES, Vars, json};
use reflexion_core::text::Message;
use serde_json::{Map, Value, json};

use super::providers::Provider;
use super::refs::{self, Found};
use crate::bring::spot::{Spot, at_line, in_file};
use crate::bring::{Reader, dialects, ends_in, size};
use crate::cases::{promptfoo, too_many_cases};

const TEST_KEYS: &str = "vars assert options threshold description metadata provider providerOutput assertScoringFunction";
/// The options that say how a test is made or judged.
const OPTIONS: &str = "transform postprocess prefix suffix rubricPrompt factuality \
    disableDefaultAsserts disableVarExpansion";

#[derive(Clone, Default)]
pub struct Test {
    /// Where it stands.
    pub spot: Option<Spot>,
    pub vars: Vars,
    pub asserts: Vec<Found<Spot>>,
    pub threshold: Option<f64>,
    pub options: Map<String, Value>,
    /// The names of what it needs for its verdict, and cannot have here.
    pub obstacles: Vec<String>,
}

pub struct Suite {
    pub default: Test,
    /// At least one.
    pub tests: Vec<Test>,
}

impl Test {
    /// `over` laid on this one.
    pub fn under(&self, over: &Test) -> Test {
        let mut both = self.clone();
        both.spot = over.spot.clone();
        both.vars.extend(over.vars.clone());
        both.asserts.extend(over.asserts.iter().cloned());
        both.threshold = over.threshold.or(self.threshold);
        both.options.extend(over.options.clone());
        both.obstacles.extend(over.obstacles.iter().cloned());
        both
    }

    pub fn size(&self) -> usize {
        let values = self.vars.values().chain(self.options.values());
        values.map(size).sum::<usize>() + self.asserts.len() * size(&Value::Null)
    }
}

pub fn read(top: &Spot, provider: &mut Provider, reader: &mut Reader) -> Result<Suite, Message> {
    let default = match refs::opened(&top.key("defaultTest"), reader)? {
        Ok(spot) if spot.value().is_null() => Test::default(),
        Ok(spot) => test(&spot, Some(&mut *provider), reader)?,
        Err(path) => Test { obstacles: vec![path], ..Test::default() },
    };
    let mut lacking = Vec::new();
    let mut all = tests(&top.key("tests"), &mut lacking, reader)?;
    for scenario in refs::list(&top.key("scenarios"), reader)? {
        let Ok(scenario) = scenario.map_err(|path| lacking.push(path)) else { continue };
        let (known, mut parts) = (["config", "tests"], Vec::new());
        for (key, _) in scenario.entries().iter().filter(|(key, _)| !known.contains(&key.as_str()))
        {
            match key.as_str() {
                "description" => reader.notes.left("scenarios.description"),
                _ => provider.obstacles.push(format!("scenarios.{key}")),
            }
        }
        for spot in known.map(|key| scenario.key(key)) {
            parts.push(match spot.value() {
                Value::Null => vec![Test::default()],
                _ => tests(&spot, &mut lacking, reader)?,
            });
        }
        if all.len() + parts[0].len().saturating_mul(parts[1].len()).min(MAX_CASES + 1) > MAX_CASES
        {
            return Err(scenario.refuse(too_many_cases()));
        }
        for data in &parts[0] {
            for own in &parts[1] {
                reader.spend(data.size() + own.size())?;
                all.push(data.under(own));
            }
        }
    }
    if all.is_empty() {
        all.push(Test { obstacles: lacking, ..Test::default() });
    }
    Ok(Suite { default, tests: all })
}

/// The names of the files that give none go to `lacking`.
fn tests(
    spot: &Spot,
    lacking: &mut Vec<String>,
    reader: &mut Reader,
) -> Result<Vec<Test>, Message> {
    let mut tests = Vec::new();
    for found in refs::list(spot, reader)? {
        let Ok(item) = found.map_err(|path| lacking.push(path)) else { continue };
        let value = item.value();
        // A generator is given as `{path, config}`.
        let generator = value.get("path").filter(|path| refs::file_path(path).is_some());
        let path = generator.unwrap_or(value);
        let spots = match refs::file_path(path).or(path.as_str()) {
            Some(path) => {
                let spots = in_files(path, reader)?;
                lacking.extend(spots.is_empty().then(|| refs::shown(path)));
                spots
            }
            None => vec![item.clone()],
        };
        for spot in spots {
            if tests.len() == MAX_CASES {
                return Err(spot.refuse(too_many_cases()));
            }
            tests.push(test(&spot, None, reader)?);
        }
    }
    Ok(tests)
}

fn in_files(path: &str, reader: &mut Reader) -> Result<Vec<Spot>, Message> {
    let (path, sheet) = match path.split_once(".xlsx#") {
        Some((stem, sheet)) => (&path[..stem.len() + ".xlsx".len()], Some(sheet)),
        None => (path, None),
    };
    let mut spots = Vec::new();
    for at in refs::files(path, reader)? {
        let file = reader.files.file(at);
        reader.spend(file.bytes.len())?;
        let made = |(line, test): (usize, Value)| Spot::made(file.name, Some(line), test);
        if ends_in(file.name, refs::DATA) {
            spots.extend(reader.files.data(at)?.items());
        } else if ends_in(file.name, ".jsonl .ndjson") {
            let text = reader.files.text(at)?;
            let lines = (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty());
            for (line, text) in lines.take(MAX_CASES + 1) {
                let refusal = |cause: Message| match cause.code.as_str() {
                    "json.syntax" => in_file(file.name, cause.with("line", line)),
                    _ => in_file(file.name, at_line(line, cause)),
                };
                spots.push(made((line, json::parse(text).map_err(refusal)?)));
            }
        } else {
            let read = promptfoo::tests_in_table(file.bytes, file.name, sheet);
            let (tests, notes) = read.map_err(|cause| in_file(file.name, cause))?;
            notes.into_iter().for_each(|note| reader.notes.add(in_file(file.name, note)));
            spots.extend(tests.into_iter().map(made));
        }
    }
    Ok(spots)
}

/// Only `defaultTest` has a `provider` to give its request settings to.
fn test(
    spot: &Spot,
    mut provider: Option<&mut Provider>,
    reader: &mut Reader,
) -> Result<Test, Message> {
    let Some(keys) = spot.value().as_object() else {
        return Err(spot.refuse(Message::new("bring.want-test")));
    };
    let mut test = Test { spot: Some(spot.clone()), ..Test::default() };
    let is_row = provider.is_none()
        && TEST_KEYS.split(' ').all(|key| !keys.contains_key(key))
        && !keys.values().any(holds_assertions);
    let spot = &if is_row { spot.remade(json!({ "vars": keys })) } else { spot.clone() };
    for (key, value) in spot.entries() {
        match key.as_str() {
            "vars" => vars(&value, &mut test, reader)?,
            "assert" => test.asserts = refs::list(&value, reader)?,
            "threshold" => test.threshold = Some(number(&value)?),
            "options" => options(&value, &mut test, provider.as_deref_mut(), reader)?,
            "providerOutput" | "assertScoringFunction" => test.obstacles.push(key),
            // A slip in the name must not lose the assertions.
            _ if key != "metadata" && holds_assertions(value.value()) => test.obstacles.push(key),
            _ => {
                match value.value() {
                    Value::Object(data) if key == "metadata" => {
                        reader.secrets.learn_from_data(data);
                    }
                    other => reader.secrets.learn(&key, other),
                }
                reader.notes.left(&format!("tests.{key}"));
            }
        }
    }
    Ok(test)
}

fn is_assertions(value: &Value) -> bool {
    value[0]["type"].is_string() || value[0]["$ref"].is_string()
}

/// Whether it looks like assertions, like a test with some, or like a list of such tests.
pub fn holds_assertions(value: &Value) -> bool {
    [value, &value["assert"], &value[0]["assert"]].into_iter().any(is_assertions)
}

pub fn number(spot: &Spot) -> Result<f64, Message> {
    let value = spot.value();
    let number = value.as_f64().or_else(|| json::number(value.as_str()?));
    number.ok_or_else(|| spot.refuse(Message::new("bring.want-number")))
}

/// A mapping, or files that hold one each.
fn vars(spot: &Spot, test: &mut Test, reader: &mut Reader) -> Result<(), Message> {
    for found in refs::list(spot, reader)? {
        let Ok(spot) = found.map_err(|path| test.obstacles.push(path)) else { continue };
        let Value::Object(vars) = refs::copied(&spot, reader)? else {
            return Err(spot.refuse(Message::new("bring.want-vars")));
        };
        if vars.get("assert").is_some_and(is_assertions) {
            return Err(spot.key("assert").refuse(Message::new("bring.assert-in-vars")));
        }
        reader.secrets.learn_from_data(&vars);
        // Only a table's column of this name is an assertion.
        test.obstacles.extend(vars.keys().filter(|name| name.starts_with("__expected")).cloned());
        test.vars.extend(vars);
    }
    Ok(())
}

fn options(
    spot: &Spot,
    test: &mut Test,
    mut provider: Option<&mut Provider>,
    reader: &mut Reader,
) -> Result<(), Message> {
    let Ok(spot) = refs::opened(spot, reader)?.map_err(|path| test.obstacles.push(path)) else {
        return Ok(());
    };
    for (key, value) in spot.entries() {
        let label = format!("options.{key}");
        match (dialects::field(&key), provider.as_deref_mut()) {
            _ if OPTIONS.split(' ').any(|known| known == key) => {
                test.options.insert(key, refs::copied(&value, reader)?);
            }
            // They change what is asked, in this test or the next.
            _ if ["transformVars", "storeOutputAs"].contains(&key.as_str()) => {
                test.obstacles.push(key)
            }
            (Some(_), Some(provider)) => provider.set(&key, &label, &value, reader)?,
            _ => {
                reader.secrets.learn(&key, value.value());
                reader.notes.left(&label);
            }
        }
    }
    Ok(())
}

//! A test's `vars`, as the variables of one case or of several.

use reflexion_core::recipe::{Vars, template};
use reflexion_core::text::Message;
use serde_json::Value;

use super::refs;
use super::suite::Test;
use crate::bring::{Reader, ends_in, size};
use crate::cases::too_many_cases;

/// How often promptfoo puts variables into each other.
const ROUNDS: usize = 5;

/// Every combination of the values in lists of text, if there are at most `room`.
pub fn combinations(
    test: &mut Test,
    room: usize,
    reader: &mut Reader,
) -> Result<Vec<Vars>, Message> {
    let expands = test.options.get("disableVarExpansion") != Some(&Value::Bool(true));
    let mut choices = Vec::new();
    for (name, value) in std::mem::take(&mut test.vars) {
        let written = match value {
            Value::Array(items) if expands && items.first().is_some_and(Value::is_string) => items,
            one => vec![one],
        };
        let mut values = Vec::new();
        for value in written {
            values.append(&mut loaded(value, &mut test.obstacles, reader)?);
        }
        choices.push((name, values));
    }
    let count =
        choices.iter().fold(1usize, |count, (_, values)| count.saturating_mul(values.len()));
    if count > room {
        let problem = too_many_cases();
        return Err(test.spot.as_ref().map_or(problem.clone(), |spot| spot.refuse(problem)));
    }
    let mut all = Vec::with_capacity(count);
    for index in 0..count {
        // The last variable changes fastest.
        let (mut vars, mut stride) = (Vars::new(), count);
        for (name, values) in &choices {
            stride /= values.len();
            let value = &values[index / stride % values.len()];
            reader.spend(name.len() + size(value))?;
            vars.insert(name.clone(), value.clone());
        }
        compose(&mut vars, &mut test.obstacles, reader)?;
        all.push(vars);
    }
    Ok(all)
}

/// The value, or the content of each file that it names. It gives at least one.
fn loaded(
    value: Value,
    obstacles: &mut Vec<String>,
    reader: &mut Reader,
) -> Result<Vec<Value>, Message> {
    let Some(path) = refs::file_path(&value) else {
        let shorter = value.as_str().and_then(|text| text.strip_suffix('\n')).map(Value::from);
        return Ok(vec![shorter.unwrap_or(value)]);
    };
    let mut values = Vec::new();
    for at in refs::files(path, reader)? {
        let text = match ends_in(reader.files.file(at).name, ".yaml .yml") {
            true => reader.files.data(at)?.value().to_string(),
            false => reader.files.text(at)?.trim().to_owned(),
        };
        reader.spend(text.len())?;
        values.push(text.into());
    }
    if values.is_empty() {
        obstacles.push(refs::shown(path));
        values.push("".into());
    }
    Ok(values)
}

/// Here a value is never a template, so one that uses another variable is filled in now.
fn compose(
    vars: &mut Vars,
    obstacles: &mut Vec<String>,
    reader: &mut Reader,
) -> Result<(), Message> {
    let is_open = |value: &Value| value.as_str().is_some_and(|text| text.contains("{{"));
    let open: Vec<_> =
        vars.iter().filter(|(_, it)| is_open(it)).map(|(name, _)| name.clone()).collect();
    for name in (0..ROUNDS).flat_map(|_| &open) {
        let (mut filled, text) = (String::new(), template::as_text(&vars[name]).into_owned());
        for (at, part) in text.split("{{").enumerate() {
            let (used, rest) = part.split_once("}}").filter(|_| at > 0).unwrap_or(("", part));
            let used = used.trim();
            let value = template::lookup(vars, used).filter(|_| used != name);
            match value.map(|value| template::as_text(&value).into_owned()) {
                Some(value) => {
                    reader.spend(value.len())?;
                    filled.extend([value.as_str(), rest]);
                }
                None => {
                    let first = used.split(['.', '|', '[', ' ']).next().unwrap_or_default();
                    let label = format!("vars.{name}");
                    if first != name
                        && (first == "env" || vars.contains_key(first))
                        && !obstacles.contains(&label)
                    {
                        obstacles.push(label);
                    }
                    filled.extend([if at > 0 { "{{" } else { "" }, part]);
                }
            }
        }
        vars[name] = filled.into();
    }
    Ok(())
}

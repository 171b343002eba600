//! Columns that label the fields of an answer: which they are, and the one check that they make.

use serde_json::{Map, Value, json};

use super::build::Flaw;
use super::checks;
use super::limits::Budget;
use super::table::{Cell, Origin, Row, Table};
use reflexion_core::cases::{Choices, Use, names};
use reflexion_core::recipe::{CheckKind, Named, json, template, unwrapped};

/// Words that say of a column that it holds labels, and are no part of the field's name.
const MARKERS: [&str; 5] = ["expected", "gold", "label", "true", "correct"];
/// Columns that keep a table in order.
const BOOKKEEPING: [&str; 8] = ["id", "no", "nr", "row", "note", "notes", "comment", "comments"];
/// Objects are followed this deep, which also ends a schema that refers to itself.
const MAX_DEPTH: usize = 6;
/// The parts of a schema that are looked at.
const MAX_VISITS: usize = 2000;

/// For each column, the path of the field that the task names it as, if it does.
pub fn named(table: &Table, choices: &Choices) -> Vec<Option<String>> {
    let schemas = choices.task.iter().flatten().filter(|check| {
        check["type"].as_str().is_some_and(|it| CheckKind::parse(it).is_ok_and(CheckKind::is_json))
    });
    let wording = &choices.wording;
    // The surest way of naming that fits any column decides for all of them.
    let ways = [schemas.flat_map(schema_paths).collect(), quoted(wording), after_json(wording)];
    let found = ways.into_iter().map(|paths: Vec<String>| {
        let keyed: Vec<_> = paths.iter().map(|path| (keys(path), path)).collect();
        let path_of = |at: usize| {
            let heading = &table.headings[at];
            let is_told =
                choices.wanted.iter().any(|it| names::key(it) == names::key(&heading.text));
            let is_free = heading.origin == Origin::Plain && !is_told;
            let spellings = [heading.text.as_str(), unmarked(&heading.text)];
            spellings.into_iter().filter(|_| is_free).find_map(|header| find(&keyed, header))
        };
        (0..table.headings.len()).map(path_of).collect::<Vec<_>>()
    });
    let mut found = found.filter(|paths| paths.iter().any(Option::is_some));
    found.next().unwrap_or_else(|| vec![None; table.headings.len()])
}

/// What the spellings of a whole path have in common, and those of its last step.
fn keys(path: &str) -> [String; 2] {
    [path, path.rsplit('.').next().unwrap_or(path)].map(|it| names::key(it).replace('.', ""))
}

/// The path that `header` spells, or else the only one that ends in it.
fn find(paths: &[([String; 2], &String)], header: &str) -> Option<String> {
    let [key, _] = keys(header);
    let spelled =
        |part: usize| paths.iter().filter(|(keys, _)| keys[part] == key).collect::<Vec<_>>();
    match (&spelled(0)[..], &spelled(1)[..]) {
        _ if key.is_empty() => None,
        ([(_, path), ..], _) | ([], [(_, path)]) => Some((*path).clone()),
        _ => None,
    }
}

fn schema_paths(check: &Value) -> Vec<String> {
    let parsed = check["value"].as_str().and_then(|text| json::parse(text).ok());
    let root = unwrapped(parsed.as_ref().unwrap_or(&check["value"]));
    let (mut paths, mut waiting) = (Vec::new(), vec![(String::new(), root, 0)]);
    for _ in 0..MAX_VISITS {
        let Some((prefix, schema, depth)) = waiting.pop() else { break };
        if depth > MAX_DEPTH {
            continue;
        }
        let target = schema["$ref"].as_str().and_then(|it| root.pointer(it.strip_prefix('#')?));
        let branches =
            ["anyOf", "oneOf", "allOf"].into_iter().filter_map(|it| schema[it].as_array());
        waiting.extend(branches.flatten().chain(target).map(|it| (prefix.clone(), it, depth + 1)));
        for (name, rules) in schema["properties"].as_object().into_iter().flatten() {
            paths.push(format!("{prefix}{name}"));
            waiting.push((format!("{prefix}{name}."), rules, depth + 1));
        }
    }
    paths.sort();
    paths.dedup();
    paths
}

/// The keys of an example, as in `{"team": "…"}`, and in a prompt about JSON any name in quotes.
fn quoted(wording: &str) -> Vec<String> {
    let is_about_json = wording.to_ascii_lowercase().contains("json");
    let is_quoted = |(start, word): &(usize, &str)| {
        let after = wording[start + word.len()..].strip_prefix(['"', '`', '”', '\'']);
        wording[..*start].ends_with(['"', '`', '“', '\''])
            && after.is_some_and(|after| is_about_json || after.starts_with(':'))
    };
    words(wording).filter(is_quoted).map(|(_, word)| word.to_owned()).collect()
}

/// Every word from the sentence on that first speaks of JSON.
fn after_json(wording: &str) -> Vec<String> {
    let Some(at) = wording.to_ascii_lowercase().find("json") else { return Vec::new() };
    let ends = [". ", "? ", "\n", "。"].into_iter().filter_map(|end| wording[..at].rfind(end));
    let words = words(&wording[ends.max().unwrap_or(0)..]).map(|(_, word)| word.to_owned());
    words.filter(|word| !BOOKKEEPING.contains(&&*word.to_lowercase())).collect()
}

/// Each with the byte at which it starts.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let pieces = text.split(|c: char| !c.is_alphanumeric() && !"_.-".contains(c));
    let words = pieces.map(|piece| piece.trim_matches(['.', '-'])).filter(|word| !word.is_empty());
    words.map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

/// `Expected team` and `team_label` as the name alone.
fn unmarked(header: &str) -> &str {
    let is_marker = |word: &str| MARKERS.iter().any(|marker| word.eq_ignore_ascii_case(marker));
    let header = header.trim();
    match (header.split_once([' ', '_', '.']), header.rsplit_once([' ', '_'])) {
        (Some((first, rest)), _) if is_marker(first) => rest,
        (_, Some((rest, last))) if is_marker(last) => rest,
        _ => header,
    }
}

/// The path for a column that the task does not name. A heading for people, such as `Order ID`,
/// becomes `order_id`, and one that is written as a key stays as it is.
pub fn guessed_path(header: &str, at: usize) -> String {
    let name = unmarked(header).trim();
    let is_key = !name.starts_with(char::is_uppercase) && !name.contains(char::is_whitespace);
    let path = if is_key { name.to_owned() } else { names::variable(name) };
    if path.is_empty() { format!("column_{}", at + 1) } else { path }
}

/// Whether the columns that the task names can be taken for its labels unasked. The task in the
/// forms may have nothing to do with the file, and then one name in common is chance.
pub fn are_meant(named: &[Option<String>], uses: &[Use], choices: &Choices) -> bool {
    let count = named.iter().flatten().count();
    count < uses.len() && (choices.is_met_by(uses) || count > 1)
}

/// For each column, whether one press should make a field of it. `prompt` is a new task's.
pub fn offered(
    named: &[Option<String>],
    uses: &[Use],
    choices: &Choices,
    prompt: &str,
) -> Vec<bool> {
    let told: Vec<_> = match choices.is_met_by(uses) {
        true => choices.wanted.iter().map(String::as_str).collect(),
        false => template::variables(prompt).collect(),
    };
    let is_spare = |used_as: &Use| match used_as {
        Use::Variable(name) => !told.contains(&name.as_str()) && !BOOKKEEPING.contains(&&**name),
        Use::Expected { .. } => true,
        _ => false,
    };
    let has_fields = uses.iter().any(|it| matches!(it, Use::Field(_)));
    let has_checks = uses.iter().any(|it| matches!(it, Use::Checks { .. }));
    // One answer alone is more often the whole answer than a field of it.
    let are_several =
        !has_fields && !has_checks && uses.iter().filter(|it| is_spare(it)).count() > 1;
    let is_any_named = uses.iter().zip(named).any(|(it, path)| is_spare(it) && path.is_some());
    let is_offered = |(used_as, path): (&Use, &Option<String>)| {
        is_spare(used_as)
            && if is_any_named && choices.is_met_by(uses) { path.is_some() } else { are_several }
    };
    uses.iter().zip(named).map(is_offered).collect()
}

/// The check that the labels of `row` make, if it has any. A JSON object has only its own keys,
/// while a spreadsheet's empty cell is a label too.
pub fn check(
    table: &Table,
    uses: &[Use],
    row: &Row,
    budget: &mut Budget,
) -> Result<Option<Value>, Flaw> {
    let mut labels = Map::new();
    for (at, used_as) in uses.iter().enumerate() {
        let Use::Field(path) = used_as else { continue };
        let label = match row.cells.get(at) {
            Some(Cell::Json(source)) => checks::json_value(source).map_err(|it| (Some(at), it))?,
            Some(Cell::Missing) | None if table.header_line.is_none() => continue,
            _ => row.text(at).trim().into(),
        };
        budget.spend(0, path.len() + row.text(at).len()).map_err(|it| (Some(at), it))?;
        labels.insert(path.trim().to_owned(), label);
    }
    if labels.is_empty() {
        return Ok(None);
    }
    let mut value = Value::Object(labels);
    checks::rewrite(&mut value, &mut |text| Ok(template::literal(text)))
        .map_err(|it| (None, it))?;
    Ok(Some(json!({ "type": CheckKind::JsonFields.name(), "value": value, "hidden": true })))
}

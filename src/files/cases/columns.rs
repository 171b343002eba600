//! What each column is used for: the proposal, and what can be wrong with a mapping.

use std::collections::HashMap;

use super::json::CHECK_KEYS;
use super::notes::{Notes, at_line, short};
use super::published::Published;
use super::table::{Cell, Origin, Table};
use super::{Use, checks, names, promptfoo};
use crate::text::Message;

pub fn propose(table: &Table, published: Option<Published>, wanted: &[String]) -> Vec<Use> {
    let holds_checks =
        |at| published.is_some_and(|it| it.tests() == at) || is_checks_column(table, at);
    let with_checks: Vec<usize> =
        (0..table.headings.len()).filter(|at| holds_checks(*at)).collect();

    // A script reads `context.vars.Name` by its exact spelling. The recipe's comes last, and wins.
    let scripts = table.rows.iter().flat_map(|row| with_checks.iter().map(|at| row.text(*at)));
    let spellings = scripts.flat_map(script_variables).chain(wanted.iter().map(String::as_str));
    let spellings: HashMap<_, _> = spellings
        .filter(|name| names::is_valid(name))
        .map(|name| (names::key(name), name))
        .collect();

    let used_as = |at: usize| {
        let (text, origin) = (&table.headings[at].text, table.headings[at].origin);
        let known = wanted.iter().find(|name| *name == text && names::is_valid(name));
        let known = known.map(String::as_str).or(spellings.get(&names::key(text)).copied());
        match (origin, known) {
            _ if with_checks.contains(&at) => Use::Checks { hidden: false },
            _ if published.and_then(Published::solution) == Some(at) => Use::Skip,
            (Origin::BesideVars, _) => Use::Skip,
            (Origin::Plain, _) if text.trim().starts_with("__") => Use::Skip,
            (_, Some(name)) => Use::Variable(name.to_owned()),
            (Origin::InVars, _) if names::is_valid(text) => Use::Variable(text.clone()),
            _ => match names::variable(text) {
                name if name.is_empty() => Use::Variable(format!("column_{}", at + 1)),
                name => Use::Variable(name),
            },
        }
    };
    (0..table.headings.len()).map(used_as).collect()
}

fn is_checks_column(table: &Table, at: usize) -> bool {
    let heading = &table.headings[at];
    let is_key = CHECK_KEYS.contains(&heading.text.as_str());
    let mut cells = table.rows.iter().filter_map(|row| row.cells.get(at));
    match heading.origin {
        Origin::InVars => false,
        _ if promptfoo::is_checks_header(&heading.text) => true,
        Origin::BesideVars => is_key,
        Origin::Plain => is_key && cells.any(|cell| matches!(cell, Cell::Json(_))),
    }
}

/// The names in `vars.name` and `vars["name"]`.
fn script_variables(source: &str) -> impl Iterator<Item = &str> {
    source.split("vars").skip(1).filter_map(|after| {
        let name =
            ["['", "[\"", "[\\\"", "."].iter().find_map(|start| after.strip_prefix(start))?;
        name.split(|c: char| !c.is_alphanumeric() && c != '_').next()
    })
}

pub fn remark(table: &Table, published: Option<Published>, uses: &[Use], notes: &mut Notes) {
    let mut skipped = Vec::new();
    for (heading, used_as) in table.headings.iter().zip(uses) {
        match used_as {
            Use::Skip if !heading.text.is_empty() => skipped.push(&heading.text),
            Use::Variable(name) if heading.text.is_empty() && table.header_line != Some(0) => {
                notes.add(Message::new("cases.note.unnamed").with("name", short(name)));
            }
            Use::Variable(_) if names::variable(&heading.text).starts_with("_expected") => {
                notes.add(Message::new("cases.note.underscore").with("name", short(&heading.text)));
            }
            _ => {}
        }
    }
    notes.add_naming(Message::new("cases.note.skipped"), &skipped);
    if published.is_some_and(|it| uses[it.tests()] == Use::Checks { hidden: false }) {
        notes.add(Message::new("cases.note.visible"));
    }
}

pub fn validate(table: &Table, uses: &[Use]) -> Result<(), Message> {
    let mut seen = HashMap::new();
    for (at, used_as) in uses.iter().enumerate() {
        match used_as {
            Use::Variable(name) if !names::is_valid(name) => {
                return Err(Message::new("cases.mapping.name").with("name", short(name)));
            }
            Use::Variable(name) => {
                if let Some(first) = seen.insert(name, at) {
                    let problem = Message::new("cases.mapping.twice").with("name", short(name));
                    let problem = problem.with("first", first + 1).with("second", at + 1);
                    return Err(match table.header_line {
                        Some(line @ 1..) => at_line(line, problem),
                        _ => problem,
                    });
                }
            }
            Use::Expected { check_type, .. } => drop(checks::kind(check_type)?),
            Use::Checks { .. } | Use::Skip => {}
        }
    }
    Ok(())
}

//! What each column is used for: the proposal, and what can be wrong with a mapping.

use std::collections::HashMap;

use serde_json::Value;

use super::json::keys::{CHECK_KEYS, DEFAULTS};
use super::notes::{Notes, at_line, short};
use super::published::Published;
use super::table::{Cell, Origin, Table};
use super::{checks, conversations, labels, promptfoo};
use reflexion_core::cases::{Choices, Use, names};
use reflexion_core::recipe::{Check, CheckKind, Named};
use reflexion_core::text::Message;

/// `named` has, for each column, the field that the task names it as.
pub fn propose(
    table: &Table,
    published: Option<Published>,
    named: &[Option<String>],
    choices: &Choices,
) -> Vec<Use> {
    let wanted = &choices.wanted;
    let task: String = choices.task.iter().flatten().map(ToString::to_string).collect();
    let holds_checks =
        |at| published.is_some_and(|it| it.tests() == at) || is_checks_column(table, at);
    let with_checks: Vec<usize> =
        (0..table.headings.len()).filter(|at| holds_checks(*at)).collect();

    // A script reads `context.vars.Name` by its exact spelling. The recipe's comes last, and wins.
    let scripts = table.rows.iter().flat_map(|row| with_checks.iter().map(|at| row.text(*at)));
    let spellings =
        scripts.chain([&*task]).flat_map(script_variables).chain(wanted.iter().map(String::as_str));
    let spellings: HashMap<_, _> = spellings
        .filter(|name| names::is_valid(name))
        .map(|name| (names::key(name), name))
        .collect();

    let used_as = |at: usize| {
        let (text, origin) = (&table.headings[at].text, table.headings[at].origin);
        let known = wanted.iter().find(|name| *name == text && names::is_valid(name));
        let known = known.map(String::as_str).or(spellings.get(&names::key(text)).copied());
        match (origin, known) {
            _ if with_checks.contains(&at) => Use::Checks { hidden: true },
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
    let mut uses: Vec<_> = (0..table.headings.len()).map(used_as).collect();

    if with_checks.is_empty() && labels::are_meant(named, &uses, choices) {
        for (used_as, path) in uses.iter_mut().zip(named) {
            // A script of the task may read it as a variable.
            if let (Use::Variable(name), Some(path)) = (&*used_as, path)
                && !spellings.contains_key(&names::key(name))
            {
                *used_as = Use::Field(path.clone());
            }
        }
    }
    if uses.iter().any(|it| matches!(it, Use::Field(_))) {
        return uses;
    }

    let is_free = |name: &String| !wanted.contains(name) && !task.contains(name.as_str());
    let is_answer =
        |it: &Use| matches!(it, Use::Variable(name) if names::is_answer(name) && is_free(name));
    let answers: Vec<_> = (0..uses.len()).filter(|at| is_answer(&uses[*at])).collect();
    if let [at] = answers[..]
        && choices.task.is_some()
        && with_checks.is_empty()
        && uses.len() > 1
        && let Some(kind) = suitable_check(table, at)
    {
        uses[at] = Use::Expected { check_type: kind.name().into(), hidden: true };
    }
    uses
}

/// `None` for answers that are too long for a right one to equal them.
fn suitable_check<'a>(table: &'a Table, at: usize) -> Option<CheckKind> {
    let cells = table.rows.iter().filter_map(|row| row.cells.get(at)).filter(|it| !it.is_blank());
    let answer = |cell: &'a Cell| match cell {
        Cell::Json(list) => conversations::first_ideal(&table.headings[at].text, list),
        _ => cell.text().trim(),
    };
    let cells: Vec<_> = cells.map(answer).collect();
    let mostly =
        |is: fn(&str) -> bool| 2 * cells.iter().filter(|cell| is(cell)).count() > cells.len();
    let is_amount = |cell: &str| {
        let is_code = cell.starts_with('0') && cell[1..].starts_with(|c: char| c.is_ascii_digit());
        !is_code && cell.replace(',', "").parse().is_ok_and(f64::is_finite)
    };
    let has_words = cells.iter().any(|cell| cell.contains(char::is_alphabetic));
    if mostly(is_amount) && !has_words {
        return Some(CheckKind::FinalNumber);
    }
    let is_short =
        |cell: &str| !cell.starts_with(['[', '{']) && cell.split_whitespace().count() <= 6;
    mostly(is_short).then_some(CheckKind::ExactMatch)
}

/// The variable with the most text is the likeliest to be the question. It is never the answer.
pub(crate) fn likely_prompt(table: &Table, uses: &[Use]) -> Option<String> {
    let variables = uses.iter().enumerate().filter_map(|(at, used_as)| match used_as {
        Use::Variable(name) if !names::is_answer(name) => Some((at, name)),
        _ => None,
    });
    let likeness = |(at, name): &(usize, &String)| {
        let length: usize = table.rows.iter().take(20).map(|row| row.text(*at).len()).sum();
        (names::QUESTIONS.contains(&name.as_str()) || *name == "q", length)
    };
    variables.rev().max_by_key(likeness).map(|(_, name)| format!("{{{{{name}}}}}"))
}

fn is_checks_column(table: &Table, at: usize) -> bool {
    let heading = &table.headings[at];
    let is_key = CHECK_KEYS.contains(&heading.text.as_str());
    let mut cells = table.rows.iter().filter_map(|row| row.cells.get(at));
    match heading.origin {
        Origin::InVars => false,
        _ if promptfoo::is_checks_header(&heading.text) => true,
        Origin::BesideVars => is_key || heading.text == DEFAULTS,
        // The underscores of `__expected` get lost in Markdown, and to people who tidy a header.
        Origin::Plain if names::key(&heading.text) == "expected" => {
            2 * cells.filter(|cell| promptfoo::is_typed(cell.text())).count()
                >= table.rows.len().max(1)
        }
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

pub fn remark(table: &Table, uses: &[Use], notes: &mut Notes) {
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
    let fields = uses.iter().filter_map(|used_as| match used_as {
        Use::Field(path) => Some(path),
        _ => None,
    });
    notes.add_naming(Message::new("labels.note"), &Vec::from_iter(fields));
    let is_shown = |it: &Use| {
        matches!(it, Use::Checks { hidden: false } | Use::Expected { hidden: false, .. })
    };
    if uses.iter().any(is_shown) {
        notes.add(Message::new("cases.note.visible"));
    }
}

pub fn validate(table: &Table, uses: &[Use]) -> Result<(), Message> {
    let (mut seen, mut paths) = (HashMap::new(), HashMap::new());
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
            Use::Field(path) => {
                // Refused here, a bad path is named once and not for every row.
                let alone = Value::from_iter([(path.trim(), "")]);
                Check::new(CheckKind::JsonFields, alone).rule()?;
                if let Some(first) = paths.insert(path.trim(), at) {
                    let problem = Message::new("labels.twice").with("path", short(path));
                    return Err(problem.with("first", first + 1).with("second", at + 1));
                }
            }
            Use::Checks { .. } | Use::Skip => {}
        }
    }
    Ok(())
}

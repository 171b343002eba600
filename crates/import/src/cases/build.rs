//! From mapped rows to cases.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::demands::Demands;
use super::limits::Budget;
use super::notes::{Notes, listed, short};
use super::published::Published;
use super::raw;
use super::table::{Cell, Origin, Row, Table};
use super::{checks, columns, conversations, decimals, labels, promptfoo};
use reflexion_core::cases::{Doubt, Use, names};
use reflexion_core::recipe::template::{self, Piece};
use reflexion_core::recipe::{CheckKind, Takes, Vars, is_conversation};
use reflexion_core::text::{self, Locale, Message};

/// Enough to act on.
const NAMED_PROBLEMS: usize = 5;
const SHEET_ERRORS: [&str; 7] =
    ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"];

pub fn cases(
    table: &Table,
    published: Option<Published>,
    uses: &[Use],
    demands: Option<&Demands>,
    notes: &mut Notes,
) -> Result<Vec<Value>, Message> {
    columns::validate(table, uses)?;
    let mut budget = Budget::default();
    budget.spend(table.rows.len() * uses.len(), 0)?;
    let by_header =
        table.headings.iter().zip(uses).filter_map(|(heading, used_as)| match used_as {
            Use::Variable(name) => Some((names::key(&heading.text), name.as_str())),
            _ => None,
        });
    let by_header = by_header.collect();
    let has_commas = |(at, used_as): (usize, &Use)| {
        let is_number =
            |name: &String| checks::kind(name).map(CheckKind::takes) == Ok(Takes::Number);
        let may_be_numbers = match used_as {
            Use::Expected { check_type, .. } => is_number(check_type),
            other => matches!(other, Use::Field(_)),
        };
        may_be_numbers && decimals::has_decimal_commas(table, at, notes)
    };
    let decimal_commas = uses.iter().enumerate().map(has_commas).collect();
    let mut builder =
        Builder { table, published, uses, demands, by_header, decimal_commas, budget, notes };
    let (mut cases, mut problems, mut lines) = (Vec::new(), Vec::new(), Vec::new());
    for (index, row) in table.rows.iter().enumerate() {
        match builder.case(row) {
            Ok(case) => cases.push(case),
            Err((_, problem)) if problem.code == "cases.limit.table" => return Err(problem),
            Err((column, problem)) => {
                problems.extend(
                    (lines.len() < NAMED_PROBLEMS).then(|| placed(table, index, column, problem)),
                );
                lines.push(row.line.to_string());
            }
        }
    }
    if lines.is_empty() {
        return Ok(cases);
    }

    let is_left_out = !cases.is_empty() && notes.is_overruled(Doubt::Unusable);
    let all = match lines.len() {
        count if is_left_out => Message::new("cases.note.unusable").with("count", count),
        1 => return Err(problems.swap_remove(0)),
        count => Message::new("cases.unusable").with("count", count),
    };
    lines.dedup();
    let all = all
        .with_arg("names", listed(&lines))
        .with_arg("problems", text::lines(problems.into_iter()));
    if !is_left_out {
        return Err(all);
    }
    notes.add(all);
    Ok(cases)
}

/// JSON may have all its rows on one line, and then their numbers tell them apart.
fn placed(table: &Table, index: usize, column: Option<usize>, problem: Message) -> Message {
    let line = table.rows[index].line;
    let beside = [index.wrapping_sub(1), index + 1].map(|at| table.rows.get(at));
    let problem = match beside.iter().flatten().any(|row| row.line == line) {
        true => {
            Message::new("cases.in-case").with("case", index + 1).with_message("problem", problem)
        }
        false => problem,
    };
    let place = match column.map_or("", |at| &table.headings[at].text) {
        "" => Message::new("cases.at"),
        header => Message::new("cases.at-column").with("column", short(header)),
    };
    place.with("line", line).with_message("problem", problem)
}

/// Why a row cannot run, and in which column.
pub type Flaw = (Option<usize>, Message);

struct Builder<'a> {
    table: &'a Table,
    published: Option<Published>,
    uses: &'a [Use],
    demands: Option<&'a Demands>,
    /// Each variable, by the key of its column's header.
    by_header: HashMap<String, &'a str>,
    /// For each column.
    decimal_commas: Vec<bool>,
    budget: Budget,
    notes: &'a mut Notes,
}

impl Builder<'_> {
    fn case(&mut self, row: &Row) -> Result<Value, Flaw> {
        let (mut vars, mut checks) = (Vars::new(), Vec::new());
        for at in 0..self.uses.len() {
            vars.extend(self.variable(row, at).map_err(|problem| (Some(at), problem))?);
        }
        for at in 0..self.uses.len() {
            checks.extend(self.checks(row, at, &vars).map_err(|problem| (Some(at), problem))?);
        }
        checks.extend(self.fields(row, &vars)?);
        let has_checks = |it: &Use| !matches!(it, Use::Variable(_) | Use::Skip);
        if let Some(at) = self.uses.iter().position(has_checks).filter(|_| checks.is_empty()) {
            let is_answer = matches!(self.uses[at], Use::Expected { .. } | Use::Field(_));
            if is_answer || self.demands.is_some_and(|demands| demands.own_check) {
                return Err((Some(at), Message::new("cases.row.no-check")));
            }
            self.notes.add(Message::new("cases.note.no-checks").with("line", row.line));
        }
        self.demands.map_or(Ok(()), |it| it.hold_to(&vars)).map_err(|problem| (None, problem))?;
        let parts = [("vars", Value::Object(vars)), ("checks", Value::Array(checks))];
        Ok(parts.into_iter().collect())
    }

    fn variable(&mut self, row: &Row, at: usize) -> Result<Option<(String, Value)>, Message> {
        let Use::Variable(name) = &self.uses[at] else { return Ok(None) };
        // A spreadsheet's row has every column, while a JSON object has only its own keys.
        let (is_sheet, text) = (self.table.header_line.is_some(), row.text(at));
        let value = match row.cells.get(at) {
            Some(Cell::Json(source)) => raw::exact(source)?,
            Some(Cell::Missing) | None if !is_sheet => return Ok(None),
            _ => conversations::in_cell(name, text).unwrap_or_else(|| text.into()),
        };
        if is_conversation(&value) {
            self.notes.add(Message::new("turns.note").with("line", row.line).with("name", name));
        }
        if is_sheet && text.trim_matches(' ') != text && !text.contains('\n') {
            self.notes.add(Message::new("cases.note.spaces").with("line", row.line));
        }
        if let Some(path) = promptfoo::file_in(&value) {
            let is_promptfoos = self.table.headings[at].origin == Origin::InVars;
            // Elsewhere a whole address may be what the task is about.
            if is_promptfoos || !path.starts_with("file:///") {
                return Err(Message::new("cases.row.file").with("path", short(path)));
            }
            self.notes.add(
                Message::new("cases.note.file").with("line", row.line).with("path", short(path)),
            );
        }
        self.budget.spend(0, name.len() + text.len())?;
        Ok(Some((name.clone(), value)))
    }

    fn checks(&mut self, row: &Row, at: usize, vars: &Vars) -> Result<Vec<Value>, Message> {
        let cell = row.cells.get(at).filter(|cell| !cell.is_blank());
        let published = self.published.filter(|published| published.tests() == at);
        let is_check = !matches!(self.uses[at], Use::Variable(_) | Use::Skip);
        if is_check && SHEET_ERRORS.contains(&row.text(at).trim()) {
            return Err(Message::new("cases.row.error").with("text", row.text(at).trim()));
        }
        let (mut found, hidden) = match (&self.uses[at], published, cell) {
            (Use::Checks { hidden }, Some(published), _) => (vec![published.check(row)?], hidden),
            (Use::Checks { hidden }, None, Some(cell)) => {
                (self.written(cell, row.line, vars)?, hidden)
            }
            (Use::Expected { check_type, hidden }, _, Some(cell)) if self.decimal_commas[at] => {
                let number = Cell::Text(decimals::with_point(cell.text().trim()));
                (vec![self.expected(check_type, &number)?], hidden)
            }
            (Use::Expected { check_type, hidden }, _, Some(cell)) => {
                (vec![self.expected(check_type, cell)?], hidden)
            }
            (Use::Skip, _, Some(cell)) => {
                return match promptfoo::lacking_setting(&self.table.headings[at], cell) {
                    Some(key) if !self.notes.is_overruled(Doubt::Settings) => {
                        Err(Message::new("cases.row.setting").with("key", short(&key)))
                    }
                    _ => Ok(Vec::new()),
                };
            }
            _ => return Ok(Vec::new()),
        };
        // Whoever wrote this has chosen what the loop may see.
        let is_chosen = found.iter().any(|check| check.get("hidden").is_some());
        let is_answer = matches!(self.uses[at], Use::Expected { .. });
        let language = self.demands.map(|it| it.language).unwrap_or_default();
        for check in &mut found {
            let read = checks::validate(check, vars, language)?;
            if *hidden && !is_chosen && read.reveal && (is_answer || !read.is_format()) {
                check["hidden"] = true.into();
            }
        }
        Ok(found)
    }

    /// The one check of all the columns that are fields.
    fn fields(&mut self, row: &Row, vars: &Vars) -> Result<Option<Value>, Flaw> {
        let Some(mut check) = labels::check(self.table, self.uses, row, &mut self.budget)? else {
            return Ok(None);
        };
        let columns = (0..self.uses.len()).filter(|at| matches!(self.uses[*at], Use::Field(_)));
        let columns: Vec<_> = columns.collect();
        // The labels stay as they were typed, since 1,2 may as well be a list.
        if columns.iter().any(|at| self.decimal_commas[*at]) {
            check["language"] = Locale::Dutch.tag().into();
        }
        if columns.len() > 1 && columns.iter().all(|at| row.text(*at).trim().is_empty()) {
            self.notes.add(Message::new("labels.note-empty").with("line", row.line));
        }
        checks::validate(&check, vars, Locale::default()).map_err(|problem| (None, problem))?;
        Ok(Some(check))
    }

    fn expected(&mut self, check_type: &str, cell: &Cell) -> Result<Value, Message> {
        let (kind, text) = (checks::kind(check_type)?, cell.text().trim());
        if kind.takes() == Takes::Item && matches!(cell, Cell::Json(list) if list.starts_with('['))
        {
            return Err(Message::new("cases.row.list"));
        }
        let mut value = match (kind.takes(), cell) {
            // Any of several answers, or JSON to equal.
            (Takes::Data, Cell::Json(source)) => checks::json_value(source)?,
            _ => checks::value(kind, text, &mut self.budget)?,
        };
        if let Some(path) = promptfoo::file_in(&value).filter(|it| !it.starts_with("file:///")) {
            return Err(Message::new("cases.check.file").with("path", short(path)));
        }
        checks::rewrite(&mut value, &mut |text| Ok(checks::literal(text)))?;
        Ok(json!({ "type": check_type, "value": value }))
    }

    /// Checks that the file spells out, in which `{{name}}` is a variable.
    fn written(&mut self, cell: &Cell, line: usize, vars: &Vars) -> Result<Vec<Value>, Message> {
        let (budget, notes) = (&mut self.budget, &mut *self.notes);
        let mut found = match cell {
            Cell::Json(source) => promptfoo::list(source, line, budget, notes)?,
            _ => vec![promptfoo::cell(cell.text(), line, budget, notes)?],
        };
        for check in &mut found {
            checks::rewrite(check, &mut |text| self.respelled(text, vars))?;
        }
        Ok(found)
    }

    /// `{{Question}}` follows its column to the name `question`.
    fn respelled(&mut self, text: &str, vars: &Vars) -> Result<String, Message> {
        let respell = |piece: Piece| {
            let Piece::Variable { name, source } = piece else {
                return Ok(piece.source().to_owned());
            };
            let known = match template::supplier(vars, name).is_some() {
                true => name,
                false => self.by_header.get(&names::key(name)).copied().unwrap_or(name),
            };
            let unknown =
                || Message::new("cases.row.unknown-variable").with("variable", short(source));
            let value = template::lookup(vars, known).ok_or_else(unknown)?;
            self.budget.spend(1, known.len() + template::as_text(&value).len())?;
            Ok(if known == name { source.to_owned() } else { format!("{{{{{known}}}}}") })
        };
        template::pieces(text).into_iter().map(respell).collect()
    }
}

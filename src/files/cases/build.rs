//! From mapped rows to cases.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::json::raw;
use super::limits::Budget;
use super::notes::{Notes, at_line, short};
use super::published::Published;
use super::table::{Cell, Row, Table};
use super::{Use, checks, columns, names, promptfoo};
use crate::recipe::Vars;
use crate::recipe::template::{self, Piece};
use crate::text::Message;

pub fn cases(
    table: &Table,
    published: Option<Published>,
    uses: &[Use],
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
    let mut builder = Builder { table, published, uses, by_header, budget, notes };
    table.rows.iter().map(|row| builder.case(row)).collect()
}

struct Builder<'a> {
    table: &'a Table,
    published: Option<Published>,
    uses: &'a [Use],
    /// Each variable, by the key of its column's header.
    by_header: HashMap<String, &'a str>,
    budget: Budget,
    notes: &'a mut Notes,
}

impl Builder<'_> {
    fn case(&mut self, row: &Row) -> Result<Value, Message> {
        let vars = self.vars(row).map_err(|problem| at_line(row.line, problem))?;
        let mut checks = Vec::new();
        for (at, heading) in self.table.headings.iter().enumerate() {
            let in_column = |problem| match heading.text.as_str() {
                "" => at_line(row.line, problem),
                header => Message::new("cases.at-column")
                    .with("line", row.line)
                    .with("column", short(header))
                    .with_message("problem", problem),
            };
            checks.extend(self.checks(row, at, &vars).map_err(in_column)?);
        }
        let has_checks = |it: &Use| matches!(it, Use::Expected { .. } | Use::Checks { .. });
        if checks.is_empty() && self.uses.iter().any(has_checks) {
            self.notes.add(Message::new("cases.note.no-checks").with("line", row.line));
        }
        let parts = [("vars", Value::Object(vars)), ("checks", Value::Array(checks))];
        Ok(parts.into_iter().collect())
    }

    fn vars(&mut self, row: &Row) -> Result<Vars, Message> {
        // A spreadsheet's row has every column, while a JSON object has only its own keys.
        let is_sheet = self.table.header_line.is_some();
        let mut vars = Vars::new();
        for (at, used_as) in self.uses.iter().enumerate() {
            let Use::Variable(name) = used_as else { continue };
            let text = row.text(at);
            let value = match row.cells.get(at) {
                Some(Cell::Json(source)) => raw::exact(source)?,
                Some(Cell::Missing) | None if !is_sheet => continue,
                _ => text.into(),
            };
            if is_sheet && text.trim_matches(' ') != text && !text.contains('\n') {
                self.notes.add(Message::new("cases.note.spaces").with("line", row.line));
            }
            self.budget.spend(0, name.len() + text.len())?;
            vars.insert(name.clone(), value);
        }
        Ok(vars)
    }

    fn checks(&mut self, row: &Row, at: usize, vars: &Vars) -> Result<Vec<Value>, Message> {
        let cell = row.cells.get(at).filter(|cell| !cell.is_blank());
        let published = self.published.filter(|published| published.tests() == at);
        let (mut found, hidden) = match (&self.uses[at], published, cell) {
            (Use::Checks { hidden }, Some(published), _) => (vec![published.check(row)?], hidden),
            (Use::Checks { hidden }, None, Some(cell)) => {
                (self.written(cell, row.line, vars)?, hidden)
            }
            (Use::Expected { check_type, hidden }, _, Some(cell)) => {
                let kind = checks::kind(check_type)?;
                let mut value = checks::value(kind, cell.text().trim(), &mut self.budget)?;
                checks::rewrite(&mut value, &mut |text| Ok(checks::literal(text)))?;
                (vec![json!({ "type": check_type, "value": value })], hidden)
            }
            _ => return Ok(Vec::new()),
        };
        for check in &mut found {
            if *hidden {
                check["hidden"] = true.into();
            }
            checks::validate(check, vars)?;
        }
        Ok(found)
    }

    /// Checks that the file spells out, in which `{{name}}` is a variable.
    fn written(&mut self, cell: &Cell, line: usize, vars: &Vars) -> Result<Vec<Value>, Message> {
        let (budget, notes) = (&mut self.budget, &mut *self.notes);
        let mut found = match cell {
            Cell::Json(source) => promptfoo::list(source, line, budget, notes)?,
            _ => vec![promptfoo::cell(cell.text(), line, budget, notes)?],
        };
        for check in &mut found {
            checks::rewrite(check, &mut |text| self.respelled(text, line, vars))?;
        }
        Ok(found)
    }

    /// `{{Question}}` follows its column to the name `question`.
    fn respelled(&mut self, text: &str, line: usize, vars: &Vars) -> Result<String, Message> {
        let respell = |piece: Piece| {
            let Piece::Variable { name, source } = piece else {
                return Ok(piece.source().to_owned());
            };
            let known = match vars.contains_key(name) {
                true => name,
                false => self.by_header.get(&names::key(name)).copied().unwrap_or(name),
            };
            let value = vars.get(known).map(template::as_text);
            if value.is_none() {
                let note = Message::new("cases.note.unknown-variable").with("line", line);
                self.notes.add(note.with("variable", short(source)));
            }
            self.budget.spend(1, known.len() + value.map_or(0, |value| value.len()))?;
            Ok(if known == name { source.to_owned() } else { format!("{{{{{known}}}}}") })
        };
        template::pieces(text).into_iter().map(respell).collect()
    }
}

//! Tables that JSON holds in another way than an object for each row: by columns, by index, or as
//! lists of cells. Among them is all that pandas' `to_json` writes.

use std::collections::{HashMap, HashSet};

use super::keys::{CHECK_KEYS, is_usual};
use super::rows::{self, Entries, Lines, Record};
use crate::cases::limits::{self, Budget, MAX_COLUMNS, MAX_ROWS};
use crate::cases::notes::{Notes, at_line, short};
use crate::cases::table::{Grid, Row, Table};
use crate::cases::{header, raw};
use reflexion_core::cases::{Choices, Doubt, names};
use reflexion_core::recipe::MAX_CASES;
use reflexion_core::text::Message;

/// The table that the file's one object holds, if it is laid out in one of these ways.
pub(crate) fn of_object(
    text: &str,
    entries: &Entries,
    choices: &Choices,
    notes: &mut Notes,
) -> Result<Option<Table>, Message> {
    let get = |name: &str| entries.iter().find(|(key, _)| key == name).map(|(_, value)| *value);
    let all_are = |opening| entries.iter().all(|(_, value)| value.starts_with(opening));
    let holds =
        |list: &str, opening| raw::items(list).next().is_some_and(|it| it.starts_with(opening));
    if entries.is_empty()
        || entries.len() > MAX_ROWS
        || entries.iter().any(|(key, _)| is_usual(key))
    {
        return Ok(None);
    }
    let names = get("columns").filter(|it| it.starts_with('[') && !holds(it, '{'));
    let cells = ["data", "rows", "values"].into_iter().filter_map(get).find(|it| holds(it, '['));
    if let Some(cells) = cells.filter(|_| names.is_some() || entries.len() == 1 || !all_are('[')) {
        let lists: Vec<_> = names.into_iter().chain(raw::items(cells)).take(MAX_ROWS + 1).collect();
        let header_line = choices.header_line.or(names.map(|_| 1));
        return Ok(Some(of_lists(
            text,
            &lists,
            &Choices { header_line, ..choices.clone() },
            notes,
        )));
    }
    let is_checks = |key: &String| CHECK_KEYS.contains(&key.as_str());
    if all_are('[')
        && entries.iter().any(|(key, list)| !is_checks(key) && !holds(list, '{') && *list != "[]")
    {
        return by_columns(text, entries, notes);
    }
    if all_are('{') { by_keys(text, entries, choices, notes) } else { Ok(None) }
}

/// Rows as a spreadsheet has them. What is not a list is a row of one cell.
pub(crate) fn of_lists(text: &str, lists: &[&str], choices: &Choices, notes: &mut Notes) -> Table {
    let (mut grid, mut lines, mut budget) = (Grid::default(), Lines::new(text), Budget::default());
    for list in lists {
        let line = lines.of(list);
        let items: Vec<_> =
            if list.starts_with('[') { raw::items(list).collect() } else { vec![list] };
        let cells = match items.len() > MAX_COLUMNS {
            true => Err(limits::too_many_columns()),
            false => budget
                .spend(items.len(), 0)
                .and_then(|()| items.into_iter().map(rows::flat).collect()),
        };
        match cells.map(|cells: Vec<_>| Row { line, width: cells.len(), cells, after_gap: false }) {
            Ok(row) if row.filled().next().is_none() => {}
            Ok(row) => grid.rows.push(row),
            Err(problem) => {
                grid.fault = Some(at_line(line, problem));
                break;
            }
        }
    }
    let has_lists = lists.iter().any(|list| list.starts_with('['));
    let header_line = choices.header_line.or((!has_lists).then_some(0));
    header::split(grid, &Choices { header_line, ..choices.clone() }, notes)
}

/// `{"q": ["a", "b"], "answer": ["1", "2"]}`
fn by_columns(text: &str, entries: &Entries, notes: &mut Notes) -> Result<Option<Table>, Message> {
    let columns: Vec<Vec<_>> = entries.iter().map(|(_, list)| raw::items(list).collect()).collect();
    let count = columns[0].len();
    if let Some(odd) = columns.iter().position(|column| column.len() != count) {
        // Then it is a list of cases with details beside it.
        if columns.iter().any(|column| column.first().is_some_and(|it| it.starts_with('{'))) {
            return Ok(None);
        }
        let problem = Message::new("cases.json.uneven").with("first", short(&entries[0].0));
        let problem = problem.with("wanted", count).with("second", short(&entries[odd].0));
        return Err(problem.with("found", columns[odd].len()));
    }
    notes.add(Message::new("cases.note.by-columns"));
    let record = |at: usize| Record {
        start: columns[0][at],
        entries: Ok(entries
            .iter()
            .zip(&columns)
            .map(|((key, _), it)| (key.clone(), it[at]))
            .collect()),
    };
    bounded(count, entries)?;
    Ok(Some(rows::table(text, (0..count).map(record), false)))
}

/// An object of objects: `{"q": {"0": "a"}}` has a column under each key, and `{"0": {"q": "a"}}` a row.
fn by_keys(
    text: &str,
    outer: &Entries,
    choices: &Choices,
    notes: &mut Notes,
) -> Result<Option<Table>, Message> {
    let inner: Vec<_> = outer.iter().map(|(_, it)| raw::entries(it)).collect::<Result<_, _>>()?;
    let mut seen = HashSet::new();
    let inner_keys: Vec<_> =
        inner.iter().flatten().map(|(key, _)| key).filter(|key| seen.insert(*key)).collect();
    let outer_keys: Vec<_> = outer.iter().map(|(key, _)| key).collect();
    let are_numbers =
        |keys: &[&String]| !keys.is_empty() && keys.iter().all(|key| key.parse::<u64>().is_ok());
    let shares_keys = inner.len() > 1 && inner_keys.len() < inner.iter().map(Vec::len).sum();
    let has_columns = match (are_numbers(&outer_keys), are_numbers(&inner_keys)) {
        (true, false) => false,
        (false, true) => true,
        _ if !shares_keys => return Ok(None),
        _ => {
            let likeness = |keys: &[&String]| {
                let is_known = keys.iter().any(|key| names::is_known(key, &choices.wanted));
                (is_known, !keys.iter().all(|key| key.contains(char::is_numeric)))
            };
            let guess = likeness(&outer_keys) > likeness(&inner_keys);
            notes.add(Message::new("cases.note.keyed"));
            guess != notes.is_overruled(Doubt::Swapped)
        }
    };

    if !has_columns {
        bounded(outer.len(), &Entries::new())?;
        let is_shaped = outer.iter().any(|(_, object)| rows::has_vars(object));
        let records = outer.iter().map(|(_, object)| Record::of(object));
        return Ok(Some(rows::table(text, records, is_shaped)));
    }
    bounded(inner_keys.len(), outer)?;
    let places: HashMap<_, _> = inner_keys.iter().enumerate().map(|(at, key)| (*key, at)).collect();
    let mut table = vec![Entries::new(); inner_keys.len()];
    for ((name, _), cells) in outer.iter().zip(&inner) {
        cells.iter().for_each(|(key, cell)| table[places[key]].push((name.clone(), *cell)));
    }
    let records = table.into_iter().map(|row| Record { start: row[0].1, entries: Ok(row) });
    Ok(Some(rows::table(text, records, false)))
}

/// Every row is about to get its own copy of the columns' names.
fn bounded(rows: usize, columns: &Entries) -> Result<(), Message> {
    if rows > MAX_CASES {
        return Err(limits::too_many_cases());
    }
    let names: usize = columns.iter().map(|(name, _)| name.len()).sum();
    Budget::default().spend(rows.saturating_mul(columns.len()), rows.saturating_mul(names))
}

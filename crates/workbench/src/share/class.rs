//! The class table: a row for each attendee's latest hand-in.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Line, Standing, Written};
use reflexion_core::recipe::Named;
use reflexion_core::text::Message;
use reflexion_core::text::spreadsheet::cell;

/// An attendee's latest hand-in, and what the other rows say about it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub line: Line,
    /// Another row has the very same run.
    pub shared: bool,
    /// The ids of earlier hand-ins that only the name ties to this one, so may be a namesake's.
    pub namesakes: Vec<String>,
}

/// Each exercise in `lines` as its id, its title and how many rows it has. The largest is first.
pub fn exercises(lines: &[Line]) -> Vec<(String, String, usize)> {
    let mut found: Vec<(String, String, usize)> = Vec::new();
    for line in latest(lines) {
        match found.iter_mut().find(|(id, ..)| *id == line.exercise) {
            Some((.., count)) => *count += 1,
            None => found.push((line.exercise.clone(), line.title.clone(), 1)),
        }
    }
    found.sort_unstable_by(|a, b| (b.2, &a.0).cmp(&(a.2, &b.0)));
    found
}

fn latest(lines: &[Line]) -> impl Iterator<Item = &Line> {
    lines.iter().filter(|line| !lines.iter().any(|other| other.replaces(line)))
}

/// Gives each attendee a number that later hand-ins leave alone, and gives back where a line has
/// changed. Those who come together are numbered in an order that tells nothing.
pub fn number(lines: &mut [Line]) -> Vec<usize> {
    let before: Vec<_> = lines.iter().map(|line| line.number).collect();
    let is_latest = |at: &usize| !lines.iter().any(|other| other.replaces(&lines[*at]));
    let mut rows: Vec<_> = (0..lines.len()).filter(is_latest).collect();
    rows.sort_unstable_by_key(|at| &lines[*at].id);
    for &at in &rows {
        let line = &lines[at];
        let fellows = || lines.iter().filter(|other| other.exercise == line.exercise);
        let own = fellows().filter(|other| other.is_with(line)).filter_map(|other| other.number);
        // A row that comes back from the bin may find its number given away.
        let is_free = |number: &u32| {
            !rows.iter().map(|row| &lines[*row]).any(|other| {
                (&other.exercise, other.number) == (&line.exercise, Some(*number))
                    && (&other.handed, &other.id) > (&line.handed, &line.id)
            })
        };
        let next = fellows().filter_map(|other| other.number).max().unwrap_or(0) + 1;
        lines[at].number = Some(line.number.or(own.max()).filter(is_free).unwrap_or(next));
    }
    rows.retain(|at| lines[*at].number != before[*at]);
    rows
}

/// The rows of `exercise`: by name, or if they are anonymous by [`number`].
pub fn rows(lines: &[Line], exercise: &str, anonymous: bool) -> Vec<Row> {
    let mut own: Vec<_> = latest(lines).filter(|line| line.exercise == exercise).collect();
    let name = |line: &Line| (!anonymous).then(|| line.name.to_lowercase());
    own.sort_unstable_by(|a, b| (name(a), a.number, &a.id).cmp(&(name(b), b.number, &b.id)));
    let row = |line: &&Line| {
        let shared = own.iter().any(|other| other.run == line.run && other.id != line.id);
        let earlier = lines.iter().filter(|other| line.replaces(other) && other.run != line.run);
        let namesakes = earlier.filter(|it| it.sender.is_empty()).map(|it| it.id.clone()).collect();
        let mut line = (*line).clone();
        if anonymous {
            line.name = Message::new("class.attendee")
                .with("number", line.number.unwrap_or_default())
                .to_string();
            line.handed.clear();
        }
        Row { line, shared, namesakes }
    };
    own.iter().map(row).collect()
}

/// The open fields that read the same in all of several rows, and so tell nobody apart.
pub fn common_fields(rows: &[Row]) -> Vec<Written> {
    let [first, _, ..] = rows else { return Vec::new() };
    let is_common = |field: &&Written| rows.iter().all(|row| row.line.fields.contains(field));
    first.line.fields.iter().filter(is_common).cloned().collect()
}

/// One bar of the chart.
#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    pub standing: Standing,
    /// For those who met the goal: in how many trials.
    pub trials: Option<u64>,
    pub count: usize,
}

/// Who met the goal, by the trials that it took, and then who did not, by the cause.
pub fn bars(rows: &[Row]) -> Vec<Bar> {
    let mut bars = Vec::new();
    for &standing in Standing::ALL {
        let own = || rows.iter().map(|row| &row.line).filter(|line| line.standing == standing);
        if standing == Standing::Met {
            let counts: BTreeSet<_> = own().map(|line| line.trials).collect();
            bars.extend(counts.into_iter().map(|trials| {
                let count = own().filter(|line| line.trials == trials).count();
                Bar { standing, trials: Some(trials), count }
            }));
        } else {
            bars.push(Bar { standing, trials: None, count: own().count() });
        }
    }
    bars.retain(|bar| bar.count > 0);
    bars
}

/// For Excel, as Compare's is.
pub fn spreadsheet(rows: &[Row]) -> String {
    const COLUMNS: &str = "name,result,goal_met,trials,calls,tokens,tokens_estimated,by_hand,\
        self_judged,same_run_as_another,model,handed_in,answer,rewritten";
    let mut places: Vec<_> =
        rows.iter().flat_map(|row| &row.line.fields).map(|it| &it.place).collect();
    places.sort_unstable();
    places.dedup();
    let flag = |on: bool| u8::from(on).to_string();
    let written = |Row { line, shared, .. }: &Row| {
        let cells = [
            cell(&line.name),
            line.standing.name().to_owned(),
            flag(line.standing == Standing::Met),
            line.trials.to_string(),
            line.calls.to_string(),
            line.tokens.to_string(),
            flag(line.tokens_estimated),
            flag(line.by_hand),
            flag(line.self_judged),
            flag(*shared),
            cell(&line.models),
            cell(&line.handed),
            cell(&line.answer),
            flag(line.rewritten),
        ];
        let field = |place: &&String| {
            cell(line.fields.iter().find(|it| it.place == **place).map_or("", |it| &it.text))
        };
        let cells: Vec<_> = cells.into_iter().chain(places.iter().map(field)).collect();
        cells.join(",") + "\r\n"
    };
    let more: String =
        places.iter().map(|it| format!(",{}", cell(&format!("field_{it}")))).collect();
    format!("\u{FEFF}{COLUMNS}{more}\r\n{}", rows.iter().map(written).collect::<String>())
}

//! The class table: a line for each hand-in, and a row for each attendee's latest.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{HandIn, Standing};
use crate::compare::report::spreadsheet::cell;
use crate::files::stored;
use crate::recipe::Named;
use crate::record::Role;
use crate::text::{self, Message};

const ANSWER_EXCERPT: usize = 2_000;

/// Enough to list a hand-in without loading its run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// The same for the same hand-in, whether it came as a file or as a link.
    pub id: String,
    /// The same for the same instructions, goal, locks and locked values.
    pub exercise: String,
    pub title: String,
    pub name: String,
    pub sender: String,
    pub handed: String,
    pub run: String,
    pub standing: Standing,
    pub trials: usize,
    pub calls: usize,
    pub tokens: u64,
    pub tokens_estimated: bool,
    /// Whether a person wrote or rewrote any attempt.
    pub by_hand: bool,
    /// Whether a person stood in for a judging model.
    pub self_judged: bool,
    pub models: String,
    pub answer: String,
}

impl Line {
    pub fn of(hand_in: &HandIn) -> Self {
        let HandIn { name, sender, handed, run, .. } = hand_in;
        let (recipe, state) = (&run.header.recipe, run.state());
        let exercise = recipe.exercise.as_ref();
        let given = |key| exercise.and_then(|it| it.given.as_ref()?[key].as_str());
        let instructions = exercise.map_or("", |it| &it.instructions);
        let attempts = || state.trials.iter().filter_map(|trial| trial.attempt.as_ref());
        let played = |role| state.turns().any(|call| call.request.for_person && call.role == role);
        let chosen = state.chosen_trial().and_then(|trial| trial.attempt.as_ref());
        Self {
            id: fingerprint(&json!(hand_in)),
            exercise: fingerprint(&json!(exercise)),
            title: stored::title(given("title").unwrap_or_default(), instructions),
            name: name.clone(),
            sender: sender.clone(),
            handed: handed.clone(),
            run: run.header.id.clone(),
            standing: Standing::of(run, exercise.map(|it| it.goal).unwrap_or_default()),
            trials: state.trials.len(),
            calls: state.calls().count(),
            tokens: state.estimated_tokens(),
            tokens_estimated: state.tokens().is_none(),
            by_hand: played(Role::Actor) || attempts().any(|attempt| attempt.edited),
            self_judged: played(Role::Judge),
            models: state.models().join(", "),
            answer: text::excerpt(chosen.map_or("", |attempt| &attempt.answer), ANSWER_EXCERPT),
        }
    }

    /// Whether both are one attendee's: from one browser, under one name or with one run.
    pub fn is_with(&self, other: &Line) -> bool {
        (&self.exercise, &self.sender) == (&other.exercise, &other.sender)
            && (self.run == other.run || self.name.to_lowercase() == other.name.to_lowercase())
    }

    /// Whether it takes the place of `other` in the table.
    pub fn replaces(&self, other: &Line) -> bool {
        self.is_with(other) && (&self.handed, &self.id) > (&other.handed, &other.id)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub line: Line,
    /// Another row has the very same run.
    pub shared: bool,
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

/// The rows of `exercise`, by name. Anonymous ones are numbered in an order that tells nothing.
pub fn rows(lines: &[Line], exercise: &str, anonymous: bool) -> Vec<Row> {
    let mut own: Vec<_> = latest(lines).filter(|line| line.exercise == exercise).collect();
    let name = |line: &Line| (!anonymous).then(|| line.name.to_lowercase());
    own.sort_unstable_by(|a, b| (name(a), &a.id).cmp(&(name(b), &b.id)));
    let row = |(at, line): (usize, &&Line)| {
        let shared = own.iter().any(|other| other.run == line.run && other.id != line.id);
        let mut line = (*line).clone();
        if anonymous {
            line.name = Message::new("class.attendee").with("number", at + 1).to_string();
            line.handed.clear();
        }
        Row { line, shared }
    };
    own.iter().enumerate().map(row).collect()
}

/// One bar of the chart.
#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    pub standing: Standing,
    /// For those who met the goal: in how many trials.
    pub trials: Option<usize>,
    pub count: usize,
}

/// Who met the goal, by the trials that it took, and then who did not, by the cause.
pub fn bars(rows: &[Row]) -> Vec<Bar> {
    let mut bars = Vec::new();
    for &standing in Standing::ALL {
        let own = || rows.iter().map(|row| &row.line).filter(|line| line.standing == standing);
        if standing == Standing::Met {
            let most = own().map(|line| line.trials).max().unwrap_or(0);
            bars.extend((1..=most).map(|trials| {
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

/// For Excel, as Compare's is. Only a worker may call this.
pub fn spreadsheet(rows: &[Row]) -> String {
    const COLUMNS: &str = "name,result,goal_met,trials,calls,tokens,tokens_estimated,by_hand,\
        self_judged,same_run_as_another,model,handed_in,answer";
    let flag = |on: bool| u8::from(on).to_string();
    let written = |Row { line, shared }: &Row| {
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
        ];
        cells.join(",") + "\r\n"
    };
    format!("\u{FEFF}{COLUMNS}\r\n{}", rows.iter().map(written).collect::<String>())
}

/// FNV-1a of a value, whatever the order of its keys and the spelling of its numbers.
fn fingerprint(value: &Value) -> String {
    fn mix(hash: u64, bytes: &[u8]) -> u64 {
        bytes
            .iter()
            .fold(hash, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3))
    }
    fn of(value: &Value) -> u64 {
        let start = |kind: &[u8]| mix(0xcbf2_9ce4_8422_2325, kind);
        match value {
            Value::Array(items) => {
                items.iter().fold(start(b"["), |hash, item| mix(hash, &of(item).to_le_bytes()))
            }
            Value::Object(map) => map.iter().fold(start(b"{"), |sum, (key, item)| {
                sum.wrapping_add(mix(start(key.as_bytes()), &of(item).to_le_bytes()))
            }),
            Value::Number(number) => {
                mix(start(b"0"), &number.as_f64().unwrap_or(0.0).to_le_bytes())
            }
            other => start(other.to_string().as_bytes()),
        }
    }
    format!("{:016x}", of(value))
}

//! How each labelled field fared: its accuracy, and what its values were taken for.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use serde_json::Value;

use super::results::Ratio;
use super::{Experiment, Pool, Status};
use reflexion_core::matching::label;
use reflexion_core::recipe::{Check, Task, json, template};
use reflexion_core::record::RunState;
use reflexion_core::text::{Locale, excerpt};

/// A field with more values than this has no confusion table.
const MAX_LABELS: usize = 12;
/// Characters that are kept of a value.
const KEPT: usize = 200;

/// One field of one run's answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Graded {
    path: Rc<str>,
    /// As JSON.
    label: Rc<str>,
    got: Got,
    locale: Locale,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Got {
    Right,
    /// As JSON.
    Other(Rc<str>),
    /// The field is missing, or the answer is unreadable or cut off.
    Nothing,
}

/// One field, over the runs that count and did not end in an error.
#[derive(Debug)]
pub struct Field {
    pub path: Rc<str>,
    /// For each arm.
    pub right: Vec<Ratio>,
    /// How often each arm gave what for which label.
    outcomes: HashMap<(usize, Rc<str>, Got), usize>,
    locale: Locale,
}

#[derive(Debug, PartialEq)]
pub struct Confusion {
    pub labels: Vec<String>,
    /// For each label that was expected: how often each label came, then another value, then none.
    pub counts: Vec<Vec<usize>>,
}

/// For each visible check and for each hidden one, the fields of an answer that it has labels for.
pub type Read = [Vec<Vec<reflexion_checks::Field>>; 2];

/// Of the chosen answer. A verdict's findings may be capped or withheld, and so will not do.
pub(super) fn read(task: &Task, state: &RunState) -> Read {
    let attempt = state.chosen_trial().and_then(|trial| trial.attempt.as_deref());
    let attempt = attempt.filter(|attempt| attempt.complete && attempt.gave_none.is_none());
    let answer = attempt.map_or("", |attempt| &attempt.answer);
    let fields = |check: &Check| match check.negated {
        true => Vec::new(),
        false => reflexion_checks::fields(answer, check),
    };
    [&task.visible, &task.hidden].map(|checks| checks.iter().map(fields).collect())
}

pub(super) fn grade(task: &Task, read: &Read, pool: &Pool) -> Vec<Graded> {
    let short = |json: &str| match json.chars().nth(KEPT) {
        Some(_) => pool.share(&Value::from(excerpt(json, KEPT)).to_string()),
        None => pool.share(json),
    };
    let mut all: Vec<Graded> = Vec::new();
    for (check, fields) in task.visible.iter().chain(&task.hidden).zip(read.iter().flatten()) {
        for field in fields {
            let got = match &field.found {
                _ if field.is_right => Got::Right,
                Some(found) => Got::Other(short(found)),
                None => Got::Nothing,
            };
            let (path, label) = (pool.share(&field.path), short(&field.label.to_string()));
            let graded = Graded { path, label, got, locale: check.language.unwrap_or_default() };
            // A field that two checks label counts once, and must satisfy both.
            match all.iter().position(|known| known.path == graded.path) {
                Some(at) if all[at].got == Got::Right => all[at] = graded,
                Some(_) => {}
                None => all.push(graded),
            }
        }
    }
    all
}

/// In the order of the checks. As in all figures, a case and repeat counts once every arm has finished it.
pub fn of(experiment: &Experiment) -> Vec<Field> {
    let (arms, statuses) = (experiment.plan.arms.len(), experiment.statuses());
    let is_whole = |group: &&[Status]| group.iter().all(|status| status.tally().is_some());
    let (mut fields, mut places) = (Vec::<Field>::new(), HashMap::new());
    for group in statuses.chunks(arms).filter(is_whole) {
        for (arm, tally) in group.iter().filter_map(Status::tally).enumerate() {
            for Graded { path, label, got, locale } in &tally.fields {
                let place = *places.entry(path).or_insert(fields.len());
                if place == fields.len() {
                    let (right, outcomes) = (vec![Ratio::default(); arms], HashMap::new());
                    fields.push(Field { path: path.clone(), right, outcomes, locale: *locale });
                }
                let field = &mut fields[place];
                field.right[arm].0 += usize::from(*got == Got::Right);
                field.right[arm].1 += 1;
                *field.outcomes.entry((arm, label.clone(), got.clone())).or_default() += 1;
            }
        }
    }
    fields
}

impl Field {
    /// `None` unless it has a few values, which come back from case to case.
    pub fn confusion(&self, arm: usize, repeats: usize) -> Option<Confusion> {
        let outcomes = || self.outcomes.iter().filter(move |((own, ..), _)| *own == arm);
        let read = |label: &str| json::parse(label).unwrap_or_default();
        // By what its spellings have in common, the first of those.
        let mut spellings = BTreeMap::<String, &str>::new();
        for ((_, label, _), _) in outcomes() {
            let first = spellings.entry(label::key(&read(label))).or_insert(&**label);
            *first = (*first).min(&**label);
            if spellings.len() > MAX_LABELS {
                return None;
            }
        }
        if spellings.len() < 2 || spellings.len() * repeats >= self.right[arm].1 {
            return None;
        }
        let mut labels: Vec<_> = spellings.into_iter().map(|(key, it)| (key, read(it))).collect();
        // So that 2 comes before 10.
        labels.sort_by_key(|(key, _)| key.parse::<i64>().map_or((1, 0), |number| (0, number)));

        let count = labels.len();
        let mut counts = vec![vec![0; count + 2]; count];
        for ((_, label, got), times) in outcomes() {
            let key = label::key(&read(label));
            let row = labels.iter().position(|(known, _)| *known == key)?;
            let column = match got {
                Got::Right => row,
                Got::Other(found) => (0..count)
                    .find(|at| *at != row && label::matches(&labels[*at].1, found, self.locale))
                    .unwrap_or(count),
                Got::Nothing => count + 1,
            };
            counts[row][column] += times;
        }
        let shown = |(_, label): &(String, Value)| template::as_text(label).trim().to_owned();
        Some(Confusion { labels: labels.iter().map(shown).collect(), counts })
    }
}

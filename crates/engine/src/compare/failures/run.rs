//! The failures of one run, from its record.

use std::rc::Rc;

use serde_json::Value;

use super::{Cause, Failure, Kind, Source};
use crate::compare::Pool;
use crate::compare::fields::{self, Read};
use reflexion_checks::Field;
use reflexion_core::recipe::{Check, CheckKind, Recipe, Takes, json, template};
use reflexion_core::record::{Finding, Outcome, RunState, Verdict};
use reflexion_core::text::{Arg, Message, excerpt};

/// Characters that are kept of a label or an answer.
const KEPT: usize = 300;
/// Of those, how many may stand before the place that a finding marks.
const LEAD: usize = 200;
/// They say how many findings were left out, and are none themselves.
const COUNTS: [&str; 2] = ["check.more", "check.schema.first-only"];

/// What is wrong with the chosen answer of a run that is not solved and had no error: at least one
/// failure, and one for each cause. `recipe` is its record's.
pub fn of_run(recipe: &Recipe, state: &RunState, pool: &Pool) -> Vec<Failure> {
    of_read(recipe, state, &fields::read(&recipe.task(0), state), pool)
}

/// The same for whoever has `read` the answer's fields already.
pub fn of_read(recipe: &Recipe, state: &RunState, read: &Read, pool: &Pool) -> Vec<Failure> {
    let trial = state.chosen_trial();
    let attempt = trial.and_then(|trial| trial.attempt.as_deref());
    let reader = Reader { answer: attempt.map_or("", |attempt| &attempt.answer), pool };
    let trial = match (trial, attempt) {
        (_, Some(attempt)) if !attempt.complete => return reader.whole(Kind::CutOff, None),
        (Some(trial), Some(attempt)) if attempt.gave_none.is_none() => trial,
        _ => return reader.whole(Kind::NoAnswer, attempt.and_then(|it| it.gave_none.as_ref())),
    };

    let task = recipe.task_with(&state.self_tests);
    // Self-written tests may be wrong themselves, and so decide nothing beside hidden checks.
    let decides = |hidden: bool| hidden || recipe.self_tests.is_none() || task.hidden.is_empty();
    let sides = [(false, &task.visible, &trial.verdicts), (true, &task.hidden, &trial.hidden)];
    let mut failures: Vec<Failure> = Vec::new();
    for (hidden, checks, verdicts) in sides.into_iter().filter(|(hidden, ..)| decides(*hidden)) {
        // Those that were written come first on either side, and the recipe's before the case's.
        let mut written = recipe.checks_of(0).enumerate().filter(|(_, it)| it.hidden == hidden);
        for (at, (check, verdict)) in checks.iter().zip(verdicts).enumerate() {
            let (own, fields) = (written.next(), read[usize::from(hidden)].get(at));
            let shared = own.filter(|(position, _)| *position < recipe.checks.len());
            let fields = fields.map_or(&[][..], Vec::as_slice);
            for failure in reader.failures(check, shared, verdict, fields) {
                if failures.iter().all(|known| known.cause != failure.cause) {
                    failures.push(Failure { check: own.map(|(position, _)| position), ..failure });
                }
            }
        }
    }
    if failures.is_empty() { reader.whole(Kind::Unchecked, None) } else { failures }
}

struct Reader<'a> {
    answer: &'a str,
    pool: &'a Pool,
}

impl Reader<'_> {
    /// The one failure of an answer that no check has failed.
    fn whole(&self, kind: Kind, why: Option<&Message>) -> Vec<Failure> {
        let cause = Cause { check: None, field: None, kind };
        let why = why.map(|why| self.pool.share(&json::write(why)));
        vec![Failure {
            cause,
            check: None,
            expected: None,
            got: self.around(self.answer.len()),
            why,
        }]
    }

    /// `shared` is the check as it was written, with its position, if every case has it.
    fn failures(
        &self,
        check: &Check,
        shared: Option<(usize, &Check)>,
        verdict: &Verdict,
        fields: &[Field],
    ) -> Vec<Failure> {
        if verdict.outcome != Outcome::Failed {
            return Vec::new();
        }
        let source = Source {
            type_name: self.pool.share(&check.type_name()),
            name: check.name.as_deref().map(|name| self.short(name)),
            hidden: check.hidden,
            shared: shared.map(|(at, _)| at),
        };
        let is_unreadable = |found: &Finding| Kind::of(&found.message) == Kind::Unreadable;
        if !fields.is_empty() && !verdict.findings.iter().any(is_unreadable) {
            let wrong = fields.iter().filter(|field| !field.is_right);
            return wrong.map(|field| self.of_field(source.clone(), field)).collect();
        }

        // A text or a test that differs from case to case would make a group of each.
        let is_fixed = shared.is_some_and(|(_, written)| written.value == check.value);
        let has_fields = matches!(check.kind.takes(), Takes::Schema | Takes::Data | Takes::Rubric)
            || is_fixed && check.kind != CheckKind::Citations;
        let line = |field: &Field| format!("{}: {}", field.path, template::as_text(&field.label));
        let expected = check.expected_answer().map(|whole| match fields.is_empty() {
            true => self.short(&whole),
            false => self.short(&Vec::from_iter(fields.iter().map(line)).join("\n")),
        });
        let failure = |found: &Finding| {
            let field = found.subject.as_deref().filter(|_| has_fields);
            let field = field.map(|field| self.short(&any_item(field)));
            let cause =
                Cause { check: Some(source.clone()), field, kind: Kind::of(&found.message) };
            // Where a schema faults one value, the rest of the answer is in the way.
            let is_of_value =
                check.kind.is_json() && cause.field.is_some() && cause.kind == Kind::Wrong;
            let value =
                found.span.filter(|_| is_of_value).and_then(|it| self.answer.get(it.range()));
            let got = match value {
                Some(value) => self.short(value),
                None => self.around(found.span.map_or(0, |span| span.start)),
            };
            let (expected, why) = match value.and(found.message.args.get("wanted")) {
                Some(Arg::Text(wanted)) => (Some(self.short(wanted)), None),
                _ => (expected.clone(), Some(self.pool.share(&json::write(&found.message)))),
            };
            Failure { cause, check: None, expected, got, why }
        };
        // A review's first finding only sums up the criteria that follow it.
        let summary = usize::from(verdict.review.is_some() && verdict.findings.len() > 1);
        let findings = verdict.findings.iter().skip(summary);
        findings.filter(|found| !COUNTS.contains(&&*found.message.code)).map(failure).collect()
    }

    fn of_field(&self, source: Source, field: &Field) -> Failure {
        let (kind, got) = match &field.found {
            Some(found) => {
                // Beside a label that is no text, the quotes may be all that is wrong.
                let text = json::parse(found).ok().filter(|_| field.label.is_string());
                (Kind::Wrong, self.short(text.as_ref().and_then(Value::as_str).unwrap_or(found)))
            }
            None => (Kind::Missing, self.around(0)),
        };
        Failure {
            cause: Cause { check: Some(source), field: Some(self.short(&field.path)), kind },
            check: None,
            expected: Some(self.short(&template::as_text(&field.label))),
            got,
            why: None,
        }
    }

    fn short(&self, text: &str) -> Rc<str> {
        self.pool.share(&excerpt(text, KEPT))
    }

    /// The answer, or of a long one the part around byte `at`.
    fn around(&self, at: usize) -> Rc<str> {
        let before = self.answer.get(..at).filter(|_| self.answer.chars().nth(KEPT).is_some());
        match before.and_then(|before| before.char_indices().nth_back(LEAD)) {
            Some((start, _)) => self.short(&format!("…{}", &self.answer[start..])),
            None => self.short(self.answer),
        }
    }
}

/// `items[3].id` as `items[].id`, since the same fault in another item has the same cause.
fn any_item(path: &str) -> String {
    let mut pieces = path.split('[');
    let first = pieces.next().unwrap_or_default().to_owned();
    let is_path = !first.contains(['"', '(', ' ']);
    pieces.fold(first, |all, piece| {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
        all + "[" + if is_path && rest.starts_with(']') { rest } else { piece }
    })
}

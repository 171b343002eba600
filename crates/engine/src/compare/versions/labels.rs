//! Correcting a label from the row of a failure.

use serde_json::{Value, json};

use super::relabel::{Relabelled, relabel};
use crate::compare::failures::{Failure, Kind};
use crate::compare::{Experiment, Status};
use crate::trials::Checker;
use reflexion_core::experiment::failures::{Corrected, Correction, Label, NewLabel};
use reflexion_core::recipe::{
    Case, Check, CheckKind, Place, Problem, Recipe, Takes, json, template,
};
use reflexion_core::record::{Event, RunState};
use reflexion_core::text::Message;

/// A case before any of its labels was corrected.
#[derive(Clone)]
pub struct Former {
    case: Case,
    /// Those of each of its runs.
    failures: Vec<Vec<Failure>>,
}

/// Where in its case a label stands.
struct Site {
    place: Place,
    /// It is in a check, whose text is a template.
    is_template: bool,
}

impl Site {
    /// `None` unless what `failure` was held to is a label of that case alone, and no part of its input.
    fn of(experiment: &Experiment, case: usize, failure: &Failure) -> Option<Self> {
        let (recipe, at) = (&experiment.plan.recipe, failure.check?);
        let (check, vars) = (recipe.checks_of(case).nth(at)?, &recipe.cases[case].vars);
        let is_text = !check.negated && matches!(check.kind.takes(), Takes::Text | Takes::Item);
        if check.expected_answer().is_none() && !is_text {
            return None;
        }
        let own = at.checked_sub(recipe.checks.len());
        let own = own.map(|at| Place::at("/checks").index(at).key("value"));
        let site = |value: &Value, own: Option<Place>| {
            let Some(name) = value.as_str().and_then(template::sole_variable) else {
                let is_fixed = template::placed(&template::as_text(value)).next().is_none();
                return own.filter(|_| is_fixed).map(|place| Self { place, is_template: true });
            };
            let supplier = template::supplier(vars, name)?;
            let steps = name[supplier.len()..].split('.').skip(1);
            let place = steps.fold(Place::at("/vars").key(supplier), |all, step| all.key(step));
            let is_told = experiment.inputs().reader.told(vars).contains_key(supplier);
            (!is_told).then_some(Self { place, is_template: false })
        };
        if check.kind != CheckKind::JsonFields {
            return site(&check.value, own);
        }
        let path = failure.cause.field.as_deref()?;
        let parsed = check.value.as_str().and_then(template::as_data);
        match (&check.value, parsed) {
            (Value::Object(labels), _) => site(labels.get(path)?, own.map(|it| it.key(path))),
            (_, Some(labels)) => site(labels.get(path)?, None),
            (whole, None) => site(whole, None).map(|it| Self { place: it.place.key(path), ..it }),
        }
    }

    fn read(&self, case: &Case) -> Option<Value> {
        self.place.get(&json!(case)).cloned()
    }

    fn text(&self, case: &Case) -> Option<String> {
        let text = template::as_text(&self.read(case)?).into_owned();
        Some(if self.is_template { template::fill(&text, &|_| None) } else { text })
    }
}

/// The failures of `run` that have a row: its `own`, and in their places those that a correction mended.
pub fn listed<'a>(experiment: &'a Experiment, run: usize, own: &'a [Failure]) -> Vec<&'a Failure> {
    let (plan, mut all) = (&experiment.plan, Vec::from_iter(own));
    let case = plan.locate(run).0;
    if let Some(former) = experiment.former.get(&case) {
        let had = &former.failures[run - plan.runs_of(case).start];
        let is_mended = |it: &&Failure| {
            own.iter().all(|now| now.cause != it.cause)
                && label_of(experiment, run, it, true).is_some_and(|label| label.was.is_some())
        };
        all.extend(had.iter().filter(is_mended));
        all.sort_by_key(|it| had.iter().position(|old| old.cause == it.cause).unwrap_or(had.len()));
    }
    all
}

/// `is_gone` if the run no longer has `failure`, which may be because it waits for a call.
pub fn label_of(
    experiment: &Experiment,
    run: usize,
    failure: &Failure,
    is_gone: bool,
) -> Option<Label> {
    let (recipe, case) = (&experiment.plan.recipe, experiment.plan.locate(run).0);
    let site = Site::of(experiment, case, failure)?;
    let text = site.text(&recipe.cases[case])?;
    let was = experiment.former.get(&case).and_then(|former| site.text(&former.case));
    let is_whole = recipe.checks_of(case).nth(failure.check?)?.expected_answer().is_some();
    let is_mended = is_gone && experiment.statuses()[run].tally().is_some();
    let can_take = !is_gone && is_whole && failure.cause.kind == Kind::Wrong;
    Some(Label { was: was.filter(|was| *was != text), text, can_take, is_mended })
}

/// `old` with the label that `correction` asks for. `events` are those of its run.
pub async fn correct(
    old: &Experiment,
    correction: Correction,
    events: &[Event],
    checker: &impl Checker,
) -> Result<(Relabelled, Corrected), Message> {
    let (plan, Correction { run, cause, to, time }) = (&old.plan, correction);
    let gone = || Message::new("label.gone");
    let own = old.statuses().get(run).map(failures_of).ok_or_else(gone)?;
    let failure = listed(old, run, &own).into_iter().find(|it| it.cause.key() == cause);
    let (failure, case) = (failure.ok_or_else(gone)?, plan.locate(run).0);
    let (site, before) = (Site::of(old, case, failure).ok_or_else(gone)?, &plan.recipe.cases[case]);
    let former = old.former.get(&case).cloned().unwrap_or_else(|| {
        let failures = old.statuses()[plan.runs_of(case)].iter().map(failures_of).collect();
        Former { case: before.clone(), failures }
    });

    let first = site.read(&former.case).ok_or_else(gone)?;
    let written = |label: Value| match label {
        Value::String(text) if site.is_template => template::literal(&text).into(),
        other => other,
    };
    // Text stays text, as a spreadsheet's label is. Anything else is read as JSON.
    let typed = |text: &str| match json::parse(text) {
        Ok(value) if !first.is_string() => value,
        _ => text.into(),
    };
    let label = match &to {
        NewLabel::Former => first.clone(),
        NewLabel::Typed(text) => written(typed(text.trim())),
        NewLabel::Got => {
            let check = failure.check.and_then(|at| plan.recipe.checks_of(case).nth(at));
            let check = check.ok_or_else(gone)?.filled(&before.vars);
            let got = got(&check, failure, events, first.is_string()).ok_or_else(gone)?;
            written(typed(&got))
        }
    };
    let refused = |cause| Message::new("label.refused").with_message("cause", cause);
    let mut document = json!(plan.recipe.with_case(before.clone()));
    site.place.set(&mut document["cases"][0], label);
    let read = Recipe::read(&document);
    let problem = |problems: Vec<Problem>| refused(problems[0].message.clone());
    let after = read.map_err(problem)?.cases.remove(0);

    let corrected = Corrected { case, before: json!(before), after: json!(after) };
    let mut new = relabel(old, (case, after), time, checker).await.map_err(refused)?;
    let left = failures_of(&new.experiment.statuses()[run]);
    if to == NewLabel::Got && left.iter().any(|it| it.cause == failure.cause) {
        return Err(Message::new("label.type-it"));
    }
    new.experiment.former.insert(case, former);
    Ok((new, corrected))
}

fn failures_of(status: &Status) -> Vec<Failure> {
    status.tally().map(|tally| tally.failures.clone()).unwrap_or_default()
}

/// All of what `check` found, where the row has only its start: `as_text`, or else as JSON.
fn got(check: &Check, failure: &Failure, events: &[Event], as_text: bool) -> Option<String> {
    let state = RunState::of(events);
    let answer = &state.chosen_trial()?.attempt.as_ref()?.answer;
    if check.kind != CheckKind::JsonFields {
        return Some(reflexion_checks::graded(answer, check).text.trim().to_owned());
    }
    let mut fields = reflexion_checks::fields(answer, check).into_iter();
    let found = fields.find(|it| Some(it.path.as_str()) == failure.cause.field.as_deref())?.found?;
    Some(match json::parse(&found) {
        Ok(Value::String(text)) if as_text => text,
        Ok(Value::Null) if as_text => String::new(),
        _ => found,
    })
}

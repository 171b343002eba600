//! What an experiment would take from saved replies, before it is made.

use std::cell::RefCell;
use std::collections::HashSet;

use super::Step;
use super::replay::replay;
use crate::compare::Experiment;
use crate::compare::report::calls_left;
use crate::replies::Replies;
use crate::trials::{Checker, Model};
use reflexion_core::record::{Path, Request};
use reflexion_core::text::{Message, grouped};

/// In sentences, or in none if it would take nothing. `new` may have only a sample of its `cases`.
/// Nothing is checked and nothing is called: only each run's first request is worked out.
pub async fn forecast(
    new: &Experiment,
    step: &Step,
    cases: usize,
    saved: &Replies,
    lab: &(impl Model + Checker),
) -> Vec<Message> {
    let plan = &new.plan;
    let is_sample = cases > plan.cases();
    match step {
        Step::Same if !is_sample => return vec![Message::new("forecast.same")],
        Step::Rescore if !is_sample => {
            return vec![Message::new("forecast.rescore")];
        }
        _ => {}
    }
    let found = RefCell::new(HashSet::new());
    for run in 0..plan.runs() {
        let note = |path: &Path, request: &Request| {
            let origin = new.draw(run).origin(lab, path, request);
            found.borrow_mut().extend(saved.find(&origin).map(|_| origin.draw));
            None
        };
        replay(plan, plan.record(run, Vec::new()), lab, &note, &[]).await;
    }
    let (found, most) = (found.take().len() as u64, calls_left(new)[0]);
    let reuses = |code, count| Message::new(code).with("count", grouped(count));
    let calls = match most.saturating_sub(found) {
        0 => Message::new("forecast.no-call"),
        left => reuses("forecast.calls", left),
    };
    let further = (most > plan.runs() as u64).then(|| Message::new("forecast.further"));
    match found {
        0 => Vec::new(),
        _ if is_sample => {
            vec![reuses("forecast.about", found * cases as u64 / plan.cases() as u64)]
        }
        _ => [reuses("forecast.reuses", found), calls].into_iter().chain(further).collect(),
    }
}

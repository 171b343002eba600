//! The most that an unfinished experiment may still take.

use super::numbers::grouped;
use crate::compare::{Experiment, Plan, Status};
use reflexion_core::recipe::{CheckKind, Recipe};
use reflexion_core::text::Message;

/// For resuming, and for running the errors again, as far as either is left to do.
pub fn outlook(experiment: &Experiment) -> Vec<Message> {
    let (plan, [unfinished, errors]) = (&experiment.plan, calls_left(experiment));
    let cap = experiment.terms.borrow().pace.calls;
    let room = cap.map(|cap| u64::from(cap.saturating_sub(experiment.spent.get().calls)));
    let models: Vec<_> = plan.served().iter().map(ToString::to_string).collect();
    let up_to = |code, calls| {
        Message::new(code).with("count", grouped(calls)).with("models", models.join(", "))
    };
    let (is_whole, has_errors) =
        (experiment.finished() == plan.runs(), !experiment.errors().is_empty());
    let room = room.filter(|room| *room < unfinished + errors);
    [
        (!is_whole).then(|| up_to("outlook.calls", unfinished)),
        has_errors
            .then(|| up_to(if is_whole { "outlook.errors" } else { "outlook.errors-too" }, errors)),
        room.map(|room| Message::new("outlook.room").with("count", grouped(room))),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Of the unfinished runs, and of those that ended in an error.
pub fn calls_left(experiment: &Experiment) -> [u64; 2] {
    let (plan, statuses) = (&experiment.plan, experiment.statuses());
    let usual: Vec<_> = plan.arms.iter().map(|arm| limit(&arm.recipe)).collect();
    let has_own_venue = plan.recipe.has_own_venue();
    let most = |run: usize| {
        let (case, _, arm) = plan.locate(run);
        let case = &plan.recipe.cases[case];
        match has_own_venue || case.checks.iter().any(|check| check.kind == CheckKind::LlmRubric) {
            true => limit(&plan.arms[arm].recipe.with_case(case.clone())),
            false => usual[arm],
        }
    };
    let mut left = [0, 0];
    for (run, status) in statuses.iter().enumerate().filter(|(_, status)| !status.is_settled()) {
        let (which, had) = match status {
            Status::Finished(_) => (1, 0),
            Status::Begun(replies @ 1..) => (0, *replies),
            _ => (0, u32::from(shares_first_attempt(plan, run))),
        };
        left[which] += u64::from(most(run).saturating_sub(had));
    }
    left
}

fn limit(recipe: &Recipe) -> u32 {
    recipe.call_limit(0) + recipe.repeat_limit(0)
}

/// Whether an arm before it makes the same first request. Lessons from the notebook make one differ.
fn shares_first_attempt(plan: &Plan, run: usize) -> bool {
    let arm = plan.locate(run).2;
    let alike = &plan.arms[arm - arm % plan.design.strategies.len()..arm];
    !plan.arms[arm].recipe.uses_notebook()
        && alike.iter().any(|other| !other.recipe.uses_notebook())
}

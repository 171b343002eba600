//! An experiment with another label in one of its cases, whose runs are scored again.

use std::collections::HashSet;
use std::sync::Arc;

use super::replay::{Schemas, replay_own};
use crate::compare::archive::Entry;
use crate::compare::{Experiment, Status};
use crate::trials::Checker;
use reflexion_core::experiment::versions::Lineage;
use reflexion_core::recipe::Case;
use reflexion_core::record::Reply;
use reflexion_core::text::{Message, grouped};

pub struct Relabelled {
    pub experiment: Experiment,
    /// The runs that have changed.
    pub entries: Vec<Entry>,
}

/// `given` has the input that `case` had. A run that would now make another call is left just before
/// it. If a check cannot do with its new label, that is the error.
pub(super) async fn relabel(
    old: &Experiment,
    (case, given): (usize, Case),
    time: String,
    checker: &impl Checker,
) -> Result<Relabelled, Message> {
    let (mut plan, lineage) = (old.plan.clone(), old.plan.lineage());
    let corrections = lineage.corrections.saturating_add(1);
    plan.lineage = Some(Lineage { marked: time, corrections, ..lineage });
    plan.recipe.cases[case] = given;

    let (mut new, mut entries) = (old.relabelled(plan, case), Vec::new());
    let (mut paid, mut kept) = (Vec::new(), HashSet::new());
    let draw = |reply: &Arc<Reply>| reply.origin.as_ref().map(|origin| origin.draw.clone());
    for run in old.plan.runs_of(case) {
        if old.statuses()[run] == Status::Waiting {
            continue;
        }
        let (record, had) = (new.plan.record(run, Vec::new()), old.had.borrow()[run].clone());
        let (own, same) = (old.draw(run), Schemas::default());
        let record = replay_own(&new.plan, record, checker, &own, &had, &same).await;
        if let Some(cause) = record.state().error() {
            return Err(cause.clone());
        }
        new.note(run, &record);
        paid.extend(had.replies);
        kept.extend(new.had.borrow()[run].replies.iter().map(draw));
        entries.push(Entry { run, events: record.events });
    }
    // What a run no longer needs was paid for, and is needed again if the label goes back.
    new.plan.spare.append(&mut paid);
    new.plan.spare.retain(|reply| kept.insert(draw(reply)));
    Ok(Relabelled { experiment: new, entries })
}

/// Why saved replies did not take `runs` to their end, if any is left.
pub fn shortfall(experiment: &Experiment, runs: impl Iterator<Item = usize>) -> Vec<Message> {
    let (statuses, [mut begun, mut unasked]) = (experiment.statuses(), [0, 0]);
    for run in runs {
        match statuses[run] {
            Status::Begun(1..) => begun += 1,
            Status::Begun(0) | Status::Waiting => unasked += 1,
            Status::Finished(_) => {}
        }
    }
    let goes_on = experiment.plan.arms.iter().any(|arm| arm.recipe.trial_limit() > 1);
    let midway = match (experiment.markings().is_judged, goes_on) {
        (true, true) => Message::new("shortfall.either"),
        (true, false) => Message::new("shortfall.judge"),
        (false, _) => Message::new("shortfall.loop"),
    };
    let counts = [(midway, begun), (Message::new("shortfall.unasked"), unasked)].into_iter();
    counts.filter(|(_, count)| *count > 0).map(|(it, n)| it.with("count", grouped(n))).collect()
}

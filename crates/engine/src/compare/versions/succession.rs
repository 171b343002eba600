//! What a new experiment is to those before it, and which of their replies it may take.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::digest::{Digest, wording};
use crate::compare::{Experiment, Plan};
use crate::replies::{Replies, hex};
use reflexion_core::connection::{Connections, Served};
use reflexion_core::experiment::versions::Lineage;
use reflexion_core::text::Message;

/// The labels of more cases than this are not changed in place, as that is saved in one piece.
const MAX_IN_PLACE: usize = 500;

/// How to come by a new experiment.
#[derive(Debug, PartialEq)]
pub enum Step {
    /// The one that it comes after is just the same.
    Same,
    /// That one needs only the labels of these cases.
    Relabel(Vec<usize>),
    /// By scoring that one's replies again.
    Rescore,
    Run,
}

/// A fingerprint of the servers that `plan` would call.
pub fn servers(plan: &Plan, connections: &Connections) -> String {
    let address = |model: &Served| {
        connections.find(model.connection.as_deref()).ok().map(|to| to.base_url.clone())
    };
    // Another default may put the actor on a server that some other role was on already.
    let actors = Vec::from_iter((0..plan.arms.len()).map(|arm| address(&plan.actor_of(arm))));
    hex(&(&connections.salt, actors, BTreeSet::from_iter(plan.served().iter().filter_map(address))))
}

/// It takes two signs. The same tickets may be routed in one task and summed up in another.
pub fn is_same_task(new: &Experiment, old: &Digest) -> bool {
    let same_title = new.plan.title() == old.plan.title();
    let same_wording = wording(&new.plan) == old.wording;
    let (pairs, markings) = (old.pairs(new), &new.markings().cases);
    let mut shared = pairs.iter().zip(markings).filter_map(|(at, ours)| Some(((*at)?, *ours)));
    same_title && same_wording
        || shared.any(|(at, ours)| same_title || same_wording || old.markings.cases[at] == ours)
}

/// The place of `new` in the task of `after`, whose versions are `all`. Without `servers` it must be
/// that same version.
pub fn place(
    new: &Experiment,
    after: &Digest,
    all: &[Rc<Digest>],
    servers: Option<String>,
    afresh: bool,
) -> Result<(Lineage, Step), Message> {
    let (wording, marked) = (wording(&new.plan), new.plan.created.clone());
    let is_alike = |old: &&Digest| {
        let is_served_alike = servers.as_ref().is_none_or(|ours| *ours == old.lineage.servers);
        !afresh && old.wording == wording && is_served_alike
    };
    let newest = all.iter().map(|old| &**old).filter(is_alike).max_by_key(|it| it.lineage.number);
    let (old, step) = match (Some(after).filter(is_alike), newest, &servers) {
        (Some(old), ..) => (old, step(new, old, servers.is_none())),
        (None, _, None) => return Err(Message::new("run.not-connected")),
        (None, Some(old), _) => (old, Step::Run),
        (None, None, Some(servers)) => {
            let last =
                all.iter().map(|old| old.lineage.number).fold(after.lineage.number, u32::max);
            let (task, number) = (after.lineage.task.clone(), last.saturating_add(1));
            let servers = servers.clone();
            let lineage = Lineage { task, number, servers, afresh, marked, ..Lineage::default() };
            return Ok((lineage, Step::Run));
        }
    };
    let rescored = step != Step::Run;
    Ok((Lineage { rescored, marked, corrections: 0, ..old.lineage.clone() }, step))
}

/// For a `new` experiment with the wording of `old`.
fn step(new: &Experiment, old: &Digest, must_not_call: bool) -> Step {
    let (ours, theirs) = (new.markings(), &old.markings);
    let is_covered = || old.is_whole && old.pairs(new).iter().all(Option::is_some);
    if !must_not_call && !is_covered() {
        return Step::Run;
    }
    let is_in_step = ours.shared == theirs.shared
        && new.inputs().told == old.inputs.told
        && new.plan.recipe.title == old.plan.recipe.title;
    if !is_in_step {
        return Step::Rescore;
    }
    let differs = |case: &usize| ours.cases[*case] != theirs.cases[*case];
    let changed: Vec<_> = (0..ours.cases.len()).filter(differs).collect();
    match changed.len() {
        0 if old.has_errors && !must_not_call => Step::Run,
        0 => Step::Same,
        1..=MAX_IN_PLACE => Step::Relabel(changed),
        _ => Step::Rescore,
    }
}

/// What `plan` may take from `all` the versions of its task, the oldest first, and from `other` work.
pub fn saved_for(plan: &Plan, all: &[Rc<Digest>], other: Replies) -> Replies {
    let ours = plan.lineage();
    let mut replies = if ours.afresh { Replies::default() } else { other };
    let earlier = all.iter().filter(|old| old.id != plan.id);
    let (same, others): (Vec<_>, Vec<_>) = earlier.partition(|it| it.lineage.number == ours.number);
    // Those of its own version come last, and so go first.
    for old in others.into_iter().filter(|_| !ours.afresh) {
        old.offer(&mut replies);
    }
    for old in same {
        match ours.rescored {
            true => old.all_replies().for_each(|reply| replies.adopt(reply)),
            false => old.offer(&mut replies),
        }
    }
    plan.spare.iter().for_each(|reply| replies.adopt(reply));
    replies
}

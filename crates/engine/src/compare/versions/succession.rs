//! What a new experiment is to those before it, and which of their replies it may take.

use std::rc::Rc;

use super::digest::{Digest, cast, wording};
use crate::compare::{Experiment, Plan};
use crate::replies::{Replies, hex};
use reflexion_core::connection::{Connections, Served};
use reflexion_core::experiment::versions::Lineage;
use reflexion_core::text::Message;

/// How to come by a new experiment.
#[derive(Debug, PartialEq)]
pub enum Step {
    /// The one that it comes after is just the same.
    Same,
    /// By scoring that one's replies again. That one stays as it is, since its labels may be nowhere else.
    Rescore,
    Run,
}

/// Fingerprints of the servers that an experiment would call.
pub struct Servers {
    /// Of the roles that make the answer.
    pub cast: String,
    /// Empty if there is no judge.
    pub judge: String,
}

impl Servers {
    pub fn of(new: &Experiment, connections: &Connections) -> Self {
        let address = |model: &Served| {
            connections.find(model.connection.as_deref()).ok().map(|to| to.base_url.clone())
        };
        let of = |models: &[Served]| {
            hex(&(&connections.salt, Vec::from_iter(models.iter().map(address))))
        };
        let (plan, is_judged) = (&new.plan, new.markings().is_judged);
        let judge =
            if is_judged { of(&[plan.serving(&plan.recipe.roles.judge)]) } else { String::new() };
        Self { cast: of(&cast(plan)), judge }
    }

    /// Of `plan` as the first version of a task.
    pub fn first(self, plan: &Plan) -> Lineage {
        Lineage { servers: self.cast, judge: self.judge, ..Lineage::first(&plan.id, &plan.created) }
    }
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
    servers: Option<Servers>,
    afresh: bool,
) -> Result<(Lineage, Step), Message> {
    let (wording, marked) = (wording(&new.plan), new.plan.created.clone());
    let is_worded_alike = |old: &Digest| !afresh && old.wording == wording;
    let again = |old: &Digest, step: Step, judge: String| {
        let (rescored, marked) = (step != Step::Run, marked.clone());
        (Lineage { rescored, marked, judge, corrections: 0, ..old.lineage.clone() }, step)
    };
    let Some(servers) = servers else {
        let step = if is_unchanged(new, after) { Step::Same } else { Step::Rescore };
        return match is_worded_alike(after) {
            true => Ok(again(after, step, after.lineage.judge.clone())),
            false => Err(Message::new("run.not-connected")),
        };
    };
    let is_alike = |old: &&Digest| is_worded_alike(old) && old.lineage.servers == servers.cast;
    if is_worded_alike(after) {
        let step = step(new, after, &servers);
        // Scoring again calls no server, so it need not be known which one answered.
        if is_alike(&after) || step == Step::Rescore && after.lineage.servers.is_empty() {
            return Ok(again(after, step, servers.judge));
        }
    }
    if let Some(old) =
        all.iter().map(|old| &**old).filter(is_alike).max_by_key(|it| it.lineage.number)
    {
        return Ok(again(old, Step::Run, servers.judge));
    }
    let (task, number) =
        (after.lineage.task.clone(), next_number(all).max(after.lineage.number.saturating_add(1)));
    Ok((Lineage { task, number, afresh, ..servers.first(&new.plan) }, Step::Run))
}

fn next_number(all: &[Rc<Digest>]) -> u32 {
    all.iter().map(|old| old.lineage.number).fold(0, u32::max).saturating_add(1)
}

/// The number of a `brought` experiment among `all` of its task. Its own may be another wording's here.
pub fn number_among(brought: &Plan, all: &[Rc<Digest>]) -> u32 {
    let (wording, own) = (wording(brought), brought.lineage());
    let is_alike = |old: &&Rc<Digest>| old.wording == wording && old.lineage.servers == own.servers;
    if all.iter().all(|old| old.lineage.number != own.number || is_alike(&old)) {
        return own.number;
    }
    let alike = all.iter().filter(is_alike).max_by_key(|old| old.id == brought.id);
    alike.map_or_else(|| next_number(all), |old| old.lineage.number)
}

/// For a `new` experiment with the wording of `old`, which may make calls.
fn step(new: &Experiment, old: &Digest, servers: &Servers) -> Step {
    let is_covered = old.is_whole && old.pairs(new).iter().all(Option::is_some);
    let [ours, theirs] = [&new.plan, &old.plan].map(|plan| &plan.recipe.roles.judge.connection);
    // The connection that the judge names has been given another address.
    let judges = [&servers.judge, &old.lineage.judge];
    let has_moved =
        ours == theirs && judges[0] != judges[1] && judges.iter().all(|it| !it.is_empty());
    match is_unchanged(new, old) {
        _ if !is_covered || has_moved => Step::Run,
        true if old.has_errors => Step::Run,
        true => Step::Same,
        false => Step::Rescore,
    }
}

fn is_unchanged(new: &Experiment, old: &Digest) -> bool {
    new.markings().cases == old.markings.cases && new.plan.recipe.title == old.plan.recipe.title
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

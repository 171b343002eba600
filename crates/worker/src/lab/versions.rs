//! Making the next version, saying what it would reuse, correcting a label, and listing the versions.

use std::collections::BTreeMap;
use std::rc::Rc;

use futures::lock::Mutex;
use reflexion_browser::catalogue;
use reflexion_browser::channel::{Inbox, Outbox};
use reflexion_core::connection::Connections;
use reflexion_core::experiment::Terms;
use reflexion_core::experiment::failures::{Corrected, Correction};
use reflexion_core::experiment::versions::{Lineage, Next, Overview, Query, Succession};
use reflexion_core::experiment::view::RECORDED;
use reflexion_core::protocol::{Proposal, Setting};
use reflexion_core::text::Message;
use reflexion_engine::compare::versions::{self, Digest, Relabelled, Servers, Step};
use reflexion_engine::compare::{Experiment, Plan, report};

use super::commands::proposed;
use super::open::{Open, fresh, keep, open, replace};
use super::{history, saved};
use crate::world::{Remote, remotely};

thread_local! {
    /// Held while versions are scored, so that the next to ask finds that work done.
    static SCORING: Rc<Mutex<()>> = Rc::default();
}

/// The way to the page, which has checks done.
pub struct Line<'a>(pub &'a Outbox, pub &'a mut Inbox);

impl Line<'_> {
    async fn replaying<T>(
        self,
        plan: &Plan,
        connections: Option<Connections>,
        work: impl AsyncFnOnce(&Remote) -> T,
    ) -> Result<T, Message> {
        catalogue::load_for_model(plan.recipe.language).await?;
        let setting = Setting { connections, ..Setting::default() };
        remotely(setting, self.0, self.1, work).await.ok_or_else(|| Message::new("worker.crashed"))
    }
}

/// The experiment of `proposal` with its place in its task, and how to come by it.
async fn placed(
    mut proposal: Proposal,
    succession: &Succession,
) -> Result<(Experiment, Step, Option<Rc<Digest>>), Message> {
    let after = match succession.after.as_deref().filter(|id| *id != RECORDED) {
        Some(id) => history::digest(id).await.ok(),
        None => None,
    };
    if succession.connections.is_none() {
        let plan = &after.as_ref().ok_or_else(|| Message::new("run.not-connected"))?.plan;
        (proposal.model, proposal.roster) = (plan.model.clone(), plan.roster.clone());
        proposal.notebook = plan.notebook.clone();
    }
    let mut new = proposed(proposal)?;
    let servers = succession.connections.as_ref().map(|all| Servers::of(&new, all));
    let after = match after.filter(|old| servers.is_none() || versions::is_same_task(&new, old)) {
        Some(old) => Some(old),
        None => namesake(&new, &succession.binned).await,
    };
    let (lineage, step) = match &after {
        Some(old) => {
            let (all, _) = history::of_task(&old.lineage.task, &[]).await;
            versions::place(&new, old, &all, servers, succession.afresh)?
        }
        None => (servers.map_or_else(|| new.plan.lineage(), |it| it.first(&new.plan)), Step::Run),
    };
    new.plan.lineage = Some(lineage);
    Ok((new, step, after))
}

/// The latest saved experiment with the title of `new`, if it is of the same task.
async fn namesake(new: &Experiment, binned: &[String]) -> Option<Rc<Digest>> {
    let (title, listings) = (new.plan.title(), history::listings().await);
    let named = listings.iter().filter(|it| it.title == title && !binned.contains(&it.id));
    let latest = named.max_by_key(|listing| listing.lineage().marked)?;
    history::digest(&latest.id).await.ok().filter(|old| versions::is_same_task(new, old))
}

pub async fn create(
    proposal: Proposal,
    mut terms: Terms,
    succession: Succession,
) -> Result<(Rc<Open>, Next), Message> {
    let (new, step, after) = placed(proposal, &succession).await?;
    let next = match (step, after.map(|old| old.id.clone())) {
        (Step::Same, Some(id)) => return Ok((fresh(&id).await?, Next::Nothing)),
        (Step::Run, _) => Next::Run,
        _ => Next::Rescore,
    };
    let models = report::models(&new.plan);
    new.plan.spread_prices(&mut terms.prices);
    terms.prices.retain(|model, _| models.contains(model));
    new.terms.replace(terms);
    Ok((keep(new, BTreeMap::new()).await, next))
}

pub async fn forecast(
    proposal: Proposal,
    cases: usize,
    succession: Succession,
    line: Line<'_>,
) -> Result<Vec<Message>, Message> {
    let (new, step, Some(_)) = placed(proposal, &succession).await? else { return Ok(Vec::new()) };
    // Run then asks for a connection, and what it does depends on which.
    if step == Step::Same && succession.connections.is_none() {
        return Ok(Vec::new());
    }
    let saved = saved::for_plan(&new.plan).await;
    let work = async |remote: &Remote| versions::forecast(&new, &step, cases, &saved, remote).await;
    line.replaying(&new.plan, succession.connections, work).await
}

pub async fn correct(
    id: &str,
    correction: Correction,
    line: Line<'_>,
) -> Result<Corrected, Message> {
    let old = open(id).await?;
    let (experiment, events) = (&old.shelf.experiment, old.shelf.load(correction.run).await?);
    let work =
        async |remote: &Remote| versions::correct(experiment, correction, &events, remote).await;
    let (relabelled, corrected) = line.replaying(&experiment.plan, None, work).await??;
    let Relabelled { experiment, entries } = relabelled;
    let shortfall = versions::shortfall(&experiment, entries.iter().map(|entry| entry.run));
    replace(old.shelf.replaced(experiment, &entries).await?, shortfall);
    Ok(corrected)
}

pub async fn overview(id: &str, query: Query, line: Line<'_>) -> Result<Overview, Message> {
    let scoring = SCORING.with(Rc::clone);
    let _alone = scoring.lock().await;
    let task = history::remember(&open(id).await?.shelf).lineage.task.clone();
    let unwanted: Vec<_> = query.binned.iter().filter(|other| *other != id).cloned().collect();
    let (all, unreadable) = history::of_task(&task, &unwanted).await;
    let (shown, listings) = (open(id).await?, history::listings().await);
    for version in &all {
        catalogue::load_for_model(version.plan.recipe.language).await?;
    }
    let experiment = &shown.shelf.experiment;
    let work = async |remote: &Remote| versions::cards(experiment, &all, remote).await;
    let cards = line.replaying(&experiment.plan, None, work).await?;
    let mut overview = report::overview(experiment, &cards, &query);
    for (row, card) in overview.rows.iter_mut().zip(&cards) {
        let number = card.digest.lineage.number;
        let is_of_it = |lineage: Lineage| lineage.task == task && lineage.number == number;
        let others = listings.iter().filter(|it| it.id != row.id && is_of_it(it.lineage()));
        row.ids = others.map(|it| it.id.clone()).chain([row.id.clone()]).collect();
    }
    Ok(Overview { unreadable, ..overview })
}

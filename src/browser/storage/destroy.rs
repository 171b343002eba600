//! Emptying the bin.

use reflexion_browser::database::{self, Change, ENTRIES, EXPERIMENTS, PLANS};
use reflexion_core::text::Message;

use super::bin::{self, Item, Kind};
use super::{backlog, drafts, hand_ins, improvements, notebook, runs};

/// Deletes for good what of `item` is still in the bin.
pub async fn destroy(item: &Item) -> Result<(), Message> {
    let held = bin::ids(item.kind);
    for id in item.ids.iter().filter(|id| held.contains(*id)) {
        match item.kind {
            Kind::Run => runs::delete(id).await,
            Kind::Draft => drafts::delete(id).await,
            Kind::Experiment => delete_experiment(id).await,
            Kind::Improve => improvements::delete(id).await,
            Kind::Lesson => notebook::delete(id).await,
            Kind::HandIns => hand_ins::delete(id).await,
        }?;
    }
    bin::restore(item);
    Ok(())
}

async fn delete_experiment(id: &str) -> Result<(), Message> {
    backlog::forget(&format!("experiment:{id}"));
    database::write(vec![
        Change::Delete(EXPERIMENTS, database::key(id)),
        Change::Delete(PLANS, database::key(id)),
        Change::Delete(ENTRIES, database::all_parts(id)),
    ])
    .await
}

//! The page's side of experiments, which live in the engine's worker.

mod lock;

pub use lock::Lock;
use reflexion_browser::database::{self, Change, EXPERIMENTS};
use reflexion_core::connection::Connections;
use reflexion_core::experiment::view::{Export, Listing, Outline};
use reflexion_core::experiment::{Design, Prices, setup};
use reflexion_core::protocol::{Command, Done, Order, Proposal};
use reflexion_core::recipe::{Recipe, json};
use reflexion_core::text::Message;
use serde::de::DeserializeOwned;
use serde_json::Value;
use web_sys::Blob;

use super::conversation::{self, Conversation};
use crate::browser::page;
use crate::browser::storage::bin::{self, Kind};
use crate::browser::storage::notebook;

/// Without connections `to` call, it is for saved replies alone.
pub async fn propose(document: Value, design: Design, to: Option<&Connections>) -> Box<Proposal> {
    let models = || setup::models(&design, &Recipe::read_unchecked(&document));
    let (model, roster) =
        to.map(|to| (to.default.model.clone(), to.roster(&models()))).unwrap_or_default();
    let notebook = notebook::notes().await;
    Box::new(Proposal {
        identity: (page::new_id(), page::timestamp()),
        document,
        design,
        model,
        roster,
        notebook,
    })
}

pub async fn tell(command: Command) -> Result<Value, Message> {
    given(conversation::ask(Order::Compare(command)).await?)
}

pub async fn ask<T: DeserializeOwned>(command: Command) -> Result<T, Message> {
    json::convert(tell(command).await?)
}

pub async fn import(file: &Blob) -> Result<Outline, Message> {
    let order = Order::Compare(Command::Import(page::new_id()));
    let mut conversation = Conversation::open(&order).await?;
    conversation.outbox.attach(file);
    let (outline, others): (Outline, Vec<String>) =
        json::convert(given(conversation.result().await?)?)?;
    others.iter().chain([&outline.id]).for_each(|id| bin::take_out(Kind::Experiment, id));
    Ok(outline)
}

/// The ids of those that are in the bin.
pub fn binned() -> Vec<String> {
    bin::ids(Kind::Experiment).into_iter().collect()
}

/// Gives the file, and how many other versions it should have held and could not.
pub async fn export(id: String, kind: Export) -> Result<(Blob, u64), Message> {
    let order = Order::Compare(Command::Export(id, kind, binned()));
    let mut conversation = Conversation::open(&order).await?;
    let left_out = given(conversation.result().await?)?.as_u64().unwrap_or(0);
    let file = conversation.attachment().await.ok_or_else(|| Message::new("worker.crashed"))?;
    Ok((file, left_out))
}

fn given(done: Done) -> Result<Value, Message> {
    match done {
        Done::Gave(value) => Ok(value),
        other => Err(other.refusal()),
    }
}

/// Gives `prices` to every saved experiment that has none of its own.
pub async fn price_all(prices: &Prices) -> Result<(), Message> {
    let listings = database::read(EXPERIMENTS, None).await?;
    let listings = listings.iter().filter_map(|text| json::parse_stored::<Listing>(text).ok());
    let priced = listings.filter(|listing| listing.prices.is_empty()).map(|listing| {
        let listing = Listing { prices: prices.clone(), revision: listing.revision + 1, ..listing };
        Change::Put(EXPERIMENTS, (&listing.id).into(), json::write(&listing))
    });
    let changes: Vec<_> = priced.collect();
    if changes.is_empty() { Ok(()) } else { database::write(changes).await }
}

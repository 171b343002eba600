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
use crate::browser::storage::notebook;

pub async fn propose(document: Value, design: Design, to: &Connections) -> Box<Proposal> {
    let roster = to.roster(&setup::models(&design, &Recipe::read_unchecked(&document)));
    let notebook = notebook::notes().await;
    Box::new(Proposal {
        identity: (page::new_id(), page::timestamp()),
        document,
        design,
        model: to.default.model.clone(),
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
    json::convert(given(conversation.result().await?)?)
}

pub async fn export(id: String, kind: Export) -> Result<Blob, Message> {
    let mut conversation = Conversation::open(&Order::Compare(Command::Export(id, kind))).await?;
    given(conversation.result().await?)?;
    conversation.attachment().await.ok_or_else(|| Message::new("worker.crashed"))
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

//! The saved Improves.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::improve::Listing;
use reflexion_core::text::Message;

use super::bin::Bin;
use super::view::{row, section};
use super::when::when;
use crate::browser::storage::bin::Kind;
use crate::browser::storage::improvements;
use crate::browser::workers::experiments::Lock;
use crate::improve::{self, Address};
use crate::notices::notices;
use crate::stage::outcome_badge;
use crate::widgets::loaded;
use crate::{t, t_count};

/// It is drawn only while there are any.
pub(super) fn improved(bin: Bin) -> AnyView {
    let draw = move |all: Vec<Listing>| {
        let title = t("improving.library.title");
        (!all.is_empty())
            .then(|| section(title, String::new(), all, move |it| entry(bin, it)))
            .into_any()
    };
    loaded(LocalResource::new(improvements::list), || ().into_any(), draw)
}

fn entry(bin: Bin, listing: Listing) -> AnyView {
    let notices = notices();
    let calls = t_count("improving.library.calls", listing.calls as usize);
    let facts = vec![calls, listing.model, when(&listing.created)];
    let (id, title) = (StoredValue::new(listing.id), listing.title.clone());
    let open = move || Address::Saved(id.get_value()).visit();
    let export = move || {
        let id = id.get_value();
        spawn_local(async move {
            _ = notices.found(improvements::load(&id).await).flatten().inspect(improve::export)
        });
    };
    let delete = move || {
        let (id, title) = (id.get_value(), title.clone());
        spawn_local(async move {
            match Lock::take(&id).await {
                Ok(_) => bin.discard(Kind::Improve, vec![id], &title),
                Err(_) => notices.error(Message::new("improving.library.running")),
            }
        });
    };
    let badge = (!listing.is_finished).then(|| outcome_badge(None, None));
    let (open, export, delete) = (Box::new(open), Box::new(export), Box::new(delete));
    row(listing.title, String::new(), facts, badge, open, Some(export), delete)
}

//! The connections that a room spends on: the tab's default, and any other that the teacher has been
//! shown for its activity.

use leptos::prelude::*;
use reflexion_core::connection::{Connections, Served};
use reflexion_core::text::Message;

use crate::browser::storage::connections::lacks_key;
use crate::browser::storage::settings::Scope;
use crate::connect::Connector;

/// The setting with the base URLs of those others, a line each.
const SERVERS: &str = "room.servers";

/// The connections, or why they will not do for `models`.
pub fn connections(connector: Connector, models: &[Served]) -> Result<Connections, Message> {
    let all =
        untrack(|| connector.connections()).ok_or_else(|| Message::new("hosting.no-model"))?;
    let shown = Scope::Device.get(SERVERS).unwrap_or_default();
    for model in models {
        let name = model.connection.as_deref();
        let is_shown = |url: &str| url == all.default.base_url || shown.lines().any(|it| it == url);
        let other = || Message::new("hosting.other-server").with("name", name.unwrap_or_default());
        let one = all.find(name).ok().filter(|one| is_shown(&one.base_url)).ok_or_else(other)?;
        if lacks_key(one) {
            return Err(Message::new("hosting.no-key").with("name", &one.name));
        }
    }
    Ok(all)
}

/// Whether `models` can be called. If not, it asks the teacher for what is lacking, and then calls `again`.
pub fn clear(
    connector: Connector,
    models: &[Served],
    again: impl Fn() + Clone + Send + Sync + 'static,
) -> bool {
    let Some(all) = connector.connections_for(models, again.clone()) else { return false };
    let used = || models.iter().filter_map(|model| all.find(model.connection.as_deref()).ok());
    if let Some(keyless) = used().find(|one| lacks_key(one)) {
        connector.open_at(Some(keyless.name.clone()), again);
        return false;
    }
    let urls: Vec<_> = used().map(|one| one.base_url.as_str()).collect();
    Scope::Device.set(SERVERS, Some(&urls.join("\n")));
    true
}

/// Whether this tab could serve a room without asking for anything.
pub fn is_at_hand(connector: Connector) -> bool {
    connector.connection.read_untracked().as_ref().is_some_and(|default| !lacks_key(default))
}

pub fn forget() {
    Scope::Device.set(SERVERS, None);
}

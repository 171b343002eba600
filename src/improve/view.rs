//! The view as a whole: what its address names, once that has been loaded.

use std::sync::Arc;

use leptos::ev;
use leptos::prelude::*;
use reflexion_core::experiment::setup;
use reflexion_core::protocol::Command;
use reflexion_core::recipe::{Place, edits};
use reflexion_core::text::Message;
use serde_json::{Map, Value};

use super::address::Address;
use super::plan::plan;
use super::session::{Open, Session};
use super::watch::watch;
use crate::browser::workers::experiments;
use crate::compare::Comparison;
use crate::t;
use crate::widgets::{hint, loaded};

#[derive(Clone)]
enum Page {
    /// A recipe's document, and the experiment that it is from.
    Plan(Arc<Value>, Option<String>),
    Watch(Open),
}

/// `running` is kept true while an Improve makes calls.
pub fn view(comparison: Comparison, running: RwSignal<bool>) -> AnyView {
    let session = Session::get(running);
    let address = RwSignal::new(Address::current().unwrap_or(Address::Recording));
    let listener = window_event_listener(ev::hashchange, move |_| {
        Address::current().into_iter().for_each(|new| _ = address.try_set(new));
    });
    on_cleanup(move || listener.remove());
    let page = LocalResource::new(move || load(session, comparison, address.get()));
    let draw = move |page| match page {
        Page::Plan(document, from) => plan(session, document, from),
        Page::Watch(open) => watch(session, open, comparison),
    };
    view! { <main class="improve">{loaded(page, || hint(t("action.loading")), draw)}</main> }
        .into_any()
}

async fn load(session: Session, comparison: Comparison, address: Address) -> Result<Page, Message> {
    Ok(match address {
        Address::Recording => Page::Watch(session.open_recording().await?),
        Address::Saved(id) => Page::Watch(session.open_saved(&id).await?),
        Address::New(None) => Page::Plan(Arc::new(one_arm(&comparison.in_forms().await)), None),
        Address::New(Some(id)) => Page::Plan(Arc::new(recipe_of(&id).await?), Some(id)),
    })
}

/// The recipe that an Improve of the experiment `id` starts from.
pub(super) async fn recipe_of(id: &str) -> Result<Value, Message> {
    Ok(one_arm(&experiments::tell(Command::Setup(id.to_owned())).await?))
}

/// A comparison's recipe without its settings, on the first model that those list.
fn one_arm(compared: &Value) -> Value {
    let mut recipe = setup::with_settings(compared, Map::new());
    let listed = setup::settings(compared).0.design.models.into_iter().next();
    if let Some(listed) = listed.filter(|it| !it.model.is_empty()) {
        let actor = Place::at("/roles/actor");
        edits::set(&mut recipe, &actor.key("model"), Some(listed.model.into()));
        edits::set(&mut recipe, &actor.key("connection"), listed.connection.map(Value::from));
    }
    recipe
}

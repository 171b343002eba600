//! Where the calls of some work will go, shown before the first: each connection, or that it is missing.

use std::collections::BTreeMap;

use leptos::prelude::*;
use reflexion_core::connection::{Connection, Preset, Served};
use reflexion_core::text::{self, Message};

use super::form::Subject;
use super::state::{Asking, Connector};
use super::{consent, saved};
use crate::browser::storage::connections;
use crate::widgets::{Icon, button, hint, labelled, note, select};
use crate::{focus, t};

#[derive(Clone, Copy)]
struct Review {
    /// The default first.
    all: StoredValue<Vec<Connection>>,
    wants_home: bool,
    /// For each name that has no connection, the base URL of the one that the person has chosen.
    chosen: RwSignal<BTreeMap<Option<String>, String>>,
    shown: RwSignal<Option<Subject>>,
}

pub fn view(connector: Connector, shown: RwSignal<Option<Subject>>) -> AnyView {
    let Asking { models, wants_home, .. } = connector.asked();
    let all = StoredValue::new(saved::all(connector));
    let review = Review { all, wants_home, chosen: RwSignal::default(), shown };
    let mut by_name = BTreeMap::<Option<String>, Vec<String>>::new();
    for Served { model, connection } in models.clone() {
        by_name.entry(connection).or_default().push(model);
    }
    let names: Vec<_> = by_name.keys().cloned().collect();
    let rows = by_name.into_iter().map(|(name, models)| review.row(name, models)).collect_view();
    let is_lacking = move || {
        names.iter().any(|name| review.serving(name).is_none_or(|one| connections::lacks_key(&one)))
    };
    let go_on = move |_| {
        let Some(mut all) = untrack(|| connector.connections()) else { return };
        for (name, base_url) in review.chosen.get_untracked() {
            match (name, all.at(&base_url)) {
                (Some(name), Some(one)) => {
                    one.other_names.push(name);
                    connector.keep(all.clone());
                }
                _ => consent::choose_home(base_url),
            }
        }
        models.iter().for_each(|model| consent::give(&all, model));
        connector.go_on();
    };
    let label = if connector.will_run() { t("connections.run") } else { t("connections.allow") };
    view! {
        <div class="dialog-body">
            <p>{t("connections.review")}</p>
            <ul class="named">{rows}</ul>
            <div class="dialog-foot">
                <div class="actions">
                    {button("", None, t("offline.cancel"), move || connector.close())}
                    <button type="button" class="primary" disabled=is_lacking on:click=go_on>{label}</button>
                </div>
            </div>
        </div>
    }
    .into_any()
}

/// Its own name, which may not be the recipe's, and where it is.
fn described(one: &Connection) -> String {
    let is_in_page = one.preset() == Preset::InPage;
    let place = if is_in_page { Preset::InPage.label() } else { one.base_url.clone() };
    format!("{} · {place}", one.name)
}

fn about(code: &str, name: &str) -> String {
    Message::new(code).with("name", name).to_string()
}

impl Review {
    /// The one that `name` means with no choice by the person.
    fn found(self, name: &Option<String>) -> Option<Connection> {
        let all = self.all.get_value();
        match name {
            Some(name) => all.into_iter().find(|one| one.answers_to(name)),
            None => all.into_iter().next().filter(|_| !self.wants_home),
        }
    }

    fn serving(self, name: &Option<String>) -> Option<Connection> {
        let base_url = self.chosen.read().get(name).cloned();
        let is_chosen = |one: &Connection| Some(&one.base_url) == base_url.as_ref();
        self.found(name).or_else(|| self.all.get_value().into_iter().find(is_chosen))
    }

    fn open(self, subject: Subject) {
        self.shown.set(Some(subject));
        focus::soon(".connect-sides [aria-pressed=true]");
    }

    fn row(self, name: Option<String>, models: Vec<String>) -> AnyView {
        let found = self.found(&name);
        let own = found.as_ref().map_or_else(|| t("form.connected-model"), |one| one.model.clone());
        let named = |model: String| if model.is_empty() { own.clone() } else { model };
        let models = text::excerpt(&Vec::from_iter(models.into_iter().map(named)).join(", "), 300);
        let title = name.clone().or((!self.wants_home).then(|| t("connections.default")));
        let place = match (&found, name.clone()) {
            (Some(one), _) => hint(described(one)),
            (None, Some(name)) => self.missing(name),
            (None, None) if self.wants_home => self.picker(None, t("connections.home")),
            (None, None) => button("", Some(Icon::Plug), t("connect.title"), move || {
                self.open(Subject::New(None))
            }),
        };
        let changing = move || {
            let one = self.serving(&name)?;
            let warning = connections::lacks_key(&one)
                .then(|| note("warn", about("connections.no-key", &one.name)));
            let label = about("connections.edit", &one.name);
            let edit = move || self.open(Subject::Saved(one.base_url.clone()));
            Some((warning, button("link", None, label, edit)))
        };
        view! { <li>{title.map(|it| view! { <strong>{it}</strong> })}<span>{models}</span>{place}{changing}</li> }
            .into_any()
    }

    fn missing(self, name: String) -> AnyView {
        let has_any = !self.all.read_value().is_empty();
        let label = about("connections.use-existing", &name);
        let picker = has_any.then(|| self.picker(Some(name.clone()), label));
        let (said, label) =
            (about("connections.missing", &name), about("connections.add-named", &name));
        let add = move || self.open(Subject::New(Some(name.clone())));
        (note("warn", said), button("", Some(Icon::Plus), label, add), picker).into_any()
    }

    fn picker(self, name: Option<String>, label: String) -> AnyView {
        let (all, name) = (self.all.get_value(), StoredValue::new(name));
        let existing = all.iter().map(|one| (one.base_url.clone(), described(one)));
        let options =
            [(String::new(), t("connections.choose"))].into_iter().chain(existing).collect();
        let value = Signal::derive(move || {
            self.chosen.read().get(&name.get_value()).cloned().unwrap_or_default()
        });
        let choose = move |base_url| _ = self.chosen.write().insert(name.get_value(), base_url);
        labelled("", label, |id| select(id, options, value, choose))
    }
}

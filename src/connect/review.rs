//! The connections that a recipe names, shown before any call: where each goes, or that it is missing.

use std::collections::BTreeMap;

use leptos::prelude::*;
use reflexion_core::connection::{Connection, Preset, Served};
use reflexion_core::text::{self, Message};

use super::form::Subject;
use super::state::Connector;
use super::{consent, saved};
use crate::t;
use crate::widgets::{Icon, button, labelled, note, select};

/// For each missing name, the base URL of the connection that the person has chosen for it.
type Chosen = RwSignal<BTreeMap<String, String>>;

pub fn view(connector: Connector, shown: RwSignal<Option<Subject>>) -> AnyView {
    let (named, all, chosen) = (connector.named(), saved::all(connector), Chosen::default());
    let mut models = BTreeMap::<String, Vec<String>>::new();
    for Served { model, connection } in named.clone() {
        models.entry(connection.unwrap_or_default()).or_default().push(model);
    }
    let found = |name: &str| all.iter().find(|one| one.answers_to(name));
    let missing: Vec<_> = models.keys().filter(|name| found(name).is_none()).cloned().collect();
    let row = |(name, models): (&String, &Vec<String>)| {
        let place = match found(name) {
            Some(one) => view! { <p class="hint">{described(one)}</p> }.into_any(),
            None => lacking(name.clone(), &all, chosen, shown),
        };
        let models = text::excerpt(&models.join(", "), 300);
        view! { <li><strong>{name.clone()}</strong><span>{models}</span>{place}</li> }
    };
    let rows = models.iter().map(row).collect_view();
    let is_lacking =
        move || missing.iter().any(|name| chosen.read().get(name).is_none_or(String::is_empty));
    let go_on = move |_| {
        let Some(mut all) = untrack(|| connector.connections()) else { return };
        let chosen = chosen.get_untracked();
        for (name, base_url) in &chosen {
            all.at(base_url).into_iter().for_each(|one| one.other_names.push(name.clone()));
        }
        named.iter().for_each(|model| consent::give(&all, model));
        if !chosen.is_empty() {
            connector.keep(all);
        }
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

fn lacking(
    name: String,
    all: &[Connection],
    chosen: Chosen,
    shown: RwSignal<Option<Subject>>,
) -> AnyView {
    let name = StoredValue::new(name);
    let about = |code| Message::new(code).with("name", name.get_value()).to_string();
    let add = move || {
        shown.set(Some(Subject::New(Some(name.get_value()))));
        crate::focus::soon(".connect-sides [aria-pressed=true]");
    };
    let existing = all.iter().map(|one| (one.base_url.clone(), described(one)));
    let options = [(String::new(), t("connections.choose"))].into_iter().chain(existing).collect();
    let value =
        Signal::derive(move || chosen.read().get(&name.get_value()).cloned().unwrap_or_default());
    let choose = move |base_url| _ = chosen.write().insert(name.get_value(), base_url);
    let picker = (!all.is_empty()).then(|| {
        labelled("", about("connections.use-existing"), |id| select(id, options, value, choose))
    });
    view! {
        {note("warn", about("connections.missing"))}
        {button("", Some(Icon::Plus), about("connections.add-named"), add)}
        {picker}
    }
    .into_any()
}

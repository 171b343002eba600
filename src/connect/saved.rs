//! The saved connections, above the form for one of them.

use leptos::prelude::*;
use reflexion_core::connection::{Connection, Connections};
use reflexion_core::text::Message;

use super::form::Subject;
use super::state::Connector;
use crate::browser::storage::connections;
use crate::widgets::{Icon, button, hint, icon_button, list};
use crate::{focus, t};

type Shown = RwSignal<Option<Subject>>;

/// The default first. It is not tracked.
pub fn all(connector: Connector) -> Vec<Connection> {
    untrack(|| connector.connections()).iter().flat_map(Connections::iter).cloned().collect()
}

fn change(connector: Connector, edit: impl FnOnce(&mut Connections)) {
    if let Some(mut all) = untrack(|| connector.connections()) {
        edit(&mut all);
        connector.keep(all);
    }
}

pub fn view(connector: Connector, shown: Shown) -> AnyView {
    let is_adding = move || matches!(*shown.read(), Some(Subject::New(_)));
    // By name, so that a row stays where it is when it becomes the default.
    let rows = Memo::new(move |_| {
        connector.connection.track();
        let mut rows = all(connector);
        rows.sort_by_key(|one| one.name.to_ascii_lowercase());
        rows
    });
    let is_listed = Memo::new(move |_| match &rows.read()[..] {
        [] => false,
        [only] => is_adding() || !only.other_names.is_empty(),
        _ => true,
    });
    let listed = move || {
        view! {
            <div class="saved-list" role="radiogroup" aria-label=t("connections.default")>
                {list(move || rows.get(), move |one| row(connector, shown, one))}
            </div>
            {hint(t("connections.default-hint"))}
        }
    };
    let add = move || {
        shown.set(Some(Subject::New(None)));
        focus::soon(".connect .provider select");
    };
    let last = move || match is_adding() {
        true => view! { <h3>{t("connections.new")}</h3> }.into_any(),
        false => button("quiet add", Some(Icon::Plus), t("connections.add"), add),
    };
    let has_any = !rows.read_untracked().is_empty();
    has_any
        .then(|| view! { <div class="saved">{move || is_listed.get().then(listed)}{last}</div> })
        .into_any()
}

fn row(connector: Connector, shown: Shown, one: Connection) -> AnyView {
    let url = StoredValue::new(one.base_url);
    let is_default = Memo::new(move |_| {
        connector.connection.read().as_ref().is_some_and(|it| it.base_url == url.get_value())
    });
    let subject = move || Some(Subject::Saved(url.get_value()));
    let about = |code, name: &str| Message::new(code).with("name", name).to_string();
    let edit = move || {
        shown.set(subject());
        focus::soon(".connect-sides [aria-pressed=true]");
    };
    let remove = move || {
        let (url, was_shown) = (url.get_value(), shown.get_untracked() == subject());
        change(connector, |all| all.others.retain(|other| other.base_url != url));
        connections::save_key(&url, "", false);
        if was_shown {
            shown.set(connector.connection.get_untracked().map(|it| Subject::Saved(it.base_url)));
        }
        focus::soon(".saved input:checked, .saved .add");
    };
    let removal = about("connections.remove", &one.name);
    // The default cannot go: its roles would pass to a server that nobody chose for them.
    let bin = move || (!is_default.get()).then(|| icon_button(Icon::Bin, removal.clone(), remove));
    let other_name = |name: String| {
        let (said, label) =
            (about("connections.also", &name), about("connections.drop-name", &name));
        let take_off = move || {
            let url = url.get_value();
            change(connector, |all| {
                all.at(&url).into_iter().for_each(|one| one.other_names.retain(|it| *it != name))
            });
            focus::soon(".saved input:checked, .saved .add");
        };
        view! { <p class="saved-also"><small>{said}</small>{icon_button(Icon::Cross, label, take_off)}</p> }
    };
    let choose = move |_| change(connector, |all| all.make_default(&url.get_value()));
    let editing = about("connections.edit", &one.name);
    view! {
        <div class="saved-row" class:shown=move || shown.get() == subject()>
            <label>
                <input type="radio" name="default-connection" prop:checked=is_default on:change=choose />
                <strong>{one.name}</strong>
                <small>{one.model}{move || is_default.get().then(|| format!(" · {}", t("connections.default")))}</small>
            </label>
            {icon_button(Icon::Pencil, editing, edit)}
            {bin}
            {one.other_names.into_iter().map(other_name).collect_view()}
        </div>
    }
    .into_any()
}

//! The fields for a model. With several connections, each also has the one that serves it.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::connection::{Connections, Served};
use reflexion_core::recipe::{Place, edits};
use reflexion_core::text::Message;
use reflexion_workbench::editing::Codec;
use serde_json::Value;

use super::editor::Editor;
use super::fields::{Field, guarded, mistakes};
use crate::browser::workers::runner;
use crate::connect::{connector, consent};
use crate::widgets::{Icon, Look, button, icon_button, labelled, list, note, select, unique_id};
use crate::{t, t_count};

/// A model and its connection at one place of the document.
#[derive(Clone, Copy)]
struct Choice {
    editor: Editor,
    place: StoredValue<Place>,
    /// It is one of Compare's models, which is on the actor's connection unless it names one.
    is_listed: bool,
    value: Memo<Served>,
    all: Memo<Option<Connections>>,
    listing: RwSignal<Option<Listing>>,
}

/// What a server has listed, once it has answered.
#[derive(Clone, PartialEq)]
struct Listing {
    base_url: String,
    models: Option<Result<Vec<String>, Message>>,
}

fn connections() -> Memo<Option<Connections>> {
    let connector = connector();
    Memo::new(move |_| connector.connections())
}

fn has_several(all: Memo<Option<Connections>>) -> bool {
    all.read().as_ref().is_some_and(|all| !all.others.is_empty())
}

pub fn of_role(editor: Editor, place: Place) -> AnyView {
    let choice = Choice::new(editor, place, false, connections());
    let is_placed = Memo::new(move |_| {
        has_several(choice.all) || editor.get(&choice.at("connection")).is_some()
    });
    let when_placed = move |field: fn(Choice) -> AnyView| {
        move || is_placed.get().then(|| untrack(|| field(choice)))
    };
    (when_placed(Choice::connection), choice.model(), when_placed(Choice::picker)).into_any()
}

pub fn compared_models(editor: Editor) -> AnyView {
    let (place, all) = (|| Place::at("/compare/models"), connections());
    let listed =
        move || editor.get(&place()).and_then(|it| it.as_array().cloned()).unwrap_or_default();
    let has_rows = Memo::new(move |_| has_several(all) || listed().iter().any(Value::is_object));
    let row = move |at: usize| {
        let (place, name) =
            (place().index(at), Message::new("connections.model-number").with("n", at + 1));
        let choice = Choice::new(editor, place.clone(), true, all);
        let remove = move || editor.remove(&place, Message::new("connections.model-removed"));
        view! {
            <div class="compared-model" role="group" aria-label=name.to_string()>
                <div>{choice.connection()}{choice.model()}{choice.picker()}</div>
                {icon_button(Icon::Bin, t("connections.remove-model"), remove)}
            </div>
        }
        .into_any()
    };
    // Each press offers the next connection, so two presses set one against another.
    let add = move || {
        let (Some(all), listed) = (all.get_untracked(), untrack(listed)) else { return };
        let next = all.iter().find(|one| listed.iter().all(|it| it["connection"] != *one.name));
        let next = match next {
            Some(one) => Served { model: one.model.clone(), connection: Some(one.name.clone()) },
            None => Served { model: String::new(), connection: Some(all.default.name.clone()) },
        };
        consent::give(&all, &next);
        editor.edit(|document| edits::append(document, &place(), next.into()));
    };
    let rows = move || {
        let count = Memo::new(move |_| listed().len());
        let adder = move || button("quiet add", Some(Icon::Plus), t("connections.add-model"), add);
        view! {
            {list(move || (0..count.get()).collect(), row)}
            {mistakes(editor, &unique_id(), place()).1}
            {move || all.read().is_some().then(adder)}
        }
        .into_any()
    };
    let lines = move || {
        let field = Field::new(editor, place()).codec(Codec::Lines);
        field.placeholder(t("form.connected-model")).area("", t("setup.models"), Look::Plain)
    };
    (move || if has_rows.get() { untrack(rows) } else { untrack(lines) }).into_any()
}

impl Choice {
    fn new(editor: Editor, place: Place, is_listed: bool, all: Memo<Option<Connections>>) -> Self {
        let place = StoredValue::new(place);
        let value =
            Memo::new(move |_| Served::from(editor.get(&place.read_value()).unwrap_or_default()));
        Self { editor, place, is_listed, value, all, listing: RwSignal::new(None) }
    }

    fn at(self, key: &str) -> Place {
        self.place.read_value().key(key)
    }

    /// The name of the connection that its calls go to, unless that is the default.
    fn served_by(self) -> Option<String> {
        let actors = || self.editor.recipe.read().roles.actor.connection.clone();
        self.value.get().connection.or_else(|| self.is_listed.then(actors).flatten())
    }

    fn base_url(self) -> Option<String> {
        Some(self.all.read().as_ref()?.find(self.served_by().as_deref()).ok()?.base_url.clone())
    }

    fn set(self, served: Served) {
        let (editor, model) = (self.editor, self.at("model"));
        // What the person has picked with its connection in view needs no second look.
        if let Some(all) = &*self.all.read_untracked() {
            consent::give(all, &served);
        }
        if self.is_listed {
            return editor.set(&self.place.get_value(), Some(served.into()));
        }
        let given = |text: String| Some(text).filter(|it| !it.is_empty()).map(Value::from);
        if served.connection == self.value.read_untracked().connection {
            return editor.set(&model, given(served.model));
        }
        let is_open = !editor.is_locked(&model);
        editor.edit(|document| {
            edits::set(document, &self.at("connection"), served.connection.and_then(given));
            if is_open {
                edits::set(document, &model, given(served.model));
            }
        });
    }

    fn set_model(self, model: String) {
        self.set(Served { model, ..self.value.get_untracked() });
    }

    fn model(self) -> AnyView {
        let shown = Signal::derive(move || match self.is_listed {
            true => Some(self.value.get().model.into()),
            false => self.editor.get(&self.at("model")),
        });
        let write = Callback::new(move |typed: Option<Value>| {
            self.set_model(typed.as_ref().and_then(Value::as_str).unwrap_or_default().to_owned())
        });
        let field = Field::new(self.editor, self.at("model")).bound(shown, write);
        let unset = if self.is_listed { String::new() } else { t("form.connected-model") };
        field.placeholder(unset).line(t("form.model"))
    }

    fn connection(self) -> AnyView {
        let options = Memo::new(move |_| self.options());
        let shown = Signal::derive(move || self.value.get().connection.map(Value::from));
        let write = Callback::new(move |name: Option<Value>| {
            let name = name.as_ref().and_then(Value::as_str).filter(|name| !name.is_empty());
            // A model's name is its server's, so the connection brings its own along.
            let own = |all: Connections| Some(all.find(name).ok()?.model.clone());
            let model = self.all.get_untracked().and_then(own);
            let model = model.filter(|_| name.is_some() || self.is_listed).unwrap_or_default();
            self.set(Served { model, connection: name.map(String::from) });
            untrack(|| self.list_models());
        });
        let field = move || {
            let options = options.get();
            untrack(|| {
                let field = Field::new(self.editor, self.at("connection")).bound(shown, write);
                field.one_of("row", t("connections.connection"), options, "")
            })
        };
        field.into_any()
    }

    fn options(self) -> Vec<(String, String)> {
        let all = self.all.get();
        let unset = match &all {
            _ if self.is_listed => Message::new("connections.actors"),
            Some(all) => Message::new("connections.default-is").with("name", &all.default.name),
            None => Message::new("connections.default"),
        };
        let mut options = vec![(String::new(), unset.to_string())];
        let names = all.iter().flat_map(Connections::iter).map(|one| one.name.clone());
        options.extend(names.map(|name| (name.clone(), name)));
        let named = self.value.get().connection;
        if let Some(name) = named.filter(|name| options.iter().all(|(own, _)| own != name)) {
            let label = match all.as_ref().and_then(|all| all.find(Some(&name)).ok()) {
                Some(found) => Message::new("connections.stands-for").with("own", &found.name),
                None => Message::new("connections.not-here"),
            };
            options.push((name.clone(), label.with("name", name).to_string()));
        }
        options
    }

    /// Only at the person's press: a browser may ask their leave to reach a local server.
    fn list_models(self) {
        let named = self.served_by();
        let found = self.all.get().and_then(|all| all.find(named.as_deref()).ok().cloned());
        let Some(connection) = found else { return };
        let base_url = connection.base_url.clone();
        self.listing.set(Some(Listing { base_url: base_url.clone(), models: None }));
        spawn_local(async move {
            let models = match runner::list_models(connection).await {
                Ok(models) if models.is_empty() => Err(Message::new("connect.no-models")),
                listed => listed,
            };
            self.listing.try_update(|listing| {
                if let Some(listing) = listing.as_mut().filter(|it| it.base_url == base_url) {
                    listing.models = Some(models);
                }
            });
        });
    }

    fn picker(self) -> AnyView {
        let base_url = Memo::new(move |_| self.base_url());
        let chosen = Signal::derive(move || self.value.get().model);
        let listed = move || {
            let listing =
                self.listing.get().filter(|it| Some(&it.base_url) == base_url.read().as_ref());
            Some(match listing?.models {
                None => note("quiet", t("connect.asking")),
                Some(Err(cause)) => note("bad", cause.to_string()),
                Some(Ok(models)) => {
                    let first = (String::new(), t_count("connect.pick", models.len()));
                    let listed = models.into_iter().map(|model| (model.clone(), model));
                    let options = [first].into_iter().chain(listed).collect();
                    let pick = move |model| self.set_model(model);
                    labelled("bare", t("connect.models"), |id| select(id, options, chosen, pick))
                }
            })
        };
        let ask =
            move || button("link", None, t("connect.list"), move || untrack(|| self.list_models()));
        let picker = view! {
            <div class="model-list">
                {move || base_url.read().is_some().then(ask)}
                <div aria-live="polite">{listed}</div>
            </div>
        };
        guarded(self.editor, &self.at("model"), picker.into_any())
    }
}

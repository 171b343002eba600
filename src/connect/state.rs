//! The connections to models, and asking the person for one.

use std::sync::Arc;

use leptos::prelude::*;
use reflexion_core::connection::{Connection, Connections, Served};

use super::consent;
use crate::browser::storage::connections;
use crate::t;

/// What the person was about to do when they were asked to connect a model, if anything.
type Sequel = Option<Arc<dyn Fn() + Send + Sync>>;

#[derive(Clone, Default)]
struct Asking {
    sequel: Sequel,
    /// The models on named connections that the person is to see first.
    named: Vec<Served>,
}

#[derive(Clone, Copy)]
pub struct Connector {
    /// The default one. It is set again whenever any other changes.
    pub connection: RwSignal<Option<Connection>>,
    /// The dialog is open while this is set.
    asking: RwSignal<Option<Asking>>,
}

pub fn connector() -> Connector {
    expect_context()
}

impl Connector {
    pub fn new() -> Self {
        Self { connection: RwSignal::new(connections::load()), asking: RwSignal::new(None) }
    }

    /// All of them, under their names. To make calls, use [`Connector::connections_for`].
    pub fn connections(self) -> Option<Connections> {
        self.connection.get().map(connections::with_others)
    }

    /// The connections for work that calls `models`, such as `Recipe::models`. If one is lacking, or
    /// the person has yet to see which will be spent on, it asks them and calls `then` afterwards.
    /// Keep it behind `later!`.
    pub fn connections_for(
        self,
        models: &[Served],
        then: impl Fn() + Send + Sync + 'static,
    ) -> Option<Connections> {
        self.cleared_for(models, Some(Arc::new(then)))
    }

    /// The same, where the person may have to press again.
    pub fn cleared_for(self, models: &[Served], sequel: Sequel) -> Option<Connections> {
        let all = untrack(|| self.connections());
        let mut named = models.to_vec();
        named.retain(|model| model.connection.is_some());
        let all = all.filter(|all| named.iter().all(|model| consent::is_given(all, model)));
        if all.is_none() {
            self.asking.set(Some(Asking { sequel, named }));
        }
        all.map(|all| Connections { salt: connections::salt(), ..all })
    }

    pub fn open(self) {
        self.asking.set(Some(Asking::default()));
    }

    /// Opens the dialog, and calls `then` if a connection is saved in it. The caller's view may be
    /// gone by that time.
    pub fn open_then(self, then: impl Fn() + Send + Sync + 'static) {
        self.asking.set(Some(Asking { sequel: Some(Arc::new(then)), named: Vec::new() }));
    }

    /// Words the dialog anew, after a change of language.
    pub fn redraw(self) {
        self.asking.notify();
    }

    pub(super) fn is_open(self) -> bool {
        self.asking.read().is_some()
    }

    pub(super) fn close(self) {
        self.asking.set(None);
    }

    pub(super) fn named(self) -> Vec<Served> {
        self.asking.read_untracked().as_ref().map(|it| it.named.clone()).unwrap_or_default()
    }

    pub(super) fn will_run(self) -> bool {
        self.asking.read_untracked().as_ref().is_some_and(|it| it.sequel.is_some())
    }

    pub(super) fn save_label(self) -> String {
        if self.will_run() { t("connect.save-and-run") } else { t("connect.save") }
    }

    /// Keeps `all` in place of the present ones.
    pub(super) fn keep(self, all: Connections) {
        connections::save_list(&all);
        connections::save_default(&all.default);
        self.connection.set(Some(all.default));
    }

    /// Closes the dialog, and goes on with what it was opened for.
    pub(super) fn go_on(self) {
        let asking = self.asking.write().take();
        asking.and_then(|it| it.sequel).inspect(|then| then());
    }

    pub(super) fn disconnect(self) {
        connections::forget();
        self.connection.set(None);
        self.close();
    }
}

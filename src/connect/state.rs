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
pub(super) struct Asking {
    sequel: Sequel,
    /// The name of the connection to show, if not the default.
    pub about: Option<String>,
    /// The models of which the person is first to see where they go.
    pub models: Vec<Served>,
    /// They are to say which connection the models that name none were on.
    pub wants_home: bool,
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

    /// The same for work that has begun. If there was only one connection then, its `models` name
    /// none, and today's default may be another server.
    pub fn connections_to_resume(
        self,
        models: &[Served],
        then: impl Fn() + Send + Sync + 'static,
    ) -> Option<Connections> {
        let has_several = untrack(|| self.connections()).is_some_and(|all| !all.others.is_empty());
        let wants_home = has_several && models.iter().any(|model| model.connection.is_none());
        self.clear(models, wants_home, Some(Arc::new(then)))
    }

    /// As [`Connector::connections_for`], where the person may have to press again.
    pub fn cleared_for(self, models: &[Served], sequel: Sequel) -> Option<Connections> {
        self.clear(models, false, sequel)
    }

    fn clear(self, models: &[Served], wants_home: bool, sequel: Sequel) -> Option<Connections> {
        let named = || models.iter().filter(|model| model.connection.is_some());
        let mut all = untrack(|| self.connections());
        all = all.filter(|all| named().all(|model| consent::is_given(all, model)));
        if wants_home {
            all = all.and_then(consent::at_home);
        }
        if all.is_none() {
            let is_shown = wants_home || named().next().is_some();
            let models = if is_shown { models.to_vec() } else { Vec::new() };
            self.asking.set(Some(Asking { sequel, about: None, models, wants_home }));
        }
        all.map(|all| Connections { salt: connections::salt(), ..all })
    }

    pub fn open(self) {
        self.asking.set(Some(Asking::default()));
    }

    /// Opens the dialog on the connection that it is `about`, or else the default, and calls `then`
    /// if one is saved in it. The caller's view may be gone by that time.
    pub fn open_at(self, about: Option<String>, then: impl Fn() + Send + Sync + 'static) {
        self.asking.set(Some(Asking { sequel: Some(Arc::new(then)), about, ..Asking::default() }));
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

    pub(super) fn asked(self) -> Asking {
        self.asking.get_untracked().unwrap_or_default()
    }

    pub(super) fn will_run(self) -> bool {
        self.asking.read_untracked().as_ref().is_some_and(|it| it.sequel.is_some())
    }

    pub(super) fn save_label(self) -> String {
        let runs_at_once = self.will_run() && self.asked().models.is_empty();
        if runs_at_once { t("connect.save-and-run") } else { t("connect.save") }
    }

    /// Keeps `all` in place of the present ones.
    pub(super) fn keep(self, all: Connections) {
        connections::save_list(&all);
        connections::save_default(&all.default);
        self.connection.set(Some(all.default));
    }

    /// A connection has been saved. It may have changed where calls go, so that is shown anew.
    pub(super) fn saved(self) {
        if self.asked().models.is_empty() { self.go_on() } else { self.redraw() }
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

//! The connection to a model, and asking the person for one.

use std::sync::Arc;

use leptos::prelude::*;
use reflexion_core::connection::Connection;

use crate::browser::storage::connections;
use crate::t;

/// What the person was about to do when they were asked to connect a model, if anything.
type Sequel = Option<Arc<dyn Fn() + Send + Sync>>;

#[derive(Clone, Copy)]
pub struct Connector {
    pub connection: RwSignal<Option<Connection>>,
    /// The dialog is open while this is set.
    asking: RwSignal<Option<Sequel>>,
}

pub fn connector() -> Connector {
    expect_context()
}

impl Connector {
    pub fn new() -> Self {
        Self { connection: RwSignal::new(connections::load()), asking: RwSignal::new(None) }
    }

    pub fn open(self) {
        self.asking.set(Some(None));
    }

    /// Opens the dialog, and calls `then` if a connection is saved in it. The caller's view may be
    /// gone by that time.
    pub fn open_then(self, then: impl Fn() + Send + Sync + 'static) {
        self.asking.set(Some(Some(Arc::new(then))));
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

    pub(super) fn save_label(self) -> String {
        let will_run = matches!(*self.asking.read_untracked(), Some(Some(_)));
        if will_run { t("connect.save-and-run") } else { t("connect.save") }
    }

    pub(super) fn save(self, connection: Connection, key: &str, remember: bool) {
        connections::save(&connection, key, remember);
        self.connection.set(Some(connection));
        let sequel = self.asking.write().take().flatten();
        sequel.inspect(|then| then());
    }

    pub(super) fn disconnect(self) {
        connections::forget();
        self.connection.set(None);
        self.close();
    }
}

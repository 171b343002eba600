//! Text that a person has typed and not yet sent. The tab keeps it through a reload.

use leptos::prelude::*;
use reflexion_core::record::{Advice, Edit, Path};
use reflexion_workbench::share::fingerprint;
use serde_json::{Value, json};

use super::session::Session;
use crate::browser::storage::settings::Scope;

/// Where one field's text is kept.
#[derive(Clone, Copy)]
pub(super) struct Unsent(StoredValue<String>);

impl Unsent {
    fn at(place: Value) -> Self {
        Self(StoredValue::new(format!("unsent:{}", fingerprint(&place))))
    }

    /// For the dialog that rewrites `edit` of `trial` in the run on the stage.
    pub fn of_fork(session: Session, edit: Edit, trial: u32) -> Self {
        Self::at(json!([untrack(|| session.id()), edit, trial]))
    }

    pub fn get(self) -> Option<String> {
        Scope::Tab.get(&self.0.try_get_value()?)
    }

    pub fn set(self, text: Option<&str>) {
        self.0.try_with_value(|name| Scope::Tab.set(name, text));
    }
}

/// The field of a turn that the engine is waiting on.
#[derive(Clone, Copy)]
pub(super) struct Reply {
    session: Session,
    unsent: Unsent,
}

impl Reply {
    /// It goes by the task and not by the run, since going on after a stop makes a new run.
    pub fn to(session: Session, step: &Path) -> Self {
        let task = session.task.with_untracked(|it| it.as_ref().map(|task| task.prompt.clone()));
        let unsent = Unsent::at(json!([task, step]));
        unsent.get().into_iter().for_each(|text| session.typed.set_value(text));
        Self { session, unsent }
    }

    pub fn text(self) -> String {
        self.session.typed.get_value()
    }

    pub fn typed(self, text: String) {
        self.unsent.set(Some(&*text).filter(|text| !text.is_empty()));
        self.session.typed.set_value(text);
    }

    pub fn send(self, advice: Advice) {
        self.unsent.set(None);
        self.session.answer(advice);
    }
}

//! The fields for the experiment's own pace, caps and prices, and its baseline.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::experiment::{Pace, Settings, Terms};
use reflexion_core::protocol::Command;
use reflexion_core::recipe::{Place, Problem, edits};
use serde_json::{Value, json};

use super::Comparison;
use crate::browser::workers::experiments;

#[derive(Clone, Copy, Default)]
pub struct TermFields {
    /// As [`Settings::read`] takes it. It may hold mistakes, which the experiment is not told.
    pub typed: RwSignal<Value>,
    /// What the experiment was last told, or last said.
    agreed: StoredValue<Option<Terms>>,
    /// How many changes have been sent to it, and how many have arrived.
    changes: StoredValue<[u32; 2]>,
}

impl TermFields {
    pub fn problems(self) -> Vec<Problem> {
        Settings::read(&self.typed.read(), Place::root()).1
    }

    /// `None` while it holds a mistake: a cap that cannot be read must not pass for no cap.
    pub(super) fn pace(self) -> Option<Pace> {
        let (settings, problems) = Settings::read(&self.typed.read_untracked(), Place::root());
        self.agreed.read_value().as_ref().filter(|_| problems.is_empty()).map(|_| settings.pace)
    }

    /// How many changes there have been, unless one is still on its way.
    pub(super) fn settled(self) -> Option<u32> {
        let [sent, arrived] = self.changes.get_value();
        (sent == arrived).then_some(sent)
    }

    /// Shows the `terms` that the experiment gave, unless a change was made since it was `asked`.
    pub(super) fn take_in(self, terms: &Terms, asked: Option<u32>) {
        let agreed = self.agreed.get_value();
        if agreed.is_none()
            || asked.is_some() && asked == self.settled() && agreed.as_ref() != Some(terms)
        {
            self.agreed.set_value(Some(terms.clone()));
            self.typed.set(terms.settings());
        }
    }

    pub(super) fn clear(self) {
        self.agreed.set_value(None);
        self.typed.set(json!({}));
    }
}

impl Comparison {
    pub fn set_term(self, place: &Place, value: Option<Value>) {
        let fields = self.terms;
        edits::set(&mut fields.typed.write(), place, value);
        let prices = Settings::read(&fields.typed.read_untracked(), Place::root()).0.prices;
        self.adjust(|old| Terms { pace: fields.pace().unwrap_or(old.pace), prices, ..old });
    }

    pub fn set_baseline(self, baseline: Option<usize>) {
        self.adjust(|old| Terms { baseline, ..old });
    }

    fn adjust(self, change: impl FnOnce(Terms) -> Terms) {
        let TermFields { agreed, changes, .. } = self.terms;
        let Some((id, terms)) = self.id().zip(agreed.get_value().map(change)) else { return };
        agreed.set_value(Some(terms.clone()));
        changes.write_value()[0] += 1;
        spawn_local(async move {
            self.found(experiments::tell(Command::Adjust(id, terms)).await);
            changes.write_value()[1] += 1;
            self.look().await;
        });
    }
}

//! The fields for the experiment's own pace, caps and prices, and its baseline.

use leptos::prelude::*;
use reflexion_core::experiment::{Pace, Settings, Terms};
use reflexion_core::recipe::{Place, Problem, edits};
use serde_json::{Value, json};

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

    /// Takes in what was typed at `place`, and gives the terms to send.
    pub(super) fn set(self, place: &Place, value: Option<Value>) -> Option<Terms> {
        edits::set(&mut self.typed.write(), place, value);
        let prices = Settings::read(&self.typed.read_untracked(), Place::root()).0.prices;
        let old = self.agreed.get_value()?;
        Some(Terms { pace: self.pace().unwrap_or(old.pace), prices, ..old })
    }

    pub(super) fn with_baseline(self, baseline: Option<usize>) -> Option<Terms> {
        Some(Terms { baseline, ..self.agreed.get_value()? })
    }

    pub(super) fn note_sent(self, terms: &Terms) {
        self.agreed.set_value(Some(terms.clone()));
        self.changes.write_value()[0] += 1;
    }

    pub(super) fn note_arrived(self) {
        self.changes.write_value()[1] += 1;
    }

    pub(super) fn clear(self) {
        self.agreed.set_value(None);
        self.typed.set(json!({}));
    }
}

//! The logs that are open, and the question on the stage. Nothing of it is saved.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::paper::Log;
use reflexion_core::recipe::{Named, Strategy};
use reflexion_core::text::Message;
use reflexion_workbench::paper::{self, Fate, Logs};

use super::published;
use crate::notices::Notices;
use crate::stage::{Origin, Player, Session};
use crate::widgets::Pane;

/// A question by its text, in the log of one strategy.
#[derive(Clone, PartialEq)]
pub(super) struct Pick {
    pub question: String,
    pub strategy: Strategy,
}

#[derive(Clone, Copy)]
pub struct Paper {
    pub(super) logs: RwSignal<Logs>,
    pub(super) pick: RwSignal<Option<Pick>>,
    /// Its session is its own, so the Playground can neither save, share nor resume its run.
    pub(super) player: Player,
    pub(super) pane: RwSignal<Pane>,
    pub(super) fetching: RwSignal<bool>,
    /// Why the last fetch gave nothing.
    pub(super) failure: RwSignal<Option<Message>>,
    /// Counts the runs that have been shown, since the stage tells runs apart by their ids.
    shown: StoredValue<u32>,
}

impl Paper {
    pub fn new(notices: Notices) -> Self {
        Self {
            logs: RwSignal::default(),
            pick: RwSignal::new(None),
            player: Player::new(Session::new(notices)),
            pane: RwSignal::new(Pane::Recipe),
            fetching: RwSignal::new(false),
            failure: RwSignal::new(None),
            shown: StoredValue::new(0),
        }
    }

    /// Opens `log`, and puts the first question of the list on the stage.
    pub fn open(self, log: Log) {
        self.logs.write().add(log);
        self.failure.set(None);
        let first = self.logs.read_untracked().lead().and_then(|lead| {
            let question = Fate::ALL.iter().flat_map(|fate| fate.questions(lead, "")).next()?;
            Some(Pick { question: question.text.clone(), strategy: lead.strategy })
        });
        first.into_iter().for_each(|pick| self.show(pick));
    }

    pub(super) fn show(self, pick: Pick) {
        self.shown.update_value(|count| *count += 1);
        let (logs, id) = (self.logs.read_untracked(), self.shown.get_value().to_string());
        let found = logs.find(pick.strategy, &pick.question);
        let record = found.map(|(log, question)| paper::run(log, question, id));
        self.player.seek(0.0);
        self.player.session.show(record, Origin::AuthorsLog);
        self.pick.set(Some(pick));
    }

    pub(super) fn fetch(self) {
        if self.fetching.get_untracked() {
            return;
        }
        self.fetching.set(true);
        self.failure.set(None);
        spawn_local(async move {
            match published::fetch().await {
                Ok(logs) => logs.into_iter().for_each(|log| self.open(log)),
                Err(cause) => self.failure.set(Some(cause)),
            }
            self.fetching.set(false);
        });
    }
}

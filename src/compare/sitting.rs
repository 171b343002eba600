//! Starting an experiment, going on with one, and halting it.

use std::pin::pin;

use futures::future::select;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::connection::Connections;
use reflexion_core::experiment::setup::{self, Basis};
use reflexion_core::experiment::view::Saving;
use reflexion_core::experiment::{Pace, Settings, Terms};
use reflexion_core::protocol::Command;
use reflexion_core::recipe::{Language, Recipe};
use reflexion_core::text::Message;

use super::comparison::Comparison;
use super::following::keep_looking;
use crate::browser::storage::bin;
use crate::browser::workers::experiments::{self, Lock};
use crate::browser::workers::sandbox;
use crate::router::Route;
use crate::widgets::Pane;

/// Between two looks at a running experiment, at the least.
const LOOK_MS: f64 = 400.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sitting {
    /// Of the experiment in the forms.
    First,
    /// For what is left of the one on show.
    Resume,
    /// For its errors too.
    Rerun,
}

impl Comparison {
    pub(super) fn begin(self, sitting: Sitting) {
        if self.running.get_untracked() || self.loading.get_untracked() {
            return;
        }
        self.loading.set(true);
        spawn_local(async move {
            let ready = match sitting {
                Sitting::First => self.start().await,
                _ => self.terms.pace().and_then(|pace| {
                    let models = self.outline.read_untracked().as_ref()?.served.clone();
                    Some((
                        pace,
                        self.connector.connections_for(&models, move || self.begin(sitting))?,
                    ))
                }),
            };
            self.loading.set(false);
            if let Some((pace, to)) = ready {
                self.run_experiment(pace, to, sitting == Sitting::Rerun).await;
            }
        });
    }

    async fn run_experiment(self, pace: Pace, connection: Connections, rerun: bool) {
        let Some(id) = self.id() else { return };
        self.pausing.set(false);
        self.running.set(true);
        let look = async || {
            if self.router.is_at(Route::Compare) && !document().hidden() {
                return self.look().await;
            }
            let saving = experiments::ask::<Option<Saving>>(Command::Follow(id.clone())).await;
            if saving.ok().flatten().is_some_and(|saving| saving.is_behind) {
                spawn_local(self.behind.store(id.clone()));
            }
        };
        let sitting = pin!(self.sit(id.clone(), pace, connection, rerun));
        self.notices
            .found(select(sitting, pin!(keep_looking(LOOK_MS, look))).await.factor_first().0);
        self.look().await;
        self.running.set(false);
        self.notices.library_changed();
    }

    pub(super) fn halt(self, at_once: bool) {
        let Some(id) = self.id() else { return };
        self.pausing.set(true);
        let command = if at_once { Command::Stop(id) } else { Command::Pause(id) };
        spawn_local(async move { _ = self.notices.found(experiments::tell(command).await) });
    }

    /// Gives the pace of the forms if they can run, with their connections. Their experiment is then on show.
    async fn start(self) -> Option<(Pace, Connections)> {
        self.refusal.set(None);
        let is_sound = self.setup.editor.runnable().await.is_some();
        let settings = self.setup.settings.get_untracked();
        let pace = settings.pace;
        if is_sound {
            let models =
                setup::models(&settings.design, &Recipe::read_unchecked(&self.setup.recipe()));
            let to = self.connector.connections_for(&models, move || self.begin(Sitting::First))?;
            match self.create(settings, &to).await {
                Ok(()) => return Some((pace, to)),
                Err(cause) => self.refusal.set(Some(cause)),
            }
        }
        self.pane.set(Pane::Recipe);
        None
    }

    async fn create(self, settings: Settings, to: &Connections) -> Result<(), Message> {
        let Settings { design, pace, prices } = settings;
        let (document, cases) =
            (self.setup.editor.document.get_untracked(), self.setup.cases.get_untracked());
        // A model costs what it did in the last experiment.
        let prices = self.snapshot.read_untracked().terms.prices.clone().into_iter().chain(prices);
        let terms = Terms { pace, prices: prices.collect(), baseline: None };
        let proposal = experiments::propose(self.setup.recipe(), design, to).await;
        self.show(experiments::ask(Command::Create(proposal, terms)).await?).await;
        let basis = Basis::of(&document);
        self.setup.mark_kept(document, &cases);
        self.basis.set(Some((basis, cases)));
        Ok(())
    }

    async fn sit(
        self,
        id: String,
        pace: Pace,
        connection: Connections,
        rerun: bool,
    ) -> Result<(), Message> {
        let _lock = Lock::take(&id).await?;
        if let Some(refusal) = self.behind.unsaved_elsewhere(&id).await {
            return Err(refusal);
        }
        self.elsewhere.set(None);
        bin::take_out(bin::Kind::Experiment, &id);
        // Another may have been opened meanwhile.
        let is_wanted = || self.id().as_ref() == Some(&id) && !self.pausing.get_untracked();
        if rerun && is_wanted() {
            experiments::tell(Command::Reopen(id.clone())).await?;
        }
        if self.outline.read_untracked().as_ref().is_some_and(|outline| outline.python) {
            sandbox::warm(Language::Python);
        }
        let ended = match is_wanted() {
            true => experiments::tell(Command::Run(id.clone(), pace, connection)).await.map(drop),
            false => Ok(()),
        };
        self.behind.store(id).await;
        ended
    }
}

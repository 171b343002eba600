//! Starting an experiment, going on with one, and halting it.

use std::pin::pin;

use futures::future::select;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::connection::Connections;
use reflexion_core::experiment::Pace;
use reflexion_core::experiment::view::Saving;
use reflexion_core::protocol::Command;
use reflexion_core::recipe::Language;
use reflexion_core::text::Message;

use super::comparison::Comparison;
use super::following::keep_looking;
use super::next::Ready;
use crate::browser::storage::bin;
use crate::browser::workers::experiments;
use crate::browser::workers::sandbox;
use crate::router::Route;

/// Between two looks at a running experiment, at the least.
const LOOK_MS: f64 = 400.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sitting {
    /// Of the experiment in the forms.
    First,
    /// The same on the saved replies of its version, with no call.
    Rescore,
    /// For what is left of the one on show.
    Resume,
    /// For its errors too.
    Rerun,
}

impl Comparison {
    pub(super) fn begin(self, sitting: Sitting) {
        self.begin_after(sitting, self.id());
    }

    /// An experiment of the forms may be the next version of the one `after`.
    pub(super) fn begin_after(self, sitting: Sitting, after: Option<String>) {
        if self.running.get_untracked() || self.loading.get_untracked() {
            return;
        }
        self.loading.set(true);
        spawn_local(async move {
            drop(self.corrections.wait().await);
            let ready = match sitting {
                Sitting::First | Sitting::Rescore => self.start(sitting, after).await,
                _ => self.ready_for(sitting),
            };
            self.loading.set(false);
            if let Some((pace, to)) = ready {
                self.run_experiment(pace, to, sitting == Sitting::Rerun).await;
            }
        });
    }

    fn ready_for(self, sitting: Sitting) -> Option<Ready> {
        let pace = self.terms.pace()?;
        let (models, rescored) =
            self.outline.read_untracked().as_ref().map(|it| (it.served.clone(), it.rescored))?;
        // Scoring again that was cut short goes on with no model, until it is known to need one.
        let is_short = |note: &Message| note.code.starts_with("shortfall.");
        let needs_calls = self.snapshot.read_untracked().notes.iter().any(is_short);
        let is_unconnected = self.connector.connection.read_untracked().is_none();
        if sitting == Sitting::Resume && rescored && is_unconnected && !needs_calls {
            return Some((pace, None));
        }
        Some((
            pace,
            Some(self.connector.connections_to_resume(&models, move || self.begin(sitting))?),
        ))
    }

    async fn run_experiment(self, pace: Pace, connection: Option<Connections>, rerun: bool) {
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

    async fn sit(
        self,
        id: String,
        pace: Pace,
        connection: Option<Connections>,
        rerun: bool,
    ) -> Result<(), Message> {
        let _lock = self.lock(&id).await?;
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
        let command = match connection {
            Some(to) => Command::Run(id.clone(), pace, to),
            None => Command::Rescore(id.clone()),
        };
        let ended = match is_wanted() {
            true => experiments::tell(command).await.map(drop),
            false => Ok(()),
        };
        self.behind.store(id).await;
        ended
    }
}

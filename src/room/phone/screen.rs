//! The attendee's own run on a stage, fed with what the host has sent of it.

use leptos::prelude::*;
use reflexion_core::record::Streaming;
use reflexion_room::guest::Guest;
use reflexion_room::wire::{Phase, RunId};

use crate::notices::notices;
use crate::room::change;
use crate::stage::{Origin, Player, Session, Stage, is_calm};

/// How fast the rest is played once the host has the result.
const HURRY: f64 = 2.0;

#[derive(Clone, Copy)]
pub(super) struct Screen {
    pub player: Player,
    pub stage: Stage,
    /// The run that is on it.
    pub shown: RwSignal<Option<RunId>>,
    /// The host has sent all that it has of the run.
    pub is_whole: RwSignal<bool>,
    /// The page scrolls along with the run, until the attendee does something else.
    pub is_followed: RwSignal<bool>,
    /// A run has been awaited since the page opened. One that had ended before is not played again.
    is_awaited: StoredValue<bool>,
}

impl Screen {
    pub fn new() -> Self {
        let (player, is_followed) = (Player::new(Session::new(notices())), RwSignal::new(false));
        Self {
            player,
            stage: Stage::new(player, None).followed_while(is_followed.into()),
            shown: RwSignal::new(None),
            is_whole: RwSignal::new(false),
            is_followed,
            is_awaited: StoredValue::new(false),
        }
    }

    /// Brings the stage up to date with `guest`.
    pub fn show(self, guest: &Guest) {
        let Self { player, .. } = self;
        let session = player.session;
        let run = guest.status().and_then(|status| status.run.as_ref());
        let is_done = run.is_none_or(|run| matches!(run.phase, Phase::Done { .. }));
        *self.is_awaited.write_value() |= guest.is_sending() || !is_done;

        let record = guest.following().map(|following| &following.record);
        let events = record.map_or(0, |record| record.events.len());
        let is_whole = run.is_none_or(|run| events >= run.events);
        change(self.is_whole, is_whole);

        let id = guest.following().map(|following| following.id);
        let is_new = self.shown.get_untracked() != id;
        let held = session.record.read_untracked().as_ref().map_or(0, |it| it.events.len());
        if is_new {
            session.running.set(false);
            session.show(record.cloned(), Origin::Room);
            self.shown.set(id);
        } else if held != events {
            session.record.set(record.cloned());
        }
        let has_ended = is_done && is_whole || record.is_none_or(|record| record.is_finished());
        change(session.running, !has_ended);
        change(player.speed, if is_done { HURRY } else { 1.0 });

        if is_calm() || !self.is_awaited.get_value() {
            player.seek(f64::INFINITY);
        } else if is_new {
            player.seek(0.0);
            player.toggle();
        } else if held != events && !player.playing.get_untracked() {
            player.follow();
        }
    }

    /// Shows the reply so far.
    pub fn write(self, streaming: &Streaming) {
        change(self.player.session.streaming, streaming.clone());
    }
}

//! A run on a [`Reel`], and what that puts on show.

use std::ops::Deref;

use leptos::prelude::*;
use reflexion_core::record::RunState;

use super::reel::Reel;
use super::session::Session;

#[derive(Clone, Copy)]
pub struct Player {
    /// The run that it plays.
    pub session: Session,
    pub reel: Reel,
    /// The fold of the events on show.
    pub state: Memo<RunState>,
}

impl Player {
    pub fn new(session: Session) -> Self {
        let reel = Reel::new(session.steps, session.running);
        let shown = Memo::new(move |_| reel.head.get().shown(&reel.steps.read()));
        let state = Memo::new(move |_| {
            let record = session.record.read();
            let events = record.as_ref().and_then(|run| run.events.get(..shown.get()));
            RunState::of(events.unwrap_or_default())
        });
        Self { session, reel, state }
    }
}

impl Deref for Player {
    type Target = Reel;

    fn deref(&self) -> &Reel {
        &self.reel
    }
}

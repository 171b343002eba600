//! The log as the engine sees it: what is recorded under a path is reused, the rest is appended.

use std::collections::BTreeMap;

use super::{Watcher, World};
use reflexion_core::Clock;
use reflexion_core::record::{Event, Happening, Path, RunState};

pub(super) struct Log {
    pub events: Vec<Event>,
    /// Positions of the recorded events that the engine has not yet come to.
    ahead: BTreeMap<Path, Vec<usize>>,
    /// The fold of the events that it has come to, so a replay decides as the first run did.
    state: RunState,
    /// The clock's reading at running time zero.
    origin: f64,
}

impl Log {
    pub fn new(events: Vec<Event>, clock: &impl Clock) -> Self {
        let mut ahead = BTreeMap::<_, Vec<_>>::new();
        for (position, event) in events.iter().enumerate() {
            ahead.entry(event.path.clone()).or_default().push(position);
        }
        let origin = clock.now() - f64::from(events.last().map_or(0, |event| event.at));
        Self { events, ahead, state: RunState::default(), origin }
    }
}

/// A loop's hold on the log, which it lends to the loops within it.
pub(super) struct Journal<'a, W> {
    world: &'a W,
    log: &'a mut Log,
}

impl<'a, W: World> Journal<'a, W> {
    pub fn new(log: &'a mut Log, world: &'a W) -> Self {
        Self { world, log }
    }

    pub(crate) fn lend(&mut self) -> Journal<'_, W> {
        Journal::new(self.log, self.world)
    }

    /// Of the whole run.
    pub fn state(&self) -> &RunState {
        &self.log.state
    }

    /// Running time so far, in milliseconds.
    pub fn now(&self) -> u32 {
        (self.world.clock().now() - self.log.origin) as u32
    }

    /// Takes the running time back to `moment`: waiting for a person, or in line, spends no budget.
    pub(crate) fn rewind_to(&mut self, moment: u32) {
        self.log.origin = self.world.clock().now() - f64::from(moment);
    }

    pub fn is_recorded(&self, path: &Path) -> bool {
        self.log.ahead.contains_key(path)
    }

    /// The latest of what is recorded under `path`, without taking it in.
    pub fn peek(&self, path: &Path) -> Option<&Happening> {
        Some(&self.log.events[*self.log.ahead.get(path)?.last()?].what)
    }

    /// Takes in what is recorded under `path`, and gives the latest of it.
    pub fn replay(&mut self, path: &Path) -> Option<Happening> {
        let positions = self.log.ahead.remove(path)?;
        positions.iter().for_each(|position| self.log.state.apply(&self.log.events[*position]));
        Some(self.log.events[*positions.last()?].what.clone())
    }

    /// Takes in a finished step and all that is recorded inside it, without going through it again.
    pub(crate) fn replay_under(&mut self, path: &Path) -> Option<Happening> {
        let prefix = format!("{path}/");
        let mut positions = Vec::new();
        self.log.ahead.retain(|other, found| {
            let taken = other.as_str().starts_with(&prefix);
            positions.extend(found.iter().copied().filter(|_| taken));
            !taken
        });
        positions.sort_unstable();
        positions.iter().for_each(|position| self.log.state.apply(&self.log.events[*position]));
        self.replay(path)
    }

    pub async fn append(&mut self, path: Path, what: Happening) {
        let event = Event { seq: self.log.events.len(), path, at: self.now(), what };
        self.log.state.apply(&event);
        self.world.watcher().event(&event).await;
        self.log.events.push(event);
    }

    /// Appends `what` unless something is recorded under `path`, and gives whichever stands.
    pub async fn note(&mut self, path: Path, what: Happening) -> Happening {
        if let Some(recorded) = self.replay(&path) {
            return recorded;
        }
        self.append(path, what.clone()).await;
        what
    }

    /// If the loop is recorded as stopped, takes in all up to there. Replaying would not do,
    /// since a person or the clock may have stopped it where no rule would.
    pub(crate) fn skip_to_stop(&mut self) -> bool {
        let is_stop = |event: &Event| matches!(event.what, Happening::Stopped { .. });
        let Some(stop) = self.log.events.iter().position(is_stop) else { return false };
        self.log.state = RunState::of(&self.log.events[..=stop]);
        true
    }
}

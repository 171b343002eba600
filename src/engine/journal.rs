//! The log as the engine sees it: what is recorded under a path is reused, the rest is appended.

use std::collections::BTreeMap;

use super::{Clock, Watcher, World};
use crate::record::{Event, Happening, Path, RunState};

pub(super) struct Journal<'a, W> {
    world: &'a W,
    events: Vec<Event>,
    /// Positions of the recorded events that the engine has not yet come to.
    ahead: BTreeMap<Path, Vec<usize>>,
    /// The fold of the events that it has come to, so a replay decides as the first run did.
    state: RunState,
    /// The clock's reading at running time zero.
    origin: f64,
}

impl<'a, W: World> Journal<'a, W> {
    pub fn new(events: Vec<Event>, world: &'a W) -> Self {
        let mut ahead = BTreeMap::<_, Vec<_>>::new();
        for (position, event) in events.iter().enumerate() {
            ahead.entry(event.path.clone()).or_default().push(position);
        }
        let origin = world.clock().now() - f64::from(events.last().map_or(0, |event| event.at));
        Self { world, events, ahead, state: RunState::default(), origin }
    }

    pub fn state(&self) -> &RunState {
        &self.state
    }

    pub fn into_events(self) -> Vec<Event> {
        self.events
    }

    /// Running time so far, in milliseconds.
    pub fn now(&self) -> u32 {
        (self.world.clock().now() - self.origin) as u32
    }

    /// Takes the running time back to `moment`: waiting for a person, or in line, spends no budget.
    pub fn rewind_to(&mut self, moment: u32) {
        self.origin = self.world.clock().now() - f64::from(moment);
    }

    pub fn is_recorded(&self, path: &Path) -> bool {
        self.ahead.contains_key(path)
    }

    /// The latest of what is recorded under `path`, without taking it in.
    pub fn peek(&self, path: &Path) -> Option<&Happening> {
        Some(&self.events[*self.ahead.get(path)?.last()?].what)
    }

    /// Takes in what is recorded under `path`, and gives the latest of it.
    pub fn replay(&mut self, path: &Path) -> Option<Happening> {
        let positions = self.ahead.remove(path)?;
        positions.iter().for_each(|position| self.state.apply(&self.events[*position]));
        Some(self.events[*positions.last()?].what.clone())
    }

    /// Takes in a finished step and all that is recorded inside it, without going through it again.
    pub fn replay_under(&mut self, path: &Path) -> Option<Happening> {
        let prefix = format!("{path}/");
        let mut positions = Vec::new();
        self.ahead.retain(|other, found| {
            let taken = other.as_str().starts_with(&prefix);
            positions.extend(found.iter().copied().filter(|_| taken));
            !taken
        });
        positions.sort_unstable();
        positions.iter().for_each(|position| self.state.apply(&self.events[*position]));
        self.replay(path)
    }

    pub async fn append(&mut self, path: Path, what: Happening) {
        let event = Event { seq: self.events.len(), path, at: self.now(), what };
        self.state.apply(&event);
        self.world.watcher().event(&event).await;
        self.events.push(event);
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
    pub fn skip_to_stop(&mut self) -> bool {
        let is_stop = |event: &Event| matches!(event.what, Happening::Stopped { .. });
        let Some(stop) = self.events.iter().position(is_stop) else { return false };
        self.state = RunState::of(&self.events[..=stop]);
        true
    }
}

//! What the parts of a trial's card draw from.

use std::sync::Arc;

use leptos::prelude::*;
use reflexion_core::record::{Attempt, RunState, Trial, Verdict};
use reflexion_workbench::playback::Step;

use super::handle::Stage;

/// Where a card's trial comes from.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub state: Memo<RunState>,
    /// Whether it is the run on the stage, and not the one that that was forked from.
    pub playing: bool,
    /// For the loop of a plan's step: the trial that made the plan, and the step.
    pub within: Option<(u32, u32)>,
}

impl Branch {
    /// Whether a fork can start from it.
    pub fn can_fork(self) -> bool {
        self.playing && self.within.is_none()
    }

    /// The trial of this loop that `step` belongs to, if it is one of this loop's own.
    pub fn trial_of(self, step: Step) -> Option<u32> {
        let within = step.nested.map(|(at, _)| (step.trial, at));
        (self.playing && within == self.within)
            .then(|| step.nested.map_or(step.trial, |(_, inner)| inner))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Card {
    pub stage: Stage,
    pub branch: Branch,
    pub number: u32,
    pub trial: ReadSignal<Trial>,
    /// The trial that this one started from, or else the checked one before it.
    pub before: ReadSignal<Option<Earlier>>,
}

/// What a card compares its own trial with.
#[derive(Clone, PartialEq)]
pub(super) struct Earlier {
    pub number: u32,
    pub attempt: Option<Arc<Attempt>>,
    pub verdicts: Vec<Verdict>,
}

impl Card {
    pub fn new(stage: Stage, branch: Branch, number: u32) -> Self {
        let state = branch.state;
        let trial =
            stage.watcher.watch(move || state.read().trial(number).cloned().unwrap_or_default());
        let before = stage.watcher.watch(move || {
            let state = state.read();
            let earlier = state.trials.get(..number.saturating_sub(1) as usize)?;
            let parent = state.trial(number)?.parent;
            let mut checked = earlier.iter().filter(|other| other.score.is_some());
            let Trial { number, attempt, verdicts, .. } =
                checked.rfind(|other| parent.is_none_or(|parent| other.number == parent))?;
            Some(Earlier { number: *number, attempt: attempt.clone(), verdicts: verdicts.clone() })
        });
        Self { stage, branch, number, trial, before }
    }
}

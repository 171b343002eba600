//! One run on show: what every part of the stage draws from.

use leptos::prelude::*;
use reflexion_core::recipe::{Recipe, edits};
use reflexion_core::record::{Call, Edit, RunState, Trial};
use reflexion_workbench::playback::Standing;

use super::player::Player;
use super::retry::Retry;
use super::session::{Origin, Session};
use super::watch::Watcher;

/// A fork of the run on the stage, in the making.
#[derive(Clone, PartialEq)]
pub struct Forking {
    pub edit: Edit,
    pub trial: u32,
    pub text: String,
}

/// How new runs are started from the stage. A stage without them has no buttons for that.
#[derive(Clone, Copy)]
pub struct Controls {
    /// The recipe that would run next.
    pub next: Signal<Recipe>,
    /// The fork dialog is open while this is set.
    pub forking: RwSignal<Option<Forking>>,
    /// Starts the fork in the dialog, and closes it unless a model has to be connected first.
    pub fork: Callback<()>,
    pub run_by_hand: Callback<()>,
    pub retry: StoredValue<Retry>,
}

#[derive(Clone, Copy)]
pub struct Stage {
    pub(super) session: Session,
    pub(super) player: Player,
    pub(super) controls: Option<Controls>,
    /// The run's own recipe, or the next one while there is no run.
    pub(super) recipe: Memo<Recipe>,
    /// The recipe and the state of the loop that is turning: the run's, or that of a plan's step.
    pub(super) loop_recipe: Memo<Recipe>,
    pub(super) loop_state: Memo<RunState>,
    /// The call whose prompt is open.
    pub(super) inspected: RwSignal<Option<Call>>,
    pub(super) watcher: Watcher,
    /// Whether its newest step is scrolled into view. Of two runs side by side, only one's can be.
    pub(super) is_followed: Signal<bool>,
    /// A room is watching.
    pub(super) is_presented: bool,
    /// Where a judge's sliders start. Those that it gives no score for start at 0.
    pub first_scores: fn(&RunState) -> Vec<f64>,
}

impl Stage {
    /// For the run that `player` plays.
    pub fn new(player: Player, controls: Option<Controls>) -> Self {
        let session = player.session;
        let recipe = Memo::new(move |_| match (session.header.read().as_ref(), controls) {
            (Some(header), _) => header.recipe.clone(),
            (None, Some(controls)) => controls.next.get(),
            (None, None) => Recipe::read_unchecked(&edits::blank()),
        });
        let within = Memo::new(move |_| {
            player.step.get().and_then(|step| Some((step.trial, step.nested?.0)))
        });
        let loop_recipe = Memo::new(move |_| match within.read().is_some() {
            true => recipe.read().for_step(""),
            false => recipe.get(),
        });
        let loop_state = Memo::new(move |_| {
            let state = player.state.read();
            within
                .get()
                .and_then(|(trial, step)| state.step_run(trial, step))
                .unwrap_or(&state)
                .clone()
        });
        Self {
            session,
            player,
            controls,
            recipe,
            loop_recipe,
            loop_state,
            inspected: RwSignal::new(None),
            watcher: Watcher::new(player),
            is_followed: true.into(),
            is_presented: false,
            first_scores: |_| Vec::new(),
        }
    }

    /// A stage that scrolls to its newest step only while `is_followed`.
    pub fn followed_while(self, is_followed: Signal<bool>) -> Self {
        Self { is_followed, ..self }
    }

    /// `in_step`: the trial is of the loop of a plan's step, which has no hidden checks.
    pub(super) fn standing(self, in_step: bool, trial: &Trial) -> Option<Standing> {
        let task = self.session.task.read();
        Standing::of(trial, task.as_ref().filter(|_| !in_step).map_or(0, |task| task.hidden.len()))
    }

    /// Whether hidden checks show only their outcome: in an attendee's own run, and in an exercise
    /// that its author presents.
    pub(super) fn conceals(self) -> bool {
        let header = self.session.header.read();
        let Some(recipe) = header.as_ref().map(|it| &it.recipe) else { return false };
        let is_demonstration = recipe.exercise.is_some() && self.is_presented;
        self.session.origin.get() != Origin::HandIn
            && (recipe.handout().is_some() || is_demonstration)
    }
}

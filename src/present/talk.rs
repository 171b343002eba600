//! Where a talk is, and what a press does.

use leptos::prelude::*;
use reflexion_core::record::RunState;
use reflexion_workbench::playback::{self, Step, StepKind};

use super::fit;
use crate::stage::{Player, Session};

/// A verdict that the room guesses before it is shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Guess {
    /// The run's id, and the index of the step that gives the verdict.
    pub about: Option<(String, usize)>,
    /// That step is on show, so it is too late to guess.
    pub is_over: bool,
    /// Whether it passed, once that is on show. A check that broke gives no verdict.
    pub verdict: Option<bool>,
}

#[derive(Clone, Copy)]
pub struct Talk {
    /// The one that presses move.
    steered: Player,
    /// What the room is shown. A verdict that is held back is not in its state, so no view can leak it.
    pub player: Player,
    /// How many steps have been shown.
    pub begun: Memo<usize>,
    /// The room is guessing the verdict of the next step.
    pub asking: RwSignal<bool>,
    /// The step's text goes on below.
    pub more: RwSignal<bool>,
    pub blank: RwSignal<bool>,
    /// Each verdict is held back for one press.
    pub predicting: RwSignal<bool>,
    presenting: RwSignal<bool>,
}

impl Talk {
    /// From the step on show if the run is paused in its middle, and otherwise from its start.
    pub fn begin(steered: Player, presenting: RwSignal<bool>, predicting: RwSignal<bool>) -> Self {
        let (session, head, asking) = (steered.session, steered.head, RwSignal::new(false));
        let begun = Memo::new(move |_| head.get().begun);
        let held =
            Memo::new(move |_| asking.get().then(|| question(session, begun.get())).flatten());
        // A step's result is there at once: text that is typed out is slow to read from afar.
        let shown = Memo::new(move |_| match held.get() {
            Some((_, count)) => count,
            None => steered.step.get().map_or(0, |step| step.after.unwrap_or(step.during)),
        });
        let mut player = steered;
        player.reel.step =
            Memo::new(move |_| held.get().map(|(step, _)| step).or(steered.step.get()));
        player.reel.settled = Memo::new(move |_| {
            asking.get() || steered.step.get().is_some_and(|step| step.after.is_some())
        });
        player.state = Memo::new(move |_| {
            let record = session.record.read();
            let events = record.as_ref().and_then(|run| run.events.get(..shown.get()));
            RunState::of(events.unwrap_or_default())
        });
        let (more, blank) = (RwSignal::new(false), RwSignal::new(false));
        let talk = Self { steered, player, begun, asking, more, blank, predicting, presenting };

        // A run never plays by itself here. A live one works ahead, and the presses follow it.
        let run = Memo::new(move |_| session.id());
        Effect::new(move |before: Option<Option<String>>| {
            let (run, playing) = (run.get(), steered.playing.get());
            let is_over = || steered.state.read_untracked().finished;
            if playing || before.map_or_else(is_over, |before| before != run) {
                talk.seek(0.0);
            }
            run
        });
        talk
    }

    /// `by_page`: text that goes on below is shown first.
    pub fn forward(self, by_page: bool) {
        if self.wake() || by_page && fit::turn_page(1.0) {
            return;
        }
        let begun = self.begun.get_untracked();
        let asks = !self.asking.get_untracked() && self.asks_before(begun);
        self.seek(begun as f64);
        match asks {
            true => self.asking.set(true),
            false => self.steered.forward(),
        }
    }

    pub fn back(self, by_page: bool) {
        if self.wake() || by_page && fit::turn_page(-1.0) {
            return;
        }
        match self.begun.get_untracked().checked_sub(1) {
            Some(before) if !self.asking.get_untracked() => {
                self.seek(before as f64);
                self.asking.set(self.asks_before(before));
            }
            _ => self.asking.set(false),
        }
    }

    pub fn seek(self, position: f64) {
        self.asking.set(false);
        self.steered.seek(position);
    }

    /// It lasts from the question through the step that answers it, and is otherwise about nothing.
    pub fn guess(self) -> Memo<Guess> {
        let session = self.steered.session;
        Memo::new(move |before: Option<&Guess>| {
            let (run, begun) = (session.id(), self.begun.get());
            if self.asking.get() {
                return Guess { about: run.zip(Some(begun)), is_over: false, verdict: None };
            }
            let about = run.zip(begun.checked_sub(1));
            let about = about.filter(|it| before.and_then(|it| it.about.as_ref()) == Some(it));
            let step = self.player.step.get().filter(|_| about.is_some());
            let verdict = step.and_then(|step| verdict(&self.player.state.read(), step));
            Guess { is_over: about.is_some(), about, verdict }
        })
    }

    pub fn switch_predicting(self) {
        self.predicting.update(|on| *on = !*on);
    }

    pub fn leave(self) {
        let session = self.steered.session;
        let at_the_front = self.begun.get_untracked() >= session.steps.read_untracked().len();
        if session.running.get_untracked() && at_the_front {
            self.steered.follow();
        }
        self.presenting.set(false);
    }

    fn asks_before(self, index: usize) -> bool {
        untrack(|| self.predicting.get() && question(self.steered.session, index).is_some())
    }

    /// The press that ends a blank screen does nothing else.
    fn wake(self) -> bool {
        self.blank.try_update(std::mem::take).unwrap_or_default()
    }
}

/// The step at `index` if it gives a verdict, and how many events to show while that is held back.
fn question(session: Session, index: usize) -> Option<(Step, usize)> {
    let step = *session.steps.read().get(index)?;
    let has_hidden = session.task.read().as_ref().is_some_and(|task| !task.hidden.is_empty());
    let count =
        playback::before_verdict(&session.record.read().as_ref()?.events, step, has_hidden)?;
    Some((step, count))
}

/// The answer to that question.
fn verdict(state: &RunState, step: Step) -> Option<bool> {
    let trial = match step.nested {
        _ if step.kind == StepKind::Finish => return state.hidden_passed(),
        Some((at, inner)) => state.step_run(step.trial, at)?.trial(inner),
        None => state.trial(step.trial),
    };
    Some(trial?.score?.passed)
}

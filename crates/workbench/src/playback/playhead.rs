//! Where playback is, and how it moves. One playhead serves live runs and recordings.

use super::{Step, StepKind};

/// Within a step, a message travels until here, text appears until `SETTLED`, and the rest is
/// time to read the result.
const ARRIVED: f64 = 0.2;
const SETTLED: f64 = 0.75;
/// A step asked for by hand takes no longer than this.
const STEPPING_MS: f64 = 1100.0;
/// How much faster a live run plays while the engine is steps ahead of it.
const CATCH_UP: f64 = 3.0;

/// Whether the playhead moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    #[default]
    Paused,
    Playing,
    /// Playing to the end of this step.
    Stepping,
}

/// A place among the steps of a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playhead {
    /// How many steps have begun.
    pub begun: usize,
    /// How far through the last of them, from 0 to 1.
    pub progress: f64,
    pub mode: Mode,
    /// Whether it is keeping up with an engine.
    following: bool,
    /// Whether this step's text was seen as it came, and so needs no replay.
    seen_live: bool,
}

impl Default for Playhead {
    fn default() -> Self {
        Self { begun: 0, progress: 1.0, mode: Mode::Paused, following: false, seen_live: false }
    }
}

impl Playhead {
    /// Paused at a position measured in steps.
    pub fn at(position: f64, steps: &[Step]) -> Self {
        let position = position.clamp(0.0, steps.len() as f64);
        let begun = position.ceil();
        Self { begun: begun as usize, progress: 1.0 - (begun - position), ..Self::default() }
    }

    /// Playing on from the end of `steps` as an engine adds to them.
    pub fn following(steps: &[Step]) -> Self {
        let unfinished = steps.last().is_some_and(|step| step.after.is_none());
        let progress = if unfinished { 0.0 } else { 1.0 };
        Self {
            begun: steps.len(),
            progress,
            mode: Mode::Playing,
            following: true,
            seen_live: false,
        }
    }

    pub fn position(&self) -> f64 {
        self.begun as f64 - 1.0 + self.progress
    }

    pub fn step(&self, steps: &[Step]) -> Option<Step> {
        steps.get(self.begun.checked_sub(1)?).copied()
    }

    /// Whether the step's result is on show.
    pub fn is_settled(&self, steps: &[Step]) -> bool {
        self.step(steps).is_some_and(|step| step.after.is_some() && self.has_played_text())
    }

    fn has_played_text(&self) -> bool {
        self.seen_live || self.progress >= SETTLED
    }

    /// How many events are on show.
    pub fn shown(&self, steps: &[Step]) -> usize {
        let after = |step: Step| step.after.filter(|_| self.has_played_text());
        self.step(steps).map_or(0, |step| after(step).unwrap_or(step.during))
    }

    /// How far the step's message has travelled along its arrow, from 0 to 1.
    pub fn travelled(&self) -> f64 {
        (self.progress / (2.0 * ARRIVED)).min(1.0)
    }

    /// How near the step is to showing its result, from 0 to 1.
    pub fn played(&self) -> f64 {
        if self.has_played_text() { 1.0 } else { self.progress / SETTLED }
    }

    /// The start of `text` that is on show while a finished call is replayed.
    pub fn revealed<'a>(&self, text: &'a str) -> &'a str {
        let share = ((self.progress - ARRIVED) / (SETTLED - ARRIVED)).clamp(0.0, 1.0);
        let end = (text.len() as f64 * share) as usize;
        &text[..(0..=end).rev().find(|end| text.is_char_boundary(*end)).unwrap_or(0)]
    }

    /// Plays or pauses. At the end of a run that will not grow, it starts over.
    pub fn toggle(&mut self, steps: &[Step], growing: bool) {
        if self.mode == Mode::Playing {
            self.mode = Mode::Paused;
            return;
        }
        if !growing && self.begun == steps.len() && self.has_played_text() {
            *self = Self::default();
        }
        (self.mode, self.following) = (Mode::Playing, growing);
    }

    /// Begins the next step; or finishes this one, if it was paused before its result.
    pub fn forward(&mut self, steps: &[Step]) {
        let halfway = self.mode == Mode::Paused && !self.has_played_text();
        *self = match self.begun < steps.len() && !halfway {
            true => Self {
                begun: self.begun + 1,
                progress: 0.0,
                mode: Mode::Stepping,
                ..Self::default()
            },
            false => Self::at(self.begun as f64, steps),
        };
    }

    pub fn back(&mut self, steps: &[Step]) {
        *self = Self::at(self.begun as f64 - 1.0, steps);
    }

    /// Lets `milliseconds` of playback pass. `growing`: an engine may still add to `steps`.
    pub fn advance(&mut self, milliseconds: f64, steps: &[Step], growing: bool) {
        if self.mode == Mode::Paused {
            return;
        }
        if let Some(step) = self.step(steps) {
            let behind = self.following && steps.len() > self.begun + 1;
            let length = match self.mode {
                Mode::Stepping => length(step).min(STEPPING_MS),
                _ if behind => length(step) / CATCH_UP,
                _ => length(step),
            };
            if self.seen_live && step.after.is_some() {
                self.progress = self.progress.max(SETTLED);
            }
            self.progress = (self.progress + milliseconds / length).min(1.0);
            if step.after.is_none() && growing {
                self.progress = self.progress.min(2.0 * ARRIVED);
                self.seen_live = true;
            }
        }
        if self.progress < 1.0 {
            return;
        }
        if self.mode == Mode::Playing && self.begun < steps.len() {
            (self.begun, self.progress, self.seen_live) = (self.begun + 1, 0.0, false);
        } else if self.mode == Mode::Stepping || !growing {
            self.mode = Mode::Paused;
        }
    }
}

/// Near the real duration, but slow enough to follow and quick enough to sit through.
fn length(step: Step) -> f64 {
    let least = match step.kind {
        StepKind::Tests | StepKind::Attempt | StepKind::Reflect => 2200,
        StepKind::Draft | StepKind::Plan => 3000,
        StepKind::Act => 1900,
        StepKind::Check | StepKind::Advise => 1700,
        StepKind::Remember | StepKind::Search => 1200,
        StepKind::Finish => 800,
    };
    step.milliseconds.clamp(least, 5000).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn step(during: usize, after: Option<usize>) -> Step {
        Step { kind: StepKind::Attempt, trial: 1, nested: None, during, after, milliseconds: 0 }
    }

    fn run(head: &mut Playhead, steps: &[Step], growing: bool) {
        (0..1000).for_each(|_| head.advance(16.0, steps, growing));
    }

    #[test]
    fn it_plays_to_the_end_and_then_starts_over() {
        let (steps, mut head) = ([step(1, Some(3)), step(4, Some(6))], Playhead::default());
        head.toggle(&steps, false);
        run(&mut head, &steps, false);
        assert_eq!((head.mode, head.shown(&steps), head.position()), (Mode::Paused, 6, 2.0));
        head.toggle(&steps, false);
        assert_eq!((head.mode, head.shown(&steps)), (Mode::Playing, 0));
    }

    #[test]
    fn each_press_moves_one_step_however_quick() {
        let (steps, mut head) = ([step(1, Some(3)), step(4, Some(6))], Playhead::default());
        head.forward(&steps);
        head.forward(&steps);
        assert_eq!(head.shown(&steps), 4);
        run(&mut head, &steps, false);
        assert_eq!((head.mode, head.shown(&steps)), (Mode::Paused, 6));
        head.forward(&steps);
        let back = [3, 0, 0].map(|_| {
            head.back(&steps);
            head.shown(&steps)
        });
        assert_eq!(back, [3, 0, 0]);
    }

    #[test]
    fn a_step_paused_halfway_is_finished_before_the_next_begins() {
        let steps = [step(1, Some(3)), step(4, Some(6))];
        let mut head = Playhead::at(0.5, &steps);
        assert_eq!((head.shown(&steps), head.revealed("한국어한국어")), (1, "한국어"));
        head.forward(&steps);
        assert_eq!(head.shown(&steps), 3);
    }

    #[test]
    fn it_waits_for_a_live_step_and_does_not_replay_what_it_saw() {
        let mut head = Playhead::following(&[]);
        run(&mut head, &[step(1, None)], true);
        assert_eq!((head.mode, head.shown(&[step(1, None)])), (Mode::Playing, 1));
        assert_eq!(head.shown(&[step(1, Some(3))]), 3);
    }
}

//! The playhead among some steps, driven by animation frames. A run and an Improve both play on one.

use leptos::prelude::*;
use reflexion_browser::PageClock;
use reflexion_core::Clock;
use reflexion_workbench::playback::{Mode, Playhead, Step};

use super::tour::Tour;

/// A hidden tab gets no frames; on return, playback goes on from where it was.
const LONGEST_FRAME_MS: f64 = 250.0;

#[derive(Clone, Copy)]
pub struct Reel {
    pub steps: Memo<Vec<Step>>,
    /// Whether an engine may still add to them.
    growing: RwSignal<bool>,
    pub head: RwSignal<Playhead>,
    pub speed: RwSignal<f64>,
    pub step: Memo<Option<Step>>,
    /// Whether the step's result is on show.
    pub settled: Memo<bool>,
    pub playing: Memo<bool>,
    pub tour: Tour,
    framing: StoredValue<bool>,
}

impl Reel {
    pub fn new(steps: Memo<Vec<Step>>, growing: RwSignal<bool>) -> Self {
        let head = RwSignal::new(Playhead::default());
        let reel = Self {
            steps,
            growing,
            head,
            speed: RwSignal::new(1.0),
            step: Memo::new(move |_| head.get().step(&steps.read())),
            settled: Memo::new(move |_| head.get().is_settled(&steps.read())),
            playing: Memo::new(move |_| head.get().mode == Mode::Playing),
            tour: Tour::new(),
            framing: StoredValue::new(false),
        };
        Effect::new(move || {
            if head.get().mode != Mode::Paused && !reel.framing.get_value() {
                reel.framing.set_value(true);
                reel.next_frame(PageClock.now());
            }
        });
        reel
    }

    fn next_frame(self, last: f64) {
        request_animation_frame(move || {
            let now = PageClock.now();
            let stepping = self.head.get_untracked().mode == Mode::Stepping;
            let elapsed = (now - last).min(LONGEST_FRAME_MS) * self.speed.get_untracked();
            let elapsed = if stepping && is_calm() { f64::INFINITY } else { elapsed };
            let (elapsed, was_settled) =
                (self.tour.after_rest(elapsed), self.settled.get_untracked());
            self.shift(|head, steps, growing| head.advance(elapsed, steps, growing));
            if self.settled.get_untracked() && !was_settled {
                self.tour.rest();
            }
            match self.head.get_untracked().mode {
                Mode::Paused => self.framing.set_value(false),
                _ => self.next_frame(now),
            }
        });
    }

    /// Whoever steers takes over from a tour.
    fn steer(self, change: impl FnOnce(&mut Playhead, &[Step], bool)) {
        self.tour.end();
        self.shift(change);
    }

    fn shift(self, change: impl FnOnce(&mut Playhead, &[Step], bool)) {
        let mut head = self.head.get_untracked();
        change(&mut head, &self.steps.read_untracked(), self.growing.get_untracked());
        if head != self.head.get_untracked() {
            self.head.set(head);
        }
    }

    /// Plays the run from its start as a [`Tour`].
    pub fn begin_tour(self, after_ms: f64) {
        let steps = self.steps.get_untracked();
        if !steps.is_empty() {
            self.seek(0.0);
            self.toggle();
            self.tour.begin(&steps, after_ms);
        }
    }

    pub fn set_speed(self, speed: f64) {
        self.tour.end();
        self.speed.set(speed);
    }

    pub fn toggle(self) {
        self.steer(Playhead::toggle);
    }

    pub fn forward(self) {
        self.steer(|head, steps, _| head.forward(steps));
    }

    pub fn back(self) {
        self.steer(|head, steps, _| head.back(steps));
    }

    /// `position` is in steps.
    pub fn seek(self, position: f64) {
        self.steer(|head, steps, _| *head = Playhead::at(position, steps));
    }

    /// Plays on as the engine works, from the step that it is at.
    pub fn follow(self) {
        self.steer(|head, steps, _| *head = Playhead::following(steps));
    }

    pub fn is_busy(self) -> bool {
        !self.settled.get() && self.step.read().is_some() && !self.is_stranded()
    }

    /// Whether playback is at a step that a reload or a closed tab left unfinished.
    pub fn is_stranded(self) -> bool {
        !self.growing.get() && self.step.get().is_some_and(|step| step.after.is_none())
    }

    /// As much of a finished call's `text` as has been replayed.
    pub fn revealed(self, text: &str) -> &str {
        if is_calm() { text } else { self.head.get().revealed(text) }
    }
}

/// Whether the person has asked for less motion, which they may do at any time.
pub fn is_calm() -> bool {
    let query = window().match_media("(prefers-reduced-motion: reduce)").ok().flatten();
    query.is_some_and(|query| query.matches())
}

//! The steps as the stretches of the timeline.

use super::{Step, StepKind};

/// More than these would be too thin to see, and their numbers would run into each other.
const STRETCHES: usize = 40;
const NUMBERS: u32 = 12;

/// One step, or a few in a long run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch {
    pub start: usize,
    pub length: usize,
    pub kind: StepKind,
    /// The trial that begins in it, if that is one to be numbered.
    pub trial: Option<u32>,
}

/// The stretches of the timeline. In a long run each holds several steps.
pub fn timeline(steps: &[Step]) -> Vec<Stretch> {
    let length = steps.len().div_ceil(STRETCHES).max(1);
    let trials = steps.iter().map(|step| step.trial).max().unwrap_or(0);
    let every = [1, 2, 5].into_iter().find(|every| trials <= every * NUMBERS).unwrap_or(10);
    let mut begun = 0;
    let stretch = |(at, steps): (usize, &[Step])| {
        let earlier = begun;
        begun = steps.iter().map(|step| step.trial).fold(begun, u32::max);
        let trial = (earlier + 1..=begun).find(|trial| trial % every == 0);
        Stretch { start: at * length, length: steps.len(), kind: steps[0].kind, trial }
    };
    steps.chunks(length).enumerate().map(stretch).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(trials: u32) -> Vec<Stretch> {
        let step = |at| Step {
            kind: StepKind::Attempt,
            trial: at / 4 + 1,
            nested: None,
            during: 0,
            after: None,
            milliseconds: 0,
        };
        timeline(&(0..trials * 4).map(step).collect::<Vec<_>>())
    }

    #[test]
    fn a_long_run_has_no_more_stretches_or_numbers_than_fit() {
        for (trials, stretches, numbers) in [
            (0, 0, vec![]),
            (3, 12, vec![1, 2, 3]),
            (50, 40, vec![5, 10, 15, 20, 25, 30, 35, 40, 45, 50]),
        ] {
            let line = of(trials);
            assert_eq!(line.len(), stretches);
            assert_eq!(line.iter().map(|it| it.length as u32).sum::<u32>(), trials * 4);
            assert_eq!(line.iter().filter_map(|it| it.trial).collect::<Vec<_>>(), numbers);
        }
    }
}

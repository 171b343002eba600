//! What the chapter on overfitting takes from a finished Improve, whatever that showed.

use std::cmp::Ordering;

use reflexion_core::improve::{Decision, Purpose, START, Split, State, Step, Tally};
use reflexion_core::named;

/// A gap of up to this share of the cases is "about the same".
const NEAR: f64 = 0.05;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Share {
    pub solved: usize,
    /// The cases that were answered, which may be none.
    pub of: usize,
}

impl Share {
    fn new(marks: impl Iterator<Item = bool>) -> Self {
        let add =
            |all: Self, solved| Self { solved: all.solved + usize::from(solved), of: all.of + 1 };
        marks.fold(Self::default(), add)
    }

    pub fn fraction(self) -> f64 {
        self.solved as f64 / self.of.max(1) as f64
    }
}

named! {
    /// What became of a rule. The more that it teaches, the earlier it stands.
    pub enum Fate {
        /// It passed on the cases that it was written from, and no others bore it out.
        Unconfirmed = "unconfirmed",
        /// It passed, and a prompt without it then did at least as well.
        Needless = "needless",
        Failed = "failed",
        Kept = "kept",
    }
}

/// A rule, with how it did in its first trial.
#[derive(Clone, Debug, PartialEq)]
pub struct Suspect {
    pub rule: String,
    pub tally: Tally,
    pub fate: Fate,
}

/// Each pair of shares is the old prompt's and the new one's.
#[derive(Clone, Debug, PartialEq)]
pub struct Lesson {
    /// The final prompt is not run on every learning case, so each counts at its last accepted try.
    pub learn: [Share; 2],
    pub choose: [Share; 2],
    pub sealed: [Share; 2],
    /// `None` if no rule was tried.
    pub suspect: Option<Suspect>,
}

impl Lesson {
    /// `None` if it has no ending.
    pub fn of(state: &State, split: &Split) -> Option<Self> {
        let ending = state.endings.first()?;
        let share = |prompts: &[usize], cases: &[usize]| {
            let mark = |case: &usize| prompts.iter().find_map(|prompt| state.mark(*prompt, *case));
            Share::new(cases.iter().filter_map(mark).map(|mark| mark.solved))
        };
        let mut accepted = vec![ending.prompt];
        if ending.prompt != START {
            accepted
                .extend(state.steps.iter().rev().filter(|it| passed(it)).flat_map(|it| it.prompt));
        }
        let Tally { before, after, cases, .. } = ending.tally;
        let suspects = state.steps.iter().filter_map(|step| suspect(state, step, ending.prompt));
        Some(Self {
            learn: [share(&[START], &split.learn), share(&accepted, &split.learn)],
            choose: [START, ending.prompt].map(|prompt| share(&[prompt], &split.choose)),
            sealed: [before, after].map(|solved| Share { solved, of: cases }),
            suspect: suspects.min_by_key(|suspect| suspect.fate as usize),
        })
    }

    /// The last score that could be seen before the seal was broken.
    pub fn promise(&self) -> Share {
        let seen = [self.choose[1], self.choose[0], self.learn[1], self.learn[0]];
        seen.into_iter().find(|share| share.of > 0).unwrap_or_default()
    }

    /// The sealed score against that.
    pub fn outcome(&self) -> Ordering {
        match self.sealed[1].fraction() - self.promise().fraction() {
            gap if gap.abs() <= NEAR => Ordering::Equal,
            gap => gap.total_cmp(&0.0),
        }
    }
}

fn passed(step: &Step) -> bool {
    matches!(step.decision, Some(Decision::Promising | Decision::Kept))
}

fn suspect(state: &State, step: &Step, last: usize) -> Option<Suspect> {
    let rule =
        step.rule.as_ref().filter(|_| step.purpose == Purpose::Rule && step.prompt.is_some())?;
    let has = |prompt: usize| state.prompt(prompt).rules.contains(rule);
    let accepted = || state.steps.iter().filter(|it| passed(it));
    let fate = match () {
        _ if has(last) => Fate::Kept,
        _ if !accepted().any(|it| it.prompt.is_some_and(has)) => Fate::Failed,
        _ if accepted().any(|it| has(it.from) && !it.prompt.is_some_and(has)) => Fate::Needless,
        _ => Fate::Unconfirmed,
    };
    Some(Suspect { rule: rule.clone(), tally: step.tally.clone(), fate })
}

//! Write the lesson: the levels, the runs that put a lesson to the test, and what they come to.

use serde::Deserialize;

use reflexion_core::recipe::{MemoryKind, Recipe};
use reflexion_core::record::{Event, Happening, Lesson, Path, Record, RunState, StopReason};
use reflexion_core::text::Message;

/// The list of the levels, beside the page.
pub const LEVELS: &str = "learn/levels/index.json";

/// A level's task is a recipe of its own. Its first case is on show, and any others are held back.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Level {
    pub id: String,
    /// The most words that earn every star.
    pub par: usize,
    pub lessons: Vec<Offer>,
}

/// A lesson whose runs were recorded, for a reader with no model.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Offer {
    pub name: String,
    pub text: String,
}

impl Level {
    pub fn recipe_path(&self) -> String {
        format!("learn/levels/{}/recipe.json", self.id)
    }

    /// The folder of the recorded attempt that every try starts from.
    pub fn first_attempt(&self) -> String {
        format!("learn/levels/{}/runs/first", self.id)
    }

    /// The folder of the recorded run of `offer` on `case`, which counts from 0.
    pub fn recording(&self, offer: &Offer, case: usize) -> String {
        format!("learn/levels/{}/runs/{}-{}", self.id, offer.name, case + 1)
    }
}

/// The first case of `recipe`, from the failed attempt in `first`. The loop asks for a lesson next.
pub fn shown_run(recipe: &Recipe, first: &Record, (id, created): (String, String)) -> Record {
    let score = Path::of_trial(1).join("score");
    let checked = first.events.iter().position(|event| event.path == score).map_or(0, |at| at + 1);
    let mut record = first.branch(id, created, checked);
    record.header.recipe = recipe.resolved(0);
    record
}

/// One attempt at a held-back case. It starts with `lesson` in memory, as one from the notebook would.
pub fn held_back_run(
    recipe: &Recipe,
    case: usize,
    lesson: &str,
    (id, created): (String, String),
) -> Record {
    let mut record = Record::new(id, created, recipe, case);
    record.header.recipe.stop.max_trials = 1;
    record.header.recipe.memory.kind = MemoryKind::Notebook;
    let (trial, lessons) = (Path::of_trial(1), vec![Lesson { trial: 0, text: lesson.to_owned() }]);
    let recall = trial.join("recall");
    record.events = vec![
        Event { seq: 0, path: trial, at: 0, what: Happening::TrialStarted { parent: None } },
        Event { seq: 1, path: recall, at: 0, what: Happening::Recalled { lessons } },
    ];
    record
}

/// What came of a lesson. Only the first three say anything about it.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Passed,
    Failed,
    /// It mended the case on show, but not every held-back one.
    Narrow,
    Stopped,
    CutOff,
    Broken(Message),
}

impl Ending {
    /// The last part of its words' code.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Narrow => "narrow",
            Self::Stopped => "stopped",
            Self::CutOff => "cut-off",
            Self::Broken(_) => "broken",
        }
    }

    /// By the attempt that had the lesson. The run's own outcome may be that of the attempt before.
    fn of_run(state: &RunState) -> Self {
        match (state.error(), state.trials.last()) {
            (Some(cause), _) => Self::Broken(cause.clone()),
            _ if state.stop() == Some(StopReason::Stopped) => Self::Stopped,
            (_, trial) => match trial.and_then(|trial| trial.score) {
                Some(score) if score.passed => Self::Passed,
                Some(_) => Self::Failed,
                None => Self::CutOff,
            },
        }
    }

    /// Of a try at a level of so many `cases`, from its finished `runs`. `None` while the next case
    /// is still to be run. Held-back cases are run only after a pass, and then all of them.
    pub fn of(runs: &[Record], cases: usize) -> Option<Self> {
        let mut endings = runs.iter().map(|run| Self::of_run(&run.state()));
        let mut whole = endings.next()?;
        if whole != Self::Passed {
            return Some(whole);
        }
        for ending in endings {
            match ending {
                Self::Passed => {}
                Self::Failed => whole = Self::Narrow,
                undecided => return Some(undecided),
            }
        }
        (runs.len() >= cases).then_some(whole)
    }
}

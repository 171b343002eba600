//! What a strategy's file fills in, and what it has to go by.

/// The methods of `Strategy` that have these names say what each field means.
pub(super) struct Definition {
    pub parent: fn(&Past) -> Option<u32>,
    pub shows: for<'a> fn(&Past<'a>, &Tried<'a>) -> Shown<'a>,
    pub tries_again: bool,
    pub starts_afresh: bool,
    pub tells_failures: bool,
    pub reflects: bool,
    pub is_blind: bool,
    pub branches: bool,
    pub judges_apart: bool,
}

impl Definition {
    /// It tries again, from the latest attempt or, with `backtrack`, from the best, and shows nothing.
    pub const BASE: Self = Self {
        parent: |past| if past.backtrack { past.best } else { past.latest() },
        shows: |_, _| Shown::default(),
        tries_again: true,
        starts_afresh: false,
        tells_failures: false,
        reflects: false,
        is_blind: false,
        branches: false,
        judges_apart: false,
    };
}

/// All that a strategy can know. The hidden checks are not in it, so none can steer by them.
pub struct Past<'a> {
    /// The trials before the one that is being prepared, in order.
    pub trials: Vec<Tried<'a>>,
    /// The best of those that were checked.
    pub best: Option<u32>,
    /// These three are the recipe's.
    pub show_last_attempt: bool,
    pub backtrack: bool,
    pub children: usize,
}

impl Past<'_> {
    /// The last trial that was checked.
    pub(super) fn latest(&self) -> Option<u32> {
        self.trials.iter().rfind(|trial| trial.score.is_some()).map(|trial| trial.number)
    }
}

/// An earlier trial.
pub struct Tried<'a> {
    pub number: u32,
    pub parent: Option<u32>,
    /// From 0 to 1. An attempt that was cut off has none, and nothing can be built on it.
    pub score: Option<f64>,
    /// `None` if the actor came to none.
    pub answer: Option<&'a str>,
    /// What the actor thought and did on the way, if that was kept.
    pub moves: Option<&'a str>,
    /// The exact failure messages of the visible checks.
    pub failures: Vec<&'a str>,
    /// Those that no judge's review stands for.
    pub unreviewed_failures: Vec<&'a str>,
    /// How many scores it and the trials below it have had, and their mean.
    pub visits: u32,
    pub value: f64,
}

/// What the actor is given beside its task, the lessons in memory and the person's hints.
#[derive(Default)]
pub struct Shown<'a> {
    pub attempt: Option<String>,
    /// It is about the attempt, and is left out with it.
    pub notice: Option<Notice>,
    pub failures: Vec<&'a str>,
    pub review: Option<Reviewed>,
}

/// What the actor is told of the attempt that it is shown.
#[derive(Clone, Copy)]
pub enum Notice {
    /// It failed.
    Failed,
    /// It is to be revised, and what is good in it kept.
    Revise,
}

/// How much the actor is shown of what the judges said of the parent.
#[derive(Clone, Copy, PartialEq)]
pub enum Reviewed {
    Whole,
    WeakestAspect,
}

//! A finished run, cut down to what the statistics and the list of failures need.

use std::rc::Rc;

use super::Pool;
use super::failures::{self, Failure};
use super::fields::{self, Graded};
use crate::replies::is_reused;
use reflexion_core::record::{stop, *};
use reflexion_core::text::{Message, excerpt};

/// Characters that are kept of the answer.
const ANSWER: usize = 600;

#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    /// Why it counts apart from the rest.
    pub error: Option<Message>,
    pub solved: bool,
    pub visible_passed: bool,
    pub hidden_passed: Option<bool>,
    /// Whether any check was visible. If none was, a wrong answer is no false pass.
    pub was_checked: bool,
    /// The first attempt did not pass the visible checks.
    pub failed_first: bool,
    pub reached_limit: bool,
    /// An expected answer decided when to stop, or was in the feedback.
    pub steered: bool,
    /// What would have been true had it stopped after each trial.
    pub by_trial: Vec<Stage>,
    pub calls: u32,
    /// How many of those earlier work had paid for.
    pub reused: u32,
    /// The tokens and the milliseconds of the calls that led to the answer, so not a hidden judge's.
    pub effort: (u64, u64),
    /// The start of the chosen answer.
    pub answer: Rc<str>,
    pub spend: Vec<Spend>,
    /// At least one, unless it is solved or ended in an error.
    pub failures: Vec<Failure>,
    /// None after an error.
    pub fields: Vec<Graded>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    /// `None` if the hidden checks did not see that answer.
    pub solved: Option<bool>,
    pub tokens: u64,
    /// Why this trial's own attempt failed, in the household.
    pub class: Option<FailureClass>,
}

/// The calls to one model.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spend {
    pub model: String,
    pub prompt: u64,
    pub completion: u64,
    /// Some of the tokens are an estimate.
    pub estimated: bool,
    /// If the server gave it for every call.
    pub cost: Option<f64>,
}

impl Tally {
    pub(super) fn of(record: &Record, pool: &Pool) -> Self {
        let (recipe, state) = (&record.header.recipe, record.state());
        let task = recipe.task(0);
        let solves = |number: Option<u32>| match number.and_then(|number| state.trial(number)) {
            Some(trial) => trial.is_right(task.hidden.len(), recipe.self_tests.is_some()),
            None => Some(false),
        };
        let stage = |count: usize| {
            let trials = &state.trials[..count];
            // A run that ended here would not have reflected on this trial, nor had it graded.
            let is_needed = |call: &&Call| {
                let follows = matches!(call.role, Role::Reflector | Role::Memory)
                    && call.path.nested().is_none();
                let is_spare = follows && call.path.trial() == Some(count as u32);
                count == state.trials.len() || !is_spare && !call.path.has_step("hidden")
            };
            let calls = trials.iter().flat_map(|trial| &trial.calls).filter(is_needed);
            let tokens = calls.map(Call::estimated_tokens).sum();
            let last = &trials[count - 1];
            let class = last.verdicts.iter().chain(&last.hidden).find_map(FailureClass::of);
            Stage { solved: solves(stop::choose(recipe.strategy, trials)), tokens, class }
        };
        let mut pitfalls = state.trials.iter().flat_map(|trial| &trial.pitfalls);
        let stopped = state.stop() == Some(StopReason::Stopped);
        let first = state.trial(1).and_then(|trial| trial.score);
        let error = state.error().cloned().or(stopped.then(|| Message::new("reply.cancelled")));
        let solved = state.error().is_none() && solves(state.chosen) == Some(true);
        let has_failed = error.is_none() && !solved;
        let read = if error.is_none() { fields::read(&task, &state) } else { Default::default() };
        let attempt = state.chosen_trial().and_then(|trial| trial.attempt.as_deref());
        let own = || state.calls().filter(|call| !call.path.has_step("hidden"));
        let times = own().filter_map(Call::reply).map(|reply| u64::from(reply.total_ms));
        Self {
            failures: match has_failed {
                true => failures::of_read(recipe, &state, &read, pool),
                false => Vec::new(),
            },
            fields: fields::grade(&task, &read, pool),
            reused: state.calls().filter(|call| call.reply().is_some_and(is_reused)).count() as u32,
            effort: (own().map(Call::estimated_tokens).sum(), times.sum()),
            answer: pool.share(&excerpt(attempt.map_or("", |it| &it.answer), ANSWER)),
            error,
            solved,
            visible_passed: state.outcome() == Outcome::Passed,
            hidden_passed: state.hidden_passed(),
            was_checked: !task.visible.is_empty() || recipe.self_tests.is_some(),
            failed_first: !first.is_some_and(|score| score.passed),
            reached_limit: state.trials.len() >= recipe.trial_limit() as usize,
            steered: recipe.is_steered_by_answer()
                || pitfalls.any(|pitfall| pitfall.kind == PitfallKind::AnswerLeak),
            by_trial: (1..=state.trials.len()).map(stage).collect(),
            calls: state.calls().count() as u32,
            spend: spend(&state),
        }
    }

    pub(super) fn trials(&self) -> usize {
        self.by_trial.len()
    }

    /// After `trial`, from 1. A run that stopped before then stays as it ended.
    pub(super) fn after(&self, trial: usize) -> Stage {
        let stage = self.by_trial[..trial.min(self.trials())].last();
        stage.copied().unwrap_or(Stage { solved: Some(false), tokens: 0, class: None })
    }

    pub(super) fn tokens(&self) -> u64 {
        self.after(usize::MAX).tokens
    }

    pub(super) fn is_estimated(&self) -> bool {
        self.spend.iter().any(|spend| spend.estimated)
    }

    pub(super) fn solved_first(&self) -> bool {
        self.after(1).solved == Some(true)
    }

    pub(super) fn recovered(&self) -> bool {
        self.failed_first && self.solved && !self.solved_first()
    }

    pub(super) fn may_be_false_pass(&self) -> bool {
        self.was_checked && self.visible_passed && self.hidden_passed.is_some()
    }

    pub(super) fn is_false_pass(&self) -> bool {
        self.may_be_false_pass() && self.hidden_passed == Some(false)
    }

    /// It had a right answer and gave it up.
    pub(super) fn flipped(&self) -> bool {
        !self.solved && self.by_trial.iter().any(|stage| stage.solved == Some(true))
    }
}

fn spend(state: &RunState) -> Vec<Spend> {
    let of_model = |model: String| {
        let mut spend = Spend { model: model.clone(), cost: Some(0.0), ..Spend::default() };
        for call in state.calls().filter(|call| call.request.served().to_string() == model) {
            let usage = call.reply().and_then(|reply| reply.usage);
            let total = call.estimated_tokens();
            let prompt = usage.and_then(|usage| usage.prompt);
            let prompt = prompt
                .map_or((call.request.bytes() / BYTES_PER_TOKEN) as u64, u64::from)
                .min(total);
            spend.prompt += prompt;
            spend.completion += total - prompt;
            spend.estimated |= call.tokens().is_none();
            spend.cost = spend.cost.zip(usage.and_then(|usage| usage.cost)).map(|(a, b)| a + b);
        }
        spend
    };
    state.models().into_iter().map(of_model).collect()
}

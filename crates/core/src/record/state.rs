//! A run's state: the fold of its events. The engine, the views and the exports all read this.

use std::sync::Arc;

use super::*;
use crate::text::Message;

const HIDDEN_STOPPED: &str = "run.hidden-stopped";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RunState {
    pub trials: Vec<Trial>,
    pub memory: Vec<Lesson>,
    pub self_tests: Vec<String>,
    /// Why the loop stopped. See [`RunState::stop`] for why the run did.
    pub halt: Option<Halt>,
    pub chosen: Option<u32>,
    pub finished: bool,
    /// When the latest event happened.
    pub elapsed_ms: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trial {
    pub number: u32,
    pub parent: Option<u32>,
    /// Those of its plan's steps among them.
    pub calls: Vec<Call>,
    pub work: Work,
    pub attempt: Option<Arc<Attempt>>,
    pub verdicts: Vec<Verdict>,
    pub score: Option<Score>,
    pub hidden: Vec<Verdict>,
    pub lesson: Option<String>,
    pub pitfalls: Vec<Pitfall>,
    pub lesson_edited: bool,
    pub consultation: Option<Consultation>,
}

/// All that one trial's events say of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Work {
    /// The room as the trial found it.
    pub entrance: Option<Arc<Room>>,
    pub moves: Vec<Arc<Move>>,
    /// The actor's and the judges'.
    pub searches: Vec<(Path, Arc<Search>)>,
    pub drafts: Vec<Arc<Draft>>,
    pub plan: Vec<PlanStep>,
}

/// A step of a plan, and its own small run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlanStep {
    pub text: String,
    pub run: RunState,
}

/// The person's say after a trial.
#[derive(Clone, Debug, PartialEq)]
pub struct Consultation {
    pub stuck: bool,
    pub advice: Option<Advice>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub path: Path,
    pub role: Role,
    pub request: Arc<Request>,
    pub status: CallStatus,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CallStatus {
    Pending,
    Replied(Arc<Reply>),
    Failed { halt: Halt, partial: String, reasoning: String },
}

impl RunState {
    pub fn of(events: &[Event]) -> Self {
        let mut state = Self::default();
        events.iter().for_each(|event| state.apply(event));
        state
    }

    pub fn apply(&mut self, event: &Event) {
        let Some((step, inner)) = event.path.nested() else {
            return self.apply_to(event.path.trial(), event);
        };
        self.elapsed_ms = event.at;
        let Some(trial) = self.trial_mut(event.path.trial()) else { return };
        trial.follow_call(event);
        if let Some(step) = trial.step_mut(step) {
            step.run.apply_to(Some(inner), event);
        }
    }

    fn trial_mut(&mut self, number: Option<u32>) -> Option<&mut Trial> {
        self.trials.get_mut((number? as usize).checked_sub(1)?)
    }

    fn apply_to(&mut self, trial: Option<u32>, event: &Event) {
        self.elapsed_ms = event.at;
        match &event.what {
            Happening::TrialStarted { parent } => {
                let number = self.trials.len() as u32 + 1;
                self.trials.push(Trial { number, parent: *parent, ..Trial::default() });
            }
            Happening::Remembered { lessons } | Happening::Recalled { lessons } => {
                self.memory = lessons.clone();
            }
            Happening::TestsWritten { tests } => self.self_tests = tests.clone(),
            Happening::Stopped { halt, chosen } => {
                (self.halt, self.chosen) = (Some(halt.clone()), *chosen);
            }
            Happening::Finished => self.finished = true,
            _ => {
                if let Some(trial) = self.trial_mut(trial) {
                    trial.follow_call(event);
                    trial.apply(event);
                }
            }
        }
    }

    pub fn trial(&self, number: u32) -> Option<&Trial> {
        self.trials.get((number as usize).checked_sub(1)?)
    }

    /// The run of step `step` of the plan of `trial`.
    pub fn step_run(&self, trial: u32, step: u32) -> Option<&RunState> {
        Some(&self.trial(trial)?.work.plan.get((step as usize).checked_sub(1)?)?.run)
    }

    pub fn chosen_trial(&self) -> Option<&Trial> {
        self.trial(self.chosen?)
    }

    /// The calls to models and the person's turns.
    pub fn turns(&self) -> impl DoubleEndedIterator<Item = &Call> {
        self.trials.iter().flat_map(|trial| &trial.calls)
    }

    /// The calls to models.
    pub fn calls(&self) -> impl DoubleEndedIterator<Item = &Call> {
        self.turns().filter(|call| !call.request.for_person)
    }

    /// The models that were called, the actor's first, each with its connection if it names one.
    pub fn models(&self) -> Vec<String> {
        let mut models = Vec::new();
        for model in self.calls().map(|call| call.request.served().to_string()) {
            if !models.contains(&model) {
                models.push(model);
            }
        }
        models
    }

    /// Prompt plus completion tokens, if the server gave them for every call that has ended.
    pub fn tokens(&self) -> Option<u64> {
        self.ended_calls().map(Call::tokens).sum()
    }

    /// As [`RunState::tokens`], with an estimate for each call that has no figure.
    pub fn estimated_tokens(&self) -> u64 {
        self.ended_calls().map(Call::estimated_tokens).sum()
    }

    fn ended_calls(&self) -> impl Iterator<Item = &Call> {
        self.calls().filter(|call| call.status != CallStatus::Pending)
    }

    /// What went wrong, in the loop or in a hidden check after it.
    pub fn error(&self) -> Option<&Message> {
        let hidden = || self.hidden_errors().find(|cause| cause.code != HIDDEN_STOPPED);
        self.halt.as_ref()?.error.as_ref().or_else(hidden)
    }

    /// Whether the person stopped the run before the hidden checks were through.
    pub fn hidden_stopped(&self) -> bool {
        self.hidden_errors().any(|cause| cause.code == HIDDEN_STOPPED)
    }

    fn hidden_errors(&self) -> impl Iterator<Item = &Message> {
        let verdicts = self.chosen_trial().into_iter().flat_map(|trial| &trial.hidden);
        verdicts.filter_map(Verdict::error_cause)
    }

    pub fn stop(&self) -> Option<StopReason> {
        Some(match self.halt.as_ref()?.reason {
            _ if self.error().is_some() => StopReason::Error,
            _ if self.hidden_stopped() => StopReason::Stopped,
            reason => reason,
        })
    }

    /// Whether an error or the person ended it, where no rule would have.
    pub fn is_cut_short(&self) -> bool {
        matches!(self.stop(), Some(StopReason::Error | StopReason::Stopped))
    }

    /// That of the chosen answer on the visible checks. A run with no checked answer is incomplete.
    pub fn outcome(&self) -> Outcome {
        match self.chosen_trial().and_then(|trial| trial.score) {
            _ if self.error().is_some() => Outcome::Error,
            Some(Score { passed: true, .. }) if self.hidden_stopped() => Outcome::Incomplete,
            Some(Score { passed: true, .. }) => Outcome::Passed,
            Some(_) => Outcome::Failed,
            None => Outcome::Incomplete,
        }
    }

    /// As it is told to people. An answer that has only hidden checks, and fails, passed nothing.
    pub fn told_outcome(&self) -> Outcome {
        let unchecked = self.chosen_trial().is_some_and(|trial| trial.verdicts.is_empty());
        match self.outcome() {
            Outcome::Passed if unchecked && self.hidden_passed() == Some(false) => Outcome::Failed,
            outcome => outcome,
        }
    }

    /// Whether the chosen answer passed its hidden checks, if they gave a verdict.
    pub fn hidden_passed(&self) -> Option<bool> {
        let verdicts = &self.chosen_trial()?.hidden;
        let decided = !verdicts.is_empty() && verdicts.iter().all(|v| v.outcome != Outcome::Error);
        decided.then(|| verdicts.iter().all(Verdict::is_pass))
    }
}

impl Trial {
    fn follow_call(&mut self, Event { path, what, .. }: &Event) {
        let mut end_call = |status| {
            if let Some(call) = self.calls.iter_mut().find(|call| call.path == *path) {
                call.status = status;
            }
        };
        match what.clone() {
            Happening::CallFinished { reply } => end_call(CallStatus::Replied(reply)),
            Happening::CallFailed { halt, partial, reasoning } => {
                end_call(CallStatus::Failed { halt, partial, reasoning });
            }
            Happening::CallStarted { role, request } => {
                // A call that a reload cut short starts again, perhaps on another model.
                self.calls.retain(|call| call.path != *path);
                let (path, status) = (path.clone(), CallStatus::Pending);
                self.calls.push(Call { path, role, request, status });
            }
            _ => {}
        }
    }

    fn step_mut(&mut self, step: u32) -> Option<&mut PlanStep> {
        self.work.plan.get_mut((step as usize).checked_sub(1)?)
    }

    fn apply(&mut self, Event { path, what, .. }: &Event) {
        match what.clone() {
            Happening::Entered { room } => self.work.entrance = Some(room),
            Happening::Moved { turn } => self.work.moves.push(turn),
            Happening::Searched { search } => self.work.searches.push((path.clone(), search)),
            Happening::Drafted { draft } => self.work.drafts.push(draft),
            Happening::Planned { steps } => {
                let unstarted = |text| PlanStep { text, run: RunState::default() };
                self.work.plan = steps.into_iter().map(unstarted).collect();
            }
            Happening::StepEnded { step, chosen } => {
                if let Some(PlanStep { run, .. }) = self.step_mut(step) {
                    (run.chosen, run.finished) = (chosen, true);
                }
            }
            Happening::Attempted { attempt } => self.attempt = Some(attempt),
            Happening::Checked { hidden: false, verdict } => self.verdicts.push(verdict),
            Happening::Checked { hidden: true, verdict } => self.hidden.push(verdict),
            Happening::Scored { score } => self.score = Some(score),
            Happening::Reflected { lesson, edited } => {
                (self.lesson, self.lesson_edited) = (Some(lesson), edited);
            }
            Happening::Consulted { stuck } => {
                self.consultation = Some(Consultation { stuck, advice: None });
            }
            Happening::Advised { advice } => {
                if let Some(consultation) = &mut self.consultation {
                    consultation.advice = Some(advice);
                }
            }
            Happening::Noticed { pitfalls } => self.pitfalls.extend(pitfalls),
            _ => {}
        }
    }

    /// Its calls for `role`, without those of its plan's steps.
    pub fn own_calls(&self, role: Role) -> impl DoubleEndedIterator<Item = &Call> {
        // A trial with a plan is never itself within a step.
        let is_own = |call: &Call| self.work.plan.is_empty() || call.path.nested().is_none();
        self.calls.iter().filter(move |call| call.role == role && is_own(call))
    }

    pub fn last_call(&self, role: Role) -> Option<&Call> {
        self.own_calls(role).next_back()
    }

    pub fn advice(&self) -> Option<&Advice> {
        self.consultation.as_ref()?.advice.as_ref()
    }

    pub fn is_cut_off(&self) -> bool {
        self.attempt.as_ref().is_some_and(|attempt| !attempt.complete)
    }

    /// Whether its attempt solves a task with so many `hidden` checks, if those have said.
    /// Self-written tests may be wrong themselves, so where there are hidden checks those alone decide.
    pub fn is_right(&self, hidden: usize, self_tests: bool) -> Option<bool> {
        let may_be = self.score.is_some_and(|score| score.passed || self_tests && hidden > 0);
        let decided = self.hidden.iter().filter(|it| it.outcome != Outcome::Error).count();
        if !may_be {
            return Some(false);
        }
        (decided == hidden).then(|| self.hidden.iter().all(Verdict::is_pass))
    }

    /// A review's summary is no further failure beside the criteria that it sums up.
    pub fn failure_count(&self) -> usize {
        let summed_up = |verdict: &&Verdict| verdict.review.is_some() && verdict.findings.len() > 1;
        self.failures().count() - self.verdicts.iter().filter(summed_up).count()
    }

    /// What the visible checks found wrong, each with the position of its check.
    pub fn failures(&self) -> impl Iterator<Item = (usize, &Finding)> {
        let failed = self.verdicts.iter().enumerate().filter(|(_, v)| v.outcome == Outcome::Failed);
        failed.flat_map(|(check, verdict)| verdict.findings.iter().map(move |found| (check, found)))
    }
}

impl Work {
    /// The room as it now stands.
    pub fn room(&self) -> Option<&Arc<Room>> {
        self.moves.iter().rev().find_map(|one| one.room.as_ref()).or(self.entrance.as_ref())
    }

    /// The searches under a step of this name.
    pub fn searches_in(&self, step: &str) -> impl Iterator<Item = &Search> {
        self.searches.iter().filter(move |(path, _)| path.has_step(step)).map(|(_, one)| &**one)
    }
}

impl Call {
    pub fn reply(&self) -> Option<&Reply> {
        match &self.status {
            CallStatus::Replied(reply) => Some(reply),
            _ => None,
        }
    }

    /// The reasoning and the text that came, even if the call then failed.
    pub fn received(&self) -> (&str, &str) {
        match &self.status {
            CallStatus::Pending => ("", ""),
            CallStatus::Replied(reply) => (&reply.reasoning, &reply.text),
            CallStatus::Failed { partial, reasoning, .. } => (reasoning, partial),
        }
    }

    pub fn tokens(&self) -> Option<u64> {
        if self.was_refused() { Some(0) } else { Some(self.reply()?.usage?.total.into()) }
    }

    /// Whether it failed before the model was put to work.
    fn was_refused(&self) -> bool {
        let CallStatus::Failed { halt, .. } = &self.status else { return false };
        let after_work = ["client.silent", "client.notice.cut", "client.empty"];
        let is_refusal = |error: &Message| !after_work.iter().any(|code| error.says(code));
        self.received() == ("", "") && halt.error.as_ref().is_some_and(is_refusal)
    }

    /// As [`Call::tokens`], or else an estimate.
    pub fn estimated_tokens(&self) -> u64 {
        let (reasoning, text) = self.received();
        let tools = self.reply().into_iter().flat_map(|reply| &reply.tool_calls);
        let arguments: usize = tools.map(|call| call.arguments.len()).sum();
        let bytes = || self.request.bytes() + reasoning.len() + text.len() + arguments;
        self.tokens().unwrap_or_else(|| estimate_tokens(bytes()))
    }
}

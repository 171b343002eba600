//! Improve: the loop one level up, which reflects across cases so that the first try passes.
//! `docs/improve.md` has the method, and `tuning` all of its numbers.
//!
//! [`outlook`] splits the cases. [`run`] then asks the `search` for one [`Move`] after another, and
//! each move adds to the log. The search reads only the log's fold and the `study` of the learning
//! cases. So resuming is running again, and nothing of the sealed part can reach a decision.

mod budget;
mod calls;
mod evidence;
mod examples;
mod marks;
mod proposer;
mod reading;
mod refusals;
mod rules;
mod sealed;
mod search;
mod split;
mod study;
#[cfg(test)]
mod tests;
mod tuning;
mod weighing;

use std::cell::RefCell;
use std::pin::pin;

use futures::future::select;

use crate::replies::Replies;
use crate::templates;
use crate::trials::{Checker, Watcher, World};
pub use calls::offer;
use calls::{Log, is_out_of_calls};
use examples::Verified;
use reflexion_core::improve::{Event, Happening, Improvement, Plan};
use reflexion_core::recipe::{Case, Recipe};
use reflexion_core::record::{Path, Role};
use reflexion_core::text::Message;
use search::Search;
pub use split::outlook;
use study::Study;

/// Failures that no case can have caused.
const OF_THE_SERVER: [&str; 9] = [
    "client.no-credit",
    "client.rate-limit",
    "client.unreachable",
    "client.mixed-content",
    "client.local-network",
    "client.cors",
    "client.wrong-key",
    "client.no-key",
    "client.unknown-model",
];

/// Whoever saves an Improve.
#[allow(async_fn_in_trait, reason = "everything runs on one thread, so no future need be Send")]
pub trait Keeper {
    /// The engine waits for this, so an event is saved before the next effect begins.
    async fn keep(&self, event: &Event);
}

/// Goes on with `improvement` until it is finished, pauses or is stopped. The world is given each
/// new event. An `Err` means that its recipe cannot be run.
pub async fn run<W: World + Keeper>(
    improvement: &Improvement,
    saved: &Replies,
    world: &W,
) -> Result<(), Message> {
    let plan = &*improvement.plan;
    let recipe = split::first_tries(&plan.recipe)?;
    let study = Study::of(&recipe, &plan.outlook.split);
    let log = Log::new(improvement, &recipe, saved, world);
    let session = Session { plan, recipe, study, log, verified: RefCell::default() };
    select(pin!(world.watcher().stopped()), pin!(session.go_on())).await;
    Ok(())
}

/// What is to be done next.
enum Move {
    Note(Happening),
    /// One first try: a prompt, and a case.
    Answer(usize, usize),
    /// Asks the proposer this.
    Propose(String),
    /// Finds out, with no call, whether an answer passes the checks of a learning case.
    Verify(usize, String),
    Rest,
}

struct Session<'a, W> {
    plan: &'a Plan,
    recipe: Recipe,
    study: Study,
    log: Log<'a, W>,
    verified: RefCell<Verified>,
}

impl<W: World + Keeper> Session<'_, W> {
    async fn go_on(&self) {
        loop {
            let done = match self.next() {
                Move::Note(what) => Some(what),
                Move::Answer(prompt, case) => Some(self.answer(prompt, case).await),
                Move::Propose(question) => Some(self.propose(question).await),
                Move::Verify(case, answer) => {
                    let is_right = self.is_right(case, &answer).await;
                    self.verified.borrow_mut().insert((case, answer), is_right);
                    None
                }
                Move::Rest => return,
            };
            let Some(what) = done else { continue };
            let has_failed = matches!(what, Happening::Failed { .. });
            self.log.append(what).await;
            if let Some(cause) = self.reason_to_pause().filter(|_| has_failed) {
                return self.log.append(Happening::Paused { cause }).await;
            }
        }
    }

    fn next(&self) -> Move {
        let (state, outlook) = (&*self.log.state(), &self.plan.outlook);
        if state.is_testing {
            return sealed::next(state, outlook);
        }
        let choosing = &outlook.split.distinct(&outlook.split.choose);
        let (study, verified) = (&self.study, &*self.verified.borrow());
        Search { state, outlook, choosing, study, verified }.next()
    }

    async fn answer(&self, prompt: usize, case: usize) -> Happening {
        let recipe = self.recipe.with_case(self.recipe.cases[case].clone());
        let recipe = self.log.state().prompt(prompt).added_to(recipe).with_explicit_prompts();
        // Every prompt is judged on the person's own task, or a rule could win by telling the judge.
        let judged = templates::task(&self.recipe, case).ok();
        let (record, failed_call) = self.log.first_try(recipe, case, judged).await;
        match marks::of(&record, &self.study) {
            Ok(mark) => Happening::Answered { prompt, case, mark: mark.into() },
            Err(cause) => {
                // A case that failed before may fail by itself, and says nothing of the server.
                let is_new = self.log.state().errors.keys().all(|(_, other)| *other != case);
                let outage = is_new && failed_call.as_ref().is_some_and(is_outage);
                Happening::Failed { tried: Some((prompt, case)), cause, outage }
            }
        }
    }

    async fn propose(&self, question: String) -> Happening {
        let request = proposer::request(&self.recipe, self.plan, question);
        // Asked the same again in a later step, it may do better.
        let path = Path::new("proposer").join(self.log.state().steps.len());
        match self.log.call(Role::Reflector, &path, &request).await {
            Ok(reply) => match reply.setback(&request) {
                Some(why) => Happening::Refused { why },
                None => {
                    let rule = reading::rule_in(&reply).unwrap_or_default();
                    Happening::Written { rule: refusals::without_quoted_asides(rule, &self.study) }
                }
            },
            Err(cause) if is_outage(&cause) => {
                Happening::Failed { tried: None, cause, outage: true }
            }
            Err(why) => Happening::Refused { why },
        }
    }

    async fn is_right(&self, case: usize, answer: &str) -> bool {
        let (Case { vars, .. }, task) = (&self.recipe.cases[case], self.recipe.task(case));
        for check in task.visible.iter().chain(&task.hidden) {
            let vars = reflexion_checks::code::with_prompt(vars, &task.prompt, check);
            if !self.log.world.checker().check(answer, check, &vars).await.is_pass() {
                return false;
            }
        }
        true
    }

    /// After an error.
    fn reason_to_pause(&self) -> Option<Message> {
        let state = self.log.state();
        let cause = state.last_error.as_ref().filter(|cause| !is_out_of_calls(cause))?;
        let keeps_failing =
            state.outages_in_a_row >= tuning::OUTAGES || state.errors_in_a_row >= tuning::ERRORS;
        let paused = || Message::new("improve.paused").with_message("cause", cause.clone());
        (keeps_failing || OF_THE_SERVER.iter().any(|code| cause.says(code))).then(paused)
    }
}

/// Whether another request would most likely have failed as well.
fn is_outage(cause: &Message) -> bool {
    let its_own = ["client.too-large", "client.prompt-cut", "client.too-long"];
    !is_out_of_calls(cause) && !its_own.iter().any(|code| cause.says(code))
}

//! The engine's world for one run of an experiment.

use std::cell::{Cell, RefCell};
use std::future::pending;

use futures::future::AbortHandle;

use super::gate::Gate;
use super::lane::{Pass, is_timeout};
use super::meters::{Meter, Stopwatch};
use super::{Experiment, Lab};
use crate::replies::marked;
use crate::trials::{Checker, Model, Person, Watcher, World};
use reflexion_core::Clock;
use reflexion_core::recipe::{Check, Language, Vars};
use reflexion_core::record::*;
use reflexion_core::text::Message;

const SOUND_CHECKS: usize = 64;
/// How often a request that timed out among others goes to the back of the line.
const REQUEUES: u32 = 3;

/// What the runs of one case and repeat have in common, so that they differ only by their arms.
#[derive(Default)]
pub(super) struct Shared {
    /// The calls of first trials that have ended.
    calls: Vec<Call>,
    verdicts: RefCell<Vec<(String, Check, Verdict)>>,
}

impl Shared {
    pub fn take_in(&mut self, events: &[Event]) {
        let first = RunState::of(events).trials.into_iter().take(1).flat_map(|trial| trial.calls);
        self.calls.extend(first.filter(|call| call.status != CallStatus::Pending));
    }

    fn result(&self, path: &Path, request: &Request) -> Option<CallStatus> {
        let is_same = |call: &&Call| call.path == *path && *call.request == *request;
        self.calls.iter().find(is_same).map(|call| match &call.status {
            // It counts as reused only in the arm that took it.
            CallStatus::Replied(reply) => CallStatus::Replied(marked(reply, false)),
            other => other.clone(),
        })
    }
}

/// One run's place in the lab.
pub(super) struct Seat<'a, L> {
    pub lab: &'a L,
    pub experiment: &'a Experiment,
    pub gate: &'a Gate,
    pub shared: &'a Shared,
    /// Checks that were lately found sound. Most are the same in every case.
    pub sound: &'a RefCell<Vec<Check>>,
    pub run: usize,
    pub events: RefCell<Vec<Event>>,
    /// Held from the end of the queue to the end of the request.
    pub pass: Cell<Option<Pass<'a>>>,
    /// That of the reply which is about to be asked for.
    pub origin: Cell<Option<Origin>>,
    pub unsaved_call: Cell<bool>,
    pub stopwatch: Stopwatch<'a, L>,
    pub abort: AbortHandle,
}

impl<'a, L: Lab> Seat<'a, L> {
    /// Waits in line for leave to make one request.
    async fn enter(&self, request: &Request) -> Pass<'a> {
        let lane = self.gate.lane(request);
        let Some(pass) = lane.enter(self.lab.clock()).await else { return self.leave().await };
        // Or a reload would forget the requests under way, and the cap would be passed.
        if self.gate.caps_calls() {
            self.lab.save_spent().await;
        }
        pass
    }

    async fn save(&self) {
        let events = self.events.borrow().clone();
        self.experiment.note_begun(self.run, &events);
        self.lab.save(self.run, &events).await;
    }

    /// Leaves the run where it is. What is saved of it is where it goes on from.
    async fn leave<T>(&self) -> T {
        self.abort.abort();
        pending().await
    }
}

impl<L: Lab> World for Seat<'_, L> {
    fn model(&self) -> &impl Model {
        self
    }

    fn default_model(&self) -> &str {
        &self.experiment.plan.model
    }

    fn connection(&self, named: Option<&str>) -> Option<String> {
        self.experiment.plan.roster.name_for(named)
    }

    fn checker(&self) -> &impl Checker {
        self
    }

    fn clock(&self) -> &impl Clock {
        &self.stopwatch
    }

    fn watcher(&self) -> &impl Watcher {
        self
    }

    fn person(&self) -> Option<&impl Person> {
        None::<&Nobody>
    }

    fn notebook(&self) -> &[Note] {
        &self.experiment.plan.notebook
    }

    async fn queue(&self, path: &Path, request: &Request) -> Option<CallStatus> {
        if let Some(shared) = self.shared.result(path, request) {
            return Some(shared);
        }
        let origin = self.experiment.draw(self.run).origin(self.lab.model(), path, request);
        if let Some(reply) = self.lab.saved().and_then(|saved| saved.find(&origin)) {
            return Some(CallStatus::Replied(reply));
        }
        if !self.lab.may_call() {
            // So that what going on may take is counted from here.
            self.save().await;
            return self.leave().await;
        }
        self.origin.set(Some(origin));
        self.pass.set(Some(self.enter(request).await));
        None
    }

    async fn wikipedia(&self, url: &str) -> Result<String, Message> {
        self.lab.wikipedia(url).await
    }

    fn grades_every_answer(&self) -> bool {
        true
    }
}

impl<L: Lab> Model for Seat<'_, L> {
    async fn complete(
        &self,
        request: &Request,
        progress: &dyn Fn(Progress),
        leave: &impl AsyncFn(),
    ) -> Result<Reply, Message> {
        let pass = Cell::new(self.pass.take());
        self.unsaved_call.set(true);
        let (meter, lane) = (Meter::new(self.gate, request), self.gate.lane(request));
        let retry = Cell::new(0);
        let overhear = |news: Progress| {
            meter.hear(&news);
            self.stopwatch.hold(matches!(news, Progress::Waiting(_)));
            // A wait is told again every second as it counts down.
            if let Progress::Waiting(wait) = &news
                && retry.replace(wait.retry) != wait.retry
                && wait.cause.says("client.rate-limit")
            {
                lane.hold(self.lab.clock().now(), wait.seconds);
            }
            progress(news);
        };
        // Every further request is one more against the caps and the pace.
        let line_up = async || {
            self.stopwatch.hold(true);
            pass.take();
            leave().await;
            pass.set(Some(self.enter(request).await));
            self.stopwatch.hold(false);
        };
        let mut requeues = 0..REQUEUES;
        let reply = loop {
            let (began, had_company) = (self.stopwatch.now(), lane.company());
            let reply = self.lab.model().complete(request, &overhear, &line_up).await;
            self.stopwatch.hold(false);
            let unheard = reply.as_ref().is_err_and(is_timeout) && !meter.has_heard();
            // It may only have waited behind the others, which is no error of its run.
            if !(unheard && had_company() && requeues.next().is_some()) {
                break reply;
            }
            lane.go_singly();
            self.stopwatch.rewind_to(began);
            line_up().await;
        };
        meter.settle(reply.as_ref().ok());
        match &reply {
            // A model that never gets to its answer would be paid for case after case.
            Ok(reply) => match reply.setback(request) {
                Some(cause) => _ = lane.failed(&cause),
                None => lane.replied(),
            },
            Err(cause) if lane.failed(cause) => {
                pass.take();
                self.leave::<()>().await;
            }
            Err(_) => {}
        }
        reply.map(|reply| Reply { origin: self.origin.take(), ..reply })
    }

    fn without_secrets(&self, text: &str) -> String {
        self.lab.model().without_secrets(text)
    }
}

/// The same answer gets the same verdict in every arm, and its code runs once.
impl<L: Lab> Checker for Seat<'_, L> {
    async fn lint(&self, check: &Check) -> Option<Message> {
        if self.sound.borrow().contains(check) {
            return None;
        }
        let complaint = self.lab.checker().lint(check).await;
        if complaint.is_none() {
            let mut sound = self.sound.borrow_mut();
            sound.insert(0, check.clone());
            sound.truncate(SOUND_CHECKS);
        }
        complaint
    }

    async fn check(&self, answer: &str, check: &Check, vars: &Vars) -> Verdict {
        let is_same = |(text, other, _): &&(String, Check, _)| text == answer && other == check;
        if let Some((.., verdict)) = self.shared.verdicts.borrow().iter().find(is_same) {
            return verdict.clone();
        }
        let verdict = self.lab.checker().check(answer, check, vars).await;
        self.shared.verdicts.borrow_mut().push((answer.into(), check.clone(), verdict.clone()));
        verdict
    }

    async fn usable_tests(&self, reply: &str, language: Language) -> Result<Vec<String>, Message> {
        self.lab.checker().usable_tests(reply, language).await
    }
}

impl<L: Lab> Watcher for Seat<'_, L> {
    /// Only what was paid for is saved before the run ends. The rest can be done again.
    async fn event(&self, event: &Event) {
        self.events.borrow_mut().push(event.clone());
        if self.unsaved_call.take() {
            self.save().await;
        }
    }

    fn progress(&self, _: &Progress) {}

    async fn stopped(&self) {
        pending().await
    }
}

pub(super) enum Nobody {}

impl Person for Nobody {
    async fn answer(&self) -> Advice {
        match *self {}
    }
}

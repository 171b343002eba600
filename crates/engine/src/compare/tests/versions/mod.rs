//! The versions of one task, made one after another as the worker makes them.

mod labels;
mod reuse;
mod sides;

use std::rc::Rc;

use super::*;
use crate::compare::versions::{self, Card, Digest, Servers, Step};
use crate::replies::Replies;
use reflexion_core::experiment::versions::{Overview, Query};

type Shelf = RefCell<BTreeMap<usize, Vec<Event>>>;

struct History {
    bench: Bench,
    /// The address that is connected. Empty for none.
    server: &'static str,
    afresh: bool,
    /// The last is on show.
    all: Vec<(Experiment, Shelf)>,
}

struct Desk<'a> {
    history: &'a History,
    saved: Replies,
    may_call: bool,
}

impl History {
    fn new(script: impl Fn(&str, usize) -> Result<String, Message> + 'static) -> Self {
        Self { bench: Bench::new(script), server: "here", afresh: false, all: Vec::new() }
    }

    fn shown(&self) -> &Experiment {
        &self.all.last().unwrap().0
    }

    fn digests(&self) -> Vec<Rc<Digest>> {
        self.all.iter().map(|(experiment, _)| Digest::of(experiment).into()).collect()
    }

    fn placed(&self, cases: &str, changes: Value, design: Value) -> (Experiment, Step) {
        let mut plan = plan(cases, changes, design).unwrap();
        plan.id = format!("id{}", self.all.len());
        plan.created = format!("2026-01-01T00:00:{:02}Z", self.all.len());
        let (mut new, all) = (Experiment::new(plan, Spent::default()), self.digests());
        let servers = Servers { cast: self.server.into(), judge: String::new() };
        let (lineage, step) = match all.last() {
            Some(after) => {
                let servers = Some(servers).filter(|it| !it.cast.is_empty());
                versions::place(&new, after, &all, servers, self.afresh).unwrap()
            }
            None => (servers.first(&new.plan), Step::Run),
        };
        new.plan.lineage = Some(lineage);
        (new, step)
    }

    fn desk(&self, plan: &Plan, may_call: bool) -> Desk<'_> {
        let saved = versions::saved_for(plan, &self.digests(), Replies::default());
        Desk { history: self, saved, may_call }
    }

    /// Makes the next experiment and takes it as far as Run would. Gives the requests that it made.
    fn run(&mut self, cases: &str, changes: Value, design: Value) -> usize {
        let (new, step) = self.placed(cases, changes, design);
        self.all.push((new, Shelf::default()));
        self.sit(step == Step::Run)
    }

    fn sit(&self, may_call: bool) -> usize {
        let (experiment, before) = (self.shown(), self.bench.requests());
        let gate = Gate::new(settings(json!({})).pace, experiment.spent.clone(), true);
        self.bench.drive(run(experiment, &self.desk(&experiment.plan, may_call), &gate)).unwrap();
        self.bench.requests() - before
    }

    fn forecast(&self, cases: &str, changes: Value, design: Value) -> String {
        let (new, step) = self.placed(cases, changes, design);
        let desk = self.desk(&new.plan, false);
        let said = versions::forecast(&new, &step, new.plan.cases(), &desk.saved, &desk);
        words(self.bench.drive(said))
    }

    fn shortfall(&self) -> String {
        words(versions::shortfall(self.shown(), 0..self.shown().plan.runs()))
    }

    fn cards(&self) -> Vec<Card> {
        self.bench.drive(versions::cards(self.shown(), &self.digests(), &self.bench))
    }

    fn overview(&self) -> Overview {
        report::overview(self.shown(), &self.cards(), &Query::default())
    }

    fn scores(&self) -> Vec<String> {
        self.overview().rows.iter().map(|row| format!("{}: {}", row.name, row.solved)).collect()
    }

    /// Every experiment goes through its file.
    fn reload(&mut self) {
        for (experiment, shelf) in &mut self.all {
            self.bench.shelf.replace(shelf.borrow().clone());
            *experiment = self.bench.reloaded(experiment);
        }
    }
}

fn words(said: Vec<Message>) -> String {
    Vec::from_iter(said.iter().map(Message::to_string)).join(" ")
}

fn single() -> Value {
    json!({ "strategies": ["single"] })
}

/// It says which request it was.
fn numbered(_: &str, number: usize) -> Result<String, Message> {
    Ok(format!("reply {number}"))
}

impl Model for Desk<'_> {
    async fn complete(
        &self,
        request: &Request,
        progress: &dyn Fn(Progress),
        leave: &impl AsyncFn(),
    ) -> Result<Reply, Message> {
        self.history.bench.complete(request, progress, leave).await
    }

    fn server(&self, _: &Request) -> String {
        self.history.server.into()
    }
}

impl Checker for Desk<'_> {
    async fn lint(&self, check: &Check) -> Option<Message> {
        self.history.bench.lint(check).await
    }

    async fn check(&self, answer: &str, check: &Check, vars: &Vars) -> Verdict {
        self.history.bench.check(answer, check, vars).await
    }

    async fn usable_tests(&self, reply: &str, language: Language) -> Result<Vec<String>, Message> {
        self.history.bench.usable_tests(reply, language).await
    }
}

impl Lab for Desk<'_> {
    fn model(&self) -> &impl Model {
        self
    }

    fn checker(&self) -> &impl Checker {
        self
    }

    fn clock(&self) -> &impl Clock {
        &self.history.bench
    }

    async fn wikipedia(&self, _: &str) -> Result<String, Message> {
        Ok(r#"{"batchcomplete": true}"#.into())
    }

    async fn load(&self, run: usize) -> Result<Vec<Event>, Message> {
        Ok(self.history.all.last().unwrap().1.borrow()[&run].clone())
    }

    async fn save(&self, run: usize, events: &[Event]) {
        self.history.all.last().unwrap().1.borrow_mut().insert(run, events.to_vec());
    }

    async fn save_spent(&self) {}

    fn saved(&self) -> Option<&Replies> {
        Some(&self.saved)
    }

    fn may_call(&self) -> bool {
        self.may_call
    }
}

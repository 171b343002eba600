//! Experiments on a scripted server, the real checks and a virtual clock.

mod connections;
mod failing;
mod figures;
mod files;
mod owning;
mod pacing;
mod sharing;
mod templates;
mod versions;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;

use futures::executor::LocalPool;
use serde_json::{Value, json};

use super::*;
use crate::trials::scripted::{secretly_wants, wants};
use crate::trials::{Checker, Model};
use reflexion_checks as checks;
use reflexion_core::Clock;
use reflexion_core::experiment::{Ablation, Lens, Settings, Spent, Terms, setup, view};
use reflexion_core::recipe::{Check, Language, Place, Vars};
use reflexion_core::record::*;
use reflexion_core::text::Message;

const CALL_MS: u32 = 100;
const CALL_TOKENS: u32 = 10;

/// The reply to a request's text, given how many requests came before it.
type Script = Box<dyn Fn(&str, usize) -> Result<String, Message>>;

struct Bench {
    script: Script,
    /// The request with this number is first told to wait five seconds.
    limited: Option<usize>,
    /// Each call takes so many further requests, as if its first were refused.
    retries: usize,
    /// It answers one at a time, and is silent to the others until they time out.
    serial: bool,
    /// When each request was sent, and the request.
    sent: RefCell<Vec<(f64, Request)>>,
    sending: Cell<usize>,
    /// How many were under way as each was sent.
    crowds: RefCell<Vec<usize>>,
    shelf: RefCell<BTreeMap<usize, Vec<Event>>>,
    now: Cell<f64>,
    alarms: RefCell<Vec<(f64, std::task::Waker)>>,
}

/// A case's `q` says how the model fares: `easy` is right at once, `told` once it is shown the
/// failure or a lesson, `taught` only with a lesson, `sly` passes only what it can see.
fn by_difficulty(text: &str, _: usize) -> Result<String, Message> {
    let has = |word| text.contains(word);
    Ok(match () {
        _ if has("Write a lesson") => "LESSON",
        _ if has("Q:broken") => return Err(Message::new("client.refused")),
        _ if has("Q:sly") => "GOOD",
        _ if has("Q:easy") || has("Q:told") && has("GOOD") => "GOOD TRUE",
        _ if has("LESSON") && !has("Q:never") => "GOOD TRUE",
        _ => "bad",
    }
    .into())
}

impl Bench {
    fn new(script: impl Fn(&str, usize) -> Result<String, Message> + 'static) -> Self {
        Self {
            script: Box::new(script),
            limited: None,
            retries: 0,
            serial: false,
            sent: RefCell::default(),
            sending: Cell::new(0),
            crowds: RefCell::default(),
            shelf: RefCell::default(),
            now: Cell::new(0.0),
            alarms: RefCell::default(),
        }
    }

    /// Whenever all of `work` waits, time jumps to the next alarm.
    fn drive<T>(&self, work: impl Future<Output = T>) -> T {
        let (mut pool, mut work) = (LocalPool::new(), pin!(work));
        pool.run_until(poll_fn(|context| {
            // A few polls settle all that is ready without time passing.
            for _ in 0..20 {
                if let Poll::Ready(result) = work.as_mut().poll(context) {
                    return Poll::Ready(result);
                }
            }
            let alarms = self.alarms.take();
            self.now.set(alarms.iter().map(|(at, _)| *at).reduce(f64::min).expect("a deadlock"));
            alarms.into_iter().for_each(|(_, waker)| waker.wake());
            Poll::Pending
        }))
    }

    fn sit(&self, experiment: &Experiment, pace: Value) -> Option<Pause> {
        let gate = Gate::new(settings(pace).pace, experiment.spent.clone(), true);
        self.drive(run(experiment, self, &gate)).unwrap();
        gate.pause()
    }

    fn requests(&self) -> usize {
        self.sent.borrow().len()
    }

    fn archive(&self, experiment: &Experiment) -> String {
        let mut writer = archive::Writer::new(experiment);
        for (run, events) in self.shelf.borrow().clone() {
            writer.add(&reflexion_core::recipe::json::write(&archive::Entry { run, events }));
        }
        writer.finish()
    }

    /// The experiment as a reload would find it.
    fn reloaded(&self, experiment: &Experiment) -> Experiment {
        archive::read(&self.archive(experiment)).unwrap().0
    }
}

impl Model for Bench {
    async fn complete(
        &self,
        request: &Request,
        progress: &dyn Fn(Progress),
        leave: &impl AsyncFn(),
    ) -> Result<Reply, Message> {
        if self.serial && self.sending.get() > 0 {
            self.sleep(120_000).await;
            return Err(Message::new("client.silent").with("count", 120));
        }
        for _ in 0..self.retries {
            self.sent.borrow_mut().push((self.now(), request.clone()));
            self.sleep(CALL_MS).await;
            leave().await;
        }
        let number = self.requests();
        self.sent.borrow_mut().push((self.now(), request.clone()));
        self.sending.update(|count| count + 1);
        self.crowds.borrow_mut().push(self.sending.get());
        progress(Progress::Text("Half an answer".into()));
        self.sleep(CALL_MS).await;
        if self.limited == Some(number) {
            for seconds in (1..=5).rev() {
                let cause = Message::new("client.rate-limit");
                progress(Progress::Waiting(Wait { seconds, retry: 1, retries: 3, cause }));
                self.sleep(1000).await;
            }
        }
        self.sending.update(|count| count - 1);
        let text = (self.script)(&request.messages.last().unwrap().content, number)?;
        let usage = Usage { total: CALL_TOKENS, prompt: Some(7), ..Usage::default() };
        let usage = Some(usage).filter(|_| !text.contains("uncounted"));
        let ending = match &*text {
            "thinking" => Ending::Reasoning,
            text if text.ends_with("cut off") => Ending::Length,
            _ => Ending::Complete,
        };
        Ok(Reply { text, usage, ending, total_ms: CALL_MS, ..Reply::default() })
    }
}

impl Checker for Bench {
    async fn lint(&self, check: &Check) -> Option<Message> {
        checks::lint(check)
    }

    async fn check(&self, answer: &str, check: &Check, _: &Vars) -> Verdict {
        match check.kind.takes_tests() {
            true => checks::run(
                answer,
                &Check::new(reflexion_core::recipe::CheckKind::Contains, check.value.clone()),
            ),
            false => checks::run(answer, check),
        }
    }

    /// A self-written test is a word that the answer must hold.
    async fn usable_tests(&self, reply: &str, _: Language) -> Result<Vec<String>, Message> {
        Ok(vec![reply.to_owned()])
    }
}

impl Clock for Bench {
    fn now(&self) -> f64 {
        self.now.get()
    }

    async fn sleep(&self, milliseconds: u32) {
        let end = self.now() + f64::from(milliseconds);
        poll_fn(|context| {
            if self.now() >= end {
                return Poll::Ready(());
            }
            self.alarms.borrow_mut().push((end, context.waker().clone()));
            Poll::Pending
        })
        .await;
    }
}

impl Lab for Bench {
    async fn wikipedia(&self, url: &str) -> Result<String, Message> {
        panic!("{url} was asked for")
    }

    fn model(&self) -> &impl Model {
        self
    }

    fn checker(&self) -> &impl Checker {
        self
    }

    fn clock(&self) -> &impl Clock {
        self
    }

    async fn load(&self, run: usize) -> Result<Vec<Event>, Message> {
        Ok(self.shelf.borrow()[&run].clone())
    }

    async fn save(&self, run: usize, events: &[Event]) {
        self.shelf.borrow_mut().insert(run, events.to_vec());
    }

    async fn save_spent(&self) {}
}

fn settings(given: Value) -> Settings {
    let (settings, problems) = Settings::read(&given, Place::root());
    assert_eq!(problems, []);
    settings
}

/// One case for each word of `cases`, with `changes` laid over the recipe.
fn plan(cases: &str, changes: Value, design: Value) -> Result<Plan, Message> {
    let cases: Vec<_> = cases.split_whitespace().map(|q| json!({ "vars": { "q": q } })).collect();
    let checks = [wants("GOOD"), secretly_wants("TRUE")];
    let mut document = json!({ "prompt": "Q:{{q}}", "checks": checks, "cases": cases });
    document.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let identity = ("id".into(), "2026-01-01T00:00:00Z".into());
    let notebook = vec![Note { id: "n".into(), text: "NOTED".into(), task: "Q:easy".into() }];
    Plan::new(identity, &document, settings(design).design, "base".into(), notebook)
}

fn unstarted(cases: &str, changes: Value, design: Value) -> Experiment {
    Experiment::new(plan(cases, changes, design).unwrap(), Spent::default())
}

fn finished(cases: &str, changes: Value, design: Value) -> (Experiment, Bench) {
    let (experiment, bench) = (unstarted(cases, changes, design), Bench::new(by_difficulty));
    assert_eq!(bench.sit(&experiment, json!({})), None);
    (experiment, bench)
}

fn results(experiment: &Experiment) -> Results {
    Results::of(experiment, &Lens::default())
}

fn told(experiment: &Experiment) -> String {
    report::sentence(&experiment.plan, &results(experiment), true).to_string()
}

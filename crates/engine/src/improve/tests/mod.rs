//! Improve on a scripted model, with the real checks.

mod ending;
mod method;
mod person;
mod reading;
mod safety;
mod shapes;
mod split;

use std::cell::{Cell, RefCell};
use std::future::pending;

use serde_json::{Value, json};

use super::Keeper;
use crate::replies::Replies;
use crate::trials::scripted::{Scripted, assert_holds, with};
use crate::trials::{Checker, Model, Person, Watcher, World};
use reflexion_core::Clock;
use reflexion_core::improve::*;
use reflexion_core::recipe::{Check, Language, Recipe, Vars};
use reflexion_core::record::{self, Note, Progress, Reply, Request, Speaker, Verdict};
use reflexion_core::text::Message;

type Said = Result<String, Message>;

/// A model that is a function of its request.
struct Studio {
    actor: Box<dyn Fn(&Request) -> Said>,
    proposer: Box<dyn Fn(&str) -> String>,
    /// Every request that reached it, retries too.
    requests: RefCell<Vec<Request>>,
    /// Each request whose number is a multiple of this is made twice.
    retries_every: Cell<usize>,
    events: RefCell<Vec<Event>>,
    rest: Scripted,
}

fn studio(
    actor: impl Fn(&Request) -> Said + 'static,
    proposer: impl Fn(&str) -> String + 'static,
) -> Studio {
    let (requests, events, rest) = Default::default();
    let (actor, proposer) = (Box::new(actor), Box::new(proposer));
    Studio { actor, proposer, requests, retries_every: Cell::new(usize::MAX), events, rest }
}

fn is_proposal(request: &Request) -> bool {
    request.messages[0].content.starts_with("A model makes mistakes")
}

fn asked(request: &Request) -> &str {
    &request.messages.last().unwrap().content
}

fn told(request: &Request, words: &str) -> bool {
    request.messages[0].content.contains(words)
}

fn has_examples(request: &Request) -> bool {
    request.messages.iter().any(|message| message.role == Speaker::Assistant)
}

/// The number that each input of these tests has after its `#`.
fn number(request: &Request) -> usize {
    asked(request).split(['#', ' ']).find_map(|word| word.parse().ok()).unwrap()
}

impl Studio {
    fn go_on(&self, improvement: &Improvement, saved: &Replies) -> Improvement {
        futures::executor::block_on(super::run(improvement, saved, self)).unwrap();
        let events = [improvement.events.clone(), self.events.take()].concat();
        Improvement { events, ..improvement.clone() }
    }

    fn resume(&self, improvement: &Improvement) -> Improvement {
        self.go_on(improvement, &Replies::default())
    }

    fn improve(&self, document: &Value, cap: u32) -> Improvement {
        self.resume(&planned(document, Options { max_calls: Some(cap), seed: 0 }))
    }

    fn proposals(&self) -> Vec<String> {
        self.requests
            .borrow()
            .iter()
            .filter(|it| is_proposal(it))
            .map(|it| asked(it).to_owned())
            .collect()
    }

    fn sent(&self) -> u32 {
        self.requests.borrow().len() as u32
    }
}

fn planned(document: &Value, options: Options) -> Improvement {
    let outlook = super::outlook(document, options).unwrap();
    let mut plan = Plan::new(Default::default(), document.clone(), options.seed, outlook);
    plan.model = "base".into();
    Improvement::new(plan)
}

fn kept(improvement: &Improvement) -> Additions {
    let state = improvement.state();
    state.prompt(state.kept).clone()
}

/// Of the sealed part: its cases, and those solved before and after.
fn result(improvement: &Improvement) -> [usize; 3] {
    let file = reflexion_core::recipe::json::write(improvement);
    assert_eq!(Improvement::read(&file).as_ref(), Ok(improvement), "its file reads back");
    improvement.listing().result.unwrap()
}

fn decisions(improvement: &Improvement, purpose: Purpose) -> Vec<Decision> {
    let steps = improvement.state().steps.into_iter().filter(|step| step.purpose == purpose);
    steps.filter_map(|step| step.decision).collect()
}

/// Extraction with three conventions that the prompt does not state.
fn orders(count: usize) -> Value {
    let case = |n: usize| {
        let (name, cents, day) = (format!("KIM{n}"), format!("{n}00"), format!("03-{n:02}"));
        let text = format!("#{n} kim{n} paid ${n} on March {n}");
        json!({ "vars": { "text": text, "name": name, "cents": cents, "day": day } })
    };
    let fields = json!({ "name": "{{name}}", "amount": "{{cents}}", "day": "{{day}}" });
    json!({
        "system": "Give name, amount and day as JSON.",
        "prompt": "{{text}}",
        "checks": [{ "type": "json-fields", "value": fields }],
        "cases": Vec::from_iter((1..=count).map(case)),
    })
}

/// An actor that says this has spent its whole reply on reasoning.
const STILL_THINKING: &str = "…";
const CUT_OFF: &str = "As I was about to";
const CAPITALS: &str = "Write the name in capitals.";
const CENTS: &str = "Give the amount in cents.";
const MONTH_FIRST: &str = "Write the day as MM-DD.";

/// It follows the rules that it knows, and the examples if it `imitates`.
fn clerk(imitates: bool) -> impl Fn(&Request) -> Said {
    move |request| {
        let (n, knows) =
            (number(request), |words| told(request, words) || imitates && has_examples(request));
        let day = match () {
            _ if knows("MM-DD") => format!("03-{n:02}"),
            _ if told(request, "MM/DD") => format!("03/{n:02}"),
            _ => format!("March {n}"),
        };
        let name = if knows("capitals") { format!("KIM{n}") } else { format!("Mr kim{n}") };
        Ok(json!({ "name": name, "amount": if knows("cents") { n * 100 } else { n }, "day": day })
            .to_string())
    }
}

fn expert(question: &str) -> String {
    let rules =
        [("names \"name\"", CAPITALS), ("names \"amount\"", CENTS), ("names \"day\"", MONTH_FIRST)];
    rules.iter().find(|(field, _)| question.contains(field)).unwrap().1.to_owned()
}

/// A new rule each time, which says nothing.
fn waffler() -> impl Fn(&str) -> String {
    let count = Cell::new(0);
    move |_| format!("Take {}care.", "great ".repeat(count.replace(count.get() + 1) % 40))
}

impl Model for Studio {
    async fn complete(
        &self,
        request: &Request,
        _: &dyn Fn(Progress),
        leave: &impl AsyncFn(),
    ) -> Result<Reply, Message> {
        self.requests.borrow_mut().push(request.clone());
        if (self.sent() as usize).is_multiple_of(self.retries_every.get()) {
            leave().await;
            self.requests.borrow_mut().push(request.clone());
        }
        let text = if is_proposal(request) {
            (self.proposer)(asked(request))
        } else {
            (self.actor)(request)?
        };
        let ending = match text.as_str() {
            STILL_THINKING => record::Ending::Reasoning,
            CUT_OFF => record::Ending::Length,
            _ => record::Ending::Complete,
        };
        Ok(Reply { text, ending, ..Reply::default() })
    }

    fn server(&self, _: &Request) -> String {
        "studio".into()
    }
}

impl Checker for Studio {
    async fn lint(&self, check: &Check) -> Option<Message> {
        reflexion_checks::lint(check)
    }

    async fn check(&self, answer: &str, check: &Check, _: &Vars) -> Verdict {
        reflexion_checks::run(answer, check)
    }

    async fn usable_tests(&self, _: &str, _: Language) -> Result<Vec<String>, Message> {
        Ok(Vec::new())
    }
}

impl Watcher for Studio {
    async fn event(&self, _: &record::Event) {}

    fn progress(&self, _: &Progress) {}

    async fn stopped(&self) {
        pending().await
    }
}

impl Keeper for Studio {
    async fn keep(&self, event: &Event) {
        assert!(event.seq < 20_000, "it does not end");
        self.events.borrow_mut().push(event.clone());
    }
}

impl World for Studio {
    fn model(&self) -> &impl Model {
        self
    }
    fn default_model(&self) -> &str {
        "connected-later"
    }
    fn checker(&self) -> &impl Checker {
        self
    }
    fn clock(&self) -> &impl Clock {
        &self.rest
    }
    fn watcher(&self) -> &impl Watcher {
        self
    }
    fn person(&self) -> Option<&impl Person> {
        self.rest.person()
    }
    fn notebook(&self) -> &[Note] {
        &[]
    }
    async fn wikipedia(&self, url: &str) -> Result<String, Message> {
        self.rest.wikipedia(url).await
    }
}

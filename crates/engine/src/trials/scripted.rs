//! A world of scripted replies and a virtual clock, for the tests of this crate and of others.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::future::{pending, poll_fn};
use std::task::Poll;

use serde_json::{Value, json};

use super::*;
use reflexion_core::Clock;
use reflexion_core::recipe::{Check, CheckKind, Language, Vars};
use reflexion_core::record::*;
use reflexion_core::text::Message;

/// What the model does when it is next called, or the person when they are next asked.
#[derive(Clone)]
pub enum Turn {
    Say(&'static str),
    Uncounted(&'static str),
    CutOff(&'static str),
    /// Calls the request's tool with these arguments.
    Submit(&'static str),
    /// Spends the cap on reasoning.
    Reasoned,
    Fail,
    /// Streams this and then never ends.
    Hang(&'static str),
    /// Streams this, and then the person presses Stop.
    Interrupted(&'static str),
    /// The person says this, after an hour.
    Type(&'static str, Next),
    /// The person presses Stop instead of answering.
    WalkAway,
}
pub use Turn::*;

pub const CALL_MS: f64 = 1000.0;
pub const CALL_TOKENS: u32 = 10;

#[derive(Default)]
pub struct Scripted {
    pub turns: RefCell<VecDeque<Turn>>,
    pub requests: RefCell<Vec<Request>>,
    pub checked: Cell<usize>,
    pub seen: RefCell<Vec<Event>>,
    pub now: Cell<f64>,
    pub hanging: Cell<bool>,
    pub stop: Cell<bool>,
    pub attended: bool,
    pub unconnected: bool,
    pub notes: Vec<Note>,
    /// Wikipedia's replies, and the addresses that were asked for.
    pub pages: RefCell<VecDeque<String>>,
    pub urls: RefCell<Vec<String>>,
}

impl Scripted {
    pub fn new(turns: &[Turn]) -> Self {
        let attended = turns.iter().any(|turn| matches!(turn, Type(..) | WalkAway));
        Self { turns: RefCell::new(turns.iter().cloned().collect()), attended, ..Self::default() }
    }

    pub fn run(&self, record: Record) -> Record {
        futures::executor::block_on(run(record, self))
    }

    /// The last message of request `index`.
    pub fn prompt(&self, index: usize) -> String {
        self.requests.borrow()[index].messages.last().unwrap().content.clone()
    }

    /// Every message of request `index`.
    pub fn conversation(&self, index: usize) -> String {
        let requests = self.requests.borrow();
        let messages = requests[index].messages.iter().map(|message| message.content.as_str());
        messages.collect::<Vec<_>>().join("\n\n")
    }
}

/// Resolves once `flag` is set, by being polled over and over.
async fn once_set(flag: &Cell<bool>) {
    poll_fn(|context| {
        context.waker().wake_by_ref();
        if flag.get() { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}

impl Model for Scripted {
    async fn complete(
        &self,
        request: &Request,
        progress: &dyn Fn(Progress),
        _leave: &impl AsyncFn(),
    ) -> Result<Reply, Message> {
        self.requests.borrow_mut().push(request.clone());
        let turn = self.turns.borrow_mut().pop_front().expect("one call too many");
        let usage = Some(Usage { total: CALL_TOKENS, ..Usage::default() });
        let (text, ending, usage) = match turn {
            Say(text) => (text, Ending::Complete, usage),
            Submit(_) => ("", Ending::Complete, usage),
            Uncounted(text) => (text, Ending::Complete, None),
            CutOff(text) => (text, Ending::Length, usage),
            Reasoned => ("", Ending::Reasoning, usage),
            Type(..) | WalkAway => panic!("a model was called in the person's turn"),
            Fail => return Err(Message::new("server is down")),
            Hang(text) | Interrupted(text) => {
                progress(Progress::Text(text.into()));
                if matches!(turn, Hang(_)) { &self.hanging } else { &self.stop }.set(true);
                pending().await
            }
        };
        self.now.set(self.now.get() + CALL_MS);
        let mut tool_calls = Vec::new();
        if let Submit(arguments) = turn {
            let name = request.tool.clone().expect("no tool was offered").name;
            tool_calls.push(ToolCall { name, arguments: arguments.into(), ..ToolCall::default() });
        }
        Ok(Reply { text: text.into(), ending, usage, tool_calls, ..Reply::default() })
    }
}

/// Stands in for all but the agents' checks: the answer must hold the value. The value `unusable`
/// cannot be run at all, `fragile` breaks on an answer that holds `boom`, and `endless` runs until
/// the person presses Stop.
impl Checker for Scripted {
    async fn lint(&self, check: &Check) -> Option<Message> {
        (check.value == "unusable").then(|| Message::new("bad pattern"))
    }

    async fn check(&self, answer: &str, check: &Check, _: &Vars) -> Verdict {
        self.checked.set(self.checked.get() + 1);
        if matches!(check.kind, CheckKind::Household | CheckKind::Citations | CheckKind::ExactMatch)
        {
            return reflexion_checks::run(answer, check);
        }
        match check.value.as_str().unwrap_or("{") {
            "endless" => {
                self.stop.set(true);
                pending().await
            }
            "fragile" if answer.contains("boom") => Verdict::error(Message::new("timed out")),
            wanted if answer.contains(wanted) => Verdict::passed(),
            wanted => Verdict::failed(vec![Finding::new(Message::new(&format!("lacks {wanted}")))]),
        }
    }

    /// A line is a test if it starts with `t:`, and it then wants the rest.
    async fn usable_tests(&self, reply: &str, _: Language) -> Result<Vec<String>, Message> {
        Ok(reply.lines().filter_map(|line| line.strip_prefix("t:")).map(String::from).collect())
    }
}

impl Person for Scripted {
    async fn answer(&self) -> Advice {
        let turn = self.turns.borrow_mut().pop_front().expect("one question too many");
        self.now.set(self.now.get() + 3_600_000.0);
        match turn {
            Type(text, next) => Advice { text: text.into(), next },
            WalkAway => {
                self.stop.set(true);
                pending().await
            }
            _ => panic!("the person was asked in a model's turn"),
        }
    }
}

impl Clock for Scripted {
    fn now(&self) -> f64 {
        self.now.get()
    }

    /// Time only jumps ahead while a call hangs.
    async fn sleep(&self, milliseconds: u32) {
        once_set(&self.hanging).await;
        self.now.set(self.now.get() + f64::from(milliseconds));
    }
}

impl Watcher for Scripted {
    async fn event(&self, event: &Event) {
        self.seen.borrow_mut().push(event.clone());
    }

    fn progress(&self, _: &Progress) {}

    async fn stopped(&self) {
        once_set(&self.stop).await;
    }
}

impl World for Scripted {
    fn model(&self) -> &impl Model {
        self
    }
    fn default_model(&self) -> &str {
        if self.unconnected { "" } else { "base" }
    }
    fn checker(&self) -> &impl Checker {
        self
    }
    fn clock(&self) -> &impl Clock {
        self
    }
    fn watcher(&self) -> &impl Watcher {
        self
    }
    fn person(&self) -> Option<&impl Person> {
        self.attended.then_some(self)
    }
    fn notebook(&self) -> &[Note] {
        &self.notes
    }
    async fn wikipedia(&self, url: &str) -> Result<String, Message> {
        self.urls.borrow_mut().push(url.to_owned());
        self.pages.borrow_mut().pop_front().ok_or_else(|| Message::new("no network"))
    }
}

pub fn typed(text: &'static str) -> Turn {
    Type(text, Next::GoOn)
}

pub fn rubric(value: Value) -> Value {
    json!({ "type": "llm-rubric", "value": value })
}

pub const LOW: Turn = Say(r#"{"score": 0.2, "reason": "Too vague."}"#);
pub const HIGH: Turn = Say(r#"{"score": 0.9}"#);

pub fn wants(text: &str) -> Value {
    json!({ "type": "contains", "value": text })
}

pub fn secretly_wants(text: &str) -> Value {
    json!({ "type": "contains", "value": text, "hidden": true })
}

/// A new run of "TASK", which wants `A` and `B`, with `changes` laid over the recipe.
pub fn unstarted(changes: Value) -> Record {
    let mut document = json!({ "prompt": "TASK", "checks": [wants("A"), wants("B")] });
    document.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    Record::new("id".into(), "2026-01-01T00:00:00Z".into(), &Recipe::read(&document).unwrap(), 0)
}

/// Runs it, and insists that the script is used up.
pub fn play(changes: Value, turns: &[Turn]) -> (Record, Scripted) {
    let world = Scripted::new(turns);
    let record = world.run(unstarted(changes));
    assert_eq!(world.turns.borrow().len(), 0, "calls that were never made");
    assert_eq!(*world.seen.borrow(), record.events, "the watcher sees every event");
    (record, world)
}

/// `base`, with the keys of `changes` laid over it.
pub fn with(mut base: Value, changes: Value) -> Value {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

#[track_caller]
pub fn assert_holds(text: &str, wanted: &[&str], unwanted: &[&str]) {
    for part in wanted {
        assert!(text.contains(part), "no {part:?} in {text:?}");
    }
    for part in unwanted {
        assert!(!text.contains(part), "{part:?} in {text:?}");
    }
}

/// The failure messages of a run's first trial.
pub fn first_failures(record: &Record) -> Vec<String> {
    record.state().trials[0].failures().map(|(_, finding)| finding.text.clone()).collect()
}

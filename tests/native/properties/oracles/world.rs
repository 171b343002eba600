//! A world for the engine with the real checks, in which a model says given replies over and over.

use std::cell::{Cell, RefCell};
use std::future::pending;

use reflexion_checks as checks;
use reflexion_core::Clock;
use reflexion_core::recipe::{Check, Language, Vars};
use reflexion_core::record::*;
use reflexion_core::text::Message;
use reflexion_engine::trials::*;

pub const CALL_MS: u32 = 1000;
pub const CALL_TOKENS: u32 = 10;

#[derive(Default)]
pub struct Parrot {
    /// A reply that ends in `~` is cut off, one that starts with `@` calls the tool, and `!` fails.
    replies: Vec<String>,
    pub requests: RefCell<Vec<Request>>,
    pub urls: RefCell<Vec<String>>,
    now: Cell<f64>,
}

impl Parrot {
    pub fn new(replies: Vec<String>) -> Self {
        Self { replies, ..Self::default() }
    }

    pub fn run(&self, record: Record) -> Record {
        futures::FutureExt::now_or_never(run(record, self)).expect("the engine waits for ever")
    }
}

impl Model for Parrot {
    async fn complete(
        &self,
        request: &Request,
        _: &dyn Fn(Progress),
        _: &impl AsyncFn(),
    ) -> Result<Reply, Message> {
        let count = self.requests.borrow().len();
        assert!(count < 100_000, "the engine does not end");
        self.requests.borrow_mut().push(request.clone());
        self.now.set(self.now.get() + f64::from(CALL_MS));
        let text = &self.replies[count % self.replies.len()];
        let usage = Some(Usage { total: CALL_TOKENS, ..Usage::default() });
        let ending = if text.ends_with('~') { Ending::Length } else { Ending::Complete };
        let mut reply = Reply { ending, usage, ..Reply::default() };
        match (text.strip_prefix('@'), &request.tool) {
            _ if text == "!" => return Err(Message::new("run.not-connected")),
            (Some(arguments), Some(tool)) => {
                let (name, arguments) = (tool.name.clone(), arguments.into());
                reply.tool_calls.push(ToolCall { name, arguments, ..ToolCall::default() });
            }
            _ => reply.text = text.clone(),
        }
        Ok(reply)
    }
}

impl Checker for Parrot {
    async fn lint(&self, _: &Check) -> Option<Message> {
        None
    }

    /// With no sandbox, code fails. Schemas and patterns have no deadline here, so they do too.
    async fn check(&self, answer: &str, check: &Check, _: &Vars) -> Verdict {
        if check.kind.language().is_some()
            || check.kind.is_json()
            || check.type_name().ends_with("regex")
        {
            return Verdict::failed(vec![Finding::new(Message::new("check.unrevealed"))]);
        }
        checks::run(answer, check)
    }

    async fn usable_tests(&self, reply: &str, _: Language) -> Result<Vec<String>, Message> {
        Ok(reply.lines().filter(|line| line.starts_with("assert")).map(String::from).collect())
    }
}

impl Person for Parrot {
    async fn answer(&self) -> Advice {
        unreachable!("nobody attends")
    }
}

impl Clock for Parrot {
    fn now(&self) -> f64 {
        self.now.get()
    }
    async fn sleep(&self, _: u32) {
        pending().await
    }
}

impl Watcher for Parrot {
    async fn event(&self, _: &Event) {}
    fn progress(&self, _: &Progress) {}
    async fn stopped(&self) {
        pending().await
    }
}

impl World for Parrot {
    fn model(&self) -> &impl Model {
        self
    }
    fn default_model(&self) -> &str {
        "parrot"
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
        None::<&Self>
    }
    fn notebook(&self) -> &[Note] {
        &[]
    }
    async fn wikipedia(&self, url: &str) -> Result<String, Message> {
        self.urls.borrow_mut().push(url.to_owned());
        let page = serde_json::json!({ "title": "Pier", "extract": self.replies[0] });
        Ok(serde_json::json!({ "query": { "pages": [page] } }).to_string())
    }
}

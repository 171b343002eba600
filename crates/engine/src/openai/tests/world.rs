//! A scripted server and a virtual clock.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use super::*;
use crate::trials::Model;
use reflexion_core::Clock;

pub const KEY: &str = "sk-test/0123456789";
pub const BASE: &str = "https://llm.test/v1";
pub const TODAY: f64 = 1.8e12;
pub const LIMIT_REACHED: &str =
    "Could not finish the message because max_tokens or model output limit was reached.";
pub const DONE: &str = "data: [DONE]\n\n";

/// Time jumps to the next alarm whenever nothing else can happen.
#[derive(Clone, Default)]
pub struct Time(Rc<(Cell<f64>, Cell<f64>)>);

impl Time {
    pub fn run<R>(&self, work: impl Future<Output = R>) -> R {
        let (now, alarm) = &*self.0;
        let mut work = pin!(work);
        loop {
            alarm.set(f64::INFINITY);
            if let Poll::Ready(result) = work.as_mut().poll(&mut Context::from_waker(Waker::noop()))
            {
                return result;
            }
            assert!(alarm.get().is_finite(), "stuck with no timer");
            now.set(alarm.get());
        }
    }
}

impl Clock for Time {
    fn now(&self) -> f64 {
        self.0.0.get()
    }

    async fn sleep(&self, milliseconds: u32) {
        let (end, alarm) = (self.now() + f64::from(milliseconds), &self.0.1);
        poll_fn(|_| {
            if self.now() >= end {
                return Poll::Ready(());
            }
            alarm.set(alarm.get().min(end));
            Poll::Pending
        })
        .await
    }
}

#[derive(Clone)]
pub enum Step {
    Bytes(Vec<u8>),
    Pause(u32),
    Break,
    /// The same bytes without end.
    Flood(Vec<u8>),
}

pub const HANG: Step = Step::Pause(u32::MAX);

pub fn bytes(text: impl AsRef<str>) -> Step {
    Step::Bytes(text.as_ref().into())
}

#[derive(Clone)]
pub enum Answer {
    Http { status: u16, retry_after: [Option<&'static str>; 2], steps: Vec<Step> },
    Opaque,
    Never,
}

pub fn paced(status: u16, steps: impl Into<Vec<Step>>) -> Answer {
    Answer::Http { status, retry_after: [None; 2], steps: steps.into() }
}

pub fn http(status: u16, body: impl ToString) -> Answer {
    paced(status, [bytes(body.to_string())])
}

pub fn error(status: u16, message: &str) -> Answer {
    http(status, json!({ "error": { "message": message } }))
}

pub fn listing(ids: &[&str]) -> Answer {
    http(200, json!({ "data": ids.iter().map(|id| json!({ "id": id })).collect::<Value>() }))
}

pub fn event(data: Value) -> String {
    format!("data: {data}\n\n")
}

pub fn delta(delta: Value) -> String {
    event(json!({ "choices": [{ "index": 0, "delta": delta, "finish_reason": null }] }))
}

pub fn content(text: &str) -> String {
    delta(json!({ "content": text }))
}

pub fn finish(reason: &str) -> String {
    event(json!({ "choices": [{ "delta": {}, "finish_reason": reason }] }))
}

/// `events`, then a regular ending.
pub fn stream(events: &[String]) -> Answer {
    http(200, events.concat() + &finish("stop") + DONE)
}

pub fn says(text: &str) -> Answer {
    stream(&[content(text)])
}

pub struct Script(VecDeque<Step>, Time);

impl Body for Script {
    async fn chunk(&mut self) -> Result<Option<Vec<u8>>, NetworkError> {
        loop {
            match self.0.pop_front() {
                None => return Ok(None),
                Some(Step::Bytes(bytes)) => return Ok(Some(bytes)),
                Some(Step::Pause(milliseconds)) => self.1.sleep(milliseconds).await,
                Some(Step::Break) => return Err(NetworkError),
                Some(Step::Flood(bytes)) => {
                    self.0.extend([Step::Bytes(bytes.clone()), Step::Flood(bytes)]);
                }
            }
        }
    }
}

/// Gives its answers in order, and the last one from then on.
pub struct Server {
    answers: Vec<Answer>,
    pub requests: RefCell<Vec<HttpRequest>>,
    pub time: Time,
    pub running: bool,
    pub denied: bool,
}

impl Server {
    pub fn new(answers: Vec<Answer>, time: Time) -> Self {
        Self { answers, requests: RefCell::default(), time, running: true, denied: false }
    }
}

impl Transport for Server {
    type Body = Script;

    async fn send(&self, request: &HttpRequest) -> Result<HttpResponse<Script>, NetworkError> {
        let count = self.requests.borrow().len();
        assert!(count < 30, "the client does not give up");
        self.requests.borrow_mut().push(request.clone());
        match self.answers[count.min(self.answers.len() - 1)].clone() {
            Answer::Opaque => Err(NetworkError),
            Answer::Never => std::future::pending().await,
            Answer::Http { status, retry_after, steps } => {
                let [retry_after, retry_after_ms] =
                    retry_after.map(|header| header.map(Into::into));
                let body = Script(steps.into(), self.time.clone());
                Ok(HttpResponse { status, retry_after, retry_after_ms, body })
            }
        }
    }

    async fn answers(&self, _: &str) -> bool {
        self.running
    }

    async fn local_network_denied(&self) -> bool {
        self.denied
    }

    fn page_origin(&self) -> String {
        "https://page.test".into()
    }

    fn random(&self) -> f64 {
        0.5
    }

    fn date(&self) -> f64 {
        TODAY + self.time.now()
    }
}

pub struct World {
    pub client: Client<Server, Time>,
    pub progress: RefCell<Vec<Progress>>,
}

pub fn request() -> Request {
    let messages = vec![ChatMessage::new(Speaker::User, "Hi")];
    Request { model: "tiny".into(), messages, ..Request::default() }
}

pub fn complete(answer: Answer) -> Result<Reply, String> {
    World::new([answer]).complete(&request())
}

impl World {
    pub fn new(answers: impl Into<Vec<Answer>>) -> Self {
        Self::at(BASE, answers)
    }

    pub fn at(base_url: &str, answers: impl Into<Vec<Answer>>) -> Self {
        Self::sharing(base_url, answers, &Quirks::default())
    }

    pub fn sharing(base_url: &str, answers: impl Into<Vec<Answer>>, quirks: &Quirks) -> Self {
        let time = Time::default();
        let server = Server::new(answers.into(), time.clone());
        let connection = Connection::new(base_url, "tiny", KEY).unwrap();
        let client = Client::new(connection, server, time, quirks.clone());
        Self { client, progress: RefCell::default() }
    }

    pub fn complete(&self, request: &Request) -> Result<Reply, String> {
        let progress = |news| self.progress.borrow_mut().push(news);
        let result =
            self.client.transport.time.run(self.client.complete(request, &progress, &async || {}));
        result.map_err(|message| message.to_string())
    }

    pub fn test(&self) -> Diagnosis {
        self.client.transport.time.run(self.client.test())
    }

    pub fn models(&self) -> Result<Vec<String>, Message> {
        self.client.transport.time.run(self.client.models())
    }

    pub fn now(&self) -> f64 {
        self.client.transport.time.now()
    }

    pub fn requests(&self) -> Vec<HttpRequest> {
        self.client.transport.requests.borrow().clone()
    }

    /// The body of each chat request.
    pub fn sent(&self) -> Vec<Value> {
        let bodies = self.requests().into_iter().filter_map(|request| request.body);
        bodies.map(|body| serde_json::from_str(&body).unwrap()).collect()
    }

    /// What a live view shows by now.
    pub fn shown(&self) -> Streaming {
        let mut shown = Streaming::default();
        self.progress.borrow().iter().for_each(|news| shown.apply(news));
        shown
    }
}

pub fn codes(notices: &[Message]) -> Vec<&str> {
    notices.iter().map(|notice| notice.code.trim_start_matches("client.notice.")).collect()
}

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "no {part:?} in {text:?}");
}

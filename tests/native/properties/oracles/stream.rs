//! A response's bytes give the same reply or error however they are split, and never the key.

use std::cell::RefCell;
use std::future::pending;
use std::vec::IntoIter;

use futures::FutureExt;
use reflexion_core::Clock;
use reflexion_core::connection::{Connection, HttpRequest};
use reflexion_core::record::{Reply, Request, Streaming};
use reflexion_core::text::Message;
use reflexion_engine::openai::*;
use reflexion_engine::trials::Model;
use serde_json::{Value, json};

use super::{assert_worded, bundled};

const KEY: &str = "sk-0123456789";

pub fn seeds() -> Vec<Vec<u8>> {
    let event = |delta: Value| format!("data: {}\n\n", json!({ "choices": [{ "delta": delta }] }));
    let usage = json!({ "prompt_tokens": 3, "completion_tokens": 4 });
    let end = json!({ "choices": [{ "finish_reason": "stop" }], "usage": usage });
    let end = format!("data: {end}\r\n\r\ndata: [DONE]\n\n");
    let wire = |(at, reply): (usize, &String)| {
        let reply: Vec<char> = reply.chars().take(120).collect();
        let pieces = || reply.chunks(40).map(String::from_iter);
        let events =
            |delta: fn(String) -> Value| pieces().map(delta).map(event).collect::<String>();
        let call =
            |text| json!({ "tool_calls": [{ "function": { "name": "f", "arguments": text } }] });
        let content = events(|text| json!({ "content": text }));
        match at % 7 {
            0 => content + &end,
            1 => events(|text| json!({ "reasoning": text })) + &content + &end,
            2 => events(call) + &end,
            3 => event(json!({ "content": format!("<think>{KEY}</think>") })) + &content + &end,
            4 => content + &format!(": wait\nevent: error\ndata: {{\"error\":\"{KEY}\"}}\n\n"),
            5 => event(json!({ "content": "@" })).replace('@', r"\ud83d") + &content + &end,
            _ => format!(
                "{:#}",
                json!({ "choices": [{ "message": { "content": pieces().next() } }] })
            ),
        }
    };
    bundled::replies().iter().enumerate().map(wire).map(String::into_bytes).collect()
}

pub fn check(bytes: &[u8]) {
    let sizes: Vec<_> = bytes.iter().rev().take(8).map(|byte| usize::from(byte % 32) + 1).collect();
    check_split(bytes, &[1]);
    check_split(bytes, &sizes);
}

/// The reads have these `sizes`, over and over.
pub fn check_split(bytes: &[u8], sizes: &[usize]) {
    let (mut rest, mut reads) = (bytes, Vec::new());
    for size in sizes.iter().cycle() {
        let Some((read, more)) = rest.split_at_checked(*size) else { break };
        reads.push(read.to_vec());
        rest = more;
    }
    reads.push(rest.to_vec());
    for status in [200, 400] {
        let whole = complete(Server(status, vec![bytes.to_vec()]));
        assert_eq!(complete(Server(status, reads.clone())), whole);
        assert!(!format!("{whole:?}").contains(KEY), "{whole:?}");
        whole.err().inspect(assert_worded);
    }
}

fn complete(server: Server) -> Result<Reply, Message> {
    let connection = Connection::new("https://llm.test/v1", "tiny", KEY).unwrap();
    let client = Client::new(connection, server, Instant, Quirks::default());
    let shown = RefCell::new(Streaming::default());
    let progress = |news| shown.borrow_mut().apply(&news);
    let request = Request { model: "tiny".into(), ..Request::default() };
    let result = client
        .complete(&request, &progress, &async || {})
        .now_or_never()
        .expect("it waits for ever");
    result.inspect(|reply| assert_eq!(shown.borrow().text, reply.text))
}

/// Answers every request with this status and these reads.
struct Server(u16, Vec<Vec<u8>>);
struct Reads(IntoIter<Vec<u8>>);
/// A wait before a retry takes no time, and the limit on silence is never reached.
struct Instant;

impl Transport for Server {
    type Body = Reads;

    async fn send(&self, _: &HttpRequest) -> Result<HttpResponse<Reads>, NetworkError> {
        let body = Reads(self.1.clone().into_iter());
        Ok(HttpResponse { status: self.0, retry_after: None, retry_after_ms: None, body })
    }
    async fn answers(&self, _: &str) -> bool {
        true
    }
    async fn local_network_denied(&self) -> bool {
        false
    }
    fn page_origin(&self) -> String {
        "https://page.test".into()
    }
    fn random(&self) -> f64 {
        0.5
    }
    fn date(&self) -> f64 {
        0.0
    }
}

impl Body for Reads {
    async fn chunk(&mut self) -> Result<Option<Vec<u8>>, NetworkError> {
        Ok(self.0.next())
    }
}

impl Clock for Instant {
    fn now(&self) -> f64 {
        0.0
    }
    async fn sleep(&self, milliseconds: u32) {
        if milliseconds > 1000 {
            pending().await
        }
    }
}

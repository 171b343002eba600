//! Requests to Wikipedia, as its etiquette asks: named, one at a time, and under 200 a minute.

use std::collections::VecDeque;
use std::rc::Rc;

use futures::lock::Mutex;
use reflexion_browser::{PageClock, within};
use reflexion_core::Clock;
use reflexion_core::connection::HttpRequest;
use reflexion_core::text::Message;
use reflexion_engine::openai::{Body, Transport};

use super::fetch::Fetch;

const GAP_MS: f64 = 350.0;
const DEADLINE_SECONDS: u32 = 30;
const MAX_BYTES: usize = 2 << 20;
const RETRIES: u32 = 2;
const MAX_WAIT_SECONDS: u32 = 60;
/// Look-ups read one article again and again, and an experiment's arms make the same searches.
const REMEMBERED: usize = 32;

#[derive(Default)]
struct Line {
    /// When the next request may start.
    free_at: f64,
    replies: VecDeque<(String, String)>,
}

enum Answer {
    Body(String),
    /// The seconds that it asks for, if it says.
    TooFast(Option<u32>),
}

thread_local! {
    static LINE: Rc<Mutex<Line>> = Rc::default();
}

pub async fn get(url: &str) -> Result<String, Message> {
    let line = LINE.with(Rc::clone);
    let mut line = line.lock().await;
    if let Some((_, body)) = line.replies.iter().find(|(asked, _)| asked == url) {
        return Ok(body.clone());
    }
    for retry in 1..=RETRIES + 1 {
        PageClock.sleep((line.free_at - PageClock.now()) as u32).await;
        line.free_at = PageClock.now() + GAP_MS;
        let silent = || Message::new("wikipedia.silent").with("count", DEADLINE_SECONDS);
        match within(DEADLINE_SECONDS * 1000, request(url)).await.ok_or_else(silent)?? {
            Answer::Body(body) => {
                // An error comes with status 200, and may pass.
                if body.contains("\"batchcomplete\"") {
                    line.replies.push_front((url.to_owned(), body.clone()));
                    line.replies.truncate(REMEMBERED);
                }
                return Ok(body);
            }
            Answer::TooFast(asked) => {
                let seconds = asked.unwrap_or(5 * retry).min(MAX_WAIT_SECONDS);
                line.free_at = PageClock.now() + f64::from(seconds) * 1000.0;
            }
        }
    }
    Err(Message::new("wikipedia.too-fast"))
}

async fn request(url: &str) -> Result<Answer, Message> {
    let agent =
        format!("ReflexionPlayground/{} ({})", env!("CARGO_PKG_VERSION"), Fetch.page_origin());
    let request =
        HttpRequest { url: url.to_owned(), headers: vec![("Api-User-Agent", agent)], body: None };
    let unreachable = |_| {
        Message::new("wikipedia.unreachable").with("host", url.split('/').nth(2).unwrap_or(url))
    };
    let mut response = Fetch.send(&request).await.map_err(unreachable)?;
    match response.status {
        200 => {}
        429 => return Ok(Answer::TooFast(response.retry_after.and_then(|text| text.parse().ok()))),
        status => return Err(Message::new("wikipedia.status").with("status", status)),
    }
    let mut bytes = Vec::new();
    while let Some(more) = response.body.chunk().await.map_err(unreachable)? {
        bytes.extend(more);
        if bytes.len() > MAX_BYTES {
            return Err(Message::new("wikipedia.too-large").with("limit", MAX_BYTES >> 20));
        }
    }
    Ok(Answer::Body(String::from_utf8_lossy(&bytes).into_owned()))
}

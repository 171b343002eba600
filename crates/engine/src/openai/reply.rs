//! Folding a response's events into a [`Reply`]. Any field may be missing, null or of a new kind.

use serde_json::Value;

use super::complaint::{Complaint, is_error};
use super::diagnosis::Fault;
use super::events::Event;
use super::think::Splitter;
use super::tools::ToolCalls;
use super::{MAX_REPLY_BYTES, filled, items};
use reflexion_core::record::{BYTES_PER_TOKEN, Ending, Progress, Reply, Request, Usage};
use reflexion_core::text::Message;

pub(super) struct Assembler<'a> {
    progress: &'a dyn Fn(Progress),
    content: Splitter,
    /// Reasoning that came in a field of its own.
    reasoning: String,
    tools: ToolCalls,
    bytes: usize,
    refusal: bool,
    finish_reason: Option<String>,
    usage: Option<Usage>,
    /// A cap on the answer that the server does not know of. Its tokens can only be estimated.
    answer_cap: Option<u32>,
    is_over_cap: bool,
    /// There is no more to read.
    pub done: bool,
    pub is_ollama: bool,
}

impl<'a> Assembler<'a> {
    pub fn new(request: &Request, progress: &'a dyn Fn(Progress)) -> Self {
        Self {
            progress,
            content: Splitter::new(request.keeps_markers),
            reasoning: String::new(),
            tools: ToolCalls::default(),
            bytes: 0,
            refusal: false,
            finish_reason: None,
            usage: None,
            answer_cap: request.max_answer_tokens,
            is_over_cap: false,
            done: false,
            is_ollama: false,
        }
    }

    /// Whether a first token has come.
    pub fn has_begun(&self) -> bool {
        self.bytes + self.tools.bytes > 0
    }

    pub fn add(&mut self, events: Vec<Event>) -> Result<(), Fault> {
        for event in events {
            match event {
                _ if self.done => break,
                Event::Data(chunk) => self.chunk(&chunk)?,
                Event::Done => self.done = true,
                Event::Plain(body) => self.whole(&body)?,
                Event::Error(text) => return Err(self.fail(Complaint::of_text(200, &text))),
                Event::Garbled(text) => return Err(Fault::Garbled(text)),
                Event::Overflow => return Err(Fault::Overflow),
            }
        }
        Ok(())
    }

    fn fail(&self, mut complaint: Complaint) -> Fault {
        complaint.mid_reply = self.has_begun();
        Fault::Said(complaint.into())
    }

    fn whole(&mut self, body: &str) -> Result<(), Fault> {
        match serde_json::from_str::<Value>(body) {
            Ok(whole) if is_error(&whole) || whole["choices"].is_array() => {
                self.done = true;
                self.chunk(&whole)
            }
            // A completion that was cut short, perhaps inside a string; it ends as dropped.
            Err(error) if body.starts_with('{') && error.line() >= body.lines().count() => Ok(()),
            _ => Err(Fault::NotTheApi(Complaint::of_text(200, body).into())),
        }
    }

    fn chunk(&mut self, chunk: &Value) -> Result<(), Fault> {
        // Some servers repeat a running count in every chunk, so the last one is the total.
        self.usage = usage(&chunk["usage"]).or(usage(&chunk["x_groq"]["usage"])).or(self.usage);
        self.is_ollama |= chunk["system_fingerprint"] == "fp_ollama";
        let first = |choice: &&Value| choice["index"].as_u64().unwrap_or(0) == 0;
        let choice = items(&chunk["choices"]).iter().find(first).unwrap_or(&Value::Null);
        // A `message` late in a stream repeats the deltas.
        let whole = !choice["delta"].is_object() && !self.has_begun();
        self.delta(&choice[if whole { "message" } else { "delta" }])?;

        if let Some(error) = [chunk, choice, &chunk["x_groq"]].into_iter().find(|v| is_error(v)) {
            return Err(self.fail(Complaint::of_json(200, error)));
        }
        match filled(&choice["finish_reason"]) {
            Some("error") => return Err(self.fail(Complaint::of_text(200, ""))),
            Some(reason) => self.finish_reason = Some(reason.to_owned()),
            None => {}
        }
        // Until reasoning has shown itself, what looks like the answer may still be that.
        let has_reasoned = !self.reasoning.is_empty() || !self.content.reader.reasoning.is_empty();
        if has_reasoned && !self.done && self.finish_reason.is_none() && self.exceeds_cap(2.0) {
            (self.is_over_cap, self.done) = (true, true);
        }
        Ok(())
    }

    /// Whether the answer's estimated tokens are more than `factor` times its cap.
    fn exceeds_cap(&self, factor: f64) -> bool {
        let tokens = self.content.reader.answer.text.len() / BYTES_PER_TOKEN;
        self.answer_cap.is_some_and(|cap| tokens as f64 > f64::from(cap) * factor)
    }

    fn delta(&mut self, delta: &Value) -> Result<(), Fault> {
        // A server that sends both names sends the same text under each.
        if let Some(more) = filled(&delta["reasoning"]).or(filled(&delta["reasoning_content"])) {
            self.text(more, true)?;
        }
        self.parts(&delta["content"], false)?;
        if let Some(more) = filled(&delta["refusal"]) {
            self.refusal = true;
            self.text(more, false)?;
        }
        for fragment in items(&delta["tool_calls"]) {
            self.tools.add(fragment);
            self.within_limit()?;
        }
        Ok(())
    }

    fn parts(&mut self, content: &Value, thinking: bool) -> Result<(), Fault> {
        match content {
            Value::String(more) => self.text(more, thinking),
            Value::Array(parts) => parts.iter().try_for_each(|part| self.parts(part, thinking)),
            Value::Object(_) => {
                let thinking = thinking || content["type"] == "thinking";
                self.parts(&content["thinking"], true)?;
                self.parts(&content["text"], thinking)
            }
            _ => Ok(()),
        }
    }

    fn text(&mut self, more: &str, thinking: bool) -> Result<(), Fault> {
        self.bytes += more.len();
        self.within_limit()?;
        if !thinking {
            self.content.push(more, self.progress);
        } else if !more.is_empty() {
            self.content.reader.is_separate = true;
            self.reasoning += more;
            (self.progress)(Progress::Reasoning(more.to_owned()));
        }
        Ok(())
    }

    fn within_limit(&self) -> Result<(), Fault> {
        if self.bytes + self.tools.bytes > MAX_REPLY_BYTES { Err(Fault::TooLong) } else { Ok(()) }
    }

    /// The reply, without its timings. `cut` is why the stream stopped, should that be too soon.
    pub fn finish(mut self, cut: Fault) -> Result<Reply, Fault> {
        self.content.finish(self.progress);
        let mut notices = Vec::new();
        let ending = match self.finish_reason.as_deref().map(str::to_ascii_lowercase).as_deref() {
            _ if self.is_over_cap => Ending::Length,
            Some("length" | "model_length" | "max_tokens") => Ending::Length,
            Some("content_filter") => Ending::Filtered,
            Some("abort" | "insufficient_system_resource") => return Err(Fault::Cut),
            Some(_) => Ending::Complete,
            None if self.done => {
                notices.push(Message::new("client.notice.no-finish-reason"));
                Ending::Complete
            }
            None => return Err(cut),
        };
        if ending == Ending::Complete && self.exceeds_cap(1.25) {
            let cap = self.answer_cap.unwrap_or_default();
            notices.push(Message::new("client.notice.over-cap").with("cap", cap));
        }
        if self.refusal {
            notices.push(Message::new("client.notice.refusal"));
        }
        let mut reasoning = self.reasoning + &self.content.reader.reasoning;
        if reasoning.trim().is_empty() {
            reasoning.clear();
        }
        let (text, tool_calls) = (self.content.reader.answer.text, self.tools.finish());
        if ending == Ending::Complete && text.is_empty() && tool_calls.is_empty() {
            return Err(Fault::Empty { reasoned: !reasoning.is_empty() });
        }
        let (finish_reason, usage) = (self.finish_reason, self.usage);
        let untimed = Reply::default();
        Ok(Reply { text, reasoning, tool_calls, ending, finish_reason, usage, notices, ..untimed })
    }
}

fn usage(usage: &Value) -> Option<Usage> {
    let count = |name: &str| u32::try_from(usage[name].as_u64()?).ok();
    let (prompt, completion) = (count("prompt_tokens"), count("completion_tokens"));
    // No call takes no tokens: a zero is a server that does not count.
    let counted = |total: &u32| *total > 0;
    let sum = || prompt?.checked_add(completion?).filter(counted);
    let total = count("total_tokens").filter(counted).or_else(sum)?;
    let stated = usage["completion_tokens_details"]["reasoning_tokens"].as_u64();
    // Gemini counts reasoning in the total alone.
    let unlisted = || total.checked_sub(sum()?);
    let reasoning = stated.and_then(|it| u32::try_from(it).ok()).filter(counted);
    let reasoning = reasoning.or_else(unlisted).filter(counted);
    Some(Usage { total, prompt, completion, reasoning, cost: usage["cost"].as_f64() })
}

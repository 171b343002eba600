//! Finding out that a server dropped part of a prompt which did not fit its context window.
//!
//! Ollama does, and says nothing. It drops the earliest messages that do not fit, and then cuts
//! what is left to the window or, in later versions, to half of it. Its count of prompt tokens is
//! of what it kept, cached or not. Only its own API can be told not to cut.

use serde_json::{Value, json};

use super::Client;
use crate::openai::diagnosis::Fault;
use crate::openai::{Transport, items};
use reflexion_core::Clock;
use reflexion_core::connection::DiagnosisKind;
use reflexion_core::record::{Request, Speaker, Usage, estimate_tokens};
use reflexion_core::text::Message;

/// The least that Ollama has ever had by default.
const LEAST_WINDOW: usize = 2048;
/// A prompt of fewer bytes fits any window that is of use.
const SHORT: usize = 1000;
/// The most tokens that a template puts around one message.
const FRAME: usize = 64;
const ASKING_SECONDS: u32 = 5;

impl<T: Transport, C: Clock> Client<T, C> {
    /// A fault if the prompt was cut, and a notice if the reply pushed its start out.
    pub(super) async fn check_window(
        &self,
        request: &Request,
        sent: &Value,
        usage: Usage,
        is_ollama: bool,
    ) -> Result<Option<Message>, Fault> {
        let (counted, least) = (usage.prompt.unwrap_or(0) as usize, least_tokens(request));
        // A cut leaves the window, one token less, or half of it with the few tokens that are kept.
        let is_round = (counted.saturating_sub(3)..=counted + 1)
            .any(|tokens| tokens >= LEAST_WINDOW / 2 && tokens.is_power_of_two());
        if is_round && counted < least {
            return Err(Fault::PromptCut { is_ollama });
        }
        if !is_ollama || (request.bytes() < SHORT && (usage.total as usize) < LEAST_WINDOW) {
            return Ok(None);
        }
        let turns = request.messages.iter().filter(|it| it.role != Speaker::System);
        let droppable = turns.rev().skip(1).map(|it| it.content.len() + FRAME).max();
        let looks_cut = least > LEAST_WINDOW
            && (1..least).contains(&counted)
            && (counted >= SHORT || droppable.is_some());

        let window = self.ollama_window(&request.model).await;
        let is_cut = match window {
            None => {
                let is_far_longer =
                    estimate_tokens(request.bytes()) > (counted + counted / 4) as u64;
                looks_cut || (is_round && counted + 1 >= LEAST_WINDOW && is_far_longer)
            }
            Some(window) if counted + 1 >= window => true,
            Some(window) => {
                // No token is shorter than a byte.
                let may_be_cut = (window / 2..window / 2 + FRAME).contains(&counted)
                    || droppable.is_some_and(|bytes| counted + bytes > window)
                    || counted < least;
                let could_overflow = sent.to_string().len() + SHORT > window;
                may_be_cut && could_overflow && self.overflows(sent).await.unwrap_or(looks_cut)
            }
        };
        if is_cut {
            return Err(Fault::PromptCut { is_ollama });
        }
        let outgrown = window.filter(|window| usage.total as usize > *window);
        Ok(outgrown.map(|window| Message::new("client.notice.window-full").with("window", window)))
    }

    /// The context window that the model is loaded with.
    async fn ollama_window(&self, model: &str) -> Option<usize> {
        let request = self.connection.beside("api/ps", None)?;
        let loaded = self.exchange(ASKING_SECONDS).text(&request).await.ok()?;
        let loaded: Value = serde_json::from_str(&loaded).ok()?;
        let is_ours = |entry: &&Value| {
            let name = entry["name"].as_str().unwrap_or_default();
            [name, name.trim_end_matches(":latest")].iter().any(|it| it.eq_ignore_ascii_case(model))
        };
        let window = items(&loaded["models"]).iter().find(is_ours)?["context_length"].as_u64()?;
        usize::try_from(window).ok().filter(|window| (1..1 << 30).contains(window))
    }

    /// Asks for one token, with cutting turned off. A prompt that fits is in the cache by now.
    async fn overflows(&self, sent: &Value) -> Option<bool> {
        let body = json!({
            "model": sent["model"],
            "messages": sent["messages"],
            "tools": sent["tools"],
            "stream": false,
            "truncate": false,
            "options": { "num_predict": 1 },
        });
        let request = self.connection.beside("api/chat", Some(body.to_string()))?;
        match self.exchange(u32::MAX).text(&request).await {
            Ok(reply) => {
                // A version that does not know `truncate` cuts again, and counts the same.
                let counted =
                    serde_json::from_str::<Value>(&reply).ok()?["prompt_eval_count"].as_u64();
                let text = items(&sent["messages"]).iter().filter_map(|it| it["content"].as_str());
                (counted? >= text.map(least_in).sum::<usize>() as u64).then_some(false)
            }
            Err(Fault::Said(it)) if it.kind() == DiagnosisKind::TooLarge => Some(true),
            Err(_) => None,
        }
    }
}

fn least_tokens(request: &Request) -> usize {
    request.messages.iter().map(|message| least_in(&message.content)).sum()
}

/// No tokenizer makes fewer of `text`: a token spans no two words, and only so much of one.
fn least_in(text: &str) -> usize {
    let in_word = |word: &str| {
        let letters = word.chars().filter(|c| c.is_alphanumeric());
        let sixteenths: usize = letters.map(|c| if c.len_utf8() > 2 { 4 } else { 1 }).sum();
        (sixteenths / 16).max(1)
    };
    text.split_whitespace().map(in_word).sum()
}

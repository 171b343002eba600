//! A chat call from end to end: send, adapt to a refusal, wait out a limit, explain a failure.

mod probe;
mod room;
mod window;

use std::cell::Cell;
use std::future::ready;
use std::rc::Rc;

use futures::FutureExt;
use futures::future::LocalBoxFuture;

use super::Transport;
use super::complaint::Complaint;
use super::diagnosis::{Adviser, Fault, without_keys};
use super::exchange::Exchange;
use super::quirks::{Habits, Quirks, has_reasoned};
use super::request::Built;
use super::retry::{self, Patience};
use crate::trials::Model;
use reflexion_core::Clock;
use reflexion_core::connection::{Connection, Diagnosis, DiagnosisKind, Key, Preset};
use reflexion_core::record::{
    ChatMessage, Ending, Progress, Reply, Request, Speaker, Wait, left_out,
};
use reflexion_core::text::Message;
use reflexion_core::text::reasoning::Answer;

/// The lowest cap that every known server takes.
const TEST_TOKENS: u32 = 16;

/// Awaited before each chat request.
type Turn<'a> = &'a dyn Fn() -> LocalBoxFuture<'a, ()>;

pub struct Client<T, C> {
    pub(super) connection: Connection,
    pub(super) transport: T,
    clock: C,
    quirks: Quirks,
    /// Those to take out of what the server says: its own, and any other connection's.
    keys: Vec<Key>,
}

impl<T: Transport, C: Clock> Client<T, C> {
    pub fn new(connection: Connection, transport: T, clock: C, quirks: Quirks) -> Self {
        Self { keys: vec![connection.key.clone()], connection, transport, clock, quirks }
    }

    pub(super) fn hiding(self, keys: &[Key]) -> Self {
        Self { keys: keys.to_vec(), ..self }
    }

    /// The server's models, sorted; only those for chat, where it says which they are.
    pub async fn models(&self) -> Result<Vec<String>, Message> {
        self.listed().await.map_err(Diagnosis::message)
    }

    /// Makes a tiny chat call, as many servers list their models for any key.
    pub async fn test(&self) -> Diagnosis {
        let model = &self.connection.model;
        let adviser = self.adviser(model);
        if model.is_empty() {
            let unchosen = || adviser.kind(DiagnosisKind::UnknownModel);
            return self.listed().await.err().unwrap_or_else(unchosen);
        }
        let request = Request {
            model: model.clone(),
            messages: vec![ChatMessage::new(Speaker::User, "Say OK.")],
            max_tokens: Some(TEST_TOKENS),
            ..Request::default()
        };
        // So few tokens may all go to reasoning, which shows the connection as well as an answer.
        match self.call(&request, false, &|_| {}, &|| ready(()).boxed_local()).await {
            Ok(reply) => {
                let room = &self.habits(model).room;
                if has_reasoned(&reply) && room.get().is_none() {
                    room.set(Some(room::REASONING_ROOM));
                }
                adviser.kind(DiagnosisKind::Connected)
            }
            Err(Fault::Empty { reasoned: true }) => adviser.kind(DiagnosisKind::Connected),
            Err(fault) => self.diagnose(fault, model).await,
        }
    }

    async fn listed(&self) -> Result<Vec<String>, Diagnosis> {
        match self.list(&self.connection.base_url, u32::MAX).await {
            Ok(models) => Ok(models),
            Err(fault) => Err(self.diagnose_listing(fault).await),
        }
    }

    async fn call(
        &self,
        request: &Request,
        waits: bool,
        progress: &dyn Fn(Progress),
        turn: Turn<'_>,
    ) -> Result<Reply, Fault> {
        let (model, habits) = (&request.model, self.habits(&request.model));
        let mut notices = Vec::new();
        let mut notify = |notice: Message| {
            if !notices.contains(&notice) {
                progress(Progress::Notice(notice.clone()));
                notices.push(notice);
            }
        };
        let mut patience = Patience::default();
        let mut reply = loop {
            turn().await;
            let Built { body, left_out: absent } = habits.build(request, self.connection.preset());
            absent.into_iter().map(left_out).for_each(&mut notify);

            let http = self.connection.chat(body.to_string());
            let mut complaint = match self.exchange(u32::MAX).chat(&http, request, progress).await {
                Ok((mut reply, is_ollama)) => {
                    let is_ollama = is_ollama || self.connection.preset() == Preset::Ollama;
                    habits.learn_from_reply(&body, &reply, is_ollama);
                    let usage = reply.usage.unwrap_or_default();
                    reply
                        .notices
                        .extend(self.check_window(request, &body, usage, is_ollama).await?);
                    break reply;
                }
                Err(Fault::Empty { reasoned: true }) if habits.learn_from_no_answer(&body) => {
                    progress(Progress::Reset);
                    continue;
                }
                Err(Fault::Said(complaint)) => complaint,
                Err(fault) => return Err(fault),
            };
            if let Some(reply) = refused_reply(&complaint, request) {
                progress(Progress::Reset);
                progress(Progress::Text(reply.text.clone()));
                break reply;
            }
            if !complaint.mid_reply
                && let Some(notice) = habits.learn_from_complaint(request, &body, &complaint)
            {
                notify(notice);
                continue;
            }

            complaint.date(self.transport.date());
            let next = patience.next(&complaint, self.transport.random()).filter(|_| waits);
            let Some((wait, retries)) = next else { return Err(Fault::Said(complaint)) };
            let retry = patience.retry;
            let cause = self.adviser(model).quoting(complaint.kind(), &complaint).summary;
            let waiting = |seconds| Wait { seconds, retry, retries, cause: cause.clone() };
            retry::count_down(&self.clock, wait, |left| progress(Progress::Waiting(waiting(left))))
                .await;
            progress(Progress::Reset);
        };

        if self.keys.iter().filter(|key| key.hide_in_reply(&mut reply)).count() > 0 {
            progress(Progress::Reset);
            progress(Progress::Reasoning(reply.reasoning.clone()));
            progress(Progress::Text(reply.text.clone()));
            notify(Message::new("client.notice.key-removed"));
        }
        reply.notices.drain(..).for_each(&mut notify);
        Ok(Reply { notices, ..reply })
    }

    fn habits(&self, model: &str) -> Rc<Habits> {
        self.quirks.of(&self.connection.base_url, model)
    }

    /// An exchange that bears `seconds` of silence, or the connection's limit if that is less.
    fn exchange(&self, seconds: u32) -> Exchange<'_, T, C> {
        Exchange::new(&self.transport, &self.clock, seconds.min(self.connection.silence_seconds))
    }

    fn adviser<'a>(&'a self, model: &'a str) -> Adviser<'a> {
        let origin = self.transport.page_origin();
        Adviser { connection: &self.connection, keys: &self.keys, model, origin }
    }
}

/// The reply that an error stands for, where the server only objects to what the model wrote.
fn refused_reply(complaint: &Complaint, request: &Request) -> Option<Reply> {
    if complaint.reached_cap() {
        let finish_reason = Some("length".to_owned());
        return Some(Reply { ending: Ending::Length, finish_reason, ..Reply::default() });
    }
    // Whoever asked for a call or for JSON reads the reply, and says what is wrong with it.
    let is_read = request.tool.is_some() || request.json_schema.is_some();
    (is_read && complaint.is_about_generation()).then(|| Reply {
        text: Answer::of(&complaint.generation).text,
        notices: vec![Message::new("client.malformed")],
        ..Reply::default()
    })
}

impl<T: Transport, C: Clock> Model for Client<T, C> {
    async fn complete(
        &self,
        request: &Request,
        progress: &dyn Fn(Progress),
        leave: &impl AsyncFn(),
    ) -> Result<Reply, Message> {
        let is_first = Cell::new(true);
        let turn = || if is_first.take() { ready(()).boxed_local() } else { leave().boxed_local() };
        match self.call_with_room(request, progress, &turn).await {
            Ok(reply) => Ok(reply),
            Err(fault) => Err(self.diagnose(fault, &request.model).await.message()),
        }
    }

    fn without_secrets(&self, text: &str) -> String {
        without_keys(text, &self.keys)
    }
}

//! A chat call from end to end: send, adapt to a refusal, wait out a limit, explain a failure.

use super::diagnosis::{Adviser, Fault};
use super::exchange::Exchange;
use super::request::{Built, build};
use super::retry::{self, MAX_WAIT_MS, RETRIES};
use super::{Connection, Diagnosis, DiagnosisKind, Quirks, Transport, quirks};
use crate::engine::{Clock, Model};
use crate::record::{ChatMessage, Ending, Progress, Reply, Request, Speaker, Wait};
use crate::text::Message;

/// The lowest cap that every known server takes.
const TEST_TOKENS: u32 = 16;

pub struct Client<T, C> {
    pub(super) connection: Connection,
    pub(super) transport: T,
    clock: C,
    quirks: Quirks,
}

impl<T: Transport, C: Clock> Client<T, C> {
    pub fn new(connection: Connection, transport: T, clock: C, quirks: Quirks) -> Self {
        Self { connection, transport, clock, quirks }
    }

    pub fn connection(&self) -> &Connection {
        &self.connection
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
        match self.call(&request, 0, &|_| {}).await {
            Ok(reply) if reply.ending == Ending::Dropped => Diagnosis::new(
                DiagnosisKind::BadReply,
                Message::new("client.notice.cut"),
                Message::new("client.fix.server-error"),
            ),
            // So few tokens may all go to reasoning.
            Ok(_) | Err(Fault::Empty { reasoned: true }) => adviser.kind(DiagnosisKind::Connected),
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
        retries: u32,
        progress: &dyn Fn(Progress),
    ) -> Result<Reply, Fault> {
        let (base_url, model) = (&self.connection.base_url, &request.model);
        let mut notices = Vec::new();
        let mut notify = |notice: Message| {
            if !notices.contains(&notice) {
                progress(Progress::Notice(notice.clone()));
                notices.push(notice);
            }
        };
        let mut retry = 0;
        let mut reply = loop {
            let refused = |name: &str, value: &_| self.quirks.refuses(base_url, model, name, value);
            let Built { body, left_out } = build(request, self.connection.preset(), &refused);
            left_out.into_iter().map(quirks::dropped).for_each(&mut notify);

            let http = self.connection.chat(body.to_string());
            let complaint = match self.exchange(u32::MAX).chat(&http, progress).await {
                Ok(reply) => break reply,
                Err(Fault::Said(complaint)) if !complaint.mid_reply => complaint,
                Err(fault) => return Err(fault),
            };
            if let Some(notice) = self.quirks.learn(base_url, model, &body, &complaint) {
                notify(notice);
                continue;
            }

            retry += 1;
            let backoff = || retry::backoff_ms(retry, self.transport.random());
            let wait = complaint.wait_ms.unwrap_or_else(backoff);
            if retry > retries || !complaint.passes() || wait > MAX_WAIT_MS {
                return Err(Fault::Said(complaint));
            }
            let cause = self.adviser(model).quoting(complaint.kind(), &complaint).summary;
            let waiting = |seconds| Wait { seconds, retry, retries, cause: cause.clone() };
            retry::count_down(&self.clock, wait, |left| progress(Progress::Waiting(waiting(left))))
                .await;
            progress(Progress::Reset);
        };

        if self.connection.key.hide_in_reply(&mut reply) {
            progress(Progress::Reset);
            progress(Progress::Reasoning(reply.reasoning.clone()));
            progress(Progress::Text(reply.text.clone()));
            notify(Message::new("client.notice.key-removed"));
        }
        reply.notices.drain(..).for_each(&mut notify);
        Ok(Reply { notices, ..reply })
    }

    /// An exchange that bears `seconds` of silence, or the connection's limit if that is less.
    pub(super) fn exchange(&self, seconds: u32) -> Exchange<'_, T, C> {
        Exchange::new(&self.transport, &self.clock, seconds.min(self.connection.silence_seconds))
    }

    pub(super) fn adviser<'a>(&'a self, model: &'a str) -> Adviser<'a> {
        Adviser { connection: &self.connection, model, origin: self.transport.page_origin() }
    }
}

impl<T: Transport, C: Clock> Model for Client<T, C> {
    async fn complete(
        &self,
        request: &Request,
        progress: &dyn Fn(Progress),
    ) -> Result<Reply, Message> {
        match self.call(request, RETRIES, progress).await {
            Ok(reply) => Ok(reply),
            Err(fault) => Err(self.diagnose(fault, &request.model).await.message()),
        }
    }

    fn without_secrets(&self, text: &str) -> String {
        self.connection.key.hide_secret(text)
    }
}

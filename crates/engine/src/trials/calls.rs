//! Calling a model: budgets first, then the recorded reply if there is one, then the request.

use std::cell::RefCell;
use std::future::pending;
use std::pin::pin;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::{Either, select};

use super::{Model, Run, Watcher, World};
use reflexion_core::Clock;
use reflexion_core::recipe::{Named, RoleSettings, prompts, template};
use reflexion_core::record::*;
use reflexion_core::text::Message;

impl<W: World> Run<'_, W> {
    pub(super) fn request(&self, role: &RoleSettings, messages: Vec<ChatMessage>) -> Request {
        if role.human {
            return Request { messages, for_person: true, ..Request::default() };
        }
        Request {
            model: role.model.clone().unwrap_or_else(|| self.world.default_model().to_owned()),
            connection: self.world.connection(role.connection.as_deref()),
            messages,
            temperature: role.temperature,
            max_tokens: role.max_tokens,
            max_answer_tokens: role.max_answer_tokens,
            params: role.params.clone(),
            ..Request::default()
        }
    }

    /// Makes `request`, and again, saying what was wrong, while `read` cannot use the reply: `tries`
    /// times in all. The inner `Err` is what was wrong the last time.
    pub(super) async fn call_until_usable<T>(
        &mut self,
        path: &Path,
        role: Role,
        mut request: Request,
        tries: u32,
        read: impl AsyncFn(&Self, &Reply) -> Result<Result<T, Message>, Halt>,
    ) -> Result<Result<T, Message>, Halt> {
        let mut ask = 1;
        loop {
            let reply = self.call(path.join("call").join(ask), role, request.clone()).await?;
            let problem = match read(self, &reply).await? {
                Err(problem) if ask < tries => problem.said_in(self.recipe.language),
                last => return Ok(last),
            };
            // A tool call goes back as text, which every server takes and which needs no signature.
            if !reply.content().trim().is_empty() {
                request.messages.push(ChatMessage::new(Speaker::Assistant, reply.content()));
            }
            let again = prompts::ASK_AGAIN.said_in(self.recipe.language);
            let again = template::fill(again, &|_| Some(problem.as_str().into()));
            request.messages.push(ChatMessage::new(Speaker::User, again));
            ask += 1;
        }
    }

    /// A cap that goes to reasoning would do so in every trial, so it ends the run.
    pub(super) async fn call(
        &mut self,
        path: Path,
        role: Role,
        mut request: Request,
    ) -> Result<Arc<Reply>, Halt> {
        // A request has one format, and the role has asked for JSON mode.
        request.json_schema.take_if(|_| request.params.contains_key("response_format"));
        let request = Arc::new(request);
        let reply = Box::pin(self.reply_to(path, role, request.clone())).await?;
        let Some(cause) = reply.setback(&request) else { return Ok(reply) };
        let role = if role == Role::Memory { Role::Reflector } else { role };
        let setting = format!("roles.{}.max_tokens", role.name());
        let error = Message::new("run.setting").with_message("cause", cause);
        Err(Halt::error(error.with("setting", setting)))
    }

    async fn reply_to(
        &mut self,
        path: Path,
        role: Role,
        request: Arc<Request>,
    ) -> Result<Arc<Reply>, Halt> {
        self.admit(&path)?;
        let started = Happening::CallStarted { role, request: request.clone() };
        match self.log.replay(&path) {
            Some(Happening::CallFinished { reply }) => return Ok(reply),
            Some(Happening::CallFailed { halt, .. }) => return Err(halt),
            _ if !request.for_person && self.world.default_model().is_empty() => {
                return Err(Halt::error(Message::new("run.not-connected")));
            }
            Some(recorded) if recorded == started => {}
            _ => self.log.append(path.clone(), started).await,
        }

        let (world, streamed) = (self.world, RefCell::new(Streaming::default()));
        let on_progress = |progress| {
            streamed.borrow_mut().apply(&progress);
            world.watcher().progress(&progress);
        };
        let reply = if request.for_person {
            let said = self.hear_person().await;
            said.map(|said| Arc::new(Reply { text: said.text, ..Reply::default() }))
        } else {
            match self.queue(&path, &request).await {
                Some(CallStatus::Replied(reply)) => Ok(reply),
                Some(CallStatus::Failed { halt, partial, reasoning }) => {
                    on_progress(Progress::Reasoning(reasoning));
                    on_progress(Progress::Text(partial));
                    Err(halt)
                }
                _ => {
                    let call = self.world.model().complete(&request, &on_progress, &async || {});
                    let reply = self.unless_cut_short(call).await;
                    reply.and_then(|reply| reply.map(Arc::new).map_err(Halt::error))
                }
            }
        };
        let ending = match reply.clone() {
            Ok(reply) => Happening::CallFinished { reply },
            Err(halt) => {
                let Streaming { text, reasoning, .. } = streamed.take();
                let [partial, reasoning] =
                    [text, reasoning].map(|text| self.world.model().without_secrets(&text));
                Happening::CallFailed { halt, partial, reasoning }
            }
        };
        self.log.append(path, ending).await;
        reply
    }

    /// Waiting in line spends none of the time budget. A shared reply spends what it once took.
    async fn queue(&mut self, path: &Path, request: &Request) -> Option<CallStatus> {
        let asked = self.log.now();
        let shared = self.world.queue(path, request).await;
        let took = if let Some(CallStatus::Replied(reply)) = &shared { reply.total_ms } else { 0 };
        self.log.rewind_to(asked.saturating_add(took));
        shared
    }

    /// Whether new work may begin under `path`. Recorded work was admitted when it was done.
    pub(super) fn admit(&self, path: &Path) -> Result<(), Halt> {
        let budget = self.recipe.stop.tokens.filter(|_| self.is_looping());
        let reason = if self.log.is_recorded(path) {
            None
        } else if self.is_stopped() {
            Some(StopReason::Stopped)
        } else if budget.is_some_and(|limit| self.log.state().estimated_tokens() >= limit.into()) {
            Some(StopReason::TokenBudget)
        } else {
            (self.time_left() == Some(0)).then_some(StopReason::TimeBudget)
        };
        reason.map_or(Ok(()), |reason| Err(reason.into()))
    }

    /// Budgets are rules for the loop. A hidden judge, after it, is outside them.
    fn is_looping(&self) -> bool {
        self.log.state().halt.is_none()
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.world.watcher().stopped().now_or_never().is_some()
    }

    /// Drops `work` if the person stops the run first.
    pub(super) async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Result<T, Halt> {
        until(self.world.watcher().stopped(), StopReason::Stopped, work).await
    }

    /// Drops `work` if the person stops the run or its time runs out first.
    pub(super) async fn unless_cut_short<T>(
        &self,
        work: impl Future<Output = T>,
    ) -> Result<T, Halt> {
        let deadline = async {
            match self.time_left() {
                Some(milliseconds) => self.world.clock().sleep(milliseconds).await,
                None => pending().await,
            }
        };
        self.unless_stopped(until(deadline, StopReason::TimeBudget, work)).await?
    }

    fn time_left(&self) -> Option<u32> {
        let budget = (self.recipe.stop.seconds.filter(|_| self.is_looping())? * 1000.0) as u32;
        Some(budget.saturating_sub(self.log.now()))
    }
}

async fn until<T>(
    signal: impl Future<Output = ()>,
    reason: StopReason,
    work: impl Future<Output = T>,
) -> Result<T, Halt> {
    match select(pin!(signal), pin!(work)).await {
        Either::Left(_) => Err(reason.into()),
        Either::Right((result, _)) => Ok(result),
    }
}

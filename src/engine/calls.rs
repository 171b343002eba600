//! Calling a model: budgets first, then the recorded reply if there is one, then the request.

use std::cell::RefCell;
use std::future::pending;
use std::pin::pin;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::{Either, select};

use super::{Clock, Model, Run, Watcher, World};
use crate::recipe::RoleSettings;
use crate::record::*;

impl<W: World> Run<'_, W> {
    pub(super) fn request(&self, role: &RoleSettings, messages: Vec<ChatMessage>) -> Request {
        Request {
            model: role.model.clone().unwrap_or_else(|| self.world.default_model().to_owned()),
            messages,
            temperature: role.temperature,
            max_tokens: role.max_tokens,
            json_schema: None,
        }
    }

    pub(super) async fn call(
        &mut self,
        path: Path,
        role: Role,
        request: Request,
    ) -> Result<Arc<Reply>, Halt> {
        self.admit(&path)?;
        let request = Arc::new(request);
        let started = Happening::CallStarted { role, request: request.clone() };
        match self.log.replay(&path) {
            Some(Happening::CallFinished { reply }) => return Ok(reply),
            Some(Happening::CallFailed { halt, .. }) => return Err(halt),
            Some(recorded) if recorded == started => {}
            _ => self.log.append(path.clone(), started).await,
        }

        let streamed = RefCell::new(Streaming::default());
        let on_progress = |progress| {
            streamed.borrow_mut().apply(&progress);
            self.world.watcher().progress(&progress);
        };
        let reply =
            self.unless_cut_short(self.world.model().complete(&request, &on_progress)).await;
        let reply = reply.and_then(|reply| reply.map(Arc::new).map_err(Halt::error));
        let ending = match reply.clone() {
            Ok(reply) => Happening::CallFinished { reply },
            Err(halt) => {
                let partial = self.world.model().without_secrets(&streamed.take().text);
                Happening::CallFailed { halt, partial }
            }
        };
        self.log.append(path, ending).await;
        reply
    }

    /// Whether new work may begin under `path`. Recorded work was admitted when it was done.
    pub(super) fn admit(&self, path: &Path) -> Result<(), Halt> {
        let budget = self.recipe.stop.tokens;
        let reason = if self.log.is_recorded(path) {
            None
        } else if self.is_stopped() {
            Some(StopReason::Stopped)
        } else if budget.is_some_and(|limit| self.state().estimated_tokens() >= limit.into()) {
            Some(StopReason::TokenBudget)
        } else {
            (self.time_left() == Some(0)).then_some(StopReason::TimeBudget)
        };
        reason.map_or(Ok(()), |reason| Err(reason.into()))
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.world.watcher().stopped().now_or_never().is_some()
    }

    /// Drops `work` if the person stops the run first.
    pub(super) async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Result<T, Halt> {
        until(self.world.watcher().stopped(), StopReason::Stopped, work).await
    }

    /// Drops `work` if the person stops the run or its time runs out first.
    async fn unless_cut_short<T>(&self, work: impl Future<Output = T>) -> Result<T, Halt> {
        let deadline = async {
            match self.time_left() {
                Some(milliseconds) => self.world.clock().sleep(milliseconds).await,
                None => pending().await,
            }
        };
        self.unless_stopped(until(deadline, StopReason::TimeBudget, work)).await?
    }

    fn time_left(&self) -> Option<u32> {
        let budget = (self.recipe.stop.seconds? * 1000.0) as u32;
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

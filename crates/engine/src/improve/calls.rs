//! The log, and the one way to a model: a reply that was paid for, or else a request under the cap.

use std::cell::{Cell, Ref, RefCell};
use std::collections::HashMap;
use std::future::pending;
use std::pin::pin;
use std::sync::Arc;

use futures::channel::oneshot;
use futures::future::{Either, select};

use super::Keeper;
use crate::replies::{Draw, Replies};
use crate::trials::{self, Checker, Model, Person, Watcher, World};
use reflexion_core::Clock;
use reflexion_core::improve::{Event, Happening, Improvement, Outlook, Plan, State};
use reflexion_core::recipe::{Recipe, Task};
use reflexion_core::record::{
    self, CallStatus, Halt, Note, Path, Progress, Record, Reply, Request, Role,
};
use reflexion_core::text::Message;

pub(super) struct Log<'a, W> {
    pub world: &'a W,
    plan: &'a Plan,
    state: RefCell<State>,
    events: Cell<usize>,
    /// The clock's reading at running time zero.
    began: f64,
    draw: Draw,
    own: RefCell<Own>,
    saved: &'a Replies,
}

/// The replies in this log, by draw, whatever is connected by now.
#[derive(Default)]
struct Own {
    replies: HashMap<String, Arc<Reply>>,
    last: String,
    /// Whether the last one was spent on reasoning.
    is_setback: bool,
}

impl Own {
    fn hear(&mut self, what: &Happening) {
        match what {
            Happening::Replied { request, reply, .. } => {
                self.is_setback = reply.setback(request).is_some();
                self.last = reply.origin.clone().unwrap_or_default().draw;
                self.replies.insert(self.last.clone(), reply.clone());
            }
            // Kept, it would only lead to the same error again.
            Happening::Failed { cause, .. } if self.is_setback || cause.says("judge.unusable") => {
                self.replies.remove(&std::mem::take(&mut self.last));
            }
            _ => {}
        }
    }
}

/// The most calls that may have been sent when the present phase ends.
pub(super) fn limit(state: &State, outlook: &Outlook) -> u32 {
    state.max_calls.saturating_sub(if state.stop.is_none() { outlook.sealed_calls } else { 0 })
}

/// The calls left under it. A try that a reload cut short has its replies still, so they are counted
/// back, and it is taken up as if it had not begun.
pub(super) fn left(state: &State, outlook: &Outlook) -> u32 {
    limit(state, outlook).saturating_sub(state.calls.saturating_sub(state.loose_replies))
}

pub(super) fn is_out_of_calls(cause: &Message) -> bool {
    cause.says("improve.out-of-calls")
}

/// Offers the replies of an Improve's first tries to other work, but for those that led to an error.
pub fn offer(improvement: &Improvement, replies: &mut Replies) {
    let mut loose = Vec::new();
    for event in &improvement.events {
        match &event.what {
            Happening::Replied { request, reply, .. } if reply.setback(request).is_some() => {}
            Happening::Replied { role: Role::Actor, reply, .. } => replies.add(reply),
            Happening::Replied { role: Role::Judge, reply, .. } => loose.push(reply),
            Happening::Answered { .. } => loose.drain(..).for_each(|reply| replies.add(reply)),
            Happening::Failed { .. } => loose.clear(),
            _ => {}
        }
    }
}

impl<'a, W: World + Keeper> Log<'a, W> {
    pub fn new(whole: &'a Improvement, recipe: &Recipe, saved: &'a Replies, world: &'a W) -> Self {
        let state = whole.state();
        let mut own = Own::default();
        whole.events.iter().for_each(|event| own.hear(&event.what));
        Self {
            world,
            plan: &whole.plan,
            began: world.clock().now() - f64::from(state.elapsed_ms),
            state: RefCell::new(state),
            events: Cell::new(whole.events.len()),
            draw: Draw::first(recipe),
            own: RefCell::new(own),
            saved,
        }
    }

    pub fn state(&self) -> Ref<'_, State> {
        self.state.borrow()
    }

    pub async fn append(&self, what: Happening) {
        let at = (self.world.clock().now() - self.began) as u32;
        let event = Event { seq: self.events.replace(self.events.get() + 1), at, what };
        self.state.borrow_mut().apply(&event);
        self.own.borrow_mut().hear(&event.what);
        self.world.keep(&event).await;
    }

    /// Runs a resolved `recipe` through the one loop, with a judge that is shown `judged`. Also gives
    /// why a request of it failed, if one did.
    pub async fn first_try(
        &self,
        recipe: Recipe,
        case: usize,
        judged: Option<Task>,
    ) -> (Record, Option<Message>) {
        let record = Record::of_resolved(String::new(), String::new(), recipe, case);
        let seat = Seat { log: self, judged, failed_call: Cell::new(None) };
        (trials::run(record, &seat).await, seat.failed_call.take())
    }

    pub async fn call(
        &self,
        role: Role,
        path: &Path,
        request: &Request,
    ) -> Result<Arc<Reply>, Message> {
        let origin = self.draw.origin(self.world.model(), path, request);
        let own = self.own.borrow().replies.get(&origin.draw).cloned();
        if let Some(reply) = own {
            return Ok(reply);
        }
        let saved = self.saved.find(&origin);
        let reused = saved.is_some();
        let reply = match saved {
            Some(reply) => reply,
            None => Arc::new(Reply { origin: Some(origin), ..self.send(role, request).await? }),
        };
        let request = Arc::new(request.clone());
        self.append(Happening::Replied { role, request, reply: reply.clone(), reused }).await;
        Ok(reply)
    }

    /// Each request, a retry too, is in the log before it leaves, so that no reload forgets it.
    async fn send(&self, role: Role, request: &Request) -> Result<Reply, Message> {
        let (room, no_room) = oneshot::channel::<()>();
        let room = Cell::new(Some(room));
        let leave = async || {
            if !self.has_room() {
                room.take();
                pending::<()>().await;
            }
            self.append(Happening::Sent { role }).await;
        };
        let progress = |news: Progress| self.world.watcher().progress(&news);
        let work = pin!(async {
            leave().await;
            self.world.model().complete(request, &progress, &leave).await
        });
        match select(work, no_room).await {
            Either::Left((reply, _)) => reply,
            Either::Right(_) => Err(Message::new("improve.out-of-calls")),
        }
    }

    fn has_room(&self) -> bool {
        let state = self.state();
        state.calls < limit(&state, &self.plan.outlook)
    }
}

/// The loop's world for one first try. Every request is answered in its queue, by the log.
struct Seat<'s, 'a, W> {
    log: &'s Log<'a, W>,
    judged: Option<Task>,
    failed_call: Cell<Option<Message>>,
}

impl<W: World + Keeper> World for Seat<'_, '_, W> {
    fn model(&self) -> &impl Model {
        self.log.world.model()
    }

    fn default_model(&self) -> &str {
        &self.log.plan.model
    }

    fn connection(&self, named: Option<&str>) -> Option<String> {
        self.log.plan.roster.name_for(named)
    }

    fn checker(&self) -> &impl Checker {
        self.log.world.checker()
    }

    fn clock(&self) -> &impl Clock {
        self.log.world.clock()
    }

    fn watcher(&self) -> &impl Watcher {
        &Unwatched
    }

    fn person(&self) -> Option<&impl Person> {
        self.log.world.person()
    }

    fn notebook(&self) -> &[Note] {
        &[]
    }

    fn judged_task(&self) -> Option<&Task> {
        self.judged.as_ref()
    }

    async fn queue(&self, path: &Path, request: &Request) -> Option<CallStatus> {
        let role = if path.has_step("judge") { Role::Judge } else { Role::Actor };
        Some(match self.log.call(role, path, request).await {
            Ok(reply) => CallStatus::Replied(reply),
            Err(cause) => {
                self.failed_call.set(Some(cause.clone()));
                let (partial, reasoning) = Default::default();
                CallStatus::Failed { halt: Halt::error(cause), partial, reasoning }
            }
        })
    }

    async fn wikipedia(&self, url: &str) -> Result<String, Message> {
        self.log.world.wikipedia(url).await
    }
}

/// Only a try's replies and its mark are kept, and Stop drops the try as a whole.
struct Unwatched;

impl Watcher for Unwatched {
    async fn event(&self, _: &record::Event) {}

    fn progress(&self, _: &Progress) {}

    async fn stopped(&self) {
        pending().await
    }
}

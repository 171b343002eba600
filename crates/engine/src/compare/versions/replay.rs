//! The loop once more, on saved replies alone: it shows what other checks would have made of a run.

use std::cell::RefCell;
use std::future::pending;
use std::sync::Arc;

use futures::future::{AbortHandle, Abortable};
use serde_json::Value;

use crate::compare::Plan;
use crate::compare::seat::Nobody;
use crate::replies::Draw;
use crate::trials::{self, Checker, Model, Person, Watcher, World};
use reflexion_core::Clock;
use reflexion_core::recipe::{Check, Language, Recipe, Rule, SourceKind, Vars};
use reflexion_core::record::*;
use reflexion_core::text::Message;

type Find<'a> = &'a dyn Fn(&Path, &Request) -> Option<Arc<Reply>>;

/// What a run has had from outside, and would have to ask for again.
#[derive(Clone, Default)]
pub struct Had {
    pub replies: Vec<Arc<Reply>>,
    /// Those of Wikipedia, whose pages change.
    searches: Vec<(Path, Arc<Search>)>,
}

impl Had {
    /// `events` are all of the run's that are sound.
    pub fn take_in(&mut self, plan: &Plan, draw: &Draw, events: &[Event]) {
        self.replies = draw.replies_in(events);
        let events = events.iter().filter(|_| plan.recipe.sources.kind == SourceKind::Wikipedia);
        for Event { path, what, .. } in events {
            if let Happening::Searched { search } = what {
                self.searches.retain(|(at, known)| at != path || known.query != search.query);
                self.searches.push((path.clone(), search.clone()));
            }
        }
    }
}

/// The schema that the actor's requests would have under other checks, and the one that they had.
#[derive(Default)]
pub(super) struct Schemas([Option<Value>; 2]);

impl Schemas {
    pub fn of(recipes: [&Recipe; 2], vars: &Vars) -> Self {
        Self(recipes.map(|recipe| match recipe.sent_check()?.filled(vars).rule() {
            Ok(Rule::Json { schema, .. }) => schema,
            _ => None,
        }))
    }

    /// `request` as it was sent, if that was otherwise.
    fn as_sent(&self, path: &Path, request: &Request) -> Option<Request> {
        let [present, sent] = &self.0;
        (present != sent && path.has_step("actor") && request.json_schema == *present)
            .then(|| Request { json_schema: sent.clone(), ..request.clone() })
    }
}

struct Replay<'a, C> {
    plan: &'a Plan,
    searches: &'a [(Path, Arc<Search>)],
    checker: &'a C,
    find: Find<'a>,
    events: RefCell<Vec<Event>>,
    abort: AbortHandle,
}

/// `record`, which is one of `plan`'s and has not begun, up to the first request that `find` has no
/// reply to.
pub(super) async fn replay(
    plan: &Plan,
    record: Record,
    checker: &impl Checker,
    find: Find<'_>,
    searches: &[(Path, Arc<Search>)],
) -> Record {
    let ((abort, registration), header) = (AbortHandle::new_pair(), record.header.clone());
    let world = Replay { plan, searches, checker, find, events: RefCell::default(), abort };
    let ended = Abortable::new(trials::run(record, &world), registration).await;
    ended.unwrap_or_else(|_| Record { header, events: world.events.take() })
}

/// The same on what the run has `had`, and on the plan's spare replies.
pub(super) async fn replay_own(
    plan: &Plan,
    record: Record,
    checker: &impl Checker,
    draw: &Draw,
    had: &Had,
    schemas: &Schemas,
) -> Record {
    let find = |path: &Path, request: &Request| {
        let key = draw.key(path, schemas.as_sent(path, request).as_ref().unwrap_or(request));
        let fits = |reply: &&Arc<Reply>| reply.origin.as_ref().is_some_and(|it| it.draw == key);
        had.replies.iter().chain(&plan.spare).find(fits).cloned()
    };
    replay(plan, record, checker, &find, &had.searches).await
}

impl<C> Replay<'_, C> {
    async fn leave<T>(&self) -> T {
        self.abort.abort();
        pending().await
    }
}

impl<C: Checker> World for Replay<'_, C> {
    fn model(&self) -> &impl Model {
        self
    }

    fn default_model(&self) -> &str {
        &self.plan.model
    }

    fn connection(&self, named: Option<&str>) -> Option<String> {
        self.plan.roster.name_for(named)
    }

    fn checker(&self) -> &impl Checker {
        self
    }

    fn clock(&self) -> &impl Clock {
        self
    }

    fn watcher(&self) -> &impl Watcher {
        self
    }

    fn person(&self) -> Option<&impl Person> {
        None::<&Nobody>
    }

    fn notebook(&self) -> &[Note] {
        &self.plan.notebook
    }

    async fn queue(&self, path: &Path, request: &Request) -> Option<CallStatus> {
        (self.find)(path, request).map(CallStatus::Replied)
    }

    fn searched(&self, path: &Path, words: &str) -> Option<Vec<Passage>> {
        let is_it = |(at, search): &&(Path, Arc<Search>)| at == path && search.query == words;
        self.searches.iter().find(is_it).map(|(_, search)| search.passages.clone())
    }

    async fn wikipedia(&self, _: &str) -> Result<String, Message> {
        self.leave().await
    }

    fn grades_every_answer(&self) -> bool {
        true
    }
}

impl<C> Model for Replay<'_, C> {
    async fn complete(
        &self,
        _: &Request,
        _: &dyn Fn(Progress),
        _: &impl AsyncFn(),
    ) -> Result<Reply, Message> {
        self.leave().await
    }
}

impl<C: Checker> Checker for Replay<'_, C> {
    /// No call is at stake, and a check that cannot run ends in an error all the same.
    async fn lint(&self, _: &Check) -> Option<Message> {
        None
    }

    async fn check(&self, answer: &str, check: &Check, vars: &Vars) -> Verdict {
        self.checker.check(answer, check, vars).await
    }

    async fn usable_tests(&self, reply: &str, language: Language) -> Result<Vec<String>, Message> {
        self.checker.usable_tests(reply, language).await
    }
}

/// Only the replies take time, as much as they once did.
impl<C> Clock for Replay<'_, C> {
    fn now(&self) -> f64 {
        0.0
    }

    async fn sleep(&self, _: u32) {
        pending().await
    }
}

impl<C> Watcher for Replay<'_, C> {
    async fn event(&self, event: &Event) {
        self.events.borrow_mut().push(event.clone());
    }

    fn progress(&self, _: &Progress) {}

    async fn stopped(&self) {
        pending().await
    }
}

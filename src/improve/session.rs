//! The Improve on show, how far it has played, and the engine behind it while it is live. It
//! outlives the view, so that it goes on while the person looks elsewhere.

use std::cell::OnceCell;
use std::ops::Deref;
use std::sync::Arc;

use futures::channel::oneshot;
use futures::future::join;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::site;
use reflexion_core::connection::{Connections, Served};
use reflexion_core::improve::{self, Happening, Improvement, Options, Plan, State, Wish};
use reflexion_core::recipe::{Recipe, json};
use reflexion_core::record::{Progress, Streaming};
use reflexion_core::text::{Message, date};
use reflexion_workbench::files::stored;
use reflexion_workbench::improve::{Beats, Doing, RECORDING};
use serde_json::Value;

use super::address::Address;
use crate::browser::files;
use crate::browser::storage::{bin, improvements};
use crate::browser::workers::experiments::Lock;
use crate::browser::workers::improve::{self as engine, Audience};
use crate::connect::{self, Connector, connector};
use crate::notices::{Notices, notices};
use crate::stage::Reel;
use crate::{learn, t, t_count};

thread_local! {
    static SESSION: OnceCell<Session> = const { OnceCell::new() };
}

/// What never changes about an Improve.
#[derive(Clone)]
pub(super) struct Open {
    pub plan: Arc<Plan>,
    pub recipe: Arc<Recipe>,
    /// For the bundled recording, how many runs were made for it.
    pub recorded: Option<usize>,
}

/// The fold of the events on show. It is carried forward, so a step costs the same in a long log.
#[derive(Default)]
pub(super) struct Shown {
    showing: u32,
    events: usize,
    state: State,
}

impl Deref for Shown {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

#[derive(Clone, Copy)]
pub(super) struct Session {
    log: StoredValue<Option<Improvement>>,
    open: StoredValue<Option<Open>>,
    /// Counts what has been put on show, so that an engine knows when it has been replaced.
    showing: RwSignal<u32>,
    beats: RwSignal<Beats>,
    /// The fold of all events, however far playback has come.
    pub whole: RwSignal<State>,
    pub reel: Reel,
    pub state: Memo<Shown>,
    pub doing: Memo<Option<Doing>>,
    /// Whether playback has come to the last beat.
    pub is_at_end: Memo<bool>,
    pub running: RwSignal<bool>,
    /// The call under way.
    pub streaming: RwSignal<Streaming>,
    /// Why it could not begin, or broke off.
    pub trouble: RwSignal<Option<Message>>,
    is_starting: StoredValue<bool>,
    stop: StoredValue<Option<oneshot::Sender<()>>>,
    pub connector: Connector,
    notices: Notices,
}

impl Session {
    /// There is one. It keeps `running` true while it makes calls.
    pub fn get(running: RwSignal<bool>) -> Self {
        let (connector, notices) = (connector(), notices());
        let new = || learn::lasting(|| Self::new(running, connector, notices));
        SESSION.with(|session| *session.get_or_init(new))
    }

    /// The id of the one that is making calls. It is tracked.
    pub fn live() -> Option<String> {
        let session = SESSION.with(|session| session.get().copied())?;
        session.running.get().then(|| session.id()).flatten()
    }

    fn new(running: RwSignal<bool>, connector: Connector, notices: Notices) -> Self {
        let (log, showing) = (StoredValue::new(None::<Improvement>), RwSignal::new(0));
        let beats = RwSignal::new(Beats::default());
        let reel = Reel::new(Memo::new(move |_| beats.read().steps.clone()), running);
        let count = Memo::new(move |_| beats.read().shown(&reel.head.get()));
        let state = Memo::new_owning(move |old: Option<Shown>| {
            let (showing, events, log) = (showing.get(), count.get(), log.read_value());
            let Some(log) = log.as_ref() else { return (Shown::default(), true) };
            let (from, mut state) = match old {
                Some(old) if old.showing == showing && old.events <= events => {
                    (old.events, old.state)
                }
                _ => (0, State::of(&log.plan, &[])),
            };
            log.events.iter().take(events).skip(from).for_each(|event| state.apply(event));
            (Shown { showing, events, state }, true)
        });
        Self {
            log,
            open: StoredValue::new(None),
            showing,
            beats,
            whole: RwSignal::default(),
            reel,
            state,
            doing: Memo::new(move |_| beats.read().doing(&reel.head.get())),
            is_at_end: Memo::new(move |_| reel.head.get().begun >= reel.steps.read().len()),
            running,
            streaming: RwSignal::default(),
            trouble: RwSignal::new(None),
            is_starting: StoredValue::new(false),
            stop: StoredValue::new(None),
            connector,
            notices,
        }
    }

    fn id(self) -> Option<String> {
        self.open.read_value().as_ref().map(|open| open.plan.id.clone())
    }

    /// It plays from its start, unless it is on show already.
    pub async fn open_recording(self) -> Result<Open, Message> {
        if let Some(open) = self.open.get_value().filter(|open| open.recorded.is_some()) {
            return Ok(open);
        }
        let (improvement, runs) = recording().await?;
        let open = self.show(improvement, Some(runs));
        self.reel.toggle();
        Ok(open)
    }

    /// It is shown as far as it has come.
    pub async fn open_saved(self, id: &str) -> Result<Open, Message> {
        let open = self.open.get_value().filter(|it| it.plan.id == id && it.recorded.is_none());
        if let Some(open) = open.clone().filter(|_| self.running.get_untracked()) {
            return Ok(open);
        }
        let saved = improvements::load(id).await?.filter(|_| !bin::holds(bin::Kind::Improve, id));
        let saved = saved.ok_or_else(|| Message::new("improving.gone"))?;
        let known = self.log.read_value().as_ref().map(|log| log.events.len());
        let is_elsewhere = !saved.state().is_finished() && Lock::is_running(id).await;
        let open = open.filter(|_| known == Some(saved.events.len())).unwrap_or_else(|| {
            connect::ask_anew();
            let open = self.show(saved, None);
            self.reel.seek(f64::INFINITY);
            open
        });
        self.trouble.set(is_elsewhere.then(|| Message::new("improve.elsewhere")));
        Ok(open)
    }

    /// Whichever was running is stopped: nothing may spend tokens out of sight.
    fn show(self, improvement: Improvement, recorded: Option<usize>) -> Open {
        if self.running.get_untracked() {
            self.stop();
            self.running.set(false);
            self.notices.say(Message::new("improving.displaced"));
        }
        let plan = improvement.plan.clone();
        let open = Open { recipe: Arc::new(plan.read_recipe()), plan, recorded };
        self.open.set_value(Some(open.clone()));
        self.log.set_value(Some(Improvement { plan: open.plan.clone(), events: Vec::new() }));
        self.whole.set(State::of(&open.plan, &[]));
        self.beats.set(Beats::default());
        self.trouble.set(None);
        *self.showing.write() += 1;
        self.take_in(&improvement);
        self.reel.seek(0.0);
        open
    }

    /// Adds the events of `grown` that are new here.
    fn take_in(self, grown: &Improvement) {
        let known = self.log.read_value().as_ref().map_or(0, |log| log.events.len());
        let new = grown.events.get(known..).unwrap_or_default();
        self.log
            .update_value(|log| log.iter_mut().for_each(|log| log.events.extend_from_slice(new)));
        self.whole.update(|state| new.iter().for_each(|event| state.apply(event)));
        self.beats.update(|beats| new.iter().for_each(|event| beats.apply(event)));
        self.streaming.set(Streaming::default());
    }

    /// Makes an Improve of `document` and runs it, once the person has the connections for it.
    pub fn start(self, document: Arc<Value>, options: Options, from: Option<String>) {
        let models = improve::models(&Recipe::read_leniently(&document).0);
        let (kept, origin) = (document.clone(), from.clone());
        let again = move || self.start(kept.clone(), options, origin.clone());
        let Some(to) = self.connector.connections_for(&models, again) else { return };
        if std::mem::replace(&mut self.is_starting.write_value(), true) {
            return;
        }
        spawn_local(async move {
            let made = engine::create(Value::clone(&document), options, from, &to).await;
            self.is_starting.set_value(false);
            let Some(new) = self.notices.found(made) else { return };
            let address = Address::Saved(new.plan.id.clone());
            self.show(new, None);
            self.run(to, None);
            // Back then leads to Compare, and not to a second start.
            _ = window().location().replace(&address.hash());
        });
    }

    /// Resumes it, with the person's `wish` if there is one.
    pub fn go_on(self, wish: Option<Wish>) {
        let Some(open) = self.open.get_value() else { return };
        let (models, kept) = (models_of(&open.plan), wish.clone());
        if let Some(to) =
            self.connector.connections_to_resume(&models, move || self.go_on(kept.clone()))
        {
            self.run(to, wish);
        }
    }

    fn run(self, to: Connections, wish: Option<Wish>) {
        let Some(log) = self.log.get_value().filter(|_| !self.running.get_untracked()) else {
            return;
        };
        let (stop, stopped) = oneshot::channel();
        self.stop.set_value(Some(stop));
        self.trouble.set(None);
        self.running.set(true);
        self.reel.follow();
        let follower = Follower { session: self, showing: self.showing.get_untracked() };
        spawn_local(async move {
            let ended = engine::run(log, wish, to, &follower, stopped).await;
            self.notices.library_changed();
            if !follower.is_on_show() {
                return;
            }
            self.trouble.set(ended.map(|log| follower.grown(&log)).err());
            self.running.set(false);
            if !self.whole.read_untracked().is_finished() {
                self.reel.seek(f64::INFINITY);
            }
        });
    }

    pub fn stop(self) {
        _ = self.stop.write_value().take().map(|stop| stop.send(()));
    }

    /// The most calls that `wish` can take, and the cap if that has to rise for them.
    pub fn price(self, wish: &Wish) -> Result<(u32, Option<u32>), Message> {
        let mut log = self.log.get_value().ok_or_else(|| Message::new("improving.gone"))?;
        let calls = log.calls_for(wish)?;
        log.grant(wish)?;
        let cap = log.state().max_calls;
        Ok((calls, (cap > self.whole.read_untracked().max_calls).then_some(cap)))
    }

    /// The rule that the beat on show ends with, if it has been written.
    pub fn coming_rule(self) -> Option<String> {
        let last = self.reel.step.get()?.after?.checked_sub(1)?;
        match &self.log.read_value().as_ref()?.events.get(last)?.what {
            Happening::Written { rule } => Some(rule.clone()),
            _ => None,
        }
    }

    pub fn export(self) {
        self.log.read_value().iter().for_each(export);
    }
}

struct Follower {
    session: Session,
    showing: u32,
}

impl Follower {
    fn is_on_show(&self) -> bool {
        self.session.showing.get_untracked() == self.showing
    }
}

impl Audience for Follower {
    fn grown(&self, improvement: &Improvement) {
        if self.is_on_show() {
            self.session.take_in(improvement);
        }
    }

    fn progress(&self, progress: &Progress) {
        if self.is_on_show() {
            self.session.streaming.update(|streaming| streaming.apply(progress));
        }
    }
}

pub fn export(improvement: &Improvement) {
    let ending = improve::ENDING.trim_start_matches('.');
    let name = stored::file_name(&improvement.plan.title(), ending);
    files::download(&name, &json::write(improvement));
}

/// The bundled one, and how many runs were made for it.
pub async fn recording() -> Result<(Improvement, usize), Message> {
    let [log, facts] = ["recording", "provenance"].map(|name| format!("{RECORDING}/{name}.json"));
    let (log, facts) = join(site::text(&log), site::text(&facts)).await;
    let log = Improvement::read(&log?)?;
    Ok((log, json::parse(&facts?)?["runs"].as_array().map_or(0, Vec::len)))
}

/// The recording's label.
pub fn provenance(plan: &Plan, runs: usize) -> String {
    [t("source.recording"), models_and_day(plan), t_count("improving.runs-tried", runs)].join(" · ")
}

pub(super) fn models_and_day(plan: &Plan) -> String {
    let mut models = Vec::from_iter(models_of(plan).iter().map(Served::to_string));
    models.dedup();
    format!("{} · {}", models.join(", "), date::day(&plan.created))
}

/// Those that it calls, as they were settled at its start.
fn models_of(plan: &Plan) -> Vec<Served> {
    let wanted = improve::models(&plan.read_recipe());
    wanted.iter().map(|it| plan.roster.settle(it, &plan.model)).collect()
}

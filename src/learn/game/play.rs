//! A try at a level: a lesson goes through the engine to the actor, or its recordings are fetched.

use std::cell::RefCell;
use std::collections::BTreeMap;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{LocalBoxFuture, ready};
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::connection::Connections;
use reflexion_core::recipe::{Recipe, json};
use reflexion_core::record::{Advice, Next, Progress, Record, Streaming};
use reflexion_core::text::Message;
use reflexion_workbench::learn::game::{self, Ending, Level, Offer};
use reflexion_workbench::learn::{Goal, stars};

use crate::browser::page;
use crate::browser::storage::runs::Saver;
use crate::browser::workers::runner;
use crate::learn::parts::{Recording, file, recording};
use crate::learn::state::{lasting, progress};
use crate::notices::Notices;

/// A level with its files.
#[derive(Clone)]
pub struct Setting {
    pub level: Level,
    pub recipe: Recipe,
    pub first: Recording,
    /// The ids of all levels, which must be passed to finish the chapter.
    all: Vec<String>,
}

impl Setting {
    pub async fn load(levels: Vec<Level>, at: usize) -> Result<Self, Message> {
        let level = levels[at].clone();
        let recipe = Recipe::read_unchecked(&json::parse(&file(&level.recipe_path()).await?)?);
        let first = recording(&level.first_attempt()).await?;
        Ok(Self { level, recipe, first, all: levels.into_iter().map(|level| level.id).collect() })
    }

    fn award(&self, lesson: &str) {
        progress().award(&self.level.id, stars::earned(lesson, self.level.par));
        if untrack(|| self.all.iter().all(|level| progress().stars(level) > 0)) {
            progress().reach(Goal::Lesson);
        }
    }
}

/// The latest try at one level. It lasts while the reader is elsewhere.
#[derive(Clone, Copy, Default)]
pub struct Play {
    pub lesson: RwSignal<Option<String>>,
    /// One for each case that has begun.
    pub runs: RwSignal<Vec<Record>>,
    /// For each of those that is a recording, how many runs it was chosen from.
    pub chosen_from: RwSignal<Vec<u32>>,
    pub streaming: RwSignal<Streaming>,
    pub running: RwSignal<bool>,
    pub ending: RwSignal<Option<Ending>>,
    /// Counts the tries, so that one knows when another has taken its place.
    pub tries: RwSignal<u32>,
    stop: StoredValue<Option<oneshot::Sender<()>>>,
}

thread_local! {
    static PLAYS: RefCell<BTreeMap<String, Play>> = RefCell::default();
}

/// Ends every level's try and takes it away.
pub fn clear() {
    for play in PLAYS.with_borrow(BTreeMap::clone).into_values() {
        play.begin(None);
    }
}

impl Play {
    pub fn of(level: &Level) -> Self {
        let made = || lasting(Self::default);
        PLAYS.with_borrow_mut(|all| *all.entry(level.id.clone()).or_insert_with(made))
    }

    pub fn stop(self) {
        if let Some(stop) = self.stop.write_value().take() {
            _ = stop.send(());
        }
    }

    /// Gives the number of the new try.
    fn begin(self, lesson: Option<String>) -> u32 {
        self.stop();
        self.lesson.set(lesson);
        self.runs.set(Vec::new());
        self.chosen_from.set(Vec::new());
        self.running.set(false);
        self.ending.set(None);
        *self.tries.write() += 1;
        self.tries.get_untracked()
    }

    /// Gets the run of each case from `run`, until they have decided.
    async fn decide(
        self,
        number: u32,
        setting: &Setting,
        lesson: &str,
        run: impl AsyncFn(usize) -> Result<Record, Message>,
    ) {
        let mut runs = Vec::new();
        let ending = loop {
            let result = run(runs.len()).await;
            if self.tries.get_untracked() != number {
                return;
            }
            match result {
                Ok(record) => runs.push(record),
                Err(cause) => break Ending::Broken(cause),
            }
            self.runs.set(runs.clone());
            if let Some(ending) = Ending::of(&runs, setting.recipe.cases.len()) {
                break ending;
            }
        };
        if ending == Ending::Passed {
            setting.award(lesson);
        }
        self.running.set(false);
        self.ending.set(Some(ending));
    }

    /// Shows what really happened when `offer` was recorded.
    pub fn pick(self, setting: Setting, offer: Offer) {
        let number = self.begin(Some(offer.text.clone()));
        spawn_local(async move {
            let fetch = async |case: usize| -> Result<Record, Message> {
                let (record, runs) = recording(&setting.level.recording(&offer, case)).await?;
                if self.tries.get_untracked() == number {
                    self.chosen_from.write().push(runs);
                }
                Ok(record)
            };
            self.decide(number, &setting, &offer.text, fetch).await;
        });
    }

    /// Gives `lesson` to the default model of `to`.
    pub fn send(self, setting: Setting, lesson: String, to: Connections, notices: Notices) {
        let number = self.begin(Some(lesson.clone()));
        let (stop, stopped) = oneshot::channel();
        self.stop.set_value(Some(stop));
        self.running.set(true);
        // One press of Stop holds for every case, also if it comes between two.
        let stopped = stopped.shared();
        spawn_local(async move {
            let run = async |case: usize| -> Result<Record, Message> {
                let identity = (page::new_id(), page::timestamp());
                let record = match case {
                    0 => game::shown_run(&setting.recipe, &setting.first.0, identity),
                    _ => game::held_back_run(&setting.recipe, case, &lesson, identity),
                };
                let (stop, own) = oneshot::channel();
                spawn_local(stopped.clone().map(|_| _ = stop.send(())));
                let (lesson, saver) = (lesson.clone(), Saver::new(0));
                let live = Live { play: self, number, case, lesson, saver, notices };
                runner::run(record, Some(to.clone()), Some(&live), own).await
            };
            self.decide(number, &setting, &lesson, run).await;
        });
    }
}

/// Follows the engine through one case, and takes the reflector's turn with the lesson.
struct Live {
    play: Play,
    number: u32,
    case: usize,
    lesson: String,
    saver: Saver,
    notices: Notices,
}

impl Live {
    fn is_on_show(&self) -> bool {
        self.play.tries.get_untracked() == self.number
    }
}

impl runner::Audience for Live {
    fn grown<'a>(&'a self, record: &'a Record) -> LocalBoxFuture<'a, ()> {
        async move {
            if self.saver.save(record).await.1.is_ok() {
                self.notices.library_changed();
            }
            if self.is_on_show() {
                self.play.streaming.set(Streaming::default());
                self.play.runs.update(|runs| {
                    runs.truncate(self.case);
                    runs.push(record.clone());
                });
            }
        }
        .boxed_local()
    }

    fn progress(&self, progress: &Progress) {
        if self.is_on_show() {
            self.play.streaming.write().apply(progress);
        }
    }

    fn listen(&self) -> LocalBoxFuture<'_, Advice> {
        ready(Advice { text: self.lesson.clone(), next: Next::GoOn }).boxed_local()
    }
}

//! The run on the stage, and the engine behind it while it is live.

use std::cell::Cell;
use std::rc::Rc;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::connection::Connections;
use reflexion_core::recipe::Task;
use reflexion_core::record::{Advice, Header, Progress, Record, RunState, Streaming};
use reflexion_core::text::Message;
use reflexion_workbench::playback::{self, Step};

use crate::browser::storage::runs;
use crate::browser::workers::runner;
use crate::later::later;
use crate::notices::Notices;

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// Bundled with an example, and chosen from this many runs.
    Recording(u32),
    Library,
    /// A row of the class table.
    HandIn,
    /// One run of an experiment, which may be the bundled recording.
    Experiment {
        recorded: bool,
    },
    /// Read from a log of the paper's authors, which has no prompts, calls, tokens or date.
    AuthorsLog,
    /// An attendee's, as the room's host lets them see it.
    Room,
}

#[derive(Clone, Copy)]
pub struct Session {
    pub record: RwSignal<Option<Record>>,
    pub origin: RwSignal<Origin>,
    pub header: Memo<Option<Header>>,
    pub task: Memo<Option<Task>>,
    pub steps: Memo<Vec<Step>>,
    /// The fold of all events, however far playback has come.
    pub whole: Memo<RunState>,
    /// The call under way.
    pub streaming: RwSignal<Streaming>,
    pub running: RwSignal<bool>,
    /// The engine is waiting for the person.
    pub asking: RwSignal<bool>,
    /// What they have typed so far. It outlives its field, which playback may take away.
    pub typed: StoredValue<String>,
    answer: StoredValue<Option<oneshot::Sender<Advice>>>,
    stop: StoredValue<Option<oneshot::Sender<()>>>,
    /// Counts what has been put on the stage, so that an engine knows when it has been replaced.
    showing: StoredValue<u32>,
    notices: Notices,
}

impl Session {
    pub fn new(notices: Notices) -> Self {
        let record = RwSignal::new(None::<Record>);
        let header = Memo::new(move |_| record.read().as_ref().map(|run| run.header.clone()));
        let whole =
            Memo::new(move |_| record.read().as_ref().map(Record::state).unwrap_or_default());
        let self_tests = Memo::new(move |_| whole.read().self_tests.clone());
        let filled = Memo::new(move |_| Some(record.read().as_ref()?.filled_prompt()?.to_owned()));
        Self {
            record,
            origin: RwSignal::new(Origin::Library),
            header,
            task: Memo::new(move |_| {
                let task = header.read().as_ref()?.recipe.task_with(&self_tests.read());
                Some(Task { prompt: filled.get().unwrap_or(task.prompt), ..task })
            }),
            steps: Memo::new(move |_| {
                record.read().iter().flat_map(|run| playback::steps(&run.events)).collect()
            }),
            whole,
            streaming: RwSignal::default(),
            running: RwSignal::new(false),
            asking: RwSignal::new(false),
            typed: StoredValue::default(),
            answer: StoredValue::new(None),
            stop: StoredValue::new(None),
            showing: StoredValue::new(0),
            notices,
        }
    }

    pub fn id(self) -> Option<String> {
        self.header.read().as_ref().map(|header| header.id.clone())
    }

    /// A live run is stopped first: nothing may spend tokens out of sight.
    pub fn show(self, record: Option<Record>, origin: Origin) {
        if self.running.get_untracked() {
            self.stop();
            self.notices.say(Message::new("notice.run-stopped"));
        }
        let task = |run: &Option<Record>| run.as_ref().map(|run| run.header.recipe.task(0));
        // Half an answer is still of use if the same task goes on.
        if task(&record) != task(&self.record.read_untracked()) {
            self.typed.set_value(String::new());
        }
        self.showing.update_value(|count| *count += 1);
        self.running.set(false);
        self.asking.set(false);
        self.streaming.set(Streaming::default());
        self.origin.set(origin);
        self.record.set(record);
    }

    /// Shows `record` and runs it to its end. Its first `saved` events are in the library.
    pub fn start(self, record: Record, saved: usize, connections: Option<Connections>) {
        self.show(Some(record.clone()), Origin::Library);
        let (stop, stopped) = oneshot::channel();
        self.stop.set_value(Some(stop));
        self.running.set(true);
        let live = Rc::new(Live {
            session: self,
            showing: self.showing.get_value(),
            saver: runs::Saver::new(saved),
            frame_due: Rc::default(),
        });
        let audience = live.clone();
        let running = later!(async Live::follow(
            audience: Rc<Live>,
            record: Record,
            connections: Option<Connections>,
            stopped: oneshot::Receiver<()>
        ) -> Result<Record, Message>);
        spawn_local(async move {
            if let Err(cause) = running.await.flatten() {
                self.notices.error(cause);
            }
            if live.is_on_stage() {
                self.running.set(false);
                self.asking.set(false);
            }
        });
    }

    pub fn answer(self, advice: Advice) {
        self.asking.set(false);
        self.typed.set_value(String::new());
        if let Some(engine) = self.answer.write_value().take() {
            _ = engine.send(advice);
        }
    }

    pub fn stop(self) {
        if let Some(stop) = self.stop.write_value().take() {
            _ = stop.send(());
        }
    }
}

/// Follows one engine: shows its events while it is on the stage, and saves them in any case.
struct Live {
    session: Session,
    showing: u32,
    saver: runs::Saver,
    /// Not a stored value, which would die with the button that started the run.
    frame_due: Rc<Cell<bool>>,
}

impl Live {
    async fn follow(
        self: Rc<Self>,
        record: Record,
        connections: Option<Connections>,
        stopped: oneshot::Receiver<()>,
    ) -> Result<Record, Message> {
        runner::run(record, connections, Some(&*self), stopped).await
    }

    fn is_on_stage(&self) -> bool {
        self.session.showing.get_value() == self.showing
    }

    /// Gives the record under its id in the library.
    async fn save(&self, mut record: Record) -> Record {
        let (id, result) = self.saver.save(&record).await;
        record.header.id = id;
        if result.is_ok() {
            self.session.notices.library_changed();
        }
        record
    }
}

impl runner::Audience for Live {
    fn grown<'a>(&'a self, record: &'a Record) -> LocalBoxFuture<'a, ()> {
        async move {
            let record = self.save(record.clone()).await;
            // Saved first and shown second: whatever has been seen survives a reload.
            if self.is_on_stage() {
                self.session.streaming.set(Streaming::default());
                self.session.record.set(Some(record));
            }
        }
        .boxed_local()
    }

    fn listen(&self) -> LocalBoxFuture<'_, Advice> {
        if !self.is_on_stage() {
            // It has been told to stop.
            return std::future::pending().boxed_local();
        }
        let (sender, answer) = oneshot::channel();
        self.session.answer.set_value(Some(sender));
        self.session.asking.set(true);
        answer.map(Result::unwrap_or_default).boxed_local()
    }

    fn progress(&self, progress: &Progress) {
        if !self.is_on_stage() {
            return;
        }
        // Deltas can come far faster than frames.
        let (streaming, frame_due) = (self.session.streaming, self.frame_due.clone());
        streaming.write_untracked().apply(progress);
        if !frame_due.replace(true) {
            request_animation_frame(move || {
                frame_due.set(false);
                streaming.notify();
            });
        }
    }
}

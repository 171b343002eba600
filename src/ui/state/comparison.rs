//! The experiment on show in Compare, and what can be done with it.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion::browser::experiments::{self, Lock};
use reflexion::browser::page::PageClock;
use reflexion::browser::settings::Scope;
use reflexion::browser::{files, sandbox};
use reflexion::compare::view::{Export, Filter, Lens, Outline, RECORDED, Snapshot};
use reflexion::engine::Clock;
use reflexion::files::stored;
use reflexion::openai::Connection;
use reflexion::protocol::Command;
use reflexion::recipe::Language;
use reflexion::record::Record;
use reflexion::text::Message;

use super::{App, Intent, Origin, Pane, Route, Setup};

const OPEN: &str = "open.experiment";
/// Between two looks at a running experiment, and the most of the time that looking may take.
const LOOK_MS: f64 = 400.0;
const LOOKING_SHARE: f64 = 0.03;

#[derive(Clone, Copy)]
pub struct Comparison {
    pub outline: RwSignal<Option<Outline>>,
    pub snapshot: RwSignal<Snapshot>,
    pub running: RwSignal<bool>,
    /// It waits only for the replies that are under way.
    pub pausing: RwSignal<bool>,
    /// An experiment is being made or loaded.
    pub loading: RwSignal<bool>,
    /// Why the last Run did not start.
    pub refusal: RwSignal<Option<Message>>,
    pub baseline: RwSignal<Option<usize>>,
    pub filter: RwSignal<Option<Filter>>,
    /// The run that was last opened from the grid, to come back to.
    pub visited: StoredValue<Option<usize>>,
    pub pane: RwSignal<Pane>,
    restored: StoredValue<bool>,
    setup: Setup,
}

impl Comparison {
    pub fn new(setup: Setup) -> Self {
        let comparison = Self {
            outline: RwSignal::new(None),
            snapshot: RwSignal::default(),
            running: RwSignal::new(false),
            pausing: RwSignal::new(false),
            loading: RwSignal::new(false),
            refusal: RwSignal::new(None),
            baseline: RwSignal::new(None),
            filter: RwSignal::new(None),
            visited: StoredValue::new(None),
            pane: RwSignal::new(Pane::Run),
            restored: StoredValue::new(false),
            setup,
        };
        let lens = Memo::new(move |_| comparison.lens());
        Effect::new(move || {
            lens.with(|_| ());
            spawn_local(comparison.look());
        });
        comparison
    }

    pub fn id(self) -> Option<String> {
        self.outline.read_untracked().as_ref().map(|outline| outline.id.clone())
    }

    fn lens(self) -> Lens {
        Lens { baseline: self.baseline.get(), prices: self.setup.settings.read().prices.clone() }
    }

    fn found<T>(self, result: Result<T, Message>) -> Option<T> {
        result.map_err(|cause| self.setup.notices.error(cause)).ok()
    }

    /// On first sight of the view: what was last open, or else the recording.
    pub fn restore(self) {
        if std::mem::replace(&mut self.restored.write_value(), true) {
            return;
        }
        self.loading.set(true);
        spawn_local(async move {
            self.setup.restore().await;
            let id = Scope::Tab.get(OPEN).or_else(|| Scope::Device.get(OPEN));
            let opened = match id {
                Some(id) => self.load(id, false).await,
                None => false,
            };
            if (opened || self.load(RECORDED.to_owned(), false).await)
                && !self.setup.is_chosen()
                // The person may have chosen one meanwhile.
                && let Some(recipe) = self.own_setup().await.filter(|_| !self.setup.is_chosen())
            {
                self.setup.adopt(recipe, true);
            }
            self.loading.set(false);
        });
    }

    pub fn open(self, id: String) {
        self.restored.set_value(true);
        self.loading.set(true);
        spawn_local(async move {
            self.setup.restore().await;
            self.load(id, true).await;
            self.loading.set(false);
        });
    }

    async fn load(self, id: String, with_setup: bool) -> bool {
        let Some(outline) = self.found(experiments::ask(Command::Outline(id)).await) else {
            return false;
        };
        self.show(outline, with_setup).await;
        true
    }

    pub(super) async fn import(self, file: &web_sys::Blob) -> Result<(), Message> {
        let outline = experiments::import(file).await?;
        self.restored.set_value(true);
        self.setup.restore().await;
        self.show(outline, true).await;
        Ok(())
    }

    /// The worker has stopped whichever was running: nothing may spend tokens out of sight.
    async fn show(self, outline: Outline, with_setup: bool) {
        let id = outline.id.clone();
        for scope in [Scope::Tab, Scope::Device] {
            scope.set(OPEN, Some(&id));
        }
        if self.id() != Some(id) {
            if self.running.get_untracked() {
                self.setup.notices.say(Message::new("notice.comparison-stopped"));
            }
            self.clear();
            self.outline.set(Some(outline));
        }
        if with_setup && let Some(recipe) = self.own_setup().await {
            self.setup.adopt(recipe, true);
        }
        self.pane.set(Pane::Run);
        self.look().await;
    }

    async fn own_setup(self) -> Option<serde_json::Value> {
        self.found(experiments::tell(Command::Setup(self.id()?)).await)
    }

    fn clear(self) {
        self.outline.set(None);
        self.snapshot.set(Snapshot::default());
        self.baseline.set(None);
        self.filter.set(None);
        self.visited.set_value(None);
    }

    /// After the experiment `id` has been deleted.
    pub fn forget(self, id: &str) {
        for scope in [Scope::Tab, Scope::Device] {
            scope.set(OPEN, scope.get(OPEN).as_deref().filter(|open| *open != id));
        }
        if self.id().as_deref() == Some(id) {
            self.clear();
            self.restored.set_value(false);
        }
    }

    async fn look(self) {
        let Some(id) = self.id() else { return };
        let snapshot = experiments::ask(Command::Look(id.clone(), untrack(|| self.lens()))).await;
        if let (true, Ok(snapshot)) = (self.id() == Some(id), snapshot) {
            self.snapshot.set(snapshot);
        }
    }

    pub fn halt(self, at_once: bool) {
        let Some(id) = self.id() else { return };
        self.pausing.set(true);
        let command = if at_once { Command::Stop(id) } else { Command::Pause(id) };
        spawn_local(async move { _ = self.found(experiments::tell(command).await) });
    }

    pub fn export(self, kind: Export) {
        let Some(Outline { id, title, .. }) = self.outline.get_untracked() else { return };
        let ending = match kind {
            Export::Report => "html",
            Export::Table => "csv",
            Export::Archive => "experiment.json",
            Export::ByTrial => "by-trial.svg",
            Export::ByTokens => "by-tokens.svg",
        };
        spawn_local(async move {
            let file = self.found(experiments::export(id, untrack(|| self.lens()), kind).await);
            file.inspect(|file| files::download_blob(&stored::file_name(&title, ending), file));
        });
    }

    async fn create(self, model: String) -> Result<(), Message> {
        let design = self.setup.settings.get_untracked().design;
        let proposal = experiments::propose(self.setup.recipe(), design, model).await;
        self.show(experiments::ask(Command::Create(proposal)).await?, false).await;
        self.setup.mark_kept();
        Ok(())
    }

    async fn sit(self, connection: Connection, rerun: bool) -> Result<(), Message> {
        let Some(id) = self.id() else { return Ok(()) };
        let _lock = Lock::take(&id).await?;
        if rerun {
            experiments::tell(Command::Reopen(id.clone())).await?;
        }
        if self.outline.read_untracked().as_ref().is_some_and(|outline| outline.python) {
            sandbox::warm(Language::Python);
        }
        if self.pausing.get_untracked() {
            return Ok(());
        }
        let pace = self.setup.settings.get_untracked().pace;
        experiments::tell(Command::Run(id, pace, connection)).await.map(drop)
    }
}

impl App {
    /// Starts the experiment in the forms, resumes the one on show, or runs its errors again.
    pub fn compare(self, intent: Intent) {
        let (comparison, editor) = (self.comparison, self.setup.editor);
        if comparison.running.get_untracked() || comparison.loading.get_untracked() {
            return;
        }
        comparison.refusal.set(None);
        comparison.loading.set(true);
        spawn_local(async move {
            // A cap that cannot be read must not pass for no cap.
            let is_sound = match intent {
                Intent::Compare => editor.runnable().await.is_some(),
                _ => reflexion::compare::setup::settings(&editor.document.get_untracked())
                    .1
                    .is_empty(),
            };
            let connection = self.connection.get_untracked();
            let made = match &connection {
                Some(to) if is_sound && intent == Intent::Compare => {
                    comparison.create(to.model.clone()).await
                }
                _ => Ok(()),
            };
            comparison.loading.set(false);
            match connection {
                _ if !is_sound || made.is_err() => {
                    editor.insisted.set(true);
                    comparison.refusal.set(made.err());
                    comparison.pane.set(Pane::Recipe);
                }
                None => self.connecting.set(Some(intent)),
                Some(connection) => self.run_experiment(connection, intent == Intent::Rerun).await,
            }
        });
    }

    async fn run_experiment(self, connection: Connection, rerun: bool) {
        let comparison = self.comparison;
        comparison.pausing.set(false);
        comparison.running.set(true);
        if !window().is_secure_context() {
            self.notices.say(Message::new("compare.no-locks"));
        }
        let watch = async {
            let mut wait = LOOK_MS;
            loop {
                PageClock.sleep(wait as u32).await;
                let began = PageClock.now();
                if self.route.get_untracked() == Route::Compare && !document().hidden() {
                    comparison.look().await;
                }
                wait = ((PageClock.now() - began) / LOOKING_SHARE).clamp(LOOK_MS, 10.0 * LOOK_MS);
            }
        };
        let (sitting, watch) =
            (std::pin::pin!(comparison.sit(connection, rerun)), std::pin::pin!(watch));
        comparison.found(futures::future::select(sitting, watch).await.factor_first().0);
        comparison.look().await;
        comparison.running.set(false);
        *self.notices.library_version.write() += 1;
    }

    /// Shows a run of the experiment in the Playground.
    pub fn open_cell(self, run: usize) {
        let Some(id) = self.comparison.id() else { return };
        self.comparison.visited.set_value(Some(run));
        let origin = Origin::Experiment { recorded: id == RECORDED };
        spawn_local(async move {
            let record = experiments::tell(Command::Record(id, run)).await;
            if let Some(record) =
                self.comparison.found(record.and_then(|r| Record::read(&r.to_string())))
            {
                self.edit_recipe_of(&record);
                self.session.show(Some(record), origin);
                self.player.seek(f64::INFINITY);
                self.arrive_at(Pane::Run);
            }
        });
    }
}

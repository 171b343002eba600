//! The experiment on show in Compare, and what can be done with it.

use futures::future::abortable;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::PageClock;
use reflexion_core::Clock;
use reflexion_core::experiment::Terms;
use reflexion_core::experiment::setup::{self, Basis};
use reflexion_core::experiment::view::{Export, Filter, Outline, RECORDED, Saving, Snapshot};
use reflexion_core::protocol::Command;
use reflexion_core::text::Message;
use reflexion_workbench::files::stored;
use serde_json::Value;

use super::arrivals::Arrivals;
use super::failures::Bookmark;
use super::following::{Behind, keep_looking};
use super::labels::Turns;
use super::setup::Setup;
use super::terms::TermFields;
use crate::browser::files;
use crate::browser::storage::library;
use crate::browser::storage::settings::Scope;
use crate::browser::workers::experiments;
use crate::connect::{Connector, connector};
use crate::notices::{Notices, notices};
use crate::router::{Router, router};
use crate::widgets::{Pane, Traces};

const OPEN: &str = "open.experiment";
/// Between two looks at an experiment that another tab may be running, at the least.
const FOLLOW_MS: f64 = 1000.0;

/// It reads the forms only to make a new experiment. All else is the experiment's own.
#[derive(Clone, Copy)]
pub struct Comparison {
    pub setup: Setup,
    pub arrivals: Arrivals,
    pub(super) outline: RwSignal<Option<Outline>>,
    pub(super) snapshot: RwSignal<Snapshot>,
    /// What it was made from, with its cases, to tell whether the forms still hold that.
    pub(super) basis: RwSignal<Option<(Basis, Vec<Value>)>>,
    pub(super) terms: TermFields,
    pub running: RwSignal<bool>,
    /// It waits only for the replies that are under way.
    pub(super) pausing: RwSignal<bool>,
    /// Why it is another tab's for now.
    pub(super) elsewhere: RwSignal<Option<Message>>,
    /// An experiment is being made or loaded.
    pub(super) loading: RwSignal<bool>,
    /// Why not even the recording could be opened.
    pub(super) unopened: RwSignal<Option<Message>>,
    /// Why the last Run did not start.
    pub(super) refusal: RwSignal<Option<Message>>,
    pub(super) filter: RwSignal<Option<Filter>>,
    /// The run that was last opened from the grid, to come back to.
    pub(super) visited: StoredValue<Option<usize>>,
    pub(super) bookmark: Bookmark,
    pub(super) corrections: Turns,
    /// The next Run is to take no saved reply.
    pub(super) afresh: RwSignal<bool>,
    pub(super) pane: RwSignal<Pane>,
    pub(super) behind: Behind,
    pub(super) restored: StoredValue<bool>,
    pub(super) connector: Connector,
    pub(super) notices: Notices,
    pub(super) router: Router,
}

impl Comparison {
    pub fn new() -> Self {
        let outline = RwSignal::new(None::<Outline>);
        // An experiment is saved by the worker, which cannot ask.
        Effect::new(move || {
            if outline.read().as_ref().is_some_and(|it| it.id != RECORDED) {
                library::ask_to_persist();
            }
        });
        Self {
            setup: Setup::new(),
            arrivals: Arrivals::default(),
            outline,
            snapshot: RwSignal::default(),
            basis: RwSignal::new(None),
            terms: TermFields::default(),
            running: RwSignal::new(false),
            pausing: RwSignal::new(false),
            elsewhere: RwSignal::new(None),
            loading: RwSignal::new(false),
            unopened: RwSignal::new(None),
            refusal: RwSignal::new(None),
            filter: RwSignal::new(None),
            visited: StoredValue::new(None),
            bookmark: Bookmark::default(),
            corrections: Turns::default(),
            afresh: RwSignal::new(false),
            pane: RwSignal::new(Pane::Run),
            behind: Behind::default(),
            restored: StoredValue::new(false),
            connector: connector(),
            notices: notices(),
            router: router(),
        }
    }

    pub(super) fn id(self) -> Option<String> {
        self.outline.read_untracked().as_ref().map(|outline| outline.id.clone())
    }

    /// It changes whenever the scores may have.
    pub(super) fn progress(self) -> Memo<(usize, usize, u32)> {
        Memo::new(move |_| self.snapshot.with(|it| (it.finished, it.errors, it.saving.corrections)))
    }

    /// On first sight of the view.
    pub(super) fn restore_once(self) {
        if !std::mem::replace(&mut self.restored.write_value(), true) {
            self.restore();
        }
    }

    /// Opens what was last open, or else the recording.
    pub(super) fn restore(self) {
        self.loading.set(true);
        self.unopened.set(None);
        spawn_local(async move {
            self.setup.restore().await;
            let last = match Scope::Tab.get(OPEN).or_else(|| Scope::Device.get(OPEN)) {
                Some(id) => self.load(id).await,
                None => Ok(None),
            };
            let opened = match last {
                Ok(Some(_)) => last,
                _ => self.load(RECORDED.into()).await.inspect(|_| _ = self.notices.found(last)),
            };
            match opened {
                // The person may have chosen a task meanwhile.
                Ok(Some(recipe)) if !self.setup.is_chosen() => self.setup.copy(recipe),
                Ok(_) => {}
                Err(cause) => self.unopened.set(Some(cause)),
            }
            self.loading.set(false);
        });
    }

    pub fn open(self, id: String) {
        self.restored.set_value(true);
        self.loading.set(true);
        spawn_local(async move {
            self.setup.restore().await;
            match self.load(id.clone()).await {
                Ok(Some(recipe)) => self.setup.copy_unless_typed(recipe),
                Ok(None) => {}
                Err(cause) => self.notices.failed(cause, move || self.open(id.clone())),
            }
            self.loading.set(false);
        });
    }

    /// Gives its recipe and settings, unless another has been opened meanwhile.
    pub(super) async fn load(self, id: String) -> Result<Option<Value>, Message> {
        crate::connect::ask_anew();
        self.show(experiments::ask(Command::Outline(id)).await?).await;
        self.learn_basis().await
    }

    pub async fn import(self, file: &web_sys::Blob) -> Result<(), Message> {
        let outline = experiments::import(file).await?;
        crate::connect::ask_anew();
        self.restored.set_value(true);
        self.setup.restore().await;
        self.show(outline).await;
        if let Some(recipe) = self.notices.found(self.learn_basis().await).flatten() {
            self.setup.copy_unless_typed(recipe);
        }
        Ok(())
    }

    /// The worker has stopped whichever was running: nothing may spend tokens out of sight.
    pub(super) async fn show(self, outline: Outline) {
        let id = outline.id.clone();
        for scope in [Scope::Tab, Scope::Device] {
            scope.set(OPEN, Some(&id));
        }
        // The view was opened for a prompt that was brought, which a phone must go on showing.
        if self.id().is_some() || self.setup.editor.report.read_untracked().is_none() {
            self.pane.set(Pane::Run);
        }
        if self.id() != Some(id) {
            if self.running.get_untracked() {
                self.notices.say(Message::new("notice.comparison-stopped"));
            }
            self.clear();
            self.outline.set(Some(outline));
        }
        self.unopened.set(None);
        self.look().await;
        spawn_local(self.follow());
    }

    pub(super) async fn own_recipe(self) -> Result<Option<Value>, Message> {
        let Some(id) = self.id() else { return Ok(None) };
        let recipe = experiments::tell(Command::Setup(id.clone())).await;
        Some(recipe).filter(|_| self.id() == Some(id)).transpose()
    }

    /// Gives its recipe and settings.
    async fn learn_basis(self) -> Result<Option<Value>, Message> {
        Ok(self.own_recipe().await?.inspect(|recipe| {
            let (document, cases) = setup::split(recipe.clone(), Default::default());
            self.basis.set(Some((Basis::of(&document), cases)));
        }))
    }

    pub(super) fn copy_to_forms(self) {
        spawn_local(async move {
            if let Some(recipe) = self.notices.found(self.own_recipe().await).flatten() {
                self.setup.copy(recipe);
                self.pane.set(Pane::Recipe);
            }
        });
    }

    fn clear(self) {
        self.outline.set(None);
        self.snapshot.set(Snapshot::default());
        self.basis.set(None);
        self.terms.clear();
        self.elsewhere.set(None);
        self.filter.set(None);
        self.visited.set_value(None);
        self.bookmark.clear();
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

    pub(super) async fn look(self) {
        let (Some(id), edits) = (self.id(), self.terms.settled()) else { return };
        let snapshot = experiments::ask::<Snapshot>(Command::Look(id.clone())).await;
        if let (true, Ok(snapshot)) = (self.id().as_ref() == Some(&id), snapshot) {
            self.terms.take_in(&snapshot.terms, edits);
            if snapshot.saving.is_behind {
                spawn_local(self.behind.store(id));
            }
            self.snapshot.set(snapshot);
        }
    }

    /// For as long as the calling view is on show.
    pub(super) fn follow_other_tabs(self) {
        let look = async move || {
            if !document().hidden() {
                self.follow().await;
            }
        };
        let (looking, handle) = abortable(keep_looking::<()>(FOLLOW_MS, look));
        spawn_local(async move { _ = looking.await });
        on_cleanup(move || handle.abort());
    }

    async fn follow(self) {
        let is_idle = || !self.running.get_untracked();
        let Some(id) = self.id().filter(|id| id != RECORDED && is_idle()) else { return };
        // Asked first: whatever a tab saved before it let go is then seen too.
        let elsewhere = self.behind.claim_elsewhere(&id).await;
        let saving = experiments::ask::<Option<Saving>>(Command::Follow(id.clone())).await;
        let is_current = || self.id().as_ref() == Some(&id) && is_idle();
        match saving {
            _ if !is_current() => return,
            Ok(Some(saving)) if saving != self.snapshot.read_untracked().saving => {
                if saving.corrections > self.snapshot.read_untracked().saving.corrections {
                    // Or Run would go back to the labels as they were.
                    let recipe = self.learn_basis().await.ok().flatten();
                    recipe.into_iter().for_each(|recipe| self.setup.copy_unless_typed(recipe));
                }
                self.look().await
            }
            Err(cause) if cause.code == "compare.gone" => {
                self.forget(&id);
                return self.notices.error(cause);
            }
            _ => {}
        }
        if is_current() && *self.elsewhere.read_untracked() != elsewhere {
            self.elsewhere.set(elsewhere);
        }
    }

    /// After a change of language: its outline and its results are worded in the worker.
    pub async fn reword(self) {
        let Some(id) = self.id() else { return };
        self.look().await;
        let is_open = || self.id().as_ref() == Some(&id);
        if is_open()
            && let Ok(outline) = experiments::ask(Command::Outline(id.clone())).await
            && is_open()
        {
            let traces = Traces::of_page();
            self.outline.set(Some(outline));
            PageClock.sleep(0).await;
            traces.restore();
        }
    }

    /// Sends it the terms that its fields have given, if they have.
    pub(super) fn adjust(self, terms: Option<Terms>) {
        let Some((id, terms)) = self.id().zip(terms) else { return };
        self.terms.note_sent(&terms);
        spawn_local(async move {
            self.notices.found(experiments::tell(Command::Adjust(id, terms)).await);
            self.terms.note_arrived();
            self.look().await;
        });
    }

    pub(super) fn export(self, kind: Export) {
        let Some(Outline { id, title, .. }) = self.outline.get_untracked() else { return };
        let ending = match kind {
            Export::Report => "html",
            Export::Table => "csv",
            Export::Archive => "experiment.json",
            Export::ByTrial => "by-trial.svg",
            Export::ByTokens => "by-tokens.svg",
        };
        spawn_local(async move {
            let Some((file, left_out)) = self.notices.found(experiments::export(id, kind).await)
            else {
                return;
            };
            files::download_blob(&stored::file_name(&title, ending), &file);
            if left_out > 0 {
                self.notices.error(Message::new("versions.not-exported").with("count", left_out));
            }
        });
    }
}

//! The experiment on show in Compare, and what can be done with it.

mod following;
mod sitting;
mod terms;

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::experiment::setup::{self, Basis};
use reflexion_core::experiment::view::{Export, Filter, Outline, RECORDED, Snapshot};
use reflexion_core::protocol::Command;
use reflexion_core::record::Record;
use reflexion_core::text::Message;
use reflexion_workbench::files::stored;
use serde_json::Value;

use super::{App, Origin, Pane, Setup};
use crate::browser::files;
use crate::browser::storage::bin;
use crate::browser::storage::settings::Scope;
use crate::browser::workers::experiments;
use following::Behind;
use terms::TermFields;

const OPEN: &str = "open.experiment";

/// It reads the forms only to make a new experiment. All else is the experiment's own.
#[derive(Clone, Copy)]
pub struct Comparison {
    pub outline: RwSignal<Option<Outline>>,
    pub snapshot: RwSignal<Snapshot>,
    /// What it was made from, with its cases, to tell whether the forms still hold that.
    pub basis: RwSignal<Option<(Basis, Vec<Value>)>>,
    pub terms: TermFields,
    pub running: RwSignal<bool>,
    /// It waits only for the replies that are under way.
    pub pausing: RwSignal<bool>,
    /// Why it is another tab's for now.
    pub elsewhere: RwSignal<Option<Message>>,
    /// An experiment is being made or loaded.
    pub loading: RwSignal<bool>,
    /// Why the last Run did not start.
    pub refusal: RwSignal<Option<Message>>,
    pub filter: RwSignal<Option<Filter>>,
    /// The run that was last opened from the grid, to come back to.
    pub visited: StoredValue<Option<usize>>,
    pub pane: RwSignal<Pane>,
    behind: Behind,
    restored: StoredValue<bool>,
    setup: Setup,
}

impl Comparison {
    pub fn new(setup: Setup) -> Self {
        Self {
            outline: RwSignal::new(None),
            snapshot: RwSignal::default(),
            basis: RwSignal::new(None),
            terms: TermFields::default(),
            running: RwSignal::new(false),
            pausing: RwSignal::new(false),
            elsewhere: RwSignal::new(None),
            loading: RwSignal::new(false),
            refusal: RwSignal::new(None),
            filter: RwSignal::new(None),
            visited: StoredValue::new(None),
            pane: RwSignal::new(Pane::Run),
            behind: Behind::default(),
            restored: StoredValue::new(false),
            setup,
        }
    }

    pub fn id(self) -> Option<String> {
        self.outline.read_untracked().as_ref().map(|outline| outline.id.clone())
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
                Some(id) => self.load(id).await,
                None => None,
            };
            let opened = if opened.is_some() { opened } else { self.load(RECORDED.into()).await };
            // The person may have chosen a task meanwhile.
            if let Some(recipe) = opened.filter(|_| !self.setup.is_chosen()) {
                self.setup.copy(recipe);
            }
            self.loading.set(false);
        });
    }

    pub fn open(self, id: String) {
        self.restored.set_value(true);
        self.loading.set(true);
        spawn_local(async move {
            self.setup.restore().await;
            if let Some(recipe) = self.load(id).await {
                self.setup.copy_unless_typed(recipe);
            }
            self.loading.set(false);
        });
    }

    /// Gives its recipe and settings.
    async fn load(self, id: String) -> Option<Value> {
        self.show(self.found(experiments::ask(Command::Outline(id)).await)?).await;
        self.learn_basis().await
    }

    pub(super) async fn import(self, file: &web_sys::Blob) -> Result<(), Message> {
        let outline = experiments::import(file).await?;
        bin::take_out(bin::Kind::Experiment, &outline.id);
        self.restored.set_value(true);
        self.setup.restore().await;
        self.show(outline).await;
        if let Some(recipe) = self.learn_basis().await {
            self.setup.copy_unless_typed(recipe);
        }
        Ok(())
    }

    /// The worker has stopped whichever was running: nothing may spend tokens out of sight.
    async fn show(self, outline: Outline) {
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
        self.pane.set(Pane::Run);
        self.look().await;
        spawn_local(self.follow());
    }

    async fn own_recipe(self) -> Option<Value> {
        let id = self.id()?;
        let recipe = experiments::tell(Command::Setup(id.clone())).await;
        self.found(Some(recipe).filter(|_| self.id() == Some(id))?)
    }

    /// Gives its recipe and settings.
    async fn learn_basis(self) -> Option<Value> {
        let recipe = self.own_recipe().await?;
        let (document, cases) = setup::split(recipe.clone(), Default::default());
        self.basis.set(Some((Basis::of(&document), cases)));
        Some(recipe)
    }

    pub fn copy_to_forms(self) {
        spawn_local(async move {
            if let Some(recipe) = self.own_recipe().await {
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

    pub async fn look(self) {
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
            let file = self.found(experiments::export(id, kind).await);
            file.inspect(|file| files::download_blob(&stored::file_name(&title, ending), file));
        });
    }
}

impl App {
    /// Shows a run of the experiment in the Playground.
    pub fn open_cell(self, run: usize) {
        let Some(id) = self.comparison.id() else { return };
        self.comparison.visited.set_value(Some(run));
        let recorded = id == RECORDED;
        let origin = Origin::Experiment { recorded };
        spawn_local(async move {
            let record = experiments::tell(Command::Record(id, run)).await;
            if let Some(record) =
                self.comparison.found(record.and_then(|r| Record::read(&r.to_string())))
            {
                let mut edited = record.clone();
                // The recording's caps count reasoning, where those of its task set do not.
                if recorded {
                    let roles = edited.header.recipe.roles.beside(&record.header.recipe.roles);
                    for (role, _) in roles {
                        role.max_answer_tokens = role.max_tokens.take().or(role.max_answer_tokens);
                    }
                }
                self.edit_recipe_of(&edited);
                self.session.show(Some(record), origin);
                self.player.seek(f64::INFINITY);
                self.arrive_at(Pane::Run);
            }
        });
    }
}

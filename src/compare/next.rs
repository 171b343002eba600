//! The next version: from the forms, from a recipe that comes from elsewhere, or by going back to one.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::connection::Connections;
use reflexion_core::experiment::setup::{self, Basis};
use reflexion_core::experiment::versions::{Made, Next, Row, Succession};
use reflexion_core::experiment::view::RECORDED;
use reflexion_core::experiment::{Pace, Settings, Terms};
use reflexion_core::protocol::Command;
use reflexion_core::recipe::{Place, Recipe, edits};
use reflexion_core::text::Message;
use serde_json::Value;

use super::comparison::Comparison;
use super::sitting::Sitting;
use crate::browser::storage::library;
use crate::browser::workers::experiments::{self, Lock};
use crate::widgets::Pane;

/// The pace of a sitting, and its connections unless it is to make no call.
pub(super) type Ready = (Pace, Option<Connections>);

impl Comparison {
    /// The recipe in the forms, with its cases and its settings.
    pub async fn in_forms(self) -> Value {
        self.setup.restore().await;
        self.setup.recipe()
    }

    /// Puts `recipe`, with its cases, in the forms and runs it as the next version `of` that
    /// experiment's task. Saved replies are reused. Without settings of its own under `compare`, it
    /// gets those in the forms.
    pub fn next_version(self, mut recipe: Value, of: Option<String>) {
        // Or the view, on its first sight, would open the last experiment over this one.
        self.restored.set_value(true);
        spawn_local(async move {
            self.setup.restore().await;
            drop(self.corrections.wait().await);
            // Its labels may have been corrected since, or cases added.
            if let Some(latest) = latest_of_task(of).await
                && let Ok(Some(mut own)) = self.load(latest).await
            {
                for key in ["cases", "checks"] {
                    let value = own.as_object_mut().and_then(|own| own.shift_remove(key));
                    edits::set(&mut recipe, &Place::root().key(key), value);
                }
            }
            self.setup.revise(recipe);
            self.afresh.set(false);
            self.begin(Sitting::First);
        });
    }

    /// Puts the wording of a version in the forms, and shows its results. It takes the cases and the
    /// checks of the one on show, unless its own are later.
    pub(super) fn go_back(self, Row { id, is_later, setup: mut document, .. }: Row) {
        spawn_local(async move {
            let _turn = self.corrections.wait().await;
            if is_later {
                self.loading.set(true);
                let recipe = self.notices.found(self.load(id).await).flatten();
                recipe.into_iter().for_each(|recipe| self.setup.copy(recipe));
                self.loading.set(false);
            } else if let Some(mut own) = self.notices.found(self.own_recipe().await).flatten() {
                document["cases"] = own["cases"].take();
                self.setup.copy(document);
                self.begin_after(Sitting::Rescore, Some(id));
            }
        });
    }

    /// Shows the experiment of the forms if they can run, and gives what it takes to go on with it.
    pub(super) async fn start(self, sitting: Sitting, after: Option<String>) -> Option<Ready> {
        self.refusal.set(None);
        let made = match self.setup.editor.runnable().await {
            Some(_) => self.make(sitting, after.filter(|id| id != RECORDED)).await.map_err(Some),
            None => Err(None),
        };
        made.unwrap_or_else(|cause| {
            self.refusal.set(cause);
            self.pane.set(Pane::Recipe);
            None
        })
    }

    async fn make(self, sitting: Sitting, after: Option<String>) -> Result<Option<Ready>, Message> {
        let Settings { design, pace, .. } = self.setup.settings.get_untracked();
        // Other checks may need no model at all, so that is tried before one is asked for.
        let is_unconnected = self.connector.connection.read_untracked().is_none();
        let may_do_without = is_unconnected && after.is_some() && !self.afresh.get_untracked();
        if sitting == Sitting::Rescore || may_do_without {
            match self.create(after.clone(), None).await {
                Ok(Next::Rescore) => return Ok(Some((pace, None))),
                Ok(_) if sitting == Sitting::Rescore => return Ok(None),
                Err(cause) if cause.code != "run.not-connected" => return Err(cause),
                _ => {}
            }
        }
        if sitting == Sitting::Rescore {
            return Err(Message::new("versions.not-the-same"));
        }
        let models = setup::models(&design, &Recipe::read_unchecked(&self.setup.recipe()));
        let Some(to) = self.connector.connections_for(&models, move || self.begin(sitting)) else {
            return Ok(None);
        };
        Ok(match self.create(after, Some(to.clone())).await? {
            Next::Run => Some((pace, Some(to))),
            Next::Rescore => Some((pace, None)),
            Next::Nothing => {
                self.notices.say(Message::new("versions.unchanged"));
                None
            }
        })
    }

    async fn create(self, after: Option<String>, to: Option<Connections>) -> Result<Next, Message> {
        let Settings { design, pace, prices } = self.setup.settings.get_untracked();
        let (document, cases) =
            (self.setup.editor.document.get_untracked(), self.setup.cases.get_untracked());
        // A model costs what it did in the last experiment.
        let prices = self.snapshot.read_untracked().terms.prices.clone().into_iter().chain(prices);
        let terms = Terms { pace, prices: prices.collect(), baseline: None };
        let proposal = experiments::propose(self.setup.recipe(), design, to.as_ref()).await;
        let afresh = to.is_some() && self.afresh.get_untracked();
        let succession =
            Succession { after, afresh, connections: to, binned: experiments::binned() };
        let Made { outline, next } =
            experiments::ask(Command::Create(proposal, terms, succession.into())).await?;
        let differs = |(_, own): &(Basis, Vec<Value>)| !setup::are_same_cases(own, &cases);
        if self.snapshot.read_untracked().saving.corrections > 0
            && self.basis.read_untracked().as_ref().is_some_and(differs)
        {
            self.notices.say(Message::new("label.left-behind"));
        }
        self.afresh.set(false);
        self.show(outline).await;
        let basis = Basis::of(&document);
        self.setup.mark_kept(document, &cases);
        self.basis.set(Some((basis, cases)));
        Ok(next)
    }

    /// For changing the experiment `id`, unless it is another tab's for now.
    pub(super) async fn lock(self, id: &str) -> Result<Lock, Message> {
        let lock = Lock::take(id).await?;
        self.behind.unsaved_elsewhere(id).await.map_or(Ok(lock), Err)
    }
}

/// The experiment with the latest cases and checks in the task of the experiment `of`, if that is saved.
async fn latest_of_task(of: Option<String>) -> Option<String> {
    let (id, all) = (of?, library::contents().await.ok()?.experiments);
    let task = all.iter().find(|it| it.id == id)?.lineage().task;
    let versions = all.into_iter().filter(|it| it.lineage().task == task);
    versions.max_by_key(|it| it.lineage().marked).map(|it| it.id)
}

//! Starting a run: afresh, from where it broke off, or as a fork.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::recipe::Recipe;
use reflexion_core::recipe::prompts::Prompt;
use reflexion_core::record::{Edit, Record};

use super::{App, Intent, Pane, Route};
use crate::browser::page;

/// A fork of the run on the stage, in the making.
#[derive(Clone, PartialEq)]
pub struct Forking {
    pub edit: Edit,
    pub trial: u32,
    pub text: String,
}

/// Who acts in a new run.
#[derive(Clone, Copy, PartialEq)]
enum Cast {
    AsWritten,
    Model,
    Person,
}

impl App {
    /// Runs the case on show.
    pub fn run(self) {
        self.run_as(Cast::AsWritten);
    }

    /// The same with the model as the actor, whoever the recipe names.
    pub fn run_with_model(self) {
        self.run_as(Cast::Model);
    }

    /// The same with the person as the actor, and in every other role if no model is connected.
    pub fn run_by_hand(self) {
        self.run_as(Cast::Person);
    }

    /// An attendee needs no model, and should not be asked for one.
    pub fn runs_by_hand(self) -> bool {
        self.editor.recipe.read().handout().is_some() && self.connection.read().is_none()
    }

    fn run_as(self, cast: Cast) {
        spawn_local(async move {
            let Some(mut recipe) = self.editor.runnable().await else {
                self.arrive_at(Pane::Recipe);
                let places =
                    self.editor.problems.get_untracked().into_iter().map(|problem| problem.place);
                let checks = self.editor.recipe.with_untracked(|recipe| {
                    let placed = recipe.placed_checks(self.editor.case.get_untracked());
                    placed.into_iter().map(|(place, _)| place).collect::<Vec<_>>()
                });
                if let Some(check) =
                    places.into_iter().find_map(|at| checks.iter().find(|c| c.contains(&at)))
                {
                    self.editor.open_check.set(Some(check.clone()));
                }
                return;
            };
            if cast == Cast::Model {
                recipe = recipe.without_stand_ins();
            }
            let by_hand = cast == Cast::Person;
            let (case, roles) = (self.editor.case.get_untracked(), &mut recipe.roles);
            let alone = by_hand && self.connection.read_untracked().is_none();
            roles.actor.human |= by_hand;
            for role in [&mut roles.reflector, &mut roles.judge, &mut roles.tester] {
                role.human |= alone;
            }
            self.start_run(
                Record::new(page::new_id(), page::timestamp(), &recipe, case),
                0,
                Intent::Run,
            );
        });
    }

    /// Goes on with the run on the stage. One that failed or was stopped, or whose models or caps have
    /// been changed, is kept as it is, and a new one takes up from just before, with those changes.
    pub fn go_on(self) {
        spawn_local(async move {
            let Some(record) = self.session.record.get_untracked() else { return };
            let is_sound = self.editor.runnable().await.is_some();
            let (shown, case) = self.shown_beside(&record);
            let next = record.again((page::new_id(), page::timestamp()), &shown, case);
            let is_unchanged = next.header.recipe == record.header.recipe;
            // YAML that cannot be read may hold the very change that was to mend the run.
            let is_unread = self.route.get_untracked() != Route::Learn
                && untrack(|| self.editor.yaml_error()).is_some();
            if is_unchanged && record.before_setback().is_none() {
                let saved = record.events.len();
                self.start_run(record, saved, Intent::GoOn);
            } else if is_sound || is_unchanged && !is_unread {
                self.start_run(next, 0, Intent::GoOn);
            } else {
                // Which shows what is wrong with the recipe.
                self.run();
            }
        });
    }

    /// The recipe and the case in the forms. A chapter of Learn has runs of its own, and no forms.
    fn shown_beside(self, record: &Record) -> (Recipe, usize) {
        match self.route.get_untracked() {
            Route::Learn => (record.header.recipe.clone(), 0),
            _ => (self.editor.recipe.get_untracked(), self.editor.case.get_untracked()),
        }
    }

    /// Starts the fork in the dialog. A run that is still live is stopped for it.
    pub fn fork(self) {
        let Some(Forking { edit, trial, text }) = self.forking.get_untracked() else { return };
        let identity = (page::new_id(), page::timestamp());
        let record = self.session.record.get_untracked();
        if let Some(mut fork) = record.and_then(|record| record.fork(identity, edit, trial, text)) {
            let (shown, _) = self.shown_beside(&fork);
            fork.call_as(&shown);
            self.start_run(fork, 0, Intent::Fork);
        }
    }

    fn start_run(self, record: Record, saved: usize, intent: Intent) {
        // A second press may arrive while the first is still compiling its checks.
        if self.session.running.get_untracked() && intent != Intent::Fork {
            return;
        }
        let (connection, header) = (self.connection.get_untracked(), &record.header);
        // A rewritten attempt may pass as it stands, and then no model is ever called.
        let checks_first = intent == Intent::Fork
            && header.fork.as_ref().is_some_and(|fork| fork.edit == Edit::Attempt)
            && !header.recipe.uses(Prompt::Judge);
        if connection.is_none() && header.recipe.call_limit(0) > 0 && !checks_first {
            return self.connecting.set(Some(intent));
        }
        self.forking.set(None);
        self.session.start(record, saved, connection);
        self.player.follow();
        self.arrive_at(Pane::Run);
    }
}

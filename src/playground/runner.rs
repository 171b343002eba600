//! Starting a run: afresh, from where it broke off, or as a fork.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::connection::Connections;
use reflexion_core::recipe::prompts::Prompt;
use reflexion_core::record::{Edit, Record};
use reflexion_core::text::Message;

use crate::browser::page;
use crate::connect::Connector;
use crate::later::{self, later};
use crate::notices::Notices;
use crate::recipe::Editor;
use crate::stage::{Controls, Forking, Player, Retry};
use crate::widgets::Pane;

/// Runs what `editor` holds on the stage of `player`.
#[derive(Clone, Copy)]
pub struct Runner {
    pub(super) editor: Editor,
    pub(super) player: Player,
    pub(super) connector: Connector,
    pub(super) forking: RwSignal<Option<Forking>>,
    pub(super) retry: StoredValue<Retry>,
    /// Brings the forms or the stage into view.
    pub(super) arrive: Callback<Pane>,
    pub(super) notices: Notices,
}

/// Who acts in a new run.
#[derive(Clone, Copy, PartialEq)]
enum Cast {
    AsWritten,
    Model,
    Person,
}

impl Runner {
    /// What a stage needs of it.
    pub fn controls(self) -> Controls {
        let editor = self.editor;
        Controls {
            next: Signal::derive(move || editor.recipe.read().resolved(editor.case.get())),
            forking: self.forking,
            fork: Callback::new(move |()| self.fork()),
            run_by_hand: Callback::new(move |()| self.run_by_hand()),
            retry: self.retry,
        }
    }

    /// Whether a model is connected, and the recipe has no known mistake.
    pub fn is_ready(self) -> bool {
        self.has_model() && self.editor.problems.read().is_empty()
    }

    pub fn has_model(self) -> bool {
        self.connector.connection.read().is_some()
    }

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
        self.editor.recipe.read().handout().is_some() && !self.has_model()
    }

    fn run_as(self, cast: Cast) {
        let runner = self;
        self.spawn(later!(async Runner::begin(runner: Runner, cast: Cast) -> ()));
    }

    /// Says so if the code for `work` is slow to come, or does not come.
    fn spawn(self, work: impl Future<Output = Result<(), Message>> + 'static) {
        spawn_local(async move {
            let arrival = self.notices.while_slow(Message::new("action.loading"), later::arrival());
            if self.notices.found(arrival.await).is_some() {
                self.notices.found(work.await);
            }
        });
    }

    async fn begin(self, cast: Cast) {
        let Some(mut recipe) = self.editor.runnable().await else {
            self.arrive.run(Pane::Recipe);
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
        let alone = by_hand && !untrack(|| self.has_model());
        roles.actor.human |= by_hand;
        for role in [&mut roles.reflector, &mut roles.judge, &mut roles.tester] {
            role.human |= alone;
        }
        self.start(Record::new(page::new_id(), page::timestamp(), &recipe, case), 0, Self::run);
    }

    /// Goes on with the run on the stage. One that failed or was stopped, or whose models or caps have
    /// been changed, is kept as it is, and a new one takes up from just before, with those changes.
    pub fn go_on(self) {
        let runner = self;
        self.spawn(later!(async Runner::take_up(runner: Runner) -> ()));
    }

    async fn take_up(self) {
        let Some(record) = self.player.session.record.get_untracked() else { return };
        let is_sound = self.editor.runnable().await.is_some();
        let (shown, case) = (self.editor.recipe.get_untracked(), self.editor.case.get_untracked());
        let next = record.again((page::new_id(), page::timestamp()), &shown, case);
        let is_unchanged = next.header.recipe == record.header.recipe;
        // YAML that cannot be read may hold the very change that was to mend the run.
        let is_unread = untrack(|| self.editor.yaml_error()).is_some();
        if is_unchanged && record.before_setback().is_none() {
            let saved = record.events.len();
            self.start(record, saved, Self::go_on);
        } else if is_sound || is_unchanged && !is_unread {
            self.start(next, 0, Self::go_on);
        } else {
            // Which shows what is wrong with the recipe.
            self.run();
        }
    }

    /// Starts the fork in the dialog. A run that is still live is stopped for it.
    fn fork(self) {
        let runner = self;
        self.spawn(later!(async Runner::branch_off(runner: Runner) -> ()));
    }

    async fn branch_off(self) {
        let Some(Forking { edit, trial, text }) = self.forking.get_untracked() else { return };
        let identity = (page::new_id(), page::timestamp());
        let record = self.player.session.record.get_untracked();
        let Some(mut fork) = record.and_then(|record| record.fork(identity, edit, trial, text))
        else {
            return;
        };
        fork.call_as(&self.editor.recipe.get_untracked());
        // A rewritten attempt may pass as it stands, and then no model is ever called.
        let checks_first = edit == Edit::Attempt && !fork.header.recipe.uses(Prompt::Judge);
        if checks_first && !untrack(|| self.has_model()) {
            self.launch(fork, 0, None);
        } else {
            self.launch_if_served(fork, 0, Self::fork);
        }
    }

    fn start(self, record: Record, saved: usize, again: fn(Self)) {
        // A second press may arrive while the first is still compiling its checks.
        if !self.player.session.running.get_untracked() {
            self.launch_if_served(record, saved, again);
        }
    }

    /// If the person must first be asked about the models of `record`, `again` is called afterwards.
    fn launch_if_served(self, record: Record, saved: usize, again: fn(Self)) {
        let recipe = &record.header.recipe;
        if recipe.call_limit(0) == 0 && !untrack(|| self.has_model()) {
            return self.launch(record, saved, None);
        }
        if let Some(to) = self.connector.connections_for(&recipe.models(), move || again(self)) {
            self.launch(record, saved, Some(to));
        }
    }

    fn launch(self, record: Record, saved: usize, to: Option<Connections>) {
        self.forking.set(None);
        self.player.session.start(record, saved, to);
        self.player.follow();
        self.arrive.run(Pane::Run);
    }
}

//! Opening things: what moves the editor, the session and the player together.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::is_embedded;
use reflexion_core::recipe::edits;
use reflexion_core::record::Record;
use reflexion_core::text::Message;
use reflexion_workbench::files::stored::Draft;
use reflexion_workbench::share::locks;

use super::handle::{KEPT_OPEN, Playground};
use crate::browser::examples::{self, Example};
use crate::browser::files::Imported;
use crate::browser::share;
use crate::browser::storage::library;
use crate::browser::storage::settings::Scope;
use crate::focus;
use crate::router::Route;
use crate::stage::{self, Origin};
use crate::widgets::Pane;

/// What was open, by name in the settings.
const OPEN: [&str; 3] = ["open.draft", "open.example", "open.run"];
/// The time to read the headline and the task, before the opening run begins.
const LOOK_AROUND_MS: f64 = 2_000.0;

impl Playground {
    /// Reopens what this tab, or else this browser, last had open; or the opening example, which
    /// plays by itself on a first visit.
    /// Once the page is `ready`, what is open is noted for the next time, for as long as the owner of
    /// this call lives.
    pub fn restore(self, ready: RwSignal<bool>) -> impl Future<Output = ()> {
        let scope = if Scope::Tab.get("open").is_some() { Scope::Tab } else { Scope::Device };
        let [draft, example, run] = OPEN.map(|name| scope.get(name));
        let plays = scope.get("open").is_none()
            && Route::current() == Route::Playground
            && share::arrived().is_none()
            && !is_embedded()
            && !stage::is_calm();
        Effect::new(move || {
            let run = self.session.id().filter(|_| self.session.origin.get() == Origin::Library);
            let open = [self.editor.draft_id.get(), self.editor.example.get(), run];
            for scope in [Scope::Tab, Scope::Device].into_iter().filter(|_| ready.get()) {
                scope.set("open", Some(""));
                OPEN.iter().zip(&open).for_each(|(name, id)| scope.set(name, id.as_deref()));
            }
        });
        async move {
            let draft = match draft {
                Some(id) => self.notices.found(library::draft(&id).await).flatten(),
                None => None,
            };
            let run = match run {
                Some(id) => self.notices.found(library::run(&id).await).flatten(),
                None => None,
            };
            match draft {
                _ if is_embedded() => {}
                Some(draft) => self.load_draft(draft).await,
                None => self.restore_example(example, run.as_ref()).await,
            }
            if let Some(run) = run {
                if self.editor.draft_id.read_untracked().is_none() {
                    self.editor.choose_case(run.header.case);
                }
                self.recipe_open.set(true);
                self.show_run(run);
            } else if plays {
                self.player.begin_tour(LOOK_AROUND_MS);
            }
        }
    }

    /// The example that was open may no longer be bundled, which is no fault.
    async fn restore_example(self, id: Option<String>, run: Option<&Record>) {
        if let Some(id) = id
            && let Ok(example) = examples::load(&id).await
        {
            return self.show_example(&id, example);
        }
        match run {
            Some(run) => self.edit_recipe_of(run),
            None => _ = self.load_example(examples::OPENING).await,
        }
    }

    /// Gives whether it came.
    async fn load_example(self, id: &str) -> bool {
        let example = self.notices.found(examples::load(id).await);
        example.map(|example| self.show_example(id, example)).is_some()
    }

    fn show_example(self, id: &str, Example { document, recording, has_retry }: Example) {
        let mut draft = Draft::new(String::new(), document);
        draft.example = Some(id.to_owned());
        draft.case = recording.as_ref().map_or(0, |(record, _)| record.header.case);
        self.editor.open(draft);
        self.recipe_open.set(recording.is_err() || Scope::Tab.get(KEPT_OPEN).is_some());
        self.show_recording(self.notices.found(recording), has_retry.then(|| id.to_owned()));
    }

    pub async fn load_draft(self, draft: Draft) {
        let example = match &draft.example {
            Some(id) => examples::load(id).await.ok(),
            None => None,
        };
        let has_retry = example.as_ref().is_some_and(|example| example.has_retry);
        let retry = draft.example.clone().filter(|_| has_retry);
        self.editor.open(draft);
        self.recipe_open.set(true);
        self.show_recording(example.and_then(|example| example.recording.ok()), retry);
        if self.editor.recipe.read_untracked().handout().is_some() {
            self.show_latest_solution().await;
        }
    }

    /// Puts the attendee's newest run of the exercise in the editor on the stage, if there is one.
    async fn show_latest_solution(self) {
        let open = || self.editor.recipe.read_untracked().handout().cloned();
        let Some(exercise) = open() else { return };
        let run = library::latest_run(&exercise).await;
        let is_wanted = open() == Some(exercise) && !self.session.running.get_untracked();
        if let Some(run) = run.filter(|_| is_wanted) {
            self.show_run(run);
        }
    }

    /// `retry` names its example, if that has a recording of plain retry too.
    fn show_recording(self, recording: Option<(Record, u32)>, retry: Option<String>) {
        self.retry.get_value().recorded.set(retry);
        let origin = Origin::Recording(recording.as_ref().map_or(0, |(_, runs)| *runs));
        self.session.show(recording.map(|(record, _)| record), origin);
        self.player.seek(0.0);
    }

    fn show_run(self, record: Record) {
        self.session.show(Some(record), Origin::Library);
        self.player.seek(f64::INFINITY);
    }

    pub fn edit_recipe_of(self, record: &Record) {
        let recipe = record.header.recipe.clone().without_stand_ins();
        self.editor.open(Draft::new(String::new(), edits::from_recipe(&recipe)));
        self.recipe_open.set(true);
    }

    /// Takes the edits of an example back. The recipe stays as open as it was.
    pub(super) fn reset_example(self, id: String) {
        let was_open = self.recipe_open.get_untracked();
        self.open_example(id, move || self.recipe_open.set(was_open));
    }

    pub(super) fn play_example(self, id: String) {
        self.open_example(id, move || {
            self.player.begin_tour(0.0);
            focus::soon(".transport .play");
        });
    }

    fn open_example(self, id: String, opened: impl FnOnce() + 'static) {
        let left_a_draft = self.editor.draft_id.read_untracked().is_some();
        self.loading.set(true);
        spawn_local(async move {
            let has_come = self.load_example(&id).await;
            self.loading.set(false);
            let saved = self.notices.storage.read_untracked().is_none();
            if left_a_draft && saved && has_come {
                self.notices.say(Message::new("notice.draft-kept"));
            }
            self.arrive_at(Pane::Run);
            if has_come {
                opened();
            }
        });
    }

    pub fn open_draft(self, draft: Draft) {
        spawn_local(async move {
            // The editor's own copy is never older than the saved one.
            if self.editor.draft_id.get_untracked().is_none_or(|open| open != draft.id) {
                self.load_draft(draft).await;
            }
            self.arrive_at(Pane::Recipe);
        });
    }

    pub fn open_blank(self) {
        self.open_draft(Draft::new(String::new(), edits::blank()));
    }

    pub fn open_run(self, id: String) {
        spawn_local(async move {
            if untrack(|| self.session.id()) != Some(id.clone()) {
                let Some(record) = self.notices.found(library::run(&id).await).flatten() else {
                    return;
                };
                self.edit_recipe_of(&record);
                self.show_run(record);
            }
            self.arrive_at(Pane::Run);
        });
    }

    pub async fn adopt(self, imported: Imported) {
        match imported {
            Imported::Recipe { document, text } => {
                let document = if document.is_null() { edits::blank() } else { document };
                let mut draft = Draft::new(String::new(), document);
                draft.yaml = Some(text).filter(|_| !locks::is_handout(&draft.document));
                self.load_draft(draft).await;
                self.editor.save();
                // Not every mistake has a field to show beside.
                self.editor.insisted.set(!self.editor.problems.read_untracked().is_empty());
                self.arrive_at(Pane::Recipe);
            }
            Imported::Run(mut record) => {
                // If that fails, the warning shows until it has been made up for.
                _ = library::add_run(&mut record).await;
                self.notices.library_changed();
                self.edit_recipe_of(&record);
                self.show_run(*record);
                self.arrive_at(Pane::Run);
            }
        }
    }
}

//! Opening things: what moves the editor, the session and the player together.

use leptos::prelude::*;
use leptos::task::{spawn_local, tick};
use reflexion_core::experiment::view::RECORDED;
use reflexion_core::recipe::edits;
use reflexion_core::record::Record;
use reflexion_core::text::Message;
use reflexion_workbench::files::stored::{self, Draft};
use reflexion_workbench::share::locks;

use super::{App, Origin, Pane, Route};
use crate::browser::examples::{self, Example};
use crate::browser::files::{self, Imported};
use crate::browser::storage::library;
use crate::browser::storage::settings::Scope;
use crate::browser::workers::jobs;

/// What was open, by name in the settings.
const OPEN: [&str; 3] = ["open.draft", "open.example", "open.run"];

impl App {
    /// Reopens what this tab, or else this browser, last had open; or the opening example.
    pub(super) fn restore(self) {
        let scope = if Scope::Tab.get("open").is_some() { Scope::Tab } else { Scope::Device };
        let [draft, example, run] = OPEN.map(|name| scope.get(name));
        spawn_local(async move {
            let draft = match draft {
                Some(id) => self.found(library::draft(&id).await),
                None => None,
            };
            let run = match run {
                Some(id) => self.found(library::run(&id).await),
                None => None,
            };
            match (draft, example, &run) {
                _ if reflexion_browser::is_embedded() => {}
                (Some(draft), ..) => self.load_draft(draft).await,
                (None, None, Some(run)) => self.edit_recipe_of(run),
                (None, example, _) => {
                    self.load_example(example.as_deref().unwrap_or(examples::OPENING)).await
                }
            }
            if let Some(run) = run {
                if self.editor.draft_id.read_untracked().is_none() {
                    self.editor.choose_case(run.header.case);
                }
                self.show_run(run);
            }
            self.ready.set(true);
            self.follow_link();
            tick().await;
            document().get_element_by_id("boot").inspect(|placeholder| placeholder.remove());
            window().performance().inspect(|performance| _ = performance.mark("ready"));
            library::prepare().await;
        });
        // An experiment is saved by the worker, which cannot ask.
        Effect::new(move || {
            if self.comparison.outline.read().as_ref().is_some_and(|it| it.id != RECORDED) {
                library::ask_to_persist();
            }
        });
        Effect::new(move || {
            let run = self.session.id().filter(|_| self.session.origin.get() == Origin::Library);
            let open = [self.editor.draft_id.get(), self.editor.example.get(), run];
            for scope in [Scope::Tab, Scope::Device].into_iter().filter(|_| self.ready.get()) {
                scope.set("open", Some(""));
                OPEN.iter().zip(&open).for_each(|(name, id)| scope.set(name, id.as_deref()));
            }
        });
    }

    fn found<T>(self, lookup: Result<Option<T>, Message>) -> Option<T> {
        lookup.map_err(|cause| self.notices.error(cause)).ok().flatten()
    }

    async fn load_example(self, id: &str) {
        let Some(Example { document, recording }) = self.found(examples::load(id).await.map(Some))
        else {
            return;
        };
        let mut draft = Draft::new(String::new(), document);
        draft.example = Some(id.to_owned());
        draft.case = recording.as_ref().map_or(0, |(record, _)| record.header.case);
        self.editor.open(draft);
        self.show_recording(self.found(recording.map(Some)));
    }

    pub(super) async fn load_draft(self, draft: Draft) {
        let example = match &draft.example {
            Some(id) => examples::load(id).await.ok(),
            None => None,
        };
        self.editor.open(draft);
        self.show_recording(example.and_then(|example| example.recording.ok()));
        if self.editor.recipe.read_untracked().handout().is_some() {
            self.show_latest_solution().await;
        }
    }

    fn show_recording(self, recording: Option<(Record, u32)>) {
        let origin = Origin::Recording(recording.as_ref().map_or(0, |(_, runs)| *runs));
        self.session.show(recording.map(|(record, _)| record), origin);
        self.player.seek(0.0);
    }

    pub(super) fn show_run(self, record: Record) {
        self.session.show(Some(record), Origin::Library);
        self.player.seek(f64::INFINITY);
    }

    pub(super) fn edit_recipe_of(self, record: &Record) {
        let recipe = record.header.recipe.clone().without_stand_ins();
        self.editor.open(Draft::new(String::new(), edits::from_recipe(&recipe)));
    }

    pub(super) fn arrive_at(self, pane: Pane) {
        self.go_to(Route::Playground);
        self.pane.set(pane);
    }

    pub fn open_example(self, id: String) {
        let left_a_draft = self.editor.draft_id.read_untracked().is_some();
        self.loading.set(true);
        spawn_local(async move {
            self.load_example(&id).await;
            self.loading.set(false);
            let saved = self.notices.storage.read_untracked().is_none();
            if left_a_draft && saved && self.editor.draft_id.read_untracked().is_none() {
                self.notices.say(Message::new("notice.draft-kept"));
            }
            self.arrive_at(Pane::Run);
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
                let Some(record) = self.found(library::run(&id).await) else { return };
                self.edit_recipe_of(&record);
                self.show_run(record);
            }
            self.arrive_at(Pane::Run);
        });
    }

    pub(super) async fn adopt(self, imported: Imported) {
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

    pub fn export_draft(self, draft: Draft) {
        spawn_local(async move {
            let name = stored::file_name(&draft.title(), "yaml");
            // The YAML of an attendee's copy holds only its open part.
            let [yaml, source] = [draft.yaml, draft.source]
                .map(|text| text.filter(|_| !locks::is_handout(&draft.document)));
            let text = match yaml {
                Some(text) => Ok(text),
                None => jobs::write_yaml(draft.document, source.as_deref()).await,
            };
            self.found(text.map(Some)).inspect(|text| files::download(&name, text));
        });
    }

    pub fn export_run(record: &Record) {
        let title = reflexion_core::recipe::title(
            &record.header.recipe.title,
            &record.header.recipe.prompt,
        );
        files::download(
            &stored::file_name(&title, "run.json"),
            &reflexion_core::recipe::json::write(record),
        );
    }

    pub fn export_saved_run(self, id: String) {
        spawn_local(
            async move { _ = self.found(library::run(&id).await).inspect(Self::export_run) },
        );
    }
}

//! The recipe being edited. Forms and the YAML view share one document.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion::browser::page::{self, PageClock};
use reflexion::browser::settings::Scope;
use reflexion::browser::{jobs, language, library};
use reflexion::compare::setup;
use reflexion::editing;
use reflexion::engine::Clock;
use reflexion::files::Document;
use reflexion::files::stored::Draft;
use reflexion::recipe::{Place, Problem, Recipe};
use reflexion::share::locks;
use reflexion::text::Message;
use serde_json::Value;

use super::Notices;

/// Schemas and patterns are compiled once typing has paused this long.
const LINT_AFTER_MS: u32 = 250;

#[derive(Clone, Copy)]
pub struct Editor {
    /// It holds the recipe of Compare: one case as a sample, and the settings under `compare`.
    pub comparing: bool,
    pub document: RwSignal<Value>,
    /// The YAML view's text, while that is what was edited last, and the result of reading it.
    pub yaml: RwSignal<Option<String>>,
    pub yaml_read: RwSignal<Option<Result<Document, Message>>>,
    pub yaml_open: RwSignal<bool>,
    pub example: RwSignal<Option<String>>,
    /// Set by the first edit: an untouched example is not a draft.
    pub draft_id: RwSignal<Option<String>>,
    /// The document with defaults in place of its mistakes.
    pub recipe: Memo<Recipe>,
    pub problems: Memo<Vec<Problem>>,
    pub case: Memo<usize>,
    /// Run was pressed, so what is merely not filled in yet now counts as a mistake.
    pub insisted: RwSignal<bool>,
    /// The one check whose form is unfolded.
    pub open_check: RwSignal<Option<Place>>,
    chosen_case: RwSignal<usize>,
    linted: RwSignal<Vec<Problem>>,
    /// When this tab last saved the draft, or when the copy that it opened was saved.
    updated: StoredValue<String>,
    notices: Notices,
}

impl Editor {
    pub fn new(notices: Notices, comparing: bool) -> Self {
        let document = RwSignal::new(editing::blank());
        let (chosen_case, linted) = (RwSignal::new(0), RwSignal::new(Vec::new()));
        let reader = if comparing { setup::read_leniently } else { Recipe::read_leniently };
        let read = Memo::new(move |_| document.with(reader));
        let editor = Self {
            comparing,
            document,
            yaml: RwSignal::new(None),
            yaml_read: RwSignal::new(None),
            yaml_open: RwSignal::new(false),
            example: RwSignal::new(None),
            draft_id: RwSignal::new(None),
            recipe: Memo::new(move |_| read.read().0.clone()),
            problems: Memo::new(move |_| {
                let mut problems = read.read().1.clone();
                let is_new =
                    |lint: &Problem| !read.read().1.iter().any(|p| p.place.contains(&lint.place));
                problems.extend(linted.get().into_iter().filter(is_new));
                problems
            }),
            case: Memo::new(move |_| chosen_case.get().min(read.read().0.cases.len() - 1)),
            insisted: RwSignal::new(false),
            open_check: RwSignal::new(None),
            chosen_case,
            linted,
            updated: StoredValue::default(),
            notices,
        };
        editor.lint_after_edits();
        editor
    }

    /// A draft with no id has not been saved.
    pub fn open(self, draft: Draft) {
        self.notices.withdraw_undo();
        self.draft_id.set(Some(draft.id).filter(|id| !id.is_empty()));
        self.updated.set_value(draft.updated);
        self.document.set(draft.document);
        self.example.set(draft.example);
        self.chosen_case.set(draft.case);
        self.yaml.set(draft.yaml);
        self.yaml_read.set(None);
        self.linted.set(Vec::new());
        self.insisted.set(false);
        self.open_check.set(None);
        spawn_local(self.read_yaml());
    }

    pub fn get(self, place: &Place) -> Option<Value> {
        self.document.with(|document| place.get(document).cloned())
    }

    pub fn set(self, place: &Place, value: Option<Value>) {
        self.edit(|document| editing::set(document, place, value));
    }

    pub fn edit<T>(self, change: impl FnOnce(&mut Value) -> T) -> T {
        let before = self.document.with_untracked(|it| locks::is_handout(it).then(|| it.clone()));
        let result = change(&mut self.document.write());
        self.finish_edit(before);
        result
    }

    /// An edit of an exercise is taken back if it touched what was locked `before` it.
    fn finish_edit(self, before: Option<Value>) {
        let objection =
            before.as_ref().and_then(|it| locks::objection(it, &self.document.read_untracked()));
        match before.zip(objection) {
            Some((before, objection)) => {
                self.document.set(before);
                self.notices.error(objection);
            }
            None => self.forget_yaml(),
        }
    }

    /// Whether an exercise keeps the attendee from changing `place`. It is not tracked.
    pub fn is_locked(self, place: &Place) -> bool {
        self.recipe.read_untracked().handout().is_some_and(|exercise| exercise.locks(place))
    }

    /// The draft as it stands, and as it was last saved.
    pub fn draft(self) -> Draft {
        let id = self.draft_id.get_untracked().unwrap_or_default();
        let mut draft = Draft::new(id, self.document.get_untracked());
        draft.updated = self.updated.get_value();
        draft.yaml = self.yaml.get_untracked();
        draft.case = self.case.get_untracked();
        draft.example = self.example.get_untracked();
        draft
    }

    /// Removes something that took work to write, and offers to put it back.
    pub fn remove(self, place: &Place, told: Message) {
        let before = self.document.get_untracked();
        self.set(place, None);
        self.open_check.set(None);
        self.offer_back(before, told);
    }

    /// An edit that may drop the value at `place`, and then offers to put it back.
    pub fn convert(self, place: &Place, change: impl FnOnce(&mut Value)) {
        let before = self.document.get_untracked();
        self.edit(change);
        if place
            .get(&before)
            .is_some_and(|old| Some(old) != place.get(&self.document.read_untracked()))
        {
            self.offer_back(before, Message::new("check-form.value-changed"));
        }
    }

    fn offer_back(self, before: Value, told: Message) {
        self.notices.offer_undo(told, move || self.edit(|document| *document = before.clone()));
    }

    pub fn choose_case(self, index: usize) {
        self.chosen_case.set(index);
        if self.draft_id.read_untracked().is_some() {
            self.save();
        }
    }

    pub fn type_yaml(self, text: String) {
        self.yaml.set(Some(text));
        self.save();
        spawn_local(self.read_yaml());
    }

    /// Makes the forms the source of the YAML view again.
    pub fn forget_yaml(self) {
        self.yaml.set(None);
        self.yaml_read.set(None);
        self.save();
    }

    pub fn yaml_error(self) -> Option<Message> {
        self.yaml_read.with(|read| read.as_ref()?.as_ref().err().cloned())
    }

    /// The recipe, if it can run, once all that was typed has been read and compiled.
    pub async fn runnable(self) -> Option<Recipe> {
        self.read_yaml().await;
        self.lint().await;
        self.insisted.set(true);
        let prompts = language::load_prompts(&self.recipe.get_untracked()).await;
        prompts.map_err(|cause| self.notices.error(cause)).ok()?;
        untrack(|| {
            (self.problems.read().is_empty() && self.yaml_error().is_none())
                .then(|| self.recipe.get())
        })
    }

    pub fn save(self) {
        self.notices.withdraw_undo();
        // Its owner saves it, with its cases.
        if self.comparing {
            return;
        }
        let stamp_name = |id: &str| format!("draft:{id}");
        // If another tab has saved this draft since, its work stands and this becomes a copy.
        let is_ours = |id: &String| {
            Scope::Device.get(&stamp_name(id)).is_none_or(|at| at == self.updated.get_value())
        };
        let id = self.draft_id.get_untracked().filter(is_ours).unwrap_or_else(page::new_id);
        if self.draft_id.read_untracked().as_ref() != Some(&id) {
            self.draft_id.set(Some(id.clone()));
        }
        self.updated.set_value(page::timestamp());
        let draft = self.draft();
        Scope::Device.set(&stamp_name(&draft.id), Some(&draft.updated));
        spawn_local(async move { _ = self.notices.saved(library::save_draft(&draft).await) });
    }

    async fn read_yaml(self) {
        let Some(text) = self.yaml.get_untracked() else { return };
        let read = jobs::read_yaml(text.clone()).await;
        if self.yaml.get_untracked() != Some(text) {
            return;
        }
        let read = read.and_then(|mut read| {
            read.value = locks::with_open_part(&self.document.read_untracked(), read.value)?;
            Ok(read)
        });
        match &read {
            Ok(read) if read.value != *self.document.read_untracked() => {
                self.document.set(read.value.clone());
                self.save();
            }
            Ok(_) => {}
            Err(_) => self.yaml_open.set(true),
        }
        self.yaml_read.set(Some(read));
    }

    fn lint_after_edits(self) {
        let edits = StoredValue::new(0u32);
        Effect::new(move || {
            self.document.track();
            self.case.track();
            // Until something is edited, the worker need not even be downloaded.
            if self.draft_id.read().is_some()
                || self.comparing && !self.recipe.read().checks.is_empty()
            {
                edits.update_value(|count| *count += 1);
                let edit = edits.get_value();
                spawn_local(async move {
                    PageClock.sleep(LINT_AFTER_MS).await;
                    if edits.get_value() == edit {
                        self.lint().await;
                    }
                });
            }
        });
    }

    async fn lint(self) {
        let (recipe, case) = (self.recipe.get_untracked(), self.case.get_untracked());
        let mut problems = Vec::new();
        for (place, check) in recipe.placed_checks(case) {
            let message = jobs::lint(check.filled(&recipe.cases[case].vars)).await;
            let message = message.filter(|message| !jobs::is_unavailable(message));
            problems.extend(message.map(|message| Problem { place: place.key("value"), message }));
        }
        if *self.recipe.read_untracked() == recipe {
            self.linted.set(problems);
        }
    }
}

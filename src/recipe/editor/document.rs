//! The document, what is read from it, and its saving.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::experiment::setup;
use reflexion_core::recipe::{Document, Place, Problem, Recipe, edits, json};
use reflexion_core::text::Message;
use reflexion_workbench::editing::{History, Reach, Retyping};
use reflexion_workbench::files::stored::Draft;
use reflexion_workbench::share::locks;
use serde_json::Value;

use crate::browser::files::Report;
use crate::browser::page;
use crate::browser::storage::drafts::{self, Saver};
use crate::browser::storage::library;
use crate::browser::workers::jobs;
use crate::notices::Notices;

/// A recipe of more cases than this is read a part at a time.
pub(super) const FEW_CASES: usize = 100;

#[derive(Clone, Copy)]
pub struct Editor {
    /// It holds the recipe of Compare: one case as a sample, and the settings under `compare`.
    pub comparing: bool,
    pub document: RwSignal<Value>,
    /// The YAML view's text, while that is what was edited last, and the result of reading it.
    pub yaml: RwSignal<Option<String>>,
    pub yaml_read: RwSignal<Option<Result<Document, Message>>>,
    pub yaml_open: RwSignal<bool>,
    /// The last YAML that could be read. The forms' edits are written into it, around its comments.
    pub source: StoredValue<Option<Arc<str>>>,
    pub example: RwSignal<Option<String>>,
    /// Set by the first edit: an untouched example is not a draft.
    pub draft_id: RwSignal<Option<String>>,
    /// The document with defaults in place of its mistakes.
    pub recipe: Memo<Recipe>,
    pub problems: Memo<Vec<Problem>>,
    /// Why something that stands in a field could not go into the document.
    pub unapplied: RwSignal<Option<Problem>>,
    pub case: Memo<usize>,
    /// Run was pressed, so what is merely not filled in yet now counts as a mistake.
    pub insisted: RwSignal<bool>,
    /// The one check whose form is unfolded.
    pub open_check: RwSignal<Option<Place>>,
    /// What was last removed, for those who cannot see it go.
    pub told: RwSignal<Option<Message>>,
    /// How this recipe came in, if it was made of a request, a config or a prompt.
    pub report: RwSignal<Option<Report>>,
    pub(super) chosen_case: RwSignal<usize>,
    pub(super) linted: RwSignal<Vec<Problem>>,
    /// Among many cases, the mistakes of those that are not on show.
    pub(super) surveyed: RwSignal<Vec<Problem>>,
    pub(super) other_cases: Trigger,
    /// What has changed since `recipe` was last read, if that is known.
    unread: StoredValue<Option<Reach>>,
    pub(super) history: RwSignal<History<Beside>, LocalStorage>,
    /// What each check held under its earlier types.
    pub(super) retyping: StoredValue<Vec<(Place, Retyping)>>,
    /// The id that this draft had when it went to the bin.
    binned: StoredValue<Option<String>>,
    saver: StoredValue<Saver, LocalStorage>,
    /// When this tab last saved the draft, or when the copy that it opened was saved.
    updated: StoredValue<String>,
    pub(super) notices: Notices,
}

/// What goes back and forth with the document.
pub(super) struct Beside {
    pub yaml: Option<String>,
    pub source: Option<Arc<str>>,
    pub case: usize,
    pub open_check: Option<Place>,
    pub swap: Option<Box<dyn FnMut()>>,
}

pub(super) fn has_many_cases(document: &Value) -> bool {
    document["cases"].as_array().is_some_and(|cases| cases.len() > FEW_CASES)
}

/// JSON has no comments to keep. YAML between braces may.
fn as_source(text: &str) -> Option<Arc<str>> {
    let is_json = text.trim_start().starts_with('{')
        && (!text.contains('#') || json::parse_stored::<Value>(text).is_ok());
    (!is_json).then(|| text.into())
}

impl Editor {
    pub(super) fn blank(notices: Notices, comparing: bool) -> Self {
        let (document, chosen_case) = (RwSignal::new(edits::blank()), RwSignal::new(0));
        let [linted, surveyed] = [(); 2].map(|()| RwSignal::new(Vec::<Problem>::new()));
        let (unread, unapplied) = (StoredValue::new(None), RwSignal::new(None));
        let reader = if comparing { setup::read_leniently } else { Recipe::read_leniently };
        let few = Memo::new(move |_| document.with(|it| (!has_many_cases(it)).then(|| reader(it))));
        let recipe = Memo::new_owning(move |old: Option<Recipe>| {
            let reach = unread.write_value().take();
            if let Some((recipe, _)) = &*few.read() {
                return (recipe.clone(), old.as_ref() != Some(recipe));
            }
            let (document, mut old) = (document.read(), old);
            match (&mut old, reach) {
                (Some(old), Some(Reach::Head)) => old.reread(&document, None),
                (Some(old), Some(Reach::Case(at))) => old.reread(&document, Some(at)),
                _ => old = None,
            }
            (old.unwrap_or_else(|| Recipe::read_unchecked(&document)), true)
        });
        let case = Memo::new(move |_| chosen_case.get().min(recipe.read().cases.len() - 1));
        let problems = Memo::new(move |_| {
            let own = few.read().as_ref().map(|(_, problems)| problems.clone());
            let mut problems = own.unwrap_or_else(|| {
                let case = case.get();
                recipe.read().problems_in(&document.read(), case..case + 1)
            });
            let mut later = [surveyed.get(), linted.get()].concat();
            later.retain(|late| !problems.iter().any(|own| own.place.contains(&late.place)));
            problems.extend(later.into_iter().chain(unapplied.get()));
            problems
        });
        Self {
            comparing,
            document,
            yaml: RwSignal::new(None),
            yaml_read: RwSignal::new(None),
            yaml_open: RwSignal::new(false),
            source: StoredValue::new(None),
            example: RwSignal::new(None),
            draft_id: RwSignal::new(None),
            recipe,
            problems,
            unapplied,
            case,
            insisted: RwSignal::new(false),
            open_check: RwSignal::new(None),
            told: RwSignal::new(None),
            report: RwSignal::new(None),
            chosen_case,
            linted,
            surveyed,
            other_cases: Trigger::new(),
            unread,
            history: RwSignal::new_local(History::default()),
            retyping: StoredValue::default(),
            binned: StoredValue::default(),
            saver: StoredValue::new_local(Saver::default()),
            updated: StoredValue::default(),
            notices,
        }
    }

    /// A draft with no id has not been saved.
    pub fn open(self, draft: Draft) {
        crate::connect::ask_anew();
        self.notices.withdraw_undo();
        let stored = draft.source.as_deref().map(Arc::from);
        self.saver.set_value(Saver::of(&draft, &stored));
        self.source.set_value(stored.or_else(|| as_source(draft.yaml.as_ref()?)));
        self.history.set(History::default());
        self.retyping.write_value().clear();
        self.binned.set_value(None);
        self.report.set(None);
        self.draft_id.set(Some(draft.id).filter(|id| !id.is_empty()));
        self.updated.set_value(draft.updated);
        *self.document.write_untracked() = draft.document;
        self.publish(Reach::Whole);
        self.example.set(draft.example);
        self.chosen_case.set(draft.case);
        self.yaml.set(draft.yaml);
        self.yaml_read.set(None);
        self.linted.set(Vec::new());
        self.unapplied.set(None);
        self.insisted.set(false);
        self.open_check.set(None);
        spawn_local(self.read_yaml());
    }

    /// The draft `id` has gone to the bin. If it is this one, a further edit makes a new draft.
    pub fn let_go_of(self, id: &str) {
        if self.draft_id.read_untracked().as_deref() == Some(id) {
            self.draft_id.set(None);
            self.binned.set_value(Some(id.into()));
        }
    }

    /// The drafts `ids` are out of the bin. If this is one of them still, its edits go there again.
    pub fn take_up(self, ids: &[String]) {
        let id = self.binned.write_value().take_if(|id| ids.contains(id));
        if id.is_some() && self.draft_id.read_untracked().is_none() {
            self.draft_id.set(id);
        }
    }

    pub fn get(self, place: &Place) -> Option<Value> {
        self.document.with(|document| place.get(document).cloned())
    }

    /// Whether an exercise keeps the attendee from changing `place`. It is not tracked.
    pub fn is_locked(self, place: &Place) -> bool {
        self.recipe.read_untracked().handout().is_some_and(|exercise| exercise.locks(place))
    }

    /// The draft as it stands, and as it was last saved.
    pub fn draft(self) -> Draft {
        let mut draft = self.draft_around(self.document.get_untracked());
        draft.source = self.source.get_value().as_deref().map(String::from);
        draft
    }

    fn draft_around(self, document: Value) -> Draft {
        let mut draft = Draft::new(self.draft_id.get_untracked().unwrap_or_default(), document);
        draft.updated = self.updated.get_value();
        draft.yaml = self.yaml.get_untracked();
        draft.case = self.case.get_untracked();
        draft.example = self.example.get_untracked();
        draft
    }

    pub fn choose_case(self, index: usize) {
        self.chosen_case.set(index);
        if self.draft_id.read_untracked().is_some() {
            self.save();
        }
    }

    pub fn yaml_error(self) -> Option<Message> {
        self.yaml_read.with(|read| read.as_ref()?.as_ref().err().cloned())
    }

    pub fn save(self) {
        self.save_after(Reach::Head);
    }

    /// Has the views follow a change of the document.
    pub(super) fn publish(self, reach: Reach) {
        self.unread.update_value(|unread| {
            *unread = Some(match (*unread, reach) {
                (None | Some(Reach::Head), new) => new,
                (Some(old), new) if new == old || new == Reach::Head => old,
                _ => Reach::Whole,
            })
        });
        self.document.notify();
        if ![Reach::Head, Reach::Case(self.chosen_case.get_untracked())].contains(&reach) {
            self.other_cases.notify();
        }
    }

    pub(super) fn save_after(self, reach: Reach) {
        self.notices.withdraw_undo();
        // Its owner saves it, with its cases.
        if self.comparing {
            return library::ask_to_persist();
        }
        // If another tab has saved this draft since, its work stands and this becomes a copy.
        let is_ours = |id: &String| drafts::is_unchanged(id, &self.updated.read_value());
        let id = self.draft_id.get_untracked().filter(is_ours).unwrap_or_else(page::new_id);
        if self.draft_id.read_untracked().as_ref() != Some(&id) {
            self.draft_id.set(Some(id));
        }
        self.updated.set_value(page::timestamp());
        let (draft, source) = (self.draft_around(Value::Null), self.source.get_value());
        let saving =
            self.saver.write_value().save(draft, (&self.document.read_untracked(), source), reach);
        spawn_local(async move { _ = saving.await });
    }

    pub(super) async fn read_yaml(self) {
        let Some(text) = self.yaml.get_untracked() else { return };
        let read = jobs::read_yaml(text.clone()).await;
        if self.yaml.read_untracked().as_ref() != Some(&text) {
            return;
        }
        let read = read.and_then(|mut read| {
            read.value = locks::with_open_part(&self.document.read_untracked(), read.value)?;
            Ok(read)
        });
        match &read {
            Ok(read) => {
                if self.source.read_value().as_deref() != Some(&text) {
                    self.source.set_value(as_source(&text));
                }
                if read.value != *self.document.read_untracked() {
                    let old = std::mem::replace(
                        &mut *self.document.write_untracked(),
                        read.value.clone(),
                    );
                    self.history.write().amend(&old, &read.value);
                    self.publish(Reach::Whole);
                    self.save_after(Reach::Whole);
                }
            }
            Err(_) => self.yaml_open.set(true),
        }
        self.yaml_read.set(Some(read));
    }
}

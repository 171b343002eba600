//! The next experiment, as the forms of Compare hold it.

use std::mem::swap;
use std::rc::Rc;
use std::slice::from_ref;

use futures::FutureExt;
use futures::future::join;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::experiment::{Settings, setup};
use reflexion_core::recipe::{Place, edits, json};
use reflexion_core::text::Message;
use reflexion_workbench::editing;
use reflexion_workbench::files::stored::Draft;
use reflexion_workbench::share::locks;
use serde_json::{Map, Value};

use crate::browser::files::Report;
use crate::browser::page;
use crate::browser::storage::settings::Scope;
use crate::browser::storage::{backlog, library};
use crate::browser::workers::experiments;
use crate::later::later;
use crate::notices::{Notices, notices};
use crate::recipe::Editor;

const STAMP: &str = "setup.stamp";
const KEPT: &str = "setup.kept";
const BORROWED: &str = "setup.borrowed";

#[derive(Clone, Copy)]
pub struct Setup {
    pub editor: Editor,
    pub cases: RwSignal<Vec<Value>>,
    pub settings: Memo<Settings>,
    /// The forms hold more than the blank that they start with.
    chosen: RwSignal<bool>,
    /// The document as it can be had again from elsewhere, with these cases.
    kept: RwSignal<Option<Value>>,
    /// The settings that came with the task, and go with it.
    borrowed: StoredValue<Map<String, Value>>,
    /// That of the saved forms, when this tab last read or wrote them.
    stamp: StoredValue<Option<String>>,
    /// The document as it was then, and whether it was kept. `None` once the cases have changed.
    saved: StoredValue<Option<(String, bool)>>,
    /// How often the cases have changed, and how many of those changes storage has.
    case_changes: StoredValue<[u32; 2]>,
    notices: Notices,
}

/// What changes places together with the document.
struct Rest {
    cases: Vec<Value>,
    kept: Option<Value>,
    borrowed: Map<String, Value>,
    report: Option<Report>,
}

impl Setup {
    pub(super) fn new() -> Self {
        let notices = notices();
        let editor = Editor::new(notices, true);
        let setup = Self {
            editor,
            cases: RwSignal::default(),
            settings: Memo::new(move |_| setup::settings(&editor.document.read()).0),
            chosen: RwSignal::new(false),
            kept: RwSignal::new(None),
            borrowed: StoredValue::default(),
            case_changes: StoredValue::default(),
            stamp: StoredValue::new(None),
            saved: StoredValue::new(None),
            notices,
        };
        Effect::new(move || setup.save());
        setup
    }

    fn save(self) {
        let now = Some((self.editor.document.read().to_string(), self.is_kept()));
        if self.chosen.get() && *self.saved.read_value() != now {
            self.saved.set_value(now);
            let setup = self;
            let write = move || {
                later!(async Setup::write(setup: Setup) -> Result<(), Message>).map(Result::flatten)
            };
            spawn_local(async move { _ = backlog::keep("setup".into(), write).await });
        }
    }

    /// The cases are written only when they have changed, or another tab has saved its own since.
    /// That tab's work then becomes a draft.
    async fn write(self) -> Result<(), Message> {
        let is_ours = Scope::Device.get(STAMP) == self.stamp.get_value();
        let displaces = !is_ours && Scope::Device.get(KEPT).is_none();
        self.case_changes.write_value()[0] += u32::from(!is_ours);
        let [changes, written] = self.case_changes.get_value();
        let cases = (changes != written).then(|| json::write(&*self.cases.read_untracked()));
        self.stamp.set_value(Some(page::new_id()));
        Scope::Device.set(STAMP, self.stamp.get_value().as_deref());
        Scope::Device.set(KEPT, untrack(|| self.is_kept()).then_some(""));
        Scope::Device.set(BORROWED, Some(&json::write(&*self.borrowed.read_value())));
        let document = self.editor.document.read_untracked().to_string();
        // Begun together, so that no later save comes between the two.
        let theirs = async { if displaces { library::setup().await } else { None } };
        let (theirs, result) = join(theirs, library::save_setup(document, cases)).await;
        theirs.inspect(|(document, cases)| self.shelve(setup::join(document, cases)));
        result.inspect(|()| self.case_changes.write_value()[1] = changes)
    }

    fn shelve(self, recipe: Value) {
        let mut draft = Draft::new(page::new_id(), recipe);
        draft.updated = page::timestamp();
        let (name, draft) = (format!("draft:{}", draft.id), Rc::new(draft));
        let write = move || {
            let draft = draft.clone();
            async move { library::save_draft(&draft).await.map(|()| self.notices.library_changed()) }
        };
        spawn_local(async move { _ = backlog::keep(name, write).await });
    }

    pub(super) async fn restore(self) {
        let [stamp, kept, borrowed] = [STAMP, KEPT, BORROWED].map(|name| Scope::Device.get(name));
        let Some((mut document, cases)) = library::setup().await.filter(|_| !self.is_chosen())
        else {
            return;
        };
        let saved = (document.to_string(), kept.is_some());
        // Forms without this mark are from when they held the prices of every experiment, and counted
        // as kept whatever other wordings had been typed.
        let Settings { design, prices, .. } = setup::settings(&document).0;
        let is_kept = kept.is_some() && (borrowed.is_some() || design.prompts.is_empty());
        if borrowed.is_none() && !prices.is_empty() && experiments::price_all(&prices).await.is_ok()
        {
            edits::set(&mut document, &Place::at("/compare/prices"), None);
        }
        if !self.is_chosen() {
            let borrowed = borrowed.and_then(|text| json::parse_stored(&text).ok());
            let (kept, borrowed) =
                (is_kept.then(|| document.clone()), borrowed.unwrap_or_default());
            self.open(document, Rest { cases, kept, borrowed, report: None });
            self.stamp.set_value(stamp);
            self.saved.set_value(Some(saved));
            self.case_changes.set_value([0, 0]);
        }
    }

    pub(super) fn is_chosen(self) -> bool {
        self.chosen.get_untracked()
    }

    /// Whether nothing has been typed since the forms were filled or run.
    fn is_kept(self) -> bool {
        self.kept.read().as_ref() == Some(&self.editor.document.read())
    }

    /// An experiment now holds `document` and `cases`.
    pub(super) fn mark_kept(self, document: Value, cases: &[Value]) {
        if *self.cases.read_untracked() == cases {
            self.kept.set(Some(document));
        }
    }

    /// Takes over a recipe's document, cases and all. The settings that the person chose stay. Work
    /// that it displaces becomes a draft, unless that `is_kept` elsewhere, as a task set is.
    pub fn adopt(self, recipe: Value, is_kept: bool) {
        crate::connect::ask_anew();
        self.replace(recipe, is_kept, self.chosen_settings());
    }

    /// Takes over an experiment's recipe and settings, just as it had them.
    pub(super) fn copy(self, recipe: Value) {
        self.replace(recipe, true, Map::new());
    }

    /// Takes over another wording of the task, under the settings as they stand.
    pub(super) fn revise(self, recipe: Value) {
        let mut staying = setup::given_settings(&self.editor.document.read_untracked());
        staying.shift_remove("prompts");
        self.replace(recipe, false, staying);
    }

    /// [`Self::copy`], unless that would displace anything that was typed.
    pub(super) fn copy_unless_typed(self, recipe: Value) {
        if !self.is_chosen() || untrack(|| self.is_kept()) {
            self.copy(recipe);
        }
    }

    fn chosen_settings(self) -> Map<String, Value> {
        setup::chosen_settings(&self.editor.document.read_untracked(), &self.borrowed.read_value())
    }

    fn replace(self, recipe: Value, is_kept: bool, staying: Map<String, Value>) {
        let (before, recipe) = (self.editor.document.get_untracked(), locks::set_free(recipe));
        let mut own = setup::given_settings(&recipe);
        let (document, cases) = setup::split(recipe, staying);

        let task = setup::task(&before);
        let loses_task =
            self.kept.read_untracked().as_ref().is_none_or(|it| setup::task(it) != task)
                && (setup::task(&document) != task || cases != *self.cases.read_untracked());
        let loses_settings = !untrack(|| self.is_kept())
            && self.chosen_settings().iter().any(|(key, ours)| document["compare"][key] != *ours);
        let work = (self.is_chosen() && (loses_task || loses_settings)).then(|| self.recipe());

        let kept = is_kept.then(|| setup::with_settings(&document, own.clone()));
        own.shift_remove("prompts");
        let borrowed = if is_kept { own } else { self.borrowed.get_value() };
        let rest = Rest { cases, kept, borrowed, report: None };
        if !self.is_chosen() {
            return self.open(document, rest);
        }
        self.step(rest, |old| *old = document);
        self.editor.insisted.set(false);
        self.editor.open_check.set(None);
        if let Some(work) = work {
            self.shelve(work);
            self.notices.say(Message::new("setup.replaced"));
        }
    }

    /// Edits the cases, as one step of the history.
    pub fn change_cases(self, change: impl FnOnce(&mut Vec<Value>)) {
        let mut cases = self.cases.get_untracked();
        change(&mut cases);
        let first = cases.iter().take(1).cloned().collect();
        let (borrowed, report) = (self.borrowed.get_value(), self.editor.report.get_untracked());
        let rest = Rest { cases, kept: None, borrowed, report };
        self.step(rest, |document| document["cases"] = first);
    }

    /// Puts `after` in the place of the case `before`, which is likely to be at `index`. Gives whether
    /// there is one.
    pub(super) fn relabel(self, index: usize, before: &Value, after: &Value) -> bool {
        let is_it = |case: &Value| setup::are_same_cases(from_ref(case), from_ref(before));
        let found = self.cases.with_untracked(|cases| match cases.get(index) {
            Some(case) if is_it(case) => Some(index),
            _ => cases.iter().position(is_it),
        });
        let (Some(index), was_kept) = (found, untrack(|| self.is_kept())) else { return false };
        self.change_cases(|cases| cases[index] = after.clone());
        // The experiment has the same change.
        if was_kept {
            self.kept.set(Some(self.editor.document.get_untracked()));
        }
        true
    }

    fn step(self, mut rest: Rest, change: impl FnOnce(&mut Value)) {
        self.exchange(&mut rest);
        let bytes = rest.cases.iter().chain(&rest.kept).map(editing::bytes).sum();
        self.editor.edit_beside(bytes, move || self.exchange(&mut rest), change);
    }

    fn open(self, document: Value, mut rest: Rest) {
        self.exchange(&mut rest);
        self.editor.open(Draft::new(String::new(), document));
    }

    fn exchange(self, rest: &mut Rest) {
        swap(&mut rest.cases, &mut self.cases.write());
        swap(&mut rest.kept, &mut self.kept.write());
        swap(&mut rest.borrowed, &mut self.borrowed.write_value());
        swap(&mut rest.report, &mut self.editor.report.write());
        self.case_changes.write_value()[0] += 1;
        self.saved.set_value(None);
        self.chosen.set(true);
    }

    /// With its cases and its settings.
    pub fn recipe(self) -> Value {
        setup::join(&self.editor.document.read_untracked(), &self.cases.read_untracked())
    }
}

//! The next experiment, as the forms of Compare hold it.

use futures::future::join;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion::browser::settings::Scope;
use reflexion::browser::{library, page};
use reflexion::compare::{Settings, setup};
use reflexion::files::stored::Draft;
use reflexion::share::locks;
use reflexion::text::Message;
use serde_json::Value;
use web_sys::Blob;

use super::{Editor, Notices};

const STAMP: &str = "setup.stamp";
const KEPT: &str = "setup.kept";

/// Cases on their way in.
#[derive(Clone)]
pub struct Incoming {
    pub file: Blob,
    /// Empty for pasted text.
    pub name: String,
    pub pasted: String,
}

#[derive(Clone, Copy)]
pub struct Setup {
    pub editor: Editor,
    pub cases: RwSignal<Vec<Value>>,
    pub settings: Memo<Settings>,
    /// The dialog for cases is open while this is set.
    pub incoming: RwSignal<Option<Incoming>, LocalStorage>,
    /// The forms hold more than the blank that they start with.
    chosen: RwSignal<bool>,
    /// The recipe without its cases, if all of it can be had again from elsewhere.
    kept: RwSignal<Option<Value>>,
    /// That of the saved forms, when this tab last read or wrote them.
    stamp: StoredValue<Option<String>>,
    /// The document as it was then, and whether it was kept. `None` once the cases have changed.
    saved: StoredValue<Option<(String, bool)>>,
    pub(super) notices: Notices,
}

impl Setup {
    pub fn new(notices: Notices) -> Self {
        let editor = Editor::new(notices, true);
        let setup = Self {
            editor,
            cases: RwSignal::default(),
            settings: Memo::new(move |_| setup::settings(&editor.document.read()).0),
            incoming: RwSignal::new_local(None),
            chosen: RwSignal::new(false),
            kept: RwSignal::new(None),
            stamp: StoredValue::new(None),
            saved: StoredValue::new(None),
            notices,
        };
        Effect::new(move || setup.save());
        setup
    }

    /// The cases are written only when they have changed, or another tab has saved its own since.
    /// That tab's work then becomes a draft.
    fn save(self) {
        let now = (self.editor.document.read().to_string(), self.is_kept());
        if !self.chosen.get() || self.saved.read_value().as_ref() == Some(&now) {
            return;
        }
        let is_ours = Scope::Device.get(STAMP) == self.stamp.get_value();
        let displaces = !is_ours && Scope::Device.get(KEPT).is_none();
        let are_saved = is_ours && self.saved.read_value().is_some();
        let cases = (!are_saved).then(|| Value::from(self.cases.get_untracked()).to_string());
        self.stamp.set_value(Some(page::new_id()));
        Scope::Device.set(STAMP, self.stamp.get_value().as_deref());
        Scope::Device.set(KEPT, now.1.then_some(""));
        self.saved.set_value(Some(now.clone()));
        spawn_local(async move {
            // Begun together, so that no later save comes between the two.
            let theirs = async { if displaces { library::setup().await } else { None } };
            let (theirs, result) = join(theirs, library::save_setup(now.0, cases)).await;
            if !self.notices.saved(result) {
                self.saved.set_value(None);
            } else if let Some((document, cases)) = theirs {
                self.shelve(setup::join(&document, &cases));
            }
        });
    }

    fn shelve(self, recipe: Value) {
        let mut draft = Draft::new(page::new_id(), recipe);
        draft.updated = page::timestamp();
        spawn_local(async move { _ = self.notices.saved(library::save_draft(&draft).await) });
    }

    pub(super) async fn restore(self) {
        let (stamp, is_kept) = (Scope::Device.get(STAMP), Scope::Device.get(KEPT).is_some());
        if let Some((document, cases)) = library::setup().await.filter(|_| !self.is_chosen()) {
            let saved = (document.to_string(), is_kept);
            self.show(document, cases, is_kept);
            self.stamp.set_value(stamp);
            self.saved.set_value(Some(saved));
        }
    }

    pub(super) fn is_chosen(self) -> bool {
        self.chosen.get_untracked()
    }

    /// Whether the recipe is unchanged since it was opened or run.
    pub fn is_kept(self) -> bool {
        *self.kept.read() == Some(setup::without_settings(&self.editor.document.read()))
    }

    /// An experiment now holds the recipe.
    pub(super) fn mark_kept(self) {
        self.kept.set(Some(setup::without_settings(&self.editor.document.read_untracked())));
    }

    /// Takes over a recipe's document, cases and all. Work that it displaces becomes a draft, unless
    /// that `is_kept` elsewhere, as a task set or an experiment is.
    pub fn adopt(self, recipe: Value, is_kept: bool) {
        let (before, had) = (self.editor.document.get_untracked(), self.cases.get_untracked());
        let (document, cases) = setup::split(locks::set_free(recipe), &before);
        let differs =
            setup::without_settings(&document) != setup::without_settings(&before) || cases != had;
        let work =
            (self.is_chosen() && differs && !untrack(|| self.is_kept())).then(|| self.recipe());
        self.show(document, cases, is_kept);
        let Some(work) = work else { return };
        self.shelve(work);
        let undo = move || self.show(before.clone(), had.clone(), true);
        self.notices.offer_undo(Message::new("setup.replaced"), undo);
    }

    pub fn recipe(self) -> Value {
        setup::join(&self.editor.document.read_untracked(), &self.cases.read_untracked())
    }

    fn show(self, document: Value, cases: Vec<Value>, is_kept: bool) {
        self.kept.set(is_kept.then(|| setup::without_settings(&document)));
        self.editor.open(Draft::new(String::new(), document));
        self.cases.set(cases);
        self.saved.set_value(None);
        self.chosen.set(true);
    }
}

//! The next experiment, as the forms of Compare hold it.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion::browser::library;
use reflexion::compare::{Settings, setup};
use reflexion::files::stored::Draft;
use reflexion::text::Message;
use serde_json::Value;
use web_sys::Blob;

use super::{Editor, Notices};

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
    /// The person has chosen what the forms hold, so replacing it comes with an offer to undo.
    chosen: StoredValue<bool>,
    pub(super) notices: Notices,
}

impl Setup {
    pub fn new(notices: Notices) -> Self {
        let editor = Editor::new(notices, true);
        Self {
            editor,
            cases: RwSignal::default(),
            settings: Memo::new(move |_| setup::settings(&editor.document.read()).0),
            incoming: RwSignal::new_local(None),
            chosen: StoredValue::new(false),
            notices,
        }
    }

    pub(super) async fn restore(self) {
        if let (Some(document), Some(Value::Array(cases))) =
            (library::setup("document").await, library::setup("cases").await)
            && !self.chosen.get_value()
        {
            self.show(document, cases);
        }
    }

    pub(super) fn is_chosen(self) -> bool {
        self.chosen.get_value()
    }

    /// Takes over a recipe's document, cases and all.
    pub fn adopt(self, recipe: Value) {
        let (before, had) = (self.editor.document.get_untracked(), self.cases.get_untracked());
        let (document, cases) = setup::split(recipe, &before);
        let is_a_loss = self.chosen.get_value() && (document != before || cases != had);
        self.replace(document, cases);
        if is_a_loss {
            let undo = move || self.replace(before.clone(), had.clone());
            self.notices.offer_undo(Message::new("setup.replaced"), undo);
        }
    }

    pub fn recipe(self) -> Value {
        setup::join(&self.editor.document.read_untracked(), &self.cases.read_untracked())
    }

    fn replace(self, document: Value, cases: Vec<Value>) {
        let text = Value::from(cases.clone()).to_string();
        self.show(document, cases);
        self.editor.save();
        spawn_local(
            async move { _ = self.notices.saved(library::save_setup("cases", text).await) },
        );
    }

    fn show(self, document: Value, cases: Vec<Value>) {
        self.editor.open(Draft::new(String::new(), document));
        self.cases.set(cases);
        self.chosen.set_value(true);
    }
}

//! Deleting saved work, by way of the bin.

use leptos::task::spawn_local;
use reflexion_core::text::Message;

use crate::browser::storage::bin::{self, Item, Kind};
use crate::browser::storage::{self, backlog};
use crate::notices::{Notices, notices};
use crate::recipe::Editor;

#[derive(Clone, Copy)]
pub struct Bin {
    /// The Playground's, whose draft may go to the bin and come back.
    editor: Editor,
    notices: Notices,
}

impl Bin {
    pub fn new(editor: Editor) -> Self {
        Self { editor, notices: notices() }
    }

    /// Moves saved work to the bin as one item, which is listed there under `title`.
    pub fn discard(self, kind: Kind, ids: Vec<String>, title: &str) {
        let Some(item) = bin::put(kind, ids, title) else { return };
        self.notices.library_changed();
        let told = match self.notices.is_storage_full() {
            true => Message::new("bin.moved-full"),
            false => Message::new("bin.moved"),
        };
        self.notices.offer_undo(told, move || self.restore(&item));
    }

    pub(super) fn restore(self, item: &Item) {
        bin::restore(item);
        self.editor.take_up(&item.ids);
        self.notices.withdraw_undo();
        self.notices.library_changed();
    }

    /// Deletes `items` for good, and then saves whatever was waiting for room.
    pub(super) fn destroy(self, items: Vec<Item>) {
        self.notices.withdraw_undo();
        spawn_local(async move {
            for item in items {
                if let Err(cause) = storage::destroy(&item).await {
                    self.notices.error(cause);
                    break;
                }
            }
            self.notices.library_changed();
            backlog::retry().await;
        });
    }
}

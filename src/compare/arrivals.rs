//! Cases on their way in, which the dialog shows one file at a time.

use std::collections::VecDeque;

use leptos::prelude::*;
use web_sys::File;

use crate::browser::files;

#[derive(Clone)]
pub(super) struct Incoming {
    pub file: File,
    /// Empty for pasted text.
    pub name: String,
    pub pasted: String,
}

#[derive(Clone, Copy, Default)]
pub struct Arrivals {
    /// The dialog is open while this is set.
    pub(super) shown: RwSignal<Option<Incoming>>,
    waiting: StoredValue<VecDeque<File>>,
}

impl Arrivals {
    /// They wait their turn if the dialog `is_in_view` and open.
    pub fn add(self, files: Vec<File>, is_in_view: bool) {
        self.waiting.write_value().extend(files);
        if !is_in_view || self.shown.read_untracked().is_none() {
            self.next();
        }
    }

    pub fn paste(self, pasted: String) {
        self.shown.set(Some(Incoming {
            file: files::pasted(&pasted),
            name: String::new(),
            pasted,
        }));
    }

    /// Gives the dialog the next file that waits, or closes it.
    pub(super) fn next(self) {
        let next = self.waiting.write_value().pop_front();
        let incoming = |file: File| Incoming { name: file.name(), file, pasted: String::new() };
        self.shown.set(next.map(incoming));
    }

    pub(super) fn waiting_names(self) -> Vec<String> {
        self.waiting.read_value().iter().map(File::name).collect()
    }
}

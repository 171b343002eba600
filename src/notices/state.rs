//! Things to tell the person that belong to no field.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use leptos::ev;
use leptos::prelude::*;
use reflexion_browser::within;
use reflexion_core::text::Message;

use crate::browser::storage::backlog;
use crate::browser::workers::sandbox;

const SLOW_MS: u32 = 1000;
const TOAST_SECONDS: u64 = 8;

#[derive(Clone)]
pub struct Toast {
    pub message: Message,
    /// An error stays until it is dismissed.
    pub is_error: bool,
    /// What its button does: try again after an error, and otherwise undo.
    pub action: Option<Arc<dyn Fn() + Send + Sync>>,
}

impl Toast {
    fn offers_undo(&self) -> bool {
        self.action.is_some() && !self.is_error
    }
}

#[derive(Clone, Copy, Default)]
pub struct Notices {
    pub toast: RwSignal<Option<Toast>>,
    /// Why some work is not saved. It stays until all of the [`backlog`] is.
    pub storage: RwSignal<Option<Message>>,
    /// Counts saves and deletions, for lists of the library to follow.
    pub library_version: RwSignal<u32>,
    /// How many bytes of Python have come, and of how many, while it downloads.
    pub(super) download: RwSignal<Option<(u32, u32)>>,
    timer: StoredValue<Option<TimeoutHandle>>,
}

pub fn notices() -> Notices {
    expect_context()
}

impl Notices {
    pub fn new() -> Self {
        let notices = Self::default();
        backlog::watch(move || {
            if notices.storage.get_untracked() != backlog::trouble() {
                notices.storage.set(backlog::trouble());
            }
            notices.library_changed();
        });
        sandbox::on_progress(move |progress| notices.download.set(progress));
        // Work that waits for room is in this tab alone.
        window_event_listener(ev::beforeunload, move |event| {
            if notices.is_storage_full() {
                event.prevent_default();
            }
        });
        notices
    }

    pub fn say(self, message: Message) {
        self.show(Toast { message, is_error: false, action: None });
    }

    pub fn error(self, message: Message) {
        self.show(Toast { message, is_error: true, action: None });
    }

    /// An error that offers to try `again`, if it is that a part of the site did not come.
    pub fn failed(self, cause: Message, again: impl Fn() + Send + Sync + 'static) {
        let may_pass = ["examples.unreachable", "later.unreachable", "worker.unavailable"]
            .contains(&&*cause.code);
        let action = may_pass.then(|| Arc::new(again) as _);
        self.show(Toast { message: cause, is_error: true, action });
    }

    /// Does `work`, and says `message` meanwhile if it takes long enough to be noticed.
    pub async fn while_slow<T>(self, message: Message, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        if let Some(done) = within(SLOW_MS, &mut work).await {
            return done;
        }
        if self.toast.read_untracked().is_none() {
            self.say(message.clone());
        }
        let done = work.await;
        self.toast.maybe_update(|toast| toast.take_if(|it| it.message == message).is_some());
        done
    }

    /// Gives the value, or else says what went wrong.
    pub fn found<T>(self, result: Result<T, Message>) -> Option<T> {
        result.map_err(|cause| self.error(cause)).ok()
    }

    pub fn offer_undo(self, message: Message, undo: impl Fn() + Send + Sync + 'static) {
        self.show(Toast { message, is_error: false, action: Some(Arc::new(undo)) });
    }

    /// Notes how a write went that will not be tried again, and gives whether it worked.
    pub fn saved(self, result: Result<(), Message>) -> bool {
        self.found(result).map(|()| self.library_changed()).is_some()
    }

    pub fn library_changed(self) {
        *self.library_version.write() += 1;
    }

    pub fn is_storage_full(self) -> bool {
        self.storage.read_untracked().as_ref().is_some_and(|cause| cause.code == "storage.full")
    }

    pub fn offers_undo(self) -> bool {
        self.toast.read().as_ref().is_some_and(Toast::offers_undo)
    }

    /// Takes up that offer, and gives whether there was one.
    pub fn undo(self) -> bool {
        let undo =
            self.toast.get_untracked().filter(Toast::offers_undo).and_then(|toast| toast.action);
        self.withdraw_undo();
        undo.map(|undo| undo()).is_some()
    }

    pub fn withdraw_undo(self) {
        self.toast.maybe_update(|toast| toast.take_if(|toast| toast.offers_undo()).is_some());
    }

    /// Words what is on show anew, after a change of language.
    pub fn redraw(self) {
        self.toast.notify();
        self.storage.notify();
    }

    fn show(self, toast: Toast) {
        self.timer.get_value().inspect(|timer| timer.clear());
        let fade = || {
            set_timeout_with_handle(
                move || self.toast.set(None),
                Duration::from_secs(TOAST_SECONDS),
            )
        };
        self.timer.set_value((!toast.is_error).then(fade).and_then(Result::ok));
        self.toast.set(Some(toast));
    }
}

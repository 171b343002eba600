//! Weights on their way to this device. That takes minutes, so it outlives the dialog.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::text::Message;
use web_sys::AbortController;

use super::state::{Connector, connector};
use crate::browser::in_page::Source;
use crate::notices::{Notices, notices};

#[derive(Clone, Copy)]
pub struct Transfer {
    /// The title of the model that is coming.
    pub title: RwSignal<Option<String>>,
    pub bytes: RwSignal<(f64, f64)>,
    /// How the last one ended: the model's name, or why not. A cancelled one leaves nothing.
    pub ending: RwSignal<Option<Result<String, Message>>>,
    stop: StoredValue<Option<AbortController>, LocalStorage>,
    connector: Connector,
    notices: Notices,
}

impl Transfer {
    pub fn new() -> Self {
        Self {
            title: RwSignal::new(None),
            bytes: RwSignal::new((0.0, 0.0)),
            ending: RwSignal::new(None),
            stop: StoredValue::new_local(None),
            connector: connector(),
            notices: notices(),
        }
    }

    pub fn is_under_way(self) -> bool {
        self.title.read_untracked().is_some()
    }

    pub fn start(self, source: Source) {
        let Some(stop) = AbortController::new().ok().filter(|_| !self.is_under_way()) else {
            return;
        };
        self.bytes.set(match &source {
            Source::Web(model) => (model.stored, model.size),
            Source::File(file) => (0.0, file.size()),
        });
        self.title.set(Some(source.title()));
        self.stop.set_value(Some(stop.clone()));
        spawn_local(async move {
            let progress = Box::new(move |done, total| self.bytes.set((done, total)));
            let result = source.get(progress, &stop.signal()).await;
            let ending = (result.is_ok() || !stop.signal().aborted()).then_some(result);
            self.title.set(None);
            match &ending {
                _ if untrack(|| self.connector.is_open()) => {}
                Some(Ok(())) => {
                    self.notices.say(Message::new("weights.arrived").with("model", source.title()));
                }
                Some(Err(cause)) => self.notices.error(cause.clone()),
                None => {}
            }
            self.ending.set(ending.map(|result| result.map(|()| source.name())));
        });
    }

    pub fn cancel(self) {
        self.stop.read_value().iter().for_each(AbortController::abort);
    }
}

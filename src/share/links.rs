//! Opening the links that others have shared.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::{asks_to_embed, is_embedded};
use reflexion_core::text::Message;
use reflexion_workbench::files::stored::Draft;
use reflexion_workbench::share::{HandIn, Parcel, fingerprint, locks};
use serde_json::Value;

use crate::browser::files::Imported;
use crate::browser::share;
use crate::browser::storage::settings::Scope;
use crate::browser::storage::{hand_ins, library};
use crate::browser::workers::jobs;
use crate::class::Class;
use crate::later::later;
use crate::notices::{Notices, notices};
use crate::playground::Playground;
use crate::router::Route;
use crate::stage::Origin;
use crate::widgets::Pane;

#[derive(Clone, Copy)]
pub struct Links {
    /// In an embed, once its link is read: whether it holds something, or why not.
    pub embed: RwSignal<Option<Result<(), Message>>>,
    playground: Playground,
    class: Class,
    notices: Notices,
}

impl Links {
    pub fn new(playground: Playground, class: Class) -> Self {
        Self { embed: RwSignal::new(None), playground, class, notices: notices() }
    }

    /// Opens the link in the address bar, if there is one.
    pub fn follow(self) {
        if is_embedded() != asks_to_embed() {
            _ = window().location().reload();
        } else if let Some(payload) = share::arrived() {
            self.open(payload);
        }
    }

    fn open(self, payload: String) {
        self.playground.loading.set(true);
        self.playground.sending.set(None);
        if !is_embedded() {
            self.notices.say(Message::new("link.opening"));
        }
        let links = self;
        let opening = later!(async Links::take_in(links: Links, payload: String) -> ());
        spawn_local(async move {
            if let Err(cause) = opening.await {
                self.playground.loading.set(false);
                match is_embedded() {
                    true => self.embed.set(Some(Err(cause))),
                    false => self.notices.failed(cause, move || self.follow()),
                }
            }
        });
    }

    async fn take_in(self, payload: String) {
        let parcel = share::open(&payload).await;
        self.playground.loading.set(false);
        // The person has gone elsewhere, or pasted another link.
        if share::arrived() != Some(payload) {
            return;
        } else if is_embedded() {
            return self.embed.set(Some(self.fill_embed(parcel).await));
        }
        self.notices.toast.set(None);
        // Without the worker nothing is known of the link, and a reload should try it again.
        if !parcel.as_ref().is_err_and(jobs::is_unavailable) {
            share::replace_hash(Route::Playground.hash());
        }
        match parcel {
            Ok(parcel) => self.unpack(parcel).await,
            Err(cause) => self.notices.error(cause),
        }
    }

    async fn fill_embed(self, parcel: Result<Parcel, Message>) -> Result<(), Message> {
        self.playground.embeds_run.set(matches!(parcel, Ok(Parcel::Run(_) | Parcel::HandIn(_))));
        let run = match parcel? {
            Parcel::Recipe(document) => {
                self.playground.load_draft(Draft::new(String::new(), document)).await;
                return Ok(());
            }
            Parcel::Run(run) => *run,
            Parcel::HandIn(hand_in) => hand_in.run,
        };
        self.playground.edit_recipe_of(&run);
        self.playground.session.show(Some(run), Origin::Library);
        self.playground.player.seek(0.0);
        Ok(())
    }

    /// What a link brings is saved beside the reader's own work.
    async fn unpack(self, parcel: Parcel) {
        let editor = self.playground.editor;
        let own = editor.draft_id.get_untracked().map(|_| editor.draft());
        match parcel {
            Parcel::HandIn(hand_in) if hand_ins::is_own(&hand_in).await => {
                return show_own(self.playground, self.notices, *hand_in).await;
            }
            Parcel::HandIn(hand_in) => return self.class.enter(vec![Ok(*hand_in)]).await,
            Parcel::Run(run) => {
                self.playground.adopt(Imported::Run(run)).await;
                self.playground.player.seek(0.0);
            }
            Parcel::Recipe(document) => {
                self.open_shared(document.clone()).await;
                if locks::is_handout(&document) && *editor.document.read_untracked() != document {
                    let afresh = move || {
                        editor.edit(|own| *own = document.clone());
                    };
                    return self.notices.offer_undo(Message::new("exercise.work-is-back"), afresh);
                }
            }
        }
        let open = editor.draft_id.get_untracked();
        if let Some(own) = own.filter(|own| Some(&own.id) != open.as_ref()) {
            let back = move || self.playground.open_draft(own.clone());
            self.notices.offer_undo(Message::new("link.opened-beside"), back);
        }
    }

    /// Opens the draft that `document` already has here. An attendee's may since have been edited.
    async fn open_shared(self, document: Value) {
        let editor = self.playground.editor;
        let setting =
            locks::is_handout(&document).then(|| format!("copy:{}", fingerprint(&document)));
        let copy = setting.as_ref().and_then(|name| Scope::Device.get(name));
        // Opening the link again is also how a copy with a broken lock is replaced.
        let is_copy = |draft: &&Draft| {
            Some(&draft.id) == copy.as_ref()
                && locks::objection(&document, &draft.document).is_none()
        };
        let drafts = library::contents().await.unwrap_or_default().drafts;
        let same = || drafts.iter().find(|draft| draft.document == document);
        match drafts.iter().find(is_copy).or_else(same).cloned() {
            // Its run may be under way.
            Some(known)
                if editor.draft_id.get_untracked() == Some(known.id.clone())
                    && self.playground.session.running.get_untracked() => {}
            Some(known) => self.playground.load_draft(known).await,
            None => {
                self.playground.load_draft(Draft::new(String::new(), document)).await;
                editor.save();
            }
        }
        if let Some(name) = setting {
            Scope::Device.set(&name, editor.draft_id.get_untracked().as_deref());
        }
        let is_exercise = editor.recipe.read_untracked().exercise.is_some();
        self.playground.arrive_at(if is_exercise { Pane::Run } else { Pane::Recipe });
    }
}

/// An attendee who tries their own hand-in sees their run as they left it, and no class table.
pub async fn show_own(playground: Playground, notices: Notices, HandIn { name, run, .. }: HandIn) {
    playground.adopt(Imported::Run(Box::new(run))).await;
    notices.say(Message::new("hand-in.own").with("name", name));
}

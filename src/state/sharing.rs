//! Opening links, and taking hand-ins into the class table.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::blobs;
use reflexion_core::link::address;
use reflexion_core::text::{Message, decode};
use reflexion_workbench::files::stored::Draft;
use reflexion_workbench::share::{HandIn, Parcel, fingerprint, locks};
use serde_json::Value;
use web_sys::File;

use super::{App, Origin, Pane, Route};
use crate::browser::files::{self, Imported};
use crate::browser::share;
use crate::browser::storage::settings::Scope;
use crate::browser::storage::{hand_ins, library};
use crate::browser::workers::jobs;

/// What the dialog is open for.
#[derive(Clone, Copy, PartialEq)]
pub enum Sending {
    Recipe,
    Run,
    HandIn,
}

/// What came of the latest files or links that were given to the class table.
#[derive(Clone, Default, PartialEq)]
pub struct Intake {
    pub added: usize,
    /// Those that were there already, or are older than one that is.
    pub known: usize,
    /// Those that took the place of the same attendee's earlier one.
    pub newer: usize,
    pub refusals: Vec<Message>,
}

#[derive(Clone, Copy, Default)]
pub struct Sharing {
    pub sending: RwSignal<Option<Sending>>,
    pub intake: RwSignal<Option<Intake>>,
    /// The exercise whose table was last chosen.
    pub exercise: RwSignal<Option<String>>,
    /// Whose hand-in is on the stage, as the table names them.
    pub attendee: RwSignal<String>,
    /// In an embed, once its link is read: whether it holds a run, or why it holds nothing.
    pub embed: RwSignal<Option<Result<bool, Message>>>,
}

impl App {
    /// Opens the link in the address bar, if there is one.
    pub(super) fn follow_link(self) {
        if reflexion_browser::is_embedded() != reflexion_browser::asks_to_embed() {
            _ = window().location().reload();
        } else if let Some(payload) = share::arrived() {
            self.open_link(payload);
        }
    }

    #[inline(never)]
    fn open_link(self, payload: String) {
        self.loading.set(true);
        self.sharing.sending.set(None);
        if !reflexion_browser::is_embedded() {
            self.notices.say(Message::new("link.opening"));
        }
        spawn_local(async move {
            let parcel = share::open(&payload).await;
            self.loading.set(false);
            // The person has gone elsewhere, or pasted another link.
            if share::arrived() != Some(payload) {
                return;
            } else if reflexion_browser::is_embedded() {
                return self.sharing.embed.set(Some(self.embed(parcel).await));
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
        });
    }

    async fn embed(self, parcel: Result<Parcel, Message>) -> Result<bool, Message> {
        let run = match parcel? {
            Parcel::Recipe(document) => {
                self.load_draft(Draft::new(String::new(), document)).await;
                return Ok(false);
            }
            Parcel::Run(run) => *run,
            Parcel::HandIn(hand_in) => hand_in.run,
        };
        self.edit_recipe_of(&run);
        self.session.show(Some(run), Origin::Library);
        self.player.seek(0.0);
        Ok(true)
    }

    /// What a link brings is saved beside the reader's own work.
    async fn unpack(self, parcel: Parcel) {
        let own = self.editor.draft_id.get_untracked().map(|_| self.editor.draft());
        match parcel {
            Parcel::HandIn(hand_in) if hand_ins::is_own(&hand_in).await => {
                return self.show_own(*hand_in).await;
            }
            Parcel::HandIn(hand_in) => return self.enter(vec![Ok(*hand_in)]).await,
            Parcel::Run(run) => {
                self.adopt(Imported::Run(run)).await;
                self.player.seek(0.0);
            }
            Parcel::Recipe(document) => {
                self.open_shared(document.clone()).await;
                if locks::is_handout(&document)
                    && *self.editor.document.read_untracked() != document
                {
                    let afresh = move || {
                        self.editor.edit(|own| *own = document.clone());
                    };
                    return self.notices.offer_undo(Message::new("exercise.work-is-back"), afresh);
                }
            }
        }
        let open = self.editor.draft_id.get_untracked();
        if let Some(own) = own.filter(|own| Some(&own.id) != open.as_ref()) {
            let back = move || self.open_draft(own.clone());
            self.notices.offer_undo(Message::new("link.opened-beside"), back);
        }
    }

    /// Opens the draft that `document` already has here. An attendee's may since have been edited.
    async fn open_shared(self, document: Value) {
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
                if self.editor.draft_id.get_untracked() == Some(known.id.clone())
                    && self.session.running.get_untracked() => {}
            Some(known) => self.load_draft(known).await,
            None => {
                self.load_draft(Draft::new(String::new(), document)).await;
                self.editor.save();
            }
        }
        if let Some(name) = setting {
            Scope::Device.set(&name, self.editor.draft_id.get_untracked().as_deref());
        }
        let is_exercise = self.editor.recipe.read_untracked().exercise.is_some();
        self.arrive_at(if is_exercise { Pane::Run } else { Pane::Recipe });
    }

    /// Puts the attendee's newest run of the exercise in the editor on the stage, if there is one.
    #[inline(never)]
    pub(super) async fn show_latest_solution(self) {
        let open = || self.editor.recipe.read_untracked().handout().cloned();
        let Some(exercise) = open() else { return };
        let run = library::latest_run(&exercise).await;
        let is_wanted = open() == Some(exercise) && !self.session.running.get_untracked();
        if let Some(run) = run.filter(|_| is_wanted) {
            self.show_run(run);
        }
    }

    /// An attendee who tries their own hand-in sees their run as they left it, and no class table.
    async fn show_own(self, HandIn { name, run, .. }: HandIn) {
        self.adopt(Imported::Run(Box::new(run))).await;
        self.notices.say(Message::new("hand-in.own").with("name", name));
    }

    /// Takes the hand-ins among `files` into the class table, and gives the rest back.
    pub(super) async fn take_hand_ins(self, files: Vec<File>) -> Vec<File> {
        let mut has_any = self.route.get_untracked() == Route::Class;
        for file in &files {
            let Some(is_one) = files::is_hand_in(file).await else { return files };
            has_any |= is_one;
        }
        // A stray file among a class's is reported there, and does not lead away to another view.
        if !has_any || files.is_empty() {
            return files;
        }
        let mut read = Vec::new();
        let is_anonymous = Scope::Device.get(hand_ins::ANONYMOUS).is_some();
        for (at, file) in files.into_iter().enumerate() {
            // Files are named after people.
            let name = if is_anonymous { format!("#{}", at + 1) } else { file.name() };
            let found = match blobs::bytes(&file).await.and_then(|bytes| decode::text(&bytes)) {
                Ok(text) => hand_ins_in(&text).await,
                Err(cause) => vec![Err(cause)],
            };
            let named = |cause| {
                Message::new("class.bad-file").with("name", &name).with_message("cause", cause)
            };
            read.extend(found.into_iter().map(|one| one.map_err(named)));
        }
        match &read[..] {
            [Ok(only)]
                if self.route.get_untracked() != Route::Class && hand_ins::is_own(only).await =>
            {
                self.show_own(only.clone()).await
            }
            _ => self.enter(read).await,
        }
        Vec::new()
    }

    /// Takes pasted links into the class table. Gives whether all were taken.
    pub async fn take_pasted(self, text: String) -> bool {
        self.enter(hand_ins_in(&text).await).await;
        self.sharing.intake.read_untracked().as_ref().is_some_and(|it| it.refusals.is_empty())
    }

    async fn enter(self, hand_ins: Vec<Result<HandIn, Message>>) {
        let (mut lines, mut intake) =
            (hand_ins::lines().await.unwrap_or_default(), Intake::default());
        let mut brought = Vec::new();
        for hand_in in hand_ins {
            let saved = async { hand_ins::enter(&hand_in?).await };
            match saved.await {
                Ok(line) => {
                    *match lines.iter().any(|old| old.id == line.id || old.replaces(&line)) {
                        true => &mut intake.known,
                        false if lines.iter().any(|old| line.replaces(old)) => &mut intake.newer,
                        false => &mut intake.added,
                    } += 1;
                    brought.push(line.exercise.clone());
                    lines.push(line);
                }
                Err(cause) => intake.refusals.push(cause),
            }
        }
        let share_of = |id: &&String| brought.iter().filter(|other| other == id).count();
        if let Some(most) = brought.iter().max_by_key(share_of) {
            self.sharing.exercise.set(Some(most.clone()));
            self.notices.saved(Ok(()));
        }
        self.sharing.intake.set(Some(intake));
        self.go_to(Route::Class);
    }

    /// Shows a row's run, without adding it to the teacher's own. The forms keep the teacher's
    /// recipe, so that Run and Share never act on an attendee's copy.
    pub fn open_hand_in(self, id: String, attendee: String) {
        spawn_local(async move {
            match hand_ins::hand_in(&id).await {
                Ok(HandIn { run, .. }) => {
                    self.sharing.attendee.set(attendee);
                    self.session.show(Some(run), Origin::HandIn);
                    self.player.seek(f64::INFINITY);
                    self.arrive_at(Pane::Run);
                }
                Err(cause) => self.notices.error(cause),
            }
        });
    }
}

/// `text` is one hand-in, or anything with links to hand-ins in it.
async fn hand_ins_in(text: &str) -> Vec<Result<HandIn, Message>> {
    let whole = HandIn::read(text);
    if !whole.as_ref().is_err_and(|it| it.code == "hand-in.not-one")
        || !text.contains(address::OPEN)
    {
        return vec![whole];
    }
    let mut found = Vec::new();
    for (at, payload) in address::payloads(text).enumerate() {
        let read = share::open(payload).await.and_then(|parcel| match parcel {
            Parcel::HandIn(hand_in) => Ok(*hand_in),
            Parcel::Run(_) => Err(Message::new("hand-in.only-a-run")),
            Parcel::Recipe(_) => Err(Message::new("hand-in.not-one")),
        });
        let placed = Message::new("class.bad-link").with("number", at + 1);
        found.push(read.map_err(|cause| placed.with_message("cause", cause)));
    }
    found
}

//! Taking hand-ins into the class table.

use leptos::prelude::*;
use reflexion_core::link::address;
use reflexion_core::text::Message;
use reflexion_workbench::share::{HandIn, Parcel};
use web_sys::File;

use crate::browser::share;
use crate::browser::storage::hand_ins;
use crate::browser::storage::settings::Scope;
use crate::browser::workers::importer;
use crate::notices::{Notices, notices};
use crate::router::{Route, Router, router};

/// What came of the latest files or links that were given to the class table.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Intake {
    pub added: usize,
    /// Those that were there already, or are older than one that is.
    pub known: usize,
    /// Those that took the place of the same attendee's earlier one.
    pub newer: usize,
    pub refusals: Vec<Message>,
}

#[derive(Clone, Copy)]
pub struct Class {
    pub(super) intake: RwSignal<Option<Intake>>,
    /// The exercise whose table was last chosen.
    pub(super) exercise: RwSignal<Option<String>>,
    notices: Notices,
    router: Router,
}

impl Class {
    pub fn new() -> Self {
        let (intake, exercise) = Default::default();
        Self { intake, exercise, notices: notices(), router: router() }
    }

    /// Goes to the table of `exercise`, or to the newest.
    pub fn show(self, exercise: Option<String>) {
        self.exercise.set(exercise);
        self.intake.set(None);
        self.router.go_to(Route::Class);
    }

    /// Takes pasted links in. Gives whether all were taken.
    pub(super) async fn take_pasted(self, text: String) -> bool {
        self.enter(hand_ins_in(&text).await).await;
        self.intake.read_untracked().as_ref().is_some_and(|it| it.refusals.is_empty())
    }

    /// Saves those that could be read, and shows the table with what came of each.
    pub async fn enter(self, read: Vec<Result<HandIn, Message>>) {
        let (mut lines, mut intake) =
            (hand_ins::lines().await.unwrap_or_default(), Intake::default());
        let mut brought = Vec::new();
        for hand_in in read {
            let saved = async { hand_ins::enter(&hand_in?.from_attendee()?).await };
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
            self.exercise.set(Some(most.clone()));
            self.notices.saved(Ok(()));
        }
        self.intake.set(Some(intake));
        self.router.go_to(Route::Class);
    }
}

/// What each of `files` holds, or why it holds no hand-in.
pub async fn read_hand_ins(files: Vec<File>) -> Vec<Result<HandIn, Message>> {
    let mut read = Vec::new();
    let is_anonymous = Scope::Device.get(hand_ins::ANONYMOUS).is_some();
    for (at, file) in files.into_iter().enumerate() {
        // Files are named after people.
        let name = if is_anonymous { format!("#{}", at + 1) } else { file.name() };
        let found = match importer::text(&file).await {
            Ok(text) => hand_ins_in(&text).await,
            Err(cause) => vec![Err(cause)],
        };
        let named =
            |cause| Message::new("class.bad-file").with("name", &name).with_message("cause", cause);
        read.extend(found.into_iter().map(|one| one.map_err(named)));
    }
    read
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

//! The room that this tab hosts, as views read and command it.

use leptos::prelude::*;
use reflexion_core::record::Record;
use reflexion_core::text::Message;
use reflexion_room::activity::{Activity, Judged};
use reflexion_room::host::{Caps, Command, Line, Pause, Person, Question, Spend, Vote};

use super::{opening, serving, store};
use crate::connect::{Connector, connector};
use crate::notices::{Notices, notices};
use crate::room::relay;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Phase {
    #[default]
    Closed,
    /// A new room is being made, or a saved one is being read.
    Opening,
    Open,
    /// Another tab hosts it. This one takes over if that one goes.
    Elsewhere,
}

/// Views only read its signals. They change through its methods.
#[derive(Clone, Copy)]
pub struct Hosting {
    pub phase: RwSignal<Phase>,
    /// Why the room could not be opened.
    pub failure: RwSignal<Option<Message>>,
    pub relay: RwSignal<relay::State>,
    /// The attendees' link, at the address that the room was opened on.
    pub invitation: RwSignal<Option<String>>,
    pub activity: RwSignal<Option<Activity>>,
    /// The present activity's id in the class table. It stays when the room is closed.
    pub table: RwSignal<Option<String>>,
    /// By [`Person::number`], in the order of joining. It changes only when someone comes or goes.
    pub people: RwSignal<Vec<(u32, ArcRwSignal<Person>)>>,
    pub line: RwSignal<Line>,
    pub spend: RwSignal<Spend>,
    pub caps: RwSignal<Caps>,
    pub pause: RwSignal<Option<Pause>>,
    pub locked: RwSignal<bool>,
    pub vote: RwSignal<Option<Vote>>,
    pub(super) connector: Connector,
    pub(super) notices: Notices,
}

thread_local! {
    /// Its signals have an owner of their own, since the room outlives every view.
    static HOSTING: std::cell::OnceCell<(Owner, Hosting)> = const { std::cell::OnceCell::new() };
}

/// The tab's one handle. Ask for it while building a view, and only behind `later!`.
pub fn hosting() -> Hosting {
    let known = HOSTING.with(|slot| slot.get().map(|(_, hosting)| *hosting));
    known.unwrap_or_else(|| Hosting::with(connector(), notices()))
}

impl Hosting {
    pub(super) fn with(connector: Connector, notices: Notices) -> Self {
        let new = || Self {
            phase: Default::default(),
            failure: Default::default(),
            relay: RwSignal::new(relay::State::Connecting),
            invitation: Default::default(),
            activity: Default::default(),
            table: Default::default(),
            people: Default::default(),
            line: Default::default(),
            spend: Default::default(),
            caps: Default::default(),
            pause: Default::default(),
            locked: Default::default(),
            vote: Default::default(),
            connector,
            notices,
        };
        let owned = || {
            let owner = Owner::default();
            let hosting = owner.with(new);
            (owner, hosting)
        };
        HOSTING.with(|slot| slot.get_or_init(owned).1)
    }

    /// Opens a room on the broker at `relay`, or changes the activity of the one that is open. If no
    /// model is connected, it asks for one first. `page` is the address at which phones reach this site.
    pub fn open(self, activity: Activity, caps: Caps, relay: String, page: String) {
        opening::open(self, activity, caps, relay, page);
    }

    /// Stops every run, tells the phones and forgets the room. The class table stays.
    pub fn close(self) {
        serving::command(Command::Close);
    }

    /// Tries that wait or run are dropped. The people and the spend stay.
    pub fn set_activity(self, activity: Activity) {
        opening::change(self, activity);
    }

    pub fn set_caps(self, caps: Caps) {
        serving::command(Command::Cap(caps));
    }

    /// Going on also ends a pause for an outage. If a key is lacking, it asks for that.
    pub fn set_paused(self, paused: bool) {
        if paused { serving::command(Command::Pause) } else { opening::go_on(self) }
    }

    pub fn set_locked(self, locked: bool) {
        serving::command(Command::Lock(locked));
    }

    pub fn remove(self, person: u32) {
        serving::command(Command::Remove(person));
    }

    /// Opens a vote, in place of any other.
    pub fn ask(self, question: Question) {
        serving::command(Command::Ask(question));
    }

    /// Takes no more votes.
    pub fn close_vote(self) {
        serving::command(Command::CloseVote);
    }

    /// Closes a [`Question::Predict`] with its verdict.
    pub fn reveal(self, passed: bool) {
        serving::command(Command::Reveal(passed));
    }

    /// Closes a [`Question::Lessons`], and has the model try each. The results come into the vote.
    pub fn try_lessons(self) {
        serving::command(Command::TryLessons);
    }

    /// Takes the vote off the phones.
    pub fn end_vote(self) {
        serving::command(Command::EndVote);
    }

    /// The runs of a person's best try, hidden checks and all, and what they came to.
    pub async fn runs_of(self, person: u32) -> Result<(Vec<Record>, Judged), Message> {
        let activity = self.activity.read_untracked().as_ref().map(Activity::id);
        store::read_best(&activity.unwrap_or_default(), person).await
    }
}

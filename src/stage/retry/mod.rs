//! Plain retry from the first attempt of the run on the stage. It is a run of its own, with a
//! session of its own and a player that keeps step with the stage's.

mod arrival;
mod view;

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::record::Record;
use reflexion_core::text::Message;
use reflexion_workbench::playback::{self, Playhead};
pub(super) use view::{bar, branches, ending};

use super::player::Player;
use super::session::{Origin, Session};
use crate::browser::storage::library;
use crate::browser::{examples, page};
use crate::connect::Connector;
use crate::focus;
use crate::later::later;
use crate::notices::Notices;

/// The run that it is for, by its id. A recording is not its copy in the library.
type Subject = (String, Origin);

#[derive(Clone, Copy)]
pub struct Retry {
    pub session: Session,
    /// The example whose recording was last put on the stage, if its retry was recorded too.
    pub recorded: RwSignal<Option<String>>,
    lead: Player,
    player: Player,
    /// `None` while the run on the stage can have no retry.
    subject: Memo<Option<Subject>>,
    wanted_for: RwSignal<Option<Subject>>,
    pub(super) is_shown: Memo<bool>,
    /// A press is being answered.
    is_busy: StoredValue<bool>,
    connector: Connector,
    notices: Notices,
}

impl Retry {
    /// For the runs that `lead` plays. While `is_foreign`, they are not the reader's to add to.
    pub fn new(
        lead: Player,
        is_foreign: RwSignal<bool>,
        connector: Connector,
        notices: Notices,
    ) -> Self {
        let (run, session) = (lead.session, Session::new(notices));
        let subject = Memo::new(move |_| {
            let origin = run.origin.get();
            let is_own = matches!(origin, Origin::Library | Origin::Recording(_));
            if !is_own || is_foreign.get() || run.running.get() {
                return None;
            }
            let record = run.record.read();
            Some((record.as_ref().filter(|run| run.can_retry())?.header.id.clone(), origin))
        });
        let wanted_for = RwSignal::new(None);
        let is_shown = Memo::new(move |_| {
            let is_wanted = wanted_for.read().is_some() && wanted_for.get() == subject.get();
            is_wanted && session.header.read().is_some()
        });
        let player = Player::new(session);
        let retry = Self {
            session,
            recorded: RwSignal::new(None),
            lead,
            player,
            subject,
            wanted_for,
            is_shown,
            is_busy: StoredValue::new(false),
            connector,
            notices,
        };
        Effect::new(move || {
            let is_possible = subject.read().is_some();
            untrack(|| session.show(None, Origin::Library));
            if is_possible {
                spawn_local(async move { _ = retry.show_saved().await });
            }
        });
        Effect::new(move || {
            if is_shown.get() {
                let (own, theirs) = (run.steps.read(), session.steps.read());
                let position = playback::in_step(lead.head.get().position(), &own, &theirs);
                player.head.set(Playhead::at(position, &theirs));
            }
        });
        arrival::follow_tours(retry);
        retry
    }

    /// Whether it can be had, and playback has shown that the first attempt failed.
    pub(super) fn is_offered(self) -> bool {
        let is_checked = || self.lead.state.read().trial(1).is_some_and(|it| it.score.is_some());
        self.subject.read().is_some() && is_checked()
    }

    /// Whether it is on show, and playback has come to the trial in which the two part.
    pub(super) fn has_parted(self) -> bool {
        let is_past_first = |player: Player| player.state.read().trials.len() > 1;
        self.is_shown.get() && (is_past_first(self.lead) || is_past_first(self.player))
    }

    /// The example that has it as a recording.
    fn example(self) -> Option<String> {
        let is_recording = matches!(self.lead.session.origin.get(), Origin::Recording(_));
        self.recorded.get().filter(|_| is_recording)
    }

    /// Shows the one in the library. Gives whether nothing is left for a press to do: there is
    /// one by now, or the stage has gone on to another run.
    async fn show_saved(self) -> bool {
        let subject = self.subject.get_untracked();
        let saved = match self.lead.session.record.get_untracked() {
            Some(run) if untrack(|| self.example()).is_none() => library::retry_of(&run).await,
            _ => None,
        };
        if subject != self.subject.get_untracked() || self.session.record.read_untracked().is_some()
        {
            return true;
        }
        saved.map(|saved| self.show(saved, Origin::Library)).is_some()
    }

    fn show(self, retry: Record, origin: Origin) {
        self.session.show(Some(retry), origin);
        self.wanted_for.set(self.subject.get_untracked());
    }

    /// Shows the one that there is, and starts one only if there is none.
    fn press(self) {
        if self.is_busy.get_value() || self.subject.read_untracked().is_none() {
            return;
        }
        self.is_busy.set_value(true);
        spawn_local(async move {
            self.wanted_for.set(self.subject.get_untracked());
            // Another tab may have made one since the run was opened.
            if !self.show_saved().await {
                match untrack(|| self.example()) {
                    Some(_) => _ = self.notices.found(self.fetch_recorded().await),
                    None => self.start(),
                }
            }
            self.is_busy.set_value(false);
            focus::soon(".versus");
        });
    }

    /// Gets the example's recording of it, if there is one. It is shown once it is wanted.
    async fn fetch_recorded(self) -> Result<(), Message> {
        let subject = self.subject.get_untracked();
        let Some(example) = untrack(|| self.example()) else { return Ok(()) };
        let recorded = examples::retry(&example).await;
        let is_lacking = subject == self.subject.get_untracked()
            && self.session.record.read_untracked().is_none();
        let run = self.lead.session.record.get_untracked();
        let Some(run) = run.filter(|_| is_lacking) else { return Ok(()) };
        let retry = recorded?;
        if !retry.is_retry_of(&run) {
            return Err(Message::new("retry.of-another-run"));
        }
        self.session.show(Some(retry), Origin::Recording(1));
        Ok(())
    }

    fn start(self) {
        let run = self.lead.session.record.get_untracked();
        if let Some(retry) = run.and_then(|run| run.retry((page::new_id(), page::timestamp()))) {
            self.launch(retry, 0, Self::press);
        }
    }

    /// As for any run, one that failed or was stopped is kept, and a new one shares its steps.
    fn go_on(self) {
        let Some(retry) = self.session.record.get_untracked() else { return };
        match retry.before_setback() {
            Some(sound) => {
                self.launch(retry.branch(page::new_id(), page::timestamp(), sound), 0, Self::go_on);
            }
            None => {
                // Until the engine has added to it, even what it shares is not saved.
                let has_grown = retry.state().trials.len() > 1;
                let saved = if has_grown { retry.events.len() } else { 0 };
                self.launch(retry, saved, Self::go_on);
            }
        }
    }

    fn launch(self, record: Record, saved: usize, again: fn(Self)) {
        let retry = self;
        let launched = later!(async Retry::launch_if_served(
            retry: Retry, record: Record, saved: usize, again: fn(Retry)
        ) -> ());
        spawn_local(async move { _ = self.notices.found(launched.await) });
    }

    /// If the person must first be asked about its models, `again` is called afterwards.
    async fn launch_if_served(self, retry: Record, saved: usize, again: fn(Self)) {
        // The stage may have gone on to another run while this code was fetched.
        let is_wanted = self.wanted_for.get_untracked() == self.subject.get_untracked();
        if self.session.running.get_untracked() || !is_wanted {
            return;
        }
        let models = retry.header.recipe.models();
        if let Some(to) = self.connector.connections_for(&models, move || again(self)) {
            self.session.start(retry, saved, Some(to));
        }
    }

    fn hide(self) {
        self.wanted_for.set(None);
        focus::soon(".retry-offer button");
    }
}

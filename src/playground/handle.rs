//! What the Playground holds while the person is elsewhere.

use leptos::prelude::*;
use reflexion_core::record::Header;

use super::runner::Runner;
use super::sending::Sending;
use crate::browser::storage::settings::Scope;
use crate::connect::{Connector, connector};
use crate::notices::{Notices, notices};
use crate::recipe::Editor;
use crate::router::{Route, router};
use crate::stage::{Forking, Origin, Player, Retry, Session};
use crate::widgets::Pane;

/// Set for the tab once the person has opened the recipe themselves.
pub(super) const KEPT_OPEN: &str = "open.recipe";

#[derive(Clone, Copy)]
pub struct Playground {
    pub editor: Editor,
    pub session: Session,
    pub player: Player,
    pub(super) retry: StoredValue<Retry>,
    /// Which half a narrow screen shows.
    pub pane: RwSignal<Pane>,
    /// Whether the forms are there. A recording has the screen to itself.
    pub(super) recipe_open: RwSignal<bool>,
    /// An example or a link is on its way.
    pub loading: RwSignal<bool>,
    pub presenting: RwSignal<bool>,
    /// A presentation holds each verdict back for one press.
    pub predicting: RwSignal<bool>,
    /// The dialog that shares is open while this is set.
    pub sending: RwSignal<Option<Sending>>,
    /// Whose hand-in is on the stage, as the class table names them.
    pub attendee: RwSignal<String>,
    /// The page is an embed of a run, which is not the reader's own.
    pub embeds_run: RwSignal<bool>,
    pub(super) notices: Notices,
    connector: Connector,
    forking: RwSignal<Option<Forking>>,
    arrive: Callback<Pane>,
}

impl Playground {
    /// To be made under the root owner, so that it outlives its view.
    pub fn new() -> Self {
        let (notices, router, pane) = (notices(), router(), RwSignal::new(Pane::Run));
        let session = Session::new(notices);
        let (player, embeds_run) = (Player::new(session), RwSignal::new(false));
        let recipe_open = RwSignal::new(true);
        // A tour does not play on while another view is on show.
        Effect::new(move || {
            if router.route.get() != Route::Playground && player.tour.is_on.get_untracked() {
                player.seek(player.head.get_untracked().position());
            }
        });
        Self {
            editor: Editor::new(notices, false),
            session,
            player,
            retry: StoredValue::new(Retry::new(player, embeds_run, connector(), notices)),
            pane,
            recipe_open,
            loading: RwSignal::new(false),
            presenting: RwSignal::new(false),
            predicting: RwSignal::new(false),
            sending: RwSignal::new(None),
            attendee: RwSignal::default(),
            embeds_run,
            notices,
            connector: connector(),
            forking: RwSignal::new(None),
            arrive: Callback::new(move |wanted| {
                router.go_to(Route::Playground);
                pane.set(wanted);
                if wanted == Pane::Recipe {
                    recipe_open.set(true);
                }
            }),
        }
    }

    pub fn runner(self) -> Runner {
        let Self { editor, player, connector, forking, retry, arrive, notices, .. } = self;
        Runner { editor, player, connector, forking, retry, arrive, notices }
    }

    /// That of the run on the stage, and that of plain retry beside it.
    pub fn sessions(self) -> [Session; 2] {
        [self.session, self.retry.get_value().session]
    }

    pub fn is_running(self) -> bool {
        self.sessions().iter().any(|session| session.running.get())
    }

    /// Goes to the Playground, and to that half of it.
    pub fn arrive_at(self, pane: Pane) {
        self.arrive.run(pane);
    }

    /// Opens or closes the recipe as the person wishes. Once opened, it stays so for other examples.
    pub(super) fn keep_recipe_open(self, is_open: bool) {
        Scope::Tab.set(KEPT_OPEN, is_open.then_some(""));
        self.recipe_open.set(is_open);
        self.pane.set(Pane::Run);
    }

    /// Whether the run on the stage is an attendee's own, which can be handed in.
    pub fn is_solution(self) -> bool {
        let is_handout = |header: &Header| header.recipe.handout().is_some();
        self.session.origin.get() == Origin::Library
            && !self.embeds_run.get()
            && self.session.header.read().as_ref().is_some_and(is_handout)
    }

    /// Whether an exercise's brief is what a narrow screen shows.
    pub(super) fn brief_in_view(self) -> Signal<bool> {
        let (pane, origin) = (self.pane, self.session.origin);
        Signal::derive(move || pane.get() == Pane::Run && origin.get() != Origin::HandIn)
    }
}

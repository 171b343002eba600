//! The page's state, in signals.

mod bin;
mod comparison;
mod documents;
mod dropped;
mod editor;
mod notices;
mod player;
mod rescued;
mod running;
mod session;
mod setup;
mod sharing;
mod workspace;

use leptos::ev;
use leptos::prelude::*;
use reflexion_core::connection::Connection;

use crate::browser::storage::connections;
use crate::browser::workers::sandbox;

pub use comparison::Comparison;
pub use editor::Editor;
pub use notices::{Notices, Toast};
pub use player::Player;
pub use running::Forking;
pub use session::{Origin, Session};
pub use setup::{Incoming, Setup};
pub use sharing::{Intake, Sending, Sharing};

#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    Playground,
    Compare,
    Learn,
    Library,
    Class,
}

impl Route {
    pub fn hash(self) -> &'static str {
        match self {
            Route::Playground => "#/playground",
            Route::Compare => "#/compare",
            Route::Learn => "#/learn",
            Route::Library => "#/library",
            Route::Class => "#/class",
        }
    }

    fn current() -> Self {
        let hash = window().location().hash().unwrap_or_default();
        let named = [Route::Compare, Route::Learn, Route::Library, Route::Class].into_iter().find(
            |route| {
                hash.strip_prefix(route.hash())
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            },
        );
        named.unwrap_or(Route::Playground)
    }
}

/// Which half of the Playground a narrow screen shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Pane {
    Recipe,
    Run,
}

/// What the person was about to do when they were asked to connect a model.
#[derive(Clone, Copy, PartialEq)]
pub enum Intent {
    Connect,
    Run,
    GoOn,
    Fork,
    Compare,
    Resume,
    Rerun,
}

#[derive(Clone, Copy)]
pub struct App {
    pub editor: Editor,
    pub session: Session,
    pub player: Player,
    pub setup: Setup,
    pub comparison: Comparison,
    pub sharing: Sharing,
    pub notices: Notices,
    pub connection: RwSignal<Option<Connection>>,
    /// The connection dialog is open while this is set.
    pub connecting: RwSignal<Option<Intent>>,
    /// The fork dialog is open while this is set.
    pub forking: RwSignal<Option<Forking>>,
    /// How many bytes of Python have come, and of how many, while it downloads.
    pub download: RwSignal<Option<(u32, u32)>>,
    pub route: RwSignal<Route>,
    pub pane: RwSignal<Pane>,
    pub presenting: RwSignal<bool>,
    /// A presentation holds each verdict back for one press.
    pub predicting: RwSignal<bool>,
    /// The opening recipe and run have loaded.
    pub ready: RwSignal<bool>,
    /// An example is being fetched.
    pub loading: RwSignal<bool>,
}

pub fn app() -> App {
    expect_context()
}

/// The recipe that the forms around the caller edit: the Playground's, unless a view provides its own.
pub fn edited() -> Editor {
    use_context().unwrap_or_else(|| app().editor)
}

impl App {
    pub fn start() -> Self {
        let notices = Notices::new();
        let session = Session::new(notices);
        let setup = Setup::new(notices);
        let app = Self {
            editor: Editor::new(notices, false),
            setup,
            comparison: Comparison::new(setup),
            session,
            player: Player::new(session),
            sharing: Sharing::default(),
            notices,
            connection: RwSignal::new(connections::load()),
            connecting: RwSignal::new(None),
            forking: RwSignal::new(None),
            download: RwSignal::new(None),
            route: RwSignal::new(Route::current()),
            pane: RwSignal::new(Pane::Run),
            presenting: RwSignal::new(false),
            predicting: RwSignal::new(false),
            ready: RwSignal::new(false),
            loading: RwSignal::new(false),
        };
        provide_context(app);
        sandbox::on_progress(move |progress| app.download.set(progress));
        window_event_listener(ev::hashchange, move |_| {
            app.go_to(Route::current());
            if app.ready.get_untracked() {
                app.follow_link();
            }
        });
        app.restore();
        app
    }

    pub fn go_to(self, route: Route) {
        if self.route.get_untracked() != route {
            self.route.set(route);
        }
        if Route::current() != route {
            _ = window().location().set_hash(route.hash());
        }
    }
}

//! Which view is on show, in step with the address bar.

use leptos::prelude::*;

use crate::{focus, t};

#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    Playground,
    Compare,
    Improve,
    Learn,
    Library,
    Class,
    Paper,
    Room,
}

impl Route {
    pub fn hash(self) -> &'static str {
        match self {
            Route::Playground => "#/playground",
            Route::Compare => "#/compare",
            Route::Improve => "#/improve",
            Route::Learn => "#/learn",
            Route::Library => "#/library",
            Route::Class => "#/class",
            Route::Paper => "#/paper",
            Route::Room => "#/room",
        }
    }

    /// The one in the address bar.
    pub fn current() -> Self {
        let hash = window().location().hash().unwrap_or_default();
        let named = [
            Route::Compare,
            Route::Improve,
            Route::Learn,
            Route::Library,
            Route::Class,
            Route::Paper,
            Route::Room,
        ]
        .into_iter()
        .find(|route| {
            hash.strip_prefix(route.hash())
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        });
        named.unwrap_or(Route::Playground)
    }
}

/// Whether the address is an invitation to a room, `#/join/…`, which has a page of its own.
pub fn is_invitation() -> bool {
    let hash = window().location().hash().unwrap_or_default();
    hash == "#/join" || hash.starts_with("#/join/")
}

#[derive(Clone, Copy)]
pub struct Router {
    pub route: RwSignal<Route>,
}

pub fn router() -> Router {
    expect_context()
}

impl Router {
    pub fn new() -> Self {
        Self { route: RwSignal::new(Route::current()) }
    }

    /// It is not tracked.
    pub fn is_at(self, route: Route) -> bool {
        self.route.get_untracked() == route
    }

    pub fn go_to(self, route: Route) {
        if !self.is_at(route) {
            self.route.set(route);
        }
        if Route::current() != route {
            _ = window().location().set_hash(route.hash());
        }
    }

    /// Names each view in the tab's title, and moves the keyboard into it, as loading a page would.
    pub fn announce_views(self) {
        Effect::new(move |before: Option<Route>| {
            let route = self.route.get();
            let view = match route {
                Route::Playground => None,
                Route::Compare => Some(t("nav.compare")),
                Route::Improve => Some(t("nav.improve")),
                Route::Learn => Some(t("nav.learn")),
                Route::Library => Some(t("nav.library")),
                Route::Class => Some(t("class.title")),
                Route::Paper => Some(t("paper.title")),
                Route::Room => Some(t("nav.room")),
            };
            let names: Vec<_> = view.into_iter().chain([t("app.name")]).collect();
            document().set_title(&names.join(" · "));
            if before.is_some_and(|before| before != route) {
                focus::follow_view();
            }
            route
        });
    }
}

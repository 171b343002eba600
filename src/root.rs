//! Makes the state that outlives every view, and hands each view its part.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::{spawn_local, tick};
use reflexion_browser::{install_english, is_embedded, local_day};
use web_sys::File;

use crate::browser::{api, language, storage};
use crate::class::{self, Class};
use crate::compare::{self, Comparison};
use crate::connect::{self, Connector};
use crate::language::Languages;
use crate::later::{self, Frame, later};
use crate::notices::{self, Notices};
use crate::offline::{self, Offline};
use crate::paper::{self, Paper};
use crate::playground::{self, Playground};
use crate::router::{Route, Router, is_invitation};
use crate::share::{self, Links};
use crate::{clicks, dropped, header, improve, keys, learn, library, present, room};

type Import = Callback<Vec<File>>;

pub fn start() {
    reflexion_core::text::date::follow(local_day);
    api::install();
    let is_attendee = is_invitation();
    if !is_attendee {
        install_english!("", expect later);
    }
    wasm_bindgen_futures::spawn_local(async move {
        language::prepare().await;
        mount_to_body(move || if is_attendee { phone() } else { page().into_any() });
    });
}

/// An attendee's page has no Playground, so it leaves their drafts alone.
fn phone() -> AnyView {
    provide_context(Notices::new());
    window_event_listener(ev::hashchange, |_| _ = window().location().reload());
    header::apply_theme();
    clicks::listen();
    remove_placeholder();
    later!(in phone: room::phone::view(), Frame::Page)
}

fn remove_placeholder() {
    document().get_element_by_id("boot").inspect(|placeholder| placeholder.remove());
}

fn page() -> impl IntoView {
    let router = Router::new();
    provide_context(router);
    provide_context(Notices::new());
    provide_context(Connector::new());

    let (playground, comparison, class) = (Playground::new(), Comparison::new(), Class::new());
    let (links, offline) = (Links::new(playground, class), Offline::new());
    let paper = Paper::new(notices::notices());
    let import = dropped::importer(playground, comparison, class, paper);
    let improving = RwSignal::new(false);
    room::resume(connect::connector(), notices::notices());
    let is_running = Signal::derive(move || {
        playground.is_running() || comparison.running.get() || improving.get() || room::is_open()
    });
    let ready = reopen(playground, links);

    window_event_listener(ev::hashchange, move |_| {
        if is_invitation() {
            _ = window().location().reload();
            return;
        }
        router.go_to(Route::current());
        if ready.get_untracked() {
            links.follow();
        }
    });
    header::apply_theme();
    keys::listen(playground, comparison.setup.editor);
    clicks::listen();
    router.announce_views();
    if !is_embedded() {
        dropped::accept_drops(import);
        dropped::accept_pastes(import, playground.presenting);
    }

    let content = move || {
        if playground.presenting.get() {
            let leave = Frame::dialog(move || {
                playground.presenting.set(false);
                present::leave_full_screen();
            });
            return later!(present::view(playground: Playground), leave);
        }
        match router.route.get() {
            _ if is_embedded() => share::embedded(links.embed, playground, import),
            Route::Playground => playground::view(playground, import),
            Route::Compare => later!(
                compare::view(comparison: Comparison, playground: Playground, import: Import),
                Frame::Page
            ),
            Route::Improve => later!(
                improve::view(comparison: Comparison, improving: RwSignal<bool>),
                Frame::Page
            ),
            Route::Learn => later!(learn::learn(), Frame::Page),
            Route::Library => later!(
                library::view(playground: Playground, comparison: Comparison, import: Import),
                Frame::Page
            ),
            Route::Class => later!(
                class::view(class: Class, playground: Playground, import: Import),
                Frame::Page
            ),
            Route::Paper => later!(paper::view(paper: Paper, import: Import), Frame::Page),
            Route::Room => {
                later!(in room: room::desk::view(playground: Playground, class: Class), Frame::Page)
            }
        }
    };
    view! {
        <Show when=move || ready.get()>
            {(!is_embedded()).then(|| header::header(Languages::start(comparison), offline.is_open))}
            {notices::storage_warning()}
            {content}
            {connect::overlay(playground.presenting, is_running)}
            {share::overlay(playground)}
            {(!is_embedded()).then(|| offline::overlay(offline, is_running))}
            {notices::toasts()}
        </Show>
    }
}

/// Reopens what was open, and then the link in the address bar. Gives whether the first is done.
fn reopen(playground: Playground, links: Links) -> RwSignal<bool> {
    let ready = RwSignal::new(false);
    let restoring = playground.restore(ready);
    spawn_local(async move {
        restoring.await;
        ready.set(true);
        links.follow();
        tick().await;
        remove_placeholder();
        window().performance().inspect(|performance| _ = performance.mark("ready"));
        later::fetch_ahead();
        storage::library::prepare().await;
    });
    ready
}

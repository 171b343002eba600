//! A run of a chapter's own. The Playground's draft and run are never touched.

use std::cell::RefCell;

use leptos::context::Provider;
use leptos::prelude::*;
use reflexion::browser::page;
use reflexion::learn::Goal;
use reflexion::recipe::Recipe;
use reflexion::record::Record;

use super::state::lasting;
use crate::ui::stage;
use crate::ui::state::{App, Player, Session, app};

thread_local! {
    static BENCHES: RefCell<Vec<(Goal, App)>> = RefCell::default();
}

/// The page's state with a session and a player for `goal` alone. They wait while the reader is elsewhere.
pub fn bench(goal: Goal) -> App {
    let known = BENCHES.with_borrow(|all| all.iter().find(|(own, _)| *own == goal).copied());
    known.map(|(_, bench)| bench).unwrap_or_else(|| {
        let app = app();
        let bench = lasting(|| {
            let session = Session::new(app.notices);
            App { session, player: Player::new(session), forking: RwSignal::new(None), ..app }
        });
        BENCHES.with_borrow_mut(|all| all.push((goal, bench)));
        bench
    })
}

pub fn unstarted(recipe: &Recipe) -> Record {
    Record::new(page::new_id(), page::timestamp(), recipe, 0)
}

/// With no connection, so that no chapter can spend the reader's tokens.
pub fn start(bench: App, record: Record) {
    bench.session.stop();
    // The reader asked for a fresh start, and needs no notice that the run before it ends.
    bench.session.running.set(false);
    bench.session.start(record, 0, None);
    bench.player.follow();
}

/// The Playground's stage, once `bench` has a run. `stepped` adds the bar that steers playback.
pub fn stage(bench: App, stepped: bool) -> AnyView {
    let has_run = Memo::new(move |_| bench.session.header.read().is_some());
    let draw = move || {
        view! {
            <div class="learn-bench" class:stepped=stepped>
                <Provider value=bench>{stage::stage()} {stepped.then(stage::transport)}</Provider>
            </div>
        }
    };
    (move || has_run.get().then(draw)).into_any()
}

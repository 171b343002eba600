//! A run of a chapter's own. The Playground's draft and run are never touched.

use std::cell::RefCell;

use leptos::context::Provider;
use leptos::prelude::*;
use reflexion_core::recipe::Recipe;
use reflexion_core::record::Record;
use reflexion_workbench::learn::Goal;
use web_sys::{Element, KeyboardEvent};

use super::state::lasting;
use crate::browser::page;
use crate::state::{App, Origin, Player, Session, app};
use crate::{keys, stage};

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

/// Ends every chapter's run and takes it off its stage.
pub fn clear() {
    for (_, bench) in BENCHES.with_borrow(Vec::clone) {
        end_quietly(bench);
        bench.session.show(None, Origin::Library);
        bench.player.seek(0.0);
    }
}

/// The reader asked for it, and needs no notice.
fn end_quietly(bench: App) {
    bench.session.stop();
    bench.session.running.set(false);
}

pub fn unstarted(recipe: &Recipe) -> Record {
    Record::new(page::new_id(), page::timestamp(), recipe, 0)
}

/// With no connection, so that no chapter can spend the reader's tokens.
pub fn start(bench: App, record: Record) {
    end_quietly(bench);
    bench.session.typed.set_value(String::new());
    bench.session.start(record, 0, None);
    bench.player.follow();
}

/// The Playground's stage, once `bench` has a run. `stepped` adds the bar that steers playback.
pub fn stage(bench: App, stepped: bool) -> AnyView {
    let has_run = Memo::new(move |_| bench.session.header.read().is_some());
    // The Playground's keys, but for the one that runs its recipe.
    let pressed = move |event: KeyboardEvent| {
        let in_turn = matches!(event_target::<Element>(&event).closest(".turn"), Ok(Some(_)));
        let is_ours = if event.key() == "Enter" { in_turn } else { stepped };
        if is_ours && !event.is_composing() && keys::handle(bench, &event) {
            event.prevent_default();
        }
    };
    let draw = move || {
        view! {
            <div class="learn-bench" class:stepped=stepped on:keydown=pressed>
                <Provider value=bench>{stage::stage()} {stepped.then(stage::transport)}</Provider>
            </div>
        }
    };
    (move || has_run.get().then(draw)).into_any()
}

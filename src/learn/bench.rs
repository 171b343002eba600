//! A run of a chapter's own. The Playground's draft and run are never touched.

use std::cell::RefCell;

use leptos::prelude::*;
use reflexion_core::recipe::Recipe;
use reflexion_core::record::{Record, RunState};
use reflexion_workbench::learn::Goal;
use web_sys::KeyboardEvent;

use super::state::lasting;
use crate::browser::page;
use crate::notices::notices;
use crate::stage::{self, Origin, Player, Session, Stage};

#[derive(Clone, Copy)]
pub struct Bench {
    pub session: Session,
    pub player: Player,
    /// Where a judge's sliders start.
    pub first_scores: fn(&RunState) -> Vec<f64>,
}

thread_local! {
    static BENCHES: RefCell<Vec<(Goal, Bench)>> = RefCell::default();
}

/// The one of `goal`. It waits while the reader is elsewhere.
pub fn bench(goal: Goal) -> Bench {
    let known = BENCHES.with_borrow(|all| all.iter().find(|(own, _)| *own == goal).copied());
    known.map(|(_, bench)| bench).unwrap_or_else(|| {
        let notices = notices();
        let bench = lasting(|| {
            let session = Session::new(notices);
            Bench { session, player: Player::new(session), first_scores: |_| Vec::new() }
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
fn end_quietly(bench: Bench) {
    bench.session.stop();
    bench.session.running.set(false);
}

pub fn unstarted(recipe: &Recipe) -> Record {
    Record::new(page::new_id(), page::timestamp(), recipe, 0)
}

/// With no connection, so that no chapter can spend the reader's tokens.
pub fn start(bench: Bench, record: Record) {
    end_quietly(bench);
    bench.session.typed.set_value(String::new());
    bench.session.start(record, 0, None);
    bench.player.follow();
}

/// The stage, once `bench` has a run. `stepped` adds the bar that steers playback.
pub fn stage(Bench { session, player, first_scores }: Bench, stepped: bool) -> AnyView {
    let has_run = Memo::new(move |_| session.header.read().is_some());
    let pressed = move |event: KeyboardEvent| {
        let is_ours = stepped || event.key() == "Enter";
        if is_ours && !event.is_composing() && stage::handle_key(player.reel, &event) {
            event.prevent_default();
        }
    };
    let draw = move || {
        let mut shown = Stage::new(player, None);
        shown.first_scores = first_scores;
        view! {
            <div class="learn-bench" class:stepped=stepped on:keydown=pressed>
                {stage::stage(shown, ().into_any(), move || stage::result(session, None))}
                {stepped.then(|| stage::transport(player, None))}
            </div>
        }
    };
    (move || has_run.get().then(draw)).into_any()
}

//! Write the lesson, as a game: the levels, and the reader's stars.

mod board;
mod cards;
mod entry;
mod play;

use leptos::prelude::*;
pub use play::clear;
use reflexion_core::recipe::json;
use reflexion_workbench::learn::game::{self, Level};
use reflexion_workbench::learn::{Goal, stars};

use super::parts::{fetched, file, task};
use super::state::{Typed, progress, say, w};

/// The level that is open. The fields after it hold what was typed in each level.
const OPEN: Typed = Typed(Goal::Lesson, 0);

pub fn tasks() -> AnyView {
    let load = || async { json::parse_stored::<Vec<Level>>(&file(game::LEVELS).await?) };
    task(Goal::Lesson, fetched(load, levels))
}

fn levels(all: Vec<Level>) -> AnyView {
    let count = all.len();
    let kept = OPEN.get().and_then(|at| at.parse().ok()).filter(|at| *at < count);
    let unwon = all.iter().position(|level| progress().stars(&level.id) == 0);
    let open = RwSignal::new(kept.or(unwon).unwrap_or(0));
    Effect::new(move || OPEN.set(&open.get().to_string()));

    let tab = |(at, level): (usize, &Level)| {
        let id = level.id.clone();
        let pressed = move || (open.get() == at).to_string();
        view! {
            <button type="button" aria-pressed=pressed on:click=move |_| open.set(at)>
                <span>{say("game.level", &[("number", &(at + 1))])}</span>
                {move || star_row(progress().stars(&id))}
            </button>
        }
    };
    let tabs = all.iter().enumerate().map(tab).collect_view();

    let row = NodeRef::<leptos::html::Div>::new();
    let go_on = Callback::new(move |()| {
        *open.write() += 1;
        // The button that was pressed goes with its level, and the next one starts at the top.
        let selector = format!(":scope > :nth-child({})", open.get_untracked() + 1);
        if let Some(tab) = row.get_untracked().and_then(|row| row.query_selector(&selector).ok()?) {
            _ = wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>(tab).focus();
        }
    });
    let shown = Memo::new(move |_| open.get());
    let board = move || {
        let at = shown.get();
        let next = (at + 1 < count).then_some(go_on);
        (at < count).then(|| board::board(all.clone(), at, next))
    };
    view! {
        <div class="game-levels" role="group" aria-label=w("game.levels") node_ref=row>{tabs}</div>
        {board}
    }
    .into_any()
}

/// A star that was not earned is hollow.
fn star_row(earned: u32) -> AnyView {
    const STAR: &str = "M8 1.5l2 4.3 4.6.6-3.4 3.2.9 4.6L8 12l-4.1 2.2.9-4.6-3.4-3.2L6 5.8z";
    let star = |at: u32| {
        let class = if at < earned { "icon solid" } else { "icon" };
        view! { <svg class=class viewBox="0 0 16 16" aria-hidden="true"><path d=STAR /></svg> }
    };
    let label = say("game.stars", &[("stars", &earned), ("most", &stars::MOST)]);
    let row = (0..stars::MOST).map(star).collect_view();
    view! { <span class="game-stars" role="img" aria-label=label>{row}</span> }.into_any()
}

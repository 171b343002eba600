//! The room from above, as far as the agent knows it. A person who is the actor plays on it.

use std::sync::Arc;

use leptos::prelude::*;
use reflexion_core::recipe::Venue;
use reflexion_core::record::{Advice, CallStatus, Next, Room, Spot, Thing};
use reflexion_core::text::Message;
use reflexion_core::worlds::household;

use super::furniture::drawing;
use crate::stage::handle::{Controls, Stage};
use crate::stage::session::Session;
use crate::t;
use crate::widgets::{Icon, button, hint, list};

/// The cells along the walls of a grid of 4 by 3, clockwise: column and row, from 0.
const WALLS: [(u8, u8); 10] =
    [(1, 0), (2, 0), (3, 0), (3, 1), (3, 2), (2, 2), (1, 2), (0, 2), (0, 1), (0, 0)];

#[derive(Clone, Copy)]
struct Map {
    session: Session,
    room: Memo<Arc<Room>>,
    /// It is the person's move, and playback has come to it.
    playable: Memo<bool>,
}

impl Map {
    fn cell(self, place: usize) -> (u8, u8) {
        WALLS[place * WALLS.len() / self.room.read().places.len().max(place + 1)]
    }

    /// The first of the room's choices that starts with `verb` and ends in `place`.
    fn choice(self, verb: &str, place: &str) -> Option<String> {
        let room = self.room.read();
        let found =
            room.choices.iter().find(|choice| choice.starts_with(verb) && choice.ends_with(place));
        found.filter(|_| self.playable.get()).cloned()
    }

    fn play(self, command: Option<String>) {
        command.into_iter().for_each(|text| self.session.answer(Advice { text, next: Next::GoOn }));
    }
}

pub(super) fn room(Stage { session, player, controls, .. }: Stage) -> AnyView {
    let room = Memo::new(move |_| {
        let state = player.state.read();
        let shown = state.chosen_trial().or(state.trials.last()).and_then(|trial| {
            match trial.attempt.as_ref().filter(|attempt| attempt.edited) {
                Some(attempt) => after(session, &attempt.answer),
                None => trial.work.room().cloned(),
            }
        });
        shown
            .or_else(|| session.whole.read().trials.first()?.work.entrance.clone())
            .unwrap_or_default()
    });
    let playable = Memo::new(move |_| {
        let (shown, whole) = (player.state.read(), session.whole.read());
        let awaited = whole
            .turns()
            .next_back()
            .filter(|call| call.status == CallStatus::Pending && call.path.has_step("move"));
        session.asking.get() && awaited.is_some() && shown.turns().next_back() == awaited
    });
    let map = Map { session, room, playable };
    let is_drawn = Memo::new(move |_| !room.read().places.is_empty());
    let names =
        move || room.read().places.iter().map(|spot| spot.name.clone()).enumerate().collect();
    let play = |Controls { run_by_hand, .. }| {
        button("", Some(Icon::Play), t("floor.play"), move || run_by_hand.run(()))
    };
    let floor = move || {
        match is_drawn.get() {
        true => view! { <div class="room" lang="en">{list(names, move |(at, name)| place(map, at, name))}{agent(map)}</div> }.into_any(),
        false => hint(t("floor.not-yet")),
    }
    };
    view! {
        <section class="card room-card" aria-label=t("floor.title") class:solved=move || room.read().done>
            <div class="scene-head">
                <h3 lang="en">{move || room.read().done.then(|| Icon::Tick.view())}<span>{move || room.read().goal.clone()}</span></h3>
                {move || controls.filter(|_| !session.running.get()).map(play)}
            </div>
            {floor}
        </section>
    }
    .into_any()
}

/// Commands that a person has rewritten were never played, so no move holds their room.
fn after(session: Session, commands: &str) -> Option<Arc<Room>> {
    let venue = session.header.read().as_ref()?.recipe.task(0).own_venue()?;
    let Venue::Household(chore) = venue else { return None };
    Some(household::room_after(chore, commands).into())
}

fn place(map: Map, at: usize, name: String) -> AnyView {
    let spot = Memo::new(move |_| map.room.read().places.get(at).cloned().unwrap_or_default());
    let command = Memo::new(move |_| {
        ["go to ", "open ", "put "].into_iter().find_map(|verb| map.choice(verb, &spot.read().name))
    });
    let cell = move || {
        let (column, row) = map.cell(at);
        format!("{} / {}", row + 1, column + 1)
    };
    let status = Memo::new(move |_| match &*spot.read() {
        Spot { things: Some(things), .. } if things.is_empty() => "empty",
        Spot { things: Some(_), .. } => "searched",
        Spot { open: Some(false), .. } => "closed",
        _ => "unsearched",
    });
    let things = move || spot.read().things.clone().unwrap_or_default();
    let is_here = move || map.room.read().at == Some(at);
    view! {
        <div class="place" style:grid-area=cell data-status=status class:open=move || spot.read().open == Some(true) aria-current=move || is_here().then_some("location")>
            <button
                type="button"
                title=command
                aria-label=command
                aria-disabled=move || command.read().is_none().to_string()
                tabindex=move || if map.playable.get() { "0" } else { "-1" }
                on:click=move |_| map.play(command.get_untracked())
            >
                {drawing(&name)}
                <b>{name.clone()}</b>
            </button>
            <span class="place-status">{move || spot.read().things.is_some().then(|| Icon::Tick.view())}<span>{move || t(&format!("floor-status.{}", status.get()))}</span></span>
            <div class="things">{list(things, move |thing| lying(map, spot, at, thing))}</div>
        </div>
    }
    .into_any()
}

fn lying(map: Map, spot: Memo<Spot>, at: usize, thing: Thing) -> AnyView {
    let name = thing.name.clone();
    let command = Memo::new(move |_| match &*name {
        "lamp" => map.choice("use ", "lamp").filter(|_| map.room.read().at == Some(at)),
        _ => map.choice(&format!("take {name} "), &spot.read().name),
    });
    let content = move || {
        match command.get() {
        Some(text) => view! { <button type="button" title=text.clone() aria-label=text.clone() on:click=move |_| map.play(command.get_untracked())>{chip(map, &thing)}</button> }.into_any(),
        None => chip(map, &thing),
    }
    };
    content.into_any()
}

fn chip(map: Map, Thing { name, states }: &Thing) -> AnyView {
    let is_wanted = map.room.read_untracked().goal.contains(&format!(" {name}"));
    let text = states.iter().chain([name]).cloned().collect::<Vec<_>>().join(" ");
    view! { <span class="thing" class:wanted=is_wanted>{text}</span> }.into_any()
}

fn agent(map: Map) -> AnyView {
    // From -1 to 1, across the floor between the places.
    let toward = move |axis: fn((u8, u8)) -> f64| {
        move || map.room.read().at.map_or(0.0, |at| axis(map.cell(at))).to_string()
    };
    let held = Memo::new(move |_| map.room.read().holding.clone());
    let told = move || match held.get() {
        Some(thing) => Message::new("floor.agent-holds").with("thing", thing.name).to_string(),
        None => t("floor.agent"),
    };
    view! {
        <div class="agent" role="img" aria-label=told style=("--x", toward(|(column, _)| (f64::from(column) - 1.5) / 1.5)) style=("--y", toward(|(_, row)| f64::from(row) - 1.0))>
            <svg viewBox="0 0 24 24"><path d="M6 9h12v9H6zM12 9V6M12 5v.01M9.5 13v.5M14.5 13v.5M3.5 12.5v2M20.5 12.5v2" /></svg>
            {move || held.read().as_ref().map(|thing| chip(map, thing))}
        </div>
    }
    .into_any()
}

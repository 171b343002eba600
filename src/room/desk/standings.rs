//! The live table: who has solved the activity, and what that took.

use std::time::Duration;

use leptos::prelude::*;
use reflexion_core::text::{self, Message};
use reflexion_room::host::{Doing, Person};
use reflexion_workbench::share::Standing;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::Desk;
use super::spotlight::Spotlight;
use crate::playground::standing_name;
use crate::widgets::{Icon, list};
use crate::{t, t_count};

/// The rows keep their places for this long after the teacher has reached for one.
const HOLD: Duration = Duration::from_secs(3);

pub fn standings(desk: Desk, spotlight: Spotlight) -> AnyView {
    let people = desk.hosting.people;
    let (is_held, timer) = (RwSignal::new(false), StoredValue::new(None::<TimeoutHandle>));
    // A row that moved under the pointer would put someone else's text on the wall.
    let hold = move || {
        timer.get_value().inspect(|timer| timer.clear());
        timer.set_value(set_timeout_with_handle(move || _ = is_held.try_set(false), HOLD).ok());
        is_held.maybe_update(|is_held| !std::mem::replace(is_held, true));
    };
    let order = Memo::new(move |before: Option<&Vec<(u32, ArcRwSignal<Person>)>>| {
        let mut all = people.get();
        match before.filter(|_| is_held.get()) {
            Some(before) => all.sort_by_cached_key(|(number, _)| {
                before.iter().position(|(other, _)| other == number).unwrap_or(usize::MAX)
            }),
            None => all.sort_by_cached_key(|(_, person)| rank(&person.read())),
        }
        all
    });
    let rows = move || {
        keep_focus();
        order.get()
    };
    view! {
        {summary(desk)}
        <ol class="standings" tabindex="0" aria-label=t("teacher.standings") on:pointermove=move |_| hold() on:keydown=move |_| hold()>
            {list(rows, move |(_, person)| row(desk, spotlight, person.into()))}
        </ol>
    }
    .into_any()
}

/// Those who have solved it come first, the thriftiest in front, and then those who have tried.
fn rank(person: &Person) -> (u8, u64, u64, u32, u32) {
    match person {
        Person { solved: true, trials, tokens, tries, number, .. } => {
            (0, *trials, *tokens, *tries, *number)
        }
        Person { tries: 0, doing: Doing::Nothing, number, .. } => (2, 0, 0, 0, *number),
        Person { number, .. } => (1, 0, 0, 0, *number),
    }
}

/// An element that is moved loses the keyboard.
fn keep_focus() {
    let held = document().query_selector(".standings button:focus-visible").ok().flatten();
    if let Some(held) = held.and_then(|it| it.dyn_into::<HtmlElement>().ok()) {
        let is_lost = || document().active_element().is_none_or(|it| it.tag_name() == "BODY");
        set_timeout(move || _ = is_lost().then(|| held.focus()), Duration::ZERO);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Idle,
    Waiting,
    Running,
    Tried,
    Solved,
}

impl State {
    /// Someone who has solved it stays so while they try for fewer tokens.
    fn of(person: &Person) -> Self {
        match person.doing {
            _ if person.solved => Self::Solved,
            Doing::Waiting => Self::Waiting,
            Doing::Running => Self::Running,
            Doing::Nothing if person.tries > 0 => Self::Tried,
            Doing::Nothing => Self::Idle,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Waiting => "waiting",
            Self::Running => "running",
            Self::Tried => "tried",
            Self::Solved => "solved",
        }
    }

    fn look(self) -> (Icon, String) {
        match self {
            Self::Idle => (Icon::Pencil, t("teacher.idle")),
            Self::Waiting => (Icon::Dots, t("teacher.waiting")),
            Self::Running => (Icon::Play, t("teacher.running")),
            Self::Tried => (Icon::Undo, t("teacher.tried")),
            Self::Solved => (Icon::Tick, t("teacher.solved")),
        }
    }
}

/// The whole room in a sentence, and in a mark for each person, since not every row may be in view.
fn summary(desk: Desk) -> AnyView {
    let people = desk.hosting.people;
    let solved = Memo::new(move |_| desk.count(|person| person.solved));
    let sentence = move || {
        let said = Message::new("teacher.summary").with("solved", solved.get());
        said.with("total", people.read().len()).to_string()
    };
    let marks = list(
        move || people.get(),
        |(_, person)| {
            view! { <i data-state=move || State::of(&person.read()).name() /> }.into_any()
        },
    );
    view! {
        <p class="room-score" class:good=move || { solved.get() > 0 }>{sentence}</p>
        <div class="crowd" aria-hidden="true">{marks}</div>
    }
    .into_any()
}

fn row(desk: Desk, spotlight: Spotlight, person: RwSignal<Person>) -> AnyView {
    let state = Memo::new(move |_| State::of(&person.read()));
    let name = Memo::new(move |_| desk.name_of(&person.read()));
    let standing = Memo::new(move |_| person.read().standing);
    let has_run = Memo::new(move |_| standing.read().is_some());
    // So that the teacher can pick a run to present without trying them on the wall.
    let said = move || match (state.get(), standing.get()) {
        (State::Tried, Some(standing)) if standing != Standing::Failed => standing_name(standing),
        (state, _) => state.look().1,
    };
    let figures = Memo::new(move |_| {
        let Person { tries, trials, tokens: used, .. } = &*person.read();
        let trials = t_count("present.trials", *trials as usize);
        (*tries > 0).then(|| (t_count("teacher.tries", *tries as usize), trials, tokens(*used)))
    });
    let figures = move || {
        let (tries, trials, tokens) = figures.get()?;
        Some(
            view! { <span class="tries">{tries}</span>" "<span>{trials}</span>" "<span>{tokens}</span> },
        )
    };
    let present = move || {
        let label = move || Message::new("teacher.present").with("name", name.get()).to_string();
        let press =
            move |_| spotlight.turn_to(person.read_untracked().number, name.get_untracked());
        view! { <button type="button" title=label aria-label=label on:click=press>{Icon::Screen.view()}</button> }
    };
    view! {
        <li data-state=move || state.get().name()>
            <i>{move || state.get().look().0.view()}</i>
            <b dir="auto">{name}</b>
            " "
            <p><span class="state">{said}</span>" "{figures}</p>
            {move || has_run.get().then(present)}
        </li>
    }
    .into_any()
}

pub fn tokens(count: u64) -> String {
    Message::new("teacher.tokens").with("count", text::grouped(count)).to_string()
}

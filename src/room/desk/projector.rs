//! An open room, as the whole hall sees it.

use leptos::prelude::*;
use reflexion_core::text::{self, Message};
use reflexion_room::activity::Activity;
use reflexion_room::host::{Doing, Line};

use super::spotlight::Spotlight;
use super::{Desk, alarms, ballot, bar, door, standings};
use crate::widgets::list;
use crate::{t, t_count};

/// What has the large place.
#[derive(Clone, Copy, PartialEq)]
enum Scene {
    /// Nobody has pressed Run yet, so the QR code is as large as can be.
    Lobby,
    Work,
    Vote,
}

pub fn projector(desk: Desk) -> AnyView {
    let (hosting, spotlight) = (desk.hosting, Spotlight::new(desk));
    let scene = Memo::new(move |_| match () {
        () if hosting.vote.read().is_some() => Scene::Vote,
        () if desk.count(|it| it.tries > 0 || it.doing != Doing::Nothing) > 0 => Scene::Work,
        () => Scene::Lobby,
    });
    let content = move || {
        let scene = scene.get();
        untrack(|| match scene {
            Scene::Lobby => (brief(desk, true), lobby(desk)).into_any(),
            Scene::Work => (brief(desk, false), standings::standings(desk, spotlight)).into_any(),
            Scene::Vote => ballot::vote(desk),
        })
    };
    // The stylesheet makes each person smaller as there are more.
    let crowd = Memo::new(move |_| match hosting.people.read().len() {
        ..=4 => "few",
        5..=12 => "some",
        13..=24 => "many",
        25..=60 => "class",
        _ => "hall",
    });
    view! {
        <main class="projector" class:gathering=move || scene.get() == Scene::Lobby data-crowd=crowd aria-label=t("teacher.title")>
            {bar::bar(desk)}
            {alarms::alarms(desk)}
            <div class="doorway">{door::door(desk)}{spend(desk)}</div>
            <div class="room-floor">{content}</div>
        </main>
        {bar::dialogs(desk)}
        {spotlight.view()}
    }
    .into_any()
}

fn brief(desk: Desk, in_full: bool) -> AnyView {
    let words = move || {
        let sheet = desk.hosting.activity.read().as_ref()?.sheet();
        Some(view! {
            <h2 dir="auto">{sheet.title.to_string()}</h2>
            {in_full.then(|| view! { <p class="room-brief" dir="auto">{sheet.instructions.to_string()}</p> })}
        })
    };
    words.into_any()
}

/// The newest come first, so that everyone sees their own name arrive.
fn lobby(desk: Desk) -> AnyView {
    let people = desk.hosting.people;
    let names = list(
        move || people.get().into_iter().rev().collect(),
        move |(_, person)| {
            view! { <li dir="auto">{move || desk.name_of(&person.read())}</li> }.into_any()
        },
    );
    let is_empty = Memo::new(move |_| people.read().is_empty());
    view! {
        {move || is_empty.get().then(|| view! { <p class="room-waiting">{t("teacher.nobody")}</p> })}
        <ul class="lobby" tabindex="0" aria-label=t("teacher.people") hidden=is_empty>{names}</ul>
    }
    .into_any()
}

fn spend(desk: Desk) -> AnyView {
    let (spend, caps, line) = (desk.hosting.spend, desk.hosting.caps, desk.hosting.line);
    let calls = move || {
        Message::new("teacher.spend")
            .with("calls", text::grouped(spend.get().calls.into()))
            .with("cap", text::grouped(caps.get().room.into()))
            .to_string()
    };
    let share = move || (f64::from(spend.get().calls) / f64::from(caps.get().room.max(1))).min(1.0);
    let queue = move || {
        let Line { waiting, running } = line.get();
        let said = Message::new("teacher.line").with("running", running).with("waiting", waiting);
        (waiting + running > 0).then(|| said.to_string())
    };
    let each = Memo::new(move |_| desk.hosting.activity.read().as_ref().map(Activity::most_calls));
    let spent_up = Memo::new(move |_| {
        let (each, cap) = (each.get().unwrap_or(1), caps.get().person);
        desk.count(|it| it.doing == Doing::Nothing && it.spend.calls + each > cap)
    });
    let spent_up = move || {
        let count = Some(spent_up.get()).filter(|count| *count > 0)?;
        Some(view! { <p class="spent-up">{t_count("teacher.spent-up", count)}</p> })
    };
    view! {
        <div class="spend" class:nearly=move || { share() >= 0.8 }>
            <p><b>{calls}</b><span>{move || standings::tokens(spend.get().tokens)}</span></p>
            <div class="gauge" style=("--share", move || share().to_string()) />
            <p class="queue">{queue}</p>
            {spent_up}
        </div>
    }
    .into_any()
}

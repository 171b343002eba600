//! Where the lesson comes from: the reader writes it, or picks one that was recorded.

use leptos::prelude::*;
use reflexion_workbench::learn::Goal;
use reflexion_workbench::learn::game::Offer;
use reflexion_workbench::learn::stars::{self, Refusal};
use web_sys::KeyboardEvent;

use super::play::{Play, Setting};
use crate::connect::connector;
use crate::learn::parts::{exhibit, group};
use crate::learn::state::{Typed, say, w};
use crate::notices::notices;
use crate::t;
use crate::widgets::*;

/// For level `at`, which counts from 0.
pub fn entry(setting: Setting, play: Play, at: usize) -> AnyView {
    let (connector, setting) = (connector(), StoredValue::new(setting));
    let has_model = Memo::new(move |_| connector.connection.read().is_some());
    let content = move || match has_model.get() {
        true => {
            let recorded = fold(w("game.recorded"), false.into(), offers(setting, play));
            (form(setting, play, Typed(Goal::Lesson, at + 1)), recorded).into_any()
        }
        false => {
            let connect = button("", Some(Icon::Plug), w("game.connect"), move || connector.open());
            (exhibit(w("game.pick"), offers(setting, play)), group("learn-row", connect)).into_any()
        }
    };
    group("game-entry reflector", content.into_any())
}

fn offers(setting: StoredValue<Setting>, play: Play) -> AnyView {
    let choice = |offer: Offer| {
        let text = offer.text.clone();
        let is_picked = move || {
            play.lesson.read().as_ref() == Some(&text) && !play.chosen_from.read().is_empty()
        };
        toggle(offer.text.clone(), is_picked, move || play.pick(setting.get_value(), offer.clone()))
    };
    let choices = setting.with_value(|it| it.level.lessons.clone()).into_iter().map(choice);
    view! { <div class="learn-choices" lang="en">{choices.collect_view()}</div> }.into_any()
}

fn form(setting: StoredValue<Setting>, play: Play, kept: Typed) -> AnyView {
    let (connector, notices) = (connector(), notices());
    let par = setting.with_value(|it| it.level.par);
    let first = kept.get().unwrap_or_default();
    let (typed, refusal) = (RwSignal::new(first.clone()), RwSignal::new(None::<Refusal>));
    let field = typing_area("", w("game.lesson"), Look::Plain, first, move |text| {
        kept.set(&text);
        typed.set(text);
        refusal.set(None);
    });
    let send = move || {
        let connection = untrack(|| connector.connections());
        let Some(connection) = connection.filter(|_| !play.running.get_untracked()) else { return };
        match stars::lesson(&typed.get_untracked()) {
            Ok(lesson) => play.send(setting.get_value(), lesson, connection, notices),
            Err(why) => refusal.set(Some(why)),
        }
    };
    // A lesson is one line, so Enter is free to send it.
    let pressed = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !event.is_composing() {
            event.prevent_default();
            send();
        }
    };
    let length =
        move || say("game.length", &[("words", &stars::words(&typed.read())), ("par", &par)]);
    let stop = move || button("stop", Some(Icon::Stop), t("action.stop"), move || play.stop());
    let complaint = move || {
        let said = match refusal.get()? {
            Refusal::Empty => t("turn.empty"),
            Refusal::TooLong => say("game.too-long", &[("limit", &stars::MAX_WORDS)]),
        };
        Some(note("bad", said))
    };
    view! {
        <div on:keydown=pressed>{field}</div>
        <div class="learn-row">
            {button("primary", Some(Icon::Play), w("game.try"), send)}
            {move || play.running.get().then(stop)}
            <span class="hint">{length}</span>
        </div>
        <div role="alert">{complaint}</div>
    }
    .into_any()
}

//! A vote: its options, and then how the room voted and what proved right.

use leptos::prelude::*;
use reflexion_core::text::Arg;
use reflexion_room::wire::Tally;

use super::scroll_to;
use super::seat::Seat;
use crate::widgets::{Icon, badge, hint, note};
use crate::{t, t_count};

pub(super) fn card(seat: Seat) -> AnyView {
    let asked = Memo::new(move |_| {
        let poll = seat.status.read().poll.clone()?;
        Some((poll.id, poll.question, poll.options))
    });
    let draw = move |(_, question, options)| untrack(|| ballot(seat, question, options));
    (move || asked.get().map(draw)).into_any()
}

fn ballot(seat: Seat, question: Arg, options: Vec<Arg>) -> AnyView {
    seat.screen.is_followed.set(false);
    let is_open = Memo::new(move |_| seat.status.read().poll.as_ref().is_some_and(|it| it.open));
    let tally = Memo::new(move |_| seat.status.read().poll.as_ref()?.outcome.clone());
    let is_decided = Memo::new(move |_| tally.read().as_ref().is_some_and(|it| it.right.is_some()));
    // It comes into view when it is asked, and again with its verdict.
    Effect::new(move || {
        _ = is_decided.get();
        scroll_to(".vote");
    });
    let is_counted = Memo::new(move |_| {
        seat.status.read().poll.as_ref().is_some_and(|poll| poll.mine == seat.choice.get())
    });
    let option = move |(at, words): (u32, Arg)| {
        // Lessons have the letters that they have on the projector.
        let letter = matches!(words, Arg::Text(_)).then(|| ('A'..='Z').nth(at as usize)).flatten();
        view! {
            <button
                type="button"
                aria-pressed=move || (seat.choice.get() == Some(at)).to_string()
                disabled=move || !is_open.get()
                on:click=move |_| seat.vote(at)
            >
                {letter.map(|letter| view! { <b>{letter.to_string()}</b> })}
                <span dir="auto">{words.to_string()}</span>
                {move || tally.read().as_ref().map(|tally| count(tally, at))}
            </button>
        }
    };
    let state = move || match (tally.get(), seat.choice.get()) {
        (Some(Tally { right: Some(right), undecided, .. }), choice) => {
            verdict(&right, &undecided, choice)
        }
        _ if !is_open.get() => hint(t("phone.vote-closed")),
        (_, None) => hint(t("phone.vote-open")),
        _ if is_counted.get() => hint(t("phone.vote-counted")),
        _ => hint(t("phone.sending")),
    };
    view! {
        <section class="vote card" aria-labelledby="vote-question">
            <h2 id="vote-question" dir="auto">{question.to_string()}</h2>
            {(0..).zip(options).map(option).collect_view()}
            <div role="status">{state}</div>
        </section>
    }
    .into_any()
}

fn count(Tally { votes, right, .. }: &Tally, at: u32) -> AnyView {
    let votes = votes.get(at as usize).copied().unwrap_or_default();
    let is_right = right.as_ref().is_some_and(|right| right.contains(&at));
    view! {
        <span class="vote-count hint">
            {t_count("phone.votes", votes as usize)}
            {is_right.then(|| badge("good", Some(Icon::Tick), t("phone.vote-proved")))}
        </span>
    }
    .into_any()
}

fn verdict(right: &[u32], undecided: &[u32], choice: Option<u32>) -> AnyView {
    let said = match choice {
        Some(choice) if undecided.contains(&choice) => note("quiet", t("hosting.vote.undecided")),
        _ if right.is_empty() && undecided.is_empty() => note("quiet", t("phone.vote-none")),
        Some(choice) if right.contains(&choice) => note("good", t("phone.vote-right")),
        Some(_) => note("bad", t("phone.vote-wrong")),
        None => note("quiet", t("phone.vote-missed")),
    };
    view! { <div class="vote-verdict">{said}</div> }.into_any()
}

//! Present's "Predict first" as a vote from the phones.

use leptos::prelude::*;
use reflexion_room::host::Question;

use super::ballot;
use crate::present::Guess;
use crate::room::host::{Hosting, Phase, hosting};

/// Only the tab that hosts the room can ask the phones.
pub fn prediction(guess: Memo<Guess>) -> AnyView {
    let hosting = hosting();
    let is_host = Memo::new(move |_| hosting.phase.get() == Phase::Open);
    (move || is_host.get().then(|| untrack(|| put_to_vote(hosting, guess)))).into_any()
}

/// Keeps the room's vote in step with `guess`, and draws its bars.
fn put_to_vote(hosting: Hosting, guess: Memo<Guess>) -> AnyView {
    // The host takes a moment, in which the last question's verdict must not stand under a new one.
    let vote = Memo::new(move |_| {
        let is_over = guess.read().is_over;
        hosting.vote.get().filter(|it| it.question == Question::Predict && (it.is_open || is_over))
    });
    // Any other vote is not this talk's to end.
    let has_asked = ArcStoredValue::new(false);
    let at_the_end = has_asked.clone();
    on_cleanup(move || _ = at_the_end.get_value().then(|| hosting.end_vote()));
    Effect::new(move || {
        let guess = guess.get();
        let had_asked = std::mem::replace(&mut *has_asked.write_value(), guess.about.is_some());
        match guess {
            Guess { about: None, .. } if had_asked => hosting.end_vote(),
            Guess { about: None, .. } => {}
            Guess { is_over: false, .. } => hosting.ask(Question::Predict),
            Guess { verdict: None, .. } => hosting.close_vote(),
            Guess { verdict: Some(passed), .. } => hosting.reveal(passed),
        }
    });

    let is_on = Memo::new(move |_| guess.read().about.is_some());
    let bars = move || {
        let (bars, turnout) =
            (ballot::bars(&Question::Predict, vote), ballot::turnout(hosting, vote));
        view! { <div class="prediction">{bars}{turnout}</div> }
    };
    (move || is_on.get().then(|| untrack(bars))).into_any()
}

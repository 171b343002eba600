//! Present's "Predict first" as a vote from the phones.

use leptos::prelude::*;
use reflexion_room::host::Question;

use super::ballot;
use crate::present::Guess;
use crate::room::host::hosting;

/// Keeps the room's vote in step with `guess`, and draws its bars.
pub fn prediction(guess: Memo<Guess>) -> AnyView {
    let hosting = hosting();
    let vote = Memo::new(move |_| hosting.vote.get().filter(|it| it.question == Question::Predict));
    // A vote on lessons is not this talk's to end.
    let end = move || {
        if hosting.vote.read_untracked().as_ref().is_some_and(|it| it.question == Question::Predict)
        {
            hosting.end_vote();
        }
    };
    Effect::new(move || {
        let guess = guess.get();
        untrack(|| match guess {
            Guess { about: None, .. } => end(),
            Guess { is_over: false, .. } => hosting.ask(Question::Predict),
            Guess { verdict: None, .. } => hosting.close_vote(),
            Guess { verdict: Some(passed), .. } => hosting.reveal(passed),
        });
    });
    on_cleanup(end);

    let is_on = Memo::new(move |_| guess.read().about.is_some());
    let bars = move || {
        let (bars, turnout) =
            (ballot::bars(&Question::Predict, vote), ballot::turnout(hosting, vote));
        view! { <div class="prediction">{bars}{turnout}</div> }
    };
    (move || is_on.get().then(|| untrack(bars))).into_any()
}

//! How a recorded retry comes by itself, at the end of a tour.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::PageClock;
use reflexion_core::Clock;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::Retry;
use crate::stage::trial::{scroll_to_top, show_cause};

/// The run's own result has the stage for this long.
const RESULT_MS: u32 = 1_000;
/// By then the two columns have been drawn, and the stage has scrolled to the run's answer.
const DRAWN_MS: u32 = 800;
const VISIT_MS: u32 = 6_000;

pub(super) fn follow_tours(retry: Retry) {
    let lead = retry.lead;
    Effect::new(move || match (lead.tour.is_on.get(), lead.playing.get()) {
        (false, _) => {}
        (true, true) => {
            retry.wanted_for.set(None);
            // If it does not come, the offer is left, and a press on that says why.
            spawn_local(async move { _ = retry.fetch_recorded().await });
        }
        (true, false) => spawn_local(async move {
            arrive(retry).await;
            if !lead.playing.get_untracked() {
                lead.tour.end();
            }
        }),
    });
}

async fn arrive(retry: Retry) -> Option<()> {
    let lead = retry.lead;
    let wait = async move |milliseconds| {
        PageClock.sleep(milliseconds).await;
        untrack(|| lead.tour.is_on.get() && !lead.playing.get()).then_some(())
    };
    untrack(|| retry.example())?;
    wait(RESULT_MS).await?;
    retry.wanted_for.set(retry.subject.get_untracked());
    wait(DRAWN_MS).await?;

    // Where the columns stand one above the other, the stage goes to plain retry's and back.
    let (own, other) = (find(".of-retry .branch")?, find(".of-retry .aside")?);
    (own.offset_left() == other.offset_left() && lead.tour.may_scroll()).then_some(())?;
    scroll_to_top(&other);
    wait(VISIT_MS).await?;
    let answer = find(".of-retry .branch:not(.aside) .trial[data-doing]").unwrap_or(own);
    lead.tour.may_scroll().then(|| show_cause(&answer).unwrap_or_else(|| scroll_to_top(&answer)))
}

fn find(selector: &str) -> Option<HtmlElement> {
    Some(document().query_selector(selector).ok()??.unchecked_into())
}

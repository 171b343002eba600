//! Beside Run: which saved replies it would take, and the way to have it take none.

use std::cell::Cell;
use std::rc::Rc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::PageClock;
use reflexion_core::Clock;
use reflexion_core::connection::Connections;
use reflexion_core::experiment::setup;
use reflexion_core::experiment::versions::{SAMPLE, Succession};
use reflexion_core::experiment::view::RECORDED;
use reflexion_core::protocol::Command;
use reflexion_core::text::Message;

use super::comparison::Comparison;
use crate::browser::storage::connections;
use crate::browser::workers::experiments;
use crate::t;
use crate::widgets::*;

/// The worker is asked once typing has paused this long.
const PAUSE_MS: u32 = 400;

pub fn forecast(comparison: Comparison) -> AnyView {
    let Comparison { setup, connector, afresh, .. } = comparison;
    let (said, changes) = (RwSignal::new(Vec::<Message>::new()), Rc::new(Cell::new(0_u32)));
    Effect::new(move || {
        setup.editor.document.track();
        setup.cases.track();
        connector.connection.track();
        comparison.outline.track();
        let is_idle = !comparison.running.get() && !comparison.loading.get();
        // It was about the forms as they stood.
        said.maybe_update(|said| !std::mem::take(said).is_empty());
        changes.update(|count| count.wrapping_add(1));
        let (changes, asked) = (changes.clone(), changes.get());
        let is_wanted = move || is_idle && changes.get() == asked && !said.is_disposed();
        spawn_local(async move {
            PageClock.sleep(PAUSE_MS).await;
            if is_wanted()
                && let Some(answer) = ask(comparison).await
                && is_wanted()
            {
                said.set(answer);
            }
        });
    });
    let text = move || match afresh.get() {
        true => t("forecast.afresh"),
        false => Vec::from_iter(said.read().iter().map(Message::to_string)).join(" "),
    };
    let is_shown = Memo::new(move |_| afresh.get() || !said.read().is_empty());
    let draw = move || {
        let choice = checkbox(t("forecast.ask-again"), afresh.into(), move |on| afresh.set(on));
        view! { <div class="forecast"><p class="hint">{text}</p>{choice}</div> }
    };
    (move || is_shown.get().then(draw)).into_any()
}

/// Forms that cannot run have no forecast. Run says what is wrong with them.
async fn ask(comparison: Comparison) -> Option<Vec<Message>> {
    let (forms, after) = (comparison.setup, comparison.id().filter(|id| id != RECORDED));
    let to = untrack(|| comparison.connector.connections());
    if to.is_none() && after.is_none() {
        return None;
    }
    let to = to.map(|all| Connections { salt: connections::salt(), ..all });
    let (count, sample) = forms.cases.with_untracked(|cases| {
        let every = cases.len().div_ceil(SAMPLE).max(1);
        (cases.len(), Vec::from_iter(cases.iter().step_by(every).cloned()))
    });
    let document = setup::join(&forms.editor.document.read_untracked(), &sample);
    let design = forms.settings.get_untracked().design;
    let proposal = experiments::propose(document, design, to.as_ref()).await;
    let binned = experiments::binned();
    let succession = Succession { after, afresh: false, connections: to, binned };
    experiments::ask(Command::Forecast(proposal, count, succession.into())).await.ok()
}

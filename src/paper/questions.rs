//! The leading log's questions, grouped by how they fared, with a search.

use std::sync::Arc;

use leptos::prelude::*;
use reflexion_core::paper::{Log, Question};
use reflexion_core::recipe::Named;
use reflexion_core::text::{self, Message};
use reflexion_workbench::paper::Fate;

use super::state::{Paper, Pick};
use crate::widgets::{Pane, hint};
use crate::{focus, t};

pub fn questions(paper: Paper, log: Arc<Log>) -> AnyView {
    let (query, strategy) = (RwSignal::new(String::new()), log.strategy);
    let row = move |question: &Question| {
        let pick = Pick { question: question.text.clone(), strategy };
        let own = question.text.clone();
        let is_current = move || {
            paper.pick.read().as_ref().is_some_and(|pick| pick.question == own).then_some("true")
        };
        let choose = move |_| {
            paper.show(pick.clone());
            paper.pane.set(Pane::Run);
            // On a phone the list is now out of sight. Anywhere, Play is what comes next.
            focus::soon(".paper .transport .play");
        };
        let when = question.solved_in().filter(|trial| *trial > 1).map(|trial| {
            view! { <span class="hint">{Message::new("paper.solved-in").with("trial", trial).to_string()}</span> }
        });
        view! {
            <li>
                <button type="button" class="entry" aria-current=is_current on:click=choose>
                    <span dir="auto">{text::excerpt(&question.text, 400)}</span>
                    {when}
                </button>
            </li>
        }
    };
    let groups = move || {
        let group = |fate: &Fate| {
            let found = fate.questions(&log, &query.read());
            let title = Message::new(&format!("paper-fate.{}", fate.name())).with("n", found.len());
            (!found.is_empty()).then(|| {
                view! { <h3>{title.to_string()}</h3> <ul>{found.into_iter().map(row).collect_view()}</ul> }
            })
        };
        match Vec::from_iter(Fate::ALL.iter().filter_map(group)) {
            groups if groups.is_empty() => hint(t("paper.none-found")),
            groups => groups.into_any(),
        }
    };
    view! {
        <input
            type="search"
            aria-label=t("paper.search")
            placeholder=t("paper.search")
            on:input=move |event| query.set(event_target_value(&event))
        />
        <div class="paper-questions">{groups}</div>
    }
    .into_any()
}

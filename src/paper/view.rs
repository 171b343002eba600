//! The view as a whole: an invitation, or else the logs beside one question's run.

use leptos::ev;
use leptos::prelude::*;
use reflexion_core::text::{self, Message};
use web_sys::File;

use super::questions::questions;
use super::sources::{credit, ways_in};
use super::state::{Paper, Pick};
use super::summary::{name, summary};
use crate::stage::{self, Stage};
use crate::widgets::{Pane, fold, hint, pane_tabs, toggle};
use crate::{focus, t};

/// `import` takes the files that are chosen in it.
pub fn view(paper: Paper, import: Callback<Vec<File>>) -> AnyView {
    let is_open = Memo::new(move |_| paper.logs.read().lead().is_some());
    let content = move || match is_open.get() {
        true => untrack(|| opened(paper, import)),
        false => invitation(paper, import),
    };
    view! {
        <main class="paper" class:open=is_open class:on-list=move || paper.pane.get() == Pane::Recipe>
            {content}
        </main>
    }
    .into_any()
}

fn invitation(paper: Paper, import: Callback<Vec<File>>) -> AnyView {
    // Its buttons go when a log comes.
    focus::return_afterwards();
    view! {
        <div class="paper-invitation card">
            <h2>{t("paper.title")}</h2>
            <p>{t("paper.lead")}</p>
            {ways_in(paper, import)}
            {credit()}
        </div>
    }
    .into_any()
}

fn opened(paper: Paper, import: Callback<Vec<File>>) -> AnyView {
    let Paper { logs, player, pane, .. } = paper;
    let keys = window_event_listener(ev::keydown, move |event| {
        if !event.is_composing() && stage::handle_key(player.reel, &event) {
            event.prevent_default();
        }
    });
    on_cleanup(move || keys.remove());
    let lead = Memo::new(move |_| logs.read().lead().cloned());
    let ending = move || stage::result(player.session, None);

    view! {
        {pane_tabs(pane, [t("paper.questions"), t("pane.run")])}
        <section class="paper-side" aria-label=t("paper.questions")>
            <h2>{t("paper.title")}</h2>
            {move || summary(logs.read().all())}
            {move || lead.get().map(|log| questions(paper, log))}
            {fold(t("paper.other-logs"), false.into(), ways_in(paper, import))}
            {credit()}
        </section>
        {stage::stage(Stage::new(player, None), heading(paper), ending)}
        {stage::transport(player, None)}
    }
    .into_any()
}

/// The question on the stage, and a switch to its run in each log.
fn heading(paper: Paper) -> AnyView {
    let Paper { logs, pick, .. } = paper;
    let asked = move || {
        let (logs, pick) = (logs.read(), pick.get()?);
        let (_, question) = logs.find(pick.strategy, &pick.question)?;
        let answer = text::excerpt(&question.expected, 200);
        Some(view! {
            <h3 dir="auto">{text::excerpt(&question.text, 400)}</h3>
            {hint(Message::new("paper.expected").with("answer", answer).to_string())}
        })
    };
    let switch = move || {
        let logs = logs.get();
        let options = logs.all().iter().map(|log| {
            let strategy = log.strategy;
            let is_shown = move || pick.read().as_ref().is_some_and(|it| it.strategy == strategy);
            toggle(name(log), is_shown, move || {
                pick.get_untracked().into_iter().for_each(|it| paper.show(Pick { strategy, ..it }))
            })
        });
        (logs.all().len() > 1)
            .then(|| view! { <div class="segmented">{options.collect_view()}</div> })
    };
    view! { <div class="paper-heading"><div>{asked}</div>{switch}</div> }.into_any()
}

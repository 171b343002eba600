//! An attempt as a card: all that the actor was sent, its answer, and what the checks said.

use leptos::prelude::*;
use reflexion_core::record::{CallStatus, ChatMessage, Record, Role, Trial, Verdict, Wait};
use reflexion_core::text::Message;

use super::play::Play;
use crate::learn::parts::{Recording, exhibit, provenance, quote, trial_title};
use crate::learn::state::{say, w};
use crate::stage::{answer_box, verdict_list};
use crate::t;
use crate::widgets::{Icon, badge, hint, note};

/// The failed attempt that the lesson is about.
pub fn first(recording: &Recording) -> AnyView {
    let trial = recording.0.state().trial(1).cloned().unwrap_or_default();
    let parts =
        (sent(&trial).map(prompt), answer(&recording.0, &trial, &[]), provenance(recording));
    card(trial_title(1), standing(&trial).into_any(), parts.into_any())
}

/// The attempt with the lesson at the task of `first`, or else its place.
pub fn second(play: Play, first: &Record) -> AnyView {
    let before = first.state().trial(1).map(|trial| trial.verdicts.clone()).unwrap_or_default();
    let place = || view! { <div class="upcoming"><h4>{trial_title(2)}</h4><p>{w("game.upcoming")}</p></div> };
    tried(play, 0, trial_title(2), before, move || place().into_any())
}

/// Nothing of it shows until it has been tried.
pub fn held_back(play: Play, case: usize) -> AnyView {
    tried(play, case, say("game.held-back", &[("number", &case)]), Vec::new(), || ().into_any())
}

fn tried(
    play: Play,
    case: usize,
    title: String,
    before: Vec<Verdict>,
    otherwise: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let run = Memo::new(move |_| play.runs.read().get(case).cloned());
    // A held-back case has no attempt before the one with the lesson.
    let number = if case == 0 { 2 } else { 1 };
    let trial = Memo::new(move |_| run.read().as_ref()?.state().trial(number).cloned());
    let message = Memo::new(move |_| sent(trial.read().as_ref()?));
    let is_pending = Memo::new(move |_| {
        let trial = trial.read();
        let call = trial.as_ref().and_then(|trial| trial.last_call(Role::Actor));
        play.running.get() && call.is_some_and(|call| call.status == CallStatus::Pending)
    });
    let source = move || match play.chosen_from.read().get(case) {
        Some(runs) => Some(provenance(&(run.get()?, *runs))),
        None => {
            let model = trial.get()?.last_call(Role::Actor)?.request.model.clone();
            Some(hint([t("source.live"), model].join(" · ")))
        }
    };
    let content = move || {
        let Some(message) = message.get() else { return otherwise() };
        let before = before.clone();
        let reply = move || match is_pending.get() {
            true => Some(arriving(play)),
            false => Some(answer(&run.get()?, &trial.get()?, &before)),
        };
        let mark = move || standing(&trial.get()?);
        card(title.clone(), mark.into_any(), (prompt(message), reply, source).into_any())
    };
    content.into_any()
}

fn card(title: String, mark: AnyView, parts: AnyView) -> AnyView {
    view! {
        <article class="game-card card" aria-label=title.clone()>
            <header><h4>{title.clone()}</h4>{mark}</header>
            {parts}
        </article>
    }
    .into_any()
}

fn standing(trial: &Trial) -> Option<AnyView> {
    Some(match trial.score {
        Some(score) if score.passed => badge("good", Some(Icon::Tick), t("outcome.passed")),
        Some(_) => badge("bad", Some(Icon::Cross), t("outcome.failed")),
        None if trial.is_cut_off() => badge("warn", Some(Icon::Warning), t("outcome.incomplete")),
        None => return None,
    })
}

fn sent(trial: &Trial) -> Option<ChatMessage> {
    trial.last_call(Role::Actor)?.request.messages.last().cloned()
}

/// The whole of it, with the lesson marked.
fn prompt(ChatMessage { content, parts, .. }: ChatMessage) -> AnyView {
    let lesson = parts.iter().find(|part| part.name == "lessons").map(|part| part.span.range());
    let split = lesson.and_then(|at| {
        let pieces = [content.get(..at.start)?, content.get(at.clone())?, content.get(at.end..)?];
        Some(pieces.map(String::from))
    });
    let text = match split {
        Some([before, lesson, after]) => {
            view! { <div class="answer" tabindex="0">{before}<mark>{lesson}</mark>{after}</div> }
                .into_any()
        }
        None => quote(&content),
    };
    exhibit(t("briefing.title"), text)
}

/// `before` are the verdicts on the attempt before it.
fn answer(run: &Record, trial: &Trial, before: &[Verdict]) -> AnyView {
    let Some(attempt) = &trial.attempt else { return ().into_any() };
    let text = answer_box(&attempt.answer, &trial.verdicts, None, None);
    let checks = verdict_list(&run.header.recipe.task(0).visible, &trial.verdicts, before);
    (exhibit(t("trial.attempt"), text), checks).into_any()
}

fn arriving(play: Play) -> AnyView {
    let waiting = move || {
        let Wait { seconds, retry, retries, cause } = play.streaming.read().wait.clone()?;
        let said = Message::new("reply.waiting").with("seconds", seconds).with("retry", retry);
        Some(note("warn", said.with("retries", retries).with_message("cause", cause).to_string()))
    };
    let text = move || play.streaming.read().text.clone();
    let content =
        view! { <div class="answer actor" dir="auto">{text}<span class="caret" /></div> {waiting} };
    exhibit(t("trial.attempt"), content.into_any())
}

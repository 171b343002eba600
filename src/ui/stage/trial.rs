//! One trial as a card: the attempt, the checks, the reflection.

use leptos::html;
use leptos::prelude::*;
use reflexion::playback::{self, StepKind};
use reflexion::recipe::Named;
use reflexion::record::{Call, CallStatus, Outcome, Role, Trial};
use reflexion::text::Message;
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

use super::answer::{answer_box, plain_box, verdict_list};
use super::{Stage, memory, reply};
use crate::ui::widgets::{Icon, badge, button, hint, note, toggle};
use crate::ui::{t, t_count};

/// Below this likeness a diff is harder to read than the answer, and starts switched off.
const DIFF_WORTH_SHOWING: f64 = 0.6;

#[derive(Clone, Copy)]
struct Card {
    stage: Stage,
    number: u32,
    trial: Memo<Trial>,
    /// The trial that this one started from, or else the checked one before it.
    before: Memo<Option<Trial>>,
}

pub(super) fn card(stage: Stage, number: u32) -> AnyView {
    let player = stage.app.player;
    let trial = Memo::new(move |_| player.state.read().trial(number).cloned().unwrap_or_default());
    let before = Memo::new(move |_| {
        let (state, parent) = (player.state.read(), trial.read().parent);
        let mut checked =
            state.trials.iter().filter(|other| other.number < number && other.score.is_some());
        checked.rfind(|other| parent.is_none_or(|parent| other.number == parent)).cloned()
    });
    let card = Card { stage, number, trial, before };
    let chosen =
        move || player.state.with(|state| state.chosen == Some(number) && state.trials.len() > 1);
    let doing = Memo::new(move |_| {
        let step = player.step.get()?;
        let at_the_end =
            step.kind == StepKind::Finish && player.state.read().chosen == Some(number);
        (step.trial == number || at_the_end).then_some(step.kind)
    });

    let element = NodeRef::<html::Article>::new();
    Effect::new(move || {
        trial.track();
        if let (Some(_), Some(element)) = (doing.get(), element.get()) {
            request_animation_frame(move || keep_in_view(&element));
        }
    });
    let title = Message::new("trial.title").with("trial", number).to_string();

    view! {
        <article class="trial card" node_ref=element aria-label=title.clone() data-doing=move || doing.get().map(Named::name)>
            <div class="trial-head">
                <h3>{title.clone()}</h3>
                {move || chosen().then(|| badge("quiet", None, t("trial.chosen")))}
                {move || trial.with(status)}
            </div>
            {attempt(card)}
            {checks(card)}
            {written(card, Role::Reflector, t("trial.reflection"))}
            {written(card, Role::Memory, t("trial.summary"))}
            {hidden_checks(card)}
        </article>
    }
    .into_any()
}

/// Scrolls to the newest part of the card, if it is out of sight.
fn keep_in_view(card: &web_sys::Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    card.last_element_child()
        .inspect(|part| part.scroll_into_view_with_scroll_into_view_options(&options));
}

fn status(trial: &Trial) -> Option<AnyView> {
    let broke = trial.verdicts.iter().any(|verdict| verdict.outcome == Outcome::Error);
    match trial.score {
        Some(score) if score.passed => Some(badge("good", Some(Icon::Tick), t("outcome.passed"))),
        Some(_) => Some(badge(
            "bad",
            Some(Icon::Cross),
            t_count("trial.failures", trial.failures().count()),
        )),
        None if trial.is_cut_off() => {
            Some(badge("warn", Some(Icon::Warning), t("outcome.incomplete")))
        }
        None => broke.then(|| badge("warn", Some(Icon::Warning), t("outcome.error"))),
    }
}

fn part(role: &'static str, title: String, extras: AnyView, body: AnyView) -> AnyView {
    view! { <div class=format!("part {role}")><div class="part-head"><h4>{title}</h4>{extras}</div>{body}</div> }.into_any()
}

fn prompt_link(stage: Stage, call: &Call) -> AnyView {
    let path = call.path.clone();
    button("link", None, t("trial.see-prompt"), move || stage.inspected.set(Some(path.clone())))
}

fn attempt(Card { stage, trial, before, .. }: Card) -> AnyView {
    let call = Memo::new(move |_| trial.read().last_call(Role::Actor).cloned());
    let attempt = Memo::new(move |_| trial.read().attempt.clone());
    let verdicts = Memo::new(move |_| trial.read().verdicts.clone());
    let changes = Memo::new(move |_| {
        let (before, now) = (before.get()?, attempt.get().filter(|attempt| attempt.complete)?);
        Some((before.number, playback::compare(&before.attempt?.answer, &now.answer)))
    });
    let wanted = RwSignal::new(None::<bool>);
    let diffing = move || {
        wanted.get().unwrap_or_else(|| {
            changes.read().as_ref().is_some_and(|(_, c)| c.likeness >= DIFF_WORTH_SHOWING)
        })
    };

    let extras = move || {
        let diff = changes.read().as_ref().map(|(number, changes)| {
            let since = |code| Message::new(code).with("trial", number).to_string();
            match changes.is_empty() {
                true => hint(since("trial.unchanged")),
                false => toggle(since("trial.changes"), diffing, move || {
                    wanted.set(Some(!untrack(diffing)))
                }),
            }
        });
        (diff, call.read().as_ref().map(|call| prompt_link(stage, call)))
    };
    let body = move || {
        let call = call.get()?;
        if call.status == CallStatus::Pending {
            return Some(reply::arriving(stage, "answer", call.path));
        }
        let ((reasoning, text), attempt) = (call.received(), attempt.get());
        let thoughts = attempt
            .as_ref()
            .and_then(|attempt| reply::reasoning(t("trial.thoughts"), &attempt.thoughts));
        let marker_note = attempt.as_ref().and_then(|attempt| attempt.note.clone());
        let answer = attempt.map_or_else(|| text.to_owned(), |attempt| attempt.answer.clone());
        let marked = move || {
            let changes = changes.get().filter(|_| diffing()).map(|(_, changes)| changes);
            (!answer.is_empty()).then(|| answer_box(&answer, &verdicts.read(), changes.as_ref()))
        };
        let notes =
            (reply::remarks(&call), marker_note.map(|text| note("quiet", text.to_string())));
        Some(
            (reply::reasoning(t("trial.reasoning"), reasoning), thoughts, marked, notes).into_any(),
        )
    };
    part("actor", t("trial.attempt"), extras.into_any(), body.into_any())
}

fn checks(Card { stage, number, trial, before }: Card) -> AnyView {
    let Stage { app, recipe, .. } = stage;
    let checking = Memo::new(move |_| app.player.is_busy_with(StepKind::Check, number));
    let verdicts = Memo::new(move |_| trial.read().verdicts.clone());
    let score = move || {
        let scored = trial.with(|trial| trial.score.map(|_| memory::score(trial)))?;
        Some(hint(Message::new("trial.score").with("score", scored).to_string()))
    };
    let list = move || {
        let earlier =
            before.read().as_ref().map(|before| before.verdicts.clone()).unwrap_or_default();
        let list =
            verdict_list(&app.session.task.read().as_ref()?.visible, &verdicts.read(), &earlier);
        Some(
            (list, recipe.read().strategy.is_blind().then(|| note("quiet", t("trial.blind"))))
                .into_any(),
        )
    };
    let section = move || {
        let body = if checking.get() { hint(t("trial.checking")) } else { list.into_any() };
        (checking.get() || !verdicts.read().is_empty())
            .then(|| part("evaluator", t("form.checks"), score.into_any(), body))
    };
    section.into_any()
}

/// What the reflector's model wrote, as a lesson or as a summary. It may have been asked twice.
fn written(Card { stage, trial, .. }: Card, role: Role, title: String) -> AnyView {
    let calls = Memo::new(move |_| -> Vec<Call> {
        trial.read().calls.iter().filter(|call| call.role == role).cloned().collect()
    });
    let section = move |call: Call| {
        let (reasoning, text) = call.received();
        let body = match call.status {
            CallStatus::Pending => reply::arriving(stage, "lesson", call.path.clone()),
            _ => {
                let lesson = (!text.trim().is_empty()).then(|| plain_box("lesson", text.trim()));
                (reply::reasoning(t("trial.reasoning"), reasoning), lesson, reply::remarks(&call))
                    .into_any()
            }
        };
        part(role.name(), title.clone(), prompt_link(stage, &call), body)
    };
    (move || calls.get().into_iter().map(&section).collect_view()).into_any()
}

fn hidden_checks(Card { stage, trial, .. }: Card) -> AnyView {
    let verdicts = Memo::new(move |_| trial.read().hidden.clone());
    let section = move || {
        let list =
            verdict_list(&stage.app.session.task.read().as_ref()?.hidden, &verdicts.read(), &[]);
        (!verdicts.read().is_empty())
            .then(|| part("finish", t("trial.hidden"), hint(t("trial.hidden-hint")), list))
    };
    section.into_any()
}

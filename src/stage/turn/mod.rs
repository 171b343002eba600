//! The person's turn: playing a role, scoring an answer, or giving a hint.

mod moves;

use leptos::html;
use leptos::prelude::*;
use reflexion_core::recipe::{Check, Named, Rubric, Rule, Scale, json};
use reflexion_core::record::{Advice, Call, Next, Path, Role};
use reflexion_core::text::{self, Message};
use serde_json::{Value, json};

use super::answer::plain_box;
use super::handle::Stage;
use super::session::Session;
use super::unsent::Reply;
use crate::later::later;
use crate::t;
use crate::widgets::*;

/// What the engine is waiting for.
#[derive(Clone)]
pub(super) enum Turn {
    Call(Call),
    /// A say between trials. `stuck`: the loop has handed over.
    Advice {
        stuck: bool,
    },
}

pub(super) fn form(stage: Stage, turn: Turn) -> AnyView {
    later!(fields(stage: Stage, turn: Turn))
}

fn fields(stage: Stage, turn: Turn) -> AnyView {
    match turn {
        Turn::Call(call) => role(stage, &call),
        Turn::Advice { stuck } => advice(stage.session, stuck),
    }
}

fn role(stage: Stage, call: &Call) -> AnyView {
    let session = stage.session;
    let reply = || Reply::to(session, &call.path);
    if call.role == Role::Judge {
        return check_in_turn(stage, call).map(|check| review(stage, reply(), &check)).into_any();
    }
    if call.path.has_step("move") {
        return moves::form(session, call);
    }
    // The reflector's material is on the card already.
    let sent = call.request.messages.iter().filter(|_| call.role != Role::Reflector);
    let sent = sent.map(|message| plain_box("answer", &message.content)).collect_view();
    let language = stage.recipe.read_untracked().answer_language(0);
    let writes_code = matches!(call.role, Role::Actor | Role::Tester);
    let look = language.filter(|_| writes_code).map_or(Look::Plain, Look::Source);
    let label = t(&format!("turn.{}", call.role.name()));
    frame(reply(), sent.into_any(), label, look, &[(Next::GoOn, "turn.send", true)])
}

fn advice(session: Session, stuck: bool) -> AnyView {
    const HAND_OVER: &[Choice] = &[
        (Next::GoOn, "turn.go-on", false),
        (Next::TakeOver, "turn.take-over", false),
        (Next::Stop, "turn.stop", false),
    ];
    let intro = stuck.then(|| note("warn", t("turn.stuck")));
    let choices = if stuck { HAND_OVER } else { &HAND_OVER[..1] };
    let trial = session.whole.read_untracked().trials.len() as u32;
    let reply = Reply::to(session, &Path::of_trial(trial).join("advice"));
    frame(reply, intro.into_any(), t("turn.hint"), Look::Plain, choices)
}

/// What a button decides, its label, and whether it needs some text.
type Choice = (Next, &'static str, bool);

fn frame(
    reply: Reply,
    intro: AnyView,
    label: String,
    look: Look,
    choices: &'static [Choice],
) -> AnyView {
    let lacking = RwSignal::new(false);
    let choose = move |(next, _, needs_text): Choice| {
        let text = reply.text();
        match needs_text && text.trim().is_empty() {
            true => lacking.set(true),
            false => reply.send(Advice { text, next }),
        }
    };
    let buttons = choices.iter().enumerate().map(|(index, &choice)| {
        button(if index == 0 { "primary" } else { "" }, None, t(choice.1), move || choose(choice))
    });
    let typed = move |text| {
        lacking.set(false);
        reply.typed(text);
    };
    let field = typing_area("", label, look, reply.text(), typed);
    let complaint = move || lacking.get().then(|| note("bad", t("turn.empty")));
    panel((intro, field, complaint).into_any(), buttons.collect_view().into_any())
}

fn panel(fields: AnyView, buttons: AnyView) -> AnyView {
    let element = NodeRef::<html::Div>::new();
    Effect::new(move || {
        // The person may be typing in the recipe meanwhile.
        let busy =
            document().active_element().is_some_and(|at| at.matches("input, textarea") == Ok(true));
        let first = element.get().and_then(|panel| panel.query_selector("input, textarea").ok()?);
        if let Some(first) = first.filter(|_| !busy) {
            _ = wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>(first).focus();
        }
    });
    view! { <div class="turn" node_ref=element>{fields}<div class="actions">{buttons}</div></div> }
        .into_any()
}

/// Checks are done in order, so it is the first without a verdict.
fn check_in_turn(Stage { session, recipe, .. }: Stage, call: &Call) -> Option<Check> {
    let (task, state) = (session.task.get_untracked()?, session.whole.read_untracked());
    let trial = state.trial(call.path.trial()?)?;
    if let Some((step, _)) = call.path.nested() {
        let step = trial.work.plan.get((step as usize).checked_sub(1)?)?;
        return recipe.read_untracked().for_step(&step.text).task(0).visible.pop();
    }
    match call.path.has_step("hidden") {
        true => task.hidden.get(trial.hidden.len()).cloned(),
        false => task.visible.get(trial.verdicts.len()).cloned(),
    }
}

/// It answers as a judge would, so one reader serves both.
fn review(stage: Stage, reply: Reply, check: &Check) -> AnyView {
    let send = move |mut verdict: Value| {
        verdict["feedback"] = reply.text().into();
        reply.send(Advice { text: verdict.to_string(), next: Next::GoOn });
    };
    let typed = move |text| reply.typed(text);
    let comment = typing_area("", t("turn.judge"), Look::Plain, reply.text(), typed);
    let criteria = match check.rule() {
        Ok(Rule::Judge(Rubric::Criteria(all)) | Rule::Human(Rubric::Criteria(all))) => all,
        _ => {
            let question = check.value.as_str().map_or_else(|| t("turn.any-good"), String::from);
            let verdict = |class, icon, label, score: u8| {
                button(class, Some(icon), label, move || send(json!({ "score": score })))
            };
            let buttons = (
                verdict("", Icon::Cross, t("turn.no"), 0),
                verdict("primary", Icon::Tick, t("turn.yes"), 1),
            );
            return panel((plain_box("lesson", &question), comment).into_any(), buttons.into_any());
        }
    };

    let mut first = (stage.first_scores)(&stage.session.whole.read_untracked());
    first.resize(criteria.len(), 0.0);
    let scores = RwSignal::new(first);
    let rows = criteria.iter().enumerate().map(|(at, criterion)| {
        let set = move |score: f64| scores.write()[at] = score;
        if check.scale == Scale::Binary {
            let met = Signal::derive(move || scores.read()[at] > 0.0);
            return checkbox(criterion.to_string(), met, move |on| set(f64::from(u8::from(on))));
        }
        labelled("slider", criterion.to_string(), |id| {
            let slid =
                move |event| set(json::number(&event_target_value(&event)).unwrap_or_default());
            view! {
                <input id=id type="range" min="0" max="1" step="0.05" value=scores.read_untracked()[at].to_string() on:input=slid />
                <span>{move || text::hundredths(scores.read()[at])}</span>
            }
            .into_any()
        })
    });
    let needed = Message::new("turn.needed").with("threshold", text::hundredths(check.pass_mark()));
    let fields = (rows.collect_view(), hint(needed.to_string()), comment).into_any();
    let submit = move || {
        let marks = criteria.iter().zip(scores.get_untracked());
        let marks = marks.map(|(criterion, score)| (criterion.name.clone(), Value::from(score)));
        send(json!({ "criteria": Value::from_iter(marks) }));
    };
    panel(fields, button("primary", None, t("turn.send"), submit))
}

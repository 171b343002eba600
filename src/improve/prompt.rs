//! The prompt in the order that it is sent: the person's own text, set apart from what was added.

use leptos::prelude::*;
use reflexion_core::improve::{Example, Wish};
use reflexion_core::recipe::{Named, Recipe, Voice};
use reflexion_core::text::Message;
use reflexion_workbench::improve::{self, Line, Standing};

use super::session::Session;
use super::wish::Hand;
use crate::widgets::*;
use crate::{t, t_count};

/// Before the start.
pub(super) fn as_it_is(recipe: &Recipe) -> AnyView {
    let blank = view! { <p class="improve-blank">{t("improving.prompt.none-yet")}</p> };
    panel(recipe, ().into_any(), blank.into_any(), ().into_any())
}

/// `is_own`: it is not the recording.
pub(super) fn growing(session: Session, recipe: &Recipe, hand: Hand, is_own: bool) -> AnyView {
    let Session { state, running, .. } = session;
    let lines = Memo::new(move |_| improve::rules(&state.read()));
    let tokens = Memo::new(move |_| state.with(|it| it.added_tokens(it.working)));
    let size = move || {
        let tokens = Some(tokens.get()).filter(|tokens| *tokens > 0)?;
        Some(badge("memory", None, t_count("improving.prompt.tokens", tokens as usize)))
    };
    let is_empty = Memo::new(move |_| lines.read().is_empty());
    let has_ended = Memo::new(move |_| state.read().stop.is_some());
    let blank = move || {
        let said = if has_ended.get() {
            t("improving.prompt.none")
        } else {
            t("improving.prompt.none-yet")
        };
        view! { <p class="improve-blank">{said}</p> }
    };
    let add = move || match hand.may_edit.get() {
        true => Some(button("quiet", Some(Icon::Plus), t("improving.wish.add"), move || {
            hand.wish(Wish::Add(String::new()))
        })),
        false => (is_own && running.get()).then(|| hint(t("improving.prompt.stop-first"))),
    };
    let rules = view! {
        {move || is_empty.get().then(blank)}
        <ul class="improve-rules" aria-label=t("improving.prompt.rules")>
            {list(move || lines.get(), move |line| rule(session, line, hand))}
        </ul>
        {add}
    };
    panel(recipe, size.into_any(), rules.into_any(), examples(session, hand))
}

fn panel(recipe: &Recipe, size: AnyView, rules: AnyView, examples: AnyView) -> AnyView {
    let own = |voice: Voice, text: &str| {
        let label = Message::new("improving.prompt.own")
            .with_message("speaker", Message::new(&format!("speaker.{}", voice.name())));
        (!text.is_empty()).then(|| {
            view! { <div class="improve-own"><b>{label.to_string()}</b><p dir="auto" tabindex="0">{text.to_owned()}</p></div> }
        })
    };
    let opening = recipe.messages.iter().take_while(|turn| turn.role == Voice::System).count();
    let (instructions, turns) = recipe.messages.split_at(opening);
    let [instructions, turns] = [instructions, turns]
        .map(|turns| turns.iter().map(|turn| own(turn.role, &turn.content)).collect_view());
    view! {
        <section class="card improve-prompt" aria-label=t("improving.prompt.title")>
            <header><h3>{t("improving.prompt.title")}</h3>{size}</header>
            {own(Voice::System, &recipe.system)}
            {instructions}
            {rules}
            {turns}
            {examples}
            {own(Voice::User, &recipe.prompt)}
        </section>
    }
    .into_any()
}

fn label(standing: Standing) -> String {
    t(&format!("improving.standing.{}", standing.name()))
}

fn rule(session: Session, Line { rule, standing }: Line, hand: Hand) -> AnyView {
    let text = StoredValue::new(rule.clone());
    let place = move || {
        let state = session.state.read_untracked();
        state.prompt(state.working).rules.iter().position(|own| *own == *text.read_value())
    };
    let wish = move |wish: fn(usize, String) -> Wish| {
        move || place().into_iter().for_each(|at| hand.wish(wish(at, text.get_value())))
    };
    let tools = move || {
        (hand.may_edit.get() && standing != Standing::OnTrial).then(|| {
            (
                icon_button(Icon::Pencil, t("improving.wish.reword"), wish(Wish::Reword)),
                icon_button(Icon::Bin, t("improving.wish.drop"), wish(|at, _| Wish::Drop(at))),
            )
        })
    };
    view! {
        <li data-standing=standing.name()>
            <div><b>{label(standing)}</b><p dir="auto">{rule}</p></div>
            {tools}
        </li>
    }
    .into_any()
}

/// They put the person's data into every call, so they stand apart, with their own cost.
fn examples(session: Session, hand: Hand) -> AnyView {
    let state = session.state;
    let all = Memo::new(move |_| improve::examples(&state.read()));
    let has_any = Memo::new(move |_| !all.read().is_empty());
    let are_kept = Memo::new(move |_| state.with(|it| !it.prompt(it.working).examples.is_empty()));
    let cost = move || {
        let examples = Vec::from_iter(all.get().into_iter().map(|(example, _)| example));
        let tokens = state.read().example_tokens(&examples);
        t_count("improving.prompt.examples-cost", tokens as usize)
    };
    let turn = |(Example { question, answer, .. }, standing): (Example, Standing)| {
        view! {
            <li data-standing=standing.name()>
                <div>
                    {(standing != Standing::Kept).then(|| view! { <b>{label(standing)}</b> })}
                    <p dir="auto">{question}</p>
                    <p class="example-answer" dir="auto">{answer}</p>
                </div>
            </li>
        }
        .into_any()
    };
    let leave_out = move || {
        let press = move || hand.wish(Wish::LeaveOutExamples);
        (hand.may_edit.get() && are_kept.get())
            .then(|| button("link", None, t("improving.wish.leave-out"), press))
    };
    let block = move || {
        view! {
            <div class="improve-examples" role="group" aria-label=t("improving.prompt.examples")>
                <header><b>{t("improving.prompt.examples")}</b>{leave_out}</header>
                <p class="hint">{cost}</p>
                <ul class="improve-rules">{list(move || all.get(), turn)}</ul>
            </div>
        }
    };
    (move || has_any.get().then(block)).into_any()
}

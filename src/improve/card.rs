//! What is being tried, and the list of what has been.

use std::sync::Arc;

use leptos::prelude::*;
use reflexion_core::improve::{Additions, Pair, START, Tally};
use reflexion_core::recipe::Recipe;
use reflexion_core::text::{Message, excerpt};
use reflexion_workbench::improve::{Card, Change, Doing, latest_failures};

use super::rows::{self, mark};
use super::session::{Open, Session};
use crate::widgets::*;
use crate::{t, t_count};

/// Characters of a rule that is still arriving.
const LONGEST_DRAFT: usize = 400;

/// The beat on show.
pub(super) fn current(session: Session, Open { plan, recipe, .. }: Open) -> AnyView {
    let Session { state, doing, .. } = session;
    // A step's card stays in place through all of its beats.
    let subject = Memo::new(move |_| match doing.get() {
        None | Some(Doing::Survey) => (Doing::Survey, 0),
        Some(Doing::Test) => (Doing::Test, 0),
        Some(_) => (Doing::Try, state.read().steps.len()),
    });
    let content = move || {
        let (plan, recipe, (doing, number)) = (plan.clone(), recipe.clone(), subject.get());
        untrack(|| match doing {
            Doing::Survey => survey(session, recipe, plan.outlook.split.learn.clone()),
            Doing::Test => test(session, plan.outlook.split.sealed.clone()),
            _ => {
                let card = card_of(session, recipe, number);
                (heading(card, number), body(card, Some(session))).into_any()
            }
        })
    };
    view! { <section class="card improve-step" aria-label=t("improving.step.title")>{content}</section> }
        .into_any()
}

/// That of the step with this `number`, from 1.
fn card_of(session: Session, recipe: Arc<Recipe>, number: usize) -> Memo<Option<Card>> {
    Memo::new(move |_| {
        let state = session.state.read();
        Some(Card::of(&state, &recipe, state.steps.get(number.checked_sub(1)?)?))
    })
}

/// Draws one part of `card`, and again only when that part changes.
fn part<T: Clone + PartialEq + Send + Sync + 'static>(
    card: Memo<Option<Card>>,
    take: fn(&Card) -> T,
    draw: fn(T) -> AnyView,
) -> AnyView {
    let part = Memo::new(move |_| card.read().as_ref().map(take));
    (move || part.get().map(draw)).into_any()
}

fn survey(session: Session, recipe: Arc<Recipe>, cases: Vec<usize>) -> AnyView {
    let failed = Memo::new(move |_| latest_failures(&session.state.read(), &recipe, &cases));
    let table = move || match failed.get() {
        none if none.is_empty() => hint(t("improving.step.no-failure")),
        failed => rows::failures(failed),
    };
    view! { <header><h3>{t("improving.step.survey")}</h3></header>{table} }.into_any()
}

fn test(session: Session, cases: Vec<usize>) -> AnyView {
    let pairs: Arc<[Pair]> = Pair::against_start(&cases).into();
    let (counted, scored) = (pairs.clone(), pairs.clone());
    // The old prompt answers them all first.
    let scores = move || {
        let state = session.state.read();
        let score = |(label, prompt): (String, usize)| {
            let marks = || scored.iter().filter_map(|pair| state.mark(prompt, pair.case));
            let said = Message::new("improving.score").with("cases", marks().count());
            format!("{label}: {}", said.with("solved", marks().filter(|it| it.solved).count()))
        };
        let new = (state.kept != START).then(|| (t("improving.after"), state.kept));
        Vec::from_iter([(t("improving.before"), START)].into_iter().chain(new).map(score))
            .join(" · ")
    };
    let tally = Memo::new(move |_| session.state.with(|state| state.tally(state.kept, &counted)));
    let marks = move || {
        let state = session.state.read();
        pairs.iter().map(|pair| (pair.case, Change::of(&state, state.kept, *pair))).collect()
    };
    view! {
        <header><h3>{t("improving.step.test")}</h3></header>
        <p class="improve-lead">{scores}</p>
        <div class="improve-marks">{list(marks, |(case, change)| mark(case, change))}</div>
        {move || outcome(tally.get())}
    }
    .into_any()
}

fn heading(card: Memo<Option<Card>>, number: usize) -> AnyView {
    let again = |is_again: bool| {
        is_again.then(|| badge("warn", Some(Icon::Redo), t("improving.step.again"))).into_any()
    };
    view! {
        <header>
            <h3><b>{number}</b>{part(card, |it| it.title.to_string(), String::into_any)}</h3>
            {part(card, |it| it.near_miss.is_some(), again)}
            {decision(card)}
        </header>
    }
    .into_any()
}

fn decision(card: Memo<Option<Card>>) -> AnyView {
    let draw = |decision: Option<(&'static str, Message)>| {
        let Some((tone, name)) = decision else { return ().into_any() };
        let icon = match tone {
            "bad" | "quiet" => Icon::Cross,
            "warn" => Icon::Redo,
            _ => Icon::Tick,
        };
        view! { <span class="improve-decision">{badge(tone, Some(icon), name.to_string())}</span> }
            .into_any()
    };
    part(card, |it| it.decision.clone(), draw)
}

/// With a `session`, a rule is shown as it is written.
fn body(card: Memo<Option<Card>>, session: Option<Session>) -> AnyView {
    let failing = |failing: Option<(usize, Vec<_>)>| {
        let draw = |(count, failed)| {
            view! { <div>{hint(t_count("improving.step.failing", count))}{rows::failures(failed)}</div> }
        };
        failing.map(draw).into_any()
    };
    let earlier = |rule: Option<String>| {
        let said = |rule| hint(Message::new("improving.step.near").with("rule", rule).to_string());
        rule.map(said).into_any()
    };
    let pieces = |it: &Card| {
        let lines = |prompt: &Additions, tokens: u64| {
            let examples = Some(prompt.examples.len()).filter(|count| *count > 0).map(|count| {
                let said = Message::new("improving.step.example-turns").with("count", count);
                said.with("tokens", tokens).to_string()
            });
            Vec::from_iter(prompt.rules.iter().cloned().chain(examples))
        };
        [lines(&it.removed, it.example_tokens[1]), lines(&it.added, it.example_tokens[0])]
    };
    let quotes = |[removed, added]: [Vec<String>; 2]| {
        let gone = |text: String| {
            view! { <p class="improve-quote gone" dir="auto"><b>{t("improving.step.without")}</b>" "<span>{text}</span></p> }
        };
        let new = |text: String| view! { <p class="improve-quote" dir="auto">{text}</p> };
        (removed.into_iter().map(gone).collect_view(), added.into_iter().map(new).collect_view())
            .into_any()
    };
    let cells = move || card.read().as_ref().map(|it| it.cells.clone()).unwrap_or_default();
    let refusal = |why: Option<Message>| why.map(|why| note("bad", why.to_string())).into_any();
    let has_changes =
        Memo::new(move |_| card.read().as_ref().is_some_and(|it| !it.changes.is_empty()));
    let changes = move || {
        let table = part(card, |it| it.changes.clone(), rows::changes);
        fold(t("improving.step.changes"), false.into(), table)
    };
    view! {
        <div class="improve-step-body">
            {part(card, |it| it.failing.clone(), failing)}
            <div>
                {part(card, |it| it.near_miss.clone(), earlier)}
                {session.map(|session| writing(session, card))}
                {part(card, pieces, quotes)}
                {part(card, |it| it.refusal.clone(), refusal)}
                <div class="improve-marks">{list(cells, |(case, change)| mark(case, change))}</div>
                {part(card, |it| it.tally.clone(), outcome)}
            </div>
        </div>
        {move || has_changes.get().then(changes)}
    }
    .into_any()
}

/// The reflector's rule while it arrives, or is replayed.
fn writing(session: Session, card: Memo<Option<Card>>) -> AnyView {
    let Session { reel, doing, streaming, .. } = session;
    let is_writing = Memo::new(move |_| {
        let is_unwritten = card.read().as_ref().is_some_and(|it| it.added.rules.is_empty());
        doing.get() == Some(Doing::Write) && is_unwritten
    });
    let text = Memo::new(move |_| match session.coming_rule() {
        Some(rule) => reel.revealed(&rule).to_owned(),
        None => excerpt(streaming.read().text.trim_start(), LONGEST_DRAFT),
    });
    let quote = move || {
        view! { <p class="improve-quote" dir="auto">{text}<span class="caret" class:still=move || !reel.is_busy() /></p> }
    };
    (move || is_writing.get().then(quote)).into_any()
}

/// What a trial has fixed and broken so far.
fn outcome(tally: Tally) -> AnyView {
    let Tally { cases, fixed, broken, better, worse, .. } = tally;
    let whole = Message::new("improving.tally").with("count", cases).with("fixed", fixed.len());
    let partly = (better.len() + worse.len() > 0).then(|| {
        let said = Message::new("improving.tally-partly").with("better", better.len());
        format!(" {}", said.with("worse", worse.len()))
    });
    let said = whole.with("broken", broken.len()).to_string();
    (cases > 0).then(|| view! { <p class="improve-tally"><b>{said}</b>{partly}</p> }).into_any()
}

/// Every step that has been decided, the newest first. Each opens to its card.
pub(super) fn history(session: Session, recipe: Arc<Recipe>) -> AnyView {
    let decided = Memo::new(move |_| {
        session.state.with(|state| state.steps.len() - usize::from(state.open_step().is_some()))
    });
    let entry = move |number: usize| {
        // A decided step no longer changes, so it follows nothing.
        let card = untrack(|| card_of(session, recipe.clone(), number).get());
        let (card, is_open) = (Memo::new(move |_| card.clone()), RwSignal::new(false));
        let gist = |it: &Card| {
            let rule = it.added.rules.first().filter(|_| it.failing.is_some()).cloned();
            rule.unwrap_or_else(|| it.title.to_string())
        };
        view! {
            <li>
                <details on:toggle=move |_| is_open.set(true)>
                    <summary><b>{number}</b><span class="gist" dir="auto">{part(card, gist, String::into_any)}</span>{decision(card)}</summary>
                    {move || is_open.get().then(|| untrack(|| body(card, None)))}
                </details>
            </li>
        }
        .into_any()
    };
    view! {
        <section class="card improve-history" aria-label=t("improving.history") hidden=move || decided.get() == 0>
            <h3>{t("improving.history")}</h3>
            <ul>{list(move || (1..=decided.get()).rev().collect(), entry)}</ul>
        </section>
    }
    .into_any()
}

//! What the sealed cases showed, and ways to take the prompt away.

use leptos::prelude::*;
use reflexion_core::improve::{Ending, Pair, START, Wish};
use reflexion_core::text::Message;
use reflexion_workbench::improve::{Change, Finding, chance, changes, headline};

use super::rows;
use super::session::{Open, Session};
use super::wish::Hand;
use crate::compare::Comparison;
use crate::router::{Route, router};
use crate::widgets::*;
use crate::{code, t};

pub(super) fn ending(
    session: Session,
    open: &Open,
    ending: &Ending,
    comparison: Comparison,
    hand: Hand,
) -> AnyView {
    let (finding, tally, state) = (Finding::of(ending), &ending.tally, session.state.read());
    let is_changed = !matches!(finding, Finding::Unchanged | Finding::Untested);
    let bar = |label: String, tone: &'static str, solved: usize| {
        let length = (solved * 100 / tally.cases.max(1)).to_string();
        view! { <div class=tone><span>{label}</span><i style=("--length", length) /></div> }
    };
    let bars = is_changed.then(|| {
        // The headline gives the same figures.
        view! {
            <div class="improve-bars" aria-hidden="true">
                {bar(t("improving.before"), "quiet", tally.before)}
                {bar(t("improving.after"), finding.tone(), tally.after)}
            </div>
        }
    });
    let unchanged = (finding == Finding::Unchanged && tally.cases > 0).then(|| {
        let said = Message::new("improving.ending.as-it-is").with("before", tally.before);
        said.with("cases", tally.cases)
    });
    let left_out = (ending.left_out > 0)
        .then(|| Message::new("improving.ending.left-out").with("count", ending.left_out));
    let lost =
        (ending.lost > 0).then(|| Message::new("improving.ending.lost").with("count", ending.lost));
    // A later ending is of the person's prompt, and not of the search's.
    let stop = state.stop.filter(|_| state.endings.len() == 1).map(|stop| stop.message());
    let sentences = [chance(ending), unchanged, left_out, lost, stop];
    let sentences =
        sentences.iter().flatten().map(Message::to_string).collect::<Vec<_>>().join(" ");

    let sealed = &open.plan.outlook.split.sealed;
    let pairs = Pair::against_start(sealed);
    let (broken, others): (Vec<_>, Vec<_>) =
        changes(&state, &open.recipe, ending.prompt, &pairs, tally)
            .into_iter()
            .partition(|row| row.change == Some(Change::Broken));
    drop(state);
    let cases = |title: String, is_open: bool, rows: Vec<_>| {
        (!rows.is_empty()).then(|| fold(title, is_open.into(), rows::changes(rows)))
    };

    view! {
        <section class=format!("card improve-ending {}", finding.tone()) aria-label=t("improving.ending.title")>
            {ending.second_look.then(|| note("warn", t("improving.ending.second-look")))}
            {outdated(session, ending.prompt, hand)}
            <h3><span role="status">{headline(ending).to_string()}</span></h3>
            {bars}
            <p><strong>{finding.sentence().to_string()}</strong>" "{sentences}</p>
            {(ending.left_out > 0).then(|| the_rest(session, ending.prompt, hand))}
            {is_changed.then(|| figures(ending))}
            {onward(session, open, finding, comparison)}
            {cases(t("improving.ending.broken-cases"), true, broken)}
            {cases(t("improving.ending.other-cases"), false, others)}
        </section>
    }
    .into_any()
}

fn figures(Ending { tally, added_tokens, estimated, .. }: &Ending) -> AnyView {
    let tokens = format!("{}+{added_tokens}", if *estimated { "≈ " } else { "" });
    let figure =
        |label: String, value: String| view! { <div><dt>{label}</dt><dd>{value}</dd></div> };
    view! {
        <dl class="figures">
            {figure(t("improving.ending.fixed"), tally.fixed.len().to_string())}
            {figure(t("improving.ending.broken"), tally.broken.len().to_string())}
            {figure(t("improving.ending.tokens"), tokens)}
        </dl>
    }
    .into_any()
}

/// Offers the sealed cases that were left out, while the prompt is the one that was `tested`.
fn the_rest(session: Session, tested: usize, hand: Hand) -> AnyView {
    let is_open = move || {
        hand.may_edit.get() && session.whole.with(|it| it.is_finished() && it.kept == tested)
    };
    let press = move || hand.wish(Wish::TestAgain);
    (move || is_open().then(|| button("", None, t("improving.wish.the-rest"), press))).into_any()
}

/// Says so once the prompt is no longer the one that was `tested`.
fn outdated(session: Session, tested: usize, hand: Hand) -> AnyView {
    let is_edited =
        Memo::new(move |_| session.state.with(|it| it.kept != tested || it.open_step().is_some()));
    let again = move || {
        let press = move || hand.wish(Wish::TestAgain);
        (hand.may_edit.get() && session.whole.read().is_finished())
            .then(|| button("", None, t("improving.wish.test-again"), press))
    };
    let remark = move || view! { <div class="improve-remark">{note("warn", t("improving.ending.outdated"))}{again}</div> };
    (move || is_edited.get().then(remark)).into_any()
}

fn onward(session: Session, open: &Open, finding: Finding, comparison: Comparison) -> AnyView {
    let (plan, router, is_own) =
        (StoredValue::new(open.plan.clone()), router(), open.recorded.is_none());
    let document = move || {
        let state = session.state.read_untracked();
        plan.read_value().document_with(state.prompt(state.kept))
    };
    let is_new = Memo::new(move |_| is_own && session.state.read().kept != START);
    let version = move || {
        let class = if finding == Finding::Better { "primary" } else { "" };
        button(class, None, t("improving.ending.version"), move || {
            comparison.next_version(document(), plan.read_value().from.clone());
            router.go_to(Route::Compare);
        })
    };
    let model = move || is_own.then(|| plan.read_value().model.clone());
    let subject = move || code::Subject { document: document(), model: model() };
    view! {
        <div class="actions">{move || is_new.get().then(version)}{code::button(subject)}</div>
        {move || is_new.get().then(|| hint(t("improving.ending.version-hint")))}
    }
    .into_any()
}

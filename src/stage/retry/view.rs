//! The offer of plain retry, the board on which it stands against the run, and their two columns.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::is_embedded;
use reflexion_core::connection::Served;
use reflexion_core::recipe::Named;
use reflexion_core::record::{Role, RunState, StopReason, Trial};
use reflexion_core::text::Message;
use reflexion_workbench::playback::{self, StepKind};

use super::Retry;
use crate::router::Route;
use crate::stage::caption::source;
use crate::stage::card::Branch;
use crate::stage::columns::{Column, columns};
use crate::stage::figures;
use crate::stage::handle::Stage;
use crate::stage::parts::part;
use crate::stage::result::outcome_badge;
use crate::stage::session::Origin;
use crate::widgets::{Icon, button, hint, icon_button, note};
use crate::{focus, t, t_count};

pub(in crate::stage) fn bar(stage: Stage, retry: Retry) -> AnyView {
    let content = move || match retry.is_shown.get() {
        true => untrack(|| board(stage, retry)),
        false => offer(stage, retry),
    };
    content.into_any()
}

fn offer(stage: Stage, retry: Retry) -> AnyView {
    let is_free = retry.example().is_some() || retry.session.header.read().is_some();
    let recipe = stage.recipe.read().as_retry();
    let label = match is_free {
        true => t("retry.show"),
        false => t_count("retry.start", recipe.calls_after_first() as usize),
    };
    let connected = retry.connector.connection.read().as_ref().map(|it| it.model.clone());
    let own = actor_model(stage.session.whole.read().trials.first()).model;
    let remark = match connected.map(|model| recipe.roles.actor.model.clone().unwrap_or(model)) {
        _ if is_free => hint(t("retry.explained")),
        Some(model) if model == own => hint(t("retry.explained")),
        Some(model) => other_model(&own, &model),
        None => hint(Message::new("retry.needs-model").with("run", own).to_string()),
    };
    view! { <div class="retry-offer">{button("", Some(Icon::Redo), label, move || retry.press())}{remark}</div> }
        .into_any()
}

/// The model that made the attempt of `trial`.
fn actor_model(trial: Option<&Trial>) -> Served {
    let call = trial.and_then(|trial| trial.last_call(Role::Actor));
    call.map(|call| call.request.served()).unwrap_or_default()
}

fn other_model(run: &str, retry: &str) -> AnyView {
    let said = Message::new("retry.other-model").with("run", run).with("retry", retry);
    note("warn", said.to_string())
}

fn titles(stage: Stage) -> [String; 2] {
    [t(&format!("strategy.{}", stage.recipe.read_untracked().strategy.name())), t("strategy.retry")]
}

fn board(stage: Stage, retry: Retry) -> AnyView {
    let session = retry.session;
    let [own, theirs] = titles(stage);
    let has_ended =
        Memo::new(move |_| stage.player.state.read().finished && !session.running.get());
    let words = move || match has_ended.get() {
        true => verdict(stage, retry),
        false => hint(t("retry.explained")),
    };
    let error = Memo::new(move |_| session.whole.read().error().map(Message::to_string));
    view! {
        <section class="versus card" class:ended=has_ended aria-label=t("retry.title")>
            <table>
                <tbody>{row(stage, own, stage.player.state)}{row(stage, theirs, retry.player.state)}</tbody>
            </table>
            <div class="versus-words" role="status">
                {words}
                {caveats(stage, retry)}
                {move || error.get().map(|error| note("warn", error))}
            </div>
            <div class="actions">{actions(retry)}</div>
        </section>
    }
    .into_any()
}

/// What makes the comparison unfair.
fn caveats(stage: Stage, retry: Retry) -> AnyView {
    let models = Memo::new(move |_| {
        let own = actor_model(stage.session.whole.read().trials.first());
        let whole = retry.session.whole.read();
        let mut used = whole.trials.iter().map(|trial| actor_model(Some(trial)));
        // A call made while there was only one connection does not say which it was.
        let is_elsewhere =
            |it: &Served| own.connection.is_some() && it.connection.is_some() && *it != own;
        let other =
            used.find(|it| !it.model.is_empty() && it.model != own.model || is_elsewhere(it))?;
        Some((own.to_string(), other.to_string()))
    });
    let was_helped = Memo::new(move |_| {
        let run = stage.player.state.read();
        let has_hint = |trial: &Trial| trial.advice().is_some_and(|it| !it.text.trim().is_empty());
        run.trials.iter().any(has_hint) || run.turns().any(|call| call.request.for_person)
    });
    view! {
        {move || was_helped.get().then(|| note("quiet", t("retry.helped")))}
        {move || models.get().map(|(run, retry)| other_model(&run, &retry))}
    }
    .into_any()
}

/// One of the two, as far as playback has come.
fn row(stage: Stage, title: String, state: Memo<RunState>) -> AnyView {
    let mark = move |trial: &Trial| {
        let (tone, icon, name) = match stage.standing(false, trial) {
            Some(standing) => figures::look(standing),
            None if trial.is_cut_off() => ("warn", Icon::Warning, t("outcome.incomplete")),
            None => ("quiet", Icon::Dots, t("outcome.unfinished")),
        };
        let said = format!("{}: {name}", Message::new("trial.title").with("trial", trial.number));
        view! { <span class=format!("badge {tone}") role="img" aria-label=said.clone() title=said.clone()>{trial.number}{icon.view()}</span> }
    };
    let cells = move || {
        let state = state.read();
        let outcome = state.finished.then(|| match state.stop() {
            Some(StopReason::Stopped) => outcome_badge(None, None),
            _ => outcome_badge(Some(state.told_outcome()), state.hidden_passed()),
        });
        let tokens = Message::new("prompt.total").with("n", figures::tokens(&state)).to_string();
        view! {
            <td class="marks">{state.trials.iter().map(mark).collect_view()}</td>
            <td class="outcome">{outcome}</td>
            <td class="tokens">{tokens}</td>
        }
    };
    view! { <tr><th scope="row">{title}</th>{cells}</tr> }.into_any()
}

fn verdict(stage: Stage, retry: Retry) -> AnyView {
    let (run, other) = (stage.session.whole.read(), retry.session.whole.read());
    let sentence = playback::versus(&stage.recipe.read(), &run, &other).to_string();
    let compare =
        (!is_embedded()).then(|| view! { <a href=Route::Compare.hash()>{t("retry.compare")}</a> });
    view! {
        <p class="versus-sentence">{sentence}</p>
        <p class="hint"><span class="explained">{t("retry.explained")}" "</span>{t("retry.one-run")}" "{compare}</p>
    }
    .into_any()
}

/// For the last slide of a talk: how plain retry did, if it has been run or recorded.
pub(in crate::stage) fn ending(stage: Stage, retry: Retry) -> AnyView {
    spawn_local(async move { _ = retry.fetch_recorded().await });
    let content = move || {
        let (run, other) = (stage.session.whole.read(), retry.session.whole.read());
        let has_ended = retry.session.header.read().is_some() && !retry.session.running.get();
        (has_ended && stage.player.state.read().finished).then(|| {
            let sentence = playback::versus(&stage.recipe.read(), &run, &other).to_string();
            let tokens = Message::new("prompt.total").with("n", figures::tokens(&other));
            let body = view! {
                <ul class="spent"><li>{t_count("present.trials", other.trials.len())}</li><li>{tokens.to_string()}</li></ul>
                <p class="versus-sentence">{sentence}</p>
                {caveats(stage, retry)}
            };
            part("finish", t("strategy.retry"), ().into_any(), body.into_any())
        })
    };
    content.into_any()
}

fn actions(retry: Retry) -> AnyView {
    let session = retry.session;
    let can_go_on = Memo::new(move |_| {
        let whole = session.whole.read();
        session.origin.get() == Origin::Library && (!whole.finished || whole.is_cut_short())
    });
    // Each of these buttons takes itself away.
    let keeping_focus = move |press: fn(Retry)| {
        move || {
            press(retry);
            focus::soon(".versus");
        }
    };
    let content = move || {
        if session.running.get() {
            let stop = keeping_focus(|retry| retry.session.stop());
            return button("stop", Some(Icon::Stop), t("action.stop"), stop);
        }
        let go_on = || button("", Some(Icon::Play), t("action.go-on"), keeping_focus(Retry::go_on));
        (
            can_go_on.get().then(go_on),
            icon_button(Icon::Cross, t("retry.hide"), move || retry.hide()),
        )
            .into_any()
    };
    content.into_any()
}

/// The trials after the first, which the two share.
pub(in crate::stage) fn branches(stage: Stage, retry: Retry) -> AnyView {
    // The eye stays with the run's cards, until only a live retry has anything new.
    let is_followed = Memo::new(move |_| {
        let is_over = stage.player.step.get().is_some_and(|step| step.kind == StepKind::Finish);
        is_over && retry.session.running.get()
    });
    let other = Stage {
        inspected: stage.inspected,
        is_followed: is_followed.into(),
        ..Stage::new(retry.player, None)
    };
    let column = |stage: Stage, title, facts, is_aside| {
        let branch = Branch { state: stage.player.state, playing: true, within: None };
        Column { stage, branch, title, facts, is_aside }
    };
    let [own, theirs] = titles(stage);
    let source = (move || source(retry.session).map(hint)).into_any();
    columns(
        "of-retry",
        2,
        [column(stage, own, ().into_any(), false), column(other, theirs, source, true)],
    )
}

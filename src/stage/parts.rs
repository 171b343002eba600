//! The parts of a trial's card that follow its attempt, and what all parts share.

use leptos::prelude::*;
use reflexion_core::recipe::Named;
use reflexion_core::record::{Call, CallStatus, Consultation, Edit, Next, Pitfall, Role};
use reflexion_core::text::Message;
use reflexion_workbench::playback::{Standing, Step, StepKind};

use super::answer::plain_box;
use super::card::Card;
use super::handle::Forking;
use super::turn::{self, Turn};
use super::verdicts::{bare_outcomes, listing, verdict_list};
use super::{briefing, figures, reply};
use crate::t;
use crate::widgets::{Icon, badge, button, hint, icon_button, list, note};

pub(super) fn part(role: &'static str, title: String, extras: AnyView, body: AnyView) -> AnyView {
    view! { <div class=format!("part {role}")><div class="part-head"><h4>{title}</h4>{extras}</div>{body}</div> }.into_any()
}

pub(super) fn prompt_link(card: Card, call: &Call) -> AnyView {
    labelled_link(card, call, t("trial.see-prompt"))
}

/// There is none if the record does not hold the prompt.
pub(super) fn labelled_link(
    Card { stage, branch, .. }: Card,
    call: &Call,
    label: String,
) -> AnyView {
    if call.request.messages.is_empty() {
        return ().into_any();
    }
    let call = call.clone();
    button("link", None, label, move || {
        // The run may be further on than playback, and have the reply.
        let whole = stage.session.whole.read_untracked();
        let latest = whole.turns().find(|other| branch.playing && other.path == call.path);
        stage.inspected.set(Some(latest.unwrap_or(&call).clone()));
    })
}

/// Opens the fork dialog for `edit` of the card's trial, on `text`.
pub(super) fn fork_opener(card: Card, edit: Edit, text: String) -> Option<AnyView> {
    let (forking, trial) = (card.stage.controls?.forking, card.number);
    let adds = edit == Edit::Hint && text.is_empty();
    let open = move || forking.set(Some(Forking { edit, trial, text: text.clone() }));
    let label = t(&format!("fork-open.{}", edit.name()));
    Some(match adds {
        true => button("quiet add", Some(Icon::Plus), label, open),
        false => icon_button(Icon::Pencil, label, open),
    })
}

/// Says so when a text is a person's and not a model's.
pub(super) fn authorship(call: &Call, edited: bool) -> Option<AnyView> {
    let label = if edited { t("trial.rewritten") } else { t("trial.by-person") };
    (edited || call.request.for_person).then(|| badge("person", None, label))
}

/// A call that has not ended: its text as it comes, or the person's form.
pub(super) fn under_way(
    Card { stage, branch, .. }: Card,
    class: &'static str,
    call: Call,
) -> AnyView {
    if !branch.playing {
        return note("quiet", t("story.interrupted"));
    }
    let (session, path) = (stage.session, call.path.clone());
    let awaited = Memo::new(move |_| {
        let is_open = |last: &Call| last.path == path && last.status == CallStatus::Pending;
        session.asking.get() && session.whole.read().turns().next_back().is_some_and(is_open)
    });
    let content = move || match awaited.get() {
        true => turn::form(stage, Turn::Call(call.clone())),
        // What a person gives as a judge is JSON that they never saw.
        false if call.role == Role::Judge && call.request.for_person => hint(t("trial.checking")),
        false => reply::arriving(stage, class, call.path.clone()),
    };
    content.into_any()
}

/// The judge's calls for the visible or the hidden checks: the one under way, and links to all.
fn judging(card: Card, hidden: bool) -> (Memo<Vec<Call>>, AnyView) {
    let calls = Memo::new(move |_| -> Vec<Call> {
        let is_ours = |call: &&Call| call.path.has_step("hidden") == hidden;
        card.trial.read().own_calls(Role::Judge).filter(is_ours).cloned().collect()
    });
    let pending = Memo::new(move |_| {
        calls.read().last().filter(|call| call.status == CallStatus::Pending).cloned()
    });
    let links = move || {
        let mut calls = calls.get();
        calls.retain(|call| !call.request.for_person);
        let link = |(index, call): (usize, &Call)| match calls.len() {
            1 => labelled_link(card, call, t("trial.see-judge")),
            _ => labelled_link(
                card,
                call,
                Message::new("trial.judge-call").with("n", index + 1).to_string(),
            ),
        };
        let links = calls.iter().enumerate().map(link).collect_view();
        (
            calls.iter().flat_map(reply::remarks).collect_view(),
            view! { <div class="links">{links}</div> },
        )
    };
    (calls, (move || pending.get().map(|call| under_way(card, "answer", call)), links).into_any())
}

pub(super) fn checks(card: Card) -> AnyView {
    let Card { stage, branch, number, trial, before } = card;
    let checking = stage.watcher.watch(move || {
        let is_ours =
            |step: Step| step.kind == StepKind::Check && branch.trial_of(step) == Some(number);
        stage.player.step.get().is_some_and(is_ours) && stage.player.is_busy()
    });
    let verdicts = Memo::new(move |_| trial.read().verdicts.clone());
    let begun = Memo::new(move |_| {
        let judged = |call: &Call| !call.path.has_step("hidden");
        checking.get()
            || !verdicts.read().is_empty()
            || trial.read().own_calls(Role::Judge).any(judged)
    });
    let score = move || {
        let trial = trial.read();
        let said = match stage.standing(branch.within.is_some(), &trial) {
            Some(Standing::PassedVisible) => Message::new("trial.score-visible"),
            _ => Message::new("trial.score"),
        };
        Some(hint(said.with("score", figures::score(&trial)?).to_string()))
    };
    let earlier = Memo::new(move |_| {
        before.read().as_ref().map(|it| it.verdicts.clone()).unwrap_or_default()
    });
    let list = move || {
        let checks = match branch.within {
            Some(_) => stage.recipe.read().for_step("").checks,
            None => stage.session.task.read().as_ref()?.visible.clone(),
        };
        let list = verdict_list(&checks, &verdicts.read(), &earlier.read());
        let blind =
            stage.recipe.read().strategy.is_blind() && branch.within.is_none() && !checking.get();
        Some((list, blind.then(|| note("quiet", t("trial.blind")))))
    };
    let section = move || {
        let (calls, judge) = judging(card, false);
        let waiting =
            move || (checking.get() && calls.read().is_empty()).then(|| hint(t("trial.checking")));
        part("evaluator", t("form.checks"), score.into_any(), (list, waiting, judge).into_any())
    };
    (move || begun.get().then(section)).into_any()
}

/// What was written as a lesson, a summary or tests. It may have been asked for twice.
pub(super) fn written(card: Card, role: Role, title: String) -> AnyView {
    let Card { stage, branch, number, trial, .. } = card;
    let tests = (role == Role::Tester && number == 1)
        .then(|| stage.watcher.watch(move || branch.state.read().self_tests.join("\n")));
    // Each call, and for the last of them what was kept of its reply.
    let calls = move || {
        let trial = trial.read();
        let kept = match role {
            Role::Reflector => trial.lesson.clone().map(|lesson| (lesson, trial.lesson_edited)),
            Role::Tester => {
                tests.map(|tests| (tests.get(), false)).filter(|(tests, _)| !tests.is_empty())
            }
            _ => None,
        };
        let is_last =
            |call: &Call| trial.last_call(role).is_some_and(|last| last.path == call.path);
        let calls = trial.own_calls(role);
        calls.map(|call| (call.clone(), kept.clone().filter(|_| is_last(call)))).collect()
    };
    let section = move |(call, kept): (Call, Option<(String, bool)>)| {
        let (reasoning, received) = call.received();
        let (text, edited) = kept.clone().unwrap_or((received.trim().to_owned(), false));
        let language = stage.recipe.read_untracked().self_tests.filter(|_| role == Role::Tester);
        let body = match (&call.status, language) {
            (CallStatus::Pending, _) => under_way(card, "lesson", call.clone()),
            (_, Some(language)) if kept.is_some() => listing(&text, language),
            _ => {
                let lesson = (!text.is_empty()).then(|| plain_box("lesson", &text));
                (reply::reasoning(t("trial.reasoning"), reasoning), lesson, reply::remarks(&call))
                    .into_any()
            }
        };
        let is_lesson = kept.is_some() && role == Role::Reflector;
        let rewrite =
            (branch.can_fork() && is_lesson).then(|| fork_opener(card, Edit::Lesson, text));
        let body = (body, is_lesson.then(|| briefing::whereabouts(card))).into_any();
        let extras = (authorship(&call, edited), prompt_link(card, &call), rewrite);
        part(role.name(), title.clone(), extras.into_any(), body)
    };
    list(calls, section)
}

/// The person's say after the trial, or the offer to add a hint there.
pub(super) fn advice(card: Card) -> AnyView {
    let Card { stage, branch, number, trial, .. } = card;
    let session = stage.session;
    let consultation = Memo::new(move |_| trial.read().consultation.clone());
    let followed = stage
        .watcher
        .watch(move || branch.can_fork() && branch.state.read().trial(number + 1).is_some());
    let awaited = Memo::new(move |_| {
        let whole = session.whole.read();
        let open = whole.trial(number).is_some_and(|trial| trial.advice().is_none());
        branch.playing && session.asking.get() && open
    });
    let content = move || {
        let Some(Consultation { stuck, advice }) = consultation.get() else {
            return followed.get().then(|| fork_opener(card, Edit::Hint, String::new())).flatten();
        };
        let title = if stuck { t("trial.hand-over") } else { t("trial.hint") };
        let Some(advice) = advice else {
            let body = if awaited.get() {
                turn::form(stage, Turn::Advice { stuck })
            } else {
                hint(t("turn.waiting"))
            };
            return Some(part("person", title, ().into_any(), body));
        };
        let text = advice.text.trim();
        let choice = (advice.next != Next::GoOn || text.is_empty())
            .then(|| hint(t(&format!("advice.{}", advice.next.name()))));
        let rewrite = branch.playing.then(|| fork_opener(card, Edit::Hint, text.to_owned()));
        let body = ((!text.is_empty()).then(|| plain_box("lesson", text)), choice);
        Some(part("person", title, rewrite.into_any(), body.into_any()))
    };
    content.into_any()
}

pub(super) fn hidden_checks(card: Card) -> AnyView {
    let Card { stage, trial, .. } = card;
    let verdicts = Memo::new(move |_| trial.read().hidden.clone());
    let begun = Memo::new(move |_| {
        !verdicts.read().is_empty()
            || trial.read().calls.iter().any(|call| call.path.has_step("hidden"))
    });
    let list = move || {
        if stage.conceals() {
            return Some(bare_outcomes(&verdicts.read()));
        }
        Some(verdict_list(&stage.session.task.read().as_ref()?.hidden, &verdicts.read(), &[]))
    };
    let section = move || {
        // A person who is the judge has to be told what to judge.
        let judge = untrack(|| !stage.conceals() || stage.recipe.read().needs_person(0));
        let body = (list, judge.then(|| judging(card, true).1)).into_any();
        part("finish", t("trial.hidden"), hint(t("trial.hidden-hint")), body)
    };
    (move || begun.get().then(section)).into_any()
}

pub(super) fn pitfalls(Card { stage, trial, .. }: Card) -> AnyView {
    let pitfall = move |Pitfall { kind, mut evidence, .. }: Pitfall| {
        let tells = ["pitfall-evidence.false-pass", "pitfall-evidence.leak-hidden"];
        if tells.contains(&&*evidence.code) && untrack(|| stage.conceals()) {
            evidence = Message::new("exercise.concealed");
        }
        view! {
            <div class="part pitfall warn" data-pitfall=kind.name()>
                <h4>{Icon::Warning.view()}{kind.title().to_string()}</h4>
                <p>{evidence.to_string()}</p>
                {hint(kind.remedy(&stage.recipe.read_untracked()).to_string())}
            </div>
        }
        .into_any()
    };
    list(move || trial.read().pitfalls.clone(), pitfall)
}

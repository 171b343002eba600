//! The attempt on a trial's card, with its changes since the one before.

use leptos::prelude::*;
use reflexion_core::record::{Call, CallStatus, Edit, Role};
use reflexion_core::text::Message;
use reflexion_workbench::playback;

use super::answer::answer_box;
use super::card::Card;
use super::parts::{authorship, fork_opener, part, prompt_link, under_way};
use super::reply;
use crate::t;
use crate::widgets::{hint, note, toggle};

/// Below this likeness a diff is harder to read than the answer, and starts switched off.
const DIFF_WORTH_SHOWING: f64 = 0.6;

pub(super) fn attempt(card: Card) -> AnyView {
    let Card { stage, branch, trial, before, .. } = card;
    // ReAct and the researcher come to their answers without a call of its own.
    let call = Memo::new(move |_| {
        trial.read().last_call(Role::Actor).filter(|call| call.path.has_step("actor")).cloned()
    });
    let attempt = Memo::new(move |_| trial.read().attempt.clone());
    let verdicts = Memo::new(move |_| trial.read().verdicts.clone());
    let changes = Memo::new(move |_| {
        let (before, now) = (before.get()?, attempt.get().filter(|attempt| attempt.complete)?);
        let earlier =
            before.attempt.filter(|it| it.gave_none.is_none() && now.gave_none.is_none())?;
        Some((before.number, playback::compare(&earlier.answer, &now.answer)))
    });
    let wanted = RwSignal::new(None::<bool>);
    let diffing = move || {
        let alike =
            || changes.read().as_ref().is_some_and(|(_, c)| c.likeness >= DIFF_WORTH_SHOWING);
        wanted.get().unwrap_or_else(alike)
    };

    let extras = move || {
        let (call, attempt) = (call.get(), attempt.get());
        let diff = changes.read().as_ref().map(|(number, changes)| {
            let since = |code| Message::new(code).with("trial", number).to_string();
            match changes.is_empty() {
                true => hint(since("trial.unchanged")),
                false => toggle(since("trial.changes"), diffing, move || {
                    wanted.set(Some(!untrack(diffing)))
                }),
            }
        });
        let edited = attempt.as_ref().is_some_and(|attempt| attempt.edited);
        let author =
            trial.read_untracked().last_call(Role::Actor).map(|call| authorship(call, edited));
        let rewrite = attempt.filter(|_| branch.can_fork());
        let rewrite = rewrite.and_then(|it| fork_opener(card, Edit::Attempt, it.answer.clone()));
        // Only a planner answers from another prompt than the one above.
        let opening = playback::opening_call(&trial.read_untracked()).map(|it| it.path.clone());
        let other = call.filter(|call| Some(&call.path) != opening.as_ref());
        (author, diff, other.map(|call| prompt_link(card, &call)), rewrite)
    };
    let body = move || {
        let call = call.get();
        if let Some(call) = call.clone().filter(|call| call.status == CallStatus::Pending) {
            return under_way(card, "answer", call);
        }
        let ((reasoning, text), attempt) =
            (call.as_ref().map_or(("", ""), Call::received), attempt.get());
        let thoughts = attempt.as_ref().filter(|_| call.is_some());
        let thoughts = thoughts.and_then(|it| reply::reasoning(t("trial.thoughts"), &it.thoughts));
        let is_blank = attempt.as_ref().is_some_and(|it| it.answer.is_empty()) && call.is_none();
        let blank = is_blank.then(|| hint(t("work.no-answer")));
        let marker_note = attempt.as_ref().and_then(|attempt| attempt.note.clone());
        let as_written = attempt.as_ref().is_none_or(|attempt| !attempt.edited);
        let answer = attempt.map_or_else(|| text.to_owned(), |attempt| attempt.answer.clone());
        let language = stage.recipe.read_untracked().answer_language(0);
        let marked = move || {
            let changes = changes.get().filter(|_| diffing()).map(|(_, changes)| changes);
            (!answer.is_empty())
                .then(|| answer_box(&answer, &verdicts.read(), changes.as_ref(), language))
        };
        let reasoning = reply::reasoning(t("trial.reasoning"), reasoning).filter(|_| as_written);
        let remarks = call.as_ref().filter(|_| as_written).map(reply::remarks);
        let marker_note = marker_note.map(|text| note("quiet", text.to_string()));
        (reasoning, thoughts, marked, blank, remarks, marker_note).into_any()
    };
    let begun = Memo::new(move |_| call.read().is_some() || attempt.read().is_some());
    let section = move || part("actor", t("trial.attempt"), extras.into_any(), body.into_any());
    (move || begun.get().then(section)).into_any()
}

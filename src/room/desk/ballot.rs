//! A vote's bars, and then which options were right.

use leptos::prelude::*;
use reflexion_core::text::Message;
use reflexion_room::host::{Proof, Question, Vote};

use super::Desk;
use crate::room::host::Hosting;
use crate::widgets::{Icon, badge, button};
use crate::{focus, t};

/// The vote that is on, with its question and the teacher's buttons.
pub fn vote(Desk { hosting, .. }: Desk) -> AnyView {
    let vote = Memo::new(move |_| hosting.vote.get());
    let asked = Memo::new(move |_| vote.read().as_ref().map(|it| (it.id, it.question.clone())));
    let can_try = Memo::new(move |_| {
        let is_untried = |it: &Vote| {
            let has = |proof| it.results.contains(&proof);
            has(Proof::Unknown) || has(Proof::Undecided) && !has(Proof::Trying)
        };
        vote.read().as_ref().is_some_and(|it| it.question != Question::Predict && is_untried(it))
    });
    let try_them = move || {
        focus::soon(".ballot-foot .primary");
        button("primary", Some(Icon::Play), t("teacher.try-lessons"), move || {
            hosting.try_lessons();
            focus::soon(".end-vote");
        })
    };
    on_cleanup(|| request_animation_frame(focus::keep_in_view));
    let content = move || {
        let (_, question) = asked.get()?;
        let title = match question {
            Question::Predict => t("hosting.vote.predict"),
            Question::Lessons(_) => t("hosting.vote.lessons"),
        };
        Some(view! {
            <h2>{title}</h2>
            {untrack(|| bars(&question, vote))}
            <div class="ballot-foot">
                {turnout(hosting, vote)}
                {move || can_try.get().then(try_them)}
                {button("end-vote", None, t("teacher.end-vote"), move || hosting.end_vote())}
            </div>
        })
    };
    content.into_any()
}

/// A bar for each option of `question`. They are empty until there is a `vote`.
pub fn bars(question: &Question, vote: Memo<Option<Vote>>) -> AnyView {
    let (options, is_lessons) = match question {
        Question::Predict => (vec![t("present.pass"), t("present.fail")], false),
        Question::Lessons(lessons) => (lessons.clone(), true),
    };
    let size = options.iter().map(|text| text.chars().count().max(60)).sum::<usize>();
    let bar = move |(at, text): (usize, String)| {
        let count = move || vote.read().as_ref().and_then(|it| it.counts.get(at).copied());
        let share = move || f64::from(count().unwrap_or(0)) / f64::from(cast(vote).max(1));
        let proof = Memo::new(move |_| {
            vote.read().as_ref().and_then(|it| it.results.get(at).copied()).unwrap_or_default()
        });
        let why_not = move || {
            let remark = vote.read().as_ref()?.remarks.get(at)?.clone()?;
            (proof.get() == Proof::Wrong).then(|| view! { <small>{remark.to_string()}</small> })
        };
        let letter = is_lessons.then(|| view! { <i>{char::from(b'A' + at as u8)}</i>" " });
        view! {
            <li data-proof=move || name(proof.get()) style=("--share", move || share().to_string())>
                {letter}
                <div><p dir="auto">{text}</p>" "{why_not}</div>
                " "
                {move || mark(proof.get(), is_lessons)}
                " "
                <b class="votes">{move || count().unwrap_or(0)}</b>
            </li>
        }
    };
    view! {
        <ul class="ballot" class:wordy={size > 420} tabindex=is_lessons.then_some("0") aria-label=t("teacher.votes")>
            {options.into_iter().enumerate().map(bar).collect_view()}
        </ul>
    }
    .into_any()
}

/// How many have voted, and in the end how many of them were right.
pub fn turnout(hosting: Hosting, vote: Memo<Option<Vote>>) -> AnyView {
    let verdict = Memo::new(move |_| {
        let vote = vote.get()?;
        let is_known = |proof: &Proof| !matches!(proof, Proof::Unknown | Proof::Trying);
        let outcomes = vote.counts.iter().zip(&vote.results);
        let count = |meant: fn(Proof) -> bool| -> u32 {
            outcomes.clone().filter(|(_, proof)| meant(**proof)).map(|(count, _)| count).sum()
        };
        // A lesson whose run broke off makes nobody right or wrong.
        let total = count(|proof| proof != Proof::Undecided);
        let said = Message::new("teacher.were-right").with("right", count(|it| it == Proof::Right));
        (total > 0 && vote.results.iter().all(is_known)).then(|| said.with("total", total))
    });
    let so_far = move || {
        let (cast, present) = (cast(vote) as usize, hosting.people.read().len());
        let said =
            Message::new("teacher.voted").with("votes", cast).with("total", present.max(cast));
        verdict.read().is_none().then(|| said.to_string())
    };
    view! { <p class="turnout">{so_far}<b role="status">{move || verdict.get().map(|it| it.to_string())}</b></p> }.into_any()
}

fn cast(vote: Memo<Option<Vote>>) -> u32 {
    vote.read().iter().flat_map(|it| &it.counts).sum()
}

fn name(proof: Proof) -> &'static str {
    match proof {
        Proof::Unknown => "unknown",
        Proof::Trying => "trying",
        Proof::Right => "right",
        Proof::Wrong => "wrong",
        Proof::Undecided => "undecided",
    }
}

fn mark(proof: Proof, is_lesson: bool) -> Option<AnyView> {
    Some(match proof {
        Proof::Trying => badge("actor", Some(Icon::Dots), t("teacher.trying")),
        Proof::Right if is_lesson => badge("good", Some(Icon::Tick), t("teacher.works")),
        Proof::Wrong if is_lesson => badge("bad", Some(Icon::Cross), t("teacher.does-not-work")),
        Proof::Right => badge("good", Some(Icon::Tick), t("teacher.right")),
        Proof::Undecided => badge("warn", Some(Icon::Warning), t("teacher.undecided")),
        Proof::Unknown | Proof::Wrong => return None,
    })
}

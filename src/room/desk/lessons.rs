//! Picking the lessons that the room votes on.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use reflexion_core::text::Message;
use reflexion_room::activity::{Activity, LESSON};
use reflexion_room::host::{MAX_OPTIONS, Question};

use super::{Desk, Dialog};
use crate::t;
use crate::widgets::{Icon, button, checkbox, hint, labelled, list, note, toggle};

const FEWEST: usize = 2;

pub fn form(desk: Desk) -> AnyView {
    let has_lesson = |it: &Activity| it.sheet().fields.iter().any(|field| field.key == LESSON);
    let Some(activity) = desk.hosting.activity.get().filter(has_lesson) else {
        let change = move || desk.dialog.set(Some(Dialog::Activity));
        let change = button("primary", None, t("teacher.change-activity"), change);
        return view! { <p>{t("teacher.no-lessons")}</p><div class="actions">{change}</div> }
            .into_any();
    };
    let offered = RwSignal::new(activity.candidates().to_vec());
    let picked = RwSignal::new(Vec::from_iter(offered.get().into_iter().take(MAX_OPTIONS)));
    let (typed, refusal) = (RwSignal::new(String::new()), RwSignal::new(None::<Message>));
    let each = activity.most_calls() as usize;
    let theirs = activity.sheet().fields[0].key == LESSON;
    let activity = StoredValue::new(activity);
    let objection =
        move |lesson: &str| activity.read_value().admit(&Activity::lesson_entry(lesson)).err();

    // Gives whether the field is empty afterwards.
    let take_typed = move || {
        let lesson = typed.read_untracked().trim().to_owned();
        refusal.set(Some(&lesson).filter(|it| !it.is_empty()).and_then(|it| objection(it)));
        if !lesson.is_empty() && refusal.read_untracked().is_none() {
            include(offered, &lesson, true);
            include(picked, &lesson, true);
            typed.set(String::new());
        }
        refusal.read_untracked().is_none()
    };
    let add = move |event: SubmitEvent| {
        event.prevent_default();
        take_typed();
    };
    let start = move || {
        if !take_typed() {
            return;
        }
        let lessons = picked.get_untracked();
        if !(FEWEST..=MAX_OPTIONS).contains(&lessons.len()) {
            let range = Message::new("teacher.pick-lessons")
                .with("least", FEWEST)
                .with("most", MAX_OPTIONS);
            return refusal.set(Some(range.with("picked", lessons.len())));
        }
        refusal.set(lessons.iter().find_map(|lesson| objection(lesson)));
        if refusal.read_untracked().is_none() {
            desk.hosting.ask(Question::Lessons(lessons));
            desk.dialog.set(None);
        }
    };
    let own = labelled("copyable", t("teacher.own-lesson"), |id| {
        view! {
            <input id=id type="text" prop:value=typed on:input=move |event| typed.set(event_target_value(&event)) />
            <button type="submit">{Icon::Plus.view()}<span>{t("teacher.add-lesson")}</span></button>
        }
        .into_any()
    });
    let cost = move || {
        let calls = picked.read().len() * each;
        hint(Message::new("teacher.lessons-cost").with("calls", calls).to_string())
    };
    view! {
        <div class="lesson-list">{list(move || offered.get(), move |lesson| tick(picked, lesson))}</div>
        <form on:submit=add>{own}</form>
        {theirs.then(|| written(desk, offered, picked))}
        <div class="problems" role="alert">{move || refusal.get().map(|it| note("bad", it.to_string()))}</div>
        {cost}
        <div class="dialog-foot"><div class="actions">{button("primary", None, t("teacher.start-vote"), start)}</div></div>
    }
    .into_any()
}

fn include(lessons: RwSignal<Vec<String>>, lesson: &str, is_in: bool) {
    let mut lessons = lessons.write();
    if !is_in {
        lessons.retain(|other| other != lesson);
    } else if lessons.iter().all(|other| other != lesson) {
        lessons.push(lesson.to_owned());
    }
}

fn tick(picked: RwSignal<Vec<String>>, lesson: String) -> AnyView {
    let (label, own) = (lesson.clone(), lesson.clone());
    let is_picked = Signal::derive(move || picked.read().contains(&own));
    checkbox(label, is_picked, move |on| include(picked, &lesson, on))
}

/// What attendees had written when the teacher asked to see it. Nothing newer comes into view.
fn written(desk: Desk, offered: RwSignal<Vec<String>>, picked: RwSignal<Vec<String>>) -> AnyView {
    let is_shown = RwSignal::new(false);
    let lessons = move || {
        let people = desk.hosting.people.get();
        let mut all: Vec<_> =
            people.iter().map(|(_, it)| it.read().wrote.trim().to_owned()).collect();
        all.retain(|lesson| !lesson.is_empty() && !offered.read().contains(lesson));
        all.sort();
        all.dedup();
        match all.is_empty() {
            true => hint(t("teacher.none-written")),
            false => all.into_iter().map(|lesson| tick(picked, lesson)).collect_view().into_any(),
        }
    };
    // What is picked stays in view.
    let switch = move || {
        if is_shown.get_untracked() {
            picked.get_untracked().iter().for_each(|lesson| include(offered, lesson, true));
        }
        is_shown.update(|on| *on = !*on);
    };
    view! {
        {toggle(t("teacher.show-written"), move || is_shown.get(), switch)}
        {move || is_shown.get().then(|| view! { <div class="lesson-list">{untrack(lessons)}</div> })}
    }
    .into_any()
}

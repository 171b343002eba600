//! What chapters are made of: prose, tasks, choices, and things that are fetched first.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::future::Future;

use futures::FutureExt;
use futures::future::join;
use leptos::prelude::*;
use reflexion_browser::site;
use reflexion_core::recipe::{Named, json};
use reflexion_core::record::Record;
use reflexion_core::text::Message;
use reflexion_workbench::learn::{Goal, Piece, pieces};

use super::state::{progress, w, word_for};
use crate::widgets::*;
use crate::{t, t_count};

fn inline(text: &str) -> AnyView {
    let piece = |piece| match piece {
        Piece::Plain(text) => text.to_owned().into_any(),
        Piece::Term(text) => view! { <b>{text.to_owned()}</b> }.into_any(),
        Piece::Code(text) => view! { <code>{text.to_owned()}</code> }.into_any(),
    };
    pieces(text).into_iter().map(piece).collect_view().into_any()
}

/// A paragraph for each line.
pub fn prose(text: String) -> AnyView {
    let paragraphs = text.lines().map(|line| view! { <p>{inline(line)}</p> }).collect_view();
    group("learn-prose", paragraphs.into_any())
}

pub fn group(class: &'static str, content: AnyView) -> AnyView {
    view! { <div class=class>{content}</div> }.into_any()
}

/// Something under a small heading.
pub fn exhibit(title: String, content: AnyView) -> AnyView {
    view! { <div class="learn-exhibit"><h4>{title}</h4>{content}</div> }.into_any()
}

pub fn quote(text: &str) -> AnyView {
    view! { <div class="answer" tabindex="0" dir="auto">{text.to_owned()}</div> }.into_any()
}

/// A goal's heading and instructions, above the place where it is reached.
pub fn task(goal: Goal, content: AnyView) -> AnyView {
    let title = word_for(goal, "title");
    let reached = Memo::new(move |_| progress().has(goal));
    let mark = move || reached.get().then(|| badge("good", Some(Icon::Tick), w("course.done")));
    view! {
        <section class="learn-task card" class:reached=reached data-goal=goal.name() aria-label=title.clone()>
            <header><h3>{title.clone()}</h3><span aria-live="polite">{mark}</span></header>
            {prose(word_for(goal, "do"))}
            {content}
        </section>
    }
    .into_any()
}

/// Whether an attempt at a task was right, and why.
pub type Remark = (bool, String);

pub fn remark(said: impl Fn() -> Option<Remark> + Send + Sync + 'static) -> AnyView {
    fn draw(said: Signal<Option<Remark>>) -> AnyView {
        let said = Memo::new(move |_| said.get());
        let shown = |(right, text)| note(if right { "good" } else { "warn" }, text);
        view! { <div class="learn-remark" role="status">{move || said.get().map(shown)}</div> }
            .into_any()
    }
    draw(Signal::derive(said))
}

/// Buttons, each with the remark that it earns.
pub fn choices(goal: Goal, options: Vec<(String, Remark)>) -> AnyView {
    // A question that was answered shows its answer.
    let right = options.iter().map(|(_, said)| said.clone()).enumerate().find(|(_, said)| said.0);
    let picked = RwSignal::new(right.filter(|_| untrack(|| progress().has(goal))));
    let option = |(at, (label, said)): (usize, (String, Remark))| {
        let is_picked = move || picked.read().as_ref().is_some_and(|(own, _)| *own == at);
        toggle(label, is_picked, move || {
            picked.set(Some((at, said.clone())));
            if said.0 {
                progress().reach(goal);
            }
        })
    };
    let buttons = options.into_iter().enumerate().map(option).collect_view();
    (group("learn-choices", buttons.into_any()), remark(move || Some(picked.get()?.1))).into_any()
}

/// The choices of a goal that is a fixed question.
pub fn question(goal: Goal) -> AnyView {
    let Some(question) = goal.question() else { return ().into_any() };
    let option = |choice: &str| {
        let why = word_for(goal, &format!("{choice}-why"));
        (word_for(goal, choice), (choice == question.right, why))
    };
    choices(goal, question.choices.map(option).into())
}

/// `shown` words the value.
pub fn slider(
    label: String,
    [min, max]: [u32; 2],
    value: RwSignal<u32>,
    shown: fn(u32) -> String,
) -> AnyView {
    let slid = move |event| {
        value.set(json::number(&event_target_value(&event)).unwrap_or_default() as u32)
    };
    let text = move || shown(value.get());
    labelled("learn-slider", label, |id| {
        view! {
            <input id=id type="range" min=min max=max value=value.get_untracked() aria-valuetext=text on:input=slid />
            <b aria-hidden="true">{text}</b>
        }
        .into_any()
    })
}

/// Draws what `load` gives, or says why it gave nothing and offers to try again.
pub fn fetched<T, F>(
    load: impl Fn() -> F + 'static,
    draw: impl Fn(T) -> AnyView + Send + Sync + 'static,
) -> AnyView
where
    T: Clone + Send + Sync + 'static,
    F: Future<Output = Result<T, Message>> + 'static,
{
    loaded(LocalResource::new(move || load().boxed_local()), || hint(t("action.loading")), draw)
}

/// A bundled recording, and the number of runs that it was chosen from.
pub type Recording = (Record, u32);

/// A file of the site. It is fetched only once, so a chapter is drawn again with no wait, and keeps
/// its place through a change of language. What is not JSON, such as a network's sign-in page, is not kept.
pub async fn file(path: &str) -> Result<String, Message> {
    thread_local! {
        static SEEN: RefCell<BTreeMap<String, String>> = RefCell::default();
    }
    if let Some(text) = SEEN.with_borrow(|seen| seen.get(path).cloned()) {
        return Ok(text);
    }
    let text = site::text(path).await?;
    json::parse_stored::<serde_json::Value>(&text)?;
    SEEN.with_borrow_mut(|seen| seen.insert(path.to_owned(), text.clone()));
    Ok(text)
}

pub async fn recording(folder: &str) -> Result<Recording, Message> {
    let [record, facts] = ["recording", "provenance"].map(|name| format!("{folder}/{name}.json"));
    let (record, facts) = join(file(&record), file(&facts)).await;
    let record = Record::read(&record?)?;
    Ok((record, json::parse(&facts?)?["runs"].as_array().map_or(0, Vec::len) as u32))
}

pub fn recorded(folder: &'static str, draw: fn(Recording) -> AnyView) -> AnyView {
    fetched(move || recording(folder), draw)
}

pub fn provenance((record, runs): &Recording) -> AnyView {
    let date = reflexion_core::text::date::day(&record.header.created);
    let models = record.state().models().join(", ");
    hint(
        [t("source.recording"), models, date, t_count("source.chosen", *runs as usize)].join(" · "),
    )
}

pub fn made_up() -> AnyView {
    view! { <p>{badge("quiet", Some(Icon::Info), w("course.made-up"))}</p> }.into_any()
}

pub fn trial_title(number: u32) -> String {
    Message::new("trial.title").with("trial", number).to_string()
}

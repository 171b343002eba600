//! The course: its contents, and the frame of a chapter.

mod bench;
mod chapters;
mod charts;
mod game;
mod parts;
mod state;

pub use charts::{Columns, columns};
use leptos::prelude::*;
use leptos::{ev, html};
use parts::{fetched, prose};
use reflexion_core::recipe::Named;
use reflexion_workbench::learn::Chapter;
pub use state::{fetch_words, lasting};
use state::{progress, say, w};

use crate::router::Route;
use crate::t;
use crate::widgets::{Icon, note};

pub fn learn() -> AnyView {
    let hash = || window().location().hash().unwrap_or_default();
    let open = RwSignal::new(Chapter::at(&hash()));
    let listeners = [
        window_event_listener(ev::hashchange, move |_| {
            if hash().starts_with(Route::Learn.hash()) {
                open.set(Chapter::at(&hash()));
            }
        }),
        // Another tab may have come further.
        window_event_listener_untyped("storage", |_| progress().refresh()),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
    progress().refresh();

    let page = move || match open.get() {
        Some(chapter) => (rail(chapter), sheet(chapter_page(chapter))).into_any(),
        None => sheet(contents()),
    };
    view! { <main class="learn">{fetched(state::load_words, move |()| page.into_any())}</main> }
        .into_any()
}

/// It takes the focus, so that the keyboard and a screen reader start at its top.
fn sheet(content: AnyView) -> AnyView {
    let element = NodeRef::<html::Div>::new();
    Effect::new(move || _ = element.get().map(|sheet| sheet.focus()));
    view! { <div class="learn-sheet" tabindex="-1" node_ref=element><div class="learn-page">{content}</div></div> }
        .into_any()
}

fn word_of(chapter: Chapter, part: &str) -> String {
    w(&format!("{}.{part}", chapter.name()))
}

/// The colour of the role that it is most about.
fn tone(chapter: Chapter) -> &'static str {
    match chapter {
        Chapter::Loop | Chapter::Retry => "actor",
        Chapter::Reflector | Chapter::Overfit => "reflector",
        Chapter::Evaluator | Chapter::Rubric => "evaluator",
        Chapter::Memory | Chapter::Stop => "memory",
        Chapter::Worth => "person",
    }
}

/// A link to a chapter, whose number becomes a tick when it is done.
fn entry(chapter: Chapter, is_open: bool, extra: AnyView) -> AnyView {
    let done = move || progress().has_finished(chapter);
    let mark = move || match done() {
        true => {
            (Icon::Tick.view(), view! { <span class="unseen">{w("course.done")}</span> }).into_any()
        }
        false => chapter.number().into_any(),
    };
    view! {
        <li class=tone(chapter)>
            <a href=chapter.hash() aria-current=is_open.then_some("page")>
                <span class="learn-number" class:reached=done>{mark}</span>
                <b>{word_of(chapter, "title")}</b>
                {extra}
            </a>
        </li>
    }
    .into_any()
}

fn meter() -> AnyView {
    let all = Chapter::ALL.len();
    let done = || Chapter::ALL.iter().filter(|it| progress().has_finished(**it)).count();
    let label = move || say("course.progress", &[("done", &done()), ("all", &all)]);
    view! { <label class="learn-meter hint">{label}<progress max=all value=done /></label> }
        .into_any()
}

fn rail(open: Chapter) -> AnyView {
    let entries = Chapter::ALL.iter().map(|&it| entry(it, it == open, ().into_any()));
    view! {
        <nav class="learn-rail" aria-label=w("course.chapters")><ul>{entries.collect_view()}</ul>{meter()}</nav>
    }
    .into_any()
}

fn onward(hash: String, label: String) -> AnyView {
    view! { <a class="learn-onward" href=hash>{label}{Icon::Right.view()}</a> }.into_any()
}

fn contents() -> AnyView {
    let card = |&chapter: &Chapter| {
        entry(chapter, false, view! { <span>{word_of(chapter, "blurb")}</span> }.into_any())
    };
    let start = || match Chapter::ALL.iter().find(|it| !progress().has_finished(**it)) {
        Some(next) => onward(next.hash(), say("course.start", &[("number", &next.number())])),
        None => note("good", w("course.finished")),
    };
    let asking = RwSignal::new(false);
    let forget_label =
        move || if asking.get() { w("course.forget-sure") } else { w("course.forget") };
    let forget = move |_| {
        if asking.get_untracked() {
            // A finished run would reach its goal again.
            bench::clear();
            game::clear();
            progress().forget();
        }
        asking.update(|asking| *asking = !*asking);
    };
    view! {
        <header class="learn-head learn-cover">
            <p class="learn-eyebrow">{t("nav.learn")}</p>
            <h2>{w("course.title")}</h2>
            {prose(w("course.lead"))}
            <div class="learn-row">{start}{meter()}</div>
        </header>
        <ul class="learn-contents">{Chapter::ALL.iter().map(card).collect_view()}</ul>
        <p class="hint">{w("course.recorded")}</p>
        <p class="learn-row hint">
            {w("course.saved")}
            <button type="button" class="link" on:click=forget>{forget_label}</button>
        </p>
    }
    .into_any()
}

fn chapter_page(chapter: Chapter) -> AnyView {
    let next = match chapter.next() {
        Some(next) => {
            onward(next.hash(), say("course.next", &[("title", &word_of(next, "title"))]))
        }
        None => onward(Route::Learn.hash().into(), w("course.chapters")),
    };
    view! {
        <article class=format!("learn-chapter {}", tone(chapter))>
            <header class="learn-head">
                <p class="learn-eyebrow">{say("course.chapter", &[("number", &chapter.number())])}</p>
                <h2>{word_of(chapter, "title")}</h2>
                {prose(word_of(chapter, "lead"))}
            </header>
            {chapters::tasks(chapter)}
            <footer class="learn-moral">
                <h3 class="learn-eyebrow">{w("course.moral")}</h3>
                {prose(word_of(chapter, "moral"))}
                {next}
            </footer>
        </article>
    }
    .into_any()
}

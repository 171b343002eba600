//! The three parts of the cases, as a square for each case.

use std::sync::Arc;

use leptos::prelude::*;
use reflexion_core::improve::{START, Split, State};

use super::session::Session;
use crate::widgets::{Icon, hint};
use crate::{t, t_count};

/// The most squares in one part.
const SQUARES: usize = 60;

/// With a `session`, each square shows how that case stands under the prompt so far.
pub(super) fn split(split: Arc<Split>, session: Option<Session>) -> AnyView {
    let is_shut = Memo::new(move |_| session.is_none_or(|it| it.state.read().stop.is_none()));
    let part = move |name: &'static str,
                     title: Signal<String>,
                     purpose: String,
                     cases: &[usize]| {
        let (count, is_sealed) = (cases.len(), name == "sealed");
        let square = move |&case: &usize| {
            let look = Memo::new(move |_| session.map_or("", |it| look(&it.state.read(), case)));
            let sign = move || match look.get() {
                "" => None,
                look if look.starts_with("good") => Some(Icon::Tick.view()),
                _ => Some(Icon::Cross.view()),
            };
            view! { <i class=move || look.get()>{sign}</i> }
        };
        let is_locked = move || is_sealed && is_shut.get();
        view! {
            <li class=format!("card part-{name}") class:shut=is_locked style=("--cases", count.min(SQUARES).to_string())>
                <p>
                    {move || is_locked().then(|| Icon::Lock.view())}
                    <strong>{title}</strong>
                    <span class="hint">{t_count("library.cases", count)}</span>
                </p>
                // The steps' cards give the same results in words.
                <div class="improve-squares" aria-hidden="true">
                    {cases.iter().take(SQUARES).map(square).collect_view()}
                    {(count > SQUARES).then(|| view! { <span>{format!("+{}", count - SQUARES)}</span> })}
                </div>
                {session.is_none().then(|| hint(purpose))}
            </li>
        }
        .into_any()
    };
    let sealed = Signal::derive(move || match is_shut.get() {
        true => t("improving.split.sealed"),
        false => t("improving.split.opened"),
    });
    view! {
        <ul class="improve-split" aria-label=t("improving.diagram.cases")>
            {part("learn", t("improving.split.learn").into(), t("improving.split.learn-hint"), &split.learn)}
            {part("choose", t("improving.split.choose").into(), t("improving.split.choose-hint"), &split.choose)}
            {part("sealed", sealed, t("improving.split.sealed-hint"), &split.sealed)}
        </ul>
    }
    .into_any()
}

/// A square's classes. An answer to an earlier prompt is `faint`.
fn look(state: &State, case: usize) -> &'static str {
    let earlier = || state.mark(state.kept, case).or(state.mark(START, case));
    match (state.mark(state.working, case).map(|mark| mark.solved), earlier()) {
        (Some(true), _) => "good",
        (Some(false), _) => "bad",
        (None, Some(mark)) if mark.solved => "good faint",
        (None, Some(_)) => "bad faint",
        (None, None) => "",
    }
}

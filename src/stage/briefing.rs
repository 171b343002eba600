//! The prompt on a trial's card: what the loop added stands out, and the rest is folded.

use leptos::prelude::*;
use reflexion_core::recipe::Named;
use reflexion_core::record::CallStatus;
use reflexion_core::text::Message;
use reflexion_workbench::playback::{self, Briefing, Piece, PieceKind};

use super::card::Card;
use super::parts::{labelled_link, part};
use crate::t;
use crate::widgets::Icon;

pub(super) fn briefing(card: Card) -> AnyView {
    let Card { stage, branch, number, trial, .. } = card;
    let call = Memo::new(move |_| playback::opening_call(&trial.read()).cloned());
    let is_shown = Memo::new(move |_| {
        call.read().as_ref().is_some_and(|call| {
            // A person's form holds the whole prompt.
            let is_theirs = call.request.for_person && call.status == CallStatus::Pending;
            !(is_theirs && stage.session.asking.get())
        })
    });
    let section = move || {
        // A prompt that was sent never changes, so no later step works it out again.
        let trials = || Briefing::of(&branch.state.read_untracked().trials, number);
        let pieces = pieces(is_shown.get().then(trials)??);
        let link = move || Some(labelled_link(card, call.read().as_ref()?, t("briefing.whole")));
        Some(part("briefing", t("briefing.title"), link.into_any(), pieces))
    };
    section.into_any()
}

fn pieces(Briefing { pieces, earlier, is_same }: Briefing) -> AnyView {
    // The task always has its line, so that the whole reads as a prompt.
    let (shown, folded): (Vec<_>, Vec<_>) = (pieces.into_iter())
        .partition(|piece| earlier.is_none() || piece.is_added || piece.kind == PieceKind::Task);
    let mut names: Vec<_> = folded.iter().map(name).collect();
    names.dedup();
    let rest = earlier.filter(|_| is_same || !names.is_empty()).map(|trial| {
        let said = match is_same {
            true => Message::new("briefing.same"),
            false => Message::new("briefing.kept").with("names", names.join(", ")),
        };
        view! { <li class="as-before" class:all=is_same>{said.with("trial", trial).to_string()}</li> }
    });
    let rows = shown.into_iter().map(row).collect_view();
    view! { <ul class="pieces" class:first=earlier.is_none()>{rest}{rows}</ul> }.into_any()
}

fn name(piece: &Piece) -> String {
    match piece.lesson {
        Some(trial) => Message::new("diagram.numbered-lesson").with("trial", trial).to_string(),
        None => t(&format!("part.{}", piece.kind.name())),
    }
}

fn row(piece: Piece) -> AnyView {
    let label = match piece.kind {
        // The part's title is often scrolled out of sight above it.
        PieceKind::Lessons => {
            Message::new("briefing.lesson").with("name", name(&piece)).to_string()
        }
        _ => name(&piece),
    };
    let added = piece.is_added.then(|| view! { <i class="unseen">{t("briefing.added")}" "</i> });
    view! {
        <li data-piece=piece.kind.name() class:added=piece.is_added>
            {added}<b>{label}</b>" "<span dir="auto">{piece.text}</span>
        </li>
    }
    .into_any()
}

/// Where the card's lesson has gone, once it has.
pub(super) fn whereabouts(Card { stage, branch, number, .. }: Card) -> AnyView {
    let progress = stage.watcher.watch(move || {
        let state = branch.state.read();
        let next = state.trial(number + 1);
        let is_kept = next.is_some() || state.memory.iter().any(|lesson| lesson.trial == number);
        is_kept.then(|| next.and_then(playback::opening_call).is_some())
    });
    let line = move || {
        let next = || Briefing::of(&branch.state.read_untracked().trials, number + 1);
        let said = match progress.get()?.then(next).flatten() {
            Some(next) if next.holds_lesson(number) => Message::new("briefing.went-on"),
            _ => Message::new("briefing.went-to-memory"),
        };
        let said = said.with("trial", number).with("next", number + 1).to_string();
        Some(view! { <p class="whereabouts">{Icon::Right.view()}{said}</p> })
    };
    line.into_any()
}

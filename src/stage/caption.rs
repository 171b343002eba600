//! The words above the diagram.

use leptos::prelude::*;
use reflexion_core::text::{Message, date};
use reflexion_workbench::playback;

use super::handle::Stage;
use super::session::{Origin, Session};
use crate::{t, t_count};

pub(super) fn caption(Stage { session, player, recipe, .. }: Stage) -> Message {
    match player.step.get() {
        _ if player.is_stranded() => Message::new("story.interrupted"),
        Some(step) => {
            playback::caption(&recipe.read(), &player.state.read(), step, player.settled.get())
        }
        None if session.running.get() => Message::new("story.starting"),
        None if session.header.read().is_some() => Message::new("story.ready"),
        None => Message::new("story.empty"),
    }
}

/// Where the run came from: the model, the date and, for a recording, how it was picked.
pub(super) fn source(session: Session) -> Option<String> {
    let date = date::day(&session.header.read().as_ref()?.created);
    let models = session.whole.read().models().join(", ");
    let mut facts = match session.origin.get() {
        Origin::Recording(runs) => {
            vec![t("source.recording"), models, date, t_count("source.chosen", runs as usize)]
        }
        Origin::Library | Origin::Room if session.running.get() => vec![t("source.live"), models],
        Origin::Room => vec![models],
        Origin::HandIn => vec![models, date],
        Origin::Library => vec![t("source.run"), models, date],
        Origin::Experiment { recorded: true } => {
            vec![t("source.recorded-comparison"), models, date]
        }
        Origin::Experiment { recorded: false } => vec![t("source.comparison"), models, date],
        Origin::AuthorsLog => vec![t("paper.source")],
    };
    facts.retain(|fact| !fact.is_empty());
    Some(facts.join(" · "))
}

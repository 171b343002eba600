//! What can be done about the run once it has ended.

use leptos::prelude::*;

use super::exercise;
use super::export::export_run;
use super::handle::Playground;
use super::sending::{Sending, share_button};
use crate::stage::{self, Origin};
use crate::t;
use crate::widgets::{Icon, button};

pub fn ending(playground: Playground) -> AnyView {
    let (session, runner) = (playground.session, playground.runner());
    let (state, origin) = (session.whole.read(), session.origin.get());
    let resumable = !state.finished || state.is_cut_short();
    let go_on = (resumable && origin == Origin::Library).then(|| {
        let label = match state.error() {
            Some(error) if error.code == "run.not-connected" => t("connect.and-go-on"),
            Some(_) => t("action.try-again"),
            None => t("action.go-on"),
        };
        button("primary", Some(Icon::Play), label, move || runner.go_on())
    });
    let reconnect = state.error().filter(|error| error.code.starts_with("client.")).map(|error| {
        let name = error.args.get("name").map(ToString::to_string);
        let change = move || runner.connector.open_at(name.clone(), move || runner.go_on());
        button("", None, t("connect.change"), change)
    });
    if playground.is_solution() {
        return exercise::ending(playground, (go_on, reconnect).into_any(), resumable);
    }
    let export = move || session.record.read_untracked().iter().for_each(export_run);
    let export = button("", None, t("action.export-run"), export);
    let share = (origin != Origin::HandIn).then(|| share_button(playground.sending, Sending::Run));
    stage::result(session, Some((go_on, reconnect, export, share).into_any()))
}

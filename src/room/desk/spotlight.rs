//! An attendee's run in Present. It has a stage of its own, so the Playground's run stays.

use std::cell::OnceCell;

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::record::Record;
use reflexion_workbench::share::Standing;

use super::Desk;
use crate::notices::{Notices, notices};
use crate::present::{self, Show};
use crate::stage::{Origin, Player, Session};
use crate::widgets::{note, toggle};
use crate::{focus, t};

thread_local! {
    /// A player that is moving must outlive its view.
    static PLAYER: OnceCell<(Owner, Player)> = const { OnceCell::new() };
}

/// An attendee's best try.
#[derive(Clone)]
struct Work {
    name: String,
    /// Of the case that everyone knows.
    run: Record,
    /// Of the held-back case that it did not pass.
    held_back: Option<Record>,
    /// That case failed, and did not merely break off.
    is_narrow: bool,
}

#[derive(Clone, Copy)]
pub struct Spotlight {
    desk: Desk,
    player: Player,
    work: StoredValue<Option<Work>>,
    presenting: RwSignal<bool>,
    notices: Notices,
}

impl Spotlight {
    pub fn new(desk: Desk) -> Self {
        let notices = notices();
        let make = || {
            let owner = Owner::default();
            let player = owner.with(|| Player::new(Session::new(notices)));
            (owner, player)
        };
        let player = PLAYER.with(|slot| slot.get_or_init(make).1);
        let (work, presenting) = (StoredValue::new(None), RwSignal::new(false));
        Self { desk, player, work, presenting, notices }
    }

    pub fn turn_to(self, person: u32, name: String) {
        spawn_local(async move {
            let found = self.notices.found(self.desk.hosting.runs_of(person).await);
            let Some((runs, judged)) = found.filter(|_| !self.presenting.is_disposed()) else {
                return;
            };
            let Some(run) = runs.first().cloned() else { return };
            let held_back = runs.get(judged.run).filter(|_| judged.run > 0).cloned();
            let is_narrow = held_back.is_some() && judged.standing == Standing::HiddenFailed;
            self.player.session.show(Some(run.clone()), Origin::Library);
            self.player.seek(0.0);
            self.work.set_value(Some(Work { name, run, held_back, is_narrow }));
            self.presenting.set(true);
        });
    }

    pub fn view(self) -> AnyView {
        let talk = move || {
            let work = self.presenting.get().then(|| self.work.get_value()).flatten()?;
            Some(untrack(|| self.talk(work)))
        };
        talk.into_any()
    }

    fn talk(self, Work { name, run, held_back, is_narrow }: Work) -> AnyView {
        let Self { player, presenting, .. } = self;
        let session = player.session;
        focus::return_afterwards();
        // The stage spells an exercise's hidden checks out only in a hand-in.
        let is_revealed = move || session.origin.get() == Origin::HandIn;
        let has_hidden = session.task.read().as_ref().is_some_and(|task| !task.hidden.is_empty());
        let has_secrets = has_hidden || held_back.is_some();
        let credit = [name, session.whole.read().models().join(", ")].join(" · ");
        let switch = move || match untrack(is_revealed) {
            true => session.show(Some(run.clone()), Origin::Library),
            false => session.show(Some(held_back.as_ref().unwrap_or(&run).clone()), Origin::HandIn),
        };
        let is_at_end = move || player.head.get().begun >= session.steps.read().len();
        let afterword = move || {
            (is_narrow && is_at_end() && !is_revealed()).then(|| note("bad", t("teacher.narrow")))
        };
        present::show(Show {
            player,
            presenting,
            predicting: self.desk.playground.predicting,
            runner: None,
            credit: Some(credit),
            afterword: afterword.into_any(),
            buttons: has_secrets
                .then(|| toggle(t("teacher.reveal"), is_revealed, switch))
                .into_any(),
        })
    }
}

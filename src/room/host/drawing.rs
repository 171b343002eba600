//! Copying the host's state into the signals that views read. Only what has changed is set.

use leptos::prelude::*;
use reflexion_room::host::Host;
use reflexion_room::wire::{Invitation, Relay};

use super::{Hosting, Phase};
use crate::room::{change, set_open};

impl Hosting {
    pub(super) fn enter(self, phase: Phase) {
        change(self.phase, phase);
        set_open(phase != Phase::Closed);
        if phase != Phase::Open {
            change(self.invitation, None);
            change(self.activity, None);
            change(self.vote, None);
            change(self.pause, None);
            self.people.set(Vec::new());
        }
    }

    /// `people` may have changed. `round` is that of the activity on show, or 0 the first time.
    pub(super) fn draw(self, host: &Host, people: Vec<u32>, round: &mut u32) {
        if host.is_closed() {
            return;
        }
        people.into_iter().for_each(|number| self.draw_person(host, number));
        change(self.line, host.line());
        change(self.spend, host.spend());
        change(self.caps, host.caps());
        change(self.pause, host.pause());
        change(self.locked, host.is_locked());
        change(self.vote, host.vote());
        if std::mem::replace(round, host.round()) != host.round() {
            let (venue, key) = (host.venue(), host.public());
            let relay = Relay::parse(&venue.relay).unwrap_or_default();
            let fragment = Invitation { relay, host: key }.fragment();
            change(self.invitation, Some(format!("{}{fragment}", venue.page)));
            self.table.set(Some(host.table()));
            self.activity.set(Some(host.activity().clone()));
            self.enter(Phase::Open);
        }
    }

    fn draw_person(self, host: &Host, number: u32) {
        let place = self.people.read_untracked().binary_search_by_key(&number, |(it, _)| *it);
        match (place, host.person(number)) {
            (Ok(at), Some(person)) => {
                let signal = self.people.read_untracked()[at].1.clone();
                if *signal.read_untracked() != person {
                    signal.set(person);
                }
            }
            (Ok(at), None) => drop(self.people.write().remove(at)),
            (Err(at), Some(person)) => {
                self.people.write().insert(at, (number, ArcRwSignal::new(person)));
            }
            (Err(_), None) => {}
        }
    }
}

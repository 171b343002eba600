//! An attendee's place in a room: the guest on its relay, as signals for the views.

use std::time::Duration;

use js_sys::Date;
use leptos::prelude::*;
use reflexion_core::text::Message;
use reflexion_room::activity::{Entry, Field, Sheet};
use reflexion_room::guest::{Guest, Saved};
use reflexion_room::wire::{Invitation, Secret, Standing, Status};

use super::kept::Kept;
use super::screen::Screen;
use crate::browser::storage::settings::Scope;
use crate::room::change;
use crate::room::random;
use crate::room::relay::{Heard, Relay, State};

const POLL_EVERY: Duration = Duration::from_millis(250);
const LAST_NAME: &str = "phone.name";

/// It lasts as long as the page. Views only read its signals, but for `typed_name`.
#[derive(Clone, Copy)]
pub(super) struct Seat {
    pub invitation: StoredValue<Invitation>,
    /// What stands in the form before Join.
    pub typed_name: StoredValue<String>,
    /// The name that Join was pressed with.
    pub name: RwSignal<Option<String>>,
    pub status: RwSignal<Status>,
    /// The latest activity that this device has seen.
    pub sheet: RwSignal<Option<Sheet>>,
    /// Whether that is known to be the room's present one.
    pub is_current: RwSignal<bool>,
    /// Its fields that the attendee has changed.
    pub typed: RwSignal<Entry>,
    pub is_sending: RwSignal<bool>,
    pub choice: RwSignal<Option<u32>>,
    /// Why the host is out of reach.
    pub trouble: RwSignal<Option<Message>>,
    pub screen: Screen,
    guest: StoredValue<Guest, LocalStorage>,
    kept: StoredValue<Kept>,
    /// With the topic that it listens to.
    relay: StoredValue<Option<(String, Relay)>, LocalStorage>,
}

impl Seat {
    /// It connects only if Join has been pressed for this room before.
    pub fn new(invitation: Invitation) -> Self {
        let kept = Kept::of(&invitation);
        let saved = kept.guest().unwrap_or_else(|| Saved::new(Secret::new(random())));
        let sheet = kept.sheet();
        let seat = Self {
            typed_name: StoredValue::new(Scope::Device.get(LAST_NAME).unwrap_or_default()),
            name: RwSignal::default(),
            status: RwSignal::default(),
            typed: RwSignal::new(sheet.as_ref().map(|it| kept.typed(it)).unwrap_or_default()),
            sheet: RwSignal::new(sheet),
            is_current: RwSignal::default(),
            is_sending: RwSignal::default(),
            choice: RwSignal::default(),
            trouble: RwSignal::default(),
            screen: Screen::new(),
            guest: StoredValue::new_local(Guest::new(&invitation, saved, random())),
            invitation: StoredValue::new(invitation),
            kept: StoredValue::new(kept),
            relay: StoredValue::new_local(None),
        };
        seat.show_status();
        seat.settle();
        set_interval(move || seat.settle(), POLL_EVERY);
        window_event_listener_untyped("storage", move |_| {
            seat.merge_tabs();
            seat.settle();
        });
        seat
    }

    /// Whether this guest has left the room for good.
    pub fn is_over(self) -> bool {
        matches!(self.status.read().standing, Standing::Removed | Standing::Closed)
    }

    pub fn join(self) -> Result<(), Message> {
        self.merge_tabs();
        let name = self.typed_name.get_value();
        self.guest.write_value().join(&name)?;
        Scope::Device.set(LAST_NAME, Some(&name));
        self.settle();
        Ok(())
    }

    /// What stands in `field`.
    pub fn text(self, field: &Field) -> String {
        self.typed.read().get(&field.key).cloned().unwrap_or_else(|| field.start.to_string())
    }

    pub fn write(self, key: &str, text: String) {
        self.typed.write().insert(key.to_owned(), text);
        if let Some(sheet) = &*self.sheet.read_untracked() {
            self.kept.read_value().keep_typed(sheet, &self.typed.read_untracked());
        }
    }

    /// Asks for a run of what stands in the fields, unless the host would refuse one of them.
    pub fn run(self) -> Result<(), Message> {
        let mut entry = Entry::new();
        for field in self.sheet.read_untracked().iter().flat_map(|sheet| &sheet.fields) {
            let text = untrack(|| self.text(field));
            field.objection(&text).map_or(Ok(()), Err)?;
            entry.insert(field.key.clone(), text);
        }
        self.guest.write_value().run(entry)?;
        self.settle();
        Ok(())
    }

    pub fn vote(self, choice: u32) {
        self.guest.write_value().vote(choice);
        self.settle();
    }

    /// Tries the relay and the host again, without waiting for the next time.
    pub fn retry(self) {
        self.relay.read_value().as_ref().inspect(|(_, relay)| relay.retry());
        self.guest.write_value().wake();
        self.settle();
    }

    /// Two tabs of one room are one person.
    fn merge_tabs(self) {
        if let Some(other) = self.kept.read_value().guest() {
            self.guest.write_value().merge(&self.invitation.read_value(), other, random());
        }
    }

    fn hear(self, heard: Heard) {
        match heard {
            Heard::Up => self.guest.write_value().wake(),
            // What cannot be opened is not from the host, or has been heard before.
            Heard::Bytes(bytes) => _ = self.guest.write_value().receive(&bytes, now()),
            Heard::Beat => {}
        }
        self.settle();
    }

    /// Does what the guest asks for.
    fn settle(self) {
        let effects = self.guest.write_value().poll(now());
        let guest = self.guest.read_value();
        // Stored before it is sent, so that a reload never asks for a second run in its place.
        if effects.save {
            self.kept.read_value().keep_guest(guest.saved());
        }
        if effects.status {
            self.show_status();
        }
        if effects.sheet {
            self.show_sheet(guest.sheet().map(|(_, sheet)| sheet));
        }
        if effects.status || effects.record {
            self.screen.show(&guest);
        }
        if let Some(following) = guest.following().filter(|_| effects.streaming) {
            self.screen.write(&following.streaming);
        }
        let is_wanted = guest.name().is_some() && !untrack(|| self.is_over());
        let relay = self.connect(is_wanted.then(|| guest.topic()));
        let trouble = relay.and_then(|relay| {
            effects.send.iter().for_each(|packet| relay.publish(&packet.topic, &packet.payload));
            match relay.state().get_untracked() {
                State::Down(why) => Some(why),
                State::Up if guest.is_host_silent() => Some(Message::new("phone.host-silent")),
                State::Up | State::Connecting => None,
            }
        });
        change(self.trouble, trouble);
    }

    /// The relay that listens to `topic`. Without a topic there is none.
    fn connect(self, topic: Option<String>) -> Option<Relay> {
        let mut held = self.relay.write_value();
        if held.as_ref().map(|(topic, _)| topic) != topic.as_ref() {
            *held = topic.map(|topic| {
                self.kept.read_value().renew();
                let invitation = self.invitation.read_value();
                let (address, topics) = (invitation.relay.address(), vec![topic.clone()]);
                (topic, Relay::connect(address, topics, move |heard| self.hear(heard)))
            });
        }
        held.as_ref().map(|(_, relay)| relay.clone())
    }

    fn show_status(self) {
        let guest = self.guest.read_value();
        change(self.name, guest.name().map(String::from));
        change(self.status, guest.status().cloned().unwrap_or_default());
        change(self.is_sending, guest.is_sending());
        change(self.choice, guest.choice());
    }

    fn show_sheet(self, sheet: Option<&Sheet>) {
        change(self.is_current, sheet.is_some());
        if let Some(sheet) = sheet.filter(|it| self.sheet.read_untracked().as_ref() != Some(*it)) {
            let kept = self.kept.read_value();
            kept.keep_sheet(sheet);
            self.typed.set(kept.typed(sheet));
            self.sheet.set(Some(sheet.clone()));
        }
    }
}

fn now() -> u64 {
    Date::now() as u64
}

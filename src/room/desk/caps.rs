//! The fields that say how many calls a room may take.

use leptos::prelude::*;
use reflexion_core::recipe::json;
use reflexion_core::text::{self, Message};
use reflexion_room::host::{Caps, MAX_AT_ONCE};

use crate::browser::storage::settings::Scope;
use crate::widgets::{hint, labelled, select};
use crate::{t, t_count};

const MOST: u32 = 100_000;
const LAST: &str = "room.caps";

/// Those that the teacher last set on this device, or else the usual ones.
pub fn remembered() -> Caps {
    Scope::Device.get(LAST).and_then(|text| json::parse_stored(&text).ok()).unwrap_or_default()
}

pub fn remember(caps: Caps) {
    Scope::Device.set(LAST, Some(&json::write(&caps)));
}

#[derive(Clone, Copy)]
pub struct CapFields {
    room: RwSignal<String>,
    person: RwSignal<String>,
    /// Empty if the connection decides.
    at_once: RwSignal<String>,
}

impl CapFields {
    pub fn new(Caps { room, person, at_once }: Caps) -> Self {
        let at_once = at_once.map(|it| it.to_string()).unwrap_or_default();
        let [room, person, at_once] =
            [room.to_string(), person.to_string(), at_once].map(RwSignal::new);
        Self { room, person, at_once }
    }

    /// What has been typed, if that allows a try of `each` calls.
    pub fn read(self, each: u32) -> Result<Caps, Message> {
        let read = |typed: RwSignal<String>, field: Message| {
            let number = typed.read().trim().parse().ok().filter(|it| (each..=MOST).contains(it));
            number.ok_or_else(|| {
                let range = Message::new("teacher.cap-range").with_message("field", field);
                range.with("least", each).with("most", text::grouped(MOST.into()))
            })
        };
        Ok(Caps {
            room: read(self.room, Message::new("teacher.cap-room"))?,
            person: read(self.person, Message::new("teacher.cap-person"))?,
            at_once: self.at_once.read().parse().ok(),
        })
    }

    /// `each` is the most calls that one try takes, once that is known.
    pub fn view(self, each: Signal<Option<u32>>) -> AnyView {
        let field = |label, typed: RwSignal<String>| {
            labelled("", label, |id| {
                let change = move |event| typed.set(event_target_value(&event));
                view! { <input id=id type="number" inputmode="numeric" prop:value=typed.get_untracked() on:input=change /> }.into_any()
            })
        };
        let at_once = labelled("", t("teacher.at-once"), |id| {
            let numbers = (1..=MAX_AT_ONCE).map(|it| (it.to_string(), it.to_string()));
            let options = [(String::new(), t("teacher.automatic"))].into_iter().chain(numbers);
            select(id, options.collect(), self.at_once.into(), move |it| self.at_once.set(it))
        });
        let worth = move || {
            let each = each.get()?.max(1);
            let tries = self.read(each).ok().map(|caps| {
                Message::new("teacher.cap-worth")
                    .with("person", caps.person.min(caps.room) / each)
                    .with("room", text::grouped((caps.room / each).into()))
                    .to_string()
            });
            let said = [t_count("teacher.cap-each", each as usize), tries.unwrap_or_default()];
            Some(hint(said.join(" ")))
        };
        view! {
            <div class="cap-fields">
                {field(t("teacher.cap-room"), self.room)}
                {field(t("teacher.cap-person"), self.person)}
                {at_once}
            </div>
            {worth}
        }
        .into_any()
    }
}

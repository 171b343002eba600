//! The teacher's views of a room: the set-up, and then what the projector shows.
//!
//! All of it may be on the wall. So of what attendees wrote it draws only their names unasked.

mod alarms;
mod ballot;
mod bar;
mod caps;
mod door;
mod lessons;
mod people;
mod picker;
mod prediction;
mod projector;
mod reach;
mod setup;
mod spotlight;
mod standings;

use leptos::prelude::*;
pub use prediction::prediction;
use reflexion_core::text::Message;
use reflexion_room::host::Person;

use super::host::{Hosting, Phase, hosting};
use crate::browser::storage::hand_ins;
use crate::browser::storage::settings::Scope;
use crate::class::Class;
use crate::playground::Playground;
use crate::widgets::{hint, note};
use crate::{focus, t};

/// What the views of an open room act on.
#[derive(Clone, Copy)]
struct Desk {
    hosting: Hosting,
    playground: Playground,
    class: Class,
    /// The whole address that attendees open.
    link: Memo<Option<String>>,
    /// The class table goes by the same setting.
    anonymous: RwSignal<bool>,
    dialog: RwSignal<Option<Dialog>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Dialog {
    Activity,
    Lessons,
    People,
    Limits,
    Link,
    Close,
}

impl Desk {
    fn name_of(self, person: &Person) -> String {
        match self.anonymous.get() {
            true => Message::new("class.attendee").with("number", person.number).to_string(),
            false => person.name.clone(),
        }
    }

    fn hide_names(self, on: bool) {
        Scope::Device.set(hand_ins::ANONYMOUS, on.then_some(""));
        self.anonymous.set(on);
    }

    fn count(self, is_meant: impl Fn(&Person) -> bool) -> usize {
        self.hosting.people.read().iter().filter(|(_, person)| is_meant(&person.read())).count()
    }
}

pub fn view(playground: Playground, class: Class) -> AnyView {
    let hosting = hosting();
    // The set-up stays while a room opens, so that it still holds its choices if that fails.
    let phase = Memo::new(move |before| match hosting.phase.get() {
        Phase::Opening if before == Some(&Phase::Closed) => Phase::Closed,
        phase => phase,
    });
    let content = move || {
        let phase = phase.get();
        request_animation_frame(focus::keep_in_view);
        untrack(|| match phase {
            Phase::Closed => setup::setup(hosting, playground),
            Phase::Opening => {
                view! { <main class="not-loaded">{hint(t("action.loading"))}</main> }.into_any()
            }
            Phase::Elsewhere => {
                view! { <main class="not-loaded">{note("quiet", t("teacher.elsewhere"))}</main> }
                    .into_any()
            }
            Phase::Open => {
                let anonymous = RwSignal::new(Scope::Device.get(hand_ins::ANONYMOUS).is_some());
                let (dialog, link) = (RwSignal::new(None), reach::present_link(hosting.invitation));
                projector::projector(Desk { hosting, playground, class, link, anonymous, dialog })
            }
        })
    };
    content.into_any()
}

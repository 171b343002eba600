//! Who is in the room, what each has spent, and removing someone.

use leptos::prelude::*;
use reflexion_core::text::{self, Message};
use reflexion_room::host::Person;

use super::Desk;
use crate::widgets::{Icon, button, hint, labelled, list};
use crate::{focus, t};

pub fn people(desk: Desk) -> AnyView {
    let (sought, doomed) = (RwSignal::new(String::new()), RwSignal::new(None));
    let found = Memo::new(move |_| {
        let (mut all, sought) = (desk.hosting.people.get(), sought.read().trim().to_lowercase());
        // A rude name is hidden first, and must still be found.
        all.retain(|(_, person)| {
            let person = person.read_untracked();
            [&desk.name_of(&person), &person.name]
                .iter()
                .any(|it| it.to_lowercase().contains(&sought))
        });
        all
    });
    let search = labelled("", t("teacher.find"), |id| {
        view! { <input id=id type="text" autocomplete="off" on:input=move |event| sought.set(event_target_value(&event)) /> }.into_any()
    });
    view! {
        {search}
        {move || found.read().is_empty().then(|| hint(t("teacher.none-found")))}
        <ul class="roll">{list(move || found.get(), move |(_, person)| row(desk, person.into(), doomed))}</ul>
        {hint(t("teacher.remove-hint"))}
    }
    .into_any()
}

/// `doomed` is the person whose removal waits for a second press.
fn row(desk: Desk, person: RwSignal<Person>, doomed: RwSignal<Option<u32>>) -> AnyView {
    let (number, name) = untrack(|| (person.read().number, desk.name_of(&person.read())));
    let spent = move || {
        Message::new("teacher.spend")
            .with("calls", text::grouped(person.read().spend.calls.into()))
            .with("cap", text::grouped(desk.hosting.caps.get().person.into()))
            .to_string()
    };
    let label = Message::new("teacher.remove-named").with("name", &name).to_string();
    let is_doomed = Memo::new(move |_| doomed.get() == Some(number));
    let settle = move |goes: bool| {
        if goes {
            desk.hosting.remove(number);
        }
        doomed.set(None);
        focus::soon("dialog input");
    };
    let buttons = move || match is_doomed.get() {
        false => button("icon-only", Some(Icon::Cross), label.clone(), move || {
            doomed.set(Some(number));
            focus::soon(".roll .stop");
        }),
        true => {
            let remove = button("stop", None, t("teacher.remove"), move || settle(true));
            (remove, button("", None, t("teacher.keep"), move || settle(false))).into_any()
        }
    };
    view! { <li><b dir="auto">{name}</b>" "<span class="hint">{spent}</span>{buttons}</li> }
        .into_any()
}

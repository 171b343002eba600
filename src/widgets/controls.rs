//! Buttons, choices and labelled rows. Each boxes its closures, so it is compiled only once.

use std::cell::Cell;
use std::sync::atomic::{AtomicU32, Ordering};

use leptos::prelude::*;
use web_sys::MouseEvent;

use super::Icon;

pub fn unique_id() -> String {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    format!("field-{}", NEXT.fetch_add(1, Ordering::Relaxed))
}

pub fn button(
    class: &'static str,
    icon: Option<Icon>,
    label: String,
    press: impl Fn() + 'static,
) -> AnyView {
    plain_button(class, icon, label, Box::new(press))
}

/// The label is its tooltip and its name for screen readers.
pub fn icon_button(icon: Icon, label: String, press: impl Fn() + 'static) -> AnyView {
    button("icon-only", Some(icon), label, press)
}

fn plain_button(
    class: &'static str,
    icon: Option<Icon>,
    label: String,
    press: Box<dyn Fn()>,
) -> AnyView {
    let title = (class == "icon-only").then(|| label.clone());
    let click = move |event| {
        if icon != Some(Icon::Bin) || !is_second_deletion(&event) {
            press();
        }
    };
    view! {
        <button type="button" class=class title=title on:click=click>
            {icon.map(Icon::view)}
            <span>{label}</span>
        </button>
    }
    .into_any()
}

/// After a deletion the next item's button is under the pointer, and a double click would press it.
fn is_second_deletion(click: &MouseEvent) -> bool {
    const DOUBLE_TAP_MS: f64 = 400.0;
    thread_local! {
        static LAST: Cell<f64> = const { Cell::new(f64::NEG_INFINITY) };
    }
    // Not every touch screen counts its taps.
    let by_touch = window().match_media("(pointer: coarse)").ok().flatten();
    let is_quick = click.time_stamp() - LAST.replace(click.time_stamp()) < DOUBLE_TAP_MS;
    click.detail() > 1 || is_quick && by_touch.is_some_and(|query| query.matches())
}

/// A button that is either pressed or not.
pub fn toggle(
    label: String,
    pressed: impl Fn() -> bool + Send + Sync + 'static,
    press: impl Fn() + 'static,
) -> AnyView {
    fn draw(label: String, pressed: Signal<bool>, press: Box<dyn Fn()>) -> AnyView {
        let pressed = move || pressed.get().to_string();
        view! { <button type="button" aria-pressed=pressed on:click=move |_| press()>{label}</button> }.into_any()
    }
    draw(label, Signal::derive(pressed), Box::new(press))
}

pub fn checkbox(label: String, checked: Signal<bool>, change: impl Fn(bool) + 'static) -> AnyView {
    fn draw(label: String, checked: Signal<bool>, change: Box<dyn Fn(bool)>) -> AnyView {
        view! {
            <label class="tick">
                <input type="checkbox" prop:checked=checked on:change=move |event| change(event_target_checked(&event)) />
                <span>{label}</span>
            </label>
        }
        .into_any()
    }
    draw(label, checked, Box::new(change))
}

/// `options` are values with their labels.
pub fn select(
    id: String,
    options: Vec<(String, String)>,
    chosen: Signal<String>,
    change: impl Fn(String) + 'static,
) -> AnyView {
    fn draw(
        id: String,
        options: Vec<(String, String)>,
        chosen: Signal<String>,
        change: Box<dyn Fn(String)>,
    ) -> AnyView {
        let option = |(value, label): (String, String)| {
            let own = value.clone();
            view! { <option value=value prop:selected=move || chosen.get() == own>{label}</option> }
        };
        view! {
            <select id=id on:change=move |event| change(event_target_value(&event))>
                {options.into_iter().map(option).collect_view()}
            </select>
        }
        .into_any()
    }
    draw(id, options, chosen, Box::new(change))
}

/// A label over the control that `control` makes with the id that it is given.
pub fn labelled(
    class: &'static str,
    label: String,
    control: impl FnOnce(String) -> AnyView,
) -> AnyView {
    fn draw(class: &'static str, id: String, label: String, control: AnyView) -> AnyView {
        view! { <div class=format!("field {class}")><label for=id>{label}</label>{control}</div> }
            .into_any()
    }
    let id = unique_id();
    draw(class, id.clone(), label, control(id))
}

/// A line of text with a tone: `good`, `bad`, `warn` or `quiet`.
pub fn note(tone: &'static str, text: String) -> AnyView {
    let icon = match tone {
        "good" => Icon::Tick,
        "quiet" => Icon::Info,
        _ => Icon::Warning,
    };
    view! { <p class=format!("note {tone}")>{icon.view()}<span>{text}</span></p> }.into_any()
}

pub fn hint(text: String) -> AnyView {
    view! { <p class="hint">{text}</p> }.into_any()
}

pub fn badge(tone: &'static str, icon: Option<Icon>, text: String) -> AnyView {
    view! { <span class=format!("badge {tone}")>{icon.map(Icon::view)}{text}</span> }.into_any()
}

/// A section that stays folded until it is wanted.
pub fn fold(summary: String, open: Signal<bool>, content: AnyView) -> AnyView {
    let details = NodeRef::<leptos::html::Details>::new();
    // It may be opened for the person, but only they close it.
    Effect::new(move || {
        details.get().filter(|_| open.get()).inspect(|details| details.set_open(true));
    });
    view! {
        <details class="fold" node_ref=details>
            <summary>{Icon::Right.view()}{summary}</summary>
            <div class="fold-body">{content}</div>
        </details>
    }
    .into_any()
}

//! Play, pause, step, back, scrub and speed.

use leptos::prelude::*;
use reflexion_core::recipe::{Named, json};
use reflexion_core::text::Message;
use reflexion_workbench::playback::{self, Stretch};

use super::player::Player;
use super::reel::Reel;
use crate::t;
use crate::widgets::{Icon, button, labelled, list, select};

const SPEEDS: [f64; 5] = [0.5, 1.0, 2.0, 4.0, 8.0];

/// `extra` stands at its end.
pub fn transport(player: Player, extra: Option<AnyView>) -> AnyView {
    let Player { session, reel, .. } = player;
    let is_behind = Memo::new(move |_| reel.head.get().begun < reel.steps.read().len());
    let is_awaited =
        Memo::new(move |_| session.asking.get() && is_behind.get() && !reel.playing.get());
    let go_to = move || button("primary", None, t("turn.go-to"), move || reel.follow());
    let stop = move || button("stop", Some(Icon::Stop), t("action.stop"), move || session.stop());
    let buttons = (move || is_awaited.get().then(go_to), move || session.running.get().then(stop));
    deck(reel, Signal::derive(move || session.header.read().is_none()), buttons.into_any(), extra)
}

/// The same for any `reel`. `buttons` follow the timeline.
pub fn deck(
    reel: Reel,
    is_empty: Signal<bool>,
    buttons: AnyView,
    extra: Option<AnyView>,
) -> AnyView {
    let steps = reel.steps;
    let count = Memo::new(move |_| steps.read().len());
    let position = move || reel.head.get().position();
    let segment = move |Stretch { start, length, kind, trial }| {
        let filled =
            Memo::new(move |_| ((position() - start as f64) / length as f64).clamp(0.0, 1.0));
        view! {
            <span
                class="segment"
                data-doing=kind.name()
                data-trial=trial
                style=("--length", length.to_string())
                style=("--filled", move || filled.get().to_string())
            />
        }
    };
    let begun = Memo::new(move |_| reel.head.get().begun);
    let place = move || {
        Message::new("transport.place")
            .with("step", begun.get())
            .with("count", count.get())
            .to_string()
    };
    let speeds = SPEEDS.map(|speed| (speed.to_string(), format!("{speed}×"))).to_vec();
    let speed = Signal::derive(move || reel.speed.get().to_string());

    view! {
        <fieldset class="transport" aria-label=t("transport.title") disabled=move || is_empty.get()>
            {button("back", Some(Icon::Left), t("transport.back"), move || reel.back())}
            <button type="button" class="primary play" on:click=move |_| reel.toggle()>
                {move || if reel.playing.get() { Icon::Pause } else { Icon::Play }.view()}
                <span>{move || if reel.playing.get() { t("transport.pause") } else { t("transport.play") }}</span>
            </button>
            {button("step", Some(Icon::Right), t("transport.step"), move || reel.forward())}
            <div class="timeline" style=("--steps", move || count.get().to_string())>
                {list(move || playback::timeline(&steps.read()), move |each| segment(each).into_any())}
                <input
                    type="range"
                    min="0"
                    max=count
                    step="0.01"
                    aria-label=t("transport.position")
                    aria-valuetext=place
                    prop:value=move || position().to_string()
                    on:input=move |event| reel.seek(json::number(&event_target_value(&event)).unwrap_or_default())
                />
            </div>
            <span class="hint keys">{t("transport.keys")}</span>
            {buttons}
            {labelled("bare", t("transport.speed"), |id| select(id, speeds, speed, move |speed| reel.set_speed(json::number(&speed).unwrap_or(1.0))))}
            {extra}
        </fieldset>
    }
    .into_any()
}

//! Presenting a run to a room. It takes the place of every other view, so no form and no key is on screen.

mod fit;
mod input;
mod talk;

use leptos::prelude::*;
use leptos::{ev, html};
use reflexion_core::recipe::Named;
use reflexion_core::text::Message;
use reflexion_workbench::playback::StepKind;
pub use talk::Guess;
use talk::Talk;
use web_sys::{HtmlElement, MouseEvent};

use crate::later::later;
use crate::notices::download;
use crate::playground::{Playground, Runner};
use crate::stage::{Player, Session, Slide, Slides, Stage};
use crate::widgets::{Icon, button, icon_button, toggle};
use crate::{focus, room, t};

/// A run to present.
pub struct Show {
    pub player: Player,
    /// It is set to false when the talk is left.
    pub presenting: RwSignal<bool>,
    pub predicting: RwSignal<bool>,
    /// Without one, nothing can be run from the talk.
    pub runner: Option<Runner>,
    /// Whose run it is, in place of where it came from.
    pub credit: Option<String>,
    /// Stands under the step.
    pub afterword: AnyView,
    /// Stand before the talk's own.
    pub buttons: AnyView,
}

/// Presents the run on the Playground's stage.
pub fn view(playground: Playground) -> AnyView {
    let Playground { player, presenting, predicting, .. } = playground;
    on_cleanup(|| {
        leave_full_screen();
        focus::soon(".begin-talk");
    });
    let (runner, afterword, buttons) = (Some(playground.runner()), ().into_any(), ().into_any());
    show(Show { player, presenting, predicting, runner, credit: None, afterword, buttons })
}

pub fn show(
    Show { player, presenting, predicting, runner, credit, afterword, buttons }: Show,
) -> AnyView {
    let (session, talk) = (player.session, Talk::begin(player, presenting, predicting));
    let slides = Slides::new(Stage::new(talk.player, runner.map(Runner::controls)));
    let (screen, Talk { player, asking, more, blank, .. }) = (NodeRef::<html::Main>::new(), talk);
    input::listen(talk);

    let (guess, has_room) = (talk.guess(), Memo::new(|_| room::is_open()));
    let vote =
        move || has_room.get().then(|| later!(in room: room::desk::prediction(guess: Memo<Guess>)));
    let caption = Memo::new(move |_| match player.step.get() {
        Some(step) if asking.get() && step.kind == StepKind::Finish => t("present.ask-hidden"),
        Some(step) if asking.get() && step.nested.is_some() => t("present.ask-step"),
        Some(step) if asking.get() => {
            Message::new("present.ask").with("trial", step.trial).to_string()
        }
        _ => slides.caption(),
    });
    let doing = Memo::new(move |_| player.step.get().map(|step| step.kind.name()));
    // A live step changes as it grows, and keeps its slide.
    let place = Memo::new(move |_| {
        (session.id(), session.origin.get(), talk.begun.get(), asking.get(), doing.get())
    });
    let leaves = move || {
        let (.., asking, _) = place.get();
        let Slide { subject, context, has_room } = untrack(|| slides.slide(asking));
        view! {
            <section class="leaf subject card" class:beside-room=has_room tabindex="0" aria-label=t("present.step") on:scroll=move |_| more.set(fit::has_more())>
                {subject}
            </section>
            <aside class="leaf context" aria-label=t("present.context")>{context}</aside>
        }
        .into_any()
    };

    let refit = move || {
        fit::fit();
        more.try_set(fit::has_more());
    };
    Effect::new(move || {
        _ = (place.get(), caption.get(), player.state.read(), session.asking.get(), guess.get());
        request_animation_frame(refit);
        // The last slide may have taken a field with it.
        request_animation_frame(focus::keep_in_view);
    });
    let resized = window_event_listener(ev::resize, move |_| refit());
    on_cleanup(move || resized.remove());
    Effect::new(move || _ = screen.get().map(|screen| screen.focus()));

    view! {
        <main
            class="present"
            class:asking=asking
            class:blank=blank
            data-doing=doing
            tabindex="-1"
            aria-label=t("transport.present")
            node_ref=screen
            on:click=move |event| input::tapped(talk, &event)
        >
            {progress(talk)}
            <h1 class="headline" aria-live="polite" aria-atomic="true">{caption}</h1>
            <p class="unseen gist" aria-live="polite" aria-atomic="true">{move || (!asking.get()).then(|| slides.gist())}</p>
            <div class="map">{slides.diagram()} {slides.scores()}</div>
            {leaves}
            <div class="under-step">{vote} {afterword}</div>
            {move || more.get().then(|| view! { <p class="more-below" aria-hidden="true">{t("present.more")}{Icon::Down.view()}</p> })}
            <footer>
                <p class="source">{move || credit.clone().or_else(|| slides.source())}</p>
                {download()}
                {controls(talk, runner, buttons, screen)}
            </footer>
        </main>
    }
    .into_any()
}

/// How long the run goes on would give its verdicts away.
fn progress(talk: Talk) -> AnyView {
    let share = move || {
        let count = talk.player.session.steps.read().len().max(1);
        (!talk.predicting.get()).then(|| (talk.begun.get() as f64 / count as f64).to_string())
    };
    (move || share().map(|share| view! { <div class="so-far" style=("--share", share) /> }))
        .into_any()
}

fn live(session: Session, runner: Runner) -> AnyView {
    let can_run = Memo::new(move |_| runner.is_ready());
    let live = move || match session.running.get() {
        true => Some(button("stop", Some(Icon::Stop), t("action.stop"), move || session.stop())),
        false => can_run
            .get()
            .then(|| button("go-live", Some(Icon::Play), t("present.live"), move || runner.run())),
    };
    live.into_any()
}

fn controls(
    talk: Talk,
    runner: Option<Runner>,
    buttons: AnyView,
    screen: NodeRef<html::Main>,
) -> AnyView {
    // After a click, Space is the clicker's again.
    let clicked = move |event: MouseEvent| {
        event.stop_propagation();
        let screen: Option<HtmlElement> = screen.get_untracked().filter(|_| event.detail() > 0);
        _ = screen.map(|screen| screen.focus());
    };
    view! {
        <div class="remote" on:click=clicked>
            {buttons}
            {runner.map(|runner| live(talk.player.session, runner))}
            {toggle(t("present.predict"), move || talk.predicting.get(), move || talk.switch_predicting())}
            {icon_button(Icon::Left, t("transport.back"), move || talk.back(true))}
            {icon_button(Icon::Right, t("present.next"), move || talk.forward(true))}
            {icon_button(Icon::Cross, t("present.leave"), move || talk.leave())}
        </div>
    }
    .into_any()
}

pub fn leave_full_screen() {
    if document().fullscreen_element().is_some() {
        document().exit_fullscreen();
    }
}

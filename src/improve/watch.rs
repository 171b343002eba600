//! One Improve, live, saved or recorded: the loop and its step beside the prompt, over the transport.

use std::sync::Arc;

use leptos::ev;
use leptos::prelude::*;
use reflexion_core::text::Message;
use reflexion_workbench::improve::Doing;

use super::address::Address;
use super::diagram::diagram;
use super::ending::ending;
use super::session::{Open, Session, models_and_day, provenance};
use super::split::split;
use super::{card, prompt, wish};
use crate::compare::Comparison;
use crate::router::Route;
use crate::widgets::*;
use crate::{focus, stage, t, t_count};

pub(super) fn watch(session: Session, open: Open, comparison: Comparison) -> AnyView {
    let Session { reel, state, doing, running, .. } = session;
    let keys = window_event_listener(ev::keydown, move |event| {
        if !event.is_composing() && stage::handle_key(reel, &event) {
            event.prevent_default();
        }
    });
    on_cleanup(move || keys.remove());
    // Start, Stop and Resume each go away when they are pressed.
    Effect::new(move || {
        running.track();
        request_animation_frame(focus::keep_in_view);
    });

    let (is_own, wishing) = (open.recorded.is_none(), RwSignal::new(None));
    let may_edit = Memo::new(move |_| {
        is_own && !running.get() && session.is_at_end.get() && !state.read().is_testing
    });
    let hand = wish::Hand { may_edit, wishing };
    let is_over = Memo::new(move |_| doing.get() == Some(Doing::End));
    let result =
        Memo::new(move |_| state.with(|it| it.ending().filter(|_| !it.is_testing).cloned()));
    let parts = Arc::new(open.plan.outlook.split.clone());
    let open = StoredValue::new(open);
    let ending = move || {
        let result = result.get()?;
        Some(untrack(|| ending(session, &open.get_value(), &result, comparison, hand)))
    };
    let step =
        move || (!is_over.get()).then(|| untrack(|| card::current(session, open.get_value())));

    view! {
        <div class="improve-body" class:over=is_over>
            <div class="improve-main">
                {head(session, &open.get_value())}
                {is_own.then(|| standing(session))}
                {move || (!is_over.get()).then(|| untrack(|| diagram(session)))}
                {split(parts, Some(session))}
                {step}
                {ending}
            </div>
            <div class="improve-side">
                {prompt::growing(session, &open.get_value().recipe, hand, is_own)}
                {card::history(session, open.get_value().recipe)}
            </div>
        </div>
        {stage::deck(reel, false.into(), buttons(session), None)}
        {move || wishing.get().map(|wish| untrack(|| wish::dialog(session, wish, wishing)))}
    }
    .into_any()
}

fn head(session: Session, Open { plan, recorded, .. }: &Open) -> AnyView {
    let label = recorded.map(|runs| provenance(plan, runs));
    let facts = models_and_day(plan);
    let source = move || match &label {
        Some(label) => label.clone(),
        None if session.running.get() => format!("{} · {facts}", t("source.live")),
        None => facts.clone(),
    };
    let spent = Memo::new(move |_| session.state.with(|it| [it.calls, it.max_calls, it.reused]));
    let calls = move || {
        let [calls, cap, reused] = spent.get();
        let calls = Message::new("improving.calls").with("calls", calls).with("cap", cap);
        let reused = (reused > 0).then(|| t_count("improving.reused", reused as usize));
        Vec::from_iter([calls.to_string()].into_iter().chain(reused)).join(" · ")
    };
    let away = match recorded {
        Some(_) => Address::New(None).link(t("improving.your-own")),
        None => view! { <a class="improve-link" href=Route::Compare.hash()>{t("nav.compare")}</a> }
            .into_any(),
    };
    view! {
        <div class="improve-head">
            <div><h2>{plan.title()}</h2><p class="hint">{source}</p></div>
            <label class="improve-calls hint">
                {calls}
                <progress max=move || spent.get()[1].max(1) value=move || spent.get()[0] />
            </label>
            {away}
            {button("quiet", None, t("action.export"), move || session.export())}
        </div>
    }
    .into_any()
}

/// Why it is waiting or has halted, whatever playback shows, and the way on.
fn standing(session: Session) -> AnyView {
    let Session { whole, running, trouble, streaming, .. } = session;
    let is_halted = Memo::new(move |_| !running.get() && !whole.read().is_finished());
    let said = move || {
        let whole = whole.read();
        let halt = is_halted.get().then(|| match &whole.pause {
            Some(cause) => Message::new("improving.paused").with_message("cause", cause.clone()),
            None => Message::new("improving.stopped"),
        });
        let wait = streaming.read().wait.clone().filter(|_| running.get()).map(stage::countdown);
        let unanswered = |(prompt, case): &&(usize, usize)| whole.mark(*prompt, *case).is_none();
        let count = whole.errors.keys().filter(unanswered).count();
        let errors = whole.last_error.clone().filter(|_| count > 0 && whole.pause.is_none());
        let errors = errors.map(|cause| {
            Message::new("improving.errors").with("count", count).with_message("cause", cause)
        });
        [trouble.get().or(halt), wait, errors].iter().flatten().map(Message::to_string).collect()
    };
    let resume = move || {
        button("primary", Some(Icon::Play), t("results.resume"), move || session.go_on(None))
    };
    view! {
        <div class="improve-standing">
            <div class="remarks" role="status">{list(said, |text| note("warn", text))}</div>
            {move || is_halted.get().then(resume)}
        </div>
    }
    .into_any()
}

fn buttons(session: Session) -> AnyView {
    let Session { reel, running, whole, is_at_end, .. } = session;
    let stop = move || button("stop", Some(Icon::Stop), t("action.stop"), move || session.stop());
    let is_ahead =
        Memo::new(move |_| !running.get() && whole.read().is_finished() && !is_at_end.get());
    let skip = move || {
        button("skip-ahead", None, t("improving.skip"), move || {
            reel.seek(f64::INFINITY);
            request_animation_frame(focus::keep_in_view);
        })
    };
    (move || running.get().then(stop), move || is_ahead.get().then(skip)).into_any()
}

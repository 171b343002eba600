//! Preparing for offline, and news of a new version.

use std::time::Duration;

use crate::browser::offline::{Cache, Phase, State};
use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::text::{self, Message};

use super::state::{App, app};
use super::t;
use super::widgets::{Icon, button, hint, icon_button, modal, note};

/// Until then the network is left to the rest of the page.
const CACHE_AFTER: Duration = Duration::from_secs(3);

type Opening = Shared<LocalBoxFuture<'static, Option<Cache>>>;

thread_local! {
    // The entry and the overlay have no parent in common but the page.
    static IS_OPEN: ArcRwSignal<bool> = ArcRwSignal::new(false);
    static STATE: ArcRwSignal<State> = ArcRwSignal::default();
    static CACHE: std::cell::RefCell<Option<Opening>> = const { std::cell::RefCell::new(None) };
}

/// Starts the cache if it is not started, and hands it to `work`.
fn with_cache(work: fn(&Cache)) {
    spawn_local(cache().map(move |cache| cache.iter().for_each(work)));
}

async fn cache() -> Option<Cache> {
    let tell = |state| STATE.with(|signal| signal.set(state));
    let open = || Cache::open(Box::new(tell)).boxed_local().shared();
    let cache = CACHE.with_borrow_mut(|slot| slot.get_or_insert_with(open).clone()).await;
    if cache.is_none() {
        CACHE.take();
        tell(State { phase: Phase::Failed, ..State::default() });
    }
    cache
}

/// An item of the header's menu.
pub fn entry() -> AnyView {
    button("entry", None, t("offline.title"), || IS_OPEN.with(|open| open.set(true)))
}

/// Mounted once, above every view.
pub fn overlay() -> AnyView {
    let app = app();
    // Whoever only scrolls past a course page has not asked for megabytes.
    if window().top().ok().flatten() == Some(window()) {
        set_timeout(|| with_cache(|_| {}), CACHE_AFTER);
    }
    let has_update = Memo::new(|_| STATE.with(|state| state.read().has_update));
    view! {
        {move || IS_OPEN.with(|open| open.get()).then(|| untrack(dialog))}
        <div role="status">{move || has_update.get().then(|| news(app))}</div>
    }
    .into_any()
}

/// Offers the new version, but never while something runs.
fn news(app: App) -> AnyView {
    let (dismissed, blocked) = (RwSignal::new(false), RwSignal::new(false));
    let reload = move || {
        spawn_local(async move {
            if let Some(cache) = cache().await {
                _ = blocked.try_set(!cache.update().await);
            }
        });
    };
    let banner = move || {
        view! {
            <div class="new-version">
                <p>{move || if blocked.get() { t("offline.other-tabs") } else { t("offline.update") }}</p>
                {button("", None, t("offline.reload"), reload)}
                {icon_button(Icon::Cross, t("action.dismiss"), move || dismissed.set(true))}
            </div>
        }
    };
    let is_busy = move || app.session.running.get() || app.comparison.running.get();
    (move || (!dismissed.get() && !is_busy()).then(banner)).into_any()
}

fn dialog() -> AnyView {
    with_cache(Cache::refresh);
    let state = RwSignal::from(STATE.with(ArcRwSignal::clone));
    let phase = Memo::new(move |_| state.read().phase);
    let close = || IS_OPEN.with(|open| open.set(false));
    let verdict = move || match phase.get() {
        Phase::Fetching => ().into_any(),
        Phase::Starting => note("quiet", t("offline.starting")),
        Phase::Partial => {
            let size = megabytes(state.read().total);
            note("quiet", Message::new("offline.partial").with("size", size).to_string())
        }
        Phase::Ready => note("good", t("offline.ready")),
        Phase::Failed => note("bad", t("offline.failed")),
        Phase::Full => note("bad", t("offline.full")),
        Phase::Insecure => note("warn", t("offline.insecure")),
        Phase::Unsupported => note("warn", t("offline.unsupported")),
        Phase::Displaced => note("warn", t("offline.displaced")),
    };
    let bytes = Signal::derive(move || (state.read().done, state.read().total));
    let bar = move || {
        (phase.get() == Phase::Fetching).then(|| progress(Message::new("offline.fetching"), bytes))
    };
    // It is one button throughout, so that it keeps the focus.
    let action = move || -> (String, fn()) {
        match phase.get() {
            Phase::Starting | Phase::Partial | Phase::Failed | Phase::Full => {
                (t("offline.download"), || with_cache(Cache::prepare))
            }
            Phase::Fetching => (t("offline.cancel"), || with_cache(Cache::cancel)),
            _ => (t("offline.done"), || IS_OPEN.with(|open| open.set(false))),
        }
    };
    let is_possible = move || !matches!(phase.get(), Phase::Insecure | Phase::Unsupported);
    let body = view! {
        <div class="dialog-body">
            <div role="status">{verdict}</div>
            {bar}
            {move || is_possible().then(|| hint(t("offline.models")))}
            <div class="actions">
                <button
                    type="button"
                    class:primary=move || phase.get() != Phase::Fetching
                    on:click=move |_| untrack(action).1()
                >
                    {move || action().0}
                </button>
            </div>
        </div>
    };
    modal("offline", t("offline.title"), close, body.into_any())
}

pub fn megabytes(bytes: f64) -> String {
    text::grouped((bytes / 1e6).round() as u64)
}

/// A bar under `label`, which is given the megabytes that are `done` and their `total`.
pub fn progress(label: Message, bytes: Signal<(f64, f64)>) -> AnyView {
    let label = move || {
        let (done, total) = bytes.get();
        label.clone().with("done", megabytes(done)).with("total", megabytes(total)).to_string()
    };
    view! {
        <label class="transfer">
            {label}
            <progress value=move || bytes.get().0 max=move || bytes.get().1.max(1.0) />
        </label>
    }
    .into_any()
}

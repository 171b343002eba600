//! Preparing for offline, and news of a new version.

use std::time::Duration;

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::text::Message;

use crate::browser::offline::{Cache, Phase, State};
use crate::later::{Frame, later};
use crate::t;
use crate::widgets::{Icon, button, hint, icon_button, megabytes, modal, note, progress};

/// Until then the network is left to the rest of the page.
const CACHE_AFTER: Duration = Duration::from_secs(3);

type Opening = Shared<LocalBoxFuture<'static, Option<Cache>>>;

#[derive(Clone, Copy)]
pub struct Offline {
    /// Whether the dialog is.
    pub is_open: RwSignal<bool>,
    state: RwSignal<State>,
    opening: StoredValue<Option<Opening>, LocalStorage>,
}

impl Offline {
    pub fn new() -> Self {
        Self {
            is_open: RwSignal::new(false),
            state: RwSignal::default(),
            opening: StoredValue::new_local(None),
        }
    }

    /// Starts the cache if it is not started, and hands it to `work`.
    fn with_cache(self, work: fn(&Cache)) {
        spawn_local(self.cache().map(move |cache| cache.iter().for_each(work)));
    }

    async fn cache(self) -> Option<Cache> {
        let tell = move |state| self.state.set(state);
        let open = || Cache::open(Box::new(tell)).boxed_local().shared();
        let opening = self.opening.write_value().get_or_insert_with(open).clone();
        let cache = opening.await;
        if cache.is_none() {
            self.opening.set_value(None);
            tell(State { phase: Phase::Failed, ..State::default() });
        }
        cache
    }
}

/// Mounted once, above every view.
pub fn overlay(offline: Offline, is_running: Signal<bool>) -> AnyView {
    // Whoever only scrolls past a course page has not asked for megabytes.
    if window().top().ok().flatten() == Some(window()) {
        set_timeout(move || offline.with_cache(|_| {}), CACHE_AFTER);
    }
    let frame = Frame::dialog(move || offline.is_open.set(false));
    let has_update = Memo::new(move |_| offline.state.read().has_update);
    view! {
        {move || offline.is_open.get().then(|| later!(dialog(offline: Offline), frame))}
        <div role="status">{move || has_update.get().then(|| news(offline, is_running))}</div>
    }
    .into_any()
}

/// Offers the new version, but never while something runs.
fn news(offline: Offline, is_running: Signal<bool>) -> AnyView {
    let (dismissed, blocked) = (RwSignal::new(false), RwSignal::new(false));
    let reload = move || {
        spawn_local(async move {
            if let Some(cache) = offline.cache().await {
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

    (move || (!dismissed.get() && !is_running.get()).then(banner)).into_any()
}

fn dialog(offline: Offline) -> AnyView {
    offline.with_cache(Cache::refresh);
    let state = offline.state;
    let phase = Memo::new(move |_| state.read().phase);
    let close = move || offline.is_open.set(false);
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
    let action = move || -> (String, fn(Offline)) {
        match phase.get() {
            Phase::Starting | Phase::Partial | Phase::Failed | Phase::Full => {
                (t("offline.download"), |it| it.with_cache(Cache::prepare))
            }
            Phase::Fetching => (t("offline.cancel"), |it| it.with_cache(Cache::cancel)),
            _ => (t("offline.done"), |it| it.is_open.set(false)),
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
                    on:click=move |_| untrack(action).1(offline)
                >
                    {move || action().0}
                </button>
            </div>
        </div>
    };
    modal("offline", t("offline.title"), close, body.into_any())
}

//! Choosing the interface's language, and drawing the page again in it.

use std::time::Duration;

use crate::browser::experiments;
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::language;
use reflexion_browser::page::PageClock;
use reflexion_core::Clock;
use reflexion_core::protocol::Command;
use reflexion_core::text::{Locale, Message};

use crate::state::{App, Route, app};
use crate::widgets::{Icon, Traces};
use crate::{learn, t};

/// Until then the network is left to the font and the first frames.
const REST_AFTER: Duration = Duration::from_secs(2);
const COMPOSING_POLL_MS: u32 = 100;

#[derive(Clone, Copy)]
pub struct Languages {
    app: App,
    pub shown: RwSignal<Locale>,
    /// The one that is being fetched.
    pub coming: RwSignal<Option<Locale>>,
    /// An input method is at work in some field.
    composing: StoredValue<bool>,
}

impl Languages {
    pub fn start() -> Self {
        let languages = Self {
            app: app(),
            shown: RwSignal::new(Locale::spoken()),
            coming: RwSignal::new(None),
            composing: StoredValue::new(false),
        };
        let composing = languages.composing;
        window_event_listener(ev::compositionstart, move |_| composing.set_value(true));
        window_event_listener(ev::compositionend, move |_| composing.set_value(false));
        fetch_rest_soon();
        if language::wanted() != Locale::spoken() {
            languages.change_to(language::wanted());
        }
        languages
    }

    /// A button for each language.
    pub fn choices(self) -> AnyView {
        let choice = move |locale: Locale| {
            let pressed = move || (self.shown.get() == locale).to_string();
            let choose = move |_| {
                language::remember(locale);
                self.change_to(locale);
            };
            view! {
                <button type="button" lang=locale.tag() aria-pressed=pressed on:click=choose>
                    {Icon::Tick.view()}
                    <span>{locale.own_name()}</span>
                </button>
            }
        };
        view! {
            <div class="languages" role="group" aria-label=t("language-menu.title")>
                {Locale::ALL.into_iter().map(choice).collect_view()}
            </div>
        }
        .into_any()
    }

    fn change_to(self, locale: Locale) {
        self.coming.set(Some(locale));
        spawn_local(async move {
            // English is there to fall back on, so it does not wait for the network.
            let came = locale.is_english() || language::load(locale).await;
            if came && self.app.route.get_untracked() == Route::Learn {
                learn::fetch_words(locale).await;
            }
            while self.composing.get_value() {
                PageClock.sleep(COMPOSING_POLL_MS).await;
            }
            if self.coming.get_untracked() != Some(locale) {
                return;
            }
            self.coming.set(None);
            let toast = self.app.notices.toast;
            toast.maybe_update(|toast| {
                toast.take_if(|it| it.message.code == "language-menu.unreachable").is_some()
            });
            if !came {
                let notice = Message::new("language-menu.unreachable");
                self.app.notices.error(notice.with("language", locale.own_name()));
            }
            let locale = if came { locale } else { Locale::English };
            if locale != Locale::spoken() {
                self.redraw(locale).await;
            }
        });
    }

    /// Only views are made anew. The recipe, the run and the experiment live in `App`.
    async fn redraw(self, locale: Locale) {
        let (app, traces) = (self.app, Traces::of_page());
        language::speak(locale);
        self.shown.set(locale);
        app.route.notify();
        app.connecting.notify();
        app.notices.toast.notify();
        app.notices.storage.notify();
        PageClock.sleep(0).await;
        traces.restore();
        reword_experiment(app).await;
    }
}

/// Its outline and its results are worded in the worker.
async fn reword_experiment(app: App) {
    let comparison = app.comparison;
    let Some(id) = comparison.id() else { return };
    comparison.look().await;
    let is_open = || comparison.id().as_ref() == Some(&id);
    if is_open()
        && let Ok(outline) = experiments::ask(Command::Outline(id.clone())).await
        && is_open()
    {
        let traces = Traces::of_page();
        comparison.outline.set(Some(outline));
        PageClock.sleep(0).await;
        traces.restore();
    }
}

/// The English that the opening screen does without is fetched at the first sign of the person, or
/// after a moment. Other languages fall back on it, and the worlds speak it.
fn fetch_rest_soon() {
    let asked = StoredValue::new(false);
    let fetch = move || {
        if !std::mem::replace(&mut asked.write_value(), true) {
            spawn_local(async move { _ = language::load(Locale::English).await });
        }
    };
    for sign in ["pointermove", "pointerdown", "keydown", "dragenter"] {
        window_event_listener_untyped(sign, move |_| fetch());
    }
    window_event_listener_untyped("online", move |_| {
        asked.set_value(false);
        fetch();
    });
    let ready = app().ready;
    Effect::new(move || {
        if ready.get() {
            set_timeout(fetch, REST_AFTER);
        }
    });
}

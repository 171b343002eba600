//! Choosing the interface's language, and drawing the page again in it.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::{PageClock, catalogue};
use reflexion_core::Clock;
use reflexion_core::protocol::Command;
use reflexion_core::text::{Locale, Message};

use crate::browser::language;
use crate::browser::workers::experiments;
use crate::state::{App, Route, app};
use crate::widgets::{Icon, Traces};
use crate::{learn, t};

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
            let came = catalogue::load(locale).await;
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

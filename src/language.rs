//! Choosing the interface's language, and drawing the page again in it.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::{PageClock, catalogue};
use reflexion_core::Clock;
use reflexion_core::text::{Locale, Message};

use crate::browser::language;
use crate::compare::Comparison;
use crate::connect::{Connector, connector};
use crate::later::later;
use crate::notices::{Notices, notices};
use crate::router::{Route, Router, router};
use crate::widgets::{Icon, Traces};
use crate::{learn, t};

const COMPOSING_POLL_MS: u32 = 100;

#[derive(Clone, Copy)]
pub struct Languages {
    pub shown: RwSignal<Locale>,
    /// The one that is being fetched.
    pub coming: RwSignal<Option<Locale>>,
    /// An input method is at work in some field.
    composing: StoredValue<bool>,
    comparison: Comparison,
    connector: Connector,
    notices: Notices,
    router: Router,
}

impl Languages {
    pub fn start(comparison: Comparison) -> Self {
        let languages = Self {
            shown: RwSignal::new(Locale::spoken()),
            coming: RwSignal::new(None),
            composing: StoredValue::new(false),
            comparison,
            connector: connector(),
            notices: notices(),
            router: router(),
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
            if came && self.router.is_at(Route::Learn) {
                learn::fetch_words(locale).await;
            }
            while self.composing.get_value() {
                PageClock.sleep(COMPOSING_POLL_MS).await;
            }
            if self.coming.get_untracked() != Some(locale) {
                return;
            }
            self.coming.set(None);
            let toast = self.notices.toast;
            toast.maybe_update(|toast| {
                toast.take_if(|it| it.message.code == "language-menu.unreachable").is_some()
            });
            if !came {
                let notice = Message::new("language-menu.unreachable");
                self.notices.error(notice.with("language", locale.own_name()));
            }
            let locale = if came { locale } else { Locale::English };
            if locale != Locale::spoken() {
                self.redraw(locale).await;
            }
        });
    }

    /// Only views are made anew. The recipe, the run and the experiment outlive them.
    async fn redraw(self, locale: Locale) {
        let traces = Traces::of_page();
        language::speak(locale);
        self.shown.set(locale);
        self.router.route.notify();
        self.connector.redraw();
        self.notices.redraw();
        PageClock.sleep(0).await;
        traces.restore();
        let comparison = self.comparison;
        // Without Compare's code there are no results to reword.
        _ = later!(async Comparison::reword(comparison: Comparison) -> ()).await;
    }
}

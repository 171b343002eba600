//! How phones will get to the page, and to the relay.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::text::Message;

use crate::browser::share;
use crate::browser::storage::settings::Scope;
use crate::room::relay::{self, Site};
use crate::t;
use crate::widgets::{fold, hint, labelled, loaded, note, select};

const BROKER: &str = "room.broker";
/// A browser does not tell when one network takes the place of another.
const ASK_AGAIN: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
pub struct Reach {
    pub site: LocalResource<Result<Site, Message>>,
    broker: RwSignal<String>,
    /// Which of the site's addresses the teacher has picked, if any.
    page: RwSignal<Option<String>>,
}

impl Reach {
    pub fn new() -> Self {
        let broker = RwSignal::new(Scope::Device.get(BROKER).unwrap_or_default());
        Self { site: LocalResource::new(relay::site), broker, page: RwSignal::new(None) }
    }

    /// The broker's address, which is empty for the site's own relay, and the page's.
    pub fn read(self, site: Site) -> Result<(String, String), Message> {
        let broker = match self.broker.read_untracked().trim() {
            "" if site.has_relay => String::new(),
            "" => return Err(Message::new("teacher.broker-needed")),
            typed => relay::read_address(typed)?,
        };
        Scope::Device.set(BROKER, Some(&*broker).filter(|it| !it.is_empty()));
        let here = || {
            let location = window().location();
            [location.origin(), location.pathname()].map(Result::unwrap_or_default).concat()
        };
        let page = self.page.get_untracked().or(site.pages.into_iter().next());
        Ok((broker, page.unwrap_or_else(here)))
    }

    pub fn view(self) -> AnyView {
        let draw = move |site: Site| {
            let broker = match site.has_relay {
                true => {
                    let is_used = !self.broker.read_untracked().is_empty();
                    fold(
                        t("teacher.other-broker"),
                        is_used.into(),
                        self.field(t("teacher.broker-own")),
                    )
                }
                false => self.field(t("teacher.broker-static")),
            };
            (self.address(site), broker).into_any()
        };
        loaded(self.site, || hint(t("action.loading")), draw)
    }

    fn address(self, Site { has_relay, pages }: Site) -> AnyView {
        match &*pages {
            [] => out_of_reach(has_relay),
            [only] => note("good", Message::new("teacher.page-at").with("page", only).to_string()),
            [first, ..] => {
                let first = first.clone();
                let chosen = Signal::derive(move || self.page.get().unwrap_or(first.clone()));
                let options = pages.iter().map(|page| (page.clone(), page.clone())).collect();
                let choose = move |page| self.page.set(Some(page));
                labelled("", t("teacher.page-choice"), |id| select(id, options, chosen, choose))
            }
        }
    }

    fn field(self, about: String) -> AnyView {
        let typed = move |event| self.broker.set(event_target_value(&event));
        let input = labelled("", t("teacher.broker"), |id| {
            view! {
                <input
                    id=id
                    type="text"
                    inputmode="url"
                    autocapitalize="none"
                    autocomplete="off"
                    spellcheck="false"
                    placeholder="wss://broker.example.com:8084/mqtt"
                    prop:value=self.broker.get_untracked()
                    on:input=typed
                />
            }
            .into_any()
        });
        let caution = move || {
            let address = relay::read_address(&self.broker.read()).ok()?;
            Some(note("warn", relay::caution(&address)?.to_string()))
        };
        (input, hint(about), caution).into_any()
    }
}

/// Says that only this computer can open the page, and how to change that.
fn out_of_reach(is_own_server: bool) -> AnyView {
    let remedy = match is_own_server {
        true => view! { <p class="hint">{t("teacher.loopback-own")}" "<code>"npm start -- --host"</code></p> }.into_any(),
        false => hint(t("teacher.loopback-static")),
    };
    view! { <div class="out-of-reach">{note("warn", t("teacher.loopback"))}{remedy}</div> }
        .into_any()
}

/// The room's link, at an address that this computer has now: it may have gone to another network,
/// or its server may have been started again with `--host`.
pub fn present_link(invitation: RwSignal<Option<String>>) -> Memo<Option<String>> {
    let pages = RwSignal::new(Vec::<String>::new());
    let ask = move || {
        spawn_local(async move {
            let found = relay::site().await.unwrap_or_default().pages;
            if !found.is_empty() {
                pages.try_set(found);
            }
        });
    };
    if share::is_local() {
        ask();
        let timer = set_interval_with_handle(ask, ASK_AGAIN).ok();
        on_cleanup(move || timer.into_iter().for_each(|timer| timer.clear()));
    }
    Memo::new(move |_| {
        let (link, pages) = (invitation.get()?, pages.read());
        let (page, fragment) = link.split_at(link.find('#')?);
        let present = pages.iter().find(|it| *it == page).or(pages.first());
        Some(format!("{}{fragment}", present.map_or(page, String::as_str)))
    })
}

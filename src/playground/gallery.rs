//! The examples as cards, in groups by what their recordings show.

use leptos::prelude::*;
use reflexion_core::text::Message;

use super::handle::Playground;
use crate::browser::examples::{self, Entry};
use crate::router::{Route, router};
use crate::t;
use crate::widgets::{Icon, hint, loaded, modal};

#[derive(Clone, Copy, PartialEq)]
enum Group {
    Works,
    Fails,
    Ties,
    /// The paper's own runs, and any example that does not say what it shows.
    More,
}

impl Group {
    const ALL: [Self; 4] = [Self::Works, Self::Fails, Self::Ties, Self::More];

    fn of(entry: &Entry) -> Self {
        match entry.shows.as_str() {
            "recovery" => Self::Works,
            "failure" | "false-pass" => Self::Fails,
            "tie" => Self::Ties,
            _ => Self::More,
        }
    }

    fn title(self) -> String {
        match self {
            Self::Works => t("gallery.works"),
            Self::Fails => t("gallery.fails"),
            Self::Ties => t("gallery.ties"),
            Self::More => t("gallery.more"),
        }
    }
}

pub fn gallery(playground: Playground, is_open: RwSignal<bool>) -> AnyView {
    let router = router();
    let example = move |entry: &Entry| {
        let id = entry.id.clone();
        let play = move || {
            is_open.set(false);
            playground.play_example(id.clone());
        };
        card(entry.title.clone(), entry.blurb.clone(), outcomes(entry), Box::new(play))
    };
    let paper = move || {
        let open = Box::new(move || router.go_to(Route::Paper));
        card(t("paper.title"), t("paper.blurb"), ().into_any(), open)
    };
    let groups = move |entries: Vec<Entry>| {
        let section = |group: Group| {
            let members = entries.iter().filter(|entry| Group::of(entry) == group).map(example);
            let cards: Vec<_> = members.chain((group == Group::More).then(paper)).collect();
            let count = cards.len();
            (count > 0).then(|| {
                view! {
                    <section style=("--count", count.to_string())>
                        <h3>{group.title()}</h3>
                        <ul>{cards}</ul>
                    </section>
                }
            })
        };
        view! { <div class="shelves">{Group::ALL.map(section)}</div> }.into_any()
    };
    let index = LocalResource::new(|| examples::index("examples"));
    let body = view! {
        <div class="dialog-body">
            {hint(t("gallery.intro"))}
            {loaded(index, || hint(t("action.loading")), groups)}
        </div>
    };
    modal("gallery", t("examples.title"), move || _ = is_open.try_set(false), body.into_any())
}

fn card(title: String, blurb: String, outcomes: AnyView, press: Box<dyn Fn()>) -> AnyView {
    view! {
        <li>
            <button type="button" class="entry" on:click=move |_| press()>
                <strong>{title}</strong>
                <span class="hint">{blurb}</span>
                {outcomes}
            </button>
        </li>
    }
    .into_any()
}

/// A mark for each trial of the recording, and of plain retry beside it.
fn outcomes(entry: &Entry) -> AnyView {
    let row = |name: String, passes: &[bool], is_false_pass: bool| {
        let mark = |(at, passed): (usize, &bool)| {
            let (tone, icon, outcome) = match passed {
                true if is_false_pass => ("bad", Icon::Hidden, t("outcome.false-pass")),
                true => ("good", Icon::Tick, t("outcome.passed")),
                false => ("bad", Icon::Cross, t("outcome.failed")),
            };
            let said = format!("{}: {outcome}", Message::new("trial.title").with("trial", at + 1));
            view! { <span class=format!("badge {tone}") role="img" aria-label=said.clone() title=said.clone()>{icon.view()}</span> }
        };
        let marks = passes.iter().enumerate().map(mark).collect_view();
        (!passes.is_empty())
            .then(|| view! { <span>{name}</span><span class="marks">{marks}</span> })
    };
    let own = row(t("gallery.loop"), &entry.passes, entry.shows == "false-pass");
    let retry = row(t("strategy.retry"), &entry.retry_passes, false);
    view! { <span class="outcomes">{own}{retry}</span> }.into_any()
}

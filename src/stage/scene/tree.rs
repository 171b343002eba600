//! The tree of attempts as it grows, with the path to the one in hand.

use leptos::prelude::*;
use reflexion_core::record::tree::{self, Node};
use reflexion_core::text::{self, Message};
use reflexion_workbench::playback::{self, Standing};

use crate::stage::figures;
use crate::stage::handle::Stage;
use crate::widgets::{hint, list};
use crate::{t, t_count};

#[derive(Clone, Copy)]
struct Drawing {
    nodes: Memo<Vec<Node>>,
    places: Memo<Vec<(f64, u32)>>,
    /// From the root to the attempt under way, or to the one that was chosen.
    path: Memo<Vec<u32>>,
}

impl Drawing {
    fn place(self, number: u32) -> (f64, u32) {
        self.places.read().get(number as usize - 1).copied().unwrap_or_default()
    }
}

pub(super) fn tree(stage: Stage) -> AnyView {
    let state = stage.player.state;
    let nodes = Memo::new(move |_| tree::nodes(&state.read().trials));
    let places = Memo::new(move |_| playback::tree_layout(&nodes.read()));
    let path = Memo::new(move |_| {
        let state = state.read();
        let tip = state.chosen.unwrap_or(state.trials.len() as u32);
        tree::lineage(&state.trials, Some(tip)).iter().map(|trial| trial.number).collect::<Vec<_>>()
    });
    let drawing = Drawing { nodes, places, path };
    let size = move || {
        places
            .read()
            .iter()
            .fold((1.0f64, 1), |(x, y), place| (x.max(place.0 + 1.0), y.max(place.1 + 1)))
    };
    let branch = move |on_path: bool| {
        let nodes = nodes.read();
        let edges = nodes
            .iter()
            .filter(|node| path.read().contains(&node.number) == on_path)
            .filter_map(|node| {
                let ((from, row), (to, _)) =
                    (drawing.place(node.parent?), drawing.place(node.number));
                Some(format!("M{from} {row}.3c0 .35 {across} .1 {across} .45", across = to - from))
            });
        edges.collect::<String>()
    };
    let legend =
        move || if state.read().chosen.is_some() { t("tree.chosen-path") } else { t("tree.path") };
    let numbers = move || (1..=nodes.read().len() as u32).collect();
    view! {
        <section class="card tree-card" aria-label=t("tree.title")>
            <div class="scene-head"><h3>{t("tree.title")}</h3><span class="tree-key">{move || hint(legend())}</span></div>
            <div class="tree-window">
                <div class="tree" style=("--columns", move || size().0.to_string()) style=("--rows", move || size().1.to_string())>
                    <svg aria-hidden="true" preserveAspectRatio="none" viewBox=move || format!("-.5 -.5 {} {}", size().0, size().1)>
                        <path d=move || branch(false) />
                        <path class="on-path" d=move || branch(true) />
                    </svg>
                    {list(numbers, move |number| node(stage, drawing, number))}
                </div>
            </div>
        </section>
    }
    .into_any()
}

fn node(stage: Stage, drawing: Drawing, number: u32) -> AnyView {
    let watcher = stage.watcher;
    let node = watcher.watch(move || drawing.nodes.read().get(number as usize - 1).copied());
    let place = watcher.watch(move || drawing.place(number));
    let on_path = watcher.watch(move || drawing.path.read().contains(&number));
    let told = watcher.watch(move || {
        let state = stage.player.state.read();
        let trial = state.trial(number)?;
        Some((stage.standing(false, trial)?, figures::score(trial)))
    });
    let element = NodeRef::<leptos::html::Button>::new();
    // A tree that outgrows its window keeps its newest node in sight.
    Effect::new(move || {
        if let Some(node) = element.get() {
            request_animation_frame(move || {
                let Ok(Some(window)) = node.closest(".tree-window") else { return };
                window.set_scroll_left(node.offset_left() - window.client_width() / 2);
                window.set_scroll_top(node.offset_top() - window.client_height() / 2);
            });
        }
    });
    let show_card = move |_| {
        let stage = element.get_untracked().and_then(|node| node.closest(".stage").ok()?);
        let own = format!(".trial[data-number='{number}']:not(.aside > *)");
        stage
            .and_then(|stage| stage.query_selector(&own).ok()?)
            .inspect(|it| it.scroll_into_view());
    };
    let facts = move || {
        let node = node.get()?;
        let (standing, score) = told.get().unwrap_or((Standing::Failed, None));
        let (_, icon, name) = figures::look(standing);
        let is_false = standing == Standing::FalsePass;
        let score = if is_false { name } else { score.unwrap_or("–".to_owned()) };
        let icon = (standing != Standing::Failed && !is_false).then(|| icon.view());
        let mean = Message::new("tree.mean").with("mean", text::hundredths(node.value()));
        Some(view! {
            <b>{icon}{score}</b>
            <span>{t_count("tree.visits", node.visits as usize)}</span>
            <span>{(node.visits > 0 && !is_false).then(|| mean.to_string())}</span>
        })
    };
    view! {
        <button
            type="button"
            class="tree-node"
            node_ref=element
            class:on-path=on_path
            class:good=move || matches!(told.get(), Some((Standing::Passed, _)))
            style=("--column", move || place.get().0.to_string())
            style=("--row", move || place.get().1.to_string())
            on:click=show_card
        >
            <span class="unseen">{Message::new("trial.title").with("trial", number).to_string()}": "</span>
            <i aria-hidden="true">{number}</i>
            {facts}
        </button>
    }
    .into_any()
}

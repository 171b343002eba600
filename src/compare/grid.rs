//! Cases by strategies. Only the rows in sight exist, so 20,000 scroll as 20 do.

use leptos::html;
use leptos::prelude::*;
use reflexion_core::experiment::view::{Filter, Mark, Outline, Snapshot};
use reflexion_core::recipe::Named;
use reflexion_core::text::{self, Message};

use super::comparison::Comparison;
use crate::t;
use crate::widgets::{Icon, badge, hint, list};

/// In pixels. `style/compare.css` has the same.
const ROW: usize = 40;
/// Enough for the tallest grid, with some above and below for a quick scroll.
const DRAWN: usize = 32;
const ABOVE: usize = 8;

/// `open` is given the run whose mark is pressed.
pub fn grid(comparison: Comparison, outline: Outline, open: Callback<usize>) -> AnyView {
    let open = Callback::new(move |run| {
        comparison.visited.set_value(Some(run));
        open.run(run);
    });
    let total = outline.cases.len();
    let (arms, repeats) = (outline.arms.len(), outline.repeats);
    let heads =
        outline.arms.iter().map(|name| view! { <span role="columnheader">{name.clone()}</span> });
    let heads = heads.collect_view();
    let outline = StoredValue::new(outline);
    let matching = move |filter: Option<Filter>| -> Vec<usize> {
        let snapshot = comparison.snapshot.read();
        (0..total)
            .filter(|case| filter.is_none_or(|filter| snapshot.holds(*case, filter)))
            .collect()
    };
    let cases = Memo::new(move |_| matching(comparison.filter.get()));
    let (frame, top) = (NodeRef::<html::Div>::new(), RwSignal::new(0usize));
    let first = Memo::new(move |_| (top.get() / ROW).min(cases.read().len()).saturating_sub(ABOVE));
    let rows =
        move || cases.read().iter().copied().enumerate().skip(first.get()).take(DRAWN).collect();

    let chip = move |filter: Option<Filter>| {
        let count = Memo::new(move |_| matching(filter).len() as u64);
        let name =
            filter.map_or_else(|| t("filter.all"), |one| t(&format!("filter.{}", one.name())));
        let choose = move || {
            comparison.filter.set(filter);
            frame.get_untracked().inspect(|frame| frame.set_scroll_top(0));
        };
        let pressed = move || comparison.filter.get() == filter;
        let label = move || format!("{name} {}", text::grouped(count.get()));
        view! { <button type="button" aria-pressed=move || pressed().to_string() on:click=move |_| choose()>{label}</button> }
    };
    let filters = Filter::ALL.iter().copied().filter(|one| *one != Filter::Steered).map(Some);
    let come_back = move || {
        let (frame, run) = (frame.get()?, comparison.visited.write_value().take()?);
        let at = cases.read_untracked().iter().position(|case| *case == run / (arms * repeats))?;
        request_animation_frame(move || {
            frame.set_scroll_top((at.saturating_sub(3) * ROW) as i32);
            frame.scroll_into_view_with_bool(false);
        });
        Some(())
    };
    Effect::new(move || _ = come_back());

    view! {
        <section class="card sheet">
            <div class="results-head">
                <h3>{t("grid.title")}</h3>
                <div class="chips" role="group" aria-label=t("grid.filter")>{[None].into_iter().chain(filters).map(chip).collect_view()}</div>
            </div>
            <div
                class="grid"
                node_ref=frame
                role="table"
                tabindex="0"
                aria-label=t("grid.title")
                aria-rowcount=move || cases.read().len() + 1
                style=("--arms", arms.to_string())
                style=("--repeats", repeats.to_string())
                on:scroll=move |_| _ = frame.get_untracked().map(|frame| top.set(frame.scroll_top().max(0) as usize))
            >
                <div role="row" class="heads" aria-rowindex="1"><span role="columnheader">{t("column.case")}</span>{heads}</div>
                <div role="rowgroup" style=("--rows", move || cases.read().len().to_string())>
                    {list(rows, move |(at, case)| row(comparison.snapshot, open, outline, at, case))}
                </div>
            </div>
            {move || hint(if cases.read().is_empty() { t("grid.no-match") } else { t("grid.hint") })}
        </section>
    }
    .into_any()
}

fn row(
    snapshot: RwSignal<Snapshot>,
    open: Callback<usize>,
    outline: StoredValue<Outline>,
    at: usize,
    case: usize,
) -> AnyView {
    let outline = outline.read_value();
    let (arms, repeats, label) = (outline.arms.len(), outline.repeats, &outline.cases[case]);
    let cell = |(arm, name): (usize, &String)| {
        let runs = (0..repeats).map(|repeat| {
            mark(snapshot, open, (case * repeats + repeat) * arms + arm, case, name.clone())
        });
        view! { <span role="cell">{runs.collect_view()}</span> }
    };
    let steered = Memo::new(move |_| snapshot.read().holds(case, Filter::Steered));
    view! {
        <div role="row" aria-rowindex=at + 2 style=("--at", at.to_string())>
            <span role="rowheader" title=label.clone()>
                <i>{case + 1}</i>
                <span>{label.clone()}</span>
                {move || steered.get().then(|| badge("warn", None, t("filter.steered")))}
            </span>
            {outline.arms.iter().enumerate().map(cell).collect_view()}
        </div>
    }
    .into_any()
}

fn mark(
    snapshot: RwSignal<Snapshot>,
    open: Callback<usize>,
    run: usize,
    case: usize,
    arm: String,
) -> AnyView {
    let standing = Memo::new(move |_| snapshot.read().mark(run));
    let draw = move || {
        let (mark, trials) = standing.get();
        let icon = match mark {
            Mark::Waiting | Mark::Begun => Icon::Dots,
            Mark::Solved => Icon::Tick,
            Mark::Unsolved => Icon::Cross,
            Mark::FalsePass => Icon::Hidden,
            Mark::Error => Icon::Warning,
        };
        let name =
            if trials > 0 { Message::new("grid.run") } else { Message::new("grid.unfinished") };
        let name = name.with("case", case + 1).with("arm", &arm).with("count", trials);
        let name = name.with("mark", t(&format!("mark.{}", mark.name()))).to_string();
        view! {
            <button
                type="button"
                class=format!("mark-{}", mark.name())
                aria-label=name.clone()
                title=name
                disabled=mark == Mark::Waiting
                on:click=move |_| open.run(run)
            >
                {icon.view()}
                {(trials > 0).then_some(trials)}
            </button>
        }
    };
    draw.into_any()
}

//! The versions of the task on show, and two of them side by side. The worker scores and words them.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::experiment::versions::{CHANGES, Overview, Query, Row, Sides};
use reflexion_core::protocol::Command;
use reflexion_core::text::{self, Message};

use super::comparison::Comparison;
use super::markup::markup;
use crate::browser::storage::bin::{self, Kind};
use crate::browser::workers::experiments;
use crate::widgets::*;
use crate::{code, t, t_count};

/// `id` is that of the experiment on show.
pub fn versions(comparison: Comparison, id: String) -> AnyView {
    let (query, progress) = (RwSignal::new(Query::default()), comparison.progress());
    let binned = Memo::new(move |_| {
        comparison.notices.library_version.track();
        experiments::binned()
    });
    let resource = LocalResource::new(move || {
        let (id, asked) = (id.clone(), progress.get());
        let query = Query { binned: binned.get(), ..query.get() };
        async move { (asked, experiments::ask::<Overview>(Command::Versions(id, query)).await) }
    });
    let answer = latest(resource);
    let overview = Memo::new(move |_| answer.get().and_then(|it| it.1.ok()).unwrap_or_default());
    let trouble = move || {
        // Another experiment has been opened, and is about to take this one's place.
        let cause = answer.get()?.1.err().filter(|cause| cause.code != "compare.gone")?;
        Some(failure(&cause, move || resource.refetch()))
    };
    let is_behind = move || answer.read().as_ref().is_none_or(|it| it.0 != progress.get());
    let keys = move || {
        let overview = overview.read();
        overview.rows.iter().rev().map(|it| (it.name.clone(), it.is_shown)).collect()
    };
    let about = move || match overview.read().rows.len() {
        _ if answer.read().is_none() => t("versions.scoring"),
        0 | 1 => t("versions.alone"),
        _ => t("versions.same-marking"),
    };
    let unreadable = move || {
        let count = overview.read().unreadable;
        (count > 0).then(|| note("warn", t_count("versions.unreadable", count)))
    };
    let has_sides = Memo::new(move |_| overview.read().sides.is_some());
    let is_busy = move || comparison.running.get() || comparison.loading.get();
    view! {
        <section class="card sheet versions" aria-label=t("versions.title") aria-busy=move || is_behind().then_some("true")>
            <div class="versions-head"><h3>{t("versions.title")}</h3><p class="hint">{about}</p></div>
            {trouble}
            {unreadable}
            <ul class="version-rows">{list(keys, move |key| row(comparison, overview, key, Signal::derive(is_busy)))}</ul>
            {move || has_sides.get().then(|| untrack(|| sides(overview, query)))}
        </section>
    }
    .into_any()
}

fn named(name: &str) -> String {
    Message::new("versions.name").with("name", name).to_string()
}

/// It stays while its score changes, and so keeps the keyboard and its dialog.
fn row(
    comparison: Comparison,
    overview: Memo<Overview>,
    (name, is_shown): (String, bool),
    is_busy: Signal<bool>,
) -> AnyView {
    let title = named(&name);
    let delete = Message::new("versions.delete").with("name", &name).to_string();
    let row = Memo::new(move |_| overview.read().rows.iter().find(|it| it.name == name).cloned());
    let part = move |read: fn(Row) -> String| move || row.get().map(read);
    let recipe = move || {
        let (document, model) = row.get_untracked().map(|it| (it.recipe, it.model)).unzip();
        let mut document = document.unwrap_or_default();
        if let Some((_, cases)) = &*comparison.basis.read_untracked() {
            document["cases"] = cases.clone().into();
        }
        code::Subject { document, model }
    };
    let others = move || {
        let go_back = move || _ = row.get_untracked().map(|it| comparison.go_back(it));
        let discard = move || _ = row.get_untracked().map(|it| discard(comparison, it));
        view! {
            <fieldset disabled=is_busy>
                {button("", None, t("versions.go-to"), go_back)}
                {icon_button(Icon::Bin, delete, discard)}
            </fieldset>
        }
    };
    view! {
        <li aria-label=title.clone() aria-current=is_shown.then_some("true")>
            <strong>{title.clone()}</strong>
            <p class="version-score"><b>{part(|it| it.rate)}</b>" "<span>{part(|it| it.solved)}</span></p>
            <p class="hint version-cost">{part(|it| it.cost)}</p>
            <div class="version-actions">
                {is_shown.then(|| badge("quiet", None, t("versions.shown")))}
                {(!is_shown).then(others)}
                {code::button(recipe)}
            </div>
            <p class="hint version-gist">{part(|it| it.gist)}</p>
            <p class="hint version-remark">{part(|it| it.remark)}</p>
        </li>
    }
    .into_any()
}

fn discard(comparison: Comparison, Row { name, ids, .. }: Row) {
    let notices = comparison.notices;
    let title = comparison.outline.read_untracked().as_ref().map(|it| it.title.clone());
    spawn_local(async move {
        for id in &ids {
            if experiments::Lock::is_running(id).await {
                return notices.error(Message::new("library.experiment-running"));
            }
        }
        let title = format!("{} · {}", named(&name), title.unwrap_or_default());
        let Some(item) = bin::put(Kind::Experiment, ids, &title) else { return };
        notices.library_changed();
        notices.offer_undo(Message::new("bin.moved"), move || {
            bin::restore(&item);
            notices.withdraw_undo();
            notices.library_changed();
        });
    });
}

fn sides(overview: Memo<Overview>, query: RwSignal<Query>) -> AnyView {
    let sides = Memo::new(move |_| overview.read().sides.clone());
    let part = move |read: fn(Sides) -> String| move || sides.get().map(read);
    let names =
        Memo::new(move |_| Vec::from_iter(overview.read().rows.iter().map(|it| it.name.clone())));
    let choice = move |side: usize, label: String| {
        let chosen =
            Signal::derive(move || sides.get().map(|it| it.pair[side].clone()).unwrap_or_default());
        let choose = move |name: String| {
            let Some(Sides { pair, .. }) = sides.get_untracked() else { return };
            let mut pair = query.get_untracked().pair.unwrap_or(pair);
            // To choose the other side's is to have them change places.
            if pair[1 - side] == name {
                pair.swap(0, 1);
            }
            pair[side] = name;
            query.set(Query { pair: Some(pair), ..Query::default() });
        };
        let options = names.get().into_iter().map(|name| (name.clone(), named(&name))).collect();
        labelled("row", label, |id| select(id, options, chosen, choose))
    };
    let choices = move || (choice(0, t("versions.before")), choice(1, t("versions.after")));
    let window =
        Memo::new(move |_| sides.read().as_ref().map_or((0, 0), |it| (it.from, it.longest)));
    let has_pages = Memo::new(move |_| window.get().1 > CHANGES);
    view! {
        <div class="sides" role="group" aria-label=t("versions.sides")>
            <div class="sides-head">
                <p class="finding">{part(|it| it.sentence)}</p>
                <div class="sides-choice">{choices}</div>
            </div>
            <p class="hint">{part(|it| it.caveats)}</p>
            {markup(Memo::new(move |_| sides.get().map(|it| it.details).unwrap_or_default()))}
            {move || has_pages.get().then(|| pager(window, query))}
        </div>
    }
    .into_any()
}

/// `window` is where the lists start, and the length of the longer.
fn pager(window: Memo<(usize, usize)>, query: RwSignal<Query>) -> AnyView {
    let position = move || {
        let (from, longest) = window.get();
        let [first, last, total] =
            [from + 1, longest.min(from + CHANGES), longest].map(|it| text::grouped(it as u64));
        let position = Message::new("failures.position").with("first", first).with("last", last);
        position.with("total", total).to_string()
    };
    let turn = move |by: isize| {
        let (from, longest) = window.get_untracked();
        let pages = longest.div_ceil(CHANGES).max(1);
        query.write().from = (from / CHANGES + pages).saturating_add_signed(by) % pages * CHANGES;
    };
    view! {
        <div class="failure-pager">
            <p class="hint" aria-live="polite">{position}</p>
            {icon_button(Icon::Left, t("versions.previous"), move || turn(-1))}
            {icon_button(Icon::Right, t("versions.next"), move || turn(1))}
        </div>
    }
    .into_any()
}

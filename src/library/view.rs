//! The lists of runs, experiments and drafts, above the notebook and the bin.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::experiment::view;
use reflexion_core::recipe::{Named, Recipe};
use reflexion_core::text::Message;
use reflexion_workbench::files::stored::{Draft, Listing};
use web_sys::File;

use super::bin::Bin;
use super::binned::binned;
use super::improved::improved;
use super::notebook::notebook;
use super::when::when;
use crate::browser::storage::bin::Kind;
use crate::browser::storage::library::{self, Contents};
use crate::browser::workers::experiments::Lock;
use crate::compare::Comparison;
use crate::notices::notices;
use crate::playground::{Playground, export_draft, export_run};
use crate::router::{Route, router};
use crate::stage::{Origin, outcome_badge};
use crate::widgets::{Icon, button, fold, hint, icon_button, import_button, loaded, note};
use crate::{t, t_count};

/// Rows drawn at first, and added by each "Show more".
const PAGE: usize = 50;

pub fn view(
    playground: Playground,
    comparison: Comparison,
    import: Callback<Vec<File>>,
) -> AnyView {
    let (notices, router, bin) = (notices(), router(), Bin::new(playground.editor));
    let contents = LocalResource::new(move || {
        notices.library_version.track();
        library::contents()
    });
    // Where room has to be made, the bin comes first.
    let is_full = Memo::new(move |_| {
        notices.storage.track();
        notices.is_storage_full()
    });
    let lists = move |Contents { drafts, runs, experiments, unreadable }| {
        view! {
            {(unreadable > 0).then(|| note("warn", t_count("library.unreadable", unreadable)))}
            {section(t("library.runs"), t("library.no-runs"), runs, move |run| run_row(playground, bin, run))}
            {section(t("library.experiments"), t("library.no-experiments"), by_task(experiments), move |it| task_rows(comparison, bin, it))}
            {improved(bin)}
            {section(t("library.drafts"), t("library.no-drafts"), drafts, move |draft| draft_row(playground, bin, draft))}
        }
        .into_any()
    };

    view! {
        <main class="library">
            <div class="library-head">
                <div><h2>{t("nav.library")}</h2>{hint(t("library.intro"))}</div>
                {button("", None, t("teacher.title"), move || router.go_to(Route::Room))}
                {button("", None, t("class.title"), move || router.go_to(Route::Class))}
                {import_button("", t("action.import"), import)}
                {button("primary", Some(Icon::Plus), t("action.new"), move || playground.open_blank())}
            </div>
            {move || is_full.get().then(|| binned(bin))}
            {loaded(contents, || ().into_any(), lists)}
            {notebook(bin)}
            {move || (!is_full.get()).then(|| binned(bin))}
        </main>
    }
    .into_any()
}

pub(super) fn section<T: Clone + Send + Sync + 'static>(
    title: String,
    empty: String,
    items: Vec<T>,
    row: impl Fn(T) -> AnyView + Send + 'static,
) -> AnyView {
    let (shown, total) = (RwSignal::new(PAGE), items.len());
    let rows = move || items.iter().take(shown.get()).cloned().map(&row).collect_view();
    let more = move || button("", None, t("action.more"), move || *shown.write() += PAGE);
    view! {
        <section aria-label=title.clone()>
            <h3>{title.clone()}</h3>
            {(total == 0).then(|| view! { <p class="empty">{empty}</p> })}
            <ul>{rows}</ul>
            {move || (shown.get() < total).then(more)}
        </section>
    }
    .into_any()
}

fn run_row(playground: Playground, bin: Bin, run: Listing) -> AnyView {
    let notices = notices();
    let strategy = t(&format!("strategy.{}", run.strategy.name()));
    let kind = match run.retry_of {
        Some(_) => t("library.retry"),
        None if run.forked => t("library.fork"),
        None => String::new(),
    };
    let facts =
        vec![kind, strategy, run.models, t_count("library.trials", run.trials), when(&run.created)];
    let (id, title) = (StoredValue::new(run.id), run.title.clone());
    let delete = move || {
        let id = id.get_value();
        let mut sessions = playground.sessions().into_iter();
        if let Some(session) = sessions.find(|session| session.id().as_ref() == Some(&id)) {
            if session.running.get_untracked() {
                return notices.error(Message::new("library.running"));
            }
            session.show(None, Origin::Library);
        }
        bin.discard(Kind::Run, vec![id], &title);
    };
    let open = move || playground.open_run(id.get_value());
    let export = move || {
        let id = id.get_value();
        spawn_local(async move {
            _ = notices.found(library::run(&id).await).flatten().inspect(export_run)
        });
    };
    let badge = outcome_badge(run.outcome, run.hidden_passed);
    row(
        run.title,
        run.case,
        facts,
        Some(badge),
        Box::new(open),
        Some(Box::new(export)),
        Box::new(delete),
    )
}

/// The experiments of each task, the one with its latest cases and checks first.
fn by_task(mut experiments: Vec<view::Listing>) -> Vec<Vec<view::Listing>> {
    experiments.sort_by_cached_key(|listing| Reverse(listing.lineage().marked));
    let (mut tasks, mut places) = (Vec::<Vec<_>>::new(), BTreeMap::new());
    for listing in experiments {
        let place = *places.entry(listing.lineage().task).or_insert(tasks.len());
        tasks.resize_with(tasks.len().max(place + 1), Vec::new);
        tasks[place].push(listing);
    }
    tasks
}

/// A row for the task, and folded under it one for each earlier result, as that was left.
fn task_rows(comparison: Comparison, bin: Bin, mut all: Vec<view::Listing>) -> AnyView {
    let ids = all.iter().map(|listing| listing.id.clone()).collect();
    let (latest, count) = (experiment_row(comparison, bin, all.remove(0), ids), all.len());
    let own = |it: view::Listing| experiment_row(comparison, bin, it.clone(), vec![it.id]);
    let earlier = (count > 0).then(|| {
        let rows = view! { <ul>{all.into_iter().map(own).collect_view()}</ul> }.into_any();
        view! { <li class="earlier">{fold(t_count("versions.earlier", count), false.into(), rows)}</li> }
    });
    (latest, earlier).into_any()
}

/// Its Delete is for all of `ids`.
fn experiment_row(
    comparison: Comparison,
    bin: Bin,
    listing: view::Listing,
    ids: Vec<String>,
) -> AnyView {
    let (notices, router, number) = (notices(), router(), listing.lineage().number);
    let version = Message::new("versions.name").with("name", number).to_string();
    let size = [t_count("library.cases", listing.cases), t_count("library.arms", listing.arms)];
    let mut facts = [size, [listing.models, when(&listing.created)]].concat();
    facts.insert(0, version);
    let (id, title) = (StoredValue::new(listing.id), listing.title.clone());
    let open = move || {
        comparison.open(id.get_value());
        router.go_to(Route::Compare);
    };
    let delete = move || {
        let (ids, title) = (ids.clone(), title.clone());
        spawn_local(async move {
            for id in &ids {
                if Lock::take(id).await.is_err() {
                    return notices.error(Message::new("library.experiment-running"));
                }
            }
            ids.iter().for_each(|id| comparison.forget(id));
            bin.discard(Kind::Experiment, ids, &title);
        });
    };
    let badge = (listing.finished < listing.runs).then(|| outcome_badge(None, None));
    row(listing.title, String::new(), facts, badge, Box::new(open), None, Box::new(delete))
}

fn draft_row(playground: Playground, bin: Bin, draft: Draft) -> AnyView {
    let notices = notices();
    let (title, recipe) = (draft.title(), Recipe::read_unchecked(&draft.document));
    let strategy = t(&format!("strategy.{}", recipe.strategy.name()));
    let facts = vec![strategy, t_count("library.cases", recipe.cases.len()), when(&draft.updated)];
    let draft = StoredValue::new(draft);
    let delete = move || {
        let (id, title) = draft.with_value(|draft| (draft.id.clone(), draft.title()));
        playground.editor.let_go_of(&id);
        bin.discard(Kind::Draft, vec![id], &title);
    };
    let open = move || playground.open_draft(draft.get_value());
    let export = move || export_draft(draft.get_value(), notices);
    row(title, String::new(), facts, None, Box::new(open), Some(Box::new(export)), Box::new(delete))
}

pub(super) fn row(
    title: String,
    detail: String,
    mut facts: Vec<String>,
    badge: Option<AnyView>,
    open: Box<dyn Fn()>,
    export: Option<Box<dyn Fn()>>,
    delete: Box<dyn Fn()>,
) -> AnyView {
    facts.retain(|fact| !fact.is_empty());
    view! {
        <li class="card">
            <button type="button" class="entry" on:click=move |_| open()>
                <strong>{title}</strong>
                {(!detail.is_empty()).then(|| view! { <span>{detail}</span> })}
                <span class="hint">{facts.join(" · ")}</span>
            </button>
            {badge}
            {export.map(|export| button("quiet", None, t("action.export"), export))}
            {icon_button(Icon::Bin, t("action.delete"), delete)}
        </li>
    }
    .into_any()
}

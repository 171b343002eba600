//! The Library: what is saved in this browser.

mod bin;

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::experiment::view;
use reflexion_core::recipe::{Named, Recipe};
use reflexion_core::text::Message;
use reflexion_workbench::files::stored::{Draft, Listing};
use web_sys::DragEvent;

use super::stage::outcome_badge;
use super::state::{App, Origin, Route, app};
use super::widgets::{Icon, button, file_button, files_in, hint, icon_button, note};
use super::{t, t_count};
use crate::browser::storage::bin::Kind;
use crate::browser::storage::library::{self, Contents};
use crate::browser::workers::experiments::Lock;

/// Rows drawn at first, and added by each "Show more".
const PAGE: usize = 50;

pub fn library() -> AnyView {
    let app = app();
    let contents = RwSignal::new(None::<Result<Contents, Message>>);
    Effect::new(move || {
        app.notices.library_version.track();
        spawn_local(async move { _ = contents.try_set(Some(library::contents().await)) });
    });
    // Where room has to be made, the bin comes first.
    let is_full = Memo::new(move |_| {
        app.notices.storage.track();
        app.notices.is_storage_full()
    });
    let lists = move || {
        Some(match contents.get()? {
            Ok(Contents { drafts, runs, experiments, unreadable }) => view! {
                {(unreadable > 0).then(|| note("warn", t_count("library.unreadable", unreadable)))}
                {section(t("library.runs"), t("library.no-runs"), runs, run_row)}
                {section(t("library.experiments"), t("library.no-experiments"), experiments, experiment_row)}
                {section(t("library.drafts"), t("library.no-drafts"), drafts, draft_row)}
            }
            .into_any(),
            Err(cause) => note("warn", cause.to_string()),
        })
    };

    view! {
        <main class="library">
            <div class="library-head">
                <div><h2>{t("nav.library")}</h2>{hint(t("library.intro"))}</div>
                {super::share::way_in()}
                {import_button("", t("action.import"))}
                {button("primary", Some(Icon::Plus), t("action.new"), move || app.open_blank())}
            </div>
            {move || is_full.get().then(bin::bin)}
            {lists}
            {super::notebook::notebook()}
            {move || (!is_full.get()).then(bin::bin)}
        </main>
    }
    .into_any()
}

fn section<T: Clone + Send + Sync + 'static>(
    title: String,
    empty: String,
    items: Vec<T>,
    row: fn(App, T) -> AnyView,
) -> AnyView {
    let (app, shown, total) = (app(), RwSignal::new(PAGE), items.len());
    let rows =
        move || items.iter().take(shown.get()).map(|item| row(app, item.clone())).collect_view();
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

fn run_row(app: App, run: Listing) -> AnyView {
    let strategy = t(&format!("strategy.{}", run.strategy.name()));
    let fork = if run.forked { t("library.fork") } else { String::new() };
    let facts =
        vec![fork, strategy, run.models, t_count("library.trials", run.trials), when(&run.created)];
    let (id, title) = (StoredValue::new(run.id), run.title.clone());
    let delete = move || {
        let id = id.get_value();
        if app.session.id().as_ref() == Some(&id) {
            if app.session.running.get_untracked() {
                return app.notices.error(Message::new("library.running"));
            }
            app.session.show(None, Origin::Library);
        }
        app.discard(Kind::Run, vec![id], &title);
    };
    let open = move || app.open_run(id.get_value());
    let export = move || app.export_saved_run(id.get_value());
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

fn experiment_row(app: App, listing: view::Listing) -> AnyView {
    let size = [t_count("library.cases", listing.cases), t_count("library.arms", listing.arms)];
    let facts = [size, [listing.models, when(&listing.created)]].concat();
    let (id, title) = (StoredValue::new(listing.id), listing.title.clone());
    let open = move || {
        app.comparison.open(id.get_value());
        app.go_to(Route::Compare);
    };
    let delete = move || {
        let (id, title) = (id.get_value(), title.clone());
        spawn_local(async move {
            if Lock::take(&id).await.is_err() {
                return app.notices.error(Message::new("library.experiment-running"));
            }
            app.comparison.forget(&id);
            app.discard(Kind::Experiment, vec![id], &title);
        });
    };
    let badge = (listing.finished < listing.runs).then(|| outcome_badge(None, None));
    row(listing.title, String::new(), facts, badge, Box::new(open), None, Box::new(delete))
}

fn draft_row(app: App, draft: Draft) -> AnyView {
    let (title, recipe) = (draft.title(), Recipe::read_unchecked(&draft.document));
    let strategy = t(&format!("strategy.{}", recipe.strategy.name()));
    let facts = vec![strategy, t_count("library.cases", recipe.cases.len()), when(&draft.updated)];
    let draft = StoredValue::new(draft);
    let delete = move || {
        let (id, title) = draft.with_value(|draft| (draft.id.clone(), draft.title()));
        app.editor.let_go_of(&id);
        app.discard(Kind::Draft, vec![id], &title);
    };
    let open = move || app.open_draft(draft.get_value());
    let export = move || app.export_draft(draft.get_value());
    row(title, String::new(), facts, None, Box::new(open), Some(Box::new(export)), Box::new(delete))
}

fn row(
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

/// A stored time in the reader's own zone, to the minute.
fn when(timestamp: &str) -> String {
    let date = js_sys::Date::new(&timestamp.into());
    let (year, month, day) = (date.get_full_year(), date.get_month() + 1, date.get_date());
    format!("{year}-{month:02}-{day:02} {:02}:{:02}", date.get_hours(), date.get_minutes())
}

pub fn import_button(class: &'static str, label: String) -> AnyView {
    let (app, accept) = (app(), ".yaml,.yml,.json,.txt,.md,.csv,.tsv,.xlsx,.jsonl,.ndjson,.gz");
    file_button(class, label, accept, move |files| app.import(files))
}

/// A file dropped anywhere on the page is imported.
pub fn accept_drops() {
    let app = app();
    let with_files = |event: &DragEvent| {
        let transfer =
            event.data_transfer().filter(|data| data.types().includes(&"Files".into(), 0));
        transfer.inspect(|_| event.prevent_default())
    };
    window_event_listener(ev::dragover, move |event| _ = with_files(&event));
    window_event_listener(ev::drop, move |event| {
        _ = with_files(&event).map(|data| app.import(files_in(data.files())))
    });
}

//! What the agents search: the bundled articles, the person's files, or Wikipedia.

use leptos::prelude::*;
use reflexion_core::recipe::{Article, Named, Place, SourceKind, Sources};
use reflexion_core::text::{self, Message};
use serde_json::Value;

use super::documents::add_documents;
use super::editor::Editor;
use super::fields::{Field, options};
use crate::browser::examples;
use crate::notices::notices;
use crate::widgets::*;
use crate::{t, t_count};

/// More than this are found by the filter.
const LISTED: usize = 60;

pub fn sources(editor: Editor) -> AnyView {
    let kind = Memo::new(move |_| editor.recipe.read().sources.kind);
    let shown = Signal::derive(move || Some(kind.get().name().into()));
    let write =
        Callback::new(move |name: Option<Value>| editor.set(&Place::at("/sources/kind"), name));
    let reading = RwSignal::new(false);
    let read = move || button("", None, t("sources.read"), move || reading.set(true));
    let count = Memo::new(move |_| editor.recipe.read().sources.documents.len());
    let notices = notices();
    let add = move |files| add_documents(editor, files, notices);
    let of_kind = move || {
        match kind.get() {
        SourceKind::Bundled => (hint(t("sources.bundled-hint")), read()).into_any(),
        SourceKind::Own => view! {
            {move || hint(t_count("sources.count", count.get()))}
            <div class="actions">
                {file_button("", t("sources.add"), ".txt,.md,.markdown,text/*", add)}
                {move || (count.get() > 0).then(read)}
            </div>
        }
        .into_any(),
        SourceKind::Wikipedia => view! {
            {Field::at(editor, "/sources/language").placeholder(Sources::DEFAULT_LANGUAGE).line(t("sources.which"))}
            {hint(t("sources.wikipedia-hint"))}
        }
        .into_any(),
    }
    };
    let mistakes = move || {
        let inside = Place::at("/sources/documents");
        let problems = editor.problems.get().into_iter().filter(|one| inside.contains(&one.place));
        problems.take(3).map(|problem| note("bad", problem.message.to_string())).collect_view()
    };
    let given = Memo::new(move |_| editor.recipe.read().sources.given.clone().map(Value::from));
    let give = Callback::new(move |titles| editor.set(&Place::at("/sources/given"), titles));

    view! {
        {Field::at(editor, "/sources/kind").bound(shown, write).one_of("row", t("sources.kind"), options::<SourceKind>("source-kind"), "bundled")}
        {of_kind}
        {mistakes}
        {Field::at(editor, "/sources/given").bound(given.into(), give).placeholder(t("form.none")).area("", t("sources.given"), Look::Template)}
        {hint(t("sources.given-hint"))}
        {move || reading.get().then(|| reader(editor, kind.get_untracked(), reading))}
    }
    .into_any()
}

/// The articles, each folded under its title. The person's own can be removed here.
fn reader(editor: Editor, kind: SourceKind, open: RwSignal<bool>) -> AnyView {
    let (notices, is_own) = (notices(), kind == SourceKind::Own);
    let filter = RwSignal::new(String::new());
    let load = move || async move { notices.found(examples::articles().await) };
    let bundled = (!is_own).then(|| latest(LocalResource::new(load)));
    let found = Memo::new(move |_| -> Option<Vec<Article>> {
        let all = match bundled {
            Some(bundled) => bundled.get()??,
            None => editor.recipe.read().sources.documents.clone(),
        };
        let wanted = filter.read().trim().to_lowercase();
        let has_it = |one: &&Article| {
            [&one.title, &one.text].iter().any(|it| it.to_lowercase().contains(&wanted))
        };
        Some(all.iter().filter(has_it).take(LISTED + 1).cloned().collect())
    });
    let remove = move |title: &str| {
        let at = editor
            .recipe
            .read_untracked()
            .sources
            .documents
            .iter()
            .position(|one| one.title == title);
        let told = Message::new("sources.removed").with("title", title);
        at.into_iter()
            .for_each(|at| editor.remove(&Place::at("/sources/documents").index(at), told.clone()));
        // Undo is behind the dialog.
        open.set(false);
    };
    let article = move |Article { title, text }| {
        let own = title.clone();
        view! {
            <li>
                <details>
                    <summary dir="auto">{Icon::Right.view()}<b>{title}</b><span aria-hidden="true">{text::excerpt(&text, 120)}</span></summary>
                    <p dir="auto">{text::excerpt(&text, 20_000)}</p>
                    {is_own.then(|| button("quiet", Some(Icon::Bin), t("sources.remove"), move || remove(&own)))}
                </details>
            </li>
        }
        .into_any()
    };
    let remark = move || match found.read().as_ref()?.len() {
        0 => Some(hint(t("passages.none"))),
        count => (count > LISTED).then(|| hint(t_count("sources.listed", LISTED))),
    };
    let search = |id| {
        view! { <input type="search" id=id on:input=move |event| filter.set(event_target_value(&event)) /> }.into_any()
    };
    let body = view! {
        {labelled("", t("sources.filter"), search)}
        <ul class="passages">{list(move || found.get().into_iter().flatten().take(LISTED).collect(), article)}</ul>
        {remark}
    };
    let title = t(&format!("source-kind.{}", kind.name()));
    modal("articles", title, move || open.set(false), body.into_any())
}

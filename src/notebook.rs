//! The notebook's lessons, to read, edit and export.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::record::{self, Note};
use reflexion_core::text::{self, Message};

use super::state::{App, app};
use super::t;
use super::widgets::*;
use crate::browser::storage::bin::Kind;
use crate::browser::storage::notebook;
use crate::browser::storage::settings::Scope;
use crate::browser::{files, page};

/// The latest lessons that are drawn at first, and how many each press adds.
const PAGE: usize = 50;

#[derive(Clone, Copy)]
struct Lessons {
    /// The oldest first. Typing changes a text without a word to the list, which has the same rows.
    all: RwSignal<Vec<Note>>,
    /// Those that were added or reworded here, which a reading of storage may not have yet.
    ours: StoredValue<Vec<Note>>,
}

impl Lessons {
    fn put(self, note: &Note) {
        put(&mut self.all.write_untracked(), note);
        put(&mut self.ours.write_value(), note);
    }

    fn add(self, note: &Note) {
        self.put(note);
        self.all.notify();
    }
}

/// The lesson being typed is most often among the last.
fn put(notes: &mut Vec<Note>, note: &Note) {
    match notes.iter_mut().rfind(|old| old.id == note.id) {
        Some(old) => *old = note.clone(),
        None => notes.push(note.clone()),
    }
}

pub fn notebook() -> AnyView {
    let (app, all) = (app(), RwSignal::new(Vec::<Note>::new()));
    let lessons = Lessons { all, ours: StoredValue::default() };
    Effect::new(move || {
        app.notices.library_version.track();
        spawn_local(async move {
            let mut notes = notebook::notes().await;
            lessons.ours.try_with_value(|ours| ours.iter().for_each(|note| put(&mut notes, note)));
            all.try_set(notes);
        });
    });
    let (shown, wanted) = (RwSignal::new(PAGE), RwSignal::new(String::new()));
    let add = move || {
        lessons.add(&Note { id: page::new_id(), text: String::new(), task: String::new() });
        super::focus::soon(".notebook li:last-child textarea");
    };
    let export = move || {
        let mut written = all.get_untracked();
        written.retain(|note| !note.text.trim().is_empty());
        files::download("notebook.md", &record::as_markdown(&written));
    };
    let found = Memo::new(move |_| -> Vec<String> {
        let wanted = wanted.read().trim().to_lowercase();
        let fits = |note: &&Note| {
            note.text.is_empty()
                || [&note.text, &note.task].iter().any(|it| it.to_lowercase().contains(&wanted))
        };
        all.read().iter().filter(fits).map(|note| note.id.clone()).collect()
    });
    let ids = move || found.with(|ids| ids[ids.len().saturating_sub(shown.get())..].to_vec());
    let is_empty = Memo::new(move |_| all.read().is_empty());
    let is_long = Memo::new(move |was| was == Some(&true) || all.read().len() > PAGE);
    let search = move |id| {
        view! { <input type="search" id=id on:input=move |event| wanted.set(event_target_value(&event)) /> }.into_any()
    };
    let older = move || button("", None, t("notebook.older"), move || *shown.write() += PAGE);

    view! {
        <section class="notebook" aria-label=t("notebook.title")>
            <div class="library-head">
                <div><h3>{t("notebook.title")}</h3>{hint(t("notebook.intro"))}</div>
                {button("quiet", Some(Icon::Plus), t("notebook.add"), add)}
                {move || (!is_empty.get()).then(|| button("quiet", None, t("notebook.export"), export))}
            </div>
            {move || is_empty.get().then(|| view! { <p class="empty">{t("notebook.empty")}</p> })}
            {move || is_long.get().then(|| labelled("", t("notebook.find"), search))}
            {move || (shown.get() < found.read().len()).then(older)}
            <ul>{list(ids, move |id| row(app, lessons, &id).into_any())}</ul>
        </section>
    }
    .into_any()
}

fn row(app: App, lessons: Lessons, id: &str) -> Option<AnyView> {
    let first = lessons.all.read_untracked().iter().rfind(|note| note.id == id)?.clone();
    let note = StoredValue::new(first.clone());
    let keep = move |note: Note| spawn_local(async move { _ = notebook::save(note).await });
    // If another tab has reworded this lesson since, its wording stays as a lesson of its own.
    let claim = move |text: Option<&str>| {
        let ours = note.get_value();
        let name = format!("note:{}", ours.id);
        if let Some(text) = Scope::Device.get(&name).filter(|theirs| *theirs != ours.text) {
            let theirs = Note { id: page::new_id(), text, ..ours };
            lessons.add(&theirs);
            keep(theirs);
        }
        Scope::Device.set(&name, text);
    };
    let typed = move |text: String| {
        claim(Some(&text));
        note.write_value().text = text;
        lessons.put(&note.read_value());
        keep(note.get_value());
    };
    let delete = move || {
        claim(None);
        let Note { id, text, .. } = note.get_value();
        lessons.all.write().retain(|other| other.id != id);
        lessons.ours.write_value().retain(|other| other.id != id);
        if text.trim().is_empty() {
            spawn_local(async move { _ = app.notices.saved(notebook::delete(&id).await) });
        } else {
            app.discard(Kind::Lesson, vec![id], &text);
        }
    };
    let source = Message::new("notebook.source").with("task", text::excerpt(&first.task, 120));
    let row = view! {
        <li class="card">
            <div>
                {typing_area("bare", t("notebook.lesson"), Look::Plain, first.text, typed)}
                {(!first.task.is_empty()).then(|| hint(source.to_string()))}
            </div>
            {icon_button(Icon::Bin, t("action.delete"), delete)}
        </li>
    };
    Some(row.into_any())
}

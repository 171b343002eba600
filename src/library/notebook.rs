//! The notebook's lessons, to read, edit and export.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::record::{self, Note};
use reflexion_core::text::{self, Message};

use super::bin::Bin;
use crate::browser::storage::bin::Kind;
use crate::browser::storage::notebook;
use crate::browser::storage::settings::Scope;
use crate::browser::{files, page};
use crate::notices::notices;
use crate::widgets::*;
use crate::{focus, t};

/// The latest lessons that are drawn at first, and how many each press adds.
const PAGE: usize = 50;

/// What storage gave, under what has been done here, which it may not have yet.
#[derive(Clone, Copy)]
struct Lessons {
    /// The oldest first, after the version of the library that they were read at.
    stored: Memo<Option<(u32, Vec<Note>)>>,
    /// Added or reworded. Typing changes a text without a word to the list, which has the same rows.
    ours: RwSignal<Vec<Note>>,
    /// Each id after the version at which it was deleted. A later reading may have it back from the bin.
    deleted: RwSignal<Vec<(u32, String)>>,
}

impl Lessons {
    fn all(self) -> Vec<Note> {
        let (version, mut notes) = self.stored.get().unwrap_or_default();
        let deleted = self.deleted.read();
        notes.retain(|note| !deleted.iter().any(|(at, id)| *at >= version && *id == note.id));
        self.ours.read().iter().for_each(|note| put(&mut notes, note));
        notes
    }

    fn get(self, id: &str) -> Option<Note> {
        let find = |notes: &[Note]| notes.iter().rfind(|note| note.id == id).cloned();
        find(&self.ours.read_untracked())
            .or_else(|| find(&self.stored.read_untracked().as_ref()?.1))
    }

    fn reword(self, note: &Note) {
        put(&mut self.ours.write_untracked(), note);
    }

    fn add(self, note: &Note) {
        put(&mut self.ours.write(), note);
    }

    fn delete(self, id: &str, version: u32) {
        self.ours.write().retain(|other| other.id != id);
        self.deleted.write().push((version, id.to_owned()));
    }
}

/// The lesson being typed is most often among the last.
fn put(notes: &mut Vec<Note>, note: &Note) {
    match notes.iter_mut().rfind(|old| old.id == note.id) {
        Some(old) => *old = note.clone(),
        None => notes.push(note.clone()),
    }
}

pub fn notebook(bin: Bin) -> AnyView {
    let version = notices().library_version;
    let stored = latest(LocalResource::new(move || {
        let version = version.get();
        async move { (version, notebook::notes().await) }
    }));
    let lessons = Lessons { stored, ours: RwSignal::default(), deleted: RwSignal::default() };
    let (shown, wanted) = (RwSignal::new(PAGE), RwSignal::new(String::new()));
    let add = move || {
        lessons.add(&Note { id: page::new_id(), text: String::new(), task: String::new() });
        focus::soon(".notebook li:last-child textarea");
    };
    let export = move || {
        let mut written = untrack(|| lessons.all());
        written.retain(|note| !note.text.trim().is_empty());
        files::download("notebook.md", &record::as_markdown(&written));
    };
    let found = Memo::new(move |_| -> Vec<String> {
        let wanted = wanted.read().trim().to_lowercase();
        let fits = |note: &&Note| {
            note.text.is_empty()
                || [&note.text, &note.task].iter().any(|it| it.to_lowercase().contains(&wanted))
        };
        lessons.all().iter().filter(fits).map(|note| note.id.clone()).collect()
    });
    let ids = move || found.with(|ids| ids[ids.len().saturating_sub(shown.get())..].to_vec());
    let count = Memo::new(move |_| lessons.all().len());
    let is_empty = Memo::new(move |_| count.get() == 0);
    let is_long = Memo::new(move |was| was == Some(&true) || count.get() > PAGE);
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
            <ul>{list(ids, move |id| row(bin, lessons, &id).into_any())}</ul>
        </section>
    }
    .into_any()
}

fn row(bin: Bin, lessons: Lessons, id: &str) -> Option<AnyView> {
    let (notices, first) = (notices(), lessons.get(id)?);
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
        lessons.reword(&note.read_value());
        keep(note.get_value());
    };
    let delete = move || {
        claim(None);
        let Note { id, text, .. } = note.get_value();
        lessons.delete(&id, notices.library_version.get_untracked());
        if text.trim().is_empty() {
            spawn_local(async move { _ = notices.saved(notebook::delete(&id).await) });
        } else {
            bin.discard(Kind::Lesson, vec![id], &text);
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

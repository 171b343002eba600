//! The notebook's lessons, to read, edit and export.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion::browser::settings::Scope;
use reflexion::browser::{files, notebook, page};
use reflexion::record::{self, Note};
use reflexion::text::{self, Message};

use super::state::{App, app};
use super::t;
use super::widgets::*;

pub fn notebook() -> AnyView {
    let (app, notes) = (app(), RwSignal::new(Vec::<Note>::new()));
    spawn_local(async move { _ = notes.try_set(notebook::notes().await) });
    let add = move || {
        notes.write().push(Note { id: page::new_id(), text: String::new(), task: String::new() });
    };
    let export = move || {
        let mut written = notes.get_untracked();
        written.retain(|note| !note.text.trim().is_empty());
        files::download("notebook.md", &record::as_markdown(&written));
    };
    let ids = move || notes.read().iter().map(|note| note.id.clone()).collect();
    let is_empty = Memo::new(move |_| notes.read().is_empty());

    view! {
        <section class="notebook" aria-label=t("notebook.title")>
            <div class="library-head">
                <div><h3>{t("notebook.title")}</h3>{hint(t("notebook.intro"))}</div>
                {button("quiet", Some(Icon::Plus), t("notebook.add"), add)}
                {move || (!is_empty.get()).then(|| button("quiet", None, t("notebook.export"), export))}
            </div>
            {move || is_empty.get().then(|| view! { <p class="empty">{t("notebook.empty")}</p> })}
            <ul>{list(ids, move |id| row(app, notes, &id).into_any())}</ul>
        </section>
    }
    .into_any()
}

fn row(app: App, notes: RwSignal<Vec<Note>>, id: &str) -> Option<AnyView> {
    let first = notes.read_untracked().iter().find(|note| note.id == id)?.clone();
    let note = StoredValue::new(first.clone());
    let keep = move |note: Note| {
        spawn_local(async move { _ = app.notices.saved(notebook::save(note).await) });
    };
    // If another tab has reworded this lesson since, its wording stays as a lesson of its own.
    let claim = move |text: Option<&str>| {
        let ours = note.get_value();
        let name = format!("note:{}", ours.id);
        if let Some(text) = Scope::Device.get(&name).filter(|theirs| *theirs != ours.text) {
            let theirs = Note { id: page::new_id(), text, ..ours };
            notes.write().push(theirs.clone());
            keep(theirs);
        }
        Scope::Device.set(&name, text);
    };
    let typed = move |text: String| {
        claim(Some(&text));
        note.write_value().text = text;
        let note = note.get_value();
        notes
            .write()
            .iter_mut()
            .filter(|old| old.id == note.id)
            .for_each(|old| *old = note.clone());
        keep(note);
    };
    let delete = move || {
        claim(None);
        let note = note.get_value();
        notes.write().retain(|other| other.id != note.id);
        spawn_local(async move {
            if app.notices.saved(notebook::delete(&note.id).await) {
                app.notices.offer_undo(Message::new("notebook.deleted"), move || {
                    notes.try_update(|notes| notes.push(note.clone()));
                    keep(note.clone());
                });
            }
        });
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

//! Importing the file of all saved work. Nothing in it replaces what is saved here.

use std::collections::BTreeSet;

use reflexion_browser::blobs;
use reflexion_core::experiment::{self, setup};
use reflexion_core::recipe::Named;
use reflexion_core::record::Note;
use reflexion_core::text::{self, Message};
use reflexion_workbench::files::rescued::{self, Piece};
use reflexion_workbench::files::stored::Draft;
use reflexion_workbench::learn::{Goal, STORAGE, stars};
use reflexion_workbench::share::HandIn;
use web_sys::File;

use crate::browser::page;
use crate::browser::storage::settings::Scope;
use crate::browser::storage::{hand_ins, improvements, library, notebook};
use crate::compare::Comparison;
use crate::notices::Notices;
use crate::router::{Route, Router};

/// Enough to act on.
const MAX_PROBLEMS: usize = 5;

/// Gives whether all of it came in.
pub async fn take_back(
    file: &File,
    comparison: Comparison,
    notices: Notices,
    router: Router,
) -> Result<bool, Message> {
    if file.size() > experiment::MAX_BYTES as f64 {
        return Err(Message::new("compare.too-large").with("limit", experiment::MAX_BYTES >> 20));
    }
    let (text, mut problems) = (blobs::text(file).await?, Vec::new());
    let mut lessons = Lessons::saved().await;
    for (line, piece) in rescued::read(&text)? {
        if let Err(cause) = async { keep(piece?, comparison, &mut lessons).await }.await {
            let placed = Message::new("rescue.line").with("line", line);
            problems.push(placed.with_message("cause", cause));
        }
    }
    notices.saved(Ok(()));
    router.go_to(Route::Library);
    if problems.is_empty() {
        return Ok(true);
    }
    let problems = text::lines(problems.into_iter().take(MAX_PROBLEMS));
    let partly = Message::new("rescue.partly").with("name", file.name());
    notices.error(partly.with_arg("problems", problems));
    Ok(false)
}

async fn keep(
    piece: Piece<'_>,
    comparison: Comparison,
    lessons: &mut Lessons,
) -> Result<(), Message> {
    match piece {
        Piece::Draft(draft) => library::add_draft(draft).await,
        Piece::Run(mut record) => library::add_run(&mut record).await,
        Piece::Note(note) => lessons.add(note).await,
        Piece::Setup(document, cases) => {
            let mut draft = Draft::new("rescued-setup".into(), setup::join(&document, &cases));
            draft.updated = page::timestamp();
            library::add_draft(draft).await
        }
        Piece::Learn(names) => {
            let is_goal = |name: &str| Goal::ALL.iter().any(|goal| goal.name() == name);
            for name in names.iter().filter(|it| is_goal(it) || it.starts_with(stars::PREFIX)) {
                Scope::Device.set(&format!("{STORAGE}{name}"), Some("done"));
            }
            Ok(())
        }
        Piece::Experiment(text) => comparison.import(&blobs::blob(text)).await,
        Piece::Improve(text) => improvements::import(text).await.map(drop),
        Piece::HandIn(text) => hand_ins::enter(&HandIn::read(text)?).await.map(drop),
    }
}

/// What the notebook holds. It is read once, as a file may bring thousands of lessons.
struct Lessons {
    ids: BTreeSet<String>,
    /// Each text with its task.
    contents: BTreeSet<(String, String)>,
}

impl Lessons {
    async fn saved() -> Self {
        let notes = notebook::notes().await.into_iter();
        let (ids, contents) = notes.map(|note| (note.id, (note.text, note.task))).unzip();
        Self { ids, contents }
    }

    async fn add(&mut self, note: Note) -> Result<(), Message> {
        if !self.contents.insert((note.text.clone(), note.task.clone())) {
            return Ok(());
        }
        // The ids give the notebook its order.
        let id = if self.ids.insert(note.id.clone()) { note.id.clone() } else { page::new_id() };
        notebook::save(Note { id, ..note }).await
    }
}

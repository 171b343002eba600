//! Importing the file of all saved work. Nothing in it replaces what is saved here.

use reflexion_browser::blobs;
use reflexion_core::experiment::{self, setup};
use reflexion_core::recipe::Named;
use reflexion_core::record::Note;
use reflexion_core::text::{self, Message};
use reflexion_workbench::files::rescued::{self, Piece};
use reflexion_workbench::files::stored::Draft;
use reflexion_workbench::learn::Goal;
use reflexion_workbench::share::HandIn;
use web_sys::File;

use crate::browser::page;
use crate::browser::storage::settings::Scope;
use crate::browser::storage::{hand_ins, library, notebook};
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
    for (line, piece) in rescued::read(&text)? {
        if let Err(cause) = async { keep(piece?, comparison).await }.await {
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

async fn keep(piece: Piece<'_>, comparison: Comparison) -> Result<(), Message> {
    match piece {
        Piece::Draft(draft) => library::add_draft(draft).await,
        Piece::Run(mut record) => library::add_run(&mut record).await,
        Piece::Note(note) => {
            let saved = notebook::notes().await;
            if saved.iter().any(|old| old.text == note.text && old.task == note.task) {
                return Ok(());
            }
            // The ids give the notebook its order.
            let is_taken = saved.iter().any(|old| old.id == note.id);
            let id = if is_taken { page::new_id() } else { note.id.clone() };
            notebook::save(Note { id, ..note }).await
        }
        Piece::Setup(document, cases) => {
            let mut draft = Draft::new("rescued-setup".into(), setup::join(&document, &cases));
            draft.updated = page::timestamp();
            library::add_draft(draft).await
        }
        Piece::Learn(names) => {
            let reached = Goal::ALL.iter().filter(|goal| names.iter().any(|it| it == goal.name()));
            reached.for_each(|goal| Scope::Device.set(&goal.storage_key(), Some("done")));
            Ok(())
        }
        Piece::Experiment(text) => comparison.import(&blobs::blob(text)).await,
        Piece::HandIn(text) => hand_ins::enter(&HandIn::read(text)?).await.map(drop),
    }
}

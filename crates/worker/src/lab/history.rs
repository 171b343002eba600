//! The saved versions of a task. Each is read once, and only its digest stays in memory.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use futures::lock::Mutex;
use reflexion_browser::database::{self, EXPERIMENTS};
use reflexion_core::experiment::view::Listing;
use reflexion_core::recipe::json;
use reflexion_core::text::Message;
use reflexion_engine::compare::versions::Digest;

use super::open::held;
use super::shelf::Shelf;

struct Known {
    digest: Rc<Digest>,
    revision: u64,
    is_stored: bool,
}

thread_local! {
    /// By id, those of the task that was last asked about.
    static KNOWN: RefCell<BTreeMap<String, Known>> = RefCell::default();
    /// Held while one is read, so that two who want it at once do not both read it.
    static READING: Rc<Mutex<()>> = Rc::default();
}

pub async fn listings() -> Vec<Listing> {
    let texts = database::read(EXPERIMENTS, None).await.unwrap_or_default();
    texts.iter().filter_map(|text| json::parse_stored(text).ok()).collect()
}

pub fn remember(shelf: &Shelf) -> Rc<Digest> {
    let digest = Rc::new(Digest::of(&shelf.experiment));
    let (revision, is_stored) = (shelf.saving().revision, shelf.is_stored());
    let known = Known { digest: digest.clone(), revision, is_stored };
    KNOWN.with_borrow_mut(|all| all.insert(digest.id.clone(), known));
    digest
}

/// For when another experiment is saved under its id.
pub fn forget(id: &str) {
    KNOWN.with_borrow_mut(|all| all.remove(id));
}

/// As far as any tab has taken it.
pub async fn digest(id: &str) -> Result<Rc<Digest>, Message> {
    if let Some(open) = held(id) {
        return Ok(remember(&open.shelf));
    }
    let reading = READING.with(Rc::clone);
    let _alone = reading.lock().await;
    let revision = Shelf::listing(id).await.ok().flatten().map(|listing| listing.revision);
    let is_current = |known: &&Known| revision.map_or(!known.is_stored, |it| it <= known.revision);
    match KNOWN.with_borrow(|all| all.get(id).filter(is_current).map(|it| it.digest.clone())) {
        Some(digest) => Ok(digest),
        None => Ok(remember(&Shelf::open(id).await?)),
    }
}

/// The experiments of `task` but for the `unwanted`, the oldest first, and how many could not be read.
pub async fn of_task(task: &str, unwanted: &[String]) -> (Vec<Rc<Digest>>, usize) {
    let mut stored = listings().await;
    stored.retain(|listing| listing.lineage().task == task && !unwanted.contains(&listing.id));
    let needed = stored.iter().filter(|listing| !is_needless(listing, &stored));
    let mut ids: Vec<_> = needed.map(|listing| listing.id.clone()).collect();
    KNOWN.with_borrow_mut(|all| {
        // One that storage has refused is nowhere else.
        let is_there =
            |id: &String, known: &Known| !known.is_stored || ids.contains(id) || held(id).is_some();
        all.retain(|id, known| known.digest.lineage.task == task && is_there(id, known));
        ids.extend(all.keys().cloned());
    });
    ids.retain(|id| !unwanted.contains(id));
    ids.sort_unstable();
    ids.dedup();
    let mut all = Vec::new();
    for id in &ids {
        all.extend(digest(id).await);
    }
    all.sort_by(|a, b| a.lineage.marked.cmp(&b.lineage.marked));
    let unreadable = ids.len() - all.len();
    (all, unreadable)
}

/// Whether it only scored replies that an earlier experiment among `all` has, and a later one has
/// taken its place. Trying ten checks then costs no more at a reload than trying one.
fn is_needless(listing: &Listing, all: &[Listing]) -> bool {
    let own = listing.lineage();
    let others = || all.iter().map(Listing::lineage).filter(|other| other.number == own.number);
    own.rescored
        && listing.spent.calls == 0
        && own.corrections == 0
        && others().any(|other| other.marked > own.marked)
        && others().any(|other| other.marked < own.marked && !other.rescored)
}

/// The experiments of the task of the one with this `id`.
pub async fn all_beside(id: &str) -> Vec<Rc<Digest>> {
    match digest(id).await {
        Ok(own) => of_task(&own.lineage.task, &[]).await.0,
        Err(_) => Vec::new(),
    }
}

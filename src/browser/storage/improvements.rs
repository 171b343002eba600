//! Saved Improves. To delete one, put its id in the bin as [`Kind::Improve`].

use std::cell::RefCell;
use std::collections::BTreeMap;

use reflexion_browser::database::{self, Change, ENTRIES};
use reflexion_browser::improvements::{self as stored, events_id, line_key, plan_key};
use reflexion_core::improve::{Event, Improvement, Listing};
use reflexion_core::recipe::json;
use reflexion_core::text::Message;

use super::backlog;
use super::bin::{self, Kind};
use crate::browser::page;

thread_local! {
    /// By id: those of which storage has not taken everything, each with how many events it has
    /// taken. `None` is not even the plan.
    static BEHIND: RefCell<BTreeMap<String, (Improvement, Option<usize>)>> = RefCell::default();
}

/// All that are not in the bin, the newest first.
pub async fn list() -> Result<Vec<Listing>, Message> {
    let (mut lines, binned) = (all().await?, bin::ids(Kind::Improve));
    lines.retain(|line| !binned.contains(&line.id));
    Ok(lines)
}

/// With those in the bin.
pub async fn all() -> Result<Vec<Listing>, Message> {
    let mut lines = stored::lines().await?;
    BEHIND.with_borrow(|behind| {
        lines.retain(|line| !behind.contains_key(&line.id));
        lines.extend(behind.values().map(|(whole, _)| whole.listing()));
    });
    lines.sort_by(|a, b| b.created.cmp(&a.created));
    Ok(lines)
}

/// As far as any tab has taken it.
pub async fn load(id: &str) -> Result<Option<Improvement>, Message> {
    match BEHIND.with_borrow(|behind| behind.get(id).cloned()) {
        Some((whole, _)) => Ok(Some(whole)),
        None => stored::read(id).await,
    }
}

/// Reads and saves the `text` of an exported file, which [`json::write`] gives. It never replaces a
/// saved Improve: one that differs comes in beside it.
pub async fn import(text: &str) -> Result<Improvement, Message> {
    let mut new = Improvement::read(text)?;
    match load(&new.plan.id).await {
        Ok(Some(saved)) if saved == new => {
            bin::take_out(Kind::Improve, &new.plan.id);
            return Ok(new);
        }
        Ok(None) => {}
        _ => std::sync::Arc::make_mut(&mut new.plan).id = page::new_id(),
    }
    save(&new, None).await;
    Ok(new)
}

/// Saves all but the first `saved` events, or the whole of a new one, now or once there is room.
/// The backlog tells the person of a refusal.
pub async fn save(whole: &Improvement, saved: Option<usize>) {
    let id = whole.plan.id.clone();
    bin::take_out(Kind::Improve, &id);
    BEHIND.with_borrow_mut(|behind| {
        let saved = behind.get(&id).map_or(saved, |(_, earlier)| *earlier);
        behind.insert(id.clone(), (whole.clone(), saved));
    });
    _ = backlog::keep(events_id(&id), move || catch_up(id.clone())).await;
}

async fn catch_up(id: String) -> Result<(), Message> {
    let Some((whole, saved)) = BEHIND.with_borrow(|behind| behind.get(&id).cloned()) else {
        return Ok(());
    };
    let put = |key: String, text| Change::Put(ENTRIES, key.into(), text);
    let put_event = |event: &Event| {
        Change::Put(ENTRIES, database::part_key(&events_id(&id), event.seq), json::write(event))
    };
    let mut changes: Vec<_> = whole.events.iter().skip(saved.unwrap_or(0)).map(put_event).collect();
    changes.extend(saved.is_none().then(|| put(plan_key(&id), json::write(&whole.plan))));
    changes.push(put(line_key(&id), json::write(&whole.listing())));
    database::write(changes).await?;
    BEHIND.with_borrow_mut(|behind| match behind.get_mut(&id) {
        // It has gone on meanwhile.
        Some((later, saved)) if later.events.len() > whole.events.len() => {
            *saved = Some(whole.events.len());
        }
        _ => drop(behind.remove(&id)),
    });
    Ok(())
}

pub(super) async fn delete(id: &str) -> Result<(), Message> {
    backlog::forget(&events_id(id));
    BEHIND.with_borrow_mut(|behind| behind.remove(id));
    database::write(vec![
        Change::Delete(ENTRIES, database::key(&line_key(id))),
        Change::Delete(ENTRIES, database::key(&plan_key(id))),
        Change::Delete(ENTRIES, database::all_parts(&events_id(id))),
    ])
    .await
}

//! The room's rows, which lie among the entries under keys that no export takes.

use reflexion_browser::database::{self, Change, ENTRIES};
use reflexion_core::record::Record;
use reflexion_core::text::Message;
use reflexion_room::activity::Judged;
use reflexion_room::host::{self, LIVE, Write};

use crate::browser::page;
use crate::browser::storage::{backlog, bin, hand_ins};

pub async fn read() -> Result<Vec<String>, Message> {
    database::read(ENTRIES, Some(database::starting_with(LIVE))).await
}

pub async fn read_best(activity: &str, person: u32) -> Result<(Vec<Record>, Judged), Message> {
    let key = database::key(&host::best_key(activity, person));
    let stored = database::read(ENTRIES, Some(key)).await?;
    host::read_best(stored.first().ok_or_else(|| Message::new("hosting.no-run"))?)
}

/// All that go to the database, or none of them.
pub async fn write(writes: Vec<Write>) -> Result<(), Message> {
    let mut changes = Vec::new();
    for write in writes {
        match write {
            Write::Put(key, text) => changes.push(Change::Put(ENTRIES, key.into(), text)),
            Write::DeleteAll(start) => {
                changes.push(Change::Delete(ENTRIES, database::starting_with(&start)));
            }
            Write::Discard(lines, title) => {
                bin::put(bin::Kind::HandIns, lines, &title.to_string());
            }
            Write::Enter { hand_in, line, earlier } => {
                changes.extend(earlier.iter().flat_map(|id| hand_ins::deleting(id)));
                changes.extend(hand_ins::entering(&hand_in, &line));
            }
        }
    }
    database::write(changes).await
}

/// The last writes of a room. Results that storage has no room for wait in the backlog.
pub async fn write_last(writes: Vec<Write>) {
    let (results, mut rest): (Vec<_>, Vec<_>) = writes.into_iter().partition(is_result);
    rest.retain(|write| matches!(write, Write::DeleteAll(_)));
    // If this fails, the next room clears away what is left.
    _ = write(rest).await;
    if !results.is_empty() {
        _ = backlog::keep(format!("room:{}", page::new_id()), move || write(results.clone())).await;
    }
}

pub fn is_result(write: &Write) -> bool {
    matches!(write, Write::Enter { .. } | Write::Discard(..))
}

//! Where Improves are kept: among the entries, under keys that no earlier release looks for. The page
//! writes them, and the worker reads them for their replies.

use reflexion_core::improve::{Improvement, Listing};
use reflexion_core::recipe::json;
use reflexion_core::text::Message;

use crate::database::{self, ENTRIES};

pub fn line_key(id: &str) -> String {
    format!("improve-line:{id}")
}

pub fn plan_key(id: &str) -> String {
    format!("improve-plan:{id}")
}

/// The first half of each event's [`database::part_key`].
pub fn events_id(id: &str) -> String {
    format!("improve:{id}")
}

/// Those that this build can read.
pub async fn lines() -> Result<Vec<Listing>, Message> {
    let texts = database::read(ENTRIES, Some(database::starting_with(&line_key("")))).await?;
    Ok(texts.iter().filter_map(|text| json::parse_stored(text).ok()).collect())
}

pub async fn read(id: &str) -> Result<Option<Improvement>, Message> {
    let plans = database::read(ENTRIES, Some(database::key(&plan_key(id)))).await?;
    let Some(plan) = plans.first() else { return Ok(None) };
    let events =
        database::read(ENTRIES, Some(database::all_parts(&events_id(id)))).await?.join(",");
    // Joined back into the text of an export, it goes through the one reader of every version.
    let fields = plan.strip_suffix('}').unwrap_or(plan);
    Improvement::read(&format!("{fields},\"events\":[{events}]}}")).map(Some)
}

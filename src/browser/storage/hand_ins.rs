//! The hand-ins that a teacher has taken in, and the id under which this browser sends its own.

use reflexion_browser::database::{self, Change, ENTRIES, Query};
use reflexion_browser::is_embedded;
use reflexion_core::recipe::json;
use reflexion_core::text::Message;
use reflexion_workbench::share::{HandIn, Line, class};
use serde_json::Value;

use super::bin::{self, Kind};
use super::library;
use super::settings::Scope;
use crate::browser::page;

/// Prefixes of keys in the store of entries, where no earlier release looks for text keys.
const LINE: &str = "class:";
const WHOLE: &str = "hand-in:";

const SENDER: &str = "hand-in.sender";

/// The setting that hides attendees' names.
pub const ANONYMOUS: &str = "class.anonymous";

/// This browser's random id in hand-ins. An embed could not keep one through a reload.
pub fn sender() -> String {
    if is_embedded() {
        return String::new();
    }
    let id = Scope::Device.get(SENDER).unwrap_or_else(page::new_id);
    Scope::Device.set(SENDER, Some(&id));
    id
}

/// Whether `hand_in` was made here. One from an embed may have been, unless this is a teacher's browser.
pub async fn is_own(hand_in: &HandIn) -> bool {
    if !hand_in.sender.is_empty() {
        return Scope::Device.get(SENDER).as_ref() == Some(&hand_in.sender);
    }
    let drafts = library::contents().await.unwrap_or_default().drafts;
    let is_authored = |exercise: &Value| !exercise.is_null() && exercise["given"].is_null();
    !drafts.iter().any(|draft| is_authored(&draft.document["exercise"]))
        && lines().await.unwrap_or_default().is_empty()
}

/// A line for every hand-in that is saved, up to date and with its attendee's number.
pub async fn lines() -> Result<Vec<Line>, Message> {
    let mut lines = read_lines(database::starting_with(LINE)).await?;
    let (binned, mut changed) = (bin::ids(Kind::HandIns), Vec::new());
    lines.retain(|line| !binned.contains(&line.id));
    for (at, line) in lines.iter_mut().enumerate().filter(|(_, line)| line.is_outdated()) {
        if let Ok(whole) = hand_in(&line.id).await {
            *line = line.renewed(&whole);
            changed.push(at);
        }
    }
    changed.extend(class::number(&mut lines));
    if !changed.is_empty() {
        // With no room for them, they are worked out again the next time.
        _ = database::write(changed.into_iter().map(|at| put_line(&lines[at])).collect()).await;
    }
    Ok(lines)
}

async fn read_lines(keys: Query) -> Result<Vec<Line>, Message> {
    let stored = database::read(ENTRIES, Some(keys)).await?;
    Ok(stored.iter().filter_map(|text| json::parse_stored(text).ok()).collect())
}

fn put_line(line: &Line) -> Change {
    Change::Put(ENTRIES, [LINE, &line.id].concat().into(), json::write(line))
}

pub async fn hand_in(id: &str) -> Result<HandIn, Message> {
    let stored = database::read(ENTRIES, Some(database::key(&[WHOLE, id].concat()))).await?;
    HandIn::read(stored.first().ok_or_else(|| Message::new("class.gone"))?)
}

/// Saves it under its line.
pub async fn enter(hand_in: &HandIn) -> Result<Line, Message> {
    let mut line = Line::of(hand_in);
    let known = read_lines(database::key(&[LINE, &line.id].concat())).await?;
    line.number = known.first().and_then(|known| known.number).or(line.number);
    database::write(entering(hand_in, &line).into()).await?;
    bin::take_out(Kind::HandIns, &line.id);
    Ok(line)
}

pub fn entering(hand_in: &HandIn, line: &Line) -> [Change; 2] {
    [put_line(line), Change::Put(ENTRIES, [WHOLE, &line.id].concat().into(), json::write(hand_in))]
}

pub fn deleting(id: &str) -> [Change; 2] {
    [LINE, WHOLE].map(|prefix| Change::Delete(ENTRIES, database::key(&[prefix, id].concat())))
}

pub(super) async fn delete(id: &str) -> Result<(), Message> {
    database::write(deleting(id).into()).await
}

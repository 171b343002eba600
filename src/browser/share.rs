//! Links in the address bar, the clipboard, and the hand-ins that a teacher has taken in.

use js_sys::{Function, Reflect};
use serde_json::{Value, json};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

use super::bin::{self, Kind};
use super::{jobs, library};
use reflexion_browser::database::{self, Change, ENTRIES, RUNS};
use reflexion_browser::language;
use reflexion_browser::page::{self, hash, window};
use reflexion_browser::settings::Scope;
use reflexion_core::link::address;
use reflexion_core::link::qr::Qr;
use reflexion_core::protocol::{Done, Job};
use reflexion_core::recipe::exercise::Exercise;
use reflexion_core::recipe::json;
use reflexion_core::record::Record;
use reflexion_core::text::Message;
use reflexion_workbench::share::class::{self};
use reflexion_workbench::share::{HandIn, Line, Parcel, fingerprint};

/// Prefixes of keys in the store of entries, where no earlier release looks for text keys.
const LINE: &str = "class:";
const WHOLE: &str = "hand-in:";

const SENDER: &str = "hand-in.sender";

/// The setting that hides attendees' names.
pub const ANONYMOUS: &str = "class.anonymous";

/// The payload in the address bar, if that holds a link.
pub fn arrived() -> Option<String> {
    address::payload(&hash()).map(String::from)
}

/// Takes the link out of the address bar and the history, so that a reload does not open it again.
pub fn replace_hash(hash: &str) {
    let replace =
        |history: web_sys::History| history.replace_state_with_url(&JsValue::NULL, "", Some(hash));
    _ = window().history().and_then(replace);
}

/// The link that opens `payload` in this copy of the page. It leaves out any query and password.
pub fn link_to(payload: &str) -> String {
    let location = window().location();
    let (origin, path) = (location.origin(), location.pathname());
    [&origin.unwrap_or_default(), &path.unwrap_or_default(), address::OPEN, payload].concat()
}

/// Whether links to this page work on this computer alone.
pub fn is_local() -> bool {
    let host = window().location().hostname().unwrap_or_default();
    ["localhost", "127.0.0.1", "[::1]"].contains(&&*host)
}

async fn text_from(job: Job) -> Result<String, Message> {
    match jobs::submit(job).await {
        Done::Text(text) => Ok(text),
        other => Err(other.refusal()),
    }
}

/// The link that holds `text`, and its QR code if it fits in one.
pub async fn link(text: String) -> Result<(String, Option<Qr>), Message> {
    let link = link_to(&text_from(Job::Pack(text)).await?);
    if link.len() > address::MAX_LENGTH {
        return Err(Message::new("link.too-long"));
    }
    match jobs::submit(Job::Qr(link.clone())).await {
        Done::Qr(qr) => Ok((link, qr)),
        other => Err(other.refusal()),
    }
}

pub async fn open(payload: &str) -> Result<Parcel, Message> {
    let text = text_from(Job::Unpack(payload.to_owned())).await?;
    Parcel::read(&text).map_err(|cause| Message::new("link.refused").with_message("cause", cause))
}

/// Gives whether it worked. `text` must also be selected, for a page that is served without TLS.
pub async fn copy(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    if !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok() {
        return true;
    }
    let by_command = || {
        let document = window().document()?;
        let command: Function =
            Reflect::get(&document, &"execCommand".into()).ok()?.dyn_into().ok()?;
        command.call1(&document, &"copy".into()).ok()?.as_bool()
    };
    by_command() == Some(true)
}

/// This browser's random id in hand-ins. An embed could not keep one through a reload.
pub fn sender() -> String {
    if page::is_embedded() {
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

/// The newest saved run of an attendee's `exercise`.
pub async fn latest_run(exercise: &Exercise) -> Option<Record> {
    let wanted = fingerprint(&json!(exercise));
    for listing in library::contents().await.ok()?.runs {
        let header = database::read(RUNS, Some(database::key(&listing.id))).await.ok()?;
        let header = header.first().and_then(|text| json::parse_stored::<Value>(text).ok());
        if header.is_some_and(|header| fingerprint(&header["recipe"]["exercise"]) == wanted) {
            return library::run(&listing.id).await.ok()?;
        }
    }
    None
}

/// A line for every hand-in that is saved, up to date and with its attendee's number.
pub async fn lines() -> Result<Vec<Line>, Message> {
    let mut lines = read_lines(database::starting_with(LINE)).await?;
    let (binned, mut changed) = (bin::ids(Kind::HandIns), Vec::new());
    lines.retain(|line| !binned.contains(&line.id));
    for (at, line) in lines.iter_mut().enumerate().filter(|(_, line)| line.is_outdated()) {
        if let Ok(whole) = hand_in(&line.id).await
            && language::load_prompts(&whole.run.header.recipe).await.is_ok()
        {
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

async fn read_lines(keys: idb::Query) -> Result<Vec<Line>, Message> {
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

/// Saves it under its line. Without its language's default prompts, a sound lock would seem broken.
pub async fn enter(hand_in: &HandIn) -> Result<Line, Message> {
    language::load_prompts(&hand_in.run.header.recipe).await?;
    let mut line = Line::of(hand_in);
    let known = read_lines(database::key(&[LINE, &line.id].concat())).await?;
    line.number = known.first().and_then(|known| known.number);
    let whole = Change::Put(ENTRIES, [WHOLE, &line.id].concat().into(), json::write(hand_in));
    database::write(vec![put_line(&line), whole]).await?;
    bin::take_out(Kind::HandIns, &line.id);
    Ok(line)
}

pub async fn delete(ids: &[String]) -> Result<(), Message> {
    let keys = ids.iter().flat_map(|id| [LINE, WHOLE].map(|prefix| [prefix, id].concat()));
    database::write(keys.map(|key| Change::Delete(ENTRIES, database::key(&key))).collect()).await
}

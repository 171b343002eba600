//! Saved drafts, runs and experiments.

use reflexion_browser::database::{
    self, Change, DRAFTS, EVENTS, EXPERIMENTS, LISTINGS, RUNS, SETUP,
};
pub use reflexion_browser::database::{ask_to_persist, prepare};
use reflexion_core::experiment::view;
use reflexion_core::recipe::exercise::Exercise;
use reflexion_core::recipe::json;
use reflexion_core::record::Record;
use reflexion_core::text::Message;
use reflexion_workbench::files::stored::{Draft, Listing};
use reflexion_workbench::share::fingerprint;
use serde_json::{Value, json};

use super::bin::{self, Kind};
use super::{drafts, runs};
use crate::browser::page;

#[derive(Clone, Default, PartialEq)]
pub struct Contents {
    pub drafts: Vec<Draft>,
    pub runs: Vec<Listing>,
    pub experiments: Vec<view::Listing>,
    /// Entries that this build cannot read. They are left as they are.
    pub unreadable: usize,
}

/// Everything saved that is not in the bin, the newest first.
pub async fn contents() -> Result<Contents, Message> {
    let (texts, runs) =
        (database::read(DRAFTS, None).await?, database::read(LISTINGS, None).await?);
    let experiments = database::read(EXPERIMENTS, None).await?;
    let total = texts.len() + runs.len() + experiments.len();
    let mut experiments: Vec<view::Listing> =
        experiments.iter().rev().filter_map(|text| json::parse_stored(text).ok()).collect();
    let mut runs: Vec<Listing> = runs
        .iter()
        .rev()
        .filter_map(|text| json::parse_stored(text).ok())
        .map(runs::latest)
        .collect();
    let mut drafts = Vec::new();
    for text in texts {
        drafts.extend(drafts::read(&text).await);
    }
    drafts.sort_unstable_by(|a, b| b.updated.cmp(&a.updated));
    let unreadable = total - drafts.len() - runs.len() - experiments.len();

    let binned = [Kind::Draft, Kind::Run, Kind::Experiment].map(bin::ids);
    drafts.retain(|draft| !binned[0].contains(&draft.id));
    runs.retain(|run| !binned[1].contains(&run.id));
    experiments.retain(|experiment| !binned[2].contains(&experiment.id));
    Ok(Contents { unreadable, drafts, runs, experiments })
}

pub async fn draft(id: &str) -> Result<Option<Draft>, Message> {
    match database::read(DRAFTS, Some(database::key(id))).await?.first() {
        Some(text) => drafts::read(text).await.map(Some),
        None => Ok(None),
    }
}

/// For a new draft. The one that is being edited has a [`drafts::Saver`].
pub async fn save_draft(draft: &Draft) -> Result<(), Message> {
    database::write(vec![Change::Put(DRAFTS, (&draft.id).into(), json::write(draft))]).await
}

pub async fn run(id: &str) -> Result<Option<Record>, Message> {
    if let Some(record) = runs::waiting(id) {
        return Ok(Some(record));
    }
    let headers = database::read(RUNS, Some(database::key(id))).await?;
    let Some(header) = headers.first() else { return Ok(None) };
    let events = database::read(EVENTS, Some(database::all_parts(id))).await?.join(",");
    // Joined back into the text of an export, a run goes through the one reader of every version.
    let fields = header.strip_suffix('}').unwrap_or(header);
    Record::read(&format!("{fields},\"events\":[{events}]}}")).map(Some)
}

/// The newest saved run of an attendee's `exercise`.
pub async fn latest_run(exercise: &Exercise) -> Option<Record> {
    let wanted = fingerprint(&json!(exercise));
    for listing in contents().await.ok()?.runs {
        let header = database::read(RUNS, Some(database::key(&listing.id))).await.ok()?;
        let header = header.first().and_then(|text| json::parse_stored::<Value>(text).ok());
        if header.is_some_and(|header| fingerprint(&header["recipe"]["exercise"]) == wanted) {
            return run(&listing.id).await.ok()?;
        }
    }
    None
}

/// The newest plain retry of `original` that is saved and not in the bin.
pub async fn retry_of(original: &Record) -> Option<Record> {
    let (id, binned) = (&original.header.id, bin::ids(Kind::Run));
    let lines = database::read(LISTINGS, None).await.ok()?;
    // Most lines need not be parsed.
    for line in lines.iter().rev().filter(|line| line.contains("\"retry_of\"")) {
        let Ok(listing) = json::parse_stored::<Listing>(line) else { continue };
        if listing.retry_of.as_ref() == Some(id)
            && !binned.contains(&listing.id)
            && let Ok(Some(retry)) = run(&listing.id).await
            && retry.is_retry_of(original)
        {
            return Some(retry);
        }
    }
    None
}

/// A file never replaces a saved run: one that differs gets a new id, and comes in beside it.
pub async fn add_run(record: &mut Record) -> Result<(), Message> {
    match run(&record.header.id).await {
        Ok(Some(saved)) if saved == *record => {
            bin::take_out(Kind::Run, &saved.header.id);
            return Ok(());
        }
        Ok(None) => {}
        _ => record.header.id = page::new_id(),
    }
    runs::Saver::new(0).save(record).await.1
}

/// The same for a draft.
pub async fn add_draft(mut new: Draft) -> Result<(), Message> {
    match draft(&new.id).await {
        Ok(Some(saved)) if (&saved.document, &saved.yaml) == (&new.document, &new.yaml) => {
            bin::take_out(Kind::Draft, &saved.id);
            return Ok(());
        }
        Ok(None) if !new.id.is_empty() => {}
        _ => new.id = page::new_id(),
    }
    save_draft(&new).await
}

/// What the forms of Compare hold: their document and their cases.
pub async fn setup() -> Option<(Value, Vec<Value>)> {
    let [cases, document] = &database::read(SETUP, None).await.ok()?[..] else { return None };
    let Value::Array(cases) = json::parse_stored(cases).ok()? else { return None };
    Some((json::parse_stored(document).ok()?, cases))
}

/// Without `cases`, those that are saved stay.
pub async fn save_setup(document: String, cases: Option<String>) -> Result<(), Message> {
    let parts = [("document", Some(document)), ("cases", cases)].into_iter();
    database::write(
        parts.filter_map(|(key, text)| Some(Change::Put(SETUP, key.into(), text?))).collect(),
    )
    .await
}

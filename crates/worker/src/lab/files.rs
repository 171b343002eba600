//! An experiment as a file, with the other versions of its task inside it.

use std::collections::BTreeMap;
use std::rc::Rc;

use reflexion_browser::blobs;
use reflexion_core::experiment::MAX_BYTES;
use reflexion_core::experiment::view::RECORDED;
use reflexion_core::text::Message;
use reflexion_engine::compare::archive::{self, Writer};
use reflexion_engine::compare::{Experiment, versions};
use web_sys::Blob;

use super::history;
use super::open::{Open, behind, fresh, keep};
use super::shelf::Shelf;

/// Room for the few characters that join the versions.
const SLACK: usize = 1 << 10;

/// Gives the ids of its other versions too. If any of them is damaged, nothing comes in.
pub async fn import(file: Option<Blob>, spare: String) -> Result<(Rc<Open>, Vec<String>), Message> {
    let file = file.ok_or_else(|| Message::new("import.unreadable"))?;
    if file.size() > MAX_BYTES as f64 {
        return Err(Message::new("compare.too-large").with("limit", MAX_BYTES >> 20));
    }
    let text = blobs::text(&file).await?;
    let (own, mut ids) = (archive::read(&text)?, Vec::new());
    let others: Result<Vec<_>, _> =
        archive::versions_in(&text)?.into_iter().map(archive::read).collect();
    drop(text);
    for (at, other) in others?.into_iter().enumerate() {
        let open = take_in(other, format!("{spare}-{at}")).await?;
        ids.push(history::remember(&open.shelf).id.clone());
    }
    Ok((take_in(own, spare).await?, ids))
}

/// A file never replaces a saved experiment: one that differs comes in beside it.
async fn take_in(
    (mut experiment, entries): (Experiment, BTreeMap<usize, String>),
    spare_id: String,
) -> Result<Rc<Open>, Message> {
    let (id, task) = (experiment.plan.id.clone(), experiment.plan.lineage().task);
    if experiment.plan.lineage.is_some() {
        let number =
            versions::number_among(&experiment.plan, &history::of_task(&task, &[]).await.0);
        experiment.plan.lineage.iter_mut().for_each(|lineage| lineage.number = number);
    }
    if id == RECORDED || Shelf::listing(&id).await != Ok(None) {
        match Shelf::open(&id).await {
            Ok(saved) if saved.holds(&experiment.plan, &entries).await => return fresh(&id).await,
            _ => experiment.plan.id = spare_id,
        }
    }
    history::forget(&experiment.plan.id);
    Ok(keep(experiment, entries).await)
}

/// Gives the file, and how many other versions it could not hold and still be imported.
pub async fn export(shelf: &Shelf, binned: &[String]) -> Result<(String, usize), Message> {
    let own = written(shelf).await?;
    if shelf.id() == RECORDED {
        return Ok((own.finish(), 0));
    }
    let task = history::remember(shelf).lineage.task.clone();
    let (all, mut left_out) = history::of_task(&task, binned).await;
    let (mut size, mut files) = (own.size() + SLACK, Vec::new());
    // Those that are listed get the room first. The others may hold replies or labels that those lack.
    let listed = versions::current(&all, shelf.id());
    let unlisted = all.iter().filter(|it| listed.iter().all(|other| other.id != it.id));
    for other in listed.iter().rev().chain(unlisted.rev()).filter(|it| it.id != shelf.id()) {
        let file = match behind(&other.id) {
            Some(open) => written(&open.shelf).await?,
            None => written(&Shelf::open(&other.id).await?).await?,
        };
        if size + file.size() + SLACK > MAX_BYTES {
            left_out += 1;
        } else {
            size += file.size() + SLACK;
            files.push(file.finish());
        }
    }
    Ok((own.finish_with(&files), left_out))
}

async fn written(shelf: &Shelf) -> Result<Writer, Message> {
    let mut writer = Writer::new(&shelf.experiment);
    let add = |entry: &str| {
        writer.add(entry);
        Ok(())
    };
    shelf.each(add).await?;
    Ok(writer)
}

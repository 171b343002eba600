//! Saved drafts. One of many cases is saved in parts, so that an edit writes only what it changed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use reflexion_browser::database::{self, Change, DRAFTS, ENTRIES};
use reflexion_core::recipe::json;
use reflexion_core::text::Message;
use reflexion_workbench::editing::Reach;
use reflexion_workbench::files::stored::Draft;
use serde_json::Value;

use super::settings::Scope;
use super::{backlog, bin};

const CASES_PER_PART: usize = 100;

type Unconfirmed = Rc<RefCell<BTreeMap<usize, Rc<str>>>>;

/// What one save writes.
struct Save {
    entry: String,
    parts: BTreeMap<usize, Rc<str>>,
    /// The first of the stored parts that are no longer needed, if there can be any.
    surplus: Option<usize>,
}

thread_local! {
    /// The latest save of each draft, by its id, if storage has refused it.
    static REFUSED: RefCell<BTreeMap<String, Rc<Save>>> = RefCell::default();
}

/// Names a draft among the entries, in the backlog, and in Web Storage for its stamp.
fn name(id: &str) -> String {
    format!("draft:{id}")
}

/// Whether no other tab has saved or deleted the draft since this one read or saved it as `updated`.
pub fn is_unchanged(id: &str, updated: &str) -> bool {
    Scope::Device.get(&name(id)).is_none_or(|stamp| stamp == updated)
}

/// `text` is the draft's own entry. It comes with the edits that are waiting for room.
pub(super) async fn read(text: &str) -> Result<Draft, Message> {
    let (stored, parts) = match Draft::id_if_in_parts(text) {
        Some(id) => {
            let parts = database::read(ENTRIES, Some(database::all_parts(&name(&id)))).await?;
            (Draft::join(text, &parts)?, parts)
        }
        None => (Draft::read(text)?, Vec::new()),
    };
    let Some(save) = REFUSED.with_borrow(|refused| refused.get(&stored.id).cloned()) else {
        return Ok(stored);
    };
    let Some(count) = save.surplus.filter(|count| *count > 0) else {
        return Draft::read(&save.entry);
    };
    let part = |at| save.parts.get(&at).map(|it| it.to_string()).or_else(|| parts.get(at).cloned());
    let mut draft = Draft::join(&save.entry, &(0..count).filter_map(part).collect::<Vec<_>>())?;
    // Its next save cannot count on what storage holds.
    draft.is_in_parts = false;
    Ok(draft)
}

pub(super) async fn delete(id: &str) -> Result<(), Message> {
    backlog::forget(&name(id));
    REFUSED.with_borrow_mut(|refused| refused.remove(id));
    // A tab that has it open must not count on its parts.
    Scope::Device.set(&name(id), Some("deleted"));
    let parts = Change::Delete(ENTRIES, database::all_parts(&name(id)));
    database::write(vec![Change::Delete(DRAFTS, database::key(id)), parts]).await
}

/// Saves the draft that is open, edit by edit. Part 0 is its source, and the others are its cases.
#[derive(Default)]
pub struct Saver {
    /// The id that its parts are under, and the source among them.
    parts_of: Option<(String, Option<Arc<str>>)>,
    /// Parts that storage has not confirmed. Every write has them, in case an earlier one fails.
    unconfirmed: Unconfirmed,
}

impl Saver {
    /// For `draft`, just read, whose `source` the editor now holds.
    pub fn of(draft: &Draft, source: &Option<Arc<str>>) -> Self {
        let parts_of = draft.is_in_parts.then(|| (draft.id.clone(), source.clone()));
        Self { parts_of, ..Self::default() }
    }

    /// Saves `draft` with this `document` and `source`. The last edit had that `reach`.
    pub fn save(
        &mut self,
        mut draft: Draft,
        (document, source): (&Value, Option<Arc<str>>),
        reach: Reach,
    ) -> impl Future<Output = Result<(), Message>> + use<> {
        let (id, name) = (draft.id.clone(), name(&draft.id));
        // Without its stamp, the site's data may have been cleared.
        let is_known = Scope::Device.get(&name).is_some();
        Scope::Device.set(&name, Some(&draft.updated));
        bin::take_out(bin::Kind::Draft, &id);

        let before = self.parts_of.take();
        let cases = document["cases"].as_array().filter(|cases| cases.len() > CASES_PER_PART);
        let stored = before.as_ref().filter(|(own, _)| *own == id && is_known && cases.is_some());
        if stored.is_none() {
            self.unconfirmed = Rc::default();
        }
        let (entry, surplus) = match cases {
            None => {
                (draft.document, draft.source) =
                    (document.clone(), source.as_deref().map(Into::into));
                (json::write(&draft), before.map(|_| 0))
            }
            Some(cases) => {
                let mut parts = self.unconfirmed.borrow_mut();
                let address = |source: &Option<Arc<str>>| source.as_ref().map(Arc::as_ptr);
                if stored.is_none_or(|(_, old)| address(old) != address(&source)) {
                    parts.insert(0, Value::from(source.as_deref()).to_string().into());
                }
                let count = cases.len().div_ceil(CASES_PER_PART);
                let changed = match (stored, reach) {
                    (Some(_), Reach::Head) => 0..0,
                    (Some(_), Reach::Case(at)) => at / CASES_PER_PART..at / CASES_PER_PART + 1,
                    _ => 0..count,
                };
                for (at, cases) in
                    cases.chunks(CASES_PER_PART).enumerate().take(changed.end).skip(changed.start)
                {
                    let texts: Vec<_> = cases.iter().map(Value::to_string).collect();
                    parts.insert(at + 1, texts.join(",").into());
                }
                parts.split_off(&(count + 1));
                self.parts_of = Some((id.clone(), source));
                draft.document = Reach::Head.copy(document);
                (draft.write_without_parts(), Some(count + 1))
            }
        };

        let (unconfirmed, parts) = (self.unconfirmed.clone(), self.unconfirmed.borrow().clone());
        let save = Rc::new(Save { entry, parts, surplus });
        backlog::keep(name, move || write(id.clone(), save.clone(), unconfirmed.clone()))
    }
}

async fn write(id: String, save: Rc<Save>, unconfirmed: Unconfirmed) -> Result<(), Message> {
    let name = name(&id);
    let put = |(at, text): (&usize, &Rc<str>)| {
        Change::Put(ENTRIES, database::part_key(&name, *at), text.to_string())
    };
    let mut changes: Vec<_> = save.parts.iter().map(put).collect();
    changes.push(Change::Put(DRAFTS, (&id).into(), save.entry.clone()));
    changes.extend(
        save.surplus.map(|at| Change::Delete(ENTRIES, database::parts(&name, at..usize::MAX))),
    );
    let result = database::write(changes).await;
    REFUSED.with_borrow_mut(|refused| match result {
        Ok(()) => refused.remove(&id),
        Err(_) => refused.insert(id, save.clone()),
    });
    result?;
    let is_written =
        |at: &usize, text: &Rc<str>| save.parts.get(at).is_some_and(|it| Rc::ptr_eq(it, text));
    unconfirmed.borrow_mut().retain(|at, text| !is_written(at, text));
    Ok(())
}

//! Edits, and taking them back.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::PageClock;
use reflexion_core::Clock;
use reflexion_core::recipe::{CheckKind, Place, edits};
use reflexion_core::text::Message;
use reflexion_workbench::editing::{Codec, Reach, Stroke};
use reflexion_workbench::share::locks;
use serde_json::Value;

use super::document::{Beside, Editor};

/// Exchanges something outside the editor for what it was on the other side of a step; and its size.
type Swap = (Box<dyn FnMut()>, usize);

impl Editor {
    pub fn set(self, place: &Place, value: Option<Value>) {
        let (reach, stroke) = self.document.with_untracked(|document| {
            let [old, new] = [place.get(document), value.as_ref()].map(|it| Codec::Text.decode(it));
            (Reach::of(document, place), Stroke::of(place, &old, &new, PageClock.now()))
        });
        self.change(reach, stroke, None, |document| edits::set(document, place, value));
    }

    /// One step of the history. It copies the whole document, so typing goes through [`Self::set`].
    pub fn edit<T>(self, change: impl FnOnce(&mut Value) -> T) -> T {
        self.change(Reach::Whole, None, None, change)
    }

    /// The same, for an edit that also changes something outside the document. `swap` exchanges that
    /// for what it was, and holds about `bytes`. It is called at each undo and redo, and not now.
    pub fn edit_beside(
        self,
        bytes: usize,
        swap: impl FnMut() + 'static,
        change: impl FnOnce(&mut Value),
    ) {
        self.change(Reach::Whole, None, Some((Box::new(swap), bytes)), change);
    }

    /// Removes something as a step of its own.
    pub fn remove(self, place: &Place, told: Message) {
        let reach = Reach::of(&self.document.read_untracked(), place);
        self.change(reach, None, None, |document| edits::set(document, place, None));
        if self.open_check.read_untracked().as_ref().is_some_and(|open| place.contains(open)) {
            self.open_check.set(None);
        }
        self.retyping.write_value().clear();
        self.told.set(Some(told));
    }

    /// Changes the type of `check`. What it held under an earlier type comes back with that type.
    pub fn retype(self, check: &Place, kinds: [CheckKind; 2], negated: bool) {
        let at = self.retyping.read_value().iter().position(|(place, _)| place == check);
        let mut retyping =
            at.map(|at| self.retyping.write_value().remove(at).1).unwrap_or_default();
        self.edit(|document| retyping.apply(document, check, kinds, negated));
        self.retyping.write_value().push((check.clone(), retyping));
    }

    /// The YAML view's text has been edited from `old` to `new`.
    pub fn type_yaml(self, old: &str, new: String) {
        let stroke = Stroke::of(&Place::root(), old, &new, PageClock.now());
        self.change_yaml(stroke, Some(new));
        spawn_local(self.read_yaml());
    }

    /// Makes the forms the source of the YAML view again.
    pub fn forget_yaml(self) {
        self.change_yaml(None, None);
        self.yaml_read.set(None);
    }

    /// Whether there is a step to undo, or with `again` to redo.
    pub fn can_step(self, again: bool) -> bool {
        let history = self.history.read();
        if again { history.can_redo() } else { history.can_undo() || self.notices.offers_undo() }
    }

    /// Undoes a step, or with `again` redoes one, and shows where it was made.
    pub fn step(self, again: bool) {
        // Before its first edit, the last thing done may be that this recipe took another's place.
        if !again && !self.history.read_untracked().can_undo() {
            self.notices.undo();
            return;
        }
        let (case, mut history) = (self.case.get_untracked(), self.history.write());
        let Some((reach, beside)) = history.step(&mut self.document.write_untracked(), again)
        else {
            return;
        };
        std::mem::swap(&mut beside.yaml, &mut self.yaml.write());
        std::mem::swap(&mut beside.source, &mut self.source.write_value());
        std::mem::swap(&mut beside.open_check, &mut self.open_check.write());
        let theirs = std::mem::replace(&mut beside.case, case);
        match reach {
            Reach::Head => {}
            Reach::Case(at) => self.chosen_case.set(at),
            Reach::Whole => self.chosen_case.set(theirs),
        }
        self.publish(reach);
        beside.swap.iter_mut().for_each(|swap| swap());
        drop(history);
        self.yaml_read.set(None);
        self.unapplied.set(None);
        self.retyping.write_value().clear();
        self.save_after(reach);
        spawn_local(self.read_yaml());
    }

    fn change<T>(
        self,
        reach: Reach,
        stroke: Option<Stroke>,
        swap: Option<Swap>,
        change: impl FnOnce(&mut Value) -> T,
    ) -> T {
        let before = self.copy_for(reach);
        let result = change(&mut self.document.write_untracked());
        self.finish(before, stroke, swap);
        result
    }

    /// An exercise's locks are checked on the whole of it.
    fn copy_for(self, reach: Reach) -> (Reach, Value) {
        let document = self.document.read_untracked();
        let reach = if locks::is_handout(&document) { Reach::Whole } else { reach };
        (reach, reach.copy(&document))
    }

    fn finish(
        self,
        (mut reach, mut before): (Reach, Value),
        stroke: Option<Stroke>,
        swap: Option<Swap>,
    ) {
        let objection = locks::is_handout(&before)
            .then(|| locks::objection(&before, &self.document.read_untracked()));
        if let Some(objection) = objection.flatten() {
            self.document.set(before);
            return self.notices.error(objection);
        }
        let (document, case) = (self.document.read_untracked(), self.chosen_case.get_untracked());
        let are_keys = before.is_object() && document.is_object();
        if reach == Reach::Whole && are_keys && before.get("cases") == document.get("cases") {
            (reach, before) = (Reach::Head, Reach::Head.copy(&before));
        }
        if swap.is_none() && reach.is_as(&document, &before) {
            return;
        }
        let (swap, outside) = swap.unzip();
        let (beside, bytes) = self.set_aside(None, case);
        let beside = (Beside { swap, ..beside }, bytes + outside.unwrap_or(0));
        self.history.write().record(&document, (reach, before), stroke, beside);
        drop(document);
        self.yaml_read.set(None);
        self.publish(reach);
        self.save_after(reach);
    }

    fn change_yaml(self, stroke: Option<Stroke>, text: Option<String>) {
        let beside = self.set_aside(text, self.case.get_untracked());
        self.history.write().record_beside(stroke, beside);
        self.save();
    }

    /// Makes `text` the YAML view's, and gives what undoing that takes.
    fn set_aside(self, text: Option<String>, case: usize) -> (Beside, usize) {
        let source = self.source.get_value();
        // Steps in the forms share their source.
        let mut bytes = source.as_ref().filter(|_| text.is_some()).map_or(0, |own| own.len());
        let yaml = std::mem::replace(&mut *self.yaml.write(), text);
        bytes += yaml.as_ref().map_or(0, String::len);
        let open_check = self.open_check.get_untracked();
        (Beside { yaml, source, case, open_check, swap: None }, bytes)
    }
}

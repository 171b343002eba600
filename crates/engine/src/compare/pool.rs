//! The texts in tallies. Thousands of runs have the same few labels and findings.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

#[derive(Default)]
pub struct Pool(RefCell<HashSet<Rc<str>>>);

impl Pool {
    /// The one copy of `text`.
    pub fn share(&self, text: &str) -> Rc<str> {
        let mut known = self.0.borrow_mut();
        known.get(text).cloned().unwrap_or_else(|| {
            let new: Rc<str> = text.into();
            known.insert(new.clone());
            new
        })
    }
}

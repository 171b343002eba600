//! The most recently compiled schemas or patterns: a comparison runs one check on many answers.

use std::cell::RefCell;
use std::rc::Rc;

use crate::text::Message;

const CAPACITY: usize = 16;

/// Entries by their source text, the least recently used first.
pub struct Cache<T>(RefCell<Vec<(String, Rc<T>)>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Cache<T> {
    pub const fn new() -> Self {
        Self(RefCell::new(Vec::new()))
    }

    pub fn get(
        &self,
        key: &str,
        compile: impl FnOnce() -> Result<T, Message>,
    ) -> Result<Rc<T>, Message> {
        let mut entries = self.0.borrow_mut();
        let (key, compiled) = match entries.iter().position(|(known, _)| known == key) {
            Some(index) => entries.remove(index),
            None => (key.to_owned(), Rc::new(compile()?)),
        };
        if entries.len() == CAPACITY {
            entries.remove(0);
        }
        entries.push((key, Rc::clone(&compiled)));
        Ok(compiled)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_in_use_outlives_a_stream_of_others() {
        let cache = Cache::new();
        for round in 0..3 * CAPACITY {
            assert_eq!(*cache.get("shared", || Ok(round)).unwrap(), 0);
            cache.get(&round.to_string(), || Ok(round)).unwrap();
        }
        assert_eq!(*cache.get("1", || Ok(999)).unwrap(), 999);
    }
}

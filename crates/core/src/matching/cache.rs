//! The most recently compiled schemas or patterns: a comparison runs one check on many answers.

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::rc::Rc;

use lru::LruCache;

use crate::text::Message;

const CAPACITY: NonZeroUsize = NonZeroUsize::new(16).unwrap();

/// Entries by their source text.
pub struct Cache<T>(RefCell<LruCache<String, Rc<T>>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(RefCell::new(LruCache::new(CAPACITY)))
    }
}

impl<T> Cache<T> {
    pub fn get(
        &self,
        key: &str,
        compile: impl FnOnce() -> Result<T, Message>,
    ) -> Result<Rc<T>, Message> {
        self.0.borrow_mut().try_get_or_insert_ref(key, || compile().map(Rc::new)).cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_in_use_outlives_a_stream_of_others() {
        let cache = Cache::default();
        for round in 0..3 * CAPACITY.get() {
            assert_eq!(*cache.get("shared", || Ok(round)).unwrap(), 0);
            cache.get(&round.to_string(), || Ok(round)).unwrap();
        }
        assert_eq!(*cache.get("1", || Ok(999)).unwrap(), 999);
    }
}

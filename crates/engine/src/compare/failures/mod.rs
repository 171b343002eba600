//! Why runs failed. A run that is not solved has a [`Failure`] for each of its [`Cause`]s, and
//! [`groups`] gathers those of many runs.

mod cause;
mod run;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::rc::Rc;

pub use cause::{Cause, Kind, Source};
use reflexion_core::recipe::json;
use reflexion_core::text::Message;
pub(super) use run::of_read;
pub use run::of_run;

/// One thing that is wrong with a run's answer. Its texts are shortened.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub cause: Cause,
    /// The position of its check among those that are written for the case, the recipe's first.
    pub check: Option<usize>,
    /// The label, if the check holds one.
    pub expected: Option<Rc<str>>,
    /// The field's value, or else the answer.
    pub got: Rc<str>,
    /// A [`Message`] as JSON, which takes a fraction of the memory and can be shared.
    why: Option<Rc<str>>,
}

impl Failure {
    /// What the check said, unless `expected` and `got` say it all.
    pub fn why(&self) -> Option<Message> {
        json::parse_stored(self.why.as_ref()?).ok()
    }
}

/// The failures that have one cause.
#[derive(Debug, PartialEq)]
pub struct Group<'a> {
    pub cause: &'a Cause,
    /// Each with the number of its run, in the order in which they were given.
    pub members: Vec<(usize, &'a Failure)>,
}

/// The largest first, and of equals the one that came first.
pub fn groups<'a>(failures: impl IntoIterator<Item = (usize, &'a Failure)>) -> Vec<Group<'a>> {
    let (mut groups, mut places) = (Vec::<Group>::new(), HashMap::new());
    for (run, failure) in failures {
        let place = *places.entry(&failure.cause).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Group { cause: &failure.cause, members: Vec::new() });
        }
        groups[place].members.push((run, failure));
    }
    groups.sort_by_key(|group| Reverse(group.members.len()));
    groups
}

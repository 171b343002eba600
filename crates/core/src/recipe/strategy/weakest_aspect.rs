//! As `refine`, but each criterion is judged apart, and the actor works only on the weakest.

use super::definition::{Definition, Reviewed, Shown};
use super::refine;

pub(super) const DEFINITION: Definition = Definition {
    shows: |past, parent| Shown {
        review: Some(Reviewed::WeakestAspect),
        ..(refine::DEFINITION.shows)(past, parent)
    },
    judges_apart: true,
    ..refine::DEFINITION
};

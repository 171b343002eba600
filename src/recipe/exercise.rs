//! What makes a recipe an exercise.

use serde::Serialize;

use super::fields::Fields;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Exercise {}

impl Exercise {
    pub(super) fn read(_recipe: &mut Fields) -> Option<Self> {
        None
    }
}

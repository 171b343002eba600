//! What ReAct acts in, and the sources that any actor or judge can search. Commands and observations
//! are in English, whatever the page's language.

mod desk;
pub mod documents;
mod environment;
pub mod household;
pub mod react;
#[cfg(test)]
mod tests;
pub mod wikipedia;

pub use environment::Environment;

use crate::recipe::Venue;

/// The environment of `venue`, as a trial finds it.
pub fn enter(venue: Venue) -> Box<dyn Environment> {
    match venue {
        Venue::Documents { max_moves } => Box::new(desk::Desk::new(max_moves)),
        Venue::Household(chore) => Box::new(household::Episode::new(chore)),
    }
}

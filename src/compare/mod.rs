//! Compare: the forms of the next experiment, beside the results of one.

mod arrivals;
mod brought;
mod case_editor;
mod cases;
mod comparison;
mod failures;
mod following;
mod forecast;
mod forms;
mod grid;
mod labels;
mod markup;
mod next;
mod preview;
mod results;
mod setup;
mod sitting;
mod steering;
mod terms;
mod versions;
mod view;

pub use comparison::Comparison;
pub use setup::Setup;
pub use view::view;

//! A recipe's forms, and the [`Editor`] that each of them is given.

mod agents;
mod bundled;
mod cases;
mod check_form;
mod check_labels;
mod checks;
mod code;
mod documents;
mod editor;
mod exercise;
mod fields;
mod forms;
mod handout;
mod history;
mod language;
mod params;
mod prompt;
mod rubric;
mod schema;
mod settings;
mod sources;
mod task;
mod try_check;
mod turns;
mod yaml;

pub use bundled::{bundled_menu, entry};
pub use checks::checks;
pub use documents::read_documents;
pub use editor::Editor;
pub use fields::{Field, has_mistake, mistakes, options};
pub use forms::{forms, obstacles};
pub use handout::open_fields;
pub use history::history_buttons;
pub use settings::settings;
pub use yaml::yaml_panel;

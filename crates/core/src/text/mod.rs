//! Text, for people and from models.
//!
//! What the product says is a [`Message`]: a catalogue code with arguments, worded in a [`Locale`]
//! only when it is shown. The public modules read or write one kind of text each.

mod catalogue;
pub mod date;
mod figures;
pub mod labels;
mod locale;
mod message;
pub mod reasoning;
pub mod references;
pub mod relevance;
pub mod spreadsheet;
mod strings;
pub mod terms;

pub use catalogue::{has_catalogue, install_catalogue};
// For the tests of every crate.
#[cfg(not(target_arch = "wasm32"))]
pub use catalogue::{english, has_code};
pub use figures::{grouped, hundredths, p_value};
pub use locale::Locale;
pub use message::{Arg, Message, all_of, lines, one_of};
pub use strings::{both_ends, excerpt, nearest, trimmed, unix_lines};

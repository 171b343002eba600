//! What the page and its workers both know: recipes, records, text, and the messages between them.
//! In a browser nothing here does I/O; natively, the tests read the catalogues from the checkout.
//!
//! | Module | Holds |
//! |---|---|
//! | [`recipe`] | What to run: the format, its templates and its validation, with a file for each type of check and each strategy |
//! | [`record`] | What happened: a run's events, the fold to its state, and the stop rules |
//! | [`matching`] | How the checks compare texts, and read numbers and patterns |
//! | [`literals`] | Expected values, as Python and JavaScript write them |
//! | [`worlds`] | The environments that ReAct acts in |
//! | [`text`] | Translatable messages, and reading a model's text |
//! | [`connection`] | Where requests go. It alone can read a key. |
//! | [`experiment`] | An experiment's design, and what the page is shown of it |
//! | [`improve`] | An Improve's plan, its events and their fold |
//! | [`cases`], [`brought`], [`code`], [`mod@file`] | What the page asks of the importer, and what it gets back |
//! | [`link`] | Links, and their QR codes |
//! | [`protocol`] | The messages between the page and the worker |

pub mod brought;
pub mod cases;
mod clock;
pub mod code;
pub mod connection;
pub mod experiment;
pub mod file;
pub mod improve;
pub mod link;
pub mod literals;
pub mod matching;
pub mod paper;
pub mod protocol;
pub mod recipe;
pub mod record;
pub mod text;
pub mod worlds;

pub use clock::Clock;

//! What the page asks of the browser, with no view in it. `storage` knows nothing of `workers`, and
//! the rest may use both.

pub mod api;
pub mod examples;
pub mod files;
pub mod in_page;
pub mod language;
pub mod offline;
pub mod page;
pub mod share;
pub mod sign_in;
pub mod storage;
pub mod workers;

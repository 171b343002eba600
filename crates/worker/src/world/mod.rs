//! The engine's traits, on fetch and on the page.

mod fetch;
mod remote;
mod wikipedia;

pub use remote::{Remote, client, remotely};

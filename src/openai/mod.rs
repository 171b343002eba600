//! A client for any OpenAI-compatible server. It has no socket and no clock of its own: bytes
//! come through a [`Transport`] and time through an [`engine::Clock`](crate::engine::Clock).

mod client;
mod complaint;
mod connection;
mod diagnosis;
mod events;
mod exchange;
mod key;
mod preset;
mod probe;
mod quirks;
mod reply;
mod request;
mod retry;
mod room;
mod strict;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod think;
mod tools;
mod transport;
mod url;
mod window;

pub use client::Client;
pub use connection::Connection;
pub use diagnosis::{Diagnosis, DiagnosisKind};
pub use preset::Preset;
pub use quirks::Quirks;
pub use transport::{Body, HttpRequest, HttpResponse, NetworkError, Transport};
pub use url::normalise_base_url;

const MEGABYTE: usize = 1 << 20;
/// The most text, reasoning and tool calls in one reply.
pub const MAX_REPLY_BYTES: usize = 2 * MEGABYTE;
/// The most bytes in one line, event or unstreamed body: room for a whole reply with JSON's escapes.
const MAX_PIECE_BYTES: usize = 8 * MEGABYTE;

fn mentions(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}

/// Servers send an absent field as nothing, `null` or `""`.
fn filled(value: &serde_json::Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

/// The items of a field that should be an array but may be anything.
fn items(value: &serde_json::Value) -> &[serde_json::Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

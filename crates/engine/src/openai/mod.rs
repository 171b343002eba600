//! A client for any OpenAI-compatible server. It has no socket and no clock of its own: bytes
//! come through a [`Transport`] and time through a [`Clock`](reflexion_core::Clock).
//! [`Quirks`] outlives a [`Client`], so that what one run learns of a server the next need not.

mod client;
mod complaint;
mod diagnosis;
mod events;
mod exchange;
mod quirks;
mod reply;
mod request;
mod retry;
mod router;
#[cfg(test)]
mod tests;
mod think;
mod tools;
mod transport;
mod waits;

pub use client::Client;
pub use quirks::Quirks;
pub use request::response_format;
pub use router::Router;
pub use transport::{Body, HttpResponse, NetworkError, Transport};

const MEGABYTE: usize = 1 << 20;
/// The most text, reasoning and tool calls in one reply.
const MAX_REPLY_BYTES: usize = 2 * MEGABYTE;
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

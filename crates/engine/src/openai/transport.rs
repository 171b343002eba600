//! What the client needs from the network. The browser gives `fetch`; tests give a script.
#![allow(async_fn_in_trait, reason = "everything runs on one thread, so no future need be Send")]

use reflexion_core::connection::HttpRequest;
pub struct HttpResponse<B> {
    pub status: u16,
    /// The `Retry-After` and `retry-after-ms` headers, where the server lets a page read them.
    pub retry_after: Option<String>,
    pub retry_after_ms: Option<String>,
    pub body: B,
}

/// A request or a read failed. A browser tells nothing more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NetworkError;

/// Dropping a body aborts its request.
pub trait Body {
    /// The next bytes, or `None` at the end.
    async fn chunk(&mut self) -> Result<Option<Vec<u8>>, NetworkError>;
}

pub trait Transport {
    type Body: Body;

    /// Dropping the future aborts the request.
    async fn send(&self, request: &HttpRequest) -> Result<HttpResponse<Self::Body>, NetworkError>;

    /// A keyless no-cors GET: true if anything answers at `url`. Tells CORS from a server that is down.
    async fn answers(&self, url: &str) -> bool;

    /// Whether the browser's local-network permission is known to be denied.
    async fn local_network_denied(&self) -> bool;

    /// Such as `https://example.org`.
    fn page_origin(&self) -> String;

    /// From 0 to 1, for jitter.
    fn random(&self) -> f64;

    /// Milliseconds since 1970, by the device's clock.
    fn date(&self) -> f64;
}

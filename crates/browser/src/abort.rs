//! Ending the browser's work when the future that waits for it is dropped.

use web_sys::{AbortController, AbortSignal};

/// Gives its signal when it is dropped, which is how Stop and every deadline end a request.
pub struct Abort(AbortController);

impl Abort {
    pub fn new() -> Option<Self> {
        AbortController::new().ok().map(Self)
    }

    pub fn signal(&self) -> AbortSignal {
        self.0.signal()
    }
}

impl Drop for Abort {
    fn drop(&mut self) {
        self.0.abort();
    }
}

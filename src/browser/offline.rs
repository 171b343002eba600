//! The service worker, from the page.

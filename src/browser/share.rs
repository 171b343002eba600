//! Links and hand-ins in the browser.

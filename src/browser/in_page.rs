//! The model that runs inside the page.

//! Fetching the text of a language.

//! The recipe being edited. Forms and the YAML view share one document.

mod changes;
mod document;
mod mistakes;

pub use document::Editor;

use crate::notices::Notices;

impl Editor {
    /// On a blank recipe. It looks for mistakes for as long as the current owner lives.
    pub fn new(notices: Notices, comparing: bool) -> Self {
        let editor = Self::blank(notices, comparing);
        editor.lint_after_edits();
        editor.survey_after_edits();
        editor
    }
}

//! Reporting a reply's answer and reasoning as they are told apart.

use reflexion_core::record::Progress;
use reflexion_core::text::reasoning::Reader;

#[derive(Default)]
pub(super) struct Splitter {
    pub reader: Reader,
    /// How much of the answer and of the reasoning has been reported.
    shown: (usize, usize),
    restarts: usize,
    has_text: bool,
}

impl Splitter {
    pub fn new(keeps_markers: bool) -> Self {
        let mut splitter = Self::default();
        splitter.reader.keeps_markers = keeps_markers;
        splitter
    }

    pub fn push(&mut self, more: &str, progress: &dyn Fn(Progress)) {
        // Chat templates leave line breaks before the answer. Spaces stay, as they may indent code.
        let more = if self.has_text { more } else { more.trim_start_matches(['\r', '\n']) };
        self.has_text |= !more.is_empty();
        self.reader.push(more);
        self.report(false, progress);
    }

    pub fn finish(&mut self, progress: &dyn Fn(Progress)) {
        self.reader.finish();
        self.report(true, progress);
    }

    fn report(&mut self, last: bool, progress: &dyn Fn(Progress)) {
        let Reader { answer, reasoning, restarts, .. } = &self.reader;
        let has_restarted = std::mem::replace(&mut self.restarts, *restarts) < *restarts;
        if (has_restarted && self.shown.0 > 0) || answer.text.len() < self.shown.0 {
            self.shown = (0, 0);
            progress(Progress::Reset);
        }
        if reasoning.len() > self.shown.1 {
            progress(Progress::Reasoning(reasoning[self.shown.1..].to_owned()));
            self.shown.1 = reasoning.len();
        }
        if answer.text.len() > self.shown.0 && (last || self.reader.has_begun()) {
            progress(Progress::Text(answer.text[self.shown.0..].to_owned()));
            self.shown.0 = answer.text.len();
        }
    }
}

//! How a trial's standing, a score and a count of tokens are shown.

use reflexion_core::record::{RunState, Trial};
use reflexion_core::text::Message;
use reflexion_workbench::playback::{self, Standing};

use crate::t;
use crate::widgets::Icon;

/// Its tone, its icon and its name.
pub(super) fn look(standing: Standing) -> (&'static str, Icon, String) {
    match standing {
        Standing::Passed => ("good", Icon::Tick, t("outcome.passed")),
        Standing::PassedVisible => ("quiet", Icon::Tick, t("outcome.passed-visible")),
        Standing::FalsePass => ("bad", Icon::Hidden, t("outcome.false-pass")),
        Standing::Failed => ("bad", Icon::Cross, t("outcome.failed")),
    }
}

pub(super) fn score(trial: &Trial) -> Option<String> {
    playback::shown_score(trial).map(percent)
}

/// Rounded down, so that only a perfect score shows as 100%.
pub(super) fn percent(score: f64) -> String {
    format!("{}%", (score * 100.0 + 1e-9) as u32)
}

pub(super) fn tokens(state: &RunState) -> String {
    match state.tokens() {
        Some(tokens) => tokens.to_string(),
        None => Message::new("figure.estimate").with("n", state.estimated_tokens()).to_string(),
    }
}

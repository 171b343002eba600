//! What an attendee may see of a verdict, and of the pitfalls, which quote checks.

use std::sync::Arc;

use reflexion_core::recipe::Task;
use reflexion_core::record::{CodeRun, Finding, Outcome, Path, Pitfall, PitfallKind, Verdict};
use reflexion_core::text::Message;

pub struct Checks(Vec<Visible>);

#[derive(Clone, Copy)]
struct Visible {
    reveals: bool,
    takes_tests: bool,
}

/// A check that the model wrote: its own tests, or the step of its plan.
const MODELS_OWN: Visible = Visible { reveals: true, takes_tests: true };

impl Checks {
    pub fn new(task: &Task) -> Self {
        let each = task.visible.iter();
        Self(
            each.map(|it| Visible { reveals: it.reveal, takes_tests: it.kind.takes_tests() })
                .collect(),
        )
    }

    /// The visible check that `path` lies in, if that says what it wants.
    fn revealing(&self, path: &Path) -> Option<Visible> {
        let (_, rest) = path.as_str().rsplit_once("/check/")?;
        let index = rest.split('/').next()?.parse::<usize>().ok()?.checked_sub(1)?;
        let written = self.0.get(index).filter(|_| path.nested().is_none());
        Some(*written.unwrap_or(&MODELS_OWN)).filter(|check| check.reveals)
    }

    /// Whether `path` lies in a check that does not say what it wants.
    pub fn withholds(&self, path: &Path) -> bool {
        path.has_step("hidden") || path.has_step("check") && self.revealing(path).is_none()
    }

    pub fn verdict(&self, path: &Path, hidden: bool, verdict: &Verdict) -> Verdict {
        let bare = |findings: Vec<Finding>| Verdict {
            outcome: verdict.outcome,
            score: f64::from(u8::from(verdict.is_pass())),
            findings,
            note: None,
            used: None,
            code: None,
            review: None,
        };
        if verdict.outcome == Outcome::Error {
            return bare(Vec::from_iter(verdict.error_cause().map(super::cause).map(Finding::new)));
        } else if hidden {
            return bare(Vec::new());
        }
        // The actor is told these, and the checks have already withheld what they must.
        let findings = verdict.findings.clone();
        let Some(check) = self.revealing(path) else { return bare(findings) };
        Verdict {
            outcome: verdict.outcome,
            score: verdict.score,
            findings,
            note: verdict.note.clone(),
            used: verdict.used,
            code: verdict.code.as_deref().filter(|_| check.takes_tests).map(tests),
            review: verdict.review.clone(),
        }
    }

    pub fn pitfall(&self, pitfall: &Pitfall) -> Option<Pitfall> {
        let is_told = match pitfall.kind {
            // They quote answers, lessons and the failures that the actor was told.
            PitfallKind::Repeat | PitfallKind::Oscillation | PitfallKind::Drift => true,
            // They may quote a test.
            PitfallKind::OverCorrection | PitfallKind::TestGaming => {
                self.0.iter().all(|check| check.reveals || !check.takes_tests)
            }
            PitfallKind::FalsePass => false,
            // It is for the recipe's author, and even its name says where the answer is to be found.
            PitfallKind::AnswerLeak => return None,
        };
        let concealed = || Pitfall::new(pitfall.kind, Message::new("veil.evidence"));
        Some(if is_told { pitfall.clone() } else { concealed() })
    }
}

/// Without the program and what it printed: the model's own tests run on a hidden check's `setup`.
fn tests(run: &CodeRun) -> Arc<CodeRun> {
    Arc::new(CodeRun {
        language: run.language,
        program: String::new(),
        test_source: run.test_source.clone(),
        tests: run.tests.clone(),
        unlisted_passed: run.unlisted_passed,
        unlisted_failed: run.unlisted_failed,
        not_run: run.not_run,
        output: String::new(),
    })
}

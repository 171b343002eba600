//! What a check says about an answer.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Passage;
use crate::matching::{Finding, Span};
use crate::named;
use crate::recipe::Language;
use crate::text::{Locale, Message};

named! {
    /// The four outcomes. A check gives any but `Incomplete`.
    pub enum Outcome {
        Passed = "passed",
        Failed = "failed",
        Incomplete = "incomplete",
        Error = "error",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub outcome: Outcome,
    /// From 0 to 1.
    pub score: f64,
    /// Why it failed, or the one cause of an error.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
    /// A remark for people, such as that the JSON was inside a fence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<Message>,
    /// The part of the answer that was checked, when it was not all of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub used: Option<Span>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<Arc<CodeRun>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub review: Option<Arc<Review>>,
}

/// What ran in the sandbox.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CodeRun {
    pub language: Language,
    /// Exactly what ran: the setup with the answer's code, and then the tests.
    pub program: String,
    pub test_source: String,
    pub tests: Vec<TestResult>,
    /// Tests that ran and are past the most that are listed.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub unlisted_passed: usize,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub unlisted_failed: usize,
    /// Tests that were never reached, because the code was stopped or raised before them.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub not_run: usize,
    /// What it printed. No verdict depends on this.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// Values are written as the language writes them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    /// The call, or else the assertion or the test's name.
    pub input: String,
    pub passed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    /// What went wrong instead of a value, with its line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Message>,
}

/// What a judge or a person made of an answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Review {
    /// Before any `not-`.
    pub score: f64,
    /// Empty under a rubric in free text.
    pub criteria: Vec<Mark>,
    pub feedback: String,
    pub weaknesses: Vec<String>,
    pub threshold: f64,
    /// What a grounded judge was shown, which may be nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passages: Option<Vec<Passage>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub name: String,
    pub score: f64,
    pub reason: String,
}

impl Review {
    /// The criterion with the lowest score; of equals, the first.
    pub fn weakest(&self) -> Option<&Mark> {
        self.criteria.iter().reduce(|a, b| if b.score < a.score { b } else { a })
    }
}

impl Verdict {
    /// A pass if there are no findings.
    pub fn of(findings: Vec<Finding>) -> Self {
        if findings.is_empty() { Self::passed() } else { Self::failed(findings) }
    }

    pub fn passed() -> Self {
        Self {
            outcome: Outcome::Passed,
            score: 1.0,
            findings: Vec::new(),
            note: None,
            used: None,
            code: None,
            review: None,
        }
    }

    pub fn failed(findings: Vec<Finding>) -> Self {
        Self { outcome: Outcome::Failed, score: 0.0, findings, ..Self::passed() }
    }

    /// The check itself could not be done, which says nothing about the answer.
    pub fn error(cause: Message) -> Self {
        Self { outcome: Outcome::Error, ..Self::failed(vec![Finding::new(cause)]) }
    }

    pub fn is_pass(&self) -> bool {
        self.outcome == Outcome::Passed
    }

    pub fn error_cause(&self) -> Option<&Message> {
        let cause = self.findings.first().filter(|_| self.outcome == Outcome::Error);
        cause.map(|finding| &finding.message)
    }

    /// With its findings worded for a model that is addressed in `language`.
    pub fn said_in(mut self, language: Locale) -> Self {
        for finding in self.findings.iter_mut().filter(|_| !language.is_english()) {
            finding.text = finding.message.said_in(language);
        }
        self
    }

    /// The verdict in words, one finding a line.
    pub fn reason(&self) -> String {
        let english = |message: &Message| message.said_in(Locale::English);
        let mut lines: Vec<String> = self.findings.iter().map(|found| found.text.clone()).collect();
        if let Some(review) = self.review.as_ref().filter(|_| lines.is_empty()) {
            lines.extend(Some(review.feedback.clone()).filter(|text| !text.is_empty()));
        }
        if lines.is_empty() || self.review.is_some() {
            lines.extend(self.note.as_ref().map(english));
        }
        if lines.is_empty() { english(&Message::new("verdict.passed")) } else { lines.join("\n") }
    }
}

//! The types of check, a file each, and the one list of them. `docs/extending.md` says how to add one.

mod citations;
mod code;
mod contains;
mod count;
mod equals;
mod exact_match;
mod final_number;
mod household;
mod is_json;
mod json_fields;
mod judged;
mod kind;
mod levenshtein;
mod no_repeats;
mod regex;
mod starts_with;
#[cfg(test)]
mod tests;
mod unsupported;
mod values;

use serde_json::Value;

use super::code::Language;
use crate::matching::Finding;
use crate::named;
use crate::text::Message;
use kind::Kind;
pub use kind::{Key, Rule, Takes};
pub(super) use kind::{Knows, Written};

/// Makes [`CheckKind`], and `ask!`, which puts one question to the [`Kind`] behind a variant.
///
/// Each question is a `match` of its own, so a binary holds only the answers that it asks for. A
/// table of `dyn Kind` would put every verdict, and the pattern engine, into the page.
macro_rules! kinds {
    ($($variant:ident = $name:literal => $kind:expr,)+) => {
        named! {
            pub enum CheckKind {
                $($variant = $name,)+
            }
        }

        macro_rules! ask {
            ($which:expr, |$it:ident| $question:expr) => {
                match $which {
                    $(CheckKind::$variant => {
                        let $it = &$kind;
                        $question
                    })+
                }
            };
        }
    };
}

// In the order of the form's menu.
kinds! {
    IsJson = "is-json" => is_json::Json { whole: true },
    ContainsJson = "contains-json" => is_json::Json { whole: false },
    JsonFields = "json-fields" => json_fields::JsonFields,
    Equals = "equals" => equals::Equals,
    Contains = "contains" => contains::Contains::ONE,
    IContains = "icontains" => contains::Contains::ONE.in_any_case(),
    ContainsAll = "contains-all" => contains::Contains::ALL,
    ContainsAny = "contains-any" => contains::Contains::ANY,
    IContainsAll = "icontains-all" => contains::Contains::ALL.in_any_case(),
    IContainsAny = "icontains-any" => contains::Contains::ANY.in_any_case(),
    StartsWith = "starts-with" => starts_with::StartsWith,
    Regex = "regex" => regex::Pattern,
    Levenshtein = "levenshtein" => levenshtein::Levenshtein,
    WordCount = "word-count" => count::Count::Words,
    CharCount = "char-count" => count::Count::Characters,
    NoRepeats = "no-repeats" => no_repeats::NoRepeats,
    ExactMatch = "exact-match" => exact_match::ExactMatch,
    FinalNumber = "final-number" => final_number::FinalNumber,
    PythonTests = "python-tests" => code::TestsIn(Language::Python),
    JavaScriptTests = "javascript-tests" => code::TestsIn(Language::JavaScript),
    Python = "python" => code::ScriptIn(Language::Python),
    JavaScript = "javascript" => code::ScriptIn(Language::JavaScript),
    LlmRubric = "llm-rubric" => judged::Judged::ByModel,
    Human = "human" => judged::Judged::ByPerson,
    Household = "household" => household::Household,
    Citations = "citations" => citations::Citations,
    Unsupported = "unsupported" => unsupported::Unsupported,
}

/// [`Kind`] says what each question means.
impl CheckKind {
    pub fn takes(self) -> Takes {
        ask!(self, |kind| kind.takes())
    }

    /// Whether `key` does anything in a check of this type.
    pub fn has(self, key: Key) -> bool {
        ask!(self, |kind| kind.keys()).contains(&key)
    }

    pub fn can_withhold(self) -> bool {
        ask!(self, |kind| kind.can_withhold())
    }

    pub fn starts_hidden(self) -> bool {
        ask!(self, |kind| kind.starts_hidden())
    }

    pub fn topic(self) -> Option<&'static str> {
        ask!(self, |kind| kind.topic())
    }

    pub(crate) fn format_check(self) -> Option<Value> {
        ask!(self, |kind| kind.format_check())
    }

    pub(super) fn knows(self) -> Knows {
        ask!(self, |kind| kind.knows())
    }

    pub(super) fn spelled_out(self, check: Written) -> Option<Vec<String>> {
        ask!(self, |kind| kind.spelled_out(check))
    }

    pub(super) fn objection(self, check: Written) -> Option<Message> {
        ask!(self, |kind| kind.objection(check))
    }

    pub(super) fn withheld(
        self,
        answer: &str,
        check: Written,
        findings: &[Finding],
    ) -> Option<Message> {
        ask!(self, |kind| kind.withheld(answer, check, findings))
    }

    pub(super) fn rule(self, check: Written) -> Result<Rule, Message> {
        ask!(self, |kind| rule(kind, check))
    }

    pub(super) fn summary(self, check: Written) -> Vec<String> {
        ask!(self, |kind| summary(kind, check))
    }

    pub(super) fn findings(self, answer: &str, check: Written) -> Result<Vec<Finding>, Message> {
        ask!(self, |kind| findings(kind, answer, check))
    }

    pub fn is_json(self) -> bool {
        self.takes() == Takes::Schema
    }

    pub fn takes_list(self) -> bool {
        self.takes() == Takes::List
    }

    pub fn takes_bounds(self) -> bool {
        self.takes() == Takes::Bounds
    }

    /// Whether it runs the code in the answer.
    pub fn takes_tests(self) -> bool {
        matches!(self.takes(), Takes::Tests(_))
    }

    pub fn takes_rubric(self) -> bool {
        self.takes() == Takes::Rubric
    }

    /// The language of a check that runs in the sandbox.
    pub fn language(self) -> Option<Language> {
        match self.takes() {
            Takes::Tests(language) | Takes::Script(language) => Some(language),
            _ => None,
        }
    }
}

// Outside `ask!`, these are compiled once for each file of a type, and not for each line of the list.

fn rule(kind: &impl Kind, check: Written) -> Result<Rule, Message> {
    Ok(kind.rule(kind.read(check)?))
}

fn summary(kind: &impl Kind, check: Written) -> Vec<String> {
    kind.read(check).map(|wanted| kind.summary(wanted)).unwrap_or_default()
}

fn findings(kind: &impl Kind, answer: &str, check: Written) -> Result<Vec<Finding>, Message> {
    kind.findings(answer, kind.read(check)?, check)
}

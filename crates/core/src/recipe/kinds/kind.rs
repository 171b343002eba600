//! What a type of check says about itself.

use serde_json::{Map, Value, json};

use crate::matching::Finding;
use crate::recipe::chore::Chore;
use crate::recipe::code::{Language, Tests};
use crate::recipe::rubric::Rubric;
use crate::text::{Locale, Message};

/// A type of check. One that reads the answer as text needs `takes`, `read`, `summary` and
/// `findings`. One that needs more than the text has a `rule` in place of `findings`.
pub trait Kind {
    /// What a check's value asks for.
    type Wanted;

    fn takes(&self) -> Takes;

    /// The keys that it has besides those of every check.
    fn keys(&self) -> &'static [Key] {
        &[]
    }

    /// Whether it takes `reveal: false`.
    fn can_withhold(&self) -> bool {
        true
    }

    /// Whether it is hidden from the loop unless it says `hidden: false`.
    fn starts_hidden(&self) -> bool {
        false
    }

    /// Reads the value, or says what is wrong with it. A recipe with such a mistake does not open,
    /// and the page calls this on each key that is typed, so it compiles no schema or pattern.
    fn read(&self, check: Written) -> Result<Self::Wanted, Message>;

    /// Why one of its [`keys`](Kind::keys) cannot mean what its author wanted. That stops a run.
    fn objection(&self, _check: Written) -> Option<Message> {
        None
    }

    /// A few short lines on what it asks for.
    fn summary(&self, wanted: Self::Wanted) -> Vec<String>;

    /// Who gives the verdict.
    fn rule(&self, _wanted: Self::Wanted) -> Rule {
        Rule::Text
    }

    /// What is wrong with `answer`, under `not-` too. None is a pass. An error that the check alone
    /// causes must also come for an empty answer, which is how it is found before a run.
    fn findings(
        &self,
        _answer: &str,
        _wanted: Self::Wanted,
        check: Written,
    ) -> Result<Vec<Finding>, Message> {
        Err(Message::new("check.not-here").with("type", check.name))
    }

    /// What a failure under `reveal: false` says if the trouble is only the answer's form.
    fn withheld(&self, _answer: &str, _check: Written, _findings: &[Finding]) -> Option<Message> {
        None
    }

    fn knows(&self) -> Knows {
        Knows::Part
    }

    /// The texts that it wants of an answer, if it wants nothing else. When the task asks for each
    /// of them too, the check leaks nothing.
    fn spelled_out(&self, _check: Written) -> Option<Vec<String>> {
        None
    }

    /// A check for the shape that an answer needs to pass this one, to stand in while this is hidden.
    fn format_check(&self) -> Option<Value> {
        (self.knows() == Knows::Answer)
            .then(|| json!({ "type": "word-count", "value": { "max": 10 } }))
    }

    /// Words in which a lesson may speak of its failure without quoting it. `None` where they could
    /// be any, as for a pattern, and then no lesson is said to have drifted from the failure.
    fn topic(&self) -> Option<&'static str> {
        None
    }
}

/// The [`Kind::topic`] of an answer that is not the expected one.
pub(crate) const WRONG_ANSWER: &str = "wrong incorrect correct exact match format extra number result \
    calculate calculation miscalculated arithmetic add subtract multiply divide \
    정답 정확 계산 正解 正確 計算";
/// That of an answer which lacks a text.
pub(crate) const MISSING_TEXT: &str = "include mention omit begin 포함 언급 누락 시작 含 言及 始";

/// What a type reads of a check.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    /// The type's, without `not-`.
    pub name: &'static str,
    pub negated: bool,
    pub value: &'a Value,
    pub threshold: Option<f64>,
    pub language: Locale,
}

/// What a check's `value` is. That decides its form, how a variable goes into it, how a file's cell
/// is read, and whether it outlives a change of type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Takes {
    Nothing,
    Text,
    /// One text, where a type of the same family takes a list.
    Item,
    /// Text, with a `threshold` of edits that is at most this many unless it is set.
    NearText(usize),
    /// Text, or any other JSON.
    Data,
    Number,
    Pattern,
    List,
    /// A count, or `{min, max}`.
    Bounds,
    Schema,
    /// An expected value for each of some paths.
    Fields,
    Tests(Language),
    Script(Language),
    Rubric,
    Chore,
    Titles,
}

impl Takes {
    /// Whether a value that was written for this is still of use to `other`.
    pub fn suits(self, other: Self) -> bool {
        use Takes::*;
        let is_texts =
            |it| matches!(it, Text | Item | NearText(_) | Data | Number | Pattern | List);
        is_texts(self) && is_texts(other)
            || std::mem::discriminant(&self) == std::mem::discriminant(&other)
    }
}

/// A key that only some types have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    Threshold,
    Setup,
    EntryPoint,
    Timeout,
    Scale,
    Grounded,
    AssertFormats,
    Language,
}

/// How much of the answer a check's value gives away.
#[derive(Clone, Copy, PartialEq)]
pub enum Knows {
    /// Only a shape, which a right and a wrong answer can both have.
    Shape,
    /// Only a shape while it has no value.
    ShapeIfBare,
    /// Only a shape while its value has no variable and [spells out](Kind::spelled_out) nothing.
    ShapeIfOpen,
    Part,
    /// The value is the answer itself.
    Answer,
}

/// Who gives a check's verdict, and what they hold the answer to, before any negation.
#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    /// The type itself, in `Check::findings`.
    Text,
    /// `whole`: the answer is JSON and nothing else.
    Json {
        whole: bool,
        schema: Option<Value>,
    },
    /// The answer is JSON with this value.
    EqualsJson(Value),
    /// The answer's JSON has these values, by path.
    Fields(Map<String, Value>),
    /// The answer's code passes these tests.
    Tests(Language, Tests),
    /// The user's own expression or function body says so.
    Script(Language, String),
    Judge(Rubric),
    Human(Rubric),
    /// The answer's lines, as commands, do this task.
    Household(Chore),
    /// The answer cites its references, and each is one of these titles.
    Citations(Vec<String>),
}

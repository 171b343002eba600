//! A check as written, and the rule that its `type` and `value` spell out.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use super::{
    Chore, Language, Named, Place, Rubric, Scale, Tests, json, read, split_list, unwrapped,
};
use crate::named;
use crate::text::{self, Locale, Message};

named! {
    pub enum CheckKind {
        IsJson = "is-json",
        ContainsJson = "contains-json",
        Equals = "equals",
        Contains = "contains",
        IContains = "icontains",
        ContainsAll = "contains-all",
        ContainsAny = "contains-any",
        IContainsAll = "icontains-all",
        IContainsAny = "icontains-any",
        StartsWith = "starts-with",
        Regex = "regex",
        Levenshtein = "levenshtein",
        WordCount = "word-count",
        CharCount = "char-count",
        NoRepeats = "no-repeats",
        ExactMatch = "exact-match",
        FinalNumber = "final-number",
        PythonTests = "python-tests",
        JavaScriptTests = "javascript-tests",
        Python = "python",
        JavaScript = "javascript",
        LlmRubric = "llm-rubric",
        Human = "human",
        Household = "household",
        Citations = "citations",
    }
}

impl CheckKind {
    pub fn is_json(self) -> bool {
        matches!(self, Self::IsJson | Self::ContainsJson)
    }

    pub fn takes_list(self) -> bool {
        matches!(
            self,
            Self::ContainsAll | Self::ContainsAny | Self::IContainsAll | Self::IContainsAny
        )
    }

    /// The language of a check that runs in the sandbox.
    pub fn language(self) -> Option<Language> {
        match self {
            Self::PythonTests | Self::Python => Some(Language::Python),
            Self::JavaScriptTests | Self::JavaScript => Some(Language::JavaScript),
            _ => None,
        }
    }

    /// Whether it runs the code in the answer.
    pub fn takes_tests(self) -> bool {
        matches!(self, Self::PythonTests | Self::JavaScriptTests)
    }

    pub fn takes_rubric(self) -> bool {
        matches!(self, Self::LlmRubric | Self::Human)
    }

    /// Whether it takes `reveal: false`. A person says only what they want the model to read.
    pub fn can_withhold(self) -> bool {
        self != Self::Human
    }

    pub fn takes_bounds(self) -> bool {
        matches!(self, Self::WordCount | Self::CharCount)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub kind: CheckKind,
    /// `not-` stood before the type.
    pub negated: bool,
    /// A label for people. No model sees it.
    pub name: Option<String>,
    /// `Null` when there is none.
    pub value: Value,
    pub weight: f64,
    pub threshold: Option<f64>,
    pub hidden: bool,
    pub assert_formats: bool,
    /// Code that runs before the answer's.
    pub setup: Option<String>,
    /// The function to hand to the tests' `check(candidate)`.
    pub entry_point: Option<String>,
    /// Seconds that the code may run.
    pub timeout: Option<f64>,
    pub scale: Scale,
    /// The judge first searches the sources, and holds the facts to what it finds.
    pub grounded: bool,
    /// A failure says what was wanted. Off, it only says that the answer is wrong.
    pub reveal: bool,
    /// Whose decimal sign and articles the answer is read by. Unset, it is the recipe's.
    pub language: Option<Locale>,
}

/// What a check asks of an answer, before any negation.
#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    /// `whole`: the answer is JSON and nothing else.
    Json {
        whole: bool,
        schema: Option<Value>,
    },
    Equals(String),
    /// The answer is JSON with this value.
    EqualsJson(Value),
    Contains(Needles),
    StartsWith(String),
    Regex(String),
    Levenshtein {
        text: String,
        distance: usize,
    },
    WordCount(Bounds),
    CharCount(Bounds),
    NoRepeats,
    ExactMatch(String),
    /// Any one of these will do.
    ExactMatchAny(Vec<String>),
    /// The expected number as written.
    FinalNumber(String),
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

#[derive(Clone, Debug, PartialEq)]
pub struct Needles {
    /// At least one, and none empty.
    pub texts: Vec<String>,
    /// Every text must be there, not just one.
    pub all: bool,
    pub ignore_case: bool,
}

/// Inclusive. At least one end is set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Option<usize>,
    pub max: Option<usize>,
}

impl Check {
    pub const DEFAULT_DISTANCE: usize = 5;
    pub const DEFAULT_TIMEOUT: f64 = 5.0;

    pub fn new(kind: CheckKind, value: Value) -> Self {
        Self {
            kind,
            negated: false,
            name: None,
            value,
            weight: 1.0,
            threshold: None,
            hidden: false,
            assert_formats: true,
            setup: None,
            entry_point: None,
            timeout: None,
            scale: Scale::default(),
            grounded: false,
            reveal: true,
            language: None,
        }
    }

    /// This check in a recipe whose language is `locale`.
    pub fn in_language(self, locale: Locale) -> Self {
        let matters = matches!(self.kind, CheckKind::FinalNumber | CheckKind::ExactMatch);
        let inherited = (matters && !locale.is_english()).then_some(locale);
        Self { language: self.language.or(inherited), ..self }
    }

    /// The `type` as a recipe spells it.
    pub fn type_name(&self) -> String {
        format!("{}{}", if self.negated { "not-" } else { "" }, self.kind.name())
    }

    /// The score at which a judge or a person passes an answer.
    pub fn pass_mark(&self) -> f64 {
        self.threshold.unwrap_or(Rubric::DEFAULT_THRESHOLD)
    }

    /// Reads `value` as the type requires. Whether a schema or pattern compiles is for `checks`.
    pub fn rule(&self) -> Result<Rule, Message> {
        use CheckKind::*;
        let contains =
            |texts, all, ignore_case| Rule::Contains(Needles { texts, all, ignore_case });
        let value = &self.value;
        // The number 1.125 must not become a Dutch 1125.
        let short = |value: &Value| match (value, self.language) {
            (Value::Number(number), Some(Locale::Dutch)) => {
                Ok(number.to_string().replace('.', ","))
            }
            _ => filled(value),
        };
        Ok(match self.kind {
            IsJson | ContainsJson => {
                Rule::Json { whole: self.kind == IsJson, schema: schema(value)? }
            }
            Equals if value.is_object() || value.is_array() => Rule::EqualsJson(value.clone()),
            Equals => Rule::Equals(scalar(value)?),
            Contains => contains(vec![filled(value)?], true, false),
            IContains => contains(vec![filled(value)?], true, true),
            ContainsAll => contains(list(value)?, true, false),
            ContainsAny => contains(list(value)?, false, false),
            IContainsAll => contains(list(value)?, true, true),
            IContainsAny => contains(list(value)?, false, true),
            StartsWith => Rule::StartsWith(filled(value)?),
            Regex => Rule::Regex(filled(value)?),
            Levenshtein => {
                let text = scalar(value)?;
                // Five edits turn Rome into Paris.
                let default = Self::DEFAULT_DISTANCE.min(text.chars().count() / 2);
                Rule::Levenshtein {
                    text,
                    distance: self.threshold.map_or(default, |it| it as usize),
                }
            }
            WordCount => Rule::WordCount(bounds(value)?),
            CharCount => Rule::CharCount(bounds(value)?),
            NoRepeats if value.is_null() => Rule::NoRepeats,
            NoRepeats => return Err(Message::new("recipe.value.unwanted")),
            ExactMatch => match value.as_array().filter(|all| !all.is_empty()) {
                Some(all) => Rule::ExactMatchAny(all.iter().map(short).collect::<Result<_, _>>()?),
                None => Rule::ExactMatch(short(value)?),
            },
            FinalNumber => Rule::FinalNumber(short(value)?),
            PythonTests => Rule::Tests(Language::Python, Tests::read(value)?),
            JavaScriptTests => Rule::Tests(Language::JavaScript, Tests::read(value)?),
            Python => Rule::Script(Language::Python, filled(value)?),
            JavaScript => Rule::Script(Language::JavaScript, filled(value)?),
            LlmRubric => Rule::Judge(Rubric::read(value)?),
            // A person needs no rubric to say yes or no.
            Human if value.is_null() => Rule::Human(Rubric::Text(String::new())),
            Human => Rule::Human(Rubric::read(value)?),
            Household => Rule::Household(Chore::read(value)?),
            // In a run, the engine fills in what was retrieved, which may be nothing.
            Citations if value.is_null() || value.as_array().is_some_and(Vec::is_empty) => {
                Rule::Citations(Vec::new())
            }
            Citations => Rule::Citations(list(value)?),
        })
    }
}

/// A schema may also be given as JSON text, which is how a form holds one that is half typed.
fn schema(value: &Value) -> Result<Option<Value>, Message> {
    match value {
        Value::Null => Ok(None),
        Value::String(text) if text.trim().is_empty() => Ok(None),
        Value::String(text) => json::parse(text)
            .map(|schema| Some(unwrapped(&schema).clone()))
            .map_err(|error| Message::new("recipe.value.schema").with_message("cause", error)),
        schema => Ok(Some(unwrapped(schema).clone())),
    }
}

fn scalar(value: &Value) -> Result<String, Message> {
    match value {
        Value::Null => Err(Message::new("recipe.value.missing")),
        Value::String(text) => Ok(text.clone()),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        Value::Array(_) | Value::Object(_) => Err(Message::new("recipe.value.text")),
    }
}

/// Empty text is in every answer, so it would make a check that cannot fail.
fn filled(value: &Value) -> Result<String, Message> {
    let text = scalar(value)?;
    if text.is_empty() { Err(Message::new("recipe.value.missing")) } else { Ok(text) }
}

fn list(value: &Value) -> Result<Vec<String>, Message> {
    let texts: Vec<String> = match value {
        // An item may be a variable that holds a list.
        Value::Array(items) => (items.iter())
            .flat_map(|item| item.as_array().map_or(std::slice::from_ref(item), Vec::as_slice))
            .map(filled)
            .collect::<Result<_, _>>()?,
        Value::Object(_) => return Err(Message::new("recipe.value.list")),
        other => {
            let text = scalar(other)?;
            // A spreadsheet's cell holds a list as JSON text.
            let parsed = json::parse(&text).ok().filter(Value::is_array);
            parsed.and_then(|items| list(&items).ok()).unwrap_or_else(|| split_list(&text))
        }
    };
    if texts.is_empty() { Err(Message::new("recipe.value.list")) } else { Ok(texts) }
}

fn bounds(value: &Value) -> Result<Bounds, Message> {
    let count = |value: &Value| {
        let number = value.as_f64().or_else(|| json::number(value.as_str()?));
        let whole = number.filter(|number| *number >= 0.0 && number.fract() == 0.0);
        whole.map(|number| number as usize).ok_or_else(|| Message::new("recipe.value.count"))
    };
    let Value::Object(ends) = value else {
        let exact = Some(count(value)?);
        return Ok(Bounds { min: exact, max: exact });
    };
    if let Some(key) = ends.keys().find(|key| !["min", "max"].contains(&key.as_str())) {
        return Err(unknown_key(key, &["min", "max"]));
    }
    let end = |key| ends.get(key).filter(|end| !end.is_null()).map(count).transpose();
    match (end("min")?, end("max")?) {
        (None, None) => Err(Message::new("recipe.value.count")),
        (Some(min), Some(max)) if min > max => {
            Err(Message::new("recipe.value.bounds").with("min", min).with("max", max))
        }
        (min, max) => Ok(Bounds { min, max }),
    }
}

pub(super) fn unknown_key(key: &str, known: &[&str]) -> Message {
    Message::new("recipe.unknown-key")
        .with("name", text::excerpt(key, 60))
        .with("nearest", text::nearest(key, known.iter().copied()).unwrap_or_default())
}

impl Serialize for Check {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entries = [
            ("type", Some(self.type_name().into())),
            ("name", self.name.clone().map(Value::from)),
            ("value", (!self.value.is_null()).then(|| self.value.clone())),
            ("weight", (self.weight != 1.0).then(|| self.weight.into())),
            ("threshold", self.threshold.map(Value::from)),
            ("hidden", self.hidden.then_some(true.into())),
            ("assert_formats", (!self.assert_formats).then_some(false.into())),
            ("setup", self.setup.clone().map(Value::from)),
            ("entry_point", self.entry_point.clone().map(Value::from)),
            ("timeout", self.timeout.map(Value::from)),
            ("scale", (self.scale != Scale::default()).then(|| self.scale.name().into())),
            ("grounded", self.grounded.then_some(true.into())),
            ("reveal", (!self.reveal).then_some(false.into())),
            ("language", self.language.map(|locale| locale.tag().into())),
        ];
        let set = entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
        set.collect::<Map<_, _>>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Check {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut problems = Vec::new();
        let check = read::check(&Value::deserialize(deserializer)?, Place::root(), &mut problems);
        problems.first().map_or(Ok(check), |problem| Err(serde::de::Error::custom(problem)))
    }
}

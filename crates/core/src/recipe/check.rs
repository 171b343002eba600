//! A check as written: the keys that every type shares, and the questions that its type answers.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use super::fields::Fields;
use super::kinds::{CheckKind, Key, Rule, Written};
use super::named::Named;
use super::place::{Place, Problem};
use super::rubric::{Rubric, Scale};
use crate::matching::Finding;
use crate::text::{Locale, Message};

const KEYS: &[&str] = &[
    "type",
    "name",
    "value",
    "weight",
    "threshold",
    "hidden",
    "assert_formats",
    "setup",
    "entry_point",
    "timeout",
    "scale",
    "grounded",
    "reveal",
    "language",
];
const MAX_TIMEOUT: f64 = 600.0;
const MAX_WEIGHT: f64 = 1_000_000.0;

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

impl Check {
    pub const DEFAULT_TIMEOUT: f64 = 5.0;

    pub fn new(kind: CheckKind, value: Value) -> Self {
        Self {
            kind,
            negated: false,
            name: None,
            value,
            weight: 1.0,
            threshold: None,
            hidden: kind.starts_hidden(),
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

    /// Whether the check that a document has as `written` is hidden.
    pub fn is_hidden(written: &Value) -> bool {
        written["hidden"].as_bool().unwrap_or_else(|| {
            let name = written["type"].as_str().unwrap_or_default().trim();
            let name = name.strip_prefix("not-").unwrap_or(name);
            CheckKind::ALL.iter().any(|kind| kind.starts_hidden() && kind.name() == name)
        })
    }

    /// This check in a recipe whose language is `locale`.
    pub fn in_language(self, locale: Locale) -> Self {
        let inherited = (self.kind.has(Key::Language) && !locale.is_english()).then_some(locale);
        Self { language: self.language.or(inherited), ..self }
    }

    /// The `type` as a recipe spells it.
    pub fn type_name(&self) -> String {
        format!("{}{}", if self.negated { "not-" } else { "" }, self.kind.name())
    }

    /// How long its code may run.
    pub fn seconds(&self) -> f64 {
        self.timeout.unwrap_or(Self::DEFAULT_TIMEOUT)
    }

    /// The score at which a judge or a person passes an answer.
    pub fn pass_mark(&self) -> f64 {
        self.threshold.unwrap_or(Rubric::DEFAULT_THRESHOLD)
    }

    /// Reads `value` as the type requires. Whether a schema or pattern compiles is for the lint.
    pub fn rule(&self) -> Result<Rule, Message> {
        self.kind.rule(self.written())
    }

    /// Why one of its keys would do nothing, or not what its author thinks.
    pub fn objection(&self) -> Option<Message> {
        let set = [
            (Key::Threshold, "threshold", self.threshold.is_some()),
            (Key::Setup, "setup", self.setup.is_some()),
            (Key::EntryPoint, "entry_point", self.entry_point.is_some()),
            (Key::Timeout, "timeout", self.timeout.is_some()),
            (Key::Scale, "scale", self.scale != Scale::default()),
            (Key::Grounded, "grounded", self.grounded),
        ];
        match set.iter().find(|(key, _, is_set)| *is_set && !self.kind.has(*key)) {
            Some((_, idle, _)) => Some(
                Message::new("check.idle-key").with("key", idle).with("type", self.type_name()),
            ),
            None => self.kind.objection(self.written()),
        }
    }

    /// What is wrong with `answer`, if the rule is [`Rule::Text`]. Only a worker may call this or
    /// [`Check::withheld`]: they can be slow, and the page would link the pattern engine.
    pub fn findings(&self, answer: &str) -> Result<Vec<Finding>, Message> {
        self.kind.findings(answer, self.written())
    }

    /// A failure that does not say what was wanted. An answer in the wrong form is not called wrong.
    pub fn withheld(&self, answer: &str, findings: &[Finding]) -> Message {
        let of_form = self.kind.withheld(answer, self.written(), findings);
        of_form.unwrap_or_else(|| Message::new("check.unrevealed"))
    }

    pub(super) fn written(&self) -> Written<'_> {
        Written {
            name: self.kind.name(),
            negated: self.negated,
            value: &self.value,
            threshold: self.threshold,
            language: self.language.unwrap_or_default(),
        }
    }
}

/// Reads a list of checks that stands outside any recipe.
pub fn read_checks(list: &Value) -> Result<Vec<Check>, Vec<Problem>> {
    let mut problems = Vec::new();
    let holder = serde_json::json!({ "checks": list });
    let checks =
        Fields::open(&holder, Place::root(), &["checks"], &mut problems).list("checks", read);
    if problems.is_empty() { Ok(checks) } else { Err(problems) }
}

pub(super) fn read(value: &Value, place: Place, problems: &mut Vec<Problem>) -> Check {
    let mut fields = Fields::open(value, place, KEYS, problems);
    let type_name = fields.raw("type").as_str().map(str::trim);
    let negated = type_name.and_then(|name| name.strip_prefix("not-"));
    let kind = match negated.or(type_name) {
        Some(name) => CheckKind::parse(name),
        None => Err(Message::new("recipe.no-type")),
    };
    let judged = kind.as_ref().is_ok_and(|kind| kind.takes_rubric());
    Check {
        kind: kind.map_err(|message| fields.refuse("type", message)).unwrap_or(CheckKind::Contains),
        negated: negated.is_some(),
        name: fields.text("name"),
        value: fields.raw("value").clone(),
        weight: fields.number("weight", 0.0, MAX_WEIGHT).unwrap_or(1.0),
        threshold: fields.number("threshold", 0.0, if judged { 1.0 } else { MAX_WEIGHT }),
        hidden: fields.flag("hidden").unwrap_or_else(|| Check::is_hidden(value)),
        assert_formats: fields.flag("assert_formats").unwrap_or(true),
        setup: fields.text("setup"),
        entry_point: fields.text("entry_point").map(|name| name.trim().to_owned()),
        timeout: fields.number("timeout", 0.01, MAX_TIMEOUT),
        scale: fields.named("scale").unwrap_or_default(),
        grounded: fields.flag("grounded").unwrap_or(false),
        reveal: fields.flag("reveal").unwrap_or(true),
        language: fields.named("language"),
    }
}

impl Serialize for Check {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entries = [
            ("type", Some(self.type_name().into())),
            ("name", self.name.clone().map(Value::from)),
            ("value", (!self.value.is_null()).then(|| self.value.clone())),
            ("weight", (self.weight != 1.0).then(|| self.weight.into())),
            ("threshold", self.threshold.map(Value::from)),
            ("hidden", (self.hidden || self.kind.starts_hidden()).then_some(self.hidden.into())),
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
        let check = read(&Value::deserialize(deserializer)?, Place::root(), &mut problems);
        problems.first().map_or(Ok(check), |problem| Err(serde::de::Error::custom(problem)))
    }
}

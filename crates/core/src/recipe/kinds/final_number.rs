//! `final-number`: the number that the answer gives.

use serde_json::{Value, json};

use super::kind::{Key, Kind, Knows, Takes, WRONG_ANSWER, Written};
use super::values;
use crate::matching::Finding;
use crate::matching::numbers::{self, Amount, Given};
use crate::matching::report::{EXCERPT, marked, quote};
use crate::text::{Locale, Message, excerpt};

pub struct FinalNumber;

impl Kind for FinalNumber {
    /// The number as written.
    type Wanted = String;

    fn takes(&self) -> Takes {
        Takes::Number
    }

    fn keys(&self) -> &'static [Key] {
        &[Key::Language]
    }

    fn read(&self, check: Written) -> Result<String, Message> {
        values::short(check.value, check.language)
    }

    fn summary(&self, wanted: String) -> Vec<String> {
        vec![values::verbatim(&wanted)]
    }

    fn findings(
        &self,
        answer: &str,
        wanted: String,
        check: Written,
    ) -> Result<Vec<Finding>, Message> {
        let Written { language: locale, negated, .. } = check;
        let expected = expected(&wanted, locale)?;
        let wanted = excerpt(wanted.trim(), EXCERPT);
        let Some(Given { span, amount, is_marked }) = numbers::given(answer, locale) else {
            // Its digits may all be in names, or before a final answer that has none.
            let none = match answer.contains(char::is_numeric) {
                true => Message::new("check.number.absent"),
                false => Message::new("check.number.none").with("wanted", wanted),
            };
            return Ok(Vec::from_iter((!negated).then(|| Finding::new(none))));
        };
        let message = match (amount, negated, is_marked) {
            // It could be the number, so it fails under `not-` too.
            (None, ..) => Message::new("check.number.unclear"),
            (Some(amount), ..) if amount.is(&expected) != negated => return Ok(Vec::new()),
            (_, true, true) => Message::new("check.not.number.marked"),
            (_, true, false) => Message::new("check.not.number"),
            (_, false, true) => Message::new("check.number.marked").with("wanted", wanted),
            (_, false, false) => Message::new("check.number").with("wanted", wanted),
        };
        let found = excerpt(&answer[span.clone()], EXCERPT).replace('\n', " ");
        Ok(vec![marked(message.with("found", found), span)])
    }

    fn withheld(&self, _: &str, _: Written, findings: &[Finding]) -> Option<Message> {
        let message = &findings.first()?.message;
        match &*message.code {
            "check.number.unclear" => Some(message.clone()),
            "check.number.none" | "check.number.absent" => {
                Some(Message::new("check.number.absent"))
            }
            _ => None,
        }
    }

    fn knows(&self) -> Knows {
        Knows::Answer
    }

    fn format_check(&self) -> Option<Value> {
        Some(json!({ "type": "regex", "value": "\\d" }))
    }

    fn topic(&self) -> Option<&'static str> {
        Some(WRONG_ANSWER)
    }
}

fn expected(wanted: &str, locale: Locale) -> Result<Amount, Message> {
    numbers::alone(wanted, locale).ok_or_else(|| {
        let message = match numbers::alone(wanted, Locale::Dutch) {
            Some(_) => Message::new("check.number.comma"),
            None => Message::new("check.number.value"),
        };
        message.with("value", quote(wanted))
    })
}

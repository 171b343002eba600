//! `equals`: the answer is this text, or this JSON.

use serde_json::Value;

use super::kind::{Kind, Knows, Rule, Takes, WRONG_ANSWER, Written};
use super::values;
use crate::matching::Finding;
use crate::matching::gist::is_among_words;
use crate::matching::likeness::{Likeness, difference, unseen_difference, visible, with_unseen};
use crate::matching::report::{EXCERPT, is_equal, marked, quote, quote_wanted};
use crate::text::Message;

pub struct Equals;

fn is_json(value: &Value) -> bool {
    value.is_object() || value.is_array()
}

impl Kind for Equals {
    /// Text, an object or a list.
    type Wanted = Value;

    fn takes(&self) -> Takes {
        Takes::Data
    }

    fn read(&self, Written { value, .. }: Written) -> Result<Value, Message> {
        Ok(if is_json(value) { value.clone() } else { values::scalar(value)?.into() })
    }

    fn summary(&self, wanted: Value) -> Vec<String> {
        vec![wanted.as_str().map_or_else(|| values::verbatim(&wanted.to_string()), values::quoted)]
    }

    fn rule(&self, wanted: Value) -> Rule {
        if is_json(&wanted) { Rule::EqualsJson(wanted) } else { Rule::Text }
    }

    fn findings(
        &self,
        answer: &str,
        wanted: Value,
        check: Written,
    ) -> Result<Vec<Finding>, Message> {
        Ok(compare(answer, &values::scalar(&wanted)?, check.negated))
    }

    fn withheld(&self, answer: &str, check: Written, _: &[Finding]) -> Option<Message> {
        let wanted = values::scalar(check.value).ok()?;
        (!check.negated && is_among_words(answer, &wanted, check.language))
            .then(|| Message::new("check.short-answer"))
    }

    fn knows(&self) -> Knows {
        Knows::Answer
    }

    fn topic(&self) -> Option<&'static str> {
        Some(WRONG_ANSWER)
    }
}

fn compare(written: &str, wanted: &str, negated: bool) -> Vec<Finding> {
    let (answer, wanted) = (&Likeness::EXACT.form(written), &Likeness::EXACT.form(wanted));
    if (answer == wanted) != negated {
        return Vec::new();
    }
    if negated {
        return vec![is_equal(written)];
    }
    let span = difference(answer, wanted);
    let same = answer[..span.start].chars().count();
    let message = if same < EXCERPT / 2 {
        Message::new("check.equals")
            .with("found", quote(answer))
            .with("wanted", quote_wanted(wanted))
    } else {
        // Excerpts from the start would look alike.
        Message::new("check.equals.from")
            .with("position", same + 1)
            .with("found", quote(&answer[span.start..]))
            .with("wanted", quote_wanted(&wanted[span.start..]))
    };
    let message = with_unseen(message, unseen_difference(answer, wanted));
    vec![marked(message, Likeness::EXACT.source(written, visible(answer, span)))]
}

//! `word-count` and `char-count`.

use std::ops::Range;

use serde_json::Value;
use unicode_segmentation::UnicodeSegmentation;

use super::kind::{Kind, Knows, Takes, Written};
use crate::matching::report::marked;
use crate::matching::{Finding, words};
use crate::recipe::json;
use crate::recipe::named::unknown_key;
use crate::text::{Message, trimmed};

pub enum Count {
    Words,
    Characters,
}

/// Inclusive. At least one end is set.
#[derive(Clone, Copy, PartialEq)]
pub struct Bounds {
    min: Option<usize>,
    max: Option<usize>,
}

impl Kind for Count {
    type Wanted = Bounds;

    fn takes(&self) -> Takes {
        Takes::Bounds
    }

    fn read(&self, Written { value, .. }: Written) -> Result<Bounds, Message> {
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

    fn summary(&self, bounds: Bounds) -> Vec<String> {
        let range = match (bounds.min, bounds.max) {
            (Some(min), Some(max)) if min == max => Message::new("summary.exactly").with("n", min),
            (Some(min), Some(max)) => {
                Message::new("summary.between").with("min", min).with("max", max)
            }
            (Some(min), None) => Message::new("summary.at-least").with("n", min),
            (None, max) => Message::new("summary.at-most").with("n", max.unwrap_or_default()),
        };
        vec![range.to_string()]
    }

    fn findings(
        &self,
        answer: &str,
        bounds: Bounds,
        check: Written,
    ) -> Result<Vec<Finding>, Message> {
        if bounds == (Bounds { min: Some(0), max: None }) {
            return Err(Message::new("check.count.any"));
        }
        Ok(match self {
            Count::Words => judge(
                words::spans(answer),
                Message::new("check.count.words"),
                bounds,
                check.negated,
            ),
            Count::Characters => judge(
                characters(answer),
                Message::new("check.count.characters"),
                bounds,
                check.negated,
            ),
        })
    }

    fn knows(&self) -> Knows {
        Knows::Shape
    }

    fn topic(&self) -> Option<&'static str> {
        Some(
            "length long longer short shorter shorten brief concise cut trim expand limit count word \
             길이 길게 짧게 간결 단어 글자 長 短 簡潔 単語 文字",
        )
    }
}

/// White space around the answer does not count: nobody sees it, and servers add it.
fn characters(answer: &str) -> impl Iterator<Item = Range<usize>> {
    let all = trimmed(answer, 0..answer.len());
    let graphemes = answer[all.clone()].grapheme_indices(true);
    graphemes.map(move |(at, it)| all.start + at..all.start + at + it.len())
}

fn judge(
    spans: impl Iterator<Item = Range<usize>>,
    unit: Message,
    Bounds { min, max }: Bounds,
    negated: bool,
) -> Vec<Finding> {
    let (least, most) = (min.unwrap_or(0), max.unwrap_or(usize::MAX));
    let mut count = 0;
    let mut excess = 0..0;
    for span in spans {
        if count >= most {
            excess = if count == most { span.start } else { excess.start }..span.end;
        }
        count += 1;
    }
    if (least..=most).contains(&count) != negated {
        return Vec::new();
    }
    let message = match (negated, min, max) {
        (false, ..) if min == max => Message::new("check.count.exactly").with("limit", most),
        (false, ..) if count < least => Message::new("check.count.at-least").with("limit", least),
        (false, ..) => Message::new("check.count.at-most").with("limit", most),
        (true, ..) if min == max => Message::new("check.not.count.exactly"),
        (true, _, None) => Message::new("check.not.count.at-least").with("limit", least),
        (true, None | Some(0), _) => Message::new("check.not.count.at-most").with("limit", most),
        (true, ..) => Message::new("check.not.count.between").with("min", least).with("max", most),
    };
    vec![marked(message.with_message("found", unit.with("count", count)), excess)]
}

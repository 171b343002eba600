//! A check in plain words.

use super::schema_fields;
use crate::recipe::{Bounds, Check, Named, Rubric, Rule, Tests};
use crate::text::{self, Message};

/// Its name, or else what kind of check it is.
pub fn title(check: &Check) -> String {
    let prefix = if check.negated { "kind-not" } else { "kind" };
    let kind = || Message::new(&format!("{prefix}.{}", check.kind.name())).to_string();
    check.name.clone().unwrap_or_else(kind)
}

/// A few short lines on what it asks for.
pub fn summary(check: &Check) -> Vec<String> {
    const MAX_LINES: usize = 6;
    let quoted = |text: &str| format!("“{}”", text::excerpt(text, 60));
    match check.rule() {
        Ok(Rule::Json { schema: Some(schema), .. }) => match schema_fields::read(Some(&schema)) {
            Some(fields) => {
                let mut lines: Vec<_> = fields.iter().map(schema_fields::Field::describe).collect();
                if lines.len() > MAX_LINES {
                    let more =
                        Message::new("summary.more").with("count", lines.len() - MAX_LINES + 1);
                    lines.splice(MAX_LINES - 1.., [more.to_string()]);
                }
                lines
            }
            None => vec![Message::new("summary.schema").to_string()],
        },
        Ok(Rule::Contains(needles)) => {
            let texts: Vec<_> = needles.texts.iter().map(|text| quoted(text)).collect();
            let list = if needles.all { text::all_of(&texts) } else { text::one_of(&texts) };
            vec![text::excerpt(&list.to_string(), 200)]
        }
        Ok(Rule::Regex(text) | Rule::FinalNumber(text)) => vec![text::excerpt(&text, 80)],
        Ok(
            Rule::Equals(text)
            | Rule::StartsWith(text)
            | Rule::ExactMatch(text)
            | Rule::Levenshtein { text, .. },
        ) => vec![quoted(&text)],
        Ok(Rule::EqualsJson(value)) => vec![text::excerpt(&value.to_string(), 80)],
        Ok(Rule::ExactMatchAny(texts)) => {
            let texts: Vec<_> = texts.iter().map(|text| quoted(text)).collect();
            vec![text::excerpt(&text::one_of(&texts).to_string(), 200)]
        }
        Ok(Rule::WordCount(bounds) | Rule::CharCount(bounds)) => vec![range(bounds).to_string()],
        Ok(Rule::Tests(_, Tests::Calls(calls))) => {
            vec![Message::new("summary.tests").with("count", calls.len()).to_string()]
        }
        Ok(
            Rule::Tests(_, Tests::Source(text))
            | Rule::Script(_, text)
            | Rule::Judge(Rubric::Text(text))
            | Rule::Human(Rubric::Text(text)),
        ) => {
            vec![text::excerpt(text.trim().lines().next().unwrap_or_default(), 80)]
        }
        Ok(Rule::Judge(Rubric::Criteria(criteria)) | Rule::Human(Rubric::Criteria(criteria))) => {
            let names: Vec<_> = criteria.into_iter().map(|criterion| criterion.name).collect();
            vec![text::excerpt(&text::all_of(&names).to_string(), 200)]
        }
        Ok(Rule::Household(chore)) => {
            let kind = Message::new(&format!("chore.{}", chore.kind.name()));
            let summary = Message::new("summary.household").with_message("kind", kind);
            vec![summary.with("seed", chore.seed).with("count", chore.places).to_string()]
        }
        Ok(Rule::Json { schema: None, .. } | Rule::NoRepeats | Rule::Citations(_)) | Err(_) => {
            Vec::new()
        }
    }
}

fn range(bounds: Bounds) -> Message {
    match (bounds.min, bounds.max) {
        (Some(min), Some(max)) if min == max => Message::new("summary.exactly").with("n", min),
        (Some(min), Some(max)) => Message::new("summary.between").with("min", min).with("max", max),
        (Some(min), None) => Message::new("summary.at-least").with("n", min),
        (None, max) => Message::new("summary.at-most").with("n", max.unwrap_or_default()),
    }
}

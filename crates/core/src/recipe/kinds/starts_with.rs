//! `starts-with`.

use super::kind::{Kind, MISSING_TEXT, Takes, Written};
use super::values;
use crate::matching::Finding;
use crate::matching::likeness::{Likeness, unseen_difference, with_unseen};
use crate::matching::report::{marked, quote, quote_wanted};
use crate::recipe::template;
use crate::text::Message;

pub struct StartsWith;

impl Kind for StartsWith {
    type Wanted = String;

    fn takes(&self) -> Takes {
        Takes::Text
    }

    fn read(&self, check: Written) -> Result<String, Message> {
        values::filled(check.value)
    }

    fn summary(&self, wanted: String) -> Vec<String> {
        vec![values::quoted(&wanted)]
    }

    fn findings(
        &self,
        answer: &str,
        wanted: String,
        check: Written,
    ) -> Result<Vec<Finding>, Message> {
        let likeness = Likeness::to_find(&wanted, false);
        let (form, start) = (likeness.form(answer), likeness.form(&wanted));
        if form.starts_with(&start) != check.negated {
            return Ok(Vec::new());
        }
        let found: String = form.chars().take(start.chars().count()).collect();
        let span = likeness.source(answer, 0..found.len());
        let message = match check.negated {
            true => Message::new("check.not.starts-with"),
            false => Message::new("check.starts-with").with("wanted", quote_wanted(&wanted)),
        };
        let message = message.with("found", quote(&answer[span.clone()]));
        Ok(vec![marked(with_unseen(message, unseen_difference(&found, &start)), span)])
    }

    fn spelled_out(&self, check: Written) -> Option<Vec<String>> {
        Some(vec![template::as_text(check.value).into_owned()])
    }

    fn topic(&self) -> Option<&'static str> {
        Some(MISSING_TEXT)
    }
}

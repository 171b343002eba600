//! `contains`, with its forms for a list and for any case.

use std::ops::Range;

use super::kind::{Kind, MISSING_TEXT, Takes, Written};
use super::values;
use crate::matching::Finding;
use crate::matching::likeness::{Likeness, unseen_in, with_unseen};
use crate::matching::report::{MAX_FINDINGS, capped, marked, quote_wanted};
use crate::text::{self, Message};

pub struct Contains {
    takes_list: bool,
    /// Every text must be there, not just one.
    all: bool,
    ignore_case: bool,
}

impl Contains {
    pub(crate) const ONE: Self = Self { takes_list: false, all: true, ignore_case: false };
    pub const ALL: Self = Self { takes_list: true, ..Self::ONE };
    pub(crate) const ANY: Self = Self { all: false, ..Self::ALL };

    pub(crate) const fn in_any_case(self) -> Self {
        Self { ignore_case: true, ..self }
    }
}

impl Kind for Contains {
    /// At least one, and none empty.
    type Wanted = Vec<String>;

    fn takes(&self) -> Takes {
        if self.takes_list { Takes::List } else { Takes::Item }
    }

    fn read(&self, check: Written) -> Result<Vec<String>, Message> {
        match self.takes_list {
            true => values::list(check.value),
            false => Ok(vec![values::filled(check.value)?]),
        }
    }

    fn summary(&self, texts: Vec<String>) -> Vec<String> {
        let texts: Vec<_> = texts.iter().map(|text| values::quoted(text)).collect();
        vec![values::series(if self.all { text::all_of(&texts) } else { text::one_of(&texts) })]
    }

    fn findings(
        &self,
        answer: &str,
        texts: Vec<String>,
        check: Written,
    ) -> Result<Vec<Finding>, Message> {
        Ok(search(answer, &texts, self, check.negated))
    }

    fn spelled_out(&self, check: Written) -> Option<Vec<String>> {
        self.read(check).ok()
    }

    fn topic(&self) -> Option<&'static str> {
        Some(MISSING_TEXT)
    }
}

fn search(answer: &str, texts: &[String], how: &Contains, negated: bool) -> Vec<Finding> {
    // Nearly always one form serves every needle.
    let mut forms: Vec<(Likeness, String)> = Vec::new();
    let (mut present, mut missing) = (Vec::new(), Vec::new());
    for text in texts {
        let likeness = Likeness::to_find(text, how.ignore_case);
        let needle = likeness.form(text);
        let form = forms.iter().position(|(known, _)| *known == likeness).unwrap_or_else(|| {
            forms.push((likeness.clone(), likeness.form(answer)));
            forms.len() - 1
        });
        match forms[form].1.find(&needle) {
            Some(at) => present.push((quote_wanted(text), (form, at..at + needle.len()))),
            None => missing.push((quote_wanted(text), (form, needle))),
        }
    }
    let holds = if how.all { missing.is_empty() } else { !present.is_empty() };
    if holds != negated {
        return Vec::new();
    }

    let original = |(form, span): (usize, Range<usize>)| forms[form].0.source(answer, span);
    let unseen = |(form, needle): &(usize, String)| unseen_in(&forms[*form].1, needle);
    match (negated, how.all || texts.len() == 1) {
        (false, true) => capped(missing.into_iter().map(|(needle, sought)| {
            let message = Message::new("check.contains").with("needle", &needle);
            Finding::new(with_unseen(message, unseen(&sought))).about(needle)
        })),
        (false, false) => {
            missing.truncate(MAX_FINDINGS);
            let names: Vec<_> = missing.iter().map(|(name, _)| name).collect();
            let message =
                Message::new("check.contains-any").with_arg("needles", text::one_of(&names));
            let difference = missing.iter().find_map(|(_, sought)| unseen(sought));
            vec![Finding::new(with_unseen(message, difference))]
        }
        (true, true) if present.len() > 1 => {
            let last = present.iter().map(|(_, at)| at.clone()).max_by_key(|(_, span)| span.start);
            let names: Vec<_> = present.iter().take(MAX_FINDINGS).map(|(name, _)| name).collect();
            let message =
                Message::new("check.not.contains-all").with_arg("needles", text::all_of(&names));
            vec![marked(message, last.map(original).unwrap_or_default())]
        }
        (true, _) => capped(present.into_iter().map(|(needle, span)| {
            let message = Message::new("check.not.contains").with("needle", &needle);
            marked(message, original(span)).about(needle)
        })),
    }
}

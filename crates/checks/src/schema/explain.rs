//! The validator's errors as findings: each with a path, a place in the text and a sentence.

use std::collections::HashMap;
use std::ops::Range;

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;

use super::choice::{self, Advice};
use super::wording;
use crate::json::tree::{Spot, Tree};
use reflexion_core::matching::likeness::{unseen_difference, with_unseen};
use reflexion_core::matching::report::{self, MAX_FINDINGS};
use reflexion_core::record::Finding;
use reflexion_core::text::{Arg, Message};

/// Choices followed into their one likely branch, which bounds the recursion.
const MAX_CHOICES: usize = 32;
const MAX_ALTERNATIVES: usize = 3;

pub struct Explainer<'a> {
    tree: &'a Tree<'a>,
    /// What to call the outermost value.
    root: Message,
    findings: Vec<Finding>,
    omitted: usize,
    /// This words one alternative of a choice, so it wants one finding and no more alternatives.
    brief: bool,
}

impl<'a> Explainer<'a> {
    pub fn new(tree: &'a Tree<'a>, root: Message) -> Self {
        Self { tree, root, findings: Vec::new(), omitted: 0, brief: false }
    }

    /// The findings in reading order.
    pub fn all(mut self, errors: &[ValidationError]) -> Vec<Finding> {
        errors.iter().for_each(|error| self.explain(error, 0));
        self.findings.sort_by_key(|finding| finding.span.map(|span| span.start));
        self.findings.extend(report::more(self.omitted));
        self.findings
    }

    fn is_full(&self) -> bool {
        self.findings.len() >= if self.brief { 1 } else { MAX_FINDINGS }
    }

    fn explain(&mut self, error: &ValidationError, choices: usize) {
        let pointer = error.instance_path().as_str();
        if let Kind::AdditionalProperties { unexpected }
        | Kind::UnevaluatedProperties { unexpected } = error.kind()
        {
            return self.unexpected_keys(pointer, unexpected);
        }
        if self.is_full() {
            self.omitted += 1;
            return;
        }
        let spot = self.tree.find(pointer);
        if let Some(branches) = choice::branches(error).filter(|_| choices < MAX_CHOICES) {
            return self.choice(&spot, choice::advise(pointer, branches), choices + 1);
        }
        match error.kind() {
            Kind::Required { property } => {
                let path = spot.path_to(property.as_str().unwrap_or_default());
                let end = self.tree.span(&spot).end;
                self.push(Message::new("check.schema.required"), &path, end - 1..end);
            }
            Kind::PropertyNames { error } => self.bad_key(&spot, error),
            Kind::FalseSchema if allows_no_keys(&spot, error) => {
                let rule = wording::rule(&Kind::MaxProperties { limit: 0 }, self.tree.count(&spot));
                self.about_value(rule, &spot, false);
            }
            // A bad key of `patternProperties` is reported at its value.
            Kind::Format { .. } if !self.tree.source(&spot).starts_with('"') => {
                self.bad_key(&spot, error);
            }
            Kind::FalseSchema => {
                let message = Message::new("check.schema.forbidden");
                self.push(message, &spot.path, self.tree.key_span(&spot));
            }
            Kind::UniqueItems => match self.duplicate(&spot, error) {
                Some((first, again)) => {
                    let message = Message::new("check.schema.duplicate").with("first", first.path);
                    self.about_value(message, &again, false);
                }
                None => self.about_value(Message::new("check.schema.unique"), &spot, false),
            },
            kind => {
                let size = match kind {
                    Kind::MinLength { .. } | Kind::MaxLength { .. } => length(error),
                    _ => self.tree.count(&spot),
                };
                let typed = matches!(kind, Kind::Type { .. });
                let count = self.findings.len();
                self.about_value(wording::rule(kind, size), &spot, typed);
                if let Some(unseen) = unseen(error)
                    && let Some(finding) = self.findings.get_mut(count)
                {
                    let told = Finding::new(with_unseen(finding.message.clone(), Some(unseen)));
                    (finding.message, finding.text) = (told.message, told.text);
                }
            }
        }
    }

    fn unexpected_keys(&mut self, pointer: &str, names: &[String]) {
        for (index, name) in names.iter().enumerate() {
            if self.is_full() {
                self.omitted += names.len() - index;
                return;
            }
            let object = self.tree.find(pointer);
            let spot = self.tree.member(&object, name).unwrap_or(object);
            let message = Message::new("check.schema.forbidden");
            self.push(message, &spot.path, self.tree.key_span(&spot));
        }
    }

    fn bad_key(&mut self, object: &Spot, error: &ValidationError) {
        let name = error.instance();
        let spot = name.as_str().and_then(|name| self.tree.member(object, name));
        let spot = spot.as_ref().unwrap_or(object);
        let cause = wording::rule(error.kind(), length(error))
            .with_message("place", Message::new("check.place.name"))
            .with("found", wording::shown(&name.to_string()));
        let message = Message::new("check.schema.key-name").with_message("cause", cause);
        self.push(message, &spot.path, self.tree.key_span(spot));
    }

    fn choice(&mut self, spot: &Spot, advice: Advice, choices: usize) {
        let branches = match advice {
            Advice::Options(pointer, options) => {
                let names_type = options.iter().any(|option| matches!(option, Arg::Message(_)));
                let spot = self.tree.find(pointer);
                return self.about_value(wording::must_be(options), &spot, names_type);
            }
            Advice::Branches(branches) => branches,
        };
        if branches.len() == 1 || self.brief {
            let nearest = branches.iter().take(1).flat_map(|branch| branch.iter());
            return nearest.for_each(|error| self.explain(error, choices));
        }
        let mut alternatives: Vec<Message> = Vec::new();
        for error in branches.iter().take(MAX_ALTERNATIVES).filter_map(|branch| branch.first()) {
            let mut brief = Self { brief: true, ..Self::new(self.tree, self.root.clone()) };
            brief.explain(error, choices);
            alternatives.extend(brief.findings.pop().map(|finding| finding.message));
        }
        alternatives.dedup();
        let either = alternatives.into_iter().reduce(|first, second| {
            Message::new("check.schema.either")
                .with_message("first", first)
                .with_message("second", second)
        });
        let message = match either {
            Some(either) => Message::new("check.schema.forms").with_message("either", either),
            None => Message::new("check.schema.no-form"),
        };
        self.push(message, &spot.path, self.tree.span(spot));
    }

    /// The first item that comes again, and where it does.
    fn duplicate(&self, array: &Spot, error: &ValidationError) -> Option<(Spot, Spot)> {
        let mut seen = HashMap::new();
        let mut items = error.instance().as_array()?.iter().enumerate();
        let (first, again) = items.find_map(|(index, item)| {
            let mut item = item.clone();
            item.sort_all_objects();
            Some((seen.insert(item.to_string(), index)?, index))
        })?;
        Some((self.tree.item(array, first)?, self.tree.item(array, again)?))
    }

    fn about_value(&mut self, message: Message, spot: &Spot, typed: bool) {
        let source = self.tree.source(spot);
        let found = if typed { wording::typed(source) } else { Arg::Text(wording::shown(source)) };
        self.push(message.with_arg("found", found), &spot.path, self.tree.span(spot));
    }

    fn push(&mut self, message: Message, path: &str, span: Range<usize>) {
        let finding = match path {
            "" => Finding::new(message.with_message("place", self.root.clone())).at(span),
            _ => Finding::new(message.with("place", path)).about(path).at(span),
        };
        // Branches of an `allOf` often repeat a rule.
        if !self.findings.contains(&finding) {
            self.findings.push(finding);
        }
    }
}

/// How a text differs from an allowed one that looks just like it. A schema goes by code points.
fn unseen(error: &ValidationError) -> Option<Message> {
    let allowed = match error.kind() {
        Kind::Constant { expected_value } => std::slice::from_ref(&**expected_value),
        Kind::Enum { options } => options.as_array()?.as_slice(),
        _ => return None,
    };
    let found = error.instance().as_str()?;
    allowed.iter().find_map(|wanted| unseen_difference(found, wanted.as_str()?))
}

/// A schema counts the length of text in code points.
fn length(error: &ValidationError) -> usize {
    error.instance().as_str().map_or(0, |text| text.chars().count())
}

/// Whether a `false` schema stands for the keyword `propertyNames`, not for a key of that name.
fn allows_no_keys(spot: &Spot, error: &ValidationError) -> bool {
    error.schema_path().as_str().ends_with("/propertyNames")
        && !spot.path.ends_with("propertyNames")
}

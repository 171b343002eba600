//! `is-json` and `contains-json`: which JSON in an answer is judged. It is never repaired.

mod broken;
pub mod fault;
pub mod fields;
pub mod find;
pub mod scan;
pub mod tree;
mod wrapping;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

use super::schema::Schema;
use fault::Cause;
use find::Candidate;
use reflexion_core::matching::report::{marked, quote};
use reflexion_core::record::{Finding, Verdict};
use reflexion_core::text::{Message, trimmed};
use wrapping::Wrapping;

pub fn is_json(answer: &str, schema: Option<&Schema>, negated: bool) -> Result<Verdict, Message> {
    let all = trimmed(answer, 0..answer.len());
    match (scan::value_end(answer, all.start), negated) {
        (Ok(end), false) if end == all.end => Ok(Verdict::of(misfits(answer, all, schema)?)),
        (Ok(end), true) if end == all.end && fits(&answer[all.clone()], schema)? => {
            let message = match schema {
                Some(_) => Message::new("check.not.is-json.schema"),
                None => Message::new("check.not.is-json"),
            };
            Ok(Verdict::failed(vec![marked(message, all)]))
        }
        (Err(fault), _) if fault.is_limit() => Ok(Verdict::failed(vec![fault.finding(answer)])),
        (_, true) => Ok(Verdict::passed()),
        (_, false) => not_only_json(answer, schema),
    }
}

/// Reports the wrapping and the JSON inside it together, so that one trial can fix both.
fn not_only_json(answer: &str, schema: Option<&Schema>) -> Result<Verdict, Message> {
    let mut candidates = longest_first(answer);
    if candidates.is_empty() {
        candidates.extend(last_resort(answer));
    }
    let Some(picked) = first_fit(answer, &candidates, schema)?.or(candidates.first()) else {
        return Ok(nothing_found(answer, Message::new("check.json.not-json")));
    };
    let mut wrapping = Wrapping::around(answer, &picked.span);
    if picked.fault.is_some() {
        // Where broken JSON ends is a guess, so what follows may be part of it.
        wrapping.after = 0..0;
    }
    let mut findings = wrapping.findings(answer);
    findings.extend(problems(answer, picked, schema)?);
    Ok(Verdict { used: used(answer, picked).map(Into::into), ..Verdict::failed(findings) })
}

pub(crate) fn contains_json(
    answer: &str,
    schema: Option<&Schema>,
    negated: bool,
) -> Result<Verdict, Message> {
    let candidates = longest_first(answer);
    let fallback;
    let (picked, findings) = match (first_fit(answer, &candidates, schema)?, negated) {
        (Some(fit), false) => (fit, Vec::new()),
        (Some(fit), true) => {
            let message = match schema {
                Some(_) => Message::new("check.not.contains-json.schema"),
                None => Message::new("check.not.contains-json"),
            };
            let found = super::schema::shown(&answer[fit.span.clone()]);
            (fit, vec![marked(message.with("found", found), fit.span.clone())])
        }
        (None, true) => {
            // JSON that is too much to read may fit, so it cannot count as absent.
            let mut faults = candidates.iter().filter_map(|candidate| candidate.fault.as_ref());
            let limit = faults.find(|fault| fault.is_limit());
            return Ok(Verdict::of(limit.iter().map(|it| it.finding(answer)).collect()));
        }
        (None, false) => {
            fallback = last_resort(answer)
                .filter(|it| it.fault.is_some() && answer[it.span.clone()].starts_with(['{', '[']));
            let Some(longest) = candidates.first().or(fallback.as_ref()) else {
                return Ok(nothing_found(answer, Message::new("check.json.none")));
            };
            (longest, problems(answer, longest, schema)?)
        }
    };
    let note = Wrapping::around(answer, &picked.span).note().filter(|_| picked.fault.is_none());
    Ok(Verdict { note, used: used(answer, picked).map(Into::into), ..Verdict::of(findings) })
}

fn longest_first(answer: &str) -> Vec<Candidate> {
    let mut candidates = find::candidates(answer);
    candidates.sort_by_key(|candidate| Reverse(candidate.span.len()));
    candidates
}

/// What the search passes over but plainly is the attempt: `[a, b]`, `True`, or a fenced `42`.
fn last_resort(answer: &str) -> Option<Candidate> {
    let all = trimmed(answer, 0..answer.len());
    let span = wrapping::first_fenced(answer).unwrap_or(all);
    let text = &answer[span.clone()];
    let fault = match scan::value_end(answer, span.start) {
        Ok(end) => return (end == span.end).then_some(Candidate { span, fault: None }),
        Err(fault) => fault,
    };
    let is_attempt = match fault.cause {
        Cause::ForeignWord(_) if fault.span == span => true,
        _ => text.starts_with(['{', '[', '"']),
    };
    is_attempt.then_some(Candidate { span, fault: Some(fault) })
}

/// A candidate that could not be judged is an error only if no other fits.
fn first_fit<'a>(
    answer: &str,
    candidates: &'a [Candidate],
    schema: Option<&Schema>,
) -> Result<Option<&'a Candidate>, Message> {
    let mut tried = HashSet::new();
    let mut undecided = None;
    for candidate in candidates.iter().filter(|candidate| candidate.fault.is_none()) {
        let source = &answer[candidate.span.clone()];
        if tried.insert(source) {
            match fits(source, schema) {
                Ok(true) => return Ok(Some(candidate)),
                Ok(false) => {}
                Err(cause) => undecided = undecided.or(Some(cause)),
            }
        }
    }
    undecided.map_or(Ok(None), Err)
}

fn fits(source: &str, schema: Option<&Schema>) -> Result<bool, Message> {
    schema.map_or(Ok(true), |schema| schema.fits(source))
}

fn misfits(
    answer: &str,
    span: Range<usize>,
    schema: Option<&Schema>,
) -> Result<Vec<Finding>, Message> {
    schema.map_or(Ok(Vec::new()), |schema| schema.findings(answer, span))
}

fn problems(
    answer: &str,
    candidate: &Candidate,
    schema: Option<&Schema>,
) -> Result<Vec<Finding>, Message> {
    match &candidate.fault {
        Some(fault) => Ok(vec![fault.finding(answer)]),
        None => misfits(answer, candidate.span.clone(), schema),
    }
}

fn used(answer: &str, picked: &Candidate) -> Option<Range<usize>> {
    (picked.span != trimmed(answer, 0..answer.len())).then(|| picked.span.clone())
}

fn nothing_found(answer: &str, message: Message) -> Verdict {
    let all = trimmed(answer, 0..answer.len());
    let message = match all.is_empty() {
        true => Message::new("check.json.empty"),
        false => message.with("found", quote(&answer[all.clone()])),
    };
    Verdict::failed(vec![marked(message, all)])
}

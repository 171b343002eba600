//! What the checks said, as the rows of a list.

use reflexion_core::recipe::{Check, describe};
use reflexion_core::record::{Finding, Outcome, Verdict};
use reflexion_core::text::{self, Message};

/// How a row is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineKind {
    Passed,
    /// It failed in the trial that this one is compared with.
    Fixed,
    Failed,
    Error,
    Note,
}

/// A row in a trial's list of checks.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub kind: LineKind,
    /// What it is about, where `text` goes on from that.
    pub lead: String,
    pub text: String,
}

/// The rows for one verdict, with what has been fixed since `before`. Tests and criteria have a
/// table of their own, and are only summed up here.
pub fn check_lines(check: &Check, verdict: &Verdict, before: Option<&Verdict>) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut say = |kind, lead: &str, text: String| match text.strip_prefix(lead) {
        Some(rest) => lines.push(Line { kind, lead: lead.to_owned(), text: rest.to_owned() }),
        None => lines.push(Line { kind, lead: String::new(), text }),
    };
    let earlier = before.filter(|earlier| earlier.outcome == Outcome::Failed);
    let fixed = |what: &str| Message::new("story.fixed").with("what", what).to_string();
    let name = text::excerpt(&describe::title(check), 80);
    match (verdict.outcome, earlier, tally(verdict)) {
        (Outcome::Error, ..) => {}
        (outcome, _, Some(tally)) => {
            let kind = if outcome == Outcome::Passed { LineKind::Passed } else { LineKind::Failed };
            say(kind, &name, tally.with("name", &name).to_string());
        }
        (Outcome::Passed, None, _) => say(LineKind::Passed, &name, name.clone()),
        (Outcome::Passed, Some(_), _) => say(LineKind::Fixed, &name, fixed(&name)),
        (_, Some(earlier), _) => {
            mended(earlier, verdict).for_each(|what| say(LineKind::Fixed, what, fixed(what)));
        }
        _ => {}
    }
    for finding in verdict.findings.iter().filter(|found| !is_tabled(check, verdict, found)) {
        let kind = if verdict.error_cause().is_some() { LineKind::Error } else { LineKind::Failed };
        say(kind, finding.subject.as_deref().unwrap_or_default(), finding.message.to_string());
    }
    if let Some(note) = &verdict.note {
        say(LineKind::Note, "", note.to_string());
    }
    lines
}

fn tally(verdict: &Verdict) -> Option<Message> {
    if let Some(review) = &verdict.review {
        let scored = Message::new("line.review").with("score", text::hundredths(review.score));
        return Some(scored.with("threshold", text::hundredths(review.threshold)));
    }
    let run = verdict.code.as_ref().filter(|run| !run.tests.is_empty())?;
    // The counts may come from a file.
    let sum = |counts: &[usize]| counts.iter().copied().fold(0, usize::saturating_add);
    let passed = sum(&[run.tests.iter().filter(|test| test.passed).count(), run.unlisted_passed]);
    let count = sum(&[run.tests.len(), run.unlisted_passed, run.unlisted_failed, run.not_run]);
    let tally = match run.not_run {
        0 => Message::new("line.tests"),
        left => Message::new("code.tally").with("left", left),
    };
    Some(tally.with("passed", passed).with("count", count))
}

fn is_tabled(check: &Check, verdict: &Verdict, finding: &Finding) -> bool {
    let tests = verdict.code.iter().flat_map(|run| &run.tests);
    let mut failed = tests.filter(|test| !test.passed);
    verdict.outcome == Outcome::Failed
        && !check.negated
        && (verdict.review.is_some()
            || failed.any(|test| finding.subject.as_ref() == Some(&test.input)))
}

/// What a check complained of before and no longer does, although it still fails.
fn mended<'a>(earlier: &'a Verdict, now: &'a Verdict) -> impl Iterator<Item = &'a str> {
    let mut subjects: Vec<_> =
        earlier.findings.iter().filter_map(|f| f.subject.as_deref()).collect();
    subjects.dedup();
    // A failure of the whole, or of a part around or inside it, may merely hide the old one.
    subjects.into_iter().filter(|old| {
        let apart = |new: &str| !old.starts_with(new) && !new.starts_with(old);
        now.findings.iter().all(|finding| finding.subject.as_deref().is_some_and(apart))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use reflexion_core::recipe::CheckKind;

    #[test]
    fn a_part_counts_as_fixed_only_if_nothing_could_be_hiding_it() {
        let about = |subjects: &[Option<&str>]| {
            let finding = |subject: &Option<&str>| Finding {
                subject: subject.map(String::from),
                ..Finding::new(Message::new("wrong"))
            };
            Verdict::failed(subjects.iter().map(finding).collect())
        };
        let check = Check::new(CheckKind::IsJson, Value::Null);
        for (now, fixed) in
            [(Some("status"), vec!["user.id"]), (Some("user"), vec!["status"]), (None, vec![])]
        {
            let lines = check_lines(
                &check,
                &about(&[now]),
                Some(&about(&[Some("user.id"), Some("status")])),
            );
            let leads =
                lines.iter().filter(|line| line.kind == LineKind::Fixed).map(|line| &line.lead);
            assert_eq!(leads.collect::<Vec<_>>(), fixed);
        }
    }
}

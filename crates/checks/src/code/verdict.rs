//! The verdict on an answer's code, from the report of its tests.

use reflexion_core::literals;
use std::ops::Range;
use std::sync::Arc;

use super::exchange::{Cause, Fault, Ran, Report};
use super::program::Program;
use reflexion_core::matching::report::{self, MAX_FINDINGS, WANTED};
use reflexion_core::recipe::{Check, Language, TestCall, Tests};
use reflexion_core::record::{CodeRun, Finding, TestResult, Verdict};
use reflexion_core::text::{self, Message};

/// A test, and the line of the answer at which it went wrong.
type Placed = (TestResult, Option<Range<usize>>);

pub(crate) fn of_tests(
    answer: &str,
    check: &Check,
    tests: &Tests,
    program: &Program,
    mut report: Report,
) -> Verdict {
    let language = check.kind.language().unwrap_or_default();
    let mut doubt = None;
    let test_source = match tests {
        Tests::Source(source) => source.clone(),
        Tests::Calls(calls) => {
            doubt = compare(calls, &mut report, language);
            calls.iter().map(|it| it.call.as_str()).collect::<Vec<_>>().join("\n")
        }
    };
    let reader = Reader { answer, program };
    let mut results: Vec<Placed> = report.tests.iter().map(|ran| reader.result(ran)).collect();
    let verdict = match obstacle(&report, tests, &reader).or(doubt) {
        Some(cause) => Verdict::error(cause),
        None => graded(check, &report, &reader, &mut results),
    };
    let (unlisted_passed, unlisted_failed) = report.unlisted;
    let reached = results.len() + unlisted_passed + unlisted_failed;
    let is_cut_short = verdict.score < 1.0 && verdict.error_cause().is_none() && reached > 0;
    let run = CodeRun {
        not_run: if is_cut_short { report.planned.saturating_sub(reached) } else { 0 },
        unlisted_passed,
        unlisted_failed,
        language,
        program: program.text(),
        test_source,
        tests: results.into_iter().map(|(result, _)| result).collect(),
        output: report.output,
    };
    Verdict { used: program.used(), code: Some(Arc::new(run)), ..verdict }
}

/// The sandbox is never told what a call should give, so nothing in it can forge a pass.
/// Gives the reason, if there is a result that can be called neither right nor wrong.
fn compare(calls: &[TestCall], report: &mut Report, language: Language) -> Option<Message> {
    let mut doubt = None;
    (report.planned, report.unlisted) = (calls.len(), (0, 0));
    report.tests.truncate(calls.len());
    for (ran, call) in report.tests.iter_mut().zip(calls) {
        let actual = ran.literal.as_deref().and_then(|text| literals::parse(text, language));
        let both = literals::read(&call.expected, language).ok().zip(actual);
        ran.passed = both.as_ref().is_some_and(|(expected, actual)| expected.is(actual));
        if !ran.passed && both.is_some_and(|(expected, actual)| expected.may_have_been(&actual)) {
            doubt.get_or_insert(Message::new("code.rounded").with("input", one_line(&call.call)));
        }
        ran.input = call.call.clone();
        ran.expected = Some(literals::shown(&call.expected, language));
    }
    if report.end.cause == Cause::Done && report.tests.len() < calls.len() {
        report.end.cause = Cause::Exit;
    }
    doubt
}

/// Why the report says nothing about the answer, if that is so.
fn obstacle(report: &Report, tests: &Tests, reader: &Reader) -> Option<Message> {
    let fault = &report.end.fault;
    Some(match (report.end.cause, tests) {
        (Cause::Tests, Tests::Calls(_)) => Message::new("code.bad-call")
            .with("n", fault.test_line.unwrap_or(1))
            .with("error", &fault.text),
        (Cause::Call, _) => Message::new("code.broken-call")
            .with("n", fault.test_line.unwrap_or(1))
            .with_message("cause", fault.at(None)),
        (Cause::Tests, Tests::Source(_)) => {
            Message::new("code.bad-tests").with_message("cause", fault.at(fault.test_line))
        }
        (Cause::Raised, _) if !fault.lines.is_empty() && reader.place(fault).is_none() => {
            fault.in_setup()
        }
        (Cause::Done, _) if report.tests.is_empty() => Message::new("code.no-tests"),
        _ => return report.end.obstacle(),
    })
}

fn graded(check: &Check, report: &Report, reader: &Reader, results: &mut Vec<Placed>) -> Verdict {
    let fault = &report.end.fault;
    let stop = match report.end.cause {
        Cause::Syntax => {
            Some(Message::new("code.syntax").with_message("error", reader.word(fault)))
        }
        Cause::Raised => {
            Some(Message::new("code.raised").with_message("error", reader.word(fault)))
        }
        Cause::Missing => Some(
            Message::new("code.missing").with("name", check.entry_point.as_deref().unwrap_or("")),
        ),
        _ => report.end.runaway(check.seconds()),
    };
    let failures = results.iter().filter(|(result, _)| !result.passed);
    let failed = failures.clone().count() + report.unlisted.1;
    let passed = results.iter().filter(|(result, _)| result.passed).count() + report.unlisted.0;
    if failed == 0 && stop.is_none() {
        return Verdict::passed();
    }

    let mut findings: Vec<Finding> = failures.take(MAX_FINDINGS).map(finding).collect();
    findings.extend(report::more(failed - findings.len()));
    // Tests that were never reached did not pass.
    let total = report.planned.max(passed + failed + usize::from(stop.is_some()));
    let score = passed as f64 / total as f64;
    match (stop, &report.running) {
        (None, _) if check.threshold.is_some_and(|least| score >= least) => {
            let note = Message::new("code.share").with("passed", passed).with("total", total);
            return Verdict { score, note: Some(note), ..Verdict::passed() };
        }
        (None, _) => {}
        (Some(cause), Some(input)) => {
            let message = Message::new("code.test.stopped").with("input", one_line(input));
            let finding = Finding::new(message.with_message("cause", cause.clone())).about(input);
            findings.insert(0, placed(finding, reader.place(fault)));
            let stopped =
                TestResult { input: input.clone(), error: Some(cause), ..Default::default() };
            results.push((stopped, None));
        }
        (Some(cause), None) => findings.insert(0, placed(Finding::new(cause), reader.place(fault))),
    }
    Verdict { score, ..Verdict::failed(findings) }
}

fn finding((result, place): &Placed) -> Finding {
    let mut message = match (&result.error, &result.actual, &result.expected) {
        (Some(_), _, Some(_)) => Message::new("code.test.raised-instead"),
        (Some(_), _, None) => Message::new("code.test.raised"),
        (None, Some(_), Some(_)) => Message::new("code.test.wrong"),
        (None, ..) => Message::new("code.test.failed"),
    };
    for (name, value) in [("actual", &result.actual), ("expected", &result.expected)] {
        if let Some(value) = value {
            message = message.with(name, one_line(value));
        }
    }
    if let Some(error) = &result.error {
        message = message.with_message("error", error.clone());
    }
    let finding = Finding::new(message.with("input", one_line(&result.input)));
    placed(finding.about(&result.input), place.clone())
}

fn placed(finding: Finding, place: Option<Range<usize>>) -> Finding {
    Finding { span: place.filter(|it| !it.is_empty()).map(Into::into), ..finding }
}

fn one_line(text: &str) -> String {
    text::excerpt(&text.lines().map(str::trim).collect::<Vec<_>>().join(" "), 2 * WANTED)
}

/// Takes the program's lines back to the answer, which is all that the model knows.
struct Reader<'a> {
    answer: &'a str,
    program: &'a Program,
}

impl Reader<'_> {
    fn result(&self, ran: &Ran) -> Placed {
        let result = TestResult {
            input: ran.input.clone(),
            passed: ran.passed,
            expected: ran.expected.clone(),
            actual: ran.actual.clone(),
            error: ran.fault.as_ref().map(|fault| self.word(fault)),
        };
        (result, ran.fault.as_ref().and_then(|fault| self.place(fault)))
    }

    fn place(&self, fault: &Fault) -> Option<Range<usize>> {
        let origin = |line: &usize| self.program.origin(*line);
        Some(reflexion_core::text::trimmed(self.answer, fault.lines.iter().find_map(origin)?))
    }

    fn word(&self, fault: &Fault) -> Message {
        match (self.place(fault), fault.test_line) {
            (Some(place), _) => Message::new("code.fault.answer")
                .with("line", self.answer[..place.start].matches('\n').count() + 1)
                .with("code", text::excerpt(&self.answer[place], WANTED)),
            (None, Some(line)) => Message::new("code.fault.tests").with("line", line),
            (None, None) => Message::new("code.fault"),
        }
        .with("error", &fault.text)
    }
}

//! The checks that run code. `docs/code-checks.md` has the rules.
//!
//! Nothing runs here. A check becomes an [`Errand`] for the sandbox, and [`conclude`] makes a
//! verdict of the report that comes back.

mod assertions;
mod blocks;
mod choose;
mod exchange;
mod lines;
mod program;
mod script;
#[cfg(test)]
mod tests;
mod values;
mod verdict;

use serde::{Deserialize, Serialize};

use super::answer::{graded, placed};
use crate::recipe::{Check, Language, Rule, Tests, Vars, json};
use crate::record::{Finding, Span, Verdict};
use crate::text::Message;
use crate::text::reasoning::Answer;
use exchange::{Cause, Kind, Order, Report};
use program::Readings;

/// Work for the sandbox. The page hands `order` to it, and `memo` with its report to [`conclude`].
#[derive(Debug, Serialize, Deserialize)]
pub struct Errand {
    pub language: Language,
    pub order: String,
    pub memo: String,
}

pub enum Step {
    Sandbox(Errand),
    Verdict(Verdict),
    /// Assertions, or why they could not be parsed.
    Statements(Result<Vec<String>, Message>),
}

#[derive(Serialize, Deserialize)]
enum Memo {
    Check { reply: String, check: Box<Check> },
    UsableTests,
}

/// From the start of the first block of code that counts to the end of the last.
pub fn find(reply: &str, language: Language) -> Option<Span> {
    let answer = Answer::of(reply);
    let code = choose::code(&answer.text, language, &choose::Hints::default());
    Some(answer.place(code.first()?.range.start..code.last()?.range.end).into())
}

/// Begins a check whose type has a language.
pub fn begin(reply: String, check: Check, vars: &Vars) -> Step {
    let answer = graded(&reply, &check).text;
    let (language, rule) = match language_and_rule(&check) {
        Ok(both) => both,
        Err(cause) => return Step::Verdict(Verdict::error(cause)),
    };
    let Some(readings) = Readings::of(&answer, &check, language, &rule) else {
        let message = Message::new("code.none").with_message("language", name_of(language));
        return Step::Verdict(negate(Verdict::failed(vec![Finding::new(message)]), &check));
    };
    let mut order = Order {
        seconds: seconds(&check),
        programs: readings.programs.iter().map(program::Program::text).collect(),
        setups: readings.setups,
        entry_point: check.entry_point.clone(),
        ..Order::default()
    };
    match rule {
        Rule::Tests(_, Tests::Calls(calls)) => {
            (order.kind, order.items) =
                (Kind::Calls, calls.into_iter().map(|it| it.call).collect());
        }
        Rule::Tests(_, Tests::Source(source)) => {
            (order.kind, order.source) = (Kind::Source, source)
        }
        Rule::Script(_, source) => {
            (order.kind, order.source) = (Kind::Script, source);
            (order.output, order.vars) = (answer, json::write(vars));
        }
        _ => {}
    }
    errand(language, &order, &Memo::Check { reply, check: Box::new(check) })
}

/// Begins picking the assertions that parse out of a model's reply.
pub fn usable_tests(language: Language, reply: &str) -> Step {
    let items = assertions::candidates(&Answer::of(reply).text, language);
    if items.is_empty() {
        return Step::Statements(Ok(items));
    }
    errand(language, &Order { kind: Kind::Usable, items, ..Order::default() }, &Memo::UsableTests)
}

pub fn conclude(memo: &str, report: &str) -> Step {
    let report = Report::read(report);
    match json::parse_stored(memo) {
        Ok(Memo::Check { reply, check }) => {
            let answer = graded(&reply, &check);
            let verdict = judge(&answer.text, &check, report).unwrap_or_else(Verdict::error);
            Step::Verdict(negate(placed(verdict, &answer), &check))
        }
        Ok(Memo::UsableTests) if report.end.cause == Cause::Done => {
            let statements = report.end.statements.into_iter().take(assertions::MAX_USABLE);
            Step::Statements(Ok(statements.collect()))
        }
        Ok(Memo::UsableTests) => Step::Statements(Err(report.end.unavailable())),
        Err(cause) => Step::Verdict(Verdict::error(cause)),
    }
}

fn judge(answer: &str, check: &Check, report: Report) -> Result<Verdict, Message> {
    if report.end.cause == Cause::Unavailable {
        return Err(report.end.unavailable());
    }
    let (language, rule) = language_and_rule(check)?;
    let readings = Readings::of(answer, check, language, &rule);
    let program = readings.and_then(|it| it.programs.into_iter().nth(report.reading));
    let program = program.ok_or_else(|| report.end.unavailable())?;
    Ok(match &rule {
        Rule::Tests(_, tests) => verdict::of_tests(answer, check, tests, &program, report),
        Rule::Script(_, source) => script::verdict(check, source, &program, report),
        _ => return Err(not_code(check)),
    })
}

fn errand(language: Language, order: &Order, memo: &Memo) -> Step {
    Step::Sandbox(Errand { language, order: json::write(order), memo: json::write(memo) })
}

fn language_and_rule(check: &Check) -> Result<(Language, Rule), Message> {
    Ok((check.kind.language().ok_or_else(|| not_code(check))?, check.rule()?))
}

fn not_code(check: &Check) -> Message {
    Message::new("check.not-here").with("type", check.type_name())
}

/// An error stays an error.
fn negate(verdict: Verdict, check: &Check) -> Verdict {
    if !check.negated || verdict.error_cause().is_some() {
        return verdict;
    }
    let opposite = match (verdict.is_pass(), check.kind.takes_tests()) {
        (false, _) => Verdict::passed(),
        (true, true) => Verdict::failed(vec![Finding::new(Message::new("code.not.tests"))]),
        (true, false) => Verdict::failed(vec![Finding::new(Message::new("code.not.script"))]),
    };
    Verdict { used: verdict.used, code: verdict.code, ..opposite }
}

fn seconds(check: &Check) -> f64 {
    check.timeout.unwrap_or(Check::DEFAULT_TIMEOUT)
}

fn name_of(language: Language) -> Message {
    match language {
        Language::Python => Message::new("code.language.python"),
        Language::JavaScript => Message::new("code.language.javascript"),
    }
}

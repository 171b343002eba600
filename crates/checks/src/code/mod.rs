//! The checks that run code. `docs/code-checks.md` has the rules.
//!
//! Nothing runs here. A check becomes an [`Errand`] for the sandbox, and [`conclude`] makes a
//! verdict of the report that comes back.

mod assertions;
mod blocks;
mod choose;
mod exchange;
mod lines;
mod own_tests;
mod program;
mod script;
#[cfg(test)]
mod tests;
mod verdict;

use reflexion_core::literals;
use serde::{Deserialize, Serialize};

use super::answer::{graded, placed};
use exchange::{Cause, End, Kind, Order, Report};
pub use own_tests::about_task;
use program::{Readings, Setup};
use reflexion_core::literals::{Datum, name_of};
use reflexion_core::protocol::Errand;
use reflexion_core::recipe::{Check, Language, Rule, Tests, Vars, json};
use reflexion_core::record::{Finding, Span, Verdict};
use reflexion_core::text::reasoning::Answer;
use reflexion_core::text::{self, Message};

/// Where a script's variables hold the task. No variable can have this name.
const PROMPT: &str = "{{prompt}}";

pub enum Step {
    Sandbox(Errand),
    Verdict(Verdict),
    /// Assertions, or why they could not be parsed.
    Statements(Result<Vec<String>, Message>),
    /// What a rehearsal found wrong with the check itself.
    Objection(Option<Message>),
}

#[derive(Serialize, Deserialize)]
enum Memo {
    Check { reply: String, check: Box<Check> },
    Rehearsal { is_script: bool },
    UsableTests,
}

/// From the start of the first block of code that counts to the end of the last.
pub fn find(reply: &str, language: Language) -> Option<Span> {
    let answer = Answer::of(reply);
    let code = choose::code(&answer.text, language, &choose::Hints::default());
    Some(answer.place(code.first()?.range.start..code.last()?.range.end).into())
}

/// What is wrong with a check whose type has a language, as far as shows without running it.
pub(crate) fn lint(check: &Check) -> Option<Message> {
    language_and_rule(check).err()
}

/// Begins compiling a check's test code or script with no answer. Nothing is run. A list of calls
/// goes without, so that its first request need not wait for Python to download.
pub fn rehearse(check: &Check) -> Step {
    let (language, kind, source) = match language_and_rule(check) {
        Ok((language, Rule::Tests(_, Tests::Source(source)))) => (language, Kind::Source, source),
        Ok((language, Rule::Script(_, source))) => (language, Kind::Script, source),
        other => return Step::Objection(other.err()),
    };
    let memo = Memo::Rehearsal { is_script: matches!(kind, Kind::Script) };
    let order = Order {
        kind,
        source,
        setups: vec![Setup::of(check, language).alone().text()],
        entry_point: check.entry_point.clone(),
        vars: json::write(&Vars::default()),
        ..Order::default()
    };
    errand(language, &order, &memo)
}

/// The variables to give to a check, with the task for a script's `context.prompt`.
pub fn with_prompt(vars: &Vars, prompt: &str, check: &Check) -> Vars {
    let is_script = check.kind.language().is_some() && !check.kind.takes_tests();
    vars.clone().into_iter().chain(is_script.then(|| (PROMPT.to_owned(), prompt.into()))).collect()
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
        seconds: check.seconds(),
        programs: readings.programs.iter().map(program::Program::text).collect(),
        setups: vec![readings.setup.text()],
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
            let mut vars = vars.clone();
            order.prompt = vars.shift_remove(PROMPT).and_then(|it| Some(it.as_str()?.to_owned()));
            (order.output, order.vars) = (answer, json::write(&vars));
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
        Ok(Memo::Rehearsal { is_script }) => Step::Objection(objection(&report.end, is_script)),
        Ok(Memo::UsableTests) if report.end.cause == Cause::Done => {
            let statements = report.end.statements.into_iter().take(assertions::MAX_USABLE);
            Step::Statements(Ok(statements.collect()))
        }
        Ok(Memo::UsableTests) => Step::Statements(Err(report.end.unavailable())),
        Err(cause) => Step::Verdict(Verdict::error(cause)),
    }
}

fn objection(end: &End, is_script: bool) -> Option<Message> {
    let broken = match end.cause {
        Cause::Unavailable => return Some(end.unavailable()),
        Cause::Tests if is_script => Message::new("code.bad-script"),
        Cause::Tests => Message::new("code.bad-tests"),
        _ => return end.obstacle(),
    };
    Some(broken.with_message("cause", end.fault.at(end.fault.test_line)))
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
    let language = check.kind.language().ok_or_else(|| not_code(check))?;
    let mut rule = check.rule()?;
    match &mut rule {
        Rule::Tests(_, Tests::Source(source)) | Rule::Script(_, source)
            if source.starts_with("file://") =>
        {
            return Err(
                Message::new("code.script.file").with("file", text::excerpt(source.trim(), 80))
            );
        }
        Rule::Tests(_, Tests::Source(source)) => {
            *source = listed_lines(source, language).unwrap_or(source.clone())
        }
        Rule::Tests(_, Tests::Calls(calls)) => {
            for (index, call) in calls.iter().enumerate() {
                let in_test = |cause| {
                    Message::new("code.bad-expected")
                        .with("n", index + 1)
                        .with_message("cause", cause)
                };
                literals::read(&call.expected, language).map_err(in_test)?;
            }
        }
        _ => {}
    }
    Ok((language, rule))
}

/// A list of assertions that came as text, as from a spreadsheet's cell.
fn listed_lines(source: &str, language: Language) -> Option<String> {
    let Datum::List(items) = literals::parse(source, language)? else { return None };
    let line = |item| if let Datum::Text(line) = item { Some(line) } else { None };
    Some(items.into_iter().map(line).collect::<Option<Vec<_>>>()?.join("\n"))
}

fn not_code(check: &Check) -> Message {
    Message::new("check.not-here").with("type", check.type_name())
}

/// An error stays an error, and an answer that a script could not read stays a failure.
fn negate(verdict: Verdict, check: &Check) -> Verdict {
    let is_unread = verdict.findings.iter().any(|it| it.message.says("code.script.threw"));
    if !check.negated || is_unread || verdict.error_cause().is_some() {
        return verdict;
    }
    let opposite = match (verdict.is_pass(), check.kind.takes_tests()) {
        (false, _) => Verdict::passed(),
        (true, true) => Verdict::failed(vec![Finding::new(Message::new("code.not.tests"))]),
        (true, false) => Verdict::failed(vec![Finding::new(Message::new("code.not.script"))]),
    };
    Verdict { used: verdict.used, code: verdict.code, ..opposite }
}

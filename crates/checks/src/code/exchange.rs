//! What goes to the sandbox and what comes back. `public/sandbox/protocol.d.ts` is its other side.

use serde::{Deserialize, Serialize};

use reflexion_core::recipe::json;
use reflexion_core::text::Message;

#[derive(Default, Serialize)]
pub struct Order {
    pub kind: Kind,
    pub seconds: f64,
    pub programs: Vec<String>,
    pub setups: Vec<String>,
    pub items: Vec<String>,
    pub source: String,
    pub entry_point: Option<String>,
    pub output: String,
    pub vars: String,
    pub prompt: Option<String>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Calls,
    Source,
    Script,
    Usable,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Report {
    /// Which of the programs ran.
    pub reading: usize,
    /// How many tests there are at least, whether or not they were reached.
    pub planned: usize,
    /// The input of the test that was under way at the end.
    pub running: Option<String>,
    pub tests: Vec<Ran>,
    /// How many more tests passed, and how many more failed.
    pub unlisted: (usize, usize),
    pub output: String,
    pub end: End,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Ran {
    pub input: String,
    pub passed: bool,
    pub expected: Option<String>,
    pub actual: Option<String>,
    pub literal: Option<String>,
    pub fault: Option<Fault>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fault {
    /// With it, `text` is the code that it is about.
    pub flaw: Option<Flaw>,
    pub text: String,
    /// Lines of the program on the stack, from 1, innermost first.
    pub lines: Vec<usize>,
    pub test_line: Option<usize>,
}

/// A mistake in the tests or the script that their language has no objection to.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Flaw {
    CannotFail,
    NotAsserted,
    /// An array or object is compared by identity.
    Identity,
    /// An integer has more digits than JavaScript's numbers hold.
    Rounded,
    NotAFunction,
    Twice,
    NeverRun,
    /// Nothing in the tests uses the answer.
    Unused,
    Async,
    /// A row of `parametrize` does not fit its names.
    Row,
    NoFixture,
    Unsupported,
    NoVariable,
    /// A script takes `output` for an object.
    Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct End {
    pub cause: Cause,
    pub fault: Fault,
    pub statements: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Done,
    /// No reading of the answer compiles.
    Syntax,
    /// The program threw before any test.
    Raised,
    /// The entry point is not defined.
    Missing,
    Timeout,
    Memory,
    Output,
    Input,
    Exit,
    Crash,
    /// The setup does not compile.
    Setup,
    /// The tests or the script are broken.
    Tests,
    /// A call needs something that it is not the answer's to define.
    Call,
    /// The script threw because of what the answer holds.
    Threw,
    /// The tests define `check(candidate)`, and nothing says what to give it.
    NoEntryPoint,
    /// The browser's stack overflowed under Python.
    Stack,
    /// It needs threads or the like.
    Unsupported,
    /// It needs a 64-bit Python.
    Narrow,
    #[default]
    Unavailable,
}

impl Report {
    pub fn read(text: &str) -> Self {
        let mut report = json::parse_stored(text).unwrap_or_else(|cause| {
            let fault = Fault { text: cause.to_string(), ..Fault::default() };
            Self { end: End { fault, ..End::default() }, ..Self::default() }
        });
        // Pyodide prints this as it dies.
        let dump = report.output.rfind("Stack (most recent call first):");
        if let Some(at) = dump.filter(|_| matches!(report.end.cause, Cause::Stack | Cause::Crash)) {
            report.output.truncate(at);
        }
        report
    }
}

impl End {
    pub fn unavailable(&self) -> Message {
        Message::new("code.unavailable").with("cause", &self.fault.text)
    }

    /// The named causes: the ways in which a program that runs is stopped.
    pub(crate) fn runaway(&self, seconds: f64) -> Option<Message> {
        Some(match self.cause {
            Cause::Timeout => Message::new("code.stop.timeout").with("count", seconds),
            Cause::Memory => Message::new("code.stop.memory"),
            Cause::Output => Message::new("code.stop.output"),
            Cause::Input => Message::new("code.stop.input"),
            Cause::Exit => Message::new("code.stop.exit"),
            Cause::Crash => Message::new("code.stop.crash"),
            _ => return None,
        })
    }

    /// The ends that say nothing about the answer, whatever the type of the check.
    pub(crate) fn obstacle(&self) -> Option<Message> {
        Some(match self.cause {
            Cause::Setup => self.fault.in_setup(),
            Cause::NoEntryPoint => Message::new("code.no-entry-point"),
            Cause::Stack => Message::new("code.limit.stack"),
            Cause::Unsupported => Message::new("code.limit.unsupported"),
            Cause::Narrow => Message::new("code.limit.narrow").with("error", &self.fault.text),
            _ => return None,
        })
    }
}

impl Flaw {
    fn message(self) -> Message {
        match self {
            Flaw::CannotFail => Message::new("code.flaw.cannot-fail"),
            Flaw::NotAsserted => Message::new("code.flaw.not-asserted"),
            Flaw::Identity => Message::new("code.flaw.identity"),
            Flaw::Rounded => Message::new("code.flaw.rounded"),
            Flaw::NotAFunction => Message::new("code.flaw.not-a-function"),
            Flaw::Twice => Message::new("code.flaw.twice"),
            Flaw::NeverRun => Message::new("code.flaw.never-run"),
            Flaw::Unused => Message::new("code.flaw.unused"),
            Flaw::Async => Message::new("code.flaw.async"),
            Flaw::Row => Message::new("code.flaw.row"),
            Flaw::NoFixture => Message::new("code.flaw.no-fixture"),
            Flaw::Unsupported => Message::new("code.flaw.unsupported"),
            Flaw::NoVariable => Message::new("code.flaw.no-variable"),
            Flaw::Text => Message::new("code.flaw.text"),
        }
    }
}

impl Fault {
    pub(crate) fn in_setup(&self) -> Message {
        Message::new("code.bad-setup").with_message("cause", self.at(self.lines.first().copied()))
    }

    pub fn at(&self, line: Option<usize>) -> Message {
        let message = match line {
            Some(line) => Message::new("code.fault.line").with("line", line),
            None => Message::new("code.fault"),
        };
        match self.flaw {
            Some(flaw) => message.with_message("error", flaw.message().with("code", &self.text)),
            None => message.with("error", &self.text),
        }
    }
}

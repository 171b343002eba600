//! Joins the setup and the answer's code. A bare body can be meant in several ways, so each reading
//! is offered, the plainest first, and the sandbox runs the first that compiles.

use std::ops::Range;

use super::blocks::Block;
use super::choose::{self, Hints};
use super::lines;
use reflexion_core::recipe::{Check, Language, Rule, Tests};
use reflexion_core::record::Span;

#[derive(Clone, PartialEq)]
struct Line {
    text: String,
    /// Its place in the answer, unless it is the setup's or our own.
    origin: Option<Range<usize>>,
}

#[derive(Clone, PartialEq)]
pub struct Program(Vec<Line>);

pub struct Readings {
    /// At least one.
    pub programs: Vec<Program>,
    /// The setup alone.
    pub setup: Program,
}

impl Program {
    pub fn text(&self) -> String {
        self.0.iter().flat_map(|line| [line.text.as_str(), "\n"]).collect()
    }

    /// Where a line, counted from 1, is in the answer.
    pub fn origin(&self, number: usize) -> Option<Range<usize>> {
        // A parser that runs out of text blames the line after the last.
        self.0.get(number.min(self.0.len()).checked_sub(1)?)?.origin.clone()
    }

    /// The part of the answer that it holds.
    pub fn used(&self) -> Option<Span> {
        let origins = || self.0.iter().filter_map(|line| line.origin.as_ref());
        let start = origins().map(|it| it.start).min()?;
        Some(Span { start, end: origins().map(|it| it.end).max()? })
    }
}

impl Readings {
    /// None if there are tests and the answer has no code for them.
    pub fn of(answer: &str, check: &Check, language: Language, rule: &Rule) -> Option<Self> {
        let setup = Setup::of(check, language);
        let alone = setup.alone();
        let Rule::Tests(_, tests) = rule else {
            return Some(Self { programs: vec![alone.clone()], setup: alone });
        };
        let hints = hints(check, tests, language);
        let chosen = choose::code(answer, language, &hints);
        let last = chosen.last()?;

        let mut choices = vec![chosen.clone(), vec![last.clone()]];
        if !last.fenced {
            // What was taken for prose may have been the inside of a string.
            choices.push(vec![Block { range: 0..answer.len(), ..last.clone() }]);
        }
        let mut programs = Vec::new();
        for choice in choices {
            for program in setup.joined(&code_lines(answer, &choice), &hints) {
                if !programs.contains(&program) {
                    programs.push(program);
                }
            }
        }
        Some(Self { programs, setup: alone })
    }
}

fn hints<'a>(check: &'a Check, tests: &'a Tests, language: Language) -> Hints<'a> {
    let mut hints = Hints { takes_body: check.setup.is_some(), ..Hints::default() };
    match tests {
        Tests::Calls(calls) => {
            hints.wanted.extend(calls.iter().flat_map(|it| lines::words(&it.call)));
        }
        Tests::Source(source) => {
            hints.wanted.extend(lines::words(source).filter(|word| *word != "main"));
            for own in source.lines().filter_map(|line| lines::defined(line, language)) {
                hints.wanted.remove(own);
            }
        }
    }
    hints.wanted.extend(check.entry_point.iter().flat_map(|name| lines::words(name)));
    hints
}

fn code_lines(answer: &str, blocks: &[Block]) -> Vec<Line> {
    let line = |(at, text): (usize, &str)| Line {
        text: text.to_owned(),
        origin: Some(at..at + text.len()),
    };
    blocks.iter().flat_map(|block| block.lines(answer)).map(line).collect()
}

fn own(text: &str) -> Line {
    Line { text: text.to_owned(), origin: None }
}

fn statements(code: &[Line]) -> impl DoubleEndedIterator<Item = &str> {
    let texts = code.iter().map(|line| line.text.as_str());
    texts.filter(|text| !lines::is_blank(text) && !lines::is_comment(text))
}

/// `code` with the indentation of its first statement replaced by `margin`.
fn indented(code: &[Line], margin: &str) -> Vec<Line> {
    let old = statements(code).next().map_or("", lines::indentation);
    let shift = |line: &Line| match line.text.strip_prefix(old) {
        Some(rest) if !rest.is_empty() => Line { text: [margin, rest].concat(), ..line.clone() },
        _ => line.clone(),
    };
    code.iter().map(shift).collect()
}

pub struct Setup {
    lines: Vec<Line>,
    language: Language,
}

impl Setup {
    pub fn of(check: &Check, language: Language) -> Self {
        let text = check.setup.as_deref().unwrap_or_default();
        Self { lines: text.lines().map(own).collect(), language }
    }

    /// As a program with no answer in it.
    pub fn alone(&self) -> Program {
        Program(self.closed())
    }

    /// Its last statement, if that opens a function and leaves it empty.
    fn open_header(&self) -> Option<&str> {
        let opener = if self.language == Language::Python { ':' } else { '{' };
        statements(&self.lines).next_back().filter(|line| line.trim_end().ends_with(opener))
    }

    /// The indentation of a body under its last Python function, if it has one.
    fn body_margin(&self) -> Option<String> {
        let is_def = |line: &Line| lines::defined(line.text.trim_start(), self.language).is_some();
        let at =
            self.lines.iter().rposition(is_def).filter(|_| self.language == Language::Python)?;
        let header = &self.lines[at].text;
        // A signature may take several lines.
        let body =
            statements(&self.lines[at..]).skip_while(|it| !it.trim_end().ends_with(':')).nth(1);
        let deeper = || [lines::indentation(header), "    "].concat();
        Some(body.map_or_else(deeper, |line| lines::indentation(line).to_owned()))
    }

    /// As it stands before whole functions.
    fn closed(&self) -> Vec<Line> {
        let mut closed = self.lines.clone();
        match (self.open_header(), self.language) {
            (None, _) => {}
            (Some(_), Language::Python) => {
                closed.push(own(&format!("{}pass", self.body_margin().unwrap_or_default())));
            }
            // A `const` cannot be declared twice, so the header has to go.
            (Some(header), Language::JavaScript) => {
                let at = closed.iter().rposition(|line| line.text == header);
                closed.truncate(at.unwrap_or(closed.len()));
            }
        }
        closed
    }

    fn joined(&self, code: &[Line], hints: &Hints) -> Vec<Program> {
        let flush =
            if self.language == Language::Python { indented(code, "") } else { code.to_vec() };
        // Python takes these only at the very top.
        let (future, flush): (Vec<_>, Vec<_>) =
            flush.into_iter().partition(|line| line.text.starts_with("from __future__ "));
        let whole = [future, self.closed(), flush].concat();

        let after_setup = |rest: &[Line]| [&self.lines, rest].concat();
        let mut bodies = Vec::new();
        if let Some(margin) = self.body_margin() {
            let mut first_only = code.to_vec();
            if let Some(first) = first_only.first_mut() {
                first.text = [&margin, first.text.trim_start()].concat();
            }
            if statements(code).next().is_some_and(|it| !lines::indentation(it).is_empty()) {
                bodies.push(after_setup(code));
            }
            // Some servers trim a reply, which takes the indentation of its first line alone.
            bodies.extend([after_setup(&first_only), after_setup(&indented(code, &margin))]);
        } else if self.open_header().is_some() {
            bodies.extend([after_setup(code), after_setup(&[code, &[own("}")]].concat())]);
        }

        let is_wanted = |line: &str| {
            lines::defined(line, self.language).is_some_and(|name| hints.wanted.contains(name))
        };
        let margin = statements(code).next().map_or("", lines::indentation);
        let mut outermost = statements(code).map(|line| line.strip_prefix(margin).unwrap_or(line));
        let readings = if outermost.any(is_wanted) {
            vec![whole]
        } else if self.language == Language::Python && margin.is_empty() {
            [vec![whole], bodies].concat()
        } else {
            [bodies, vec![whole]].concat()
        };
        readings.into_iter().map(Program).collect()
    }
}

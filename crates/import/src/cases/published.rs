//! Benchmarks that are known by their columns, in whatever format they were saved.

use serde_json::{Value, json};

use super::checks::literal;
use super::table::{Origin, Row, Table};
use reflexion_core::cases::{Use, names};
use reflexion_core::text::Message;

/// Each field is a column's place.
#[derive(Clone, Copy)]
pub enum Published {
    HumanEval { prompt: usize, test: usize, entry_point: usize, solution: Option<usize> },
    Gsm8k { question: usize, answer: usize },
}

impl Published {
    pub(crate) fn recognise(table: &Table) -> Option<Self> {
        let plain =
            table.headings.iter().map(|it| (it.origin == Origin::Plain).then_some(&it.text));
        let keys: Vec<_> = plain.map(|text| text.map(|text| names::key(text))).collect();
        let column = |name| keys.iter().position(|key| key.as_deref() == Some(name));
        let human_eval = || {
            let (prompt, test) = (column("prompt")?, column("test")?);
            let (entry_point, solution) = (column("entrypoint")?, column("canonicalsolution"));
            // Its translations into other languages have the same columns.
            let is_python = table.rows.iter().any(|row| row.text(test).contains("def check("));
            is_python.then_some(Self::HumanEval { prompt, test, entry_point, solution })
        };
        let gsm8k = || {
            let (question, answer) = (column("question")?, column("answer")?);
            let worked = table.rows.iter().filter_map(|row| final_number(row.text(answer))).count();
            (2 * worked >= table.rows.len().max(1)).then_some(Self::Gsm8k { question, answer })
        };
        human_eval().or_else(gsm8k)
    }

    pub fn format(self) -> Message {
        match self {
            Self::HumanEval { .. } => Message::new("cases.format.humaneval"),
            Self::Gsm8k { .. } => Message::new("cases.format.gsm8k"),
        }
    }

    /// The column that [`Self::check`] is made from.
    pub fn tests(self) -> usize {
        match self {
            Self::HumanEval { test, .. } => test,
            Self::Gsm8k { answer, .. } => answer,
        }
    }

    /// A column that would give the answer away.
    pub fn solution(self) -> Option<usize> {
        match self {
            Self::HumanEval { solution, .. } => solution,
            Self::Gsm8k { .. } => None,
        }
    }

    pub fn prompt(self, uses: &[Use]) -> Option<String> {
        let (prompt, task) = match self {
            Self::HumanEval { prompt, .. } => (Message::new("cases.prompt.humaneval"), prompt),
            Self::Gsm8k { question, .. } => (Message::new("cases.prompt.gsm8k"), question),
        };
        let Use::Variable(name) = uses.get(task)? else { return None };
        Some(prompt.with("task", format_args!("{{{{{name}}}}}")).to_string())
    }

    pub fn check(self, row: &Row) -> Result<Value, Message> {
        match self {
            Self::HumanEval { entry_point, .. } if row.text(entry_point).trim().is_empty() => {
                Err(Message::new("cases.published.entry-point"))
            }
            // The prompt runs first: it has the imports, and helpers that some tests call.
            Self::HumanEval { prompt, test, entry_point, .. } => Ok(json!({
                "type": "python-tests",
                "value": literal(row.text(test)),
                "setup": literal(row.text(prompt)),
                "entry_point": literal(row.text(entry_point).trim()),
            })),
            Self::Gsm8k { answer, .. } => final_number(row.text(answer))
                .map(|number| json!({ "type": "final-number", "value": number }))
                .ok_or_else(|| Message::new("cases.published.number")),
        }
    }
}

fn final_number(answer: &str) -> Option<&str> {
    let number = answer.rsplit_once("####")?.1.trim();
    let digits = number.strip_prefix('-').unwrap_or(number);
    let is_number = digits.starts_with(|c: char| c.is_ascii_digit())
        && digits.chars().all(|c| c.is_ascii_digit() || ",.".contains(c));
    is_number.then_some(number)
}

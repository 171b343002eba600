//! Reading the HotpotQA logs of the Reflexion paper's authors (noahshinn/reflexion, `hotpotqa_runs/`).
//!
//! A log goes trial by trial. Each trial has a summary, and then an entry for every question under one
//! of three headings: correct, incorrect or halted. `trials` reads that frame and `entry` one entry.
//! This file gathers the entries by question.

mod entry;
#[cfg(test)]
mod tests;
mod trials;

use std::collections::BTreeMap;

use reflexion_core::paper::{Log, MAX_QUESTIONS, MAX_STEPS, MAX_TRIALS, Question};
use reflexion_core::recipe::{Actor, Strategy};
use reflexion_core::text::{self, Message};

use crate::decode;
use entry::Listed;

/// A line's number, from 1, and its text.
type Line<'a> = (usize, &'a str);

/// The log in `bytes`, or what is wrong with it and on which line.
pub fn read(bytes: &[u8]) -> Result<Log, Message> {
    let text = text::unix_lines(&decode::text(bytes)?);
    let lines: Vec<Line> = (1..).zip(text.lines().map(str::trim_end)).collect();
    let trials = trials::read(&lines)?;

    let all = || trials.iter().flatten();
    let actor = all().find_map(|listed| listed.actor).unwrap_or(Actor::React);
    if let Some(other) = all().find(|listed| listed.actor.is_some_and(|own| own != actor)) {
        return Err(Message::new("paper.two-actors").with("line", other.line));
    }
    let strategy = if all().any(|listed| !listed.entry.lessons.is_empty()) {
        Strategy::Reflexion
    } else if all().any(|listed| listed.saw_last_attempt) {
        Strategy::LastAttempt
    } else {
        Strategy::Retry
    };
    Ok(Log { actor, strategy, trials: trials.len(), questions: by_question(trials)? })
}

fn by_question(trials: Vec<Vec<Listed>>) -> Result<Vec<Question>, Message> {
    let (count, mut questions, mut places) = (trials.len(), Vec::new(), BTreeMap::new());
    let most = trials.iter().map(Vec::len).max().unwrap_or_default();
    for (earlier, entries) in trials.into_iter().enumerate() {
        for Listed { line, question: text, expected, context, entry, .. } in entries {
            let place = *places.entry(text.clone()).or_insert(questions.len());
            if place == MAX_QUESTIONS {
                return Err(too_large(line));
            }
            // A question whose words have changed would otherwise count as two.
            if place == most {
                return Err(Message::new("paper.other-question").with("line", line));
            }
            if place == questions.len() {
                let expected = expected.clone();
                questions.push(Question { text, expected, context, trials: Vec::new() });
            }
            let question = &mut questions[place];
            let is_solved = question.solved_in().is_some();
            // The last line of a file can be cut short and still look whole.
            if question.expected != expected {
                return Err(Message::new("paper.other-answer").with("line", line));
            }
            if is_solved && !entry.correct {
                return Err(Message::new("paper.unsolved-again").with("line", line));
            }
            // A solved question is not tried again, but every later trial repeats its entry.
            if !is_solved {
                question.trials.resize(earlier, None);
                question.trials.push(Some(entry));
            }
        }
    }
    for question in questions.iter_mut().filter(|question| question.solved_in().is_none()) {
        question.trials.resize(count, None);
    }
    Ok(questions)
}

fn unexpected((line, found): Line, wanted: &str) -> Message {
    let message = Message::new("paper.unexpected").with("line", line).with("wanted", wanted);
    message.with("found", text::excerpt(found, 40))
}

fn too_large(line: usize) -> Message {
    let message = Message::new("paper.too-large").with("line", line);
    message.with("questions", MAX_QUESTIONS).with("trials", MAX_TRIALS).with("steps", MAX_STEPS)
}

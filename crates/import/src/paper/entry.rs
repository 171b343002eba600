//! One entry: a question, what the actor was given, its steps, and the expected answer.
//!
//! The authors changed the layout as they went, and their repository has logs in each:
//!
//! - The entry may open with the actor's instruction, which is skipped.
//! - `Question:` starts a line, or ends the last line of the context.
//! - Lessons are a list before the steps, or follow the steps with one on each line.
//! - The last attempt may stand in either of those places.

use reflexion_core::paper::{Entry, MAX_STEPS};
use reflexion_core::recipe::Actor;
use reflexion_core::record::Move;
use reflexion_core::text::Message;

use super::{Line, too_large, unexpected};

pub(super) const LAST_LINE: &str = "Correct answer:";
const INSTRUCTION: &str = "Solve a question answering task";
const CONTEXTS: [&str; 2] = ["Context:", "Relevant Context:"];
const QUESTION: &str = "Question:";
const LESSONS: &str = "Reflections:";
/// How the sentences that introduce lessons or the last attempt begin. They run to the end of their
/// line, and may follow the question without a space.
const PREFACES: [&str; 2] = ["You have attempted to answer", "The following reflection(s) give"];
const LAST_ATTEMPT: [&str; 2] = ["Below is the last trial you attempted", "(END PREVIOUS TRIAL)"];
const STEP: [&str; 3] = ["Thought", "Action", "Observation"];
const VERDICTS: [&str; 2] = ["Answer is CORRECT", "Answer is INCORRECT"];

/// An entry, with all that it says of its question.
pub(super) struct Listed {
    /// Where it starts.
    pub line: usize,
    pub question: String,
    pub expected: String,
    pub context: String,
    /// `None` if it was halted before its first step.
    pub actor: Option<Actor>,
    pub saw_last_attempt: bool,
    pub entry: Entry,
}

/// `lines` end with the one that gives the expected answer.
pub(super) fn read(lines: &[Line]) -> Result<Listed, Message> {
    let (first, last) = (lines[0], lines[lines.len() - 1]);
    let mut openings = CONTEXTS.iter().chain(&[QUESTION, INSTRUCTION]);
    if !openings.any(|opening| first.1.starts_with(opening)) {
        return Err(unexpected(first, QUESTION));
    }
    let mut body = lines[..lines.len() - 1].to_vec();
    let mut saw_last_attempt = take_last_attempt(&mut body);

    let start = body.iter().position(|(_, text)| actor_of(text).is_some());
    let (head, rest) = body.split_at(start.unwrap_or(body.len()));
    let end = rest.iter().position(|(_, text)| text.starts_with(LESSONS));
    let (steps, tail) = rest.split_at(end.unwrap_or(rest.len()));

    let (task, mut lessons) = read_head(head);
    let (context, question) =
        split_task(&task).ok_or_else(|| unexpected(*steps.first().unwrap_or(&last), QUESTION))?;
    let actor = steps.first().and_then(|(_, text)| actor_of(text));
    let moves = read_steps(steps, actor == Some(Actor::React), *tail.first().unwrap_or(&last))?;

    let told = tail.iter().map(|(_, text)| text.strip_prefix(LESSONS).unwrap_or(text).trim());
    let told: Vec<_> = told.filter(|text| !text.is_empty()).collect();
    match told.first() {
        Some(text) if actor_of(text).is_some() => saw_last_attempt = true,
        _ => lessons.extend(told.into_iter().map(String::from)),
    }
    if moves.len().max(lessons.len()) > MAX_STEPS {
        return Err(too_large(first.0));
    }

    let finish = moves.last().filter(|last| VERDICTS.contains(&last.observation.as_str()));
    let answer = finish.map(|Move { action, .. }| {
        let argument = action.strip_prefix("Finish[").and_then(|rest| rest.strip_suffix(']'));
        argument.unwrap_or(action).to_owned()
    });
    let correct = finish.is_some_and(|last| last.observation == VERDICTS[0]);
    Ok(Listed {
        line: first.0,
        question: question.to_owned(),
        expected: last.1[LAST_LINE.len()..].trim().to_owned(),
        context: context.to_owned(),
        actor,
        saw_last_attempt,
        entry: Entry { lessons, moves, answer, correct },
    })
}

/// Whose first step starts on this line, if one does. ReAct numbers its steps.
fn actor_of(text: &str) -> Option<Actor> {
    [("Thought 1:", Actor::React), ("Thought:", Actor::ChainOfThought)]
        .into_iter()
        .find_map(|(label, actor)| text.starts_with(label).then_some(actor))
}

/// Takes out the copy of the last attempt that comes before the steps, and gives whether there was one.
fn take_last_attempt(body: &mut Vec<Line>) -> bool {
    let [start, end] = LAST_ATTEMPT.map(|mark| body.iter().position(|line| line.1.contains(mark)));
    let copy = start.zip(end).filter(|(start, end)| start < end);
    copy.map(|(start, end)| drop(body.drain(start + 1..=end))).is_some()
}

/// The text of the task, and the lessons that are listed in it.
fn read_head(head: &[Line]) -> (String, Vec<String>) {
    let (mut task, mut lessons, mut is_listing) = (String::new(), Vec::new(), false);
    for &(_, text) in head {
        if let Some(lesson) = text.strip_prefix('-').filter(|_| is_listing) {
            lessons.extend(Some(lesson.trim().to_owned()).filter(|lesson| !lesson.is_empty()));
            continue;
        }
        is_listing = text == LESSONS;
        if !is_listing {
            let preface = PREFACES.iter().filter_map(|preface| text.find(preface)).min();
            task.extend(["\n", &text[..preface.unwrap_or(text.len())]]);
        }
    }
    (task, lessons)
}

/// The context and the question. Each line of `task` has a line break before it.
fn split_task(task: &str) -> Option<(&str, &str)> {
    let after = |space| task.rsplit_once(&format!("{space}{QUESTION}"));
    let (before, question) = after('\n').or_else(|| after(' '))?;
    let context = CONTEXTS.iter().find_map(|label| before.split_once(&format!("\n{label}")));
    Some((context.map_or("", |(_, context)| context.trim()), question.trim()))
}

/// `next` is the line that follows the steps.
fn read_steps(lines: &[Line], numbered: bool, next: Line) -> Result<Vec<Move>, Message> {
    let label = |at: usize| match numbered {
        true => format!("{} {}:", STEP[at % 3], at / 3 + 1),
        false => format!("{}:", STEP[at % 3]),
    };
    let mut parts: Vec<String> = Vec::new();
    for &(number, text) in lines {
        let is_over = !numbered && parts.len() == STEP.len();
        let wanted = if is_over { LAST_LINE.to_owned() } else { label(parts.len()) };
        match (text.strip_prefix(&wanted), parts.last_mut()) {
            (Some(part), _) => parts.push(part.trim().to_owned()),
            _ if text.is_empty() => {}
            // A passage from Wikipedia can have several paragraphs.
            (None, Some(part)) if !is_over && !is_label(text) => part.extend(["\n", text]),
            (None, _) => return Err(unexpected((number, text), &wanted)),
        }
    }
    if !parts.len().is_multiple_of(STEP.len()) {
        return Err(unexpected(next, &label(parts.len())));
    }
    let step = |parts: &[String]| Move {
        thought: parts[0].clone(),
        action: parts[1].clone(),
        observation: parts[2].clone(),
        refused: parts[2].starts_with("Invalid Action."),
        room: None,
    };
    Ok(parts.chunks(STEP.len()).map(step).collect())
}

/// Whether it starts a numbered step or another entry, and so cannot be more of a passage.
fn is_label(text: &str) -> bool {
    let label = text.split_once(':').and_then(|(label, _)| label.split_once(' '));
    text.starts_with(QUESTION)
        || label.is_some_and(|(name, number)| STEP.contains(&name) && number.parse::<u32>().is_ok())
}

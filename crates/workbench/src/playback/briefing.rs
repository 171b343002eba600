//! What the actor was sent, in named pieces, and which of them the loop has added since the trial before.

use super::{Step, StepKind};
use reflexion_core::named;
use reflexion_core::recipe::Named;
use reflexion_core::record::{Call, ChatMessage, Request, Role, Speaker, Trial, tree};
use reflexion_core::text;

/// In characters. A piece is for a glance, and the exact prompt is shown elsewhere.
const LONGEST_PIECE: usize = 400;
const LONGEST_LESSON: usize = 2000;

named! {
    /// From `Task` on, these are the names of a recorded message's parts.
    pub enum PieceKind {
        System = "system",
        /// The example turns, or a case's conversation.
        Turns = "turns",
        /// The prompt's own words: what to do, in which form, and any worked example.
        Instructions = "instructions",
        Task = "task",
        Passages = "passages",
        Attempt = "attempt",
        Notice = "notice",
        Failures = "failures",
        Feedback = "feedback",
        Weaknesses = "weaknesses",
        Aspect = "aspect",
        Hints = "hints",
        Lessons = "lessons",
    }
}

impl PieceKind {
    /// Whether it comes from the recipe, and not from the loop.
    fn is_given(self) -> bool {
        matches!(
            self,
            Self::System | Self::Turns | Self::Instructions | Self::Task | Self::Passages
        )
    }

    fn of_part(name: &str) -> Option<Self> {
        // A household's room is the rest of its task.
        let name = if name == "room" { "task" } else { name };
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub kind: PieceKind,
    pub text: String,
    /// For a lesson that stands here word for word: the trial after which it was written.
    pub lesson: Option<u32>,
    /// The earlier prompt did not have it. In a first prompt, the recipe did not give it.
    pub is_added: bool,
}

/// The prompt that a trial opened with.
#[derive(Clone, Debug, PartialEq)]
pub struct Briefing {
    /// In the order of the prompt. The words that only introduce a piece are left out.
    pub pieces: Vec<Piece>,
    /// The trial that it is compared with: the one that it started from, or else the one before.
    pub earlier: Option<u32>,
    /// It is that trial's prompt to the letter.
    pub is_same: bool,
}

impl Briefing {
    /// `trials` are those of one loop. There is none until the actor is called, or if the record
    /// does not hold the prompt.
    pub fn of(trials: &[Trial], number: u32) -> Option<Self> {
        let (trial, past) = trials.get(..number as usize)?.split_last()?;
        let request = &opening_call(trial)?.request;
        let at = trial.parent.unwrap_or(number - 1);
        let earlier = past.iter().find(|other| other.number == at);
        let earlier = earlier.and_then(opening_call).map(|call| &call.request);

        // Of two lessons in the same words, the later counts, and one on the trial's own path before all.
        let written = past.iter().chain(tree::lineage(past, trial.parent));
        let lessons: Vec<_> =
            written.filter_map(|it| Some((it.number, it.lesson.as_deref()?))).collect();
        let had = earlier.map(|earlier| pieces_of(earlier, &lessons));
        let mut pieces = pieces_of(request, &lessons);
        for piece in &mut pieces {
            piece.is_added = match &had {
                Some(had) => !had.iter().any(|old| holds(old, piece)),
                None => !piece.kind.is_given(),
            };
            let is_lesson = piece.kind == PieceKind::Lessons;
            let limit = if is_lesson { LONGEST_LESSON } else { LONGEST_PIECE };
            piece.text = text::excerpt(&piece.text, limit);
        }
        let is_same = earlier.is_some_and(|earlier| earlier.messages == request.messages);
        Some(Self { pieces, earlier: earlier.map(|_| at), is_same })
    }

    /// Whether it holds the lesson that was written after `trial`.
    pub fn holds_lesson(&self, trial: u32) -> bool {
        self.pieces.iter().any(|piece| piece.lesson == Some(trial))
    }
}

/// The actor's first call, if its prompt is on record. All that the loop adds is in that one.
pub fn opening_call(trial: &Trial) -> Option<&Call> {
    trial.own_calls(Role::Actor).next().filter(|call| !call.request.messages.is_empty())
}

/// Whether `step`, which is the latest of `trial`, is that of this call. It may be made more than once.
pub fn is_opening(step: Step, trial: &Trial) -> bool {
    let places = || trial.own_calls(Role::Actor).map(|call| call.path.parent());
    let is_actors = step.kind.in_loop() == StepKind::Attempt && step.kind != StepKind::Search;
    is_actors && places().next() == places().next_back()
}

fn holds(old: &Piece, new: &Piece) -> bool {
    // A notebook's lessons are one piece, which loses its first lines as memory fills up.
    let is_rest = new.kind == PieceKind::Lessons
        && new.lesson.is_none()
        && old.text.strip_suffix(&new.text).is_some_and(|gone| gone.ends_with('\n'));
    old.kind == new.kind && (old.text == new.text || is_rest)
}

fn pieces_of(request: &Request, lessons: &[(u32, &str)]) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    let mut add = |kind: PieceKind, text: &str, lesson: Option<u32>| {
        let text = text.trim();
        let is_one = kind.is_given() || kind == PieceKind::Lessons && lesson.is_none();
        match pieces.iter_mut().find(|it| is_one && it.kind == kind && it.lesson.is_none()) {
            _ if text.is_empty() => {}
            Some(begun) => begun.text.extend(["\n", text]),
            None => pieces.push(Piece { kind, text: text.to_owned(), lesson, is_added: false }),
        }
    };
    let is_marked = request.messages.iter().any(|message| !message.parts.is_empty());
    for (message, count) in request.messages.iter().zip(1..) {
        if message.parts.iter().any(|part| part.name == ChatMessage::TURN) {
            add(PieceKind::Turns, &message.line().to_string(), None);
            continue;
        }
        let unnamed = match message.role {
            Speaker::System => PieceKind::System,
            _ if !is_marked && count == request.messages.len() => PieceKind::Task,
            _ => PieceKind::Instructions,
        };
        for (kind, text) in stretches(message, unnamed) {
            match kind {
                PieceKind::Lessons | PieceKind::Hints => {
                    let known = if kind == PieceKind::Lessons { lessons } else { &[] };
                    items(text, known).into_iter().for_each(|(item, from)| add(kind, item, from));
                }
                _ => add(kind, text, None),
            }
        }
    }
    pieces
}

/// Its parts, with the text between them as `unnamed`. Parts that do not fit it are ignored.
fn stretches(message: &ChatMessage, unnamed: PieceKind) -> Vec<(PieceKind, &str)> {
    let (content, mut found, mut at) = (&message.content, Vec::new(), 0);
    for part in &message.parts {
        let (between, text) = (content.get(at..part.span.start), content.get(part.span.range()));
        let (Some(kind), Some(between), Some(text)) =
            (PieceKind::of_part(&part.name), between, text)
        else {
            continue;
        };
        // The rest of its paragraph says what the part is, and so does the piece's name.
        let end = match kind {
            PieceKind::Task => between.len(),
            _ => between.rfind("\n\n").unwrap_or(0),
        };
        found.extend([(unnamed, &between[..end]), (kind, text)]);
        at = part.span.end;
    }
    found.push((unnamed, &content[at..]));
    found
}

/// The items of a list. One that is `known` has its trial and no bullet, and may hold a list itself.
fn items<'a>(mut list: &'a str, known: &[(u32, &str)]) -> Vec<(&'a str, Option<u32>)> {
    const NEXT: &str = "\n- ";
    let mut found = Vec::new();
    while !list.is_empty() {
        let item = list.strip_prefix("- ").unwrap_or(list);
        let fits = |(_, text): &&(u32, &str)| {
            item.strip_prefix(*text).is_some_and(|rest| rest.is_empty() || rest.starts_with(NEXT))
        };
        let ((text, rest), trial) = match known.iter().filter(fits).max_by_key(|it| it.1.len()) {
            Some((trial, text)) => (item.split_at(text.len()), Some(*trial)),
            None => (list.split_at(list.find(NEXT).unwrap_or(list.len())), None),
        };
        found.push((text, trial));
        list = rest.strip_prefix('\n').unwrap_or(rest);
    }
    found
}

#[cfg(test)]
mod tests;

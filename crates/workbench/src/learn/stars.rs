//! A lesson's length, the stars that it earns, and the names under which those are saved.

use reflexion_core::matching::words::stands_alone;

pub const MOST: u32 = 3;
/// A longer lesson is not sent.
pub const MAX_WORDS: usize = 60;
/// How the name of every saved score starts.
pub const PREFIX: &str = "reflector.stars.";

/// Japanese has no spaces, and Korean can do without them. About so many of their characters say
/// what an English word does.
const SYLLABLES_PER_WORD: usize = 3;
/// So that words which are run together still count.
const CHARACTERS_PER_WORD: usize = 10;

/// The length of `lesson`, measured so that no language has the advantage.
pub fn words(lesson: &str) -> usize {
    let is_syllable = |c: char| stands_alone(c) || ('가'..='힣').contains(&c);
    let pieces = lesson.split(|c: char| c.is_whitespace() || is_syllable(c));
    let spaced = pieces.filter(|piece| piece.chars().any(char::is_alphanumeric)).count();
    let syllables = lesson.chars().filter(|c| is_syllable(*c)).count();
    let characters = lesson.chars().filter(|c| !c.is_whitespace()).count();
    (spaced + syllables.div_ceil(SYLLABLES_PER_WORD)).max(characters.div_ceil(CHARACTERS_PER_WORD))
}

/// Why a lesson is not worth a call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    Empty,
    TooLong,
}

/// What was `typed`, on one line, as memory lists it.
pub fn lesson(typed: &str) -> Result<String, Refusal> {
    match words(typed) {
        0 => Err(Refusal::Empty),
        1..=MAX_WORDS => Ok(Vec::from_iter(typed.split_whitespace()).join(" ")),
        _ => Err(Refusal::TooLong),
    }
}

/// For a `lesson` that passed.
pub fn earned(lesson: &str, par: usize) -> u32 {
    let length = words(lesson);
    1 + u32::from(length <= 2 * par) + u32::from(length <= par)
}

/// Like a goal, each score has an entry of its own that is only ever set, so the best one stands.
pub fn name(level: &str, stars: u32) -> String {
    format!("{PREFIX}{level}.{stars}")
}

/// The best score of `level` among the saved `names`.
pub fn best(names: &[String], level: &str) -> u32 {
    (1..=MOST).rfind(|stars| names.contains(&name(level, *stars))).unwrap_or(0)
}

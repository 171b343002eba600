//! A typed command, as a verb and the names that follow it.

use super::Treatment;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verb {
    Go,
    Open,
    Close,
    Take,
    Put,
    Treat(Treatment),
    Use,
    Examine,
    Look,
    Inventory,
    GiveUp,
}

/// A phrase comes before any that it starts with.
const PHRASES: [(&str, Verb); 23] = [
    ("go", Verb::Go),
    ("goto", Verb::Go),
    ("walk", Verb::Go),
    ("move to", Verb::Go),
    ("open", Verb::Open),
    ("close", Verb::Close),
    ("take", Verb::Take),
    ("pick up", Verb::Take),
    ("get", Verb::Take),
    ("put", Verb::Put),
    ("place", Verb::Put),
    ("drop", Verb::Put),
    ("clean", Verb::Treat(Treatment::Clean)),
    ("wash", Verb::Treat(Treatment::Clean)),
    ("heat", Verb::Treat(Treatment::Heat)),
    ("cool", Verb::Treat(Treatment::Cool)),
    ("use", Verb::Use),
    ("turn on", Verb::Use),
    ("examine", Verb::Examine),
    ("look at", Verb::Examine),
    ("look", Verb::Look),
    ("inventory", Verb::Inventory),
    ("give up", Verb::GiveUp),
];
const LINKS: [&str; 10] =
    ["to", "from", "in", "into", "inside", "on", "onto", "with", "at", "under"];
/// "the hot egg" is the egg.
const FILLERS: [&str; 8] = ["the", "a", "an", "some", "down", "clean", "hot", "cold"];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Command {
    pub verb: Verb,
    /// Either may be empty.
    pub first: String,
    pub second: String,
}

impl Command {
    pub fn read(action: &str) -> Option<Self> {
        let lower = action.to_lowercase();
        let words: Vec<_> =
            lower.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
        let (rest, verb) = PHRASES.iter().find_map(|(phrase, verb)| {
            Some((words.strip_prefix(&phrase.split(' ').collect::<Vec<_>>()[..])?, *verb))
        })?;
        let mut names = rest.split(|word| LINKS.contains(word)).filter_map(|name| {
            let name: Vec<_> =
                name.iter().copied().filter(|word| !FILLERS.contains(word)).collect();
            (!name.is_empty()).then(|| name.join(" "))
        });
        let (first, second) = (names.next().unwrap_or_default(), names.next().unwrap_or_default());
        let stands_alone = matches!(verb, Verb::Look | Verb::Inventory | Verb::GiveUp);
        // More than that is a sentence, or two commands.
        let is_short = names.next().is_none() && rest.len() <= 7 && !rest.contains(&"and");
        (is_short && (stands_alone || !first.is_empty())).then_some(Self { verb, first, second })
    }
}

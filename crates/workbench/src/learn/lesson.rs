//! You are the reflector: a recording up to its first failure, and what a good lesson then holds.

use reflexion_core::named;
use reflexion_core::recipe::{Memory, MemoryKind};
use reflexion_core::record::{Happening, Record, Role};

use super::person::narrow;

named! {
    pub enum Quality {
        Place = "place",
        Change = "change",
        Short = "short",
        NoAnswer = "no-answer",
    }
}

/// The key that failed, `guests`, and what Dutch, Korean and Japanese would call it.
const KEY_WORDS: &str = "guest,gasten,게스트,손님,방문객,ゲスト,客";
/// Stems with which English, Dutch, Korean and Japanese ask for a number.
const NUMBER_WORDS: &str = "integer,number,numeric,count,digit,how many,getal,aantal,cijfer,\
    hoeveel,nummer,numeriek,정수,숫자,자연수,인원,개수,명수,몇 명,수를,수로,수만,수여야,数,何人,何名";

impl Quality {
    /// It goes by words, not by meaning, and the page says so.
    pub fn is_in(self, lesson: &str) -> bool {
        let lesson = narrow(&lesson.replace(['！', '？', '．'], "。")).to_lowercase();
        let has_one_of = |words: &str| words.split(',').any(|word| lesson.contains(word));
        let has_int = || lesson.split(|c: char| !c.is_ascii_alphabetic()).any(|word| word == "int");
        match self {
            _ if lesson.trim().is_empty() => false,
            Self::Place => has_one_of(KEY_WORDS),
            Self::Change => has_one_of(NUMBER_WORDS) || has_int(),
            Self::Short => sentences(&lesson) <= 2,
            Self::NoAnswer => !lesson.contains('{') && !lesson.contains("```"),
        }
    }
}

fn sentences(text: &str) -> usize {
    const SHORTENED: [&str; 6] = ["e.g.", "i.e.", "etc.", "bijv.", "bv.", "d.w.z."];
    let text = SHORTENED.iter().fold(format!("{text} "), |text, short| text.replace(short, ""));
    let text = [". ", "! ", "? "].iter().fold(text, |text, end| text.replace(end, "。"));
    text.split(['。', '\n']).filter(|part| part.chars().any(char::is_alphabetic)).count()
}

/// The model's first attempt and its failures, with the person in every role from there on.
pub fn hand_over(recording: &Record, (id, created): (String, String)) -> Record {
    let before = recording.events.iter().take_while(|event| {
        !matches!(event.what, Happening::CallStarted { role: Role::Reflector, .. })
    });
    let mut record = recording.branch(id, created, before.count());
    let recipe = &mut record.header.recipe;
    (recipe.roles.actor.human, recipe.roles.reflector.human) = (true, true);
    recipe.memory = Memory { kind: MemoryKind::Window, size: Memory::DEFAULT_SIZE, prompt: None };
    record
}
